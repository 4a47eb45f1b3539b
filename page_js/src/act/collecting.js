// @ts-nocheck
// One step through a lazy or virtual list. Core tells new rows from old, and when to stop.

import * as dom from "../dom/dom.js";
import { visibleText } from "../dom/text.js";
import * as records from "../read/records.js";
import * as scrolling from "./scrolling.js";

const MEDIA = "img,svg,canvas,video,iframe,input,button";
const LOADING = /^\W*(loading|fetching|please wait)\b[^]{0,30}$/i;
const SPINNER = "[class*=spinner i],[class*=loader i],[class*=loading i]";
const SENTINEL = /sentinel|trigger|observer|infinite|load|more|spinner/i;
const MORE_BUTTON = /^\s*(load|show|see|view)\s+(\d+\s+)?(more|older)/i;
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow])";

/** @type {WeakMap<Element, number>} */
const nodes = new WeakMap();
let counted = 0;
/** The collection that is under way. @type {?object} */
let current = null;

const get = (element, name) => dom.get(element, name);
const is = (element, css) => dom.matches(element, css);
const holds = (element, css) => is(element, css) || !!dom.call(element, "querySelector", css);
const isPinned = (element) => /fixed|sticky/.test(dom.styleOf(element).position);
const wording = (element) =>
  dom.shadowRoot(element) ? visibleText(element, 100) : get(element, "textContent");

/** @param {Element} element @returns {boolean} false for a placeholder */
function isDrawn(element) {
  const text = wording(element);
  const placeholder = is(element, BUSY) || (LOADING.test(text) && /(\.\.\.|…|ing)\s*$/.test(text));
  return !placeholder && (/\S/.test(text) || holds(element, MEDIA));
}

/** @param {Element} element @returns {DOMRect} of its content, if it has no box of its own */
function rectOf(element) {
  const rect = dom.rect(element);
  if (rect.height) return rect;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** @param {Element[]} line a row and what holds it @returns {Element} the box that scrolls it */
function scrollerOf(line) {
  const page = get(dom.documentOf(line[0]), "scrollingElement");
  return line.slice(1).find(scrolling.scrolls) ?? page ?? line.at(-1);
}

/** @returns {Element[]} what is laid out above and below the members of `line`, within `box` */
function neighbours(line, box) {
  const found = [];
  for (let i = 1; i < line.length && line[i - 1] !== box; i++) {
    if (!dom.connected(line[i])) continue;
    const column = dom.rect(dom.connected(line[i - 1]) ? line[i - 1] : line[i]);
    for (const node of dom.children(line[i])) {
      if (dom.nodeType(node) !== 1 || node === line[i - 1]) continue;
      if (!dom.call(node, "checkVisibility")) continue;
      const { left, right } = dom.rect(node);
      if (i === 1 || (left < column.right && right >= column.left)) found.push(node);
    }
  }
  return found;
}

/**
 * @param {Array<{top: number, bottom: number}>} spans what is drawn
 * @returns {?{start: number, end: number}} the first blank stretch that ends below `top`
 */
function firstGap(spans, top, end, least) {
  let reach = top;
  for (const span of [...spans.sort((a, b) => a.top - b.top), { top: end, bottom: end }]) {
    if (span.top - reach > least) return { start: reach - top, end: span.top - top };
    reach = Math.max(reach, span.bottom);
  }
  return null;
}

/** @param {Element} last row @param {Element[]} after it @returns {object} signs of more rows */
function signs(last, after, line) {
  const number = (element, name) => (element ? Number(dom.attr(element, name)) : 0);
  const counter = dom.closest(last, "[aria-rowcount]");
  const total = number(last, "aria-setsize") || number(counter, "aria-rowcount");
  const position = number(last, "aria-posinset") || number(last, "aria-rowindex");
  const named = (at) => SENTINEL.test(`${dom.attr(at, "id")} ${dom.attr(at, "class")}`);
  const brief = after.filter((at) => wording(at).length < 100);
  return {
    complete: total > 0 && position ? position >= total : null,
    busy: line.some((at) => is(at, BUSY)) || brief.some((at) => holds(at, BUSY)),
    loading: brief.some((at) => LOADING.test(wording(at)) || holds(at, SPINNER)),
    sentinel: brief.some((at) => named(at) || (!isDrawn(at) && dom.rect(at).height === 1)),
    moreButton: brief.some((at) => MORE_BUTTON.test(wording(at))),
  };
}

/** @returns {Element[]} the items that there are now. Notes where in the page they hang. */
function survey() {
  const items = records.itemsOf(current.find());
  if (items.length && !(current.box && dom.connected(current.box) && current.scrolls)) {
    current.line = dom.lineage(items[items.length >> 1]);
    current.box = scrollerOf(current.line);
    current.scrolls = scrolling.scrolls(current.box);
  }
  return items;
}

/** @param {boolean} stuck whether scrolling has just failed @returns {object} */
function look(stuck) {
  const items = survey();
  const { box, args } = current;
  const hidden = get(document, "hidden");
  if (!box) return { hidden, found: false };
  const isPage = box === get(dom.documentOf(box), "scrollingElement");
  const height = isPage ? dom.defaultView(box).innerHeight : get(box, "clientHeight");
  const top = isPage ? 0 : dom.rect(box).top + get(box, "clientTop");
  const scrolled = get(box, "scrollTop");
  const reversed = dom.styleOf(box).flexDirection === "column-reverse";
  const range = reversed ? 0 : get(box, "scrollHeight") - get(box, "clientHeight");
  const below = range - scrolled;
  const atBottom = stuck || below < 2;
  const inside = items.filter((item) => isPage || dom.contains(box, item));
  const valued = (item) => Object.values(records.recordOf(item, args).record).some(Boolean);
  const drawn = inside
    .filter((item) => isDrawn(item) || (args.fields.length && !wording(item) && valued(item)))
    .map((item) => ({ item, rect: rectOf(item) }))
    .sort((a, b) => a.rect.top - b.rect.top || a.rect.left - b.rect.left);
  const place = (edge) => edge - top + scrolled;
  // Rows may have been added above the viewport, while it stood on a long footer.
  const from = Math.min(scrolled - height / 2, current.readTo);
  const near = drawn.filter(
    ({ rect }) => place(rect.bottom) >= from && (atBottom || rect.top < top + height),
  );
  const rows = near.map(({ item, rect }) => {
    const row = records.recordOf(item, args);
    if (!nodes.has(item)) nodes.set(item, ++counted);
    const y = place(rect.top);
    if (isPinned(item) && !current.pinned.has(row.mark)) current.pinned.set(row.mark, y);
    const where = { x: rect.left, y: current.pinned.get(row.mark) ?? y, h: rect.height };
    return { ...row, ...where, node: nodes.get(item) };
  });
  const last = drawn.at(-1);
  const [was, tail] = [current.tail, last && { item: last.item, y: place(last.rect.top) }];
  current.tail = tail ?? was;
  if (near.length) {
    current.readTo = place(near.at(-1).rect.bottom);
    current.line = dom.lineage(near.at(-1).item);
  }
  const others = neighbours(current.line, box).map((item) => ({ item, rect: rectOf(item) }));
  const ahead = ({ rect }) => rect.bottom > top && rect.top < top + 4 * height;
  const spans = [...drawn, ...others.filter(({ item }) => isDrawn(item))]
    .filter((each) => !(ahead(each) && isPinned(each.item)))
    .map(({ rect }) => rect);
  const gap = firstGap(spans, top, top + height + below, Math.max(100, height / 4));
  const after = others.filter(({ rect }) => last && rect.top >= last.rect.bottom - 1);
  return {
    hidden,
    found: true,
    rows,
    top: scrolled,
    height,
    atBottom,
    drew: !!(was && tail) && tail.y - was.y > (tail.item === was.item ? height / 2 : 0),
    gap: gap && [gap.start, gap.end],
    lastRow: last ? last.rect.bottom - top : null,
    outside: items.length - inside.length,
    scripted: [...get(dom.documentOf(box), "scripts")].some(({ type }) => !/json/i.test(type)),
    ...(atBottom &&
      last &&
      signs(
        last.item,
        after.map(({ item }) => item),
        current.line,
      )),
  };
}

/** @param {{token: string, rewind: boolean}} args and those of `records` */
export function* collect(args) {
  const find = records.finder(args);
  const { token } = args;
  if (args.rewind) current = { token, find, readTo: -Infinity, pinned: new Map() };
  if (current?.token !== token) return null;
  current.args = args;
  survey();
  if (args.rewind && current.box) yield* scrolling.by(current.box, -1e9);
  return look(false);
}

/** @param {{token: string, by: number}} args @returns {Generator} null in another document */
export function* collectMore({ token, by }) {
  if (current?.token !== token) return null;
  const moved = by && current.box ? yield* scrolling.by(current.box, by) : 0;
  return look(by > 0 && !moved);
}

// @ts-nocheck
// A hidden tab never finishes a smooth scroll and sends no scroll events, so both are done here.

import * as dom from "../dom/dom.js";
import { describe } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as targets from "../refs/targets.js";
import { focus, notify } from "./events.js";
import * as fields from "./fields.js";
import * as pointer from "./pointer.js";

const SLACK = 2;
/** A page that overflows by less than this is no more than a frame around its real scroller. */
const MERE_OVERFLOW = 100;

const pageOf = (doc) => doc.scrollingElement ?? doc.documentElement;
const isPage = (box) => box === pageOf(dom.documentOf(box));
const get = (box, name) => Reflect.get(Element.prototype, name, box);
const range = (box) => get(box, "scrollHeight") - get(box, "clientHeight");

/** @param {Element} element @returns {Element[]} all that holds it, through frames */
function around(element) {
  const view = dom.windowOf(element);
  const frame = view !== window && view.frameElement;
  return [...dom.lineage(element), ...(frame ? around(frame) : [])];
}

/** @param {Element} box @returns {boolean} whether a person could scroll it up or down */
export function scrolls(box) {
  if (range(box) < SLACK) return false;
  const { documentElement: root, body } = dom.documentOf(box);
  const overflow = (at) => getComputedStyle(at).overflowY;
  // The body's overflow belongs to the viewport unless the root has its own.
  const viewport = overflow(root) === "visible" && body ? body : root;
  if (isPage(box)) return !/hidden|clip/.test(overflow(viewport));
  return box !== viewport && /auto|scroll/.test(overflow(box));
}

/** @param {Element} box @returns {number} how much of the window it takes up, if uncovered */
function prominence(box) {
  const view = dom.windowOf(box);
  if (isPage(box) && view === window) {
    return innerWidth * innerHeight * (range(box) < MERE_OVERFLOW ? 0.05 : 0.5);
  }
  const shown = isPage(box) ? view.frameElement : box;
  const { left, right, top, bottom } = dom.call(shown, "getBoundingClientRect");
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (width <= 0 || height <= 0 || pointer.sight(shown).coveredBy) return 0;
  const modal = dom.lineage(shown).some((at) => dom.matches(at, ":modal,[aria-modal=true]"));
  return width * height * (modal ? 1000 : 1);
}

/** @param {Element} box */
function* tell(box) {
  const target = isPage(box) ? dom.documentOf(box) : box;
  for (const type of ["scroll", "scrollend"]) {
    notify(target, type, target !== box);
    yield;
  }
}

/** @returns {Element} the box that a person would take for the page */
export function main() {
  const boxes = dom.query("*").filter(scrolls);
  const scored = boxes.map((box) => [prominence(box), box]);
  const [best] = scored.filter(([score]) => score).sort((a, b) => b[0] - a[0]);
  return best?.[1] ?? pageOf(document);
}

/** @param {Element} box @param {number} top @returns {Generator<void, number>} pixels moved */
export function* by(box, top) {
  const before = get(box, "scrollTop");
  dom.call(box, "scrollBy", { top, behavior: "instant" });
  const moved = get(box, "scrollTop") - before;
  if (moved) yield* tell(box);
  return moved;
}

/** As a key does. @param {(height: number) => number} distance */
export function* from(element, distance) {
  const boxes = focus.current() ? around(element).filter(scrolls) : [main()];
  for (const box of boxes) {
    if (yield* by(box, distance(get(box, "clientHeight")))) return;
  }
}

/** @param {Element} element @returns {Generator<void, boolean>} whether anything moved */
export function* reveal(element, block = "center") {
  const boxes = around(element);
  const place = (box) => `${get(box, "scrollTop")} ${get(box, "scrollLeft")}`;
  const before = boxes.map(place);
  dom.call(element, "scrollIntoView", { block, inline: "nearest", behavior: "instant" });
  const moved = boxes.filter((box, index) => place(box) !== before[index]);
  for (const box of moved) yield* tell(box);
  return moved.length > 0;
}

/** @param {{target: ?object, pixels: number, within: boolean}} args */
export function* scroll({ target, pixels, within }) {
  const { element, reResolved } = target ? targets.pick(target) : {};
  const inner = element && dom.treeIn(element);
  const own = inner?.body ? pageOf(inner) : element;
  if (element && !(within && scrolls(own))) {
    fields.refuseHidden(element);
    yield* reveal(element);
    return { scrolledTo: describe(element, target.verbose), reResolved };
  }
  const box = own ?? main();
  const before = get(box, "scrollTop");
  if (range(box) >= SLACK && !scrolls(box)) {
    throw new Fault("scroll_locked", "The page has locked scrolling. Close what lies over it.");
  }
  const tried = yield* by(box, pixels);
  const [top, height] = [get(box, "scrollTop"), get(box, "scrollHeight")];
  if (tried && top === before && pixels > 0) {
    throw new Fault("scroll_locked", "The page scrolled back. Close what lies over it.");
  }
  return {
    scrollY: Math.round(top),
    pageHeight: height,
    viewport: get(box, "clientHeight"),
    moved: Math.round(tried),
    box: box === pageOf(document) ? null : pointer.tagOf(box),
    reResolved,
  };
}

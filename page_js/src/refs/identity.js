// What an agent was shown of an element, and whether that is still the same. When in doubt, it is
// not: a wrong action cannot be undone, and a refusal costs one call.

import * as dom from "../dom/dom.js";
import { referenced } from "../dom/elements.js";
import { accessibleName, contentName } from "../dom/names.js";
import { isInteractive, roleOf } from "../dom/roles.js";
import { truncate, visibleText } from "../dom/text.js";
import { agreement, FIELD, readOutline, sameText, UNREAD } from "./outline.js";
import { isItem, isKeyed, kindOf, once, piecesOf, rowOf, sameRow, textOf } from "./rows.js";

/**
 * @import {Block, Piece} from "./outline.js"
 * @import {Row} from "./rows.js"
 *
 * A part of the page that is about one thing. `intro` is how the panes around it begin.
 * @typedef {{pieces: Piece[], intro: Piece[], isDialog: boolean,
 *   agreed: WeakMap<Pane, number[]>}} Pane
 *
 * What an element has from its ancestors. Its rows run from the outermost, and those of an `item`
 * say all there is to say. `anchors` are the ancestors above them; `twins` counts its likes.
 * @typedef {{headings: string[], rows: Row[], item: boolean, anchors: WeakRef<Element>[],
 *   twins: {count: number}}} Setting
 *
 * It holds no node. `lead` is how much of `pane` counts, and `words` of that cannot come and go.
 * A link that `navigates` is in a menu of the site, and its address says all there is to say.
 * @typedef {{role: string, name: string, tag: string, look: string, href: ?string,
 *   navigates: boolean,
 *   setting: Setting, pane: ?Pane, lead: number, words: number}} Identity
 *
 * @typedef {{setting: Setting, row?: Block, start?: Block, dialog?: Block}} Context
 */

const PANE = /^(main|section|article|aside|nav|navigation|region|tabpanel|complementary)$/;
const COUNT = /(?<=\p{Ps})\d{1,3}(?=\p{Pe})/u;
const ADDRESS = /^(?!javascript:)([^#]|#!?\/)/;
const LONGEST_HEADER = 12;
const LONGEST_QUOTE = 240;
const KEPT_ANCHORS = 8;

/** @param {Element} element @param {string} role @returns {string} */
export const nameOf = (element, role) =>
  accessibleName(element, role) || (role === "generic" ? contentName(element, role) : "");
export const withoutDigits = (/** @type {string} */ text) => text.replace(/\p{Nd}+/gu, "");

export const route = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");

const isDialog = (/** @type {Block} */ { tag, role }) => (role || tag).endsWith("dialog");
const isNav = (/** @type {Block} */ { tag, role }) => /^nav(igation)?$/.test(role || tag);
const isLandmark = (/** @type {Block} */ block) =>
  PANE.test(block.role || block.tag) || isDialog(block);
const levelOf = (/** @type {Block} */ { tag, role }) =>
  /^h\d$/.test(tag) ? +tag[1] : role === "heading" ? 2 : 0;

/** @param {Block} block @returns {Block[]} it and its ancestors */
function lineage(block) {
  const line = [block];
  for (let at = block.up; at; at = at.up) line.push(at);
  return line;
}

/** @param {Block} block @returns {string} its name, which may be written elsewhere */
function labelOf({ element, role, up }) {
  if (!dom.hasAttrs(element)) return "";
  const labels = referenced(element, "aria-labelledby").filter((at) => !dom.contains(element, at));
  if (role === "tabpanel" && !labels[0]) {
    labels.push(...dom.query("[role=tab][aria-selected=true]", up?.element).slice(0, 1));
  }
  return dom.attr(element, "aria-label") ?? labels.map((at) => visibleText(at, 80)).join(" ");
}

/** @param {Element[]} elements all that will be asked about, as the page is at this moment */
export function survey(elements) {
  const blocks = readOutline(elements);
  /** @type {Map<?Block, Context>} */
  const contexts = new Map();
  const [titles, headings, panes, census] = [new Map(), new Map(), new Map(), new Map()];
  const tops = new Map();
  const setting = { headings: [], rows: [], item: false, anchors: [], twins: { count: 1 } };
  contexts.set(null, { setting });

  /** @param {string} key @returns {{count: number}} shared by all that are counted under it */
  function counted(key) {
    const twins = once(census, key, () => ({ count: 0 }));
    twins.count++;
    return twins;
  }

  /** @param {Block} block @returns {?Block} the heading before which it has only buttons */
  const titleOf = (block) =>
    once(titles, block, () => {
      let /** @type {Block | undefined} */ at = block;
      while (at && !levelOf(at))
        at = at.kids.findLast((kid) => kid.words === block.words && kid.to > kid.from);
      return at ?? null;
    });
  const isPane = (/** @type {Block} */ block) =>
    isLandmark(block) || (titleOf(block) ?? block) !== block;

  /** @param {Block} block @returns {?Block} the first of its highest headings, lists aside */
  function topHeading(block) {
    const searched = (/** @type {Block} */ { kids }) =>
      kids.filter((kid) => !isDialog(kid) && !isNav(kid));
    const unknown = tops.has(block) ? [] : [block];
    for (const at of unknown) {
      if (!levelOf(at)) for (const kid of searched(at)) if (!tops.has(kid)) unknown.push(kid);
    }
    for (const at of unknown.reverse()) {
      const headed = searched(at).filter((kid) => tops.get(kid) && !kindOf(kid)[0]?.repeats);
      const found = levelOf(at) ? [at] : headed.map((kid) => tops.get(kid));
      tops.set(at, found.sort((a, b) => levelOf(a) - levelOf(b))[0] ?? null);
    }
    return tops.get(block);
  }

  /** @param {Block} block @param {Block} up @returns {number} if it heads what follows it there */
  function rankOf(block, up) {
    const { tag, from, to, place, marks } = block;
    if (levelOf(block) || /^(legend|caption|summary)$/.test(tag)) return levelOf(block) || 7;
    if (tag === "tr" && !block.kids[1] && block.kids[0]?.tag === "th") return 7;
    if (from === to || to === up.to || isLandmark(block) || kindOf(block)[0]?.repeats) return 0;
    const level = levelOf(titleOf(block) ?? block);
    if (level) return level === 1 || to - from <= LONGEST_HEADER ? level + 0.5 : 0;
    // A first line in bold or large type is a heading to whoever looks at it.
    if (
      from > up.from ||
      to > from + 1 ||
      marks[0] ||
      kindOf(block)[0]?.marked ||
      /^t[hd]/.test(tag)
    )
      return 0;
    const [own, usual] = [block.kids[0] ?? block, up].map(({ element }) => dom.styleOf(element));
    const large =
      parseFloat(own.fontSize) > parseFloat(usual.fontSize) || own.fontWeight > usual.fontWeight;
    return large && (tag === "div" || !up.kids.some((kid) => kid !== block && kid.place === place))
      ? 0.5
      : 0;
  }

  /** @param {Block} up @returns {Map<Block, string[]>} for each child, its siblings over it */
  function headingsIn(up) {
    let /** @type {number[]} */ ranks = [];
    let /** @type {string[]} */ texts = [];
    const found = new Map();
    for (const kid of up.kids) {
      const rank = rankOf(kid, up);
      if (rank) ranks = ranks.filter((other) => other < rank);
      found.set(kid, rank ? texts.slice(0, ranks.length) : texts);
      if (rank)
        texts = [...texts.slice(0, ranks.push(rank) - 1), textOf(piecesOf(titleOf(kid) ?? kid))];
    }
    return found;
  }

  /** @param {Block} block @param {Context} outer @returns {Context} */
  function within(block, { setting: around, row: outer, start, dialog }) {
    const { up, element } = block;
    const [kind, index = 0] = kindOf(block);
    const firm = around.rows.at(-1)?.list.firm;
    const apart = isDialog(block) || isNav(block);
    if (isDialog(block)) dialog = block;
    let setting = around;
    if (up && !firm) {
      const more = apart ? [] : once(headings, up, () => headingsIn(up)).get(block);
      const named = !kind && (block.kids[1] || isLandmark(block));
      const opening = dialog === block && block.kids[1] && block.pieces[block.from];
      const first = opening && !(opening.flags & FIELD) && opening.value;
      const labels = new Set([named && labelOf(block), first].flatMap((text) => text || []));
      const all = [...(apart ? [] : around.headings), ...more, ...labels];
      const anchors =
        outer || kind || !block.kids[0]
          ? around.anchors
          : [new WeakRef(element), ...around.anchors.slice(0, KEPT_ANCHORS)];
      setting = { ...around, headings: all, anchors };
    }
    if (!kind || (outer && !kind.repeats && (firm || !kind.marked)))
      return { setting, row: outer, start, dialog };
    const row = rowOf(block);
    const rows = firm ? [...around.rows, row] : [row];
    // The items of a list are no part of what says whose list it is.
    if (firm && outer && isItem(block))
      rows.splice(-2, 1, ...[rowOf(outer, true)].filter(({ text }) => text));
    const item = around.item || (row.pieces.length > 1 && (kind.repeats || isKeyed(row)));
    const twins = counted(`${setting.headings}${rows.map(({ text, key }) => text + key)}`);
    // A row unlike its neighbours is one line of a pane, and the lines above say what it is about.
    const like = (/** @type {number} */ step) => kind.members[index + step]?.shape === block.shape;
    const listed = (like(-1) || like(1)) && !row.pieces.some(({ flags }) => flags & FIELD);
    if (!firm) start = listed ? kind.members[0] : block;
    return {
      setting: { ...setting, rows, item, twins },
      row: block,
      start,
      dialog: item ? undefined : dialog,
    };
  }

  /**
   * A pane of actions is about what the page around it is about.
   * @param {Block} pane @returns {Piece[]} the titles of what holds it, and in `main` the route
   */
  function subjectOf(pane) {
    const around = lineage(pane);
    const outermost = around.findLastIndex(isLandmark);
    if (around.some(isDialog) || (outermost >= 0 && isNav(around[outermost]))) return [];
    const own = levelOf(topHeading(pane) ?? pane) || 2;
    const subject = around.flatMap((up, i) => {
      const top = topHeading(up);
      const heads = top && top.to <= pane.from && (i <= outermost || levelOf(top) < own);
      return heads ? piecesOf(top) : [];
    });
    if (!around.some(({ tag, role }) => (role || tag) === "main")) return subject;
    return [...subject, { text: route(), value: route(), place: "", slot: "", flags: 0 }];
  }

  /** @param {Block} block @returns {Pane} */
  function paneOf(block) {
    let /** @type {Piece[]} */ intro = [];
    for (let at = block, up; !isDialog(block) && !isNav(block) && (up = at.up)?.up?.up; at = up) {
      const part =
        isPane(up) &&
        up.kids.find(
          (kid) =>
            kid === at || (isLandmark(kid) && !isNav(kid)) || kid.to - kid.from > LONGEST_HEADER,
        );
      if (part) intro = block.pieces.slice(up.from, part.from).concat(intro);
    }
    intro.push(...subjectOf(block));
    return { pieces: piecesOf(block), intro, isDialog: isDialog(block), agreed: new WeakMap() };
  }

  /** @param {Element} element @returns {Identity} */
  function identify(element, role = roleOf(element), name = nameOf(element, role)) {
    // A child that no slot takes is drawn nowhere, and has no block.
    const block = /** @type {Block} */ (blocks.get(element) ?? blocks.get(dom.root()));
    const path = [];
    for (let /** @type {?Block} */ at = block; at && !contexts.has(at); at = at.up) path.push(at);
    for (const at of path.reverse())
      contexts.set(at, within(at, /** @type {Context} */ (contexts.get(at.up))));
    const { setting, start = block, dialog } = /** @type {Context} */ (contexts.get(block));
    const { tag, cell, place } = block;
    const href = role === "link" ? dom.attr(element, "href") : null;
    const address = href && ADDRESS.test(href) ? href : "";
    const look = name ? cell : address || place + dom.attr(element, "name");
    const navigates = !!address && lineage(block).some(isNav);
    const itself = { role, name, tag, look, href, navigates };
    const identity = { ...itself, setting, pane: null, lead: 0, words: 0 };
    if (setting.item && !dialog) return identity;
    let end = start === block && block.flags & UNREAD ? block.to : start.from;
    let at = dialog ?? start.up ?? start;
    for (; !dialog && at.up && !isNav(at) && !(at.words < start.words && isPane(at)); at = at.up) {
      // Under a toolbar comes the title of what it acts on.
      const title = role === "button" && titleOf(at);
      // An icon has no text, so the title begins where it does.
      if (!title || title.from < end + Number(start.to > start.from)) continue;
      if (levelOf(title) === 1 || (at.tag !== "main" && at.up.up)) end = title.to;
      break;
    }
    const pane = once(panes, at, () => paneOf(at));
    const [lead, words] = [(dialog?.to ?? end) - at.from, start.words - at.words];
    const twins = setting.rows[0]
      ? setting.twins
      : counted(`${[role, name, look, words, setting.headings]}`);
    return { ...identity, setting: { ...setting, twins }, pane, lead, words };
  }
  return { identify, blocks };
}

/** @param {Identity} was @param {Identity} now */
function samePane({ pane: old, lead, words }, now) {
  const fresh = now.pane;
  if (!old || !fresh || old.isDialog !== fresh.isDialog || words !== now.words) return !old;
  const [i, j] = once(old.agreed, fresh, () =>
    sameText(old.intro, fresh.intro) ? agreement(old.pieces, fresh.pieces, !old.isDialog) : [-1],
  );
  return lead <= i && now.lead <= j;
}

/** A number in brackets may count the rows below it. @param {Setting} was @param {Setting} now */
function sameHeadings(was, now) {
  const uncounted = (/** @type {Setting} */ { headings, rows: [row] }) =>
    headings.map((text) =>
      text.replace(COUNT, (count) =>
        was.item && row && (isKeyed(row) || +count === row.list.rows.length) ? "" : count,
      ),
    );
  return `${was.headings}` === `${now.headings}` || `${uncounted(was)}` === `${uncounted(now)}`;
}

/**
 * @param {Identity} was @param {Identity} now
 * @param {{sameNode?: boolean, ownDoing?: boolean, anyPane?: boolean}} how `ownDoing` after an
 *   action on it; `anyPane` where only the element matters, and not what its pane is about
 * @returns {number} 2 if all is the same, 1 if the item is though some text has changed, or else 0
 */
export function sameThing(was, now, { sameNode = false, ownDoing = false, anyPane = false }) {
  const { rows, item } = was.setting;
  if (was.role !== now.role || was.tag !== now.tag || (!sameNode && was.look !== now.look))
    return 0;
  if (was.navigates && now.navigates && was.href === now.href) {
    if (withoutDigits(was.name) === withoutDigits(now.name)) return was.name === now.name ? 2 : 1;
  }
  if (rows[0] && rows.length !== now.setting.rows.length) return 0;
  const score = Math.min(2, ...rows.map((row, i) => sameRow(row, now.setting.rows[i], sameNode)));
  if (!score) return 0;
  if (was.name !== now.name) {
    // A name that was elsewhere has moved up, and a control with other words does something else.
    const control = isInteractive(was.role) && was.role !== "link" && was.role !== "option";
    const recounted =
      score === 1 && (!control || withoutDigits(was.name) === withoutDigits(now.name));
    const moved = () => was.pane?.pieces.some(({ text }) => text === now.name);
    if (ownDoing ? moved() : !recounted) return 0;
  }
  if ((ownDoing || anyPane) && !item) return 1;
  return sameHeadings(was.setting, now.setting) &&
    (item || was.href === now.href) &&
    samePane(was, now)
    ? score
    : 0;
}

/**
 * @param {Identity} was @param {Identity} now @param {number} ignored the flags of pieces to omit
 * @returns {?{was: string, now: string}} what each shows that the other does not
 */
export function difference(was, now, ignored) {
  const texts = (/** @type {Piece[]} */ pieces) =>
    pieces.filter(({ flags }) => !(flags & ignored)).map(({ text }) => text);
  const shown = [was, now].map(({ setting: { headings, rows }, pane, lead, name }) => {
    const above = pane ? texts([...pane.intro, ...pane.pieces.slice(0, lead)]) : [];
    return new Set([
      ...headings,
      ...above,
      ...rows.map((row) => texts(row.pieces).join(" ")),
      name,
    ]);
  });
  const [before, after] = shown.map((own, i) =>
    truncate([...own].filter((text) => text && !shown[1 - i].has(text)).join(" | "), LONGEST_QUOTE),
  );
  return before || after ? { was: before, now: after } : null;
}

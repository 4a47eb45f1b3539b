// @ts-nocheck
// Which siblings were made from one template, and so are the items of a list.

import * as dom from "../dom/dom.js";

const ITEM_ROLE = /^(row|listitem|option|treeitem)$/;
const ITEM_CLASS = /(?:^|\s)((?:\S*[_-])?(?:row|item|card|entry))(?:\s|$)/;
// An article or a card that stands alone is as likely to be the whole page.
const ITEM_EVEN_ALONE = /[ _-](row|item|entry)$/;
const NO_ITEM = /^(td|th|ul|ol|table|tbody|thead|select|main|nav|body|html|slot)$/;
// These are items only if several have the same button.
const CELL = /^(td|th|tbody)$/;
const STATE_CLASS = /\S*(\d|active|select|current|odd|even|open|focus|hover|done|complete|is-)\S*/g;
const ACTION = "button,[role=button],a";

/** The shapes of which a parent has had several: its last row is still a row. */
const listed = new WeakMap();

/** @param {Iterable} items @param {Function} keyOf @returns {Map<any, any[]>} */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {Element} element @returns {boolean} */
export const isItem = (element, tag = dom.tagOf(element)) =>
  tag === "tr" || tag === "li" || ITEM_ROLE.test(dom.attr(element, "role") ?? "");

const standsAlone = (shape, element) => isItem(element) || ITEM_EVEN_ALONE.test(shape);

/** @param {Element} element @returns {string} the same for siblings made from one template */
export function shapeOf(element) {
  const tag = dom.tagOf(element);
  if (tag === "article" || isItem(element, tag)) return tag;
  const all = dom.attr(element, "class") ?? "";
  const classes = all && (ITEM_CLASS.exec(all)?.[1] ?? all.replace(STATE_CLASS, "").trim());
  const id = dom.attr(element, "id")?.replace(/[-_:].*|\w*\d.*/, "#") ?? "";
  const first = !classes && dom.firstElement(element);
  return `${tag} ${classes || `${id} ${first ? dom.tagOf(first) : ""}`}`;
}

/** Rows with a class or an id each still have the same button. @returns {string} */
function actionOf(element) {
  const control = dom.call(element, "querySelector", ACTION);
  const name = control && (dom.attr(control, "aria-label") ?? control.textContent);
  const word = name && /\p{L}+|[^\s\d]/u.exec(name)?.[0];
  return word ? `${dom.tagOf(element)} > ${word}` : "";
}

/** @param {Element[]} children @returns {Array<[string, Element[]]>} the later has the last word */
function kindsOf(children) {
  const shapes = grouped(children, shapeOf);
  const cells = CELL.test(dom.tagOf(children.at(-1)));
  const kinds = [...shapes].filter(([, [first]]) => !NO_ITEM.test(dom.tagOf(first)));
  if (shapes.size === 1 && !cells) return kinds;
  for (const [action, members] of grouped(children, actionOf)) {
    const known = !cells && members.length > 1 && grouped(members, shapeOf).size === 1;
    if (action && !known) kinds.push([action, members]);
  }
  return kinds;
}

/** Cells are items only where several have an action. @param {Node} row @returns {boolean} */
function hasPlainCells(row) {
  if (row.localName !== "tr" || listed.has(row)) return false;
  let acting = 0;
  for (let cell = dom.firstElement(row); cell; cell = dom.nextElement(cell)) {
    if (dom.tagOf(cell) !== "td" && dom.tagOf(cell) !== "th") return false;
    if (dom.firstElement(cell) && cell.querySelector(ACTION)) acting++;
  }
  return acting < 2;
}

/** @param {Element} element @returns {boolean} whether it has, and had, no sibling to be like */
const isOnlyChild = (element) =>
  !dom.previousElement(element) &&
  !dom.nextElement(element) &&
  !listed.has(dom.parentNode(element));

/** A quick look, which spares `among` for most. @param {Element} element @returns {boolean} */
export function mayRepeat(element, tag) {
  if (NO_ITEM.test(tag) && !CELL.test(tag)) return false;
  // A table's header is no item, and its text changes with every sort.
  if (tag === "tr" && element.parentElement?.localName === "thead") return false;
  return !isOnlyChild(element) || standsAlone(shapeOf(element), element);
}

/** @param {Node} parent @returns {Element[][]} its lists of items; the later has the last word */
export function among(parent) {
  if (hasPlainCells(parent)) return [];
  const lists = [];
  for (const [shape, members] of kindsOf(dom.childElements(parent))) {
    if (members.length > 1) listed.set(parent, (listed.get(parent) ?? new Set()).add(shape));
    const alone = !shape.includes(" > ") && standsAlone(shape, members[0]);
    if (alone || listed.get(parent)?.has(shape)) lists.push(members);
  }
  return lists;
}

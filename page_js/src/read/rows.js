// Finds a page's repeated rows: its main ones, or those that are like a given one.

import * as dom from "../dom/dom.js";
import { isRendered } from "../dom/elements.js";
import { digest } from "../dom/text.js";

const ASIDE =
  "nav,aside,select,svg,script,style,pre,[role=navigation],[role=complementary],[role=menu]," +
  "[role=tablist],[role=banner],[role=contentinfo],:is(header,footer):not(main *,article *)";
const ROW = "tr,li,article,[role=row],[role=listitem],[role=article],[role=option]";
const CELL = "td,th,[role$=cell],[role$=header]";
/** Past this a row counts for no more, so that three long sections do not beat thirty rows. */
const ROW_WEIGHT = 200;

/** @param {Element} element @returns {Element[]} */
const partsOf = (element) =>
  /** @type {Element[]} */ (dom.children(element).filter((at) => dom.nodeType(at) === 1));
/** @param {Element} element @returns {string[]} */
const classesOf = (element) => [...dom.get(element, "classList")];
/** @param {Element} element @returns {string} */
const shapeOf = (element) => dom.childElements(element).slice(0, 3).map(dom.tagOf).join();
/** @param {Element} element @returns {number} */
const lengthOf = (element) => dom.get(element, "textContent").replace(/\s+/g, " ").trim().length;

/** @param {Element} model @returns {(other: Element) => boolean} for as long as the page lives */
function likeness(model) {
  const [tag, role, shape] = [dom.tagOf(model), dom.attr(model, "role"), shapeOf(model)];
  const [classes, isRow] = [classesOf(model), dom.matches(model, ROW)];
  return (other) => {
    if (dom.tagOf(other) !== tag || dom.attr(other, "role") !== role) return false;
    const others = classesOf(other);
    if (isRow && !(tag === "tr" && dom.query("tr", other).length)) return true;
    const shared = classes.filter((name) => others.includes(name)).length;
    if (shared * 2 >= Math.min(classes.length, others.length) && shared) return true;
    return shapeOf(other) === shape && (shape.includes(",") || classes.length + others.length < 2);
  };
}

/** @param {Element} row @returns {Element[]} it and its like siblings */
const siblingsLike = (row) => dom.childElements(dom.parentNode(row)).filter(likeness(row));

/** @param {Element} row @returns {boolean} a table with headings lists records, even just one */
const isUnderHeadings = (row) => dom.matches(row, "thead ~ tbody > tr");

/** @param {Element[]} rows @returns {number} how much they look like a page's records */
function scoreOf(rows) {
  if (rows.length < 2 && !(rows.length && isUnderHeadings(rows[0]))) return 0;
  if (dom.matches(rows[0], CELL) || dom.styleOf(rows[0]).visibility !== "visible") return 0;
  const shown = rows.filter((row) => dom.call(row, "checkVisibility") || dom.firstElement(row));
  const text = shown.reduce((sum, row) => sum + Math.min(lengthOf(row), ROW_WEIGHT), 0);
  const prose = dom.matches(rows[0], "p,span,b,em,code,h2,h3");
  const structured = dom.matches(rows[0], ROW) || shown.every(dom.firstElement);
  const sure = rows.length > 2 || isUnderHeadings(rows[0]);
  const weight = isUnderHeadings(rows[0]) ? 2 : prose ? 0.1 : structured ? 1 : 0.4;
  return text * weight * (sure ? 1 : 0.5);
}

/** @param {Element} row @returns {Element} one of its cards, if it only lines cards up */
function cardIn(row) {
  const parts = dom.childElements(row);
  const lined = parts.length > 1 && siblingsLike(parts[0]).length === parts.length;
  const whole = lined && !dom.matches(row, ROW) && parts.every((at) => /,/.test(shapeOf(at)));
  return whole && classesOf(parts[0]).length ? parts[0] : row;
}

/**
 * A row's own class often alternates, and the page's names its route.
 * @param {Element} row @returns {string} what the rows of its list have in another document too
 */
export function placeOfRow(row) {
  const styled = (/** @type {Element} */ at) => at !== row && !dom.matches(at, "html,body");
  const step = (/** @type {Element} */ at) =>
    `${dom.tagOf(at)}.${(styled(at) && classesOf(at)[0]) || ""}`.replace(/\d/g, "");
  const cells = dom.tagOf(row) === "tr" ? partsOf(row).length : "";
  return digest(`${dom.lineage(row).map(step)}${cells}`);
}

/** @param {Element} root @param {string} tag @param {string} place @returns {?Element} */
export function rowAt(root, tag, place) {
  const there = dom.query(CSS.escape(tag), root).filter((at) => placeOfRow(at) === place);
  const lists = [...Map.groupBy(there, dom.parentNode).values()];
  const size = (/** @type {Element[]} */ rows) => rows.filter(isRendered).length;
  const rows = lists.filter(size).sort((a, b) => size(b) - size(a))[0];
  return rows?.[rows.length >> 1] ?? null;
}

/** @param {Element} root @returns {?Element} one of the rows that hold the most of its text */
export function mainRow(root) {
  let [best, top] = [/** @type {?Element} */ (null), 0];
  dom.walk(root, {
    enter(/** @type {Element} */ element) {
      if (element !== root && dom.matches(element, ASIDE)) return false;
      let rest = partsOf(element);
      if (rest.length && dom.styleOf(element).display === "none") return false;
      const fewest = rest.length === 1 && isUnderHeadings(rest[0]) ? 0 : 1;
      // A holder of rows has few other kinds of child.
      for (let kinds = 0; rest.length > fewest && kinds < 8; kinds++) {
        const model = rest[rest.length >> 1];
        const isLike = likeness(model);
        const rows = rest.filter(isLike);
        const score = dom.matches(model, ASIDE) ? 0 : scoreOf(rows);
        if (score > top) [best, top] = [model, score];
        rest = rest.filter((/** @type {Element} */ at) => at !== model && !isLike(at));
      }
    },
  });
  return best && cardIn(best);
}

/** @param {Element} example a row, or a part of one @returns {?Element} that row */
export function rowAround(example) {
  let [best, top] = [/** @type {?Element} */ (null), 0];
  for (const at of dom.lineage(example).slice(0, 8)) {
    if (dom.matches(at, "body,main,[role=main]")) break;
    if (dom.matches(at, ROW))
      return best && !dom.matches(at, "tr") && top > scoreOf(siblingsLike(at)) ? best : at;
    const score = scoreOf(siblingsLike(at));
    // What holds the rows has more text than they have, so only a clear gain counts.
    if (score > top * 1.5 && cardIn(at) === at) [best, top] = [at, score];
  }
  return best;
}

/**
 * Rows may be grouped, by date or in the lines of a grid, and a list may be drawn anew.
 * @param {Element} row
 * @returns {() => Element[]} the rows that are like it at that moment
 */
export function rowsLike(row) {
  const line = dom.lineage(row);
  const tests = line.map(likeness);
  const classed = line.slice(0, 3).some((at) => classesOf(at).length);
  const table = dom.tagOf(row) === "tr";
  const levels = table ? 2 : classed || !dom.matches(row, "li") ? 3 : 1;
  return () => {
    let level = Math.min(levels, line.length - 1);
    while (level < line.length - 1 && !dom.connected(line[level])) level++;
    let found = [line[level]];
    while (level--) {
      const inner = found.flatMap(partsOf);
      found = inner.filter((at) => at === line[level] || tests[level](at));
    }
    return found;
  };
}

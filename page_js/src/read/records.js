// @ts-nocheck
// An item of a list, a table or a feed, as a record.

import { appearanceOf } from "../dom/appearance.js";
import { turn } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { hrefOf } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { accessibleValue } from "../dom/names.js";
import { isSecret, publicAttributes } from "../dom/secrets.js";
import { digest, oneLine, truncate, visibleText } from "../dom/text.js";
import { Wording, readableText } from "../dom/wording.js";
import * as targets from "../refs/targets.js";
import { namesOf } from "./controls.js";
import { omissionsOf, rowsHeld } from "./omissions.js";
import { spanOf } from "./prose.js";
import { mainRow, placeOfRow, rowAround, rowAt, rowsLike } from "./rows.js";

/** @typedef {{name: string, target: ?Target, attribute: ?string}} Field */

const TABLE = "table,[role=table],[role=grid],[role=treegrid]";
const LIST = "ul,ol,[role=list],[role=feed],[role=listbox]";
const ROW = "tr,[role=row]";
const CELL = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const AUTHOR =
  "[rel~=author],[itemprop~=author],[class*=author i],[class*=byline i],[class*=username i]," +
  "[data-testid*=author i],[data-testid*=user-name i]";
const TIME = "time,[datetime]";
// Not `data-user-id` and its like, which several items may share.
const OWN_ID = /^(id|data-(key|urn|uuid|((post|item|row|entry|message|record|tweet)-?)?id))$/;
const WIDEST_SPAN = 100;

/** That of the latest `finder`. */
let wording = new Wording();

const is = (element, css) => dom.matches(element, css);
const displayed = (element) =>
  dom.call(element, "checkVisibility") ||
  dom.styleOf(element).display === "contents" ||
  // A grid that is drawn on a canvas keeps its rows inside it.
  !!dom.closest(dom.parent(element), "canvas");
const within = (element, css) =>
  [...(is(element, css) ? [element] : []), ...dom.query(css, element)].filter(displayed);
/** @returns {Element[]} those that belong to `holder`, and not to another such inside it */
const own = (holder, css, kind) =>
  dom.query(css, holder).filter((at) => dom.closest(dom.parent(at), kind) === holder);
const cellsOf = (row) => own(row, CELL, ROW);

/** @param {Element} row @returns {boolean} */
function isHeading(row) {
  const cells = cellsOf(row);
  const heads = (cell) => is(cell, "th:not([scope=row]),[role=columnheader]");
  const filled = cells.filter((cell) => heads(cell) || /\S/.test(cell.textContent));
  return is(row, "thead > *") || (filled.length > 0 && filled.every(heads) && cells.length > 1);
}

/** @param {Element} cell @returns {string} one that only screen readers get still names a column */
const headingOf = (cell) => readableText(cell, 100) || truncate(visibleText(cell, 30), 30);

/** @type {WeakMap<Element, {turn: object, names: string[], grid: Map<Element, Element[]>}>} */
const layouts = new WeakMap();

/** @param {Element} table @returns {object} its columns' names, and each row's cell by column */
function layoutOf(table) {
  if (layouts.get(table)?.turn === turn) return layouts.get(table);
  const rows = own(table, ROW, TABLE);
  const lines = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of cellsOf(row)) {
      while (lines[y][x]) x++;
      const wide = Math.min(spanOf(cell, "col"), WIDEST_SPAN);
      for (const line of lines.slice(y, y + spanOf(cell, "row"))) {
        for (let i = 0; i < wide; i++) line[x + i] = cell;
      }
      x += wide;
    }
  });
  const first = rows.findIndex((row) => !isHeading(row));
  const headings = lines.slice(0, first < 0 ? rows.length : first);
  const names = [];
  for (let x = 0; headings.some((line) => x < line.length); x++) {
    const above = [...new Set(headings.map((line) => line[x]))].filter(Boolean);
    const name = oneLine(above.map(headingOf).join(" ")) || `${x + 1}`;
    names.push(names.includes(name) ? `${name} (${x + 1})` : name);
  }
  const grid = new Map(rows.map((row, y) => [row, lines[y]]));
  return layouts.set(table, { turn: turn, names, grid }).get(table);
}

/** @param {Element} element @returns {?string} null for a secret */
function textOf(element) {
  if (!is(element, "input,select,textarea")) return wording.within(element).trim();
  if (isSecret(element)) return null;
  if (is(element, "[type=checkbox],[type=radio]")) return String(element.checked);
  return wording.legible(accessibleValue(element, "textbox") ?? "");
}

/** @param {Element} row @param {Function} cut @returns {?(object|string[])} by heading, if any */
function cellsIn(row, cut) {
  const table = dom.closest(row, TABLE);
  const { names = [], grid } = table ? layoutOf(table) : {};
  const line = grid?.get(row) ?? cellsOf(row);
  const entries = [];
  line.forEach((cell, x) => {
    if (!displayed(cell)) return;
    const [field] = within(cell, "input,select,textarea");
    entries.push([names[x] ?? `${x + 1}`, cut(textOf(cell) || (field ? textOf(field) : ""))]);
  });
  if (!entries.length) return null;
  return names.length ? Object.fromEntries(entries) : entries.map(([, text]) => text);
}

/** @param {Element} row @param {Field} field @returns {?string} */
function fieldIn(row, { target, attribute }) {
  const itself = !target || (target.form === "css" && !targets.all(target, row).length);
  const [element] = itself ? [row] : targets.all(target, row);
  if (!element || (itself && target && !is(row, target.value))) return null;
  if (!attribute) return textOf(element);
  const name = attribute.toLowerCase();
  const value = publicAttributes(element).find(([each]) => each.toLowerCase() === name)?.[1];
  if (value === undefined) return null;
  return name === "href" ? hrefOf(element) : (name === "src" && element.src) || value;
}

/** @param {Element} row @returns {string[]} */
const timesIn = (row) =>
  within(row, TIME).map((at) => dom.attr(at, "datetime") || oneLine(readableText(at, 100)));

/** @param {Element} element @returns {boolean} false, and counted, if nobody can see it */
function inSight(element) {
  const { concealed, outside } = appearanceOf(element);
  if (wording.includeHidden || !(concealed || outside)) return true;
  wording.hidden.add(element);
  return false;
}

/** @param {Element} row @param {Function} cut @returns {object} */
function usualRecord(row, cut) {
  const cells = is(row, ROW) && cellsIn(row, cut);
  const record = cells ? { cells } : { text: cut(textOf(row)) };
  const names = within(row, AUTHOR).filter((at) => at !== row);
  const author = names.map((at) => oneLine(wording.within(at, 200))).find(Boolean);
  const links = within(row, "a[href]")
    .filter(inSight)
    .map((link) => ({
      text: truncate(
        oneLine(wording.within(link, 200)) || namesOf(link, "link", wording).name,
        200,
      ),
      href: cut(hrefOf(link)),
    }));
  const times = timesIn(row);
  return {
    ...record,
    author: author || dom.attr(row, "data-author") || undefined,
    times: times.length ? times : undefined,
    links: links.length ? links : undefined,
  };
}

/** @param {Element} row @returns {?string} what the page says that only this item has */
function keyOf(row) {
  const ids = dom.attrNames(row).filter((name) => OWN_ID.test(name));
  const permalink = within(row, TIME).map((time) => dom.closest(time, "a[href]"))[0];
  const marks = [...ids.map((name) => dom.attr(row, name)), permalink && hrefOf(permalink)];
  return marks.filter(Boolean).join(" ") || null;
}

/** @returns {boolean} for a table with no headings, in just one of whose rows other matches are */
function laysOut(table, matches) {
  if (!dom.call(table, "querySelector", TABLE)) return false;
  const rows = own(table, ROW, TABLE);
  const holding = rows.filter((row) => dom.query(TABLE, row).some((at) => matches.has(at)));
  return holding.length === 1 && !rows.some(isHeading);
}

/**
 * A table stands for its rows, and a list that is the only match for its items.
 * @param {Element[]} matches
 * @returns {Element[]}
 */
export function itemsOf(matches) {
  const shown = matches.filter(displayed);
  const all = new Set(shown);
  const opened = shown.flatMap((match) => {
    if (is(match, TABLE)) return laysOut(match, all) ? [] : own(match, ROW, TABLE);
    if (is(match, "tbody,[role=rowgroup]")) return dom.query(ROW, match);
    if (shown.length > 1 || !is(match, LIST)) return [match];
    const items = own(match, "li,article,[role=listitem],[role=article],[role=option]", LIST);
    return items.length ? items : [...dom.get(match, "children")];
  });
  return [...new Set(opened)].filter((at) => displayed(at) && !(is(at, ROW) && isHeading(at)));
}

/** An object lists first the keys that are numbers, such as years. @returns {string[]|undefined} */
function orderOf(row, cells) {
  if (!cells || Array.isArray(cells) || !/^\d+$/.test(Object.keys(cells)[0])) return undefined;
  const named = layoutOf(dom.closest(row, TABLE)).names.filter((at) => Object.hasOwn(cells, at));
  return [...new Set([...named, ...Object.keys(cells)])];
}

/**
 * @param {Element} row
 * @param {{fields: Field[], mostChars: number}} wanted
 * @returns {{record: object, mark: string, key: ?string, time: ?string, cut: boolean}} `mark`
 *   differs between two rows that show anything differently
 */
export function recordOf(row, { fields, mostChars }) {
  let wasCut = false;
  const cut = (text) => {
    wasCut ||= text?.length > mostChars;
    return text && truncate(text, mostChars);
  };
  const record = fields.length
    ? Object.fromEntries(fields.map((field) => [field.name, cut(fieldIn(row, field))]))
    : usualRecord(row, cut);
  const mark = digest(JSON.stringify(record) + (fields.length ? visibleText(row) : ""));
  const columns = fields.length ? undefined : orderOf(row, record.cells);
  return { record, columns, mark, key: keyOf(row), time: timesIn(row)[0] ?? null, cut: wasCut };
}

/**
 * @param {{target: ?Target, rows: ?Target, like?: string[]}} args `like` is the `kind` of the
 *   list's first page: on a short last one, its rows are not what holds the most text
 * @returns {() => Element[]} the matches
 */
export function finder({ target, rows, like, includeHidden }) {
  let [scope] = target ? targets.all(target) : [];
  if (target && !scope) throw targets.noMatch(target, { matched: 0 });
  frames.follow(scope);
  wording = new Wording(includeHidden);
  const sequel = like && (!rows || rows.form === "ref") && rowAt(scope ?? dom.root(), ...like);
  if (sequel && (!rows || hasLeft(rows, scope))) return inScope(scope, rowsLike(sequel));
  if (!rows) {
    const roots = scope ? [scope] : [...dom.query("main,[role=main]"), dom.body()];
    const row = roots.reduce((found, root) => found ?? (root && mainRow(root)), null);
    if (row) return inScope(scope, rowsLike(row));
    const message = "Nothing repeats there. Give a selector for the rows, or use read_page.";
    throw new Fault("no_match", message, { matched: 0 });
  }
  // A list's ref could go stale as the list's content changes under it.
  const held = rows.form === "ref" && targets.all(rows, scope);
  const whole = held?.[0] && is(held[0], `${TABLE},${LIST},tbody,[role=rowgroup]`);
  const example = held?.[0] && !whole && rowAround(held[0]);
  if (example) return inScope(scope, rowsLike(example));
  return () => {
    if (scope && !dom.connected(scope)) scope = targets.all(target)[0] ?? scope;
    return held || targets.all(rows, scope);
  };
}

/** @param {Target} ref @param {?Element} scope @returns {boolean} as when its page has turned */
function hasLeft(ref, scope) {
  try {
    return !targets.all(ref, scope).length;
  } catch (error) {
    if (error.code !== "stale_ref") throw error;
    return true;
  }
}

/** @param {?Element} scope @param {() => Element[]} find @returns {() => Element[]} */
const inScope = (scope, find) => () => find().filter((row) => !scope || dom.contains(scope, row));

/** What the page holds now, from item `skip` on, and a little more than `budget` characters. */
export const readRecords = ({ skip, budget, ...args }) => {
  const matches = finder(args)();
  if (!matches.length) throw targets.noMatch(args.rows, { matched: 0 });
  const items = itemsOf(matches);
  const rows = [];
  let next = skip;
  for (; next < items.length && budget >= 0; next++) {
    const before = wording.hidden.size;
    const row = recordOf(items[next], args);
    const unseen = wording.hidden.size > before && !wording.within(items[next], 0).trim();
    if (unseen && !args.fields.some((field) => field.attribute)) continue;
    rows.push({ ...row, node: next });
    budget -= JSON.stringify(row.record).length;
  }
  const around = dom.lineage(items[0]).slice(1, 8);
  const part = around.map((at) => rowsHeld(at, appearanceOf(at).scrolls)).find(Boolean);
  const typical = items[items.length >> 1];
  const kind = typical && [dom.tagOf(typical), placeOfRow(typical)];
  return { rows, next, total: items.length, part, kind, omitted: omissionsOf(wording, args) };
};

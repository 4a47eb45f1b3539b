// @ts-nocheck
// What tells one row from another where their text does not: ids, addresses and field values.

import * as changes from "../dom/changes.js";
import * as dom from "../dom/dom.js";
import { digest } from "../dom/text.js";

const KEY_ATTRIBUTE = /^data-(.*[-_])?(id|key|uuid)$/;
const KEYED = "[data-id],[data-key],a[href]:not([href='#'],[href^='javascript:'])";
const WRITTEN = "textarea,input:is(:not([type]),[type=text],[type=email],[type=url])";
// A query may carry a sort order or a token, which change with no change of item.
const IDLE_PARAMETER = /[?&](?![^=&]*id=)[^&]*/gi;

/** What was last typed in each field. @type {WeakMap<Element, string>} */
const typed = new WeakMap();

const letters = (text) => text.toLowerCase().replace(/\P{L}/gu, "");
const dataKeys = (element) =>
  dom
    .attrNames(element)
    .filter((name) => KEY_ATTRIBUTE.test(name))
    .map((name) => dom.attr(element, name));

/** @param {Event} event */
function noteTyping(event) {
  const [field] = event.composedPath();
  if (typeof field.value === "string") typed.set(field, letters(field.value));
}

/** @param {Element} row @returns {string} the heading of its column, or the row before it */
function caption(row) {
  const head = dom.tagOf(row) === "td" && row.closest("table")?.rows[0]?.cells[row.cellIndex];
  const before = dom.tagOf(row) === "tr" && row.previousElementSibling;
  return (head || before)?.textContent ?? "";
}

/** Of a row that reads like another. @returns {{keys: string, values: string}} */
export function ofTwin(row) {
  const inner = [row, ...dom.query("input,textarea,select,a,img,button", row).slice(0, 20)];
  const fields = inner.filter((element) => /^(input|textarea|select)$/.test(dom.tagOf(element)));
  fields.forEach(changes.inField);
  const addresses = inner.map((element) => dom.attr(element, "href") ?? dom.attr(element, "src"));
  const picture = dom.attr(row, "style")?.match(/url\([^)]*/);
  const keys = [dom.attr(row, "id"), inner.map(dataKeys), addresses, picture, caption(row)];
  return {
    keys: digest(keys.join()),
    values: digest(fields.map((field) => [field.value, field.checked]).join()),
  };
}

/**
 * The page's own key for a row's item, or else the first address in it.
 * @param {Element} row @param {number} place among its siblings
 * @returns {?{value: string, counts: boolean}} `counts` if it may be no more than that place
 */
export function key(row, place) {
  let [value] = dataKeys(row);
  const inner = !value && dom.call(row, "querySelector", KEYED);
  if (inner) value = dataKeys(inner)[0] ?? dom.attr(inner, "href").replace(IDLE_PARAMETER, "");
  if (!value) return null;
  const ahead = /(\d+)\D*$/.exec(value)?.[1] - place;
  return { value, counts: ahead === 0 || ahead === 1 };
}

/** The words in a row's first field. @returns {?{words: string, typed?: string}} */
export function entry(row) {
  const field = dom.call(row, "querySelector", WRITTEN);
  if (!field) return null;
  changes.inField(field);
  dom.windowOf(field).addEventListener("input", noteTyping, true);
  return { words: letters(field.value), typed: typed.get(field) };
}

/** @param {Row} was @param {Row} now @returns {boolean} false if these say it is another item */
export function agree(was, now) {
  const old = was.itemKey;
  const fresh = now.itemKey;
  if (old && fresh && old.value !== fresh.value && !(old.counts && fresh.counts)) return false;
  if (!was.entry?.others || !now.entry || was.entry.words === now.entry.words) return true;
  const { words, typed: last } = now.entry;
  if (last === undefined) return !was.entry.words && !was.entry.others.includes(words);
  return words === last;
}

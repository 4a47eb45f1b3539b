// @ts-nocheck
// Counts what changes after an action. The server does the waiting.

import { actedAt } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { hrefOf } from "../dom/elements.js";
import { visibleText } from "../dom/text.js";
import * as animations from "./animations.js";
import * as editing from "./editing.js";
import * as fields from "./fields.js";

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const ABANDONED_MS = 60_000;

/** @type {?{observer: MutationObserver, began: number, last: number, mutations: number}} */
let watch = null;

/** @param {MutationRecord[]} records */
function count(records) {
  if (!records.length) return;
  watch.last = performance.now();
  watch.mutations += records.length;
  if (watch.last - watch.began > ABANDONED_MS) watch.observer.disconnect();
}

export const mutations = () => watch?.mutations;

/** Where the latest click sent a new tab. @type {?string} */
export let opens = null;

export function forgetOpened() {
  opens = null;
}

/** Note a click that the page left to the browser. @param {Element} element */
export function followed(element) {
  const link = dom.lineage(element).find((at) => dom.matches(at, "a[href],area[href]"));
  const base = dom.documentOf(element).querySelector("base[target]");
  if (link && (link.target || base?.target) === "_blank") opens = hrefOf(link);
}

/** Begin to watch the document, and the shadow roots and frames that it has now. */
export const startWatching = () => {
  watch?.observer.disconnect();
  const began = performance.now();
  const observer = new MutationObserver(count);
  watch = { observer, began, last: 0, mutations: 0 };
  opens = null;
  observer.observe(document, EVERYTHING);
  const trees = dom.query("*").map(dom.treeIn).filter(Boolean);
  for (const tree of trees) observer.observe(tree, EVERYTHING);
  animations.alsoIn(trees);
  forgetEffects();
};

/** @param {{quietMs: number, last: boolean}} args @returns {?object} null in a new document */
export const quiet = ({ quietMs, last }) => {
  if (!watch) return null;
  count(watch.observer.takeRecords());
  const acted = Math.max(watch.began, actedAt);
  const undone = undoneEffects()[0]?.cause ?? null;
  // Before that is called a failure, the page gets all the time there is: its timers are slow.
  const quietFor = undone && !last ? 0 : performance.now() - Math.max(watch.last, acted);
  if (last || quietFor >= quietMs) watch.observer.disconnect();
  const settledMs = Math.max(0, Math.round(watch.last - acted));
  return { quietFor, settledMs, undone, mutations: watch.mutations, opens: opens };
};

/** @param {{url: string}} args @returns {boolean} whether the page at `url` opened this one */
export const openedFrom = ({ url }) => {
  const source = document.referrer;
  return source ? new URL(source).origin === new URL(url).origin : Boolean(window.opener);
};

// What an action left behind, to be looked at again: a page may undo it a moment later.

/** @type {Map<Element, {row: ?number, cause: string, undone: (element: Element) => boolean}>} */
const expected = new Map();

const choiceOf = (select) => [...select.selectedOptions].map((option) => option.value).join();
const contentOf = (field) =>
  dom.tagOf(field) === "select" ? choiceOf(field) : editing.textOf(field);

/** A field of tags or recipients empties itself, and shows the value beside it. */
function becameChip(field, value) {
  const holder = editing.kindOf(field) && value && dom.parent(field);
  const around = holder && (dom.parent(holder) ?? holder);
  return (
    !!around &&
    visibleText(around, 1000)
      .split(/\s*[\n×]\s*/)
      .includes(value)
  );
}

export const forgetEffects = () => expected.clear();

/**
 * Call before setting a field, and call the result once it has kept its value.
 * @param {Element} field @param {?number} [row] its place in a `fill_form`
 */
export function expectValue(field, row = null) {
  const holdsValue = editing.kindOf(field) || dom.tagOf(field) === "select";
  const before = holdsValue && contentOf(field);
  return () => {
    field = fields.successor(field);
    if (!holdsValue || !field.isConnected) return;
    const kept = contentOf(field);
    const lost = (at) => contentOf(at) !== kept && [before, ""].includes(contentOf(at));
    const undone = (at) => lost(at) && !becameChip(at, kept);
    expected.set(field, { row, undone, cause: "The page took the value, and then dropped it." });
  };
}

/** Call before a click. A box that a script draws may answer late. @param {Element} box */
export function expectTick(box) {
  const was = dom.attr(box, "aria-checked");
  const radio = dom.attr(box, "role")?.endsWith("radio");
  if (was === null || dom.tagOf(box) === "input" || (radio && was === "true")) return;
  const undone = (at) => !mutations() && dom.attr(at, "aria-checked") === was;
  expected.set(box, { row: null, undone, cause: "The box was clicked, and nothing changed." });
}

/** @returns {Array<{row: ?number, cause: string}>} */
export const undoneEffects = () =>
  [...expected].flatMap(([element, { row, cause, undone }]) => {
    const now = fields.successor(element);
    return now.isConnected && undone(now) ? [{ row, cause }] : [];
  });

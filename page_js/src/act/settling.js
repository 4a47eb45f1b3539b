// @ts-nocheck
// What an action left behind, and whether the page has settled since.

import * as dom from "../dom/dom.js";
import { hrefOf } from "../dom/elements.js";
import { visibleText } from "../dom/text.js";
import * as editing from "./editing.js";
import * as fields from "./fields.js";
import { Watch } from "./watching.js";

const UNDONE_PAUSE_MS = 100;

/** @type {?Watch} */
let watch = null;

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

/**
 * A frame is told once for each call that is sent on to it.
 * @param {{id: string, follows: boolean}} args
 */
export const startWatching = ({ id, follows }) => {
  if (watch?.id !== id) {
    watch?.end();
    watch = new Watch(id, follows);
    opens = null;
    forgetEffects();
  }
  return watch.tracker;
};

/**
 * @param {{quietMs: number, last: boolean, busy: boolean, notBeforeMs?: number}} args
 *   `notBeforeMs`: how long a frame of another origin still needs
 * @returns {?object} null in a new document
 */
export const quiet = ({ quietMs, last, busy, notBeforeMs = 0 }) => {
  if (!watch) return null;
  const undone = undoneEffects()[0]?.cause ?? null;
  // Before that is called a failure, a page whose timers cannot be seen gets all the time there is.
  const doubt = undone && !last && !watch.tracker ? UNDONE_PAUSE_MS : 0;
  const pauseMs = Math.max(watch.pauseMs(quietMs, busy), notBeforeMs, doubt);
  if (last || !pauseMs) watch.end();
  return { ...watch.findings(), pauseMs, undone, opens };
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

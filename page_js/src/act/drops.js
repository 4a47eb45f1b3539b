// Drags files onto an element, with synthetic events or with the browser's own.

import * as dom from "../dom/dom.js";
import { elementAt, pathOf } from "../dom/geometry.js";
import { guardInput } from "../dom/guardrails.js";
import { dispatch } from "./events.js";
import { sight } from "./pointer.js";
import { anyForeign, inTab, reaches } from "./real_pointer.js";
import { afterPage, eventually, realInput, reportSoFar, whole, withhold } from "./stages.js";

/** @import { Steps } from "./stages.js" */
/** @typedef {"element" | "page" | null} Taker what accepts files that are dragged there */

/** @param {File[]} files */
export function transferOf(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

/** Chromium gives a file that a script has built no entry, and some zones read only entries. */
export const builtFilesHaveEntries = () =>
  !!transferOf([new File([], "file")]).items[0].webkitGetAsEntry();

/**
 * Many a page cancels every drag that reaches it, only so that a stray file is not opened.
 * @param {Element} element @param {File[]} files @param {"drop" | "dragleave"} ending
 * @param {(zone: Element) => void} [dropping] is called just before the drop
 * @returns {Generator<undefined, Taker>}
 */
export function* dragOnto(element, files, ending, dropping) {
  dom.call(element, "scrollIntoView", { block: "nearest", behavior: "instant" });
  const { x, y, width, height } = dom.rect(element);
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const init = { dataTransfer: transferOf(files), clientX, clientY };
  const topmost = () => (dom.frameOf(element) ? null : elementAt([clientX, clientY]));
  const first = topmost();
  let at = first && dom.contains(element, first) ? first : element;
  dispatch(at, "DragEvent", "dragenter", init);
  yield;
  // A zone may show only once a drag has come.
  const shown = topmost();
  if (shown && shown !== first) dispatch((at = shown), "DragEvent", "dragenter", init);
  yield;
  const outermost = outermostOf(at);
  let below = !!outermost;
  const note = (/** @type {Event} */ event) => (below = event.defaultPrevented);
  outermost?.addEventListener("dragover", note);
  const taken = !dispatch(at, "DragEvent", "dragover", init);
  outermost?.removeEventListener("dragover", note);
  yield;
  if (taken) dropping?.(at);
  dispatch(at, "DragEvent", taken ? ending : "dragleave", init);
  if (!taken) return null;
  return below ? "element" : "page";
}

/** @param {Element} element @returns {Element | undefined} the last around it, short of the body */
function outermostOf(element) {
  const { body, documentElement } = dom.documentOf(element);
  return dom.lineage(element).findLast((each) => each !== body && each !== documentElement);
}

/**
 * The server supplies the files. A drop that would land on anything else is withheld.
 * @param {Element} element
 * @param {(zone: Element) => void} dropping is called just before the drop
 * @returns {Steps<{dropped: boolean}>} false if the page has not been given them
 */
export function* dropOnto(element, dropping) {
  dom.call(element, "scrollIntoView", { block: "nearest", behavior: "instant" });
  const aim = sight(element);
  if (!reaches(aim)) return { dropped: false };
  const at = inTab(element, aim);
  guardInput({ at: [at.x, at.y], text: false });
  const need = { at, foreignFrames: anyForeign() };
  /** @type {Event[]} */
  const events = [];
  /** @type {Element[]} */
  const under = [];
  /** @param {Event} event */
  const hear = (event) => {
    events.push(event);
    under.push(/** @type {Element} */ (pathOf(event)[0]));
  };
  // A zone may show only once a drag has come, so the drag stays for a second step.
  for (const drag of ["enter", "over"]) {
    yield* whole(realInput({ ...need, drag }, element, { "dragenter dragover": hear }));
  }
  const [last, zone] = [events.at(-1), under.at(-1)];
  if (!zone || !last?.defaultPrevented || !dom.contains(element, under[0])) {
    yield* whole(realInput({ ...need, drag: "cancel" }, element, {}));
    return { dropped: false };
  }
  let [ended, dropped] = [false, false];
  // The browser opens a file that the page leaves to it.
  const keep = (/** @type {Event} */ event) => afterPage(event, () => event.preventDefault());
  /** @param {Event} event */
  const drop = (event) => {
    ended = true;
    dropped = [zone, element].some((each) => pathOf(event).includes(each));
    if (!dropped) return withhold(event);
    dropping(zone);
    keep(event);
  };
  reportSoFar({ dropped: true });
  // The browser answers before the page has had the drop.
  const arrival = () => eventually(() => ended);
  const listeners = { "dragenter dragover": keep, drop };
  yield* realInput({ ...need, drag: "drop" }, element, listeners, arrival);
  return { dropped };
}

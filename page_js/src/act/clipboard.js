// Copy, cut and paste with data of the agent's own. The system's clipboard is never touched.

import * as dom from "../dom/dom.js";
import { guardTyping } from "../dom/guardrails.js";
import { isSecret } from "../dom/secrets.js";
import * as editing from "./editing.js";
import { CROSSING, focus } from "./events.js";

/** @import { Steps } from "./stages.js" */
/** @typedef {Record<string, string>} Clip by media type */

export const PLAIN = "text/plain";

/**
 * @param {Element} element
 * @param {"copy"|"cut"|"paste"} type
 * @param {Clip} [clip]
 * @returns {Steps<?Clip>} the event's data, if the page took the matter into its own hands
 */
export function* offer(element, type, clip = {}) {
  const init = { ...CROSSING, clipboardData: new DataTransfer() };
  const event = new ClipboardEvent(type, init);
  // Firefox gives the event data of its own making.
  const clipboardData = /** @type {DataTransfer} */ (event.clipboardData);
  for (const [format, data] of Object.entries(clip)) clipboardData.setData(format, data);
  const allowed = dom.call(element, "dispatchEvent", event);
  yield;
  yield* focus.announce();
  if (allowed) return null;
  return Object.fromEntries(clipboardData.types.map((at) => [at, clipboardData.getData(at)]));
}

/** @param {any} element @returns {string} */
export function selectedText(element) {
  const { selectionStart: from, selectionEnd: to } = element;
  if (typeof from === "number") return element.value.slice(from, to);
  return String(dom.windowOf(element).getSelection());
}

/** @param {Element} element @param {"copy"|"cut"} type @returns {Steps<Clip>} */
export function* copy(element, type) {
  if (isSecret(element)) return {};
  const given = yield* offer(element, type);
  if (given) return given;
  const text = selectedText(element);
  if (text && type === "cut" && editing.takesKeys(element)) {
    yield* editing.edit(element, "deleteByCut");
  }
  return text ? { [PLAIN]: text } : {};
}

/** @param {Element} element @param {Clip} clip @returns {Steps<boolean>} if anything took it */
export function* paste(element, clip) {
  guardTyping(element);
  if (yield* offer(element, "paste", clip)) return true;
  const text = clip[PLAIN];
  if (!text || !editing.takesKeys(element)) return false;
  const before = editing.stateOf(element);
  const fitted = dom.tagOf(element) === "input" ? text.replace(/[\r\n]+/g, " ") : text;
  yield* editing.insert(element, fitted, "insertFromPaste");
  return editing.stateOf(element) !== before;
}

// @ts-nocheck
// Frames of other origins. Only DevTools can enter one, so this side says which, and where it is.
//
// An operation that meets one throws `in_frame` before it has done anything, and the server sends
// the whole operation again, to the frame.

import { framed } from "./context.js";
import * as dom from "./dom.js";
import { isVisible } from "./elements.js";
import { Fault } from "./fault.js";

/**
 * @typedef {object} Framed what comes with a call that runs in such a frame
 * @property {{x: number, y: number, scale: number, screen: object}} place where the frame's
 *   viewport is in the tab's, and the part of it that shows
 */

const SMALLEST_SIDE = 5;

// On Arc the refs live in the world of Apple Events, and frames are entered from that of DevTools.
// So a key names a DOM event, which the world that made the key answers on the element.
const CHANNEL = crypto.getRandomValues(new Uint32Array(2)).join("-");
/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const owners = new Map();
let made = 0;

const answer = ({ detail }) => owners.get(detail)?.deref()?.dispatchEvent(new Event(detail));
const all = () => dom.query("iframe,frame");

/** @param {?Element} element @returns {boolean} */
export const isOpaque = (element) =>
  !!element && dom.isFrame(element) && !dom.frameDocument(element);

/** @param {Element} frame @returns {boolean} false for one that is there only to run a script */
export const shows = (frame) => isVisible(frame) && frame.offsetHeight >= SMALLEST_SIDE;

/** @param {Element} frame @returns {string} */
export function key(frame) {
  addEventListener(CHANNEL, answer);
  if (!keys.has(frame)) {
    for (const [key, owner] of owners) if (!owner.deref()) owners.delete(key);
    keys.set(frame, `${CHANNEL}:${++made}`);
    owners.set(keys.get(frame), new WeakRef(frame));
  }
  return keys.get(frame);
}

/** @param {string} key from any world @returns {?Element} while it is in the page */
export function owner(key) {
  let found = null;
  const hear = (event) => (found = event.currentTarget);
  const candidates = all();
  for (const frame of candidates) frame.addEventListener(key, hear);
  dispatchEvent(new CustomEvent(key.split(":")[0], { detail: key }));
  for (const frame of candidates) frame.removeEventListener(key, hear);
  return found;
}

/** @param {{path: string[], document?: string, ref?: string}} way */
export const elsewhere = (way) =>
  new Fault("in_frame", "That is in a frame of another origin.", way);

/** Send the operation, less its target, into `element` if that is such a frame. */
export function follow(element) {
  if (!isOpaque(element)) return;
  throw elsewhere({ path: [key(element)] });
}

/** @returns {object} the part of this document's viewport that shows in the tab */
export const screen = () => framed?.place.screen ?? { x: 0, y: 0, w: innerWidth, h: innerHeight };

/** @param {object} box in this document's viewport @returns {object} in the tab's */
export function inTab({ x, y, w, h }) {
  const { x: left, y: top, scale } = framed?.place ?? { x: 0, y: 0, scale: 1 };
  return { x: left + x * scale, y: top + y * scale, w: w * scale, h: h * scale };
}

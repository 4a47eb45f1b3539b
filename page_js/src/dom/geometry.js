// @ts-nocheck
// Boxes and points in the tab's viewport.

import * as dom from "./dom.js";

/** @typedef {{x: number, y: number, w: number, h: number}} Box */

/** @param {Box} a @param {Box} b @returns {Box} with a side of 0 or less if they are apart */
export const overlap = (a, b) => {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return { x, y, w: Math.min(a.x + a.w, b.x + b.w) - x, h: Math.min(a.y + a.h, b.y + b.h) - y };
};

/** @param {Element} element @returns {Box} its box in the tab, less what its holders cut off */
export const unclipped = (element) => {
  let { x, y, w, h } = dom.box(element);
  let position = dom.styleOf(element).position;
  for (let at = dom.above(element); at; at = dom.above(at)) {
    const style = dom.styleOf(at);
    const escapes =
      position === "fixed" || (position === "absolute" && style.position === "static");
    if (escapes && !dom.isFrame(at)) continue;
    position = style.position;
    const scrollsPage = dom.matches(at, "html,body");
    const boxless = ["inline", "contents"].includes(style.display);
    if (!dom.isFrame(at) && (scrollsPage || boxless || style.overflow === "visible")) continue;
    const limit = dom.box(at);
    const right = Math.min(x + w, limit.x + limit.w);
    const bottom = Math.min(y + h, limit.y + limit.h);
    [x, y] = [Math.max(x, limit.x), Math.max(y, limit.y)];
    [w, h] = [right - x, bottom - y];
  }
  return { x, y, w, h };
};

/** @param {number[]} point @returns {?Element} what lies there, or the frame that hides it */
export const elementAt = ([x, y]) => {
  let found = dom.call(document, "elementFromPoint", x, y);
  while (found) {
    const frame = dom.frameDocument(found);
    if (frame) {
      const [box, style] = [found.getBoundingClientRect(), dom.styleOf(found)];
      x -= box.left + found.clientLeft + parseFloat(style.paddingLeft);
      y -= box.top + found.clientTop + parseFloat(style.paddingTop);
    }
    const inner = frame
      ? dom.call(frame, "elementFromPoint", x, y)
      : dom.shadowRoot(found)?.elementFromPoint(x, y);
    if (!inner || inner === found) break;
    found = inner;
  }
  return found;
};

/**
 * `composedPath` stops at the host of a closed root. A pointer's event is followed on by its point.
 * @param {Event} event @returns {EventTarget[]}
 */
export function pathOf(event) {
  const path = event.composedPath();
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
  for (let at = /** @type {Element} */ (path[0]); x !== undefined && dom.nodeType(at) === 1; ) {
    const inner = dom.shadowRoot(at)?.elementFromPoint(x, y);
    if (!inner || path.includes(inner) || !dom.contains(at, inner)) break;
    at = inner;
    path.unshift(...dom.lineage(at).filter((each) => !path.includes(each)));
  }
  return path;
}

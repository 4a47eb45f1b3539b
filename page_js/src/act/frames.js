// @ts-nocheck
// Where a frame of another origin is, so that input for it can be aimed from outside.

import * as dom from "../dom/dom.js";
import * as frames from "../dom/frames.js";
import { elementAt, overlap, unclipped } from "../dom/geometry.js";
import * as fields from "./fields.js";
import * as pointer from "./pointer.js";

/** @param {Element} frame @returns {{x: number, y: number, scale: number}} of its viewport */
function originOf(frame) {
  const { x, y, w } = dom.box(frame);
  const style = dom.styleOf(frame);
  const scale = frame.offsetWidth ? w / frame.offsetWidth : 1;
  return {
    x: x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: y + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** Centre a point in each box that scrolls around a frame. @param {() => number[]} point */
function centre(frame, point) {
  for (let at = dom.above(frame); at; at = dom.above(at)) {
    const view = dom.defaultView(at);
    const page = at === dom.documentOf(at).scrollingElement;
    if (!page && !/auto|scroll/.test(dom.styleOf(at).overflow)) continue;
    const outer = page ? dom.frameOf(at) : at;
    const box = outer ? dom.box(outer) : { x: 0, y: 0, w: view.innerWidth, h: view.innerHeight };
    const [x, y] = point();
    const [left, top] = [x - box.x - box.w / 2, y - box.y - box.h / 2];
    dom.call(at, "scrollBy", { left, top, behavior: "instant" });
  }
}

/** @param {{key: string, acts: boolean}} args @returns {?object} its `place`, unless it is gone */
export const placeFrame = ({ key, acts }) => {
  const frame = frames.owner(key);
  if (!frame) return null;
  if (acts) {
    fields.refuseUnusable(frame);
    fields.refuseHidden(frame);
  }
  const { x, y, scale } = originOf(frame);
  const shown = overlap(unclipped(frame), frames.screen());
  const [w, h] = [shown.w / scale, shown.h / scale];
  const origin = frames.inTab({ x, y, w: scale, h: scale });
  const screen = { x: (shown.x - x) / scale, y: (shown.y - y) / scale, w, h };
  return { x: origin.x, y: origin.y, scale: origin.w, screen };
};

/**
 * A point of a frame's viewport, in this one, and scrolled to if it is out of reach.
 * @param {{key: string, x: number, y: number}} args
 */
export const throughFrame = ({ key, x, y }) => {
  const frame = frames.owner(key);
  if (!frame) return null;
  const point = () => {
    const origin = originOf(frame);
    return [origin.x + x * origin.scale, origin.y + y * origin.scale];
  };
  if (elementAt(point()) !== frame) centre(frame, point);
  const hit = elementAt(point());
  const cover = hit ? pointer.tagOf(hit) : "the edge of the window";
  return { at: point(), scale: originOf(frame).scale, coveredBy: hit === frame ? null : cover };
};

/** @param {{key: string}} args */
export const frameHasFocus = ({ key }) => dom.active() === frames.owner(key);

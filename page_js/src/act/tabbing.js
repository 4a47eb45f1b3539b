// @ts-nocheck
// What can take the focus, and the order in which Tab visits it.

import * as dom from "../dom/dom.js";
import { isRendered } from "../dom/elements.js";
import { focus } from "./events.js";
import * as fields from "./fields.js";
import { radiosOf } from "./forms.js";

const NATIVE =
  "a[href],area[href],button,input,select,textarea,iframe,details>summary:first-of-type," +
  "audio[controls],video[controls],[tabindex]";

/** Where Tab starts from after a click on something that takes no focus. @type {?Element} */
let startingPoint = null;

const tabIndex = (element) => parseInt(dom.attr(element, "tabindex"), 10) || 0;

/** @param {Element} element */
function focusable(element) {
  const host = element.isContentEditable === true && !element.parentElement?.isContentEditable;
  return (
    (host || dom.matches(element, NATIVE)) &&
    !dom.matches(element, ":disabled") &&
    isRendered(element)
  );
}

/** A group of radios is one stop: its checked one, if it has one. */
function isStop(element, from) {
  if (tabIndex(element) < 0 || !focusable(element) || dom.treeIn(element)?.body) return false;
  if (fields.inert(element)) return false;
  if (element.type !== "radio") return !dom.treeIn(element)?.delegatesFocus;
  const group = radiosOf(element);
  return !group.includes(from) && (element.checked || !group.some((radio) => radio.checked));
}

/** @param {Element} element @returns {?Element} what a press on it gives the focus to */
export function pressed(element) {
  startingPoint = element;
  const takes = (at) => focusable(at) || dom.treeIn(at)?.delegatesFocus;
  return dom.lineage(element).find(takes) ?? null;
}

/** @param {boolean} backwards @returns {?Element} null past the last stop */
export function next(backwards) {
  const from = focus.current() ?? startingPoint;
  const stops = [];
  const enter = (at) => {
    if (at === from || dom.matches(at, `${NATIVE},[contenteditable]`)) stops.push(at);
  };
  dom.walk(dom.root(), { enter });
  const rank = (at) => (tabIndex(at) > 0 ? tabIndex(at) : 2 ** 31);
  stops.sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  startingPoint = null;
  return stops.slice(stops.indexOf(from) + 1).find((at) => isStop(at, from)) ?? null;
}

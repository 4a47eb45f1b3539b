// @ts-nocheck
// Readies the page for a drag with the real mouse, and sees what arrived.

import * as dom from "../dom/dom.js";
import { describe, isDisabled, isInert } from "../dom/elements.js";
import { elementAt, pathOf } from "../dom/geometry.js";
import { guardInput } from "../dom/guardrails.js";
import * as targets from "../refs/targets.js";
import * as clicking from "./clicking.js";
import * as fields from "./fields.js";
import * as pointer from "./pointer.js";
import { anyForeign, FRAMES, inTab, receivers } from "./real_pointer.js";
import { withhold } from "./stages.js";
import { witness } from "./witness.js";

const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const GUARDING_MS = 15_000;

/** The token of the latest aim. An earlier one that was never followed up must swallow nothing. */
let newest = null;

/**
 * @param {string} token
 * @param {Element} element
 * @param {{x: number, y: number}} at
 * @param {boolean} exclusive whether to swallow a press that lands on anything else: the page may
 *   move between the aim and the press
 */
function watchPointer(token, element, at, exclusive) {
  const { on, answers } = witness(token, element);
  const until = performance.now() + GUARDING_MS;
  const wanted = receivers(element);
  const seen = { pressed: false, dropped: false, intruder: null };
  let dragStart = null;
  newest = token;
  const reaches = (event) => pathOf(event).some((node) => wanted.includes(node));
  const isOurs = (event) => {
    if (!event.isTrusted || newest !== token || performance.now() > until) return false;
    const { x, y } = inTab(event.target, { x: event.clientX, y: event.clientY });
    return Math.hypot(x - at.x, y - at.y) < 3;
  };

  on(PRESSES, (event) => {
    if (seen.pressed || !isOurs(event)) return;
    seen.pressed = !seen.intruder && (!exclusive || reaches(event));
    if (seen.pressed) return;
    seen.intruder ??= pointer.tagOf(pathOf(event)[0]);
    withhold(event);
  });
  on(["dragstart"], (event) => (dragStart = event));
  on(["drop"], () => (seen.dropped = true));

  answers.outcome = () => ({
    ...seen,
    dragging: Boolean(dragStart) && !dragStart.defaultPrevented,
  });
  answers.whereNow = () => {
    if (!dom.connected(element)) return { at: null };
    if (pointer.sight(element).coveredBy) {
      const centred = { block: "center", inline: "center", behavior: "instant" };
      dom.call(element, "scrollIntoView", centred);
    }
    const aim = pointer.sight(element);
    const now = inTab(element, aim);
    guardInput({ at: [now.x, now.y], text: false });
    return { at: now, coveredBy: aim.coveredBy, foreignFrames: anyForeign() };
  };
}

/** @param {Element} element @param {{x: number, y: number}} at @returns {object} */
function aimed(element, at, { token }, exclusive) {
  guardInput({ at: [at.x, at.y], text: false });
  const hit = elementAt([at.x, at.y]);
  const inside = hit && dom.defaultView(hit) !== dom.defaultView(element);
  watchPointer(token, inside ? hit : element, at, exclusive && !inside);
  const unseen = Boolean(hit) && dom.matches(hit, FRAMES);
  return { element: describe(element), at, unseen, foreignFrames: anyForeign() };
}

/** @param {object} target @returns {object} its pick, as a person would point at it */
function pointable(target) {
  const picked = targets.pick(target);
  return { ...picked, element: clicking.pointable(picked.element, { matches: picked.matches }) };
}

/** @param {{target: object, token: string, presses: boolean}} args */
export function* aimAtElement(args) {
  const { element, matches, reResolved } = pointable(args.target);
  if (args.presses || isInert(element)) fields.refuseUnusable(element, { matches });
  const aim = yield* pointer.aim(element, () => pointable(args.target).element);
  clicking.refuseOutOfReach(aim, { matches });
  if (args.presses && isDisabled(aim.hit)) fields.refuseUnusable(aim.hit, { matches });
  const at = inTab(aim.element, aim);
  return { ...aimed(aim.element, at, args, args.presses), matches, reResolved };
}

/** The end of a drag, which is scrolled to only once the drag has begun. */
export const chooseElement = ({ target, token }) => {
  const { element, matches, reResolved } = pointable(target);
  const at = inTab(element, { x: 0, y: 0 });
  watchPointer(token, element, at, false);
  return { element: describe(element), at, unseen: false, matches, reResolved };
};

/** @param {{x: number, y: number, token: string, presses: boolean}} args */
export const aimAtPoint = (args) => {
  const { hit, x, y } = clicking.aimAtPoint(args);
  if (args.presses) fields.refuseUnusable(hit);
  return aimed(hit, { x, y }, args, false);
};

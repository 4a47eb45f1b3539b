// @ts-nocheck
// A hidden tab's animations stand still at their start, so a panel that fades in never appears
// and one that fades out never goes. Short ones are taken to their end.

import { actedAt } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { dispatch } from "./events.js";

/** A longer one is likely to be a countdown, as on a toast. */
const LONGEST_MS = 1500;

/** The shadow roots and frames that settling last found. @type {Array<ShadowRoot|Document>} */
let innerTrees = [];

/** @param {Animation} animation @returns {boolean} */
function isBrief({ playState, playbackRate, effect }) {
  const end = playState === "running" && playbackRate && effect?.getComputedTiming().endTime;
  return typeof end === "number" && end <= LONGEST_MS;
}

/** @param {Animation} animation */
function announceEnd({ effect, animationName, transitionProperty: propertyName }) {
  const { target, pseudoElement } = effect;
  if (!target?.isConnected || !(animationName || propertyName)) return;
  const elapsedTime = effect.getComputedTiming().activeDuration / 1000;
  const init = { animationName, propertyName, elapsedTime, pseudoElement: pseudoElement ?? "" };
  const kind = animationName ? "Animation" : "Transition";
  dispatch(target, `${kind}Event`, `${kind.toLowerCase()}end`, { ...init, composed: false });
}

/** @param {Array<ShadowRoot|Document>} trees */
export function alsoIn(trees) {
  innerTrees = trees;
}

/** @returns {Animation[]} those that are running and will soon end */
export const brief = () =>
  [document, ...innerTrees].flatMap((tree) => dom.call(tree, "getAnimations")).filter(isBrief);

/**
 * The page is told only once an agent has acted on it: a read runs none of its code.
 * @param {boolean} unwatched whether to end them in a tab that draws, too
 */
export function finish(unwatched) {
  const hidden = dom.get(document, "hidden");
  if (!hidden && !unwatched) return;
  const running = brief();
  for (const animation of running) animation.finish();
  if (actedAt && hidden) running.forEach(announceEnd);
}

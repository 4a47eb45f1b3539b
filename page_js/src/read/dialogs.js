// Which dialog a person has to deal with before the page.

import { appearanceOf } from "../dom/appearance.js";
import * as dom from "../dom/dom.js";
import { isVisible } from "../dom/elements.js";
import { elementAt, overlap } from "../dom/geometry.js";
import { isWithdrawn } from "../dom/roles.js";
import { readableText } from "../dom/wording.js";

const DIALOG = "dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]";
const MAIN = "main,[role=main]";
const MOST_PROBES = 30;

/** @param {Element} dialog @returns {boolean} a closed one is often only moved off the screen */
function isOpen(dialog) {
  const onScreen = (/** @type {Element} */ element) => {
    const { x, y, w, h } = dom.box(element);
    return isVisible(element) && x < innerWidth && y < innerHeight && x + w > 0 && y + h > 0;
  };
  if (dom.closest(dialog, isWithdrawn) || appearanceOf(dialog).concealed) return false;
  return onScreen(dialog) || dom.query("*", dialog).slice(0, 50).some(onScreen);
}

/** @param {number} x @param {number} y as shares of the viewport @returns {Element[]} */
function stackAt(x, y) {
  const hit = elementAt([x * innerWidth, y * innerHeight]);
  return dom.lineage(dom.closest(hit, (at) => !dom.frameOf(at), dom.above));
}

const floats = (/** @type {Element} */ at) => /fixed|absolute/.test(dom.styleOf(at).position);

/** @param {Element} backdrop @returns {Element[]} what floats at the sides, the largest first */
function drawersOver(backdrop) {
  const sides = [stackAt(0.02, 0.5), stackAt(0.97, 0.5), stackAt(0.5, 0.97), stackAt(0.5, 0.02)];
  // A tint that the page's content stands on dims nothing.
  const inFlow = (/** @type {Element[]} */ stack) => stack[0] && !stack.some(floats);
  const uncovered = (/** @type {Element} */ main) => {
    const { x, y, w, h } = overlap(dom.box(main), { x: 0, y: 0, w: innerWidth, h: innerHeight });
    return stackAt((x + w / 2) / innerWidth, (y + h / 2) / innerHeight).includes(main);
  };
  if (sides.some(inFlow) || dom.query(MAIN).some(uncovered)) return [];
  const area = (/** @type {Element} */ at) => dom.rect(at).width * dom.rect(at).height;
  return sides
    .flatMap((stack) => stack.findLast((at) => floats(at) && !dom.contains(at, backdrop)) ?? [])
    .sort((a, b) => area(b) - area(a));
}

/** @param {Element} element @returns {boolean} whether it lies over all of the viewport */
function isBackdrop(element) {
  if (!floats(element)) return false;
  const { width, height } = dom.rect(element);
  return width > innerWidth * 0.95 && height > innerHeight * 0.95;
}

/**
 * A layer may be clear, or be tinted by a border or a shadow, as that of a guided tour is.
 * @param {Element} backdrop @param {Element | undefined} panel
 * @returns {boolean} whether it is blank, and takes the clicks of the page's first controls
 */
function shutsOut(backdrop, panel) {
  if (!panel || dom.contains(panel, backdrop) || /\S/.test(dom.get(backdrop, "textContent"))) {
    return false;
  }
  const hits = [...dom.call(document, "querySelectorAll", "a[href],button,input")]
    .slice(0, MOST_PROBES)
    .filter((at) => !dom.contains(panel, at) && isVisible(at))
    .map(dom.box)
    .flatMap(({ x, y, w, h }) => elementAt([x + w / 2, y + h / 2]) ?? [])
    .filter((hit) => !dom.contains(panel, hit));
  return hits.length > 0 && hits.every((hit) => dom.contains(backdrop, hit));
}

/** @returns {?Element} one that is not a modal `<dialog>`, which makes the rest inert */
export function coveringDialog() {
  const centre = stackAt(0.5, 0.5);
  const corners = [stackAt(0.01, 0.02), stackAt(0.98, 0.98)].flat();
  const backdrop = corners.findLast(isBackdrop);
  const active = dom.lineage(dom.active());
  // A search of the shadow roots would cost more than the reading of a long page's first part.
  const inTrees = [...active, ...centre].filter((at) => dom.matches(at, DIALOG));
  const found = [...dom.call(document, "querySelectorAll", DIALOG), ...inTrees];
  const dialogs = found.filter((at) => !dom.frameOf(at) && isOpen(at));
  const modal = dialogs.filter((at) => dom.attr(at, "aria-modal") === "true");
  const onTop = (/** @type {Element} */ dialog) => {
    const { x, y, w, h } = dom.box(dialog);
    const [across, down] = [(x + w / 2) / innerWidth, (y + h / 2) / innerHeight];
    return stackAt(across, down).includes(dialog);
  };
  const { backgroundColor, backdropFilter, opacity } = dom.styleOf(backdrop ?? dom.root());
  const dims =
    !!backdrop &&
    (/[,/] 0\.\d+\)/.test(backgroundColor) || backdropFilter !== "none" || +opacity < 1);
  const covering = dialogs.filter(
    (at) =>
      !dom.query(MAIN, at).length &&
      dom.closest(at, floats) &&
      (centre.includes(at) || (dims && onTop(at))),
  );
  const declared = modal.length ? modal : covering;
  if (declared.length) return declared.findLast((at) => active.includes(at)) ?? declared.at(-1);
  if (!dims && !(backdrop && shutsOut(backdrop, centre.findLast(floats)))) return null;
  // With no role to go by: what stands over a layer that dims the page, in the middle or at a side.
  const panels = centre.includes(backdrop)
    ? [backdrop, ...drawersOver(backdrop)]
    : [centre.findLast(floats)];
  const isPanel = (/** @type {Element | undefined} */ at) =>
    at && !dom.query(MAIN, at).length && !dom.matches(at, MAIN) && readableText(at, 0).trim();
  return panels.find(isPanel) ?? null;
}

// Whether the page has drawn, and whether it waits to. A hidden tab never draws.
/* eslint-disable no-restricted-globals -- Nothing here depends on a callback's coming. */

import * as dom from "./dom.js";

const LONGEST_FRAME_MS = 250;
/** A hidden tab's callbacks are run for it by the driver, and no observer hears of that. */
const HIDDEN_FRAME_MS = 40;

/**
 * An observer's first report comes after the next frame, in one task with the page's own.
 * @returns {() => boolean} whether that has happened, or has had its time to
 */
export function nextFrame() {
  const began = performance.now();
  let drew = false;
  const observer = new IntersectionObserver(() => {
    drew = true;
    observer.disconnect();
  });
  const root = dom.get(document, "documentElement");
  if (root) observer.observe(root);
  const longest = () => (dom.get(document, "hidden") ? HIDDEN_FRAME_MS : LONGEST_FRAME_MS);
  return () => drew || performance.now() - began > longest();
}

/** @type {?(() => boolean)} */
let awaited = null;

/** @param {{afresh: boolean}} args @returns {boolean} whether it has drawn since `afresh` */
export function drawn({ afresh }) {
  if (afresh || !awaited) awaited = nextFrame();
  return awaited();
}

/** The id of our latest request. @type {?number} */
let latest = null;
/** Whether a request of ours is out, so that no frame has been drawn since it was made. */
let undrawn = false;
let asked = false;

/** Every world takes its ids from one series, so a gap in ours is a request of the page's. */
export function awaitsFrame() {
  if (!dom.get(document, "hidden")) return (asked = false);
  const id = requestAnimationFrame(() => (undrawn = asked = false));
  if (undrawn) cancelAnimationFrame(id);
  const neverDrawn = latest === null && !performance.getEntriesByType("paint").length;
  asked ||= (undrawn || neverDrawn) && id > (latest ?? 0) + 1;
  [latest, undrawn] = [id, true];
  return asked;
}

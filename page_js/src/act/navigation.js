// @ts-nocheck
// Moves through history, and knows when another document is on its way.

import * as dom from "../dom/dom.js";

const LEAVING_MS = 1500;

let leavingUntil = 0;
/** @type {?Event} */
let submission = null;

/** Note that another document is on its way, so that the next call is not sent into the gap. */
export const markLeaving = () => {
  leavingUntil = performance.now() + LEAVING_MS;
};

export let headingFor = null;
globalThis.navigation?.addEventListener?.("navigate", ({ destination, downloadRequest }) => {
  if (destination.sameDocument || downloadRequest !== null) return;
  headingFor = destination.url;
  markLeaving();
});
// The page's own router took the navigation over.
globalThis.navigation?.addEventListener?.("currententrychange", ({ from }) => {
  if (location.href === headingFor && from.url !== headingFor) leavingUntil = 0;
});
// A step through history may end in this very document.
for (const type of ["popstate", "pageshow"]) addEventListener(type, () => (leavingUntil = 0));
// A form navigates in a later task, too late for the envelope of the call that submitted it.
export const noteSubmission = (event) => {
  const asked = (name) =>
    event.submitter?.getAttribute(`form${name}`) ?? dom.attr(event.target, name) ?? "";
  const here = !dom.frameOf(event.target) && /^(_self|_top|)$/.test(asked("target"));
  if (here && asked("method").toLowerCase() !== "dialog") submission = event;
};
addEventListener("submit", noteSubmission, true);

export const forgetSubmission = () => {
  submission = null;
};

/** Call once the page has had its chance to cancel a submission. */
export const concludeSubmission = () => {
  if (submission && !submission.defaultPrevented) markLeaving();
  submission = null;
};

/** For when the browser says that the load has ended with no new document. */
export const stay = () => void (leavingUntil = 0);

/** @returns {number | undefined} the status with which the document came, from 400 up */
export function failingStatus() {
  const status = performance.getEntriesByType("navigation")[0]?.responseStatus;
  return status >= 400 ? status : undefined;
}

export const isLeaving = () => performance.now() < leavingUntil;

// Arc's own `goBack` does nothing on a background tab; the page's history works there.

/** @returns {number} */
export const historyLength = () => history.length;

/** @param {{delta: number}} args */
export const traverse = ({ delta }) => {
  markLeaving();
  history.go(delta);
};

// For a browser that has no command for it.
export const reload = () => {
  markLeaving();
  location.reload();
};

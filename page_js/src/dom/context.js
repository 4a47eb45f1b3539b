// What every module may know of this document and of the call that is running in it.

const shared = /** @type {Record<symbol, string>} */ (/** @type {unknown} */ (globalThis));

/** The same for every server that drives this tab, whichever version of page_js it brought. */
export const documentId = (shared[Symbol.for("arc-control/document")] ??= crypto
  .getRandomValues(new Uint32Array(2))
  .join("-"));

/** New for each call: what is worked out once per call is kept under it. */
export let turn = {};

/** Set while the call runs in a frame of another origin. @type {?import("./frames.js").Framed} */
export let framed = null;

/** When the latest action began, or 0 before the first. */
export let actedAt = 0;

/** Whether the call is for compact mode. */
export let dense = false;

/** @param {{framed?: ?import("./frames.js").Framed, dense?: boolean}} args the call's */
export const beginCall = (args) => {
  turn = {};
  framed = args.framed ?? null;
  dense = args.dense ?? false;
};

export const beginAction = () => {
  actedAt = performance.now();
};

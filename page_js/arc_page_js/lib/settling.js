// Counts what changes after an action. The server does the waiting.

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const ABANDONED_MS = 60_000;

/** @type {?{observer: MutationObserver, began: number, last: number, mutations: number}} */
let watch = null;

lib.settling = {
  /** Where the latest click sent a new tab. @type {?string} */
  opens: null,

  /** Note a click that the page left to the browser. @param {Element} element */
  followed(element) {
    const link = lib.lineage(element).find((at) => lib.dom.matches(at, "a[href],area[href]"));
    const base = lib.dom.document(element).querySelector("base[target]");
    if (link && (link.target || base?.target) === "_blank") this.opens = lib.href(link);
  },
};

/** Begin to watch the document, and the shadow roots and frames that it has now. */
lib.ops.watch = () => {
  watch?.observer.disconnect();
  const began = performance.now();
  const observer = new MutationObserver((records) => {
    watch.last = performance.now();
    watch.mutations += records.length;
    if (watch.last - began > ABANDONED_MS) observer.disconnect();
  });
  watch = { observer, began, last: 0, mutations: 0 };
  lib.settling.opens = null;
  observer.observe(document, EVERYTHING);
  for (const root of lib.dom.query("*").map(lib.treeIn)) {
    if (root) observer.observe(root, EVERYTHING);
  }
};

/** @param {{quietMs: number, last: boolean}} args @returns {?object} null in a new document */
lib.ops.quiet = ({ quietMs, last }) => {
  if (!watch) return null;
  const acted = Math.max(watch.began, lib.actedAt ?? 0);
  const quietFor = performance.now() - Math.max(watch.last, acted);
  if (last || quietFor >= quietMs) watch.observer.disconnect();
  const settledMs = Math.max(0, Math.round(watch.last - acted));
  return { quietFor, settledMs, mutations: watch.mutations, opens: lib.settling.opens };
};

/** @param {{url: string}} args @returns {boolean} whether the page at `url` opened this one */
lib.ops.openedFrom = ({ url }) => {
  const source = document.referrer;
  return source ? new URL(source).origin === new URL(url).origin : Boolean(window.opener);
};

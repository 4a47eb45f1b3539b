// Counts what changes after an action. The server does the waiting.

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const ABANDONED_MS = 60_000;

/** @type {?{observer: MutationObserver, began: number, last: number, mutations: number}} */
let watch = null;

/** @param {MutationRecord[]} records */
function count(records) {
  if (!records.length) return;
  watch.last = performance.now();
  watch.mutations += records.length;
  if (watch.last - watch.began > ABANDONED_MS) watch.observer.disconnect();
}

lib.settling = {
  mutations: () => watch?.mutations,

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
  const observer = new MutationObserver(count);
  watch = { observer, began, last: 0, mutations: 0 };
  lib.settling.opens = null;
  observer.observe(document, EVERYTHING);
  const trees = lib.dom.query("*").map(lib.treeIn).filter(Boolean);
  for (const tree of trees) observer.observe(tree, EVERYTHING);
  lib.animations.alsoIn(trees);
  lib.effects.forget();
};

/** @param {{quietMs: number, last: boolean}} args @returns {?object} null in a new document */
lib.ops.quiet = ({ quietMs, last }) => {
  if (!watch) return null;
  count(watch.observer.takeRecords());
  const acted = Math.max(watch.began, lib.actedAt ?? 0);
  const undone = lib.effects.undone()[0]?.cause ?? null;
  // Before that is called a failure, the page gets all the time there is: its timers are slow.
  const quietFor = undone && !last ? 0 : performance.now() - Math.max(watch.last, acted);
  if (last || quietFor >= quietMs) watch.observer.disconnect();
  const settledMs = Math.max(0, Math.round(watch.last - acted));
  return { quietFor, settledMs, undone, mutations: watch.mutations, opens: lib.settling.opens };
};

/** @param {{url: string}} args @returns {boolean} whether the page at `url` opened this one */
lib.ops.openedFrom = ({ url }) => {
  const source = document.referrer;
  return source ? new URL(source).origin === new URL(url).origin : Boolean(window.opener);
};

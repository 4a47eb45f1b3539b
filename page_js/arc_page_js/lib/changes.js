// Whether the page is as the last snapshot found it. If so, the next need not work out again which
// row each element is in. An action never trusts this: its ref is checked against the page itself.

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/**
 * It ends at the first change, so a busy page pays for one record and no node is kept alive.
 * @type {?{observer: MutationObserver, trees: WeakSet<Node>, fields: Map<Element, string>}}
 */
let watch = null;
let version = 0;
let watchedTurn = null;

const stateOf = (field) => `${field.checked} ${field.value}`;
const isAltered = ([field, state]) => stateOf(field) !== state || !lib.dom.connected(field);
const isWatching = () => watchedTurn === lib.turn && !!watch;

function end() {
  watch?.observer.disconnect();
  watch = null;
}

lib.changes = {
  /** Call before reading anything. What the rest of this call reads is then watched. */
  begin() {
    if (watch && (watch.observer.takeRecords().length || [...watch.fields].some(isAltered))) end();
    watch ??= { observer: new MutationObserver(end), trees: new WeakSet(), fields: new Map() };
    watchedTurn = lib.turn;
    lib.changes.inTree(document);
  },

  /** @returns {?number} the same for as long as nothing changes; null if this call is unwatched */
  version: () => (isWatching() ? version : null),

  /** No record tells of a tree's arrival. @param {Document | ShadowRoot} tree about to be read */
  inTree(tree) {
    if (!isWatching() || watch.trees.has(tree)) return;
    // Nor does one tell of a script's assigning a node to a slot, which nothing else shows.
    if (lib.dom.get(tree, "slotAssignment") === "manual") return end();
    version++;
    watch.trees.add(tree);
    watch.observer.observe(tree, EVERYTHING);
  },

  /** No record tells of a new value. @param {Element} field about to be read */
  inField(field) {
    if (isWatching()) watch.fields.set(field, stateOf(field));
  },
};

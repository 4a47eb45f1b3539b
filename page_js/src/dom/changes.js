// Whether the page is as the last snapshot found it. If so, the next need not work out again which
// row each element is in. An action never trusts this: its ref is checked against the page itself.

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
// The frames, and the elements that `attachShadow` accepts.
const MAY_HOLD_TREE =
  /-|^(div|span|p|h\d|i?frame|article|aside|blockquote|body|footer|header|main|nav|section)$/;

/**
 * It ends at the first change, so a busy page pays for one record and no node is kept alive.
 * @type {?{observer: MutationObserver, trees: WeakSet<Node>, fields: Map<Element, string>,
 *   hosts: Map<Element, ?Node>}}
 */
let watch = null;
let version = 0;
let watchedTurn = null;

const stateOf = (field) => `${field.checked} ${field.value}`;
const isWatching = () => watchedTurn === lib.turn && !!watch;

function end() {
  watch?.observer.disconnect();
  watch = null;
}

function hasChanged() {
  for (const [field, state] of watch.fields) if (stateOf(field) !== state) return true;
  for (const [host, tree] of watch.hosts) if (lib.treeIn(host) !== tree) return true;
  return watch.observer.takeRecords().length > 0;
}

lib.changes = {
  /** Have the next snapshot work everything out again. */
  end,

  /** Call before reading anything. What the rest of this call reads is then watched. */
  begin() {
    if (watch && hasChanged()) end();
    watch ??= {
      observer: new MutationObserver(end),
      trees: new WeakSet(),
      fields: new Map(),
      hosts: new Map(),
    };
    watchedTurn = lib.turn;
    lib.changes.inTree(document);
  },

  /** @returns {?number} the same for as long as nothing changes; null if this call is unwatched */
  version: () => (isWatching() ? version : null),

  /** @param {Document | ShadowRoot} tree about to be read */
  inTree(tree) {
    if (!isWatching() || watch.trees.has(tree)) return;
    // No record tells of a script's assigning a node to a slot, which nothing else shows.
    if (lib.dom.get(tree, "slotAssignment") === "manual") return end();
    version++;
    watch.trees.add(tree);
    watch.observer.observe(tree, EVERYTHING);
    // Or the watch would keep alive a page that its frame has left.
    if (lib.dom.type(tree) === 9) lib.windowOf(tree).addEventListener("pagehide", end);
  },

  /**
   * No record tells of a tree's arrival, and the next snapshot may not pass this way.
   * @param {Element} element on which a ref's identity rests @param {string} tag
   */
  inElement(element, tag) {
    if (isWatching() && MAY_HOLD_TREE.test(tag)) watch.hosts.set(element, lib.treeIn(element));
  },

  /** No record tells of a new value. @param {Element} field about to be read */
  inField(field) {
    if (isWatching()) watch.fields.set(field, stateOf(field));
  },
};

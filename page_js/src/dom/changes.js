// @ts-nocheck
// Whether the page is as the last snapshot found it. If so, the next need not work out again which
// row each element is in. An action never trusts this: its ref is checked against the page itself.

import { turn } from "./context.js";
import * as dom from "./dom.js";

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
const isWatching = () => watchedTurn === turn && !!watch;

/** Have the next snapshot work everything out again. */
export function end() {
  watch?.observer.disconnect();
  watch = null;
}

function hasChanged() {
  for (const [field, state] of watch.fields) if (stateOf(field) !== state) return true;
  for (const [host, tree] of watch.hosts) if (dom.treeIn(host) !== tree) return true;
  return watch.observer.takeRecords().length > 0;
}

/** Call before reading anything. What the rest of this call reads is then watched. */
export function begin() {
  if (watch && hasChanged()) end();
  watch ??= {
    observer: new MutationObserver(end),
    trees: new WeakSet(),
    fields: new Map(),
    hosts: new Map(),
  };
  watchedTurn = turn;
  inTree(document);
}

/** @returns {?number} the same for as long as nothing changes; null if this call is unwatched */
export const currentVersion = () => (isWatching() ? version : null);

/** @param {Document | ShadowRoot} tree about to be read */
export function inTree(tree) {
  if (!isWatching() || watch.trees.has(tree)) return;
  // No record tells of a script's assigning a node to a slot, which nothing else shows.
  if (dom.get(tree, "slotAssignment") === "manual") return end();
  version++;
  watch.trees.add(tree);
  watch.observer.observe(tree, EVERYTHING);
  // Or the watch would keep alive a page that its frame has left.
  if (dom.nodeType(tree) === 9) dom.windowOf(tree).addEventListener("pagehide", end);
}

/**
 * No record tells of a tree's arrival, and the next snapshot may not pass this way.
 * @param {Element} element on which a ref's identity rests @param {string} tag
 */
export function inElement(element, tag) {
  if (isWatching() && MAY_HOLD_TREE.test(tag)) watch.hosts.set(element, dom.treeIn(element));
}

/** No record tells of a new value. @param {Element} field about to be read */
export function inField(field) {
  if (isWatching()) watch.fields.set(field, stateOf(field));
}

// @ts-nocheck
// Refs: numbers that stand for what a snapshot showed, and never for anything else.

import * as changes from "../dom/changes.js";
import { documentId, framed } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { roleOf } from "../dom/roles.js";
import * as identity from "./identity.js";
import { Survey } from "./rows.js";

/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {Identity} identity as it was last shown
 * @property {string} route the view of a single-page application in which it was shown
 * @property {number} round when it was last shown
 * @property {?number} version of the page then: see `changes`
 *
 * @typedef {object} Numbering a server's count of the refs that it has seen in this tab
 * @property {?string} document where it saw the last
 * @property {number} floor those below this belong to documents before that one
 * @property {number} next
 */

const KEPT_ROUNDS = 3;
const SPARE_ENTRIES = 2000;

/** @type {Map<number, Entry>} */
const entries = new Map();
/** @type {WeakMap<Element, Entry>} */
const byElement = new WeakMap();
/** @type {Map<string, Entry>} */
const byKey = new Map();
let next = 1;
let round = 0;
let sweepAt = SPARE_ENTRIES;

const route = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");

/** @param {Numbering} [numbering] @returns {number} the lowest ref that is of this document */
const floorOf = (numbering) =>
  !numbering ? 1 : numbering.document === documentId ? numbering.floor : numbering.next;

/** @param {Entry} entry @returns {?Element} its node, while that is in the page */
function nodeOf(entry) {
  const element = entry.identity.spot.node.deref();
  return element && dom.connected(element) ? element : null;
}

/** @returns {?Identity} the element's, if neither it nor the page has changed since it was shown */
function known(element, role, name, version) {
  const entry = version !== null && byElement.get(element);
  const same = entry && entry.version === version && entry.identity.role === role;
  return same && entry.identity.name === name ? entry.identity : null;
}

/** @param {Entry} entry @param {Identity} fresh @param {Element} element @returns {boolean} */
const passesTo = (entry, fresh, element) =>
  entry.identity.unique &&
  entry.route === route() &&
  identity.succeeds(entry.identity, fresh, element);

/** @param {Entry} entry @param {Identity} fresh of its own node @returns {boolean} */
const evolved = (entry, fresh) =>
  entry.route === route() && identity.evolved(entry.identity, fresh);

/** @param {Entry} entry @returns {Array<[Element, Identity]>} all of its role and name */
function namesakes({ identity: old }, survey) {
  const shown = (element) => dom.call(element, "checkVisibility") || old.tag === "option";
  return dom
    .query(CSS.escape(old.tag))
    .filter((element) => roleOf(element) === old.role && shown(element))
    .filter((element) => identity.nameOf(element, old.role) === old.name)
    .map((element) => [element, identity.of(element, survey, old.role, old.name)]);
}

/** Forget what has long left the page, so that a page that never stops changing costs no more. */
function sweep() {
  for (const entry of entries.values()) {
    if (round - entry.round < KEPT_ROUNDS || byElement.get(nodeOf(entry)) === entry) continue;
    entries.delete(entry.number);
  }
  for (const [key, entry] of byKey) {
    if (!entries.has(entry.number) || entry.identity.key !== key) byKey.delete(key);
  }
  sweepAt = entries.size * 2 + SPARE_ENTRIES;
}

/**
 * Give each element a ref: the one it had, if that still means the same.
 * @param {Array<{element: Element, role?: string, name?: string}>} shown `name` is
 *   `identity.nameOf`; it and `role` are worked out if left out
 * @param {Numbering} [numbering]
 * @returns {{numbers: number[], size: number, numbering: Numbering}}
 */
export function issue(shown, numbering) {
  // A frame of another origin counts for itself, and the server has its refs adopted.
  if (framed) numbering = undefined;
  const survey = new Survey();
  const floor = floorOf(numbering);
  const here = route();
  next = Math.max(next, numbering?.next ?? 1);
  round++;
  const counts = new Map();
  const before = changes.currentVersion();
  const identities = shown.map(({ element, role, name }) => {
    const fresh = known(element, role, name, before) ?? identity.of(element, survey, role, name);
    counts.set(fresh.key, (counts.get(fresh.key) ?? 0) + 1);
    return fresh;
  });
  const claimed = shown.map(() => null);
  const claim = (choose) => {
    for (let i = 0; i < shown.length && entries.size; i++) {
      const entry = claimed[i] ? null : choose(shown[i].element, identities[i]);
      if (!entry || entry.round === round || entry.number < floor) continue;
      claimed[i] = entry;
      entry.round = round;
    }
  };
  const own = (holds) => (element, fresh) => {
    const entry = byElement.get(element);
    return entry && holds(entry, fresh) && entry;
  };
  claim(own(({ identity: old }, fresh) => old === fresh || identity.unchanged(old, fresh)));
  claim((element, fresh) => {
    const entry = counts.get(fresh.key) === 1 && byKey.get(fresh.key);
    if (!entry || entry.identity.key !== fresh.key) return null;
    const node = nodeOf(entry);
    const vacant = !node || !identity.unchanged(entry.identity, identity.of(node, survey));
    if (!vacant || entry.round === round || !passesTo(entry, fresh, element)) return null;
    const left = entry.identity.spot.node.deref();
    if (byElement.get(left) === entry) byElement.delete(left);
    return entry;
  });
  claim(own(evolved));
  // Working out the rows may have led into further trees, which are watched from now on.
  const version = changes.currentVersion();
  const numbers = identities.map((fresh, i) => {
    const entry = claimed[i] ?? { number: next++, round, identity: null, route: here, version };
    entry.identity = fresh;
    fresh.unique = counts.get(fresh.key) === 1;
    entry.route = here;
    entry.version = version;
    entries.set(entry.number, entry);
    byElement.set(shown[i].element, entry);
    byKey.set(fresh.key, entry);
    return entry.number;
  });
  if (Math.max(entries.size, byKey.size) > sweepAt) sweep();
  return { numbers, size: entries.size, numbering: numberingFrom(floor) };
}

/** @param {number} floor @returns {Numbering} */
export const numberingFrom = (floor) => ({ document: documentId, floor, next });

/** @returns {number} a number that no element of this document will get */
export const take = () => next++;

/**
 * @param {string} ref such as "e12"
 * @param {Numbering} [numbering]
 * @returns {{element: Element, reResolved: boolean}}
 */
export function resolve(ref, numbering) {
  const number = framed ? framed.refs[ref] : Number(ref.slice(1));
  const refusal = (why) =>
    new Fault("stale_ref", `Ref ${ref} is ${why}. Take a new snapshot.`, { staleRef: ref });
  if (!number) throw refusal("not of the frame that the rest of this call is about");
  if (!framed && number < floorOf(numbering)) throw refusal("stale: it is from an earlier page");
  const way = adoptedRef(number);
  if (way) throw frames.elsewhere({ ...way, ref });
  const entry = entries.get(number);
  const gone = "stale: its element, or the page of its frame, has gone";
  if (!entry) throw refusal(number < next ? gone : "unknown on this page");
  const survey = new Survey();
  const node = nodeOf(entry);
  const fresh = node && identity.of(node, survey);
  if (node && identity.unchanged(entry.identity, fresh)) {
    return { element: node, reResolved: false };
  }
  // Whatever the change was, a new snapshot must not give this ref again as it stands.
  changes.end();
  const named = namesakes(entry, survey);
  const others = named.filter(([at, { key }]) => at !== node && key === entry.identity.key);
  const heirs = others.length
    ? others
    : named.filter(([, now]) => identity.resembles(entry.identity, now));
  if (heirs.length === 1 && passesTo(entry, heirs[0][1], heirs[0][0])) {
    return { element: heirs[0][0], reResolved: heirs[0][0] !== node };
  }
  if (node && !(others.length && entry.identity.spot.row) && evolved(entry, fresh)) {
    return { element: node, reResolved: false };
  }
  if (others.length) throw refusal("stale: what it stood for can no longer be told from others");
  throw refusal(`stale: its element ${node ? "now shows something else" : "has left the page"}`);
}

// The refs of frames of other origins. Such a frame numbers its elements for itself, and the top
// document alone gives out the numbers that an agent sees, so that no two frames can share one.

/** @typedef {{path: string[], document: string, numbers: Map<number, number>}} Adopted */

/** By path. `numbers` leads from the frame's own to the tab's. @type {Map<string, Adopted>} */
const byPath = new Map();
/** @type {Map<number, {frame: Adopted, inner: number}>} */
const byNumber = new Map();

/** @param {Adopted} frame */
function forget(frame) {
  for (const number of frame.numbers.values()) byNumber.delete(number);
  byPath.delete(frame.path.join());
}

/** @param {number} number @returns {?{path: string[], document: string, inner: number}} */
export const adoptedRef = (number) => {
  const { frame, inner } = byNumber.get(number) ?? {};
  return frame ? { path: frame.path, document: frame.document, inner } : null;
};

/**
 * @param {object} args
 * @param {Array<{path: string[], document: string, refs: number[]}>} args.frames
 * @param {Numbering} args.numbering
 * @returns {{numbers: number[][], numbering: Numbering}}
 */
export const adoptRefs = ({ frames: framesShown, numbering }) => {
  const { floor } = issue([], numbering).numbering;
  for (const frame of byPath.values()) if (!frames.owner(frame.path[0])) forget(frame);
  const numbers = framesShown.map(({ path, document, refs }) => {
    const known = byPath.get(path.join());
    if (known && known.document !== document) forget(known);
    const frame = byPath.get(path.join()) ?? { path, document, numbers: new Map() };
    byPath.set(path.join(), frame);
    return refs.map((inner) => {
      if (!(frame.numbers.get(inner) >= floor)) frame.numbers.set(inner, take());
      byNumber.set(frame.numbers.get(inner), { frame, inner });
      return frame.numbers.get(inner);
    });
  });
  return { numbers, numbering: numberingFrom(floor) };
};

/** The frame has navigated, so its refs are stale. @param {{document: string}} args */
export const forgetFrame = ({ document }) => {
  for (const frame of byPath.values()) if (frame.document === document) forget(frame);
};

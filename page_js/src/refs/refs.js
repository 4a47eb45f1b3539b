// Refs: numbers that stand for what a snapshot showed, and never for anything else.

/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {Identity} identity as it was last shown
 * @property {string} route the view of a single-page application in which it was shown
 * @property {number} round when it was last shown
 * @property {?number} version of the page then: see `lib.changes`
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
  !numbering ? 1 : numbering.document === lib.documentId ? numbering.floor : numbering.next;

/** @param {Entry} entry @returns {?Element} its node, while that is in the page */
function nodeOf(entry) {
  const element = entry.identity.spot.node.deref();
  return element && lib.dom.connected(element) ? element : null;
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
  lib.identity.succeeds(entry.identity, fresh, element);

/** @param {Entry} entry @param {Identity} fresh of its own node @returns {boolean} */
const evolved = (entry, fresh) =>
  entry.route === route() && lib.identity.evolved(entry.identity, fresh);

/** @param {Entry} entry @returns {Array<[Element, Identity]>} all of its role and name */
function namesakes({ identity: old }, survey) {
  const { dom, identity } = lib;
  const shown = (element) => dom.call(element, "checkVisibility") || old.tag === "option";
  return dom
    .query(CSS.escape(old.tag))
    .filter((element) => lib.role(element) === old.role && shown(element))
    .filter((element) => identity.name(element, old.role) === old.name)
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

lib.refs = {
  /**
   * Give each element a ref: the one it had, if that still means the same.
   * @param {Array<{element: Element, role?: string, name?: string}>} shown `name` is
   *   `lib.identity.name`; it and `role` are worked out if left out
   * @param {Numbering} [numbering]
   * @returns {{numbers: number[], size: number, numbering: Numbering}}
   */
  issue(shown, numbering) {
    const { identity } = lib;
    // A frame of another origin counts for itself, and the server has its refs adopted.
    if (lib.frames.around) numbering = undefined;
    const survey = new lib.Survey();
    const floor = floorOf(numbering);
    const here = route();
    next = Math.max(next, numbering?.next ?? 1);
    round++;
    const counts = new Map();
    const before = lib.changes.version();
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
    const version = lib.changes.version();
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
    return { numbers, size: entries.size, numbering: lib.refs.numbering(floor) };
  },

  /** @param {number} floor @returns {Numbering} */
  numbering: (floor) => ({ document: lib.documentId, floor, next }),

  /** @returns {number} a number that no element of this document will get */
  take: () => next++,

  /**
   * @param {string} ref such as "e12"
   * @param {Numbering} [numbering]
   * @returns {{element: Element, reResolved: boolean}}
   */
  resolve(ref, numbering) {
    const { identity } = lib;
    const { around } = lib.frames;
    const number = around ? around.refs[ref] : Number(ref.slice(1));
    const refusal = (why) =>
      new lib.Fault("stale_ref", `Ref ${ref} is ${why}. Take a new snapshot.`, { staleRef: ref });
    if (!number) throw refusal("not of the frame that the rest of this call is about");
    if (!around && number < floorOf(numbering)) throw refusal("stale: it is from an earlier page");
    const way = lib.adoptedRef(number);
    if (way) throw lib.frames.elsewhere({ ...way, ref });
    const entry = entries.get(number);
    const gone = "stale: its element, or the page of its frame, has gone";
    if (!entry) throw refusal(number < next ? gone : "unknown on this page");
    const survey = new lib.Survey();
    const node = nodeOf(entry);
    const fresh = node && identity.of(node, survey);
    if (node && identity.unchanged(entry.identity, fresh)) {
      return { element: node, reResolved: false };
    }
    // Whatever the change was, a new snapshot must not give this ref again as it stands.
    lib.changes.end();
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
  },
};

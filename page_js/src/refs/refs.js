// Refs: numbers that stand for what a reading showed, and never for anything else.
//
// A document keeps a table for each server, numbered from 1. The server gives those numbers out
// under others that it uses once, and says with each ref which table and number it means.

import * as changes from "../dom/changes.js";
import { framed } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { isInteractive, roleOf } from "../dom/roles.js";
import { difference, nameOf, route, sameThing, survey, withoutDigits } from "./identity.js";
import { FAR, FIELD, OPTIONAL, TYPED } from "./outline.js";

/**
 * @import {Identity} from "./identity.js"
 *
 * An element as it was seen in one `version` of the page: see `changes.js`.
 * @typedef {{node: WeakRef<Element>, identity: Identity, version: ?number}} Sight
 *
 * `used` is how the running action found it, and `led` what that action has made of it.
 * @typedef {Sight & {number: number, route: string, round: number, used?: Sight,
 *   led?: ?Sight}} Entry
 * @typedef {{id: string, entries: Map<number, Entry>, byElement: WeakMap<Element, Entry>,
 *   next: number, round: number}} Table
 *
 * `count` refs from `first` on stand for a table's numbers from `local` on.
 * @typedef {{first: number, count: number, local: number, table: string,
 *   frame: ?{path: string[], document: string}}} Span
 *
 * The tables that the server knows, the refs that the call may name, and whether its tool `acts`.
 * @typedef {{tables?: string[], spans?: Span[], acts?: boolean}} Numbering
 *
 * The ref that the running tool acts on. It has `begun` if an earlier operation has had that ref.
 * @typedef {{ref: string, numbering: Numbering, begun: boolean}} Acted
 */

const KEPT_TABLES = 8;
const KEPT_ROUNDS = 50;
const SPARE_ENTRIES = 2000;
const LONE_USES = 3;

/** @type {Map<string, Table>} */
const tables = new Map();
/** What to quote in this call's reply. @type {Map<string, object>} */
const quotes = new Map();
/** @type {Acted | undefined} */
let acted;
/**
 * The refs that have been used since the page last changed or had the chance to.
 * @type {?{table: Table, version: ?number, uses: number, shared?: ReturnType<typeof survey>}}
 */
let streak = null;

const shows = (/** @type {Element} */ element) => dom.call(element, "checkVisibility");

/** @param {WeakRef<Element>} ref @returns {?Element} while it is in the page */
function standing(ref) {
  const element = ref.deref();
  return element && dom.connected(element) ? element : null;
}

/** @param {Element} element @param {Identity} identity @returns {Sight} */
const sight = (element, identity) => ({
  node: new WeakRef(element),
  identity,
  version: changes.currentVersion(),
});

/** Such a ref is mostly a scope, which goes on meaning the element whatever it shows. */
const isContainer = (/** @type {Identity} */ { role }) =>
  !isInteractive(role) && role !== "generic" && role !== "img";

/** The agent has had the reply that quoted what its action did. @param {Entry} [entry] */
const acceptLead = (entry) =>
  entry?.used && Object.assign(entry, entry.led, { version: null, used: undefined, led: null });

/** Whether it is in what is left of the old element's ancestors. */
function isNear(/** @type {Identity} */ was, /** @type {Element} */ element) {
  const anchor = was.setting.anchors.map(standing).find(Boolean);
  return !anchor || dom.contains(anchor, element);
}

/** @param {Entry} entry @param {Element} element @param {Identity} now @returns {number} */
function asHeir({ identity: was, route: shownIn }, element, now) {
  const score = was.setting.twins.count === 1 && shownIn === route() ? sameThing(was, now, {}) : 0;
  return score && isNear(was, element) ? score : 0;
}

/**
 * @param {Table} table @param {Element} element @param {Identity} identity
 * @param {?Entry} [old] whose number it keeps
 * @param {string} [shownIn] the page's route
 */
function enter(table, element, identity, old, shownIn = route()) {
  const number = old?.number ?? table.next++;
  const node = old?.node.deref() === element ? old.node : new WeakRef(element);
  const entry = {
    node,
    identity,
    version: changes.currentVersion(),
    number,
    route: shownIn,
    round: table.round,
  };
  table.entries.set(number, entry);
  table.byElement.set(element, entry);
  return number;
}

/** @param {Table} table @param {Element} element @returns {Entry | undefined} */
function entryOf({ byElement, entries }, element) {
  const entry = byElement.get(element);
  return entry && entries.get(entry.number) === entry ? entry : undefined;
}

/** @param {Numbering} numbering @returns {Table} */
function tableOf(numbering) {
  const id =
    numbering.tables?.find((each) => tables.has(each)) ??
    crypto.getRandomValues(new Uint32Array(2)).join("-");
  const table = tables.get(id) ?? {
    id,
    entries: new Map(),
    byElement: new WeakMap(),
    next: 1,
    round: 0,
  };
  tables.delete(id);
  if (tables.set(id, table).size > KEPT_TABLES) tables.delete([...tables.keys()][0]);
  return table;
}

/** @param {Identity} identity @returns {string} what a redrawn copy of it has too */
const keyOf = ({ role, name, look, words, setting: { rows, headings } }) =>
  `${[role, name, look, words, headings, rows.map(({ text, key }) => text + key)]}`;

/**
 * Give each element a number: the one it had, if that still means the same.
 * @param {Array<{element: Element, role?: string, name?: string}>} shown
 * @param {Numbering} numbering
 * @returns {{numbers: number[], size: number, table: string}}
 */
export function issue(shown, numbering) {
  if (!shown.length) return { numbers: [], size: 0, table: "" };
  const table = tableOf(numbering);
  const { entries, id } = table;
  if (changes.currentVersion() === null) changes.begin();
  const version = changes.currentVersion() ?? NaN;
  const numbers = shown.map(({ element, role, name }) => {
    const entry = entryOf(table, element);
    if (entry?.version !== version) return 0;
    return !role || (role === entry.identity.role && name === entry.identity.name)
      ? entry.number
      : 0;
  });
  if (!numbers.includes(0)) return { numbers, size: entries.size, table: id };
  const [round, shownIn] = [++table.round, route()];
  const { identify, blocks } = survey(shown.map(({ element }) => element));
  const unclaimed = shown.flatMap(({ element, role, name }, i) => {
    const now = identify(element, role, name);
    const entry = entryOf(table, element);
    acceptLead(entry);
    const holds =
      entry && sameThing(entry.identity, now, { sameNode: true, anyPane: isContainer(now) });
    if (holds) numbers[i] = enter(table, element, now, entry, shownIn);
    return holds ? [] : { element, now, i };
  });
  /** @type {Map<string, Entry>} */
  const vacant = new Map();
  const crowded = entries.size > shown.length * 2 + SPARE_ENTRIES;
  for (const entry of entries.values()) {
    if (entry.round === round) continue;
    const node = standing(entry.node);
    if (unclaimed[0] && (!node || blocks.has(node))) vacant.set(keyOf(entry.identity), entry);
    // So that a page which never stops changing does not cost more and more.
    const replaced = crowded && !(node && entryOf(table, node) === entry);
    if (round - entry.round > (replaced ? 2 : KEPT_ROUNDS)) entries.delete(entry.number);
  }
  const keys = unclaimed.map(({ now }) => (vacant.size ? keyOf(now) : ""));
  const rivals = Map.groupBy(keys, (key) => key);
  unclaimed.forEach(({ element, now, i }, at) => {
    const entry = rivals.get(keys[at])?.[1] === undefined ? vacant.get(keys[at]) : null;
    numbers[i] = enter(table, element, now, entry && asHeir(entry, element, now) ? entry : null);
  });
  return { numbers, size: entries.size, table: id };
}

/** @param {{ref: string, numbering?: Numbering}} target */
function lookUp({ ref, numbering }) {
  const number = Number(ref.slice(1));
  const span = numbering?.spans?.find(
    ({ first, count }) => number >= first && number < first + count,
  );
  const table = span && tables.get(span.table);
  return { span, table, entry: span && table?.entries.get(number - span.first + span.local) };
}

/** @param {Identity} was @returns {Element[]} those that show and may be redrawn copies of it */
function namesakes({ tag, role, name, setting, navigates }) {
  const alike = setting.rows[0] || navigates ? withoutDigits : String;
  return dom
    .query(CSS.escape(tag))
    .filter((at) => roleOf(at) === role && (tag === "option" || shows(at)))
    .filter((at) => alike(nameOf(at, role)) === alike(name));
}

/**
 * A script may use hundreds of refs at one go. They share a reading while nothing changes.
 * @param {Table} table @param {Element[]} elements
 */
function surveyFor(table, elements) {
  changes.begin();
  if (streak?.table !== table || streak.version !== (changes.currentVersion() ?? NaN)) {
    streak = { table, version: null, uses: 0 };
    queueMicrotask(() => (streak = null));
  }
  if (++streak.uses > LONE_USES) {
    const nodes = () => [...table.entries.values()].flatMap(({ node }) => standing(node) ?? []);
    streak.shared ??= survey(nodes().filter(shows));
  }
  const { shared } = streak;
  const read = shared && elements.every((at) => shared.blocks.has(at)) ? shared : survey(elements);
  streak.version = changes.currentVersion();
  return read;
}

/**
 * @param {string} ref such as "e12"
 * @param {Numbering} [numbering]
 * @param {boolean} [anyPane] true where only the element matters, and not what its pane is about
 * @returns {{element: Element, reResolved: boolean}}
 */
export function resolve(ref, numbering, anyPane = false) {
  const refusal = (/** @type {string} */ why, details = {}) =>
    new Fault("stale_ref", `Ref ${ref} is ${why}.`, { staleRef: ref, ...details });
  const { span, table, entry } = lookUp({ ref, numbering });
  if (span?.frame && !framed) throw frames.elsewhere({ ...span.frame, ref });
  if (!table || !entry) {
    const gone = framed ? "not of this frame's page" : "stale: it is from an earlier page";
    const why = table ? "stale: it is too old" : span ? gone : "unknown in this tab";
    throw refusal(`${why}. Take a new snapshot`);
  }
  if (!(acted?.begun && ref === acted.ref)) acceptLead(entry);
  const was = entry.identity;
  const node = standing(entry.node);
  anyPane ||= !numbering?.acts && isContainer(was);
  /** @param {Element[]} elements */
  function judge(elements) {
    const { identify } = surveyFor(/** @type {Table} */ (table), elements);
    return elements.map((element) => {
      const now = identify(element);
      const own = element === node && sameThing(was, now, { sameNode: true, anyPane });
      return {
        element,
        now,
        score: own
          ? own + 0.5
          : own === false
            ? asHeir(/** @type {Entry} */ (entry), element, now)
            : 0,
      };
    });
  }
  let seen = node ? judge([node]) : [];
  if (!(seen[0]?.score > (anyPane ? 0 : 2))) {
    // Whatever the change was, a new snapshot must not give this ref again as it stands.
    changes.end();
    seen = judge([...new Set([...(node ? [node] : []), ...namesakes(was)])]);
  }
  const best = seen.reduce((most, { score }) => Math.max(most, score), 0);
  const heirs = seen.filter(({ score }) => best && score === best);
  if (heirs.length === 1) {
    const [{ element, now }] = heirs;
    const change = !anyPane && difference(was, now, FIELD | OPTIONAL | FAR);
    if (change) quotes.set(ref, { ref, ...change });
    if (!anyPane) entry.used = sight(element, now);
    return { element, reResolved: element !== node };
  }
  entry.used = undefined;
  const places = (/** @type {Identity} */ { setting }) =>
    `${setting.rows.map(({ index }) => index)}`;
  const [there, rival] = node
    ? [seen[0]]
    : seen.filter(({ element, now }) => places(now) === places(was) && isNear(was, element));
  if (!there || rival) {
    const why = heirs[0] ? "it can no longer be told from others" : "its element has left the page";
    throw refusal(`stale: ${why}. Take a new snapshot`);
  }
  const { element, now } = there;
  const given = entryOf(table, element);
  const again = given !== entry && given && sameThing(given.identity, now, { sameNode: true });
  const successor = [table.id, enter(table, element, now, again ? given : null)];
  const change = difference(was, now, TYPED | FAR);
  if (!change)
    throw refusal("stale: its place reads the same, but may be another item's", { successor });
  const [before, after] = [change.was, change.now].map((text) => text && JSON.stringify(text));
  let how = `showed ${before} and now shows ${after}`;
  if (!before || !after) how = before ? `no longer shows ${before}` : `now also shows ${after}`;
  throw refusal(`stale: its place has changed. It ${how}`, { successor });
}

/** @param {Acted} [target] */
export function beginCall(target) {
  quotes.clear();
  acted = target;
  if (target && !target.begun) acceptLead(lookUp(target).entry);
}

/** @param {Sight} used @returns {?Sight} what has become of it, if its own action may do that */
function lead({ identity: was, node }) {
  const own = standing(node);
  if (was.setting.item && (!own || nameOf(own, was.role) === was.name)) return null;
  const [element, rival] = own ? [own] : namesakes(was).filter((at) => isNear(was, at));
  if (!element || rival || !shows(element)) return null;
  const now = survey([element]).identify(element);
  const [holds, excused] = [false, true].map((ownDoing) =>
    sameThing(was, now, { sameNode: !!own, ownDoing }),
  );
  return !holds && excused && difference(was, now, TYPED | FAR) ? sight(element, now) : null;
}

/**
 * @returns {object[] | undefined} the changes that refs were held through, and any that the action
 *   has made to its own place: the ref holds through that too, once it has been quoted
 */
export function concludeCall() {
  const entry = acted && lookUp(acted).entry;
  if (entry?.used) {
    const { used } = entry;
    changes.begin();
    if (used.version !== (changes.currentVersion() ?? NaN)) entry.led = lead(used);
    used.version = changes.currentVersion();
    const change = entry.led && difference(used.identity, entry.led.identity, TYPED | FAR);
    if (change) quotes.set("", { ref: acted?.ref, ...change, byThisAction: true });
  }
  return quotes.size ? [...quotes.values()] : undefined;
}

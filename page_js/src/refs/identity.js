// @ts-nocheck
// Whether an element is still the thing that a snapshot showed. When in doubt, it is not.

import * as dom from "../dom/dom.js";
import { accessibleName, contentName } from "../dom/names.js";
import { roleOf } from "../dom/roles.js";
import { fold } from "../dom/text.js";
import * as gist from "./gist.js";
import * as marks from "./marks.js";

/**
 * @typedef {object} Identity
 * @property {string} role
 * @property {string} name
 * @property {?string} id
 * @property {string|false} [href]
 * @property {boolean} unique whether nothing shown with it had its key
 * @property {Spot} spot
 * @property {?{node: ?WeakRef<Element>, text: string}} near for an element in no row
 * @property {string} key what a redrawn copy of it would have too
 */

const LETTER = /\p{L}/u;
const NOWHERE = /^(#|javascript:.*)$/;
const WORDS = /[^\s\d]+/g;
// Unlike a count or a price: an id, a time or a date.
const NUMBERS_AN_ITEM = /^\d{3}$|\d{4}|#|\d[:/-]\d/;
const withoutDigits = (text) => text.replace(/\d+/g, "");
const keepsId = (old, fresh) => !old.id || old.id === fresh.id;
const piecesOf = (text) => text.split("\n").filter(Boolean);

/** @param {string} name @param {Row} row @returns {boolean} as "Delete a" is to "Delete b" */
function readsLikeNeighbours(name, row) {
  const words = new Set(name.toLowerCase().match(WORDS));
  const shares = (text) => (text.toLowerCase().match(WORDS) ?? []).some((word) => words.has(word));
  // A name that is not in the row's text, such as a title, would not show in theirs either.
  return !shares(row.text) || row.neighbours.some(shares);
}

/** Of rows that read the same, only the node and its marks say which is which. */
function sameTwin(was, now) {
  const { keys, values, tally } = was.marks;
  if (now.marks?.keys !== keys) return false;
  if (now.marks.values === values) return now.twins >= was.twins || tally.get(values) === 1;
  // Typing changes a row's values. So does a reorder, but then another row has gained the old ones.
  return now.twins >= was.twins && (now.marks.tally.get(values) ?? 0) < tally.get(values);
}

/**
 * Whether a row whose text has changed was edited, as opposed to given to another item.
 * @param {Row} was
 * @param {Row} now
 * @param {Identity} old
 * @param {Identity} fresh
 * @returns {boolean}
 */
function edited(was, now, old, fresh) {
  if (was.twins > 1 || was.neighbours.includes(now.text) || now.neighbours.includes(was.text)) {
    return false;
  }
  const stayed = was.neighbours.filter((text) => now.neighbours.includes(text)).length;
  const settled = stayed * 2 >= was.neighbours.length;
  const [before, after] = [piecesOf(was.text), piecesOf(now.text)];
  const common = new Set([...was.neighbours, ...now.neighbours].flatMap(piecesOf));
  const lost = before.filter((piece) => !after.includes(piece));
  const lead = before.find((piece) => LETTER.test(piece) && !common.has(piece));
  const leadKept = !!lead && after.includes(lead);
  const renamed = old.name !== fresh.name;
  // Of a block around a list or a form's fields, the title is what counts.
  if (was.holdsList && !was.certain && (leadKept || !lost.length)) {
    if (was.neighbours.length < 2 || !lost.some((piece) => /\d/.test(piece))) return true;
  }
  // Blocks of a layout and buttons of a toolbar look alike without being a list.
  const unlike = old.name && !was.certain && was.neighbours.length;
  if (unlike && !readsLikeNeighbours(`${old.name} ${fresh.name}`, was)) {
    const same = renamed ? leadKept && old.role === "button" : leadKept || settled;
    if (same && was.neighbours.length < 3) return true;
    const onlyName = lost.every((piece) => fold(old.name).includes(fold(piece)));
    if (renamed && onlyName && stayed === was.neighbours.length) return true;
  }
  // What the other rows show too, a count, a price or a status.
  const names = [old.name, fresh.name].map(withoutDigits);
  const usual = (piece) => names.includes(withoutDigits(piece));
  const toggled =
    !gist.numbersAnItem(old.name) && (names[0] === names[1] || [...common].some(usual));
  const minor = (piece) =>
    common.has(piece) ||
    (piece === old.name && toggled) ||
    (LETTER.test(piece)
      ? was.neighbours.length > 0 && gist.isPassing(piece)
      : before.indexOf(piece) > before.indexOf(lead) && !NUMBERS_AN_ITEM.test(piece));
  return settled && leadKept && lost.every(minor);
}

/** An id with no number in it, used once, is not one of a list's. @returns {boolean} */
function hasOwnId(old, fresh) {
  if (!old.id || old.id !== fresh.id || /\d/.test(old.id)) return false;
  for (let row = old.spot.row; row; row = row.outer) if (row.certain) return false;
  return dom.query(`#${CSS.escape(old.id)}`).length === 1;
}

/** @param {Row} was @param {?Row} now @returns {boolean} at every level */
function marksAgree(was, now) {
  for (; was && now; was = was.outer, now = now.outer) if (!marks.agree(was, now)) return false;
  return true;
}

/** A detail pane, or a folder's listing, shows item after item with the same controls. */
function underSameHeading(old, fresh) {
  const [was, now] = [old.spot, fresh.spot];
  if (gist.sameSubject(was.heading, now.heading)) return true;
  // A link says for itself where it goes, and a heading may echo a field or the choice made.
  if (gist.movesOn(old.name) || (old.href && old.href === fresh.href)) return true;
  const echoes = (text) => typeof text === "string" && text && now.heading.includes(text);
  const element = now.node.deref();
  if (old.role.endsWith("box") && echoes(element.value)) return true;
  if (!was.row || !now.row || !old.unique) return false;
  if (was.row.neighbours.concat(was.row.text).some((text) => echoes(text.trim()))) return true;
  const listed = was.row.certain || readsLikeNeighbours(old.name, was.row);
  return listed && gist.sameList(was.row, now.row);
}

/** @returns {boolean} false if anything but its text says that it is of another item */
const plausible = (old, fresh) =>
  old.role === fresh.role &&
  old.spot.dialog === fresh.spot.dialog &&
  marksAgree(old.spot.row, fresh.spot.row) &&
  (old.spot.heading === fresh.spot.heading || underSameHeading(old, fresh));

/** @returns {Identity} */
export function of(element, survey, role = roleOf(element), name = nameOf(element, role)) {
  const spot = survey.spot(element);
  const id = dom.attr(element, "id");
  const tag = dom.tagOf(element);
  // With no name, an icon is told from the next by its class, and a field by its form name.
  const look = name ? "" : (dom.attr(element, "name") ?? dom.attr(element, "class"));
  const key = [role, tag, look, spot.row?.key, spot.dialog, name].join("\0");
  const href = role === "link" && dom.attr(element, "href")?.replace(NOWHERE, "");
  const near = spot.row ? null : survey.near(element);
  return { role, name, id, tag, href, spot, near, key, unique: false };
}

/** @param {Element} element @param {string} role @returns {string} */
export const nameOf = (element, role) =>
  accessibleName(element, role) || (role === "generic" ? contentName(element, role) : "");

/** Whether one node, seen twice, says exactly what it said. @returns {boolean} */
export function unchanged(old, fresh) {
  if (old.name !== fresh.name || !plausible(old, fresh)) return false;
  if (!old.spot.row) {
    const [was, now] = [old.near.text, fresh.spot.row?.text];
    // What stood alone may turn out to be the first row of a list.
    const listed = now !== undefined && readsLikeNeighbours(old.name, fresh.spot.row);
    return keepsId(old, fresh) && (!listed || was === now || now === `${old.name}\n`);
  }
  if (old.spot.row.key !== fresh.spot.row?.key) return false;
  for (let was = old.spot.row, now = fresh.spot.row; was; was = was.outer, now = now.outer) {
    if (was.twins > 1 && !sameTwin(was, now)) return false;
  }
  return true;
}

/** Whether one node, seen twice, has changed only as the same thing may. @returns {boolean} */
export function evolved(old, fresh) {
  if (!plausible(old, fresh)) return false;
  let [was, now] = [old.spot.row, fresh.spot.row];
  if (!was) return keepsId(old, fresh) && !(now && readsLikeNeighbours(fresh.name, now));
  if (hasOwnId(old, fresh)) return true;
  // A name can change, by its title or its label, with no change to the text of its row.
  if (old.name !== fresh.name && was.key === now?.key) return false;
  for (; was && now; was = was.outer, now = now.outer) {
    if (was.text === now.text) {
      if (was.twins > 1 && !sameTwin(was, now)) return false;
    } else if (!edited(was, now, old, fresh) && !(was.outer && isToggle(was, now))) return false;
  }
  return !was;
}

/** Whether its row differs only in a place, count, price or status. @returns {boolean} */
export function resembles(old, fresh) {
  let [was, now] = [old.spot.row, fresh.spot.row];
  if (!was || !now) return false;
  const inList = was.certain && gist.sameList(was, now);
  for (; was && now; was = was.outer, now = now.outer) {
    if (was.twins > 1 || now.twins > 1) return false;
    if (was.text === now.text) continue;
    // The only block of a layout to have such a list says nothing about which item it is.
    const layout = !was.certain && was.neighbours.every((text) => !text.includes(old.name));
    // Nor do the messages beside a field, which its label leads.
    const leads = (row) => old.role.endsWith("box") && row.text.startsWith(`${old.name}\n`);
    const aside = was.holdsList ? inList : leads(was) && leads(now);
    const idle = aside && layout && was.neighbours.length;
    if (!idle && !gist.sameRow(was, now)) return false;
  }
  return !was && !now;
}

/** Whether another node, the only one with its key, has taken its place. @returns {boolean} */
export function succeeds(old, fresh, element) {
  if (!plausible(old, fresh)) return false;
  let anchor = old.spot.up;
  for (let row = old.spot.row; row; row = row.outer) if (row.twins > 1) return false;
  const stands = (node) => !!node?.deref() && dom.connected(node.deref());
  while (anchor && (anchor.row || !stands(anchor.node))) anchor = anchor.up;
  if (anchor && !dom.contains(anchor.node.deref(), element)) return false;
  if (old.spot.row) return true;
  // If its surroundings were replaced too, they may be those of another item.
  const sameId = !!old.id && old.id === fresh.id;
  const inPlace = stands(old.near.node) && old.near.node.deref() === fresh.near.node?.deref();
  return sameId || inPlace || old.near.text === fresh.near.text;
}

/** One of an outer row's few buttons, renamed in its place. The outer row says whose it is. */
const isToggle = (was, now) =>
  !was.certain &&
  was.outer.text.includes(was.text) &&
  was.neighbours.join() === now.neighbours.join();

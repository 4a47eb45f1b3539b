// One pass over the page, which gives its text as a flat list of pieces and its elements as a tree
// of ranges in that list. What identifies an element is worked out from these.

import * as changes from "../dom/changes.js";
import * as dom from "../dom/dom.js";
import { isEditor } from "../dom/roles.js";
import { isSecret } from "../dom/secrets.js";
import { neverShown, oneLine } from "../dom/text.js";

/**
 * A run of text or a field's value. `value` is what is compared. `place` names its column, and
 * `slot` does so without regard to a class.
 * @typedef {{text: string, value: string, place: string, slot: string, flags: number}} Piece
 *
 * An element. Its pieces are `from` up to `to`, and `words` of those that count come before it.
 * `shape` is a hash of its tags, and `marks` has its first keys, links, controls and pictures.
 * @typedef {{element: Element, tag: string, role: string, up: ?Block, kids: Block[],
 *   pieces: Piece[], from: number, to: number, words: number, shape: number, marks: string[],
 *   flags: number, cell: string, place: string, fixed: ?string}} Block
 */

/** May come and go, as a row's buttons do under the pointer, but may not be replaced. */
export const OPTIONAL = 1;
export const FIELD = 2;
/** Of a field that holds what was last typed in it. */
export const TYPED = 4;
/** In the far part of a long list, which is read only around the elements asked about. */
export const FAR = 8;
/** Of a field or an editor, whose insides say nothing. */
export const UNREAD = 16;
const [UNSEEN, AS_IF_SEEN, UNFOLDS, SECRET, GUTTER] = [32, 64, 128, 256, 512];
/** A mark begins with its kind. */
export const [KEY, LINK, CONTROL, PICTURE, TICK] = "#@!*+";

export const NEAR_ROWS = 1000;
const MOST_MARKS = 24;
const EDITORS_START = 200;
const EDITOR = "textarea,[contenteditable],[role=textbox]";
const OPTIONAL_ROLE = /^(button|menu|listbox|tooltip|alert|status)$/;
const CONTROL_ROLE = /^(a|link|button|checkbox|radio|submit|image|file|reset|switch|menuitem)$/;
const KEY_ATTRIBUTE = /^data-(?!test|qa|cy)(.*[-_])?(id|key|uuid)$/;

/** @type {WeakMap<Element, string>} */
const typed = new WeakMap();
/** A mask may add its own signs and capitals. @param {HTMLInputElement} field */
const lettersIn = ({ value }) => `${value}`.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "");

/** A page announces its own changes too, but not in the field that has the focus. */
function noteTyping(/** @type {Event} */ event) {
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  if (field === dom.active() || field.localName === "select") typed.set(field, lettersIn(field));
}

/** Editors that have been written in. Many cancel the event, and change their text later. */
const written = new WeakSet();
const noteWriting = (/** @type {Event} */ event) =>
  event.composedPath().forEach((at) => written.add(at));

const [SALT] = crypto.getRandomValues(new Int32Array(1));
/** A secret is compared by this, and never kept. @param {string} text */
const digest = (text) =>
  text && `${[...text].reduce((sum, c) => Math.imul(sum ^ c.charCodeAt(0), 16_777_619), SALT)}`;

/** @param {Element} item @returns {boolean} if it is one command, and no row with its actions */
function isCommand(item) {
  const [control, another] = dom.query("a,button,input,[role=button]", item);
  const words = (/** @type {Element} */ at) => oneLine(dom.get(at, "textContent"));
  return !control || (!another && words(control) === words(item));
}

/** Commands that are raised over the page are a menu, whatever their role. @param {Element} list */
function dropsDown(list) {
  const { position, zIndex } = dom.styleOf(list);
  const raised = /absolute|fixed/.test(position) && Number(zIndex) > 0;
  return raised && dom.childElements(list).every(isCommand);
}

/** @param {Element[]} wanted @returns {Map<Element, Block>} theirs, and their ancestors' */
export function readOutline(wanted) {
  const path = new Set([dom.root(), ...wanted]);
  for (const element of path) path.add(dom.above(element) ?? element);
  const blocks = new Map();
  const pieces = /** @type {Piece[]} */ ([]);
  let words = 0;
  /** @type {Block} */
  let block;
  /** @type {Map<Element, boolean>} */
  const holders = new Map();

  function holdsEditor(/** @type {Element} */ parent) {
    if (!holders.has(parent)) {
      const holds = [...dom.get(parent, "children")].some((kid) => dom.matches(kid, EDITOR));
      holders.set(parent, holds);
    }
    return holders.get(parent);
  }

  function add(/** @type {string} */ raw, field = 0) {
    if (block.flags & (UNREAD | UNSEEN) || !(field || raw.trim())) return;
    const text = oneLine(raw);
    // Such as the line numbers and the fold marks that an editor draws as it goes.
    const ornament = block.flags & GUTTER && !field && !/\p{L}/u.test(text);
    const flags = (block.flags & (OPTIONAL | FAR)) | field | (ornament ? OPTIONAL : 0);
    const [place, slot] = [block.place, block.cell + block.tag];
    if (field & SECRET) pieces.push({ text: "", value: digest(text), place, slot, flags });
    else pieces.push({ text, value: block.fixed ?? text, place, slot, flags });
    if (!(flags & (OPTIONAL | FAR))) words++;
  }

  function enter(/** @type {Element} */ element, /** @type {string} */ tag) {
    const up = block ?? null;
    const asked = path.has(element);
    let flags = up?.flags & ~(UNSEEN | UNFOLDS);
    if (!asked && (flags & UNREAD || neverShown(tag))) return false;
    if (up?.kids.length >= NEAR_ROWS && (tag === "tr" || tag === "li")) {
      flags |= FAR;
      const beside = path.has(dom.previousElement(element)) || path.has(dom.nextElement(element));
      if (!asked && !beside) return false;
    }
    if (!(
      flags & AS_IF_SEEN || dom.call(element, "checkVisibility", { visibilityProperty: true })
    )) {
      const { display } = dom.styleOf(element);
      if (display === "none" && !asked) return false;
      // What a ref points into is read as if it showed: a closed menu is still that menu.
      flags |=
        display === "none" ? AS_IF_SEEN : display === "contents" ? up.flags & UNSEEN : UNSEEN;
    }
    const cell = up?.tag === "tr" || up?.role === "row" ? `${up.kids.length}` : (up?.cell ?? "");
    if (tag === "button" || Number(up?.kids.at(-1)?.flags) & UNFOLDS) flags |= OPTIONAL;
    if (tag === "summary") flags |= UNFOLDS;
    const shape = tag.charCodeAt(0) * 64 + tag.length;
    const [from, place, fixed] = [pieces.length, cell + tag, up?.fixed ?? null];
    // prettier-ignore
    block = {
      element, tag, role: "", up, kids: [], pieces, from, to: 0, words, shape, marks: [],
      flags, cell, place, fixed,
    };
    up?.kids.push(block);
    if (asked) blocks.set(element, block);
    changes.inElement(element, tag);
    const names = dom.hasAttrs(element) ? dom.attrNames(element) : null;
    for (const name of names ?? []) readAttribute(name, dom.attr(element, name));
    if (tag === "ul" && dropsDown(element)) block.flags |= OPTIONAL;
    if (OPTIONAL_ROLE.test(block.role)) block.flags |= OPTIONAL;
    if (names) add(dom.attr(element, tag === "img" ? "alt" : "aria-label") ?? "");
    if (/^(input|select|textarea)$/.test(tag)) readField(/** @type {HTMLInputElement} */ (element));
    else if ((names || tag === "body") && isEditor(element, tag)) readEditor(element);
  }

  function readAttribute(/** @type {string} */ name, /** @type {string} */ value) {
    if (name === "class") block.place += value.split(" ", 1)[0];
    else if (name === "role") block.role = value;
    else if (name === "aria-expanded") block.flags |= UNFOLDS;
    else if (name === "aria-hidden" && value === "true") {
      if (block.up && holdsEditor(block.up.element)) block.flags |= GUTTER;
    } else if (name === "datetime" && value) block.fixed = value;
    else if (name === "src") block.marks.push(PICTURE + value);
    else if (name === "href" && !/^(#!?$|$|javascript:)/.test(value)) {
      if (!(block.flags & OPTIONAL)) block.marks.push(LINK + value);
    } else if (KEY_ATTRIBUTE.test(name)) block.marks.push(KEY + value);
    if (name === "role" && /^(timer|progressbar|marquee)$/.test(value)) block.fixed = "";
  }

  function readField(/** @type {HTMLInputElement} */ field) {
    changes.inField(field);
    dom.windowOf(field).addEventListener("input", noteTyping, true);
    if (field.checked) block.marks.push(TICK);
    if (CONTROL_ROLE.test(field.type)) block.role = field.type;
    else {
      const kept = typed.has(field) && typed.get(field) === lettersIn(field);
      const flags = FIELD | (kept ? TYPED : 0) | (field.value && isSecret(field) ? SECRET : 0);
      const chosen = /** @type {HTMLSelectElement} */ (block.element).selectedOptions?.[0];
      add(field.value && (chosen?.label ?? field.value), flags);
    }
    block.flags |= UNREAD;
  }

  function readEditor(/** @type {Element} */ editor) {
    for (const type of ["keydown", "beforeinput", "input", "paste"]) {
      dom.windowOf(editor).addEventListener(type, noteWriting, true);
    }
    const start = dom.get(editor, "textContent").slice(0, EDITORS_START);
    add(start, written.has(editor) ? FIELD | TYPED : FIELD);
    block.flags |= UNREAD;
  }

  function leave() {
    const { element, tag, role, up, from, marks, shape } = block;
    if (CONTROL_ROLE.test(role || tag)) {
      const name = pieces[from]?.text ?? dom.attr(element, "title") ?? dom.attr(element, "class");
      marks.push(CONTROL + tag + name);
    }
    block.to = pieces.length;
    if (!up) return;
    if (marks.length && up.marks.length < MOST_MARKS) up.marks.push(...marks);
    if (!(up.flags & UNREAD)) up.shape = (Math.imul(up.shape, 1_000_003) + shape) | 0;
    block = up;
  }

  dom.walk(dom.root(), { enter, leave, text: (node) => add(node.data) });
  return blocks;
}

/**
 * @param {Piece[]} was @param {Piece[]} now
 * @param {boolean} [inPane] where a form may fill and empty its own fields, and a list be long
 * @returns {number[]} the index in each of the first piece that differs; Infinity if none does
 */
export function agreement(was, now, inPane = false) {
  const optionalFrom = (/** @type {Piece[]} */ pieces, /** @type {number} */ at) => {
    let end = at;
    while (pieces[end]?.flags & OPTIONAL) end++;
    return end - at;
  };
  const excused = (/** @type {Piece} */ old, /** @type {Piece} */ fresh) =>
    fresh.flags & TYPED ||
    // A password manager fills a field, and a page empties it after a mistake.
    ((old.flags | fresh.flags) & SECRET && !(old.value && fresh.value)) ||
    (inPane &&
      old.flags & fresh.flags & FIELD &&
      (!old.value || (old.flags & TYPED && !fresh.value)));
  for (let i = 0, j = 0; was[i] || now[j];) {
    const [old, fresh] = [was[i], now[j]];
    if (inPane && old?.flags & FAR) i++;
    else if (inPane && fresh?.flags & FAR) j++;
    else if (old && fresh && (old.value === fresh.value || excused(old, fresh)))
      [i, j] = [i + 1, j + 1];
    else {
      const surplus = optionalFrom(was, i) - optionalFrom(now, j);
      if (!surplus) return [i, j];
      if (surplus > 0) i++;
      else j++;
    }
  }
  return [Infinity, Infinity];
}

/** @param {Piece[]} was @param {Piece[]} now */
export const sameText = (was, now) => agreement(was, now)[0] === Infinity;

// What a reading says of a control, in a snapshot and in Markdown alike.

import { AWAY, appearanceOf, isTiny } from "../dom/appearance.js";
import * as dom from "../dom/dom.js";
import { labelsOf } from "../dom/elements.js";
import { PRESS, isClickable, itemsIn, listensTo } from "../dom/listeners.js";
import { accessibleName, isNamedByContent } from "../dom/names.js";
import { isInteractive } from "../dom/roles.js";
import { fold, oneLine } from "../dom/text.js";
import { readableText, spelt } from "../dom/wording.js";
import { hintOf } from "./hints.js";

/** @typedef {import("../dom/appearance.js").Appearance} Appearance */
/** @typedef {import("../dom/wording.js").Wording} Wording */

/** Text that nobody sees may still name a control, if it is too short to hold much of an order. */
const LONGEST_UNSEEN_NAME = 40;
const FAR_OFF = 500;
const ICON_SIDE = 48;
const MOST_SHAPES = 300;
const KINDS = /^(date|time|month|week|color|file|range)/;
const SHAPE = /^(rect|circle|ellipse|path|polygon|polyline|line|text|image|use)$/;
const FIELD = /^(input|select|textarea)$/;
const GLYPHS = /\p{Co}/gu;

/**
 * @param {Element} element @param {string} role @param {Wording} wording
 * @returns {{name: string, accessible: string}} as a person reads it, and as the browser has it
 */
export function namesOf(element, role, wording) {
  const how = { spoken: isInteractive(role) || !isNamedByContent(role) };
  const { last } = wording;
  /** @type {Map<Text, string>} */
  const changed = new Map();
  wording.last = null;
  const accessible = accessibleName(element, role, (node, look, plain) => {
    const read = wording.of(node, look, how);
    if (read !== plain) changed.set(node, read);
    return plain;
  });
  wording.last = last;
  let name = accessible;
  if (changed.size) {
    name = spelt(accessibleName(element, role, (node, _, plain) => changed.get(node) ?? plain));
    if (!name && how.spoken && accessible.length <= LONGEST_UNSEEN_NAME) {
      name = accessible;
      for (const node of changed.keys()) wording.hidden.delete(node);
    }
  }
  if (/[^ -~]/.test(name)) name = oneLine(spelt(wording.legible(name.replace(GLYPHS, ""))));
  return { name, accessible };
}

/** @param {Element} element @param {string} tag @param {Appearance} look @returns {boolean} */
export const isOutOfSight = (element, tag, look) =>
  look.concealed > 0 ||
  look.outside ||
  (tag === "img" && dom.get(element, "complete") && !look.exempt && isTiny({ element }));

/** A text box far off the page is there for autofill or a robot to fill. @param {Element} field */
function isDecoy(field) {
  if (!/^(text|email|password|url|tel)$/.test(dom.get(field, "type"))) return false;
  const { left, right, bottom } = dom.rect(field);
  const { scrollX, scrollY, innerWidth } = dom.windowOf(field);
  const look = appearanceOf(field);
  const away = look.concealed === AWAY || look.outside;
  const beyond = Math.max(-right - scrollX, -bottom - scrollY, left + scrollX - innerWidth);
  return away && field !== dom.active() && beyond > FAR_OFF;
}

/**
 * Whether a control that does not show can be used all the same: a field under its styled stand-in,
 * a button that shows on hover, a link that shows with the focus. One in a shut panel cannot.
 * @param {Element} element @param {string} tag @param {Appearance} look @param {string} name
 */
export function isUsableUnseen(element, tag, look, name) {
  const shows = (/** @type {?Appearance} */ at) => !!at && !at.concealed && !at.outside;
  if (FIELD.test(tag)) {
    const wrapped = !dom.previousElement(element) && !dom.nextElement(element);
    const labels = labelsOf(element).map((/** @type {Element} */ label) => appearanceOf(label));
    if (isDecoy(element) && !labels.some(shows)) return false;
    const around = [look.outer, wrapped ? (look.outer?.outer ?? null) : null, ...labels];
    if (around.some(shows) && (look.outer?.concealed || !labels.length || labels.some(shows))) {
      return true;
    }
  }
  if (name.length > LONGEST_UNSEEN_NAME) return false;
  const inPlace = look.concealed !== AWAY && !look.outside;
  return inPlace ? dom.styleOf(element).pointerEvents !== "none" : shows(look.outer);
}

/** @param {Element} element @returns {boolean} */
function isIcon(element) {
  const { width, height } = dom.rect(element);
  const small = Math.min(width, height) >= 8 && Math.max(width, height) <= ICON_SIDE;
  const text = small && oneLine(readableText(element, 30));
  return small && (!text || isGlyph(element, text)) && !dom.query("a,button,input", element).length;
}

/** @param {Element} element @param {string} text in it @returns {boolean} a sign, or a ligature */
const isGlyph = (element, text) =>
  /^([^\p{L}\p{N}]*|[a-z])$/iu.test(text) ||
  (/^[a-z_]{1,24}$/.test(text) &&
    [element, ...dom.query("*", element)]
      // An icon beside a word makes no glyph of it.
      .filter((at) => dom.shadowRoot(at) || /\S/.test(dom.get(at, "textContent")))
      .some((at) =>
        /icon|symbol|^i /i.test(
          `${dom.tagOf(at)} ${dom.attr(at, "class")} ${dom.styleOf(at).fontFamily}`,
        ),
      ));

/**
 * @typedef {object} Surroundings what a reader knows of the elements around one
 * @property {string} [cursor]
 * @property {boolean} [inControl]
 * @property {boolean} [inRow] within something clickable that has text, and may hold icons
 * @property {boolean} [inDrawing] within a picture whose listener serves its shapes
 */

/**
 * @param {Element} element with no interactive role @param {string} tag @param {Appearance} look
 * @param {Surroundings} outer
 * @returns {boolean}
 */
export function takesClicks(element, tag, look, outer) {
  if (outer.inDrawing && SHAPE.test(tag)) return !dom.closest(element, "defs,marker,clipPath,mask");
  if (!outer.inControl || listensWithin(element, outer) === PRESS) {
    if (isClickable(element, look, outer.inControl ? look.cursor : outer.cursor, tag)) return true;
  }
  const picture = tag === "svg" || tag === "img" || !dom.firstElement(element);
  return !!outer.inRow && picture && isIcon(element) && draws(element, tag) && !!hintOf(element);
}

/** @param {Element} element @param {string} tag @returns {boolean} unlike a spacer or a rule */
function draws(element, tag) {
  if (/^(svg|img|canvas|i)$|-/.test(tag) || /\S/.test(dom.get(element, "textContent"))) return true;
  const { backgroundImage, backgroundColor } = dom.styleOf(element);
  if (backgroundImage !== "none" || !backgroundColor.endsWith(", 0)")) return true;
  return ["::before", "::after"].some((at) => dom.styleOf(element, at).content !== "none");
}

/**
 * @param {Element} element @param {Surroundings} outer
 * @returns {number} what it listens to, unless it is a part of a control that takes no room
 */
export function listensWithin(element, outer) {
  const listens = listensTo(element);
  if (!listens || !outer.inControl) return listens;
  const { width, height } = dom.rect(element);
  return width * height || dom.styleOf(element).display === "contents" ? listens : 0;
}

/** @param {Element} element @param {string} tag @returns {boolean} */
export function isDrawing(element, tag) {
  if (tag !== "svg" || isIcon(element)) return false;
  const served = [element, dom.parent(element)].some((at) => at && listensTo(at) === PRESS);
  return served && dom.call(element, "querySelectorAll", "*").length <= MOST_SHAPES;
}

/** @param {Element} holder whose listener delegates @returns {Set<Element>} what it may serve */
export const servedBy = (holder) =>
  new Set(
    itemsIn(holder).filter((at) => !listensTo(at) && !dom.matches(at, "p,:has(a,button,input,p)")),
  );

/** @param {Element} element @param {string} name @returns {string} its words, if not in its name */
function textBeyond(element, name) {
  const labels = FIELD.test(dom.tagOf(element)) ? labelsOf(element) : [element];
  const caption = dom.matches(element, "input:is([type=submit],[type=button],[type=reset])");
  const text = oneLine(
    caption ? dom.get(element, "value") : labels.map((at) => readableText(at, 200)).join(" "),
  );
  const words = (/** @type {string} */ of) =>
    fold(of)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  return isGlyph(element, text) || words(name).includes(words(text)) ? "" : text;
}

/**
 * Adds to `more` what a control's name does not say: its kind, its own words, or a guess.
 * @param {Record<string, string>} more @param {Element} element @param {string} tag
 * @param {string} role @param {string} name
 */
export function describeControl(more, element, tag, role, name) {
  const typed = tag === "input" && KINDS.test(dom.get(element, "type"));
  if (typed) more.type = dom.get(element, "type");
  if (typed || role === "slider" || role === "spinbutton") {
    for (const [key, usual] of [["min", "0"], ["max", "100"], ["step"], ["accept"]]) {
      const value = dom.attr(element, key) || dom.attr(element, `aria-value${key}`);
      if (value || (usual && more.type === "range")) more[key] = value || usual;
    }
  }
  const holdsValue = role.endsWith("box") && role !== "checkbox" && tag !== "input";
  if (!name) {
    const text = holdsValue || FIELD.test(tag) ? "" : oneLine(readableText(element, 30));
    const hint = (!text || isGlyph(element, text)) && hintOf(element);
    if (hint || (!text && SHAPE.test(tag))) more.hint = hint || tag;
  } else if (!holdsValue && dom.hasAttrs(element)) {
    const text =
      dom.matches(element, "[aria-label],[aria-labelledby]") && textBeyond(element, name);
    if (text) more.text = text;
  }
}

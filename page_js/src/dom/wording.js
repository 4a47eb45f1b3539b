// Text as a person reads it: without what nobody can see, and with what only its drawing says.

import { AWAY, appearanceOf, concealmentOf, rangeOver } from "./appearance.js";
import * as dom from "./dom.js";
import { shownText, visibleText } from "./text.js";

/** @typedef {import("./appearance.js").Appearance} Appearance */

// Noncharacters stand for the marks until runs of them have been joined.
const [STRUCK, HIDDEN] = ["\ufdd0$&\ufdd1", "\ufdd2$&\ufdd3"];
const MARKS = /[\ufdd0-\ufdd3]/g;
const WORDS = /\S([^]*\S)?/;
// A flag is the only honest use of tag characters, and nothing takes many variation selectors.
const SMUGGLED =
  /(\u{1f3f4}[\u{e0030}-\u{e007a}]{3,6}\u{e007f})|[\u{e0000}-\u{e007f}]+|\p{VS}{3,}/gu;
const UNUSUAL = /[\udb40\ue000-\uf8ff\ufdd0-\ufe0f\udb80-\udbff]/;
const ONLY_GLYPHS = /^[\p{Co}\s]+$/u;
const ENDS_WORD = /[\p{L}\p{N}\p{Sc}%)]$/u;
const STARTS_WORD = /^[-−+]?[\p{L}\p{N}\p{Sc}]/u;

/** @param {string} text @returns {string} with its marks spelt out */
export const spelt = (text) =>
  text.search(MARKS) < 0
    ? text
    : text
        .replace(/\ufdd3( *)\ufdd2|\ufdd1( *)\ufdd0/g, "$1$2")
        .replace(MARKS, (mark) => ["~~", "~~", "[hidden: ", "]"][mark.charCodeAt(0) - 0xfdd0]);

/** One reading's way with text, and its count of what it has left out. */
export class Wording {
  /** @type {Set<unknown>} */
  hidden = new Set();
  /** The text just before, if the next would run on from it. @type {?Text} */
  last = null;
  shifted = false;

  /** @param {boolean} [includeHidden] */
  constructor(includeHidden) {
    this.includeHidden = includeHidden;
  }

  /** @param {string} text @param {unknown} [source] @returns {string} less unseen characters */
  legible(text, source = text) {
    if (!UNUSUAL.test(text)) return text;
    return text.replace(MARKS, "").replace(SMUGGLED, (run, flag) => {
      if (flag) return flag;
      this.hidden.add(source);
      const ascii = [...run].map((tag) => String.fromCharCode(tag.charCodeAt(1) & 127)).join("");
      return this.includeHidden ? ascii.replace(/[^ -~]/g, "").replace(/.+/, HIDDEN) : "";
    });
  }

  /**
   * @param {Text} node
   * @param {Appearance} look its parent's
   * @param {{spoken?: boolean, unstruck?: boolean}} [how] `spoken` keeps text for screen readers
   * @returns {string} for `spelt`
   */
  of(node, look, how) {
    const { data } = node;
    const { last } = this;
    this.last = null;
    if (!/[^\s\u200b-\u200f]/.test(data)) return data;
    let text = shownText(data, look);
    if (UNUSUAL.test(text)) text = ONLY_GLYPHS.test(text) ? " " : this.legible(text, node);
    if (!/\S/.test(text)) return text;
    const concealed = concealmentOf(node, look);
    if (concealed === AWAY && how?.spoken) return text;
    if (concealed) {
      this.hidden.add(node);
      this.last = last;
      return this.includeHidden ? text.replace(WORDS, HIDDEN) : text.replace(WORDS, "");
    }
    const joint = last && STARTS_WORD.test(data) && ENDS_WORD.test(last.data.slice(-2));
    const mark = joint ? this.between(last, node) : "";
    this.shifted = mark === "^" || mark === "_";
    this.last = node;
    return mark + (look.struck && !how?.unstruck ? text.replace(WORDS, STRUCK) : text);
  }

  /** @param {Text} before @param {Text} after @returns {string} what keeps the two apart */
  between(before, after) {
    const a = [...rangeOver(before).getClientRects()].at(-1);
    const [b] = rangeOver(after).getClientRects();
    if (!a || !b) return "";
    const digits = /\d\d/.test(before.data.slice(-1) + after.data[0]);
    if (b.top >= a.bottom || b.bottom <= a.top) return digits ? " " : "";
    const gap = Math.max(b.left - a.right, a.left - b.right) / a.height;
    const [top, bottom] = [(b.top - a.top) / a.height, (b.bottom - a.bottom) / a.height];
    // The letters of an ordinal read well enough as they are.
    const figure = /^[-−+]?\d|^.$/.test(after.data) && b.height <= a.height + 1;
    if (this.shifted) return Math.abs(bottom) > 0.05 && /^\d/.test(after.data) ? " " : "";
    if (figure && gap < 0.5 && bottom < -0.2) return "^";
    if (figure && gap < 0.5 && bottom > 0.08 && top > 0.15) return "_";
    return gap > (digits ? 0.1 : 0.25) ? " " : "";
  }

  /**
   * An element that is not drawn gives its text as it stands.
   * @param {Element} root @param {number} [enough] @returns {string} as `visibleText` lays it out
   */
  within(root, enough) {
    const look = appearanceOf(root);
    const drawn = look.display === "contents" || dom.call(root, "checkVisibility");
    const { last } = this;
    this.last = null;
    const text = visibleText(root, enough, drawn && look.visibility === "visible" ? this : null);
    this.last = last;
    return spelt(text);
  }
}

/** @param {Element} root @param {number} [enough] @returns {string} what a person reads in it */
export const readableText = (root, enough) => new Wording().within(root, enough);

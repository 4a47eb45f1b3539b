// @ts-nocheck
// Text as it reads on screen.

import { appearanceOf } from "./appearance.js";
import * as dom from "./dom.js";

// Soft hyphens, zero-width characters, direction marks and variation selectors.
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const UNEVEN_SPACE = /[\s\x85]{2,}|[^\S ]|\x85/g;
const AS_TYPED = { "‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "‐": "-", "‑": "-" };
const POINTS = /(?=\p{Mn})[\u0591-\u05c7\u064b-\u0652\u0670]/gu;
const RUNS_ON = /^(inline|contents|ruby)/;
// A ruby annotation does show, but in a line of text it would split the word that it stands over.
const NEVER_SHOWN = new Set("head script style template noscript title desc rt rp".split(" "));
// While these are inline they have no box, and so `content-visibility` has no effect on them.
const WORDING = new Set(["span", "a", "b", "i", "em", "strong", "code", "small", "label"]);
const NO_TEXT_INSIDE = new Set(["textarea", "video", "audio", "progress", "meter"]);

/** @param {string} text @returns {string} on one line, with single spaces */
export const oneLine = (text) => text.replace(UNEVEN_SPACE, " ").trim();

/** @param {string} text @returns {string} on one line, with no invisible character */
export const normalize = (text) =>
  oneLine(/[^\t\n -~]/.test(text) ? text.replace(INVISIBLE, "").normalize() : text);

/** @param {string} text @returns {string} with letters of the usual width, and none stretched */
const usualWidth = (text) =>
  text.replace(/[\u0640\uff01-\uffee]+/g, (run) => run.replace(/\u0640/g, "").normalize("NFKC"));

/** @param {string} text @returns {string} without the optional vowel signs of Hebrew and Arabic */
export const unpointed = (text) => text.replace(POINTS, "");

/** @param {string} text @returns {string} normalized, and blind to letter case and typography */
export const fold = (text) =>
  normalize(usualWidth(text))
    .toUpperCase()
    .replaceAll("İ", "I")
    .replace(/[‘’“”…‐‑]/g, (sign) => AS_TYPED[sign]);

/** @param {string} text @param {number} most @returns {string} its start, in whole characters */
export const head = (text, most) =>
  text.slice(0, text.codePointAt(most - 1) > 0xffff ? most - 1 : most);

/** @param {string} text @param {number} most @returns {string} with a mark if it was cut */
export const truncate = (text, most) => (text.length > most ? head(text, most) + "…" : text);

/** @param {string} text @returns {string} 64 bits of it */
export const digest = (text) => {
  let a = 0x811c9dc5 | 0;
  let b = text.length;
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
    b = Math.imul(b ^ text.charCodeAt(i), 0x5bd1e995) ^ (b >>> 15);
  }
  return `${a}.${b}`;
};

/** @param {string} tag @returns {boolean} */
export const neverShown = (tag) => NEVER_SHOWN.has(tag);

/** @param {string} display @returns {boolean} whether text runs on through such a box */
export const runsOn = (display) => RUNS_ON.test(display);

/** @param {string} text @param {string} transform a `text-transform` @returns {string} */
export const transformed = (text, transform) => {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (letter) => letter.toUpperCase());
};

/**
 * @param {Element} element
 * @param {{display: string, contentVisibility: string}} style
 * @returns {Node[] | undefined} the children that show, where that is not all of them
 */
export const shownChildren = (
  element,
  style,
  tag = dom.tagOf(element),
  display = style.display,
) => {
  if (tag === "details" && !element.open) {
    const summary = element.querySelector(":scope > summary");
    return summary ? [summary] : [];
  }
  if (NO_TEXT_INSIDE.has(tag)) return [];
  const boxed = display !== "inline" || !WORDING.has(tag);
  return boxed && style.contentVisibility === "hidden" ? [] : undefined;
};

/**
 * Like `innerText`, which sees into no shadow root or frame. A hidden element gives its own text.
 * @param {Element} root
 * @param {number} [enough] stop soon after this many characters
 * @param {?import("./wording.js").Wording} [wording] to have it as a person reads it
 * @returns {string}
 */
export const visibleText = (root, enough = Infinity, wording = null) => {
  const rootHidden = dom.styleOf(root).visibility !== "visible";
  const parts = [];
  const styles = [];
  let length = 0;
  let breaks = 0;
  let gap = "";
  const edge = (element, display) => {
    if (wording && !runsOn(display)) wording.last = null;
    if (dom.tagOf(element) === "p") breaks = 2;
    else if (display === "table-cell") return;
    else if (!runsOn(display) || dom.isFrame(element)) breaks ||= 1;
  };
  const write = (text) => {
    if (length) parts.push(breaks ? "\n".repeat(breaks) : gap);
    parts.push(text);
    length += text.length;
    breaks = 0;
    gap = "";
  };
  dom.walk(root, {
    done: () => length > enough,
    enter(element, tag) {
      const style = wording ? appearanceOf(element, styles.at(-1)?.style) : dom.styleOf(element);
      const { display } = style;
      if (element !== root && (display === "none" || NEVER_SHOWN.has(tag))) return false;
      if (tag === "br") breaks++;
      else edge(element, display);
      if (wording && tag === "br") wording.last = null;
      styles.push({ style, display });
      return shownChildren(element, style, tag, display);
    },
    leave(element) {
      const { display } = styles.pop();
      edge(element, display);
      if (display === "table-cell") gap = "\t";
    },
    text(node) {
      const { style } = styles[styles.length - 1];
      const shown = rootHidden || style.visibility === "visible";
      const text = shown && wording ? wording.of(node, style) : shownText(node.data, style);
      if (!/[^ \t\n\r\f]/.test(text) && !(text && style.whiteSpace.startsWith("pre"))) {
        gap ||= text && " ";
        return;
      }
      if (!shown) return;
      if (/^(pre|break)/.test(style.whiteSpace)) return write(text);
      const single = text.replace(/[ \t\n\r\f]+/g, " ");
      if (single.startsWith(" ")) gap ||= " ";
      write(single.replace(/^ | $/g, ""));
      if (single.endsWith(" ")) gap = " ";
    },
  });
  return parts.join("");
};

/** @param {string} data @param {any} style its parent's @returns {string} */
export const shownText = (data, style) =>
  (style.webkitTextSecurity || "none") === "none"
    ? transformed(data, style.textTransform)
    : data.replace(/\S/g, "•");

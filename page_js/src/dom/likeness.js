// Which children of like parents must be styled alike, so that a long page need not ask of each.

import * as dom from "./dom.js";

const NO_STYLING = /^(href|src|alt|title)$/;
/** A selector with none of these goes by tags and classes alone, and so treats likes alike. */
const PARTICULAR = /[:#[+~]/;
const PSEUDO_ELEMENT = /::[\w-]+(\(.*?\))?|:(before|after|first-l\w+)\b/g;
const PLAIN_GROUP = /^CSS(Media|Supports|LayerBlock)Rule$/;
const TRIM = /^(border|outline|list-style|font-(weight|style|family)|text-align|clear)/;
const SMALL = /^(\d\d?px|\d(\.\d+)?r?em)$/;
const MOST_RULES = 3000;
const MOST_SELECTORS = 200;

/** @param {CSSStyleDeclaration} style @returns {boolean} if it can neither hide nor mark a text */
const isSlight = (style) =>
  [...style].every(
    (name) =>
      TRIM.test(name) ||
      (/^(margin|padding)/.test(name) && SMALL.test(style.getPropertyValue(name))),
  );

/** @returns {?Set<string>} the page's particular selectors; null if they cannot all be known */
function particularSelectors() {
  const rules = [...dom.get(document, "styleSheets"), ...dom.get(document, "adoptedStyleSheets")];
  const found = new Set();
  for (const rule of rules) {
    const { selectorText, style, styleSheet, cssRules } = rule;
    if (PARTICULAR.test(selectorText) && !isSlight(style)) {
      found.add(selectorText.replace(PSEUDO_ELEMENT, ":is(*)"));
    }
    if (styleSheet) rules.push(styleSheet);
    if (!cssRules?.length || rule instanceof CSSKeyframesRule) continue;
    const plain = rule instanceof CSSStyleSheet || PLAIN_GROUP.test(rule.constructor.name);
    if (!plain || rules.length + cssRules.length > MOST_RULES) return null;
    rules.push(...cssRules);
  }
  return found.size > MOST_SELECTORS ? null : found;
}

/** @returns {?Map<Element, string>} the rules and animations that single each one out */
export function particulars() {
  const marks = new Map();
  let count = 0;
  const mark = (/** @type {Iterable<Element>} */ elements) => {
    count++;
    for (const element of elements) marks.set(element, `${marks.get(element) ?? ""}/${count}`);
  };
  try {
    const selectors = particularSelectors();
    if (!selectors) return null;
    for (const css of selectors) mark(dom.call(document, "querySelectorAll", css));
  } catch {
    // A sheet is of another origin, or a selector means nothing outside its sheet.
    return null;
  }
  mark(dom.call(document, "querySelectorAll", ":popover-open"));
  for (const { effect } of dom.call(document, "getAnimations")) mark([effect?.target]);
  return marks;
}

/** @param {Element} element @returns {number} among its first siblings; below 0 for the last */
export function placeOf(element) {
  let place = 0;
  for (let at = element; place < 8 && (at = dom.previousElement(at));) place++;
  return dom.nextElement(element) ? place : -1 - place;
}

/** @param {Element} element @param {boolean} withId @returns {string} those that may style it */
export function attributesOf(element, withId) {
  let text = "";
  for (const name of dom.hasAttrs(element) ? dom.attrNames(element) : []) {
    const idle = NO_STYLING.test(name) || (name === "id" && !withId);
    text += ` ${name}=${idle ? "" : dom.attr(element, name)}`;
  }
  return text;
}

// @ts-nocheck
// What is true of one element.

import { dense, turn } from "./context.js";
import * as dom from "./dom.js";
import * as frames from "./frames.js";
import { accessibleName } from "./names.js";
import { roleOf } from "./roles.js";
import { isSecret, publicAttributes } from "./secrets.js";
import { truncate, visibleText } from "./text.js";

const CONTROLS =
  "button,a[href],input,select,textarea,summary,label," +
  ["button", "link", "menuitem", "option", "tab", "checkbox", "switch"].map((r) => `[role=${r}]`);
const MODAL = "dialog:modal";
const HAS_VALUE = new Set(["input", "textarea", "select", "button", "option", "output"]);

/** @param {Element} element @returns {?Element} the nearest at or above it that makes a box */
export const boxedElement = (element) =>
  dom.closest(element, (at) => dom.styleOf(at).display !== "contents");

/** @param {Element} element @returns {boolean} whatever its size */
export const isDrawn = (element) => {
  const boxed = boxedElement(element);
  return !!boxed && dom.call(boxed, "checkVisibility");
};

/** @param {Element} element @returns {boolean} laid out, however small or transparent */
export const isRendered = (element) =>
  dom.call(element, "checkVisibility", { visibilityProperty: true });

/** @param {Element} element one with no box of its own @returns {boolean} */
function showsContents(element) {
  let shown = false;
  dom.walk(element, {
    done: () => shown,
    text: (node) => (shown = /\S/.test(node.data)),
    enter(inner) {
      if (dom.styleOf(inner).display === "contents") return true;
      shown = isVisible(inner);
      return false;
    },
  });
  const around = boxedElement(element);
  return shown && !!around && dom.call(around, "checkVisibility", { visibilityProperty: true });
}

/** @param {Element} element @returns {boolean} whether a person could see it, once scrolled to */
export const isVisible = (element) => {
  for (let at = element; at; at = dom.frameOf(at)) {
    const style = dom.styleOf(at);
    if (style.display === "contents") return showsContents(at);
    if (style.visibility !== "visible" || style.opacity === "0") return false;
    if (/^inset\((50|100)%/.test(style.clipPath) || !dom.call(at, "checkVisibility")) return false;
    const { width, height } = dom.rect(at);
    if (width < 2 || height < 2) return false;
  }
  return true;
};

/** @param {Element} element @returns {Element} the control that it is, is part of, or labels */
export const controlOf = (element) => {
  const control = dom.closest(element, CONTROLS) ?? element;
  return (dom.tagOf(control) === "label" && control.control) || control;
};

/** @param {Element} element @returns {boolean} */
export const isDisabled = (element) => {
  const control = controlOf(element);
  return dom.matches(control, ":disabled") || !!dom.closest(control, "[aria-disabled=true]");
};

/** @param {Document} page @returns {?Element} the modal dialog that makes the rest of it inert */
export const modalDialog = (page) => {
  const around = (element) =>
    dom.closest(element, (at) => dom.documentOf(at) === page && dom.matches(at, MODAL), dom.above);
  // The topmost has the focus, or else its backdrop takes every hit. Either spares a search of
  // every shadow root.
  let hit = dom.call(page, "elementFromPoint", 0, 0);
  for (let outer; hit && hit !== outer && dom.shadowRoot(hit);) {
    [outer, hit] = [hit, dom.shadowRoot(hit).elementFromPoint(0, 0)];
  }
  return around(dom.active()) ?? around(hit) ?? dom.call(page, "querySelector", MODAL);
};

/** @param {Element} element @returns {boolean} under `inert`, or behind a modal dialog */
export const isInert = (element) => {
  for (let at = element; at; at = dom.frameOf(at)) {
    const modal = modalDialog(dom.documentOf(at));
    const limit = dom.closest(at, (up) => up === modal || dom.attr(up, "inert") !== null);
    if (limit !== modal) return true;
  }
  return false;
};

/** @type {WeakMap<Node, {call: object, labels: Map<Element, Element[]>}>} */
const labelsByTree = new WeakMap();

/**
 * The `labels` property searches the whole tree for each field, so one search serves them all.
 * @param {Element} element
 * @returns {Element[]}
 */
export const labelsOf = (element) => {
  const tree = dom.call(element, "getRootNode");
  if (labelsByTree.get(tree)?.call !== turn) {
    const labels = new Map();
    for (const label of dom.call(tree, "querySelectorAll", "label")) {
      if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
    labelsByTree.set(tree, { call: turn, labels });
  }
  return labelsByTree.get(tree).labels.get(element) ?? [];
};

/** @param {Element} element @param {string} name @returns {Element[]} those whose ids it lists */
export const referenced = (element, name) => {
  const ids = dom.attr(element, name)?.match(/\S+/g);
  const tree = ids && dom.call(element, "getRootNode");
  if (!tree || dom.nodeType(tree) === 1) return [];
  return ids.map((id) => dom.call(tree, "getElementById", id)).filter(Boolean);
};

/** @param {Element} element @returns {{x: number, y: number, w: number, h: number}} */
export const roundedBox = (element) => {
  const { x, y, w, h } = frames.inTab(dom.box(element));
  return { x: Math.round(x), y: Math.round(y), w: Math.round(w), h: Math.round(h) };
};

/** @param {Element} element @returns {?string} the absolute address that it links to */
export const hrefOf = (element) => {
  const href = dom.attr(element, "href") ?? dom.attr(element, "xlink:href");
  try {
    return href === null ? null : new URL(href, dom.get(element, "baseURI")).href;
  } catch {
    return href;
  }
};

/** @param {?Element} element @param {boolean} [verbose] @returns {?object} its summary */
export const describe = (element, verbose = false) => {
  if (!element) return null;
  const tag = dom.tagOf(element);
  const [mostText, mostAttr] = verbose ? [400, 200] : [200, 120];
  const secret = isSecret(element);
  const value = HAS_VALUE.has(tag) && !secret ? (element.value ?? null) : null;
  const checkable = tag === "input" && /^(checkbox|radio)$/.test(element.type);
  const attrs = publicAttributes(element).filter(([name]) => name !== "style");
  const href = hrefOf(element);
  const role = dense && roleOf(element);
  return {
    tag,
    text: truncate(visibleText(element, mostText).trim() || value || "", mostText) || null,
    value: value && truncate(value, 2000),
    href: href && truncate(href, 2000),
    visible: isVisible(element),
    disabled: isDisabled(element),
    checked: checkable ? element.checked : null,
    attrs: Object.fromEntries(attrs.map(([name, text]) => [name, truncate(text, mostAttr)])),
    ...(verbose && { rect: roundedBox(element) }),
    ...(role && { role, name: truncate(accessibleName(element, role), mostText) }),
    ...(secret && { secret, filled: element.value !== "" }),
  };
};

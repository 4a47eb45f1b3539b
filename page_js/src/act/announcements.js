// What a page tells its user after an action: alerts, live regions and toasts. Each is noted as it
// appears, since it may be gone by the time that anyone asks.

import * as dom from "../dom/dom.js";
import { isDrawn, isRendered, isVisible } from "../dom/elements.js";
import { oneLine, visibleText } from "../dom/text.js";
import { invalidFields } from "./signs.js";
import * as work from "./work.js";

const URGENT = "[role=alert],[aria-live=assertive]";
const LIVE = `${URGENT},[role=status],[role=log],[aria-live=polite],output`;
const TOAST = "[class*=toast i],[class*=snackbar i],[id*=toast i],[id*=snackbar i]";
const REGIONS = `:is(${LIVE},${TOAST}):not(html,body,button,a,input,[aria-live=off])`;
const NO_TOAST =
  "dialog,nav,header,form,input,select,textarea,li,[role*=dialog],[role^=menu],[role=listbox]," +
  "[role=tooltip]";
const LONGEST_TOAST = 300;
const LONGEST_READ = 4000;
const MOST_REGIONS = 50;
const MOST_RECORDS = 300;
const MOST_KEPT = 5;

/** @param {Element} region */
const textOf = (region) =>
  dom.connected(region) && isDrawn(region) ? oneLine(visibleText(region, LONGEST_READ)) : "";

/** @param {Element} element @returns {boolean} if its parent floats only to stack up its likes */
function isStacked(element) {
  const stack = dom.parent(element);
  if (!stack || dom.get(stack, "childElementCount") > MOST_KEPT) return false;
  const { position, zIndex } = dom.styleOf(stack);
  if (!/fixed|absolute/.test(position) || !(Number(zIndex) > 0)) return false;
  // What invites a click is a choice in a menu.
  if (dom.styleOf(element).cursor === "pointer") return false;
  const kindOf = (/** @type {Element} */ at) => dom.get(at, "classList")[0];
  const alike = dom.childElements(stack).every((at) => kindOf(at) === kindOf(element));
  return alike && dom.rect(stack).height < innerHeight / 2 && !dom.closest(stack, NO_TOAST);
}

/** @param {Element} element just added, with no word on what it is */
function floatsLikeToast(element) {
  if (!dom.connected(element)) return false;
  if (dom.styleOf(element).position !== "fixed" && !isStacked(element)) return false;
  if (dom.matches(element, NO_TOAST) || dom.query(NO_TOAST, element).length) return false;
  return dom.query("a,button", element).length <= 2 && textOf(element).length <= LONGEST_TOAST;
}

/** @param {Node} node @returns {node is Element} */
const isElement = (node) => dom.nodeType(node) === Node.ELEMENT_NODE;

/** What a page that has just loaded says in its alerts, and which fields it marks as wrong. */
export const alerts = () => ({
  announced: dom
    .query("[role=alert],[role=status]")
    .slice(0, MOST_REGIONS)
    .filter(isVisible)
    .map(textOf)
    .filter((text) => text && text.length <= LONGEST_TOAST),
  invalidFields: invalidFields(),
});

export class Announcements {
  /** What each region said last. @type {Map<Element, string>} */
  #said = new Map();
  /** Regions that are there and do not show. @type {Set<Element>} */
  #unseen = new Set();
  /** @type {Set<string>} */
  #texts = new Set();

  /** @param {Node[]} trees the document, and the shadow roots and frames in it */
  constructor(trees) {
    const regions = trees.flatMap((tree) => [...dom.call(tree, "querySelectorAll", REGIONS)]);
    for (const region of regions.slice(-MOST_REGIONS)) {
      this.#said.set(region, textOf(region));
      if (!isVisible(region)) this.#unseen.add(region);
    }
  }

  /** @param {MutationRecord[]} records */
  notice(records) {
    /** Each region that changed, and whether it got a node. @type {Map<Element, boolean>} */
    const changed = new Map();
    // A toast is most often the last thing to be added.
    for (const { type, target, addedNodes } of records.slice(-MOST_RECORDS)) {
      const around = dom.closest(isElement(target) ? target : dom.parent(target), REGIONS);
      if (around && (type !== "attributes" || this.#said.has(around))) {
        changed.set(around, changed.get(around) || addedNodes.length > 0);
      }
      for (const added of [...addedNodes].slice(-MOST_REGIONS).filter(isElement)) {
        if (dom.matches(added, REGIONS) || (!around && floatsLikeToast(added))) {
          changed.set(added, true);
        }
        for (const inner of dom.query(REGIONS, added)) changed.set(inner, true);
      }
    }
    const unasked = changed.size > 0 && work.isBackground();
    for (const [region, written] of [...changed].slice(-MOST_REGIONS)) {
      const news = this.#news(region, written);
      if (!unasked || dom.matches(region, URGENT)) this.#keep(news);
    }
    if (records.some(({ type }) => type === "attributes")) this.#noticeRevealed();
  }

  /** @returns {string[]} the latest few, oldest first */
  all() {
    this.#noticeRevealed();
    const texts = [...this.#texts];
    // A region inside another says the same twice.
    const isPart = (/** @type {string} */ text) =>
      texts.some((other) => other !== text && other.includes(text));
    return texts.filter((text) => !isPart(text));
  }

  /** @param {Element} region @param {boolean} written */
  #news(region, written) {
    const [before, text] = [this.#said.get(region) ?? "", textOf(region)];
    this.#said.set(region, text);
    if (text && !isRendered(region) && !isVisible(region)) {
      this.#unseen.add(region);
      return "";
    }
    if (!text && written) this.#unseen.add(region);
    // The same error, shown again, is news. Of a list that grows, only the end is.
    if (text === before) return written && text.length <= LONGEST_TOAST ? text : "";
    return before && text.startsWith(`${before} `) ? text.slice(before.length + 1) : text;
  }

  #noticeRevealed() {
    for (const region of this.#unseen) {
      if (!dom.connected(region) || !isVisible(region)) continue;
      this.#unseen.delete(region);
      this.#keep(textOf(region));
    }
  }

  /** @param {string} text */
  #keep(text) {
    if (text) this.#texts.add(text);
    if (this.#texts.size > MOST_KEPT) this.#texts.delete([...this.#texts][0]);
  }
}

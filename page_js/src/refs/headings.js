// @ts-nocheck
// Which heading an element comes under. It says whose details a pane shows.

import * as dom from "../dom/dom.js";

const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";
const TITLES = `${HEADING},header,hgroup,div:is([class*=head],[class*=title])`;
// Such a heading tells how things stand, and not what they are about.
const REPORTS =
  "[aria-live],[role=status],[role=alert]," +
  ["status", "result", "message", "count", "greet"].map((word) => `[id*=${word}],[class*=${word}]`);
const STANDS_APART = "main,nav,aside,dialog,search,[role=navigation],[role=tablist],[role$=dialog]";

/** Of the page as it is at one moment. */
export class Headings {
  /** @type {Map<Node, Map<Element, string>>} */
  byParent = new Map();

  /** @param {(nodes: Node[]) => string} textOf */
  constructor(textOf) {
    this.textOf = textOf;
  }

  /** @param {Element} element @param {string} above its parent's @returns {string} */
  over(element, above, tag = dom.tagOf(element)) {
    if (tag === "tr" || tag === "td" || tag === "li") return above;
    if (dom.matches(element, STANDS_APART)) return "";
    if (!dom.previousElement(element)) return above;
    const parent = dom.parentNode(element);
    if (!this.byParent.has(parent)) this.byParent.set(parent, this.among(parent));
    return this.byParent.get(parent).get(element) ?? above;
  }

  /** @param {Node} parent @returns {Map<Element, string>} the last heading before each child */
  among(parent) {
    const found = new Map();
    let last;
    for (const sibling of dom.childElements(parent)) {
      if (last) found.set(sibling, last);
      if (!dom.matches(sibling, TITLES)) continue;
      const title = dom.matches(sibling, HEADING) ? sibling : sibling.querySelector(HEADING);
      if (title && !dom.matches(title, REPORTS)) last = this.textOf([title]);
    }
    return found;
  }
}

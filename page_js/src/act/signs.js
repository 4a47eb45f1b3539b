// What a person sees at a glance after an action, though nothing announces it: a dialog or a list
// that has opened, and fields that are marked as wrong.

import * as dom from "../dom/dom.js";
import { isVisible } from "../dom/elements.js";
import { accessibleName } from "../dom/names.js";
import { roleOf } from "../dom/roles.js";
import { oneLine, truncate } from "../dom/text.js";
import { readableText } from "../dom/wording.js";

const POPUP = "dialog,[role=dialog],[role=alertdialog],[role=menu],[role=listbox]";
const INVALID = "[aria-invalid=true]";
const LONGEST_NAME = 80;
const MOST_LOOKED_AT = 100;

/** @param {Node[]} trees @param {string} css @returns {Element[]} */
const showing = (trees, css) =>
  trees
    .flatMap((tree) => [...dom.call(tree, "querySelectorAll", css)])
    .slice(-MOST_LOOKED_AT)
    .filter(isVisible);

/** @param {Element} element @returns {string} its role and its name, or how a dialog begins */
function described(element) {
  const role = roleOf(element);
  const begins = () => (role.endsWith("dialog") ? readableText(element, LONGEST_NAME) : "");
  const name = truncate(oneLine(accessibleName(element, role) || begins()), LONGEST_NAME);
  return name ? `${role} ${JSON.stringify(name)}` : role;
}

/** @returns {string[]} of a page that has just loaded */
export const invalidFields = () => showing([document], INVALID).map(described);

export class Signs {
  #trees;
  #before;

  /** @param {Node[]} trees the document, and the shadow roots and frames in it */
  constructor(trees) {
    this.#trees = trees;
    this.#before = new Set(showing(trees, `${POPUP},${INVALID}`));
  }

  /** Those that show now and did not at first. */
  fresh() {
    const found = showing(this.#trees, `${POPUP},${INVALID}`).filter((at) => !this.#before.has(at));
    const those = (/** @type {string} */ css) =>
      found.filter((at) => dom.matches(at, css)).map(described);
    return { opened: those(POPUP), invalidFields: those(INVALID) };
  }
}

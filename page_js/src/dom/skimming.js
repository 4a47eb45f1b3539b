// A search of a very long list passes by the rows that cannot match. It asks for no style, which is
// most of the cost of reading a row, and so errs towards reading.

import * as dom from "./dom.js";
import { plainRole } from "./roles.js";
import { fold, unpointed } from "./text.js";

/** This many children of an element are always read. */
export const ALWAYS_READ = 500;

/** What these say is not all in their markup. */
const SAYS_MORE = /^(input|select|textarea|label|summary|canvas|embed|object|i?frame)$/;
const REFERS = /^aria-(labelledby|rowcount|setsize|colspan|rowspan)$/;
/** Words of a snapshot's line that the page need not have written. */
const OUR_WORDS = fold(
  "generic group text focused hidden checked mixed pressed selected expanded collapsed disabled " +
    "required readonly invalid spans columns rows holds about true",
);

/** @param {string} text @returns {string} folded, with no spaces and no marks of drawing */
export const squeezed = (text) =>
  /[^ -~]/.test(text)
    ? unpointed(fold(text)).replace(/[ ~^_]/g, "")
    : text.replace(/[ ~^_]/g, "").toUpperCase();

/** @param {string} text @param {string} wanted both squeezed @returns {boolean} */
export function endsInStartOf(text, wanted) {
  let at = text.indexOf(wanted[0], text.length - wanted.length + 1);
  while (at >= 0 && !wanted.startsWith(text.slice(at))) at = text.indexOf(wanted[0], at + 1);
  return at >= 0;
}

/** @param {Element} row @param {string} wanted squeezed @returns {boolean} if it may begin there */
export function mayBegin(row, wanted) {
  let may = false;
  dom.walk(row, {
    done: () => may,
    enter: (_, tag) => void (may = tag === "input" || tag === "textarea"),
    text(node) {
      const text = squeezed(node.data);
      may = text.includes(wanted) || endsInStartOf(text, wanted);
    },
  });
  return may;
}

/** @param {string[]} words @returns {string[]} those by which a row can be passed by, squeezed */
export const tellingWords = (words) =>
  words.map(squeezed).filter((word) => !OUR_WORDS.includes(word));

/** @param {Element} row @param {string[]} words squeezed @returns {boolean} if it may have all */
export function mayHold(row, words) {
  let [text, markup, unknown] = ["", "", false];
  dom.walk(row, {
    done: () => unknown,
    text: (node) => (text += node.data),
    enter(element, tag) {
      unknown = SAYS_MORE.test(tag);
      markup += tag + plainRole(element, tag);
      for (const name of dom.hasAttrs(element) ? dom.attrNames(element) : []) {
        unknown ||= REFERS.test(name);
        markup += dom.attr(element, name);
      }
    },
  });
  const all = unknown ? "" : squeezed(text + markup);
  return unknown || words.every((word) => all.includes(word));
}

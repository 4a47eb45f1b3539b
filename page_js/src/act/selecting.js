// Selects a phrase, and tells what an action has left selected.

import { appearanceOf, concealmentOf } from "../dom/appearance.js";
import * as dom from "../dom/dom.js";
import { isInert } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { isEditor } from "../dom/roles.js";
import { isSecret } from "../dom/secrets.js";
import { neverShown, normalize, runsOn, shownChildren, truncate } from "../dom/text.js";
import * as targets from "../refs/targets.js";

const LONGEST_QUOTE = 200;

/** @param {?Element} element @returns {element is HTMLInputElement} */
const holdsText = (element) => typeof (element && dom.get(element, "selectionStart")) === "number";

/** @returns {string} what is selected where the focus is; never a secret */
function selectedText() {
  const active = dom.active();
  if (active && isSecret(active)) return "";
  const text = holdsText(active)
    ? active.value.slice(active.selectionStart ?? 0, active.selectionEnd ?? 0)
    : String(dom.windowOf(active ?? document).getSelection());
  return truncate(text, LONGEST_QUOTE);
}

/** What was selected when the action began, or what its own reply quotes. */
let known = "";

export function noteSelection() {
  known = selectedText();
}

/** @returns {?string} what is selected, if that is news */
export function newSelection() {
  const text = selectedText();
  return text.trim() && text !== known ? text : null;
}

/** @param {Element} root @returns its text, and where in that each node's starts */
function textsIn(root) {
  let text = "";
  /** @type {Array<[Text | HTMLInputElement, number]>} */
  const starts = [];
  /** @type {import("../dom/appearance.js").Appearance[]} */
  const looks = [];
  dom.walk(root, {
    enter(/** @type {Element} */ element, /** @type {string} */ tag) {
      const look = appearanceOf(element, looks.at(-1), tag);
      if (look.display === "none" || neverShown(tag) || tag === "select") return false;
      if (holdsText(element) && look.visibility === "visible" && !isSecret(element)) {
        starts.push([element, text.length + 1]);
        text += `\0${element.value}\0`;
      }
      if (tag === "br" || !runsOn(look.display)) text += "\n";
      looks.push(look);
      return shownChildren(element, look, tag);
    },
    leave() {
      if (!runsOn(looks.pop()?.display ?? "")) text += "\n";
    },
    text(/** @type {Text} */ node) {
      const look = looks[looks.length - 1];
      if (look.visibility !== "visible" || look.webkitTextSecurity.match(/^[^n]/)) return;
      if (node.data.trim() && concealmentOf(node, look)) return;
      starts.push([node, text.length]);
      text += node.data;
    },
  });
  return { text, starts };
}

/** @param {string} phrase @returns {string} a pattern that is blind to spacing and typography */
const patternOf = (phrase) =>
  [...normalize(phrase)]
    .map((sign) => {
      if (/['‘’]/.test(sign)) return "['‘’]";
      if (/["“”]/.test(sign)) return '["“”]';
      return sign === " " ? "\\s+" : sign.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    })
    .join("[\\xad\\u200b-\\u200f\\ufe0f\\ufeff]*");

/** @param {{target?: any, text: string, occurrence: number}} args */
export function* selectText({ target, text: phrase, occurrence }) {
  const { element: root = dom.body(), reResolved } = target ? targets.pick(target) : {};
  const { text, starts } = textsIn(root);
  const all = (/** @type {string} */ flags) => [...text.matchAll(RegExp(patternOf(phrase), flags))];
  const exact = normalize(phrase) ? all("gu") : [];
  const hits = exact.length || !normalize(phrase) ? exact : all("giu");
  const hit = hits[occurrence];
  if (!hit) {
    const message = hits.length
      ? `The text shows ${hits.length} times, counted from 0. Give a lower nth.`
      : "That text does not show there. Read the page, and give the words as they stand.";
    throw new Fault("no_match", message, { matches: hits.length });
  }
  const [from, to] = [hit.index, hit.index + hit[0].length];
  const [first, firstAt] = starts.findLast(([, at]) => at <= from) ?? starts[0];
  const [last, lastAt] = starts.findLast(([, at]) => at < to) ?? starts[0];
  const holder = /** @type {Element} */ (first.nodeType === 1 ? first : dom.parent(first));
  if (isInert(holder)) {
    throw new Fault("inert", "That text is inert or behind a dialog. Close the dialog first.");
  }
  dom.call(holder, "scrollIntoView", { block: "nearest", behavior: "instant" });
  // Keys go where the focus is, so it must not stay in another field.
  const editor = holdsText(holder) ? holder : dom.closest(holder, isEditor);
  if (editor) dom.call(editor, "focus");
  else if (dom.active()) dom.call(/** @type {Element} */ (dom.active()), "blur");
  yield;
  const selection = dom.windowOf(holder).getSelection();
  if (holdsText(holder)) holder.setSelectionRange(from - firstAt, to - firstAt);
  else selection?.setBaseAndExtent(first, from - firstAt, last, to - lastAt);
  // A hidden tab tells an editor only at its next frame, which never comes.
  dom.call(dom.documentOf(holder), "dispatchEvent", new Event("selectionchange"));
  yield;
  const selected = holdsText(holder) ? selectedText() : truncate(`${selection}`, LONGEST_QUOTE);
  if (!selected) {
    const message = "The page does not let that text be selected, or took the selection away.";
    throw new Fault("not_selected", `${message} Read it with read_page instead.`);
  }
  noteSelection();
  return { selected, matches: hits.length, editable: !!editor, reResolved };
}

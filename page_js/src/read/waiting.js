// @ts-nocheck
// One look at whether an element or a text is there, or the page is at work. The server waits.

import { documentId } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { describe, isDrawn, isVisible } from "../dom/elements.js";
import { digest, normalize, visibleText } from "../dom/text.js";
import { readableText } from "../dom/wording.js";
import * as targets from "../refs/targets.js";

const CONTEXT = 60;

/** @param {Target} target @returns {{elements: Element[], staleRef?: string}} */
function present(target) {
  try {
    return targets.find({ ...target, anyPane: true });
  } catch (error) {
    if (error.code !== "stale_ref") throw error;
    return { elements: [], staleRef: target.value };
  }
}

export const selectorPresence = ({ target }) => {
  const { elements, staleRef, reResolved } = present(target);
  const visible = elements.filter(isVisible);
  return {
    count: elements.length,
    visible: visible.length,
    first: describe(visible[0] ?? elements[0], target.verbose),
    staleRef,
    reResolved: reResolved || undefined,
  };
};

/** A regular expression cannot be stopped once it runs in a tab, so the server gets the text. */
export const textPresence = ({ target, texts, caseSensitive, sendText }) => {
  const scope = target ? present(target).elements : [dom.body()].filter(Boolean);
  const shown = scope.filter((at) => at === dom.body() || isDrawn(at));
  const whole = shown.map((at) => readableText(at)).join("\n\n");
  const text = normalize(whole);
  const seen = { scopeMatches: target ? scope.length : null, textLength: whole.length };
  for (const matched of texts) {
    // The marks of raised and struck text may be given or not.
    const signs = [...normalize(matched)].map((s) => s.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
    const literal = signs.join(/~~|[\^_]/.test(text) ? "(?:~~|[_^])?" : "");
    const hit = new RegExp(literal, caseSensitive ? "" : "i").exec(text);
    if (!hit) continue;
    const end = hit.index + hit[0].length + CONTEXT;
    return { ...seen, matched, context: text.slice(Math.max(0, hit.index - CONTEXT), end) };
  }
  return sendText ? { ...seen, text: whole.replace(/\xa0/g, " ") } : seen;
};

// One look at whether a page is at work. The server does the waiting.

const GAUGES = "progress,[role=progressbar]";
const NAMED_SPINNER = /spinner|throbber|(^|[\s_-])loader(\s|$)/i;
const NAMED_LOADING = /spin|rotat|load|skeleton|shimmer|placeholder|progress/i;
const SAYS_LOADING = /^\s*(loading|(loading|saving|searching|please wait).{0,30}(…|\.\.\.))\s*$/im;

/** @param {Element} gauge @returns {?string} null if it shows only that something is going on */
const progressOf = (gauge) => dom.attr(gauge, "aria-valuenow") ?? dom.attr(gauge, "value");

/** @param {Element} root @param {Element[]} inside @returns {boolean} */
function spins(root, inside) {
  const named = (element, name) => name.test(dom.attr(element, "class") ?? "");
  const still = (element) => named(element, NAMED_SPINNER) && !visibleText(element, 0).trim();
  if (inside.some((element) => still(element) && isVisible(element))) return true;
  const trees = [dom.call(root, "getRootNode"), ...inside.map(dom.treeIn).filter(Boolean)];
  return trees
    .flatMap((tree) => dom.call(tree, "getAnimations"))
    .filter(({ effect, playState }) => effect?.target && playState === "running")
    .filter(({ effect }) => effect.getTiming().iterations === Infinity)
    .filter(({ effect: { target } }) => dom.contains(root, target) && isVisible(target))
    .some(
      ({ effect, animationName = "" }) =>
        NAMED_LOADING.test(animationName) ||
        named(effect.target, NAMED_LOADING) ||
        effect.getKeyframes().some((frame) => /rotate\((360deg|1turn)/.test(frame.transform)),
    );
}

/** @param {{target?: Target}} args @returns {{digest: string, undrawn: boolean, busy: ?string}} */
export const activity = ({ target }) => {
  const roots = (target ? targets.all(target) : [dom.body()]).filter(Boolean).filter(isDrawn);
  const text = roots.map((at) => visibleText(at)).join("\n");
  const inside = roots.map((root) => [root, ...dom.query("*", root)]);
  const those = (css) => inside.flat().filter((element) => dom.matches(element, css));
  const gauges = those(GAUGES).filter(isVisible);
  const signs = {
    "aria-busy": () =>
      those("[aria-busy=true]").some(isDrawn) ||
      roots.some((root) => dom.closest(root, "[aria-busy=true]", dom.above)),
    "a progress bar": () => gauges.some((gauge) => progressOf(gauge) === null),
    "a spinner": () => roots.some((root, i) => spins(root, inside[i])),
    "a line that says so": () => SAYS_LOADING.test(text),
  };
  return {
    // A bar that has a value may be a quota, and stay for good. It counts while it moves.
    digest: digest([documentId, text, ...gauges.map(progressOf)].join()),
    undrawn: !text.trim() && !those("input,img,canvas,iframe").length && hasScripts(),
    busy: Object.keys(signs).find((sign) => signs[sign]()) ?? null,
  };
};

const hasScripts = () => dom.get(document, "scripts").length > 0;

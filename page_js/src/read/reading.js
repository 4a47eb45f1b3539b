// @ts-nocheck
// Which region of a page is read, and where the next part of it starts.

import * as dom from "../dom/dom.js";
import { isDrawn, isVisible, modalDialog } from "../dom/elements.js";
import * as frames from "../dom/frames.js";
import { oneLine, truncate } from "../dom/text.js";
import { Wording, readableText } from "../dom/wording.js";
import * as refs from "../refs/refs.js";
import * as targets from "../refs/targets.js";
import { coveringDialog } from "./dialogs.js";
import { omissionsOf } from "./omissions.js";
import { Blocks, Prose } from "./prose.js";

const KEPT_READINGS = 16;
const MOST_ALERTS = 3;
const FIRST_WORDS = 200;

/**
 * Where each block of a recent reading starts. A cursor names one, so that it keeps its place
 * whatever changes above it.
 * @type {Map<string, {root: WeakRef<Element>, region: string, marks: object[]}>}
 */
const readings = new Map();

/** @param {Node} node @returns {string} enough to know it by, once it has been redrawn */
const wordsOf = (node) =>
  dom.get(node, "nodeName") + dom.get(node, "textContent").slice(0, FIRST_WORDS);

/** @returns {{root: ?Element, region: string, alerts?: string[]}} */
function usualRegion() {
  const modal = modalDialog(document) ?? coveringDialog();
  if (modal) return { root: modal, region: "modal" };
  const found = dom.query("main,[role=main],[role=alert]");
  const those = (css) => found.filter((at) => !dom.frameOf(at) && dom.matches(at, css));
  const textOf = (element) => (isDrawn(element) ? oneLine(readableText(element, 300)) : "");
  const [main, ...others] = those("main,[role=main]").filter(textOf);
  if (!main || !others.every((other) => dom.contains(main, other))) {
    return { root: dom.body(), region: "page" };
  }
  const outside = those("[role=alert]").filter((at) => !dom.contains(main, at) && isVisible(at));
  const alerts = outside.map((alert) => truncate(textOf(alert), 300)).filter(Boolean);
  return { root: main, region: "main", alerts: alerts.slice(0, MOST_ALERTS) };
}

/** @returns {?Node} the mark's node, or else the only one that reads as it did */
function nodeAt({ node: kept, words }, root) {
  const node = kept.deref();
  const stands = node && dom.connected(node) && dom.contains(root, node);
  if (stands && wordsOf(node) === words) return node;
  const twins = [];
  const note = (at) => {
    if (words.startsWith(dom.get(at, "nodeName")) && wordsOf(at) === words) twins.push(at);
  };
  dom.walk(root, { enter: note, text: note, done: () => twins.length > 1 });
  if (twins.length === 1) return twins[0];
  return stands ? node : null;
}

/** @returns {?object} the region of an earlier reading, and the block of it to start from */
function resumed({ reading, block }, target) {
  const { marks, region, root: kept } = readings.get(reading) ?? {};
  if (!marks?.[block]) return null;
  let root = kept.deref();
  if (!root || !dom.connected(root)) {
    root = target ? targets.all(target)[0] : usualRegion().root;
  }
  const node = root && isDrawn(root) && nodeAt(marks[block], root);
  return node ? { root, region, start: { ...marks[block], node } } : null;
}

/** @returns {?string} */
function markdownAlternate() {
  const types = '[type^="text/markdown"],[type^="text/x-markdown"]';
  const link = dom.call(document, "querySelector", `link[rel~=alternate][href]:is(${types})`);
  return link && link.href.length <= 2000 ? link.href : null;
}

/** @param {Piece} piece @returns {any} in the form that core reads */
function factOf({ text, style, link, control }) {
  if (control) return { ...control, element: undefined };
  if (text === undefined) return null;
  return link || style ? [text, style?.name ?? "", link?.ref ?? 0] : text;
}

/** @param {{target?: Target, from?: {reading: string, block: number}, budget: number}} args */
export const prose = ({ target, from, budget, numbering, ...options }) => {
  const scope = target && !from ? targets.pick(target) : null;
  // A reading that this document does not know may be of a frame of another origin.
  const strange = target && from && !readings.has(from.reading);
  frames.follow(strange ? targets.all(target)[0] : scope?.element);
  const chosen = scope && { root: scope.element, region: "scope" };
  const place = from ? resumed(from, target) : (chosen ?? usualRegion());
  if (!place) return null;
  const { root, region, start, alerts } = place;
  const path = [];
  for (let at = start?.node; at && path.at(-1) !== root; at = dom.above(at)) path.push(at);
  const gathered = new Blocks(budget);
  const wording = new Wording(options.includeHidden);
  if (root && isDrawn(root)) dom.walk(root, new Prose(gathered, start, path, wording));
  gathered.flush();
  const blocks = gathered.all;
  const told = blocks.flatMap(({ pieces }) => pieces.map(({ link, control }) => link ?? control));
  const shown = [...new Set(told)].filter((each) => each?.element);
  const issued = refs.issue(
    shown.map(({ element }) => ({ element })),
    numbering,
  );
  shown.forEach((each, i) => (each.ref = issued.numbers[i]));
  const reading = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  const marks = blocks.map(({ node, offset, kind, kept, spans }) => {
    return { node: new WeakRef(node), words: wordsOf(node), offset, kind, kept, spans };
  });
  if (root) readings.set(reading, { root: new WeakRef(root), region, marks });
  if (readings.size > KEPT_READINGS) readings.delete(readings.keys().next().value);
  return {
    blocks: blocks.map((b) => [b.kind, b.pieces.map(factOf), b.detail, b.nest, b.kept]),
    stopped: gathered.full,
    omitted: omissionsOf(wording, options),
    reading,
    region,
    alerts,
    alternate: from ? null : markdownAlternate(),
    scope: scope && { matched: scope.matches, reResolved: scope.reResolved },
    table: issued.table,
  };
};

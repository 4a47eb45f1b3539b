// Hands files to a page: to a file input, to the one that a button opens, or to a drop zone.

import * as dom from "../dom/dom.js";
import { isDisabled } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { pathOf } from "../dom/geometry.js";
import * as targets from "../refs/targets.js";
import { builtFilesHaveEntries, dragOnto, dropOnto, transferOf } from "./drops.js";
import * as editing from "./editing.js";
import { notify } from "./events.js";
import * as fields from "./fields.js";
import * as pointer from "./pointer.js";

const FILE_INPUT = "input[type=file]";
const BUTTON = "button,a,input[type=button],[role=button],[role=menuitem]";
/** Where a driver leaves the input of a chooser that is in no document. */
const CHOSEN = Symbol.for("arc-control.chosen");
const LISTENS_MS = 15_000;

/**
 * @typedef {object} Upload
 * @property {Element} element
 * @property {number} count
 * @property {?HTMLInputElement} input
 * @property {Uint8Array<ArrayBuffer>[][]} parts of each file
 * @property {AbortController} listening
 * @property {boolean} answered whether the page has changed since the drop
 * @property {boolean} named whether it has shown the name of a dropped file since
 */

/** @typedef {{name: string, type: string, lastModified: number}} Described */
/** @import { Taker } from "./drops.js" */

/** @type {?Upload} */
let upload = null;

function current() {
  if (upload) return upload;
  throw new Fault("document_changed", "The tab navigated, so nothing was uploaded.");
}

/** @param {HTMLInputElement} input @param {number} count @param {object} [details] */
function refuseUnfit(input, count, details = {}) {
  if (isDisabled(input)) fields.refuseUnusable(input, details);
  if (input.webkitdirectory || (count > 1 && !input.multiple)) {
    const takes = input.webkitdirectory ? "a folder, not files" : "one file at a time";
    throw new Fault("files_refused", `This input takes ${takes}.`, details);
  }
}

/** @param {Element} element @returns {?HTMLInputElement} itself, its label's, or its only one */
function inputOf(element) {
  const field = fields.of(element);
  const inputs = dom.matches(field, FILE_INPUT) ? [field] : dom.query(FILE_INPUT, element);
  return inputs.length === 1 ? /** @type {HTMLInputElement} */ (inputs[0]) : null;
}

/** @param {Element} zone @param {string[]} [names] of the files, which the page may come to show */
function watchForAnswer(zone, names = []) {
  const watched = current();
  /** @param {MutationRecord} change @returns {(?string)[]} */
  const written = ({ type, target, addedNodes, attributeName }) => {
    if (attributeName) return [dom.attr(/** @type {Element} */ (target), attributeName)];
    const nodes = type === "childList" ? [...addedNodes] : [target];
    return nodes.map((node) => dom.get(node, "textContent"));
  };
  const observer = new MutationObserver((changes) => {
    watched.answered = true;
    const texts = names.length ? changes.flatMap(written) : [];
    watched.named ||= texts.some((text) => names.some((name) => text?.includes(name)));
    if (watched.named || !names.length) observer.disconnect();
  });
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const root of [dom.documentOf(zone), zone.getRootNode()]) observer.observe(root, everything);
  AbortSignal.timeout(LISTENS_MS).addEventListener("abort", () => observer.disconnect());
}

/** The click is only to find the input. It opens no chooser, sends no form and follows no link. */
function listenForInput(/** @type {Upload} */ waiting) {
  const view = dom.windowOf(waiting.element);
  const signal = AbortSignal.any([waiting.listening.signal, AbortSignal.timeout(LISTENS_MS)]);
  const options = { capture: true, signal };
  /** @param {Event} event */
  const clicked = (event) => {
    const [target] = /** @type {HTMLInputElement[]} */ (pathOf(event));
    if (dom.nodeType(target) !== 1 || !dom.matches(target, FILE_INPUT)) return;
    event.preventDefault();
    waiting.input = target;
  };
  /** @param {Event} event */
  const withhold = (event) => (event.preventDefault(), event.stopImmediatePropagation());
  view.addEventListener("click", clicked, options);
  view.addEventListener("submit", withhold, options);
  view.navigation?.addEventListener("navigate", withhold, options);
}

/** @param {{target: any, count: number}} args */
export function* beginUpload({ target, count }) {
  endUpload();
  const { element, matches, reResolved } = targets.pick(target);
  const input = inputOf(element);
  if (input) refuseUnfit(input, count, { matches });
  else fields.refuseUnusable(element, { matches });
  const listening = new AbortController();
  upload = { element, count, input, parts: [], listening, answered: false, named: false };
  const found = { matches, reResolved, tag: pointer.tagOf(element), isInput: !!input };
  if (input) return { ...found, accept: input.accept || undefined };
  const taker = yield* dragOnto(element, [new File([], "file")], "dragleave");
  const isButton = !!dom.closest(element, BUTTON);
  const isField = dom.matches(fields.of(element), "input,select") || editing.kindOf(element);
  const clicks = isButton || (!isField && taker !== "element");
  if (clicks) listenForInput(upload);
  const takes = taker === "element" || !isField;
  return { ...found, clicks, taker: takes ? taker : null, hasEntries: builtFilesHaveEntries() };
}

export function uploadState() {
  const { input, answered, named } = current();
  return { hasInput: !!input, accept: input?.accept ?? "", answered, named };
}

export function* dropFiles() {
  return yield* dropOnto(current().element, watchForAnswer);
}

/** @param {{mark: string}} args @returns {boolean} whether a driver can find it by that */
export function markFileInput({ mark }) {
  const { input, count, listening } = current();
  listening.abort();
  if (!input) return false;
  refuseUnfit(input, count);
  if (input.isConnected) input.setAttribute(mark, "");
  return input.isConnected;
}

export function stopListeningForInput() {
  current().listening.abort();
}

/** @param {{index: number, base64: string}} args */
export function addUploadPart({ index, base64 }) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  (current().parts[index] ??= []).push(bytes);
}

/** @param {{files: Described[], drops: boolean}} args @returns {Generator<undefined, Taker>} */
export function* deliverFiles({ files, drops }) {
  const { element, count, input: known, parts } = current();
  const built = files.map(({ name, ...more }, index) => new File(parts[index] ?? [], name, more));
  parts.length = 0;
  const names = files.map(({ name }) => name);
  if (drops) return yield* dragOnto(element, built, "drop", (at) => watchForAnswer(at, names));
  const input = known ?? Reflect.get(globalThis, CHOSEN);
  refuseUnfit(input, count);
  input.files = transferOf(built).files;
  notify(input, "input");
  notify(input, "change");
  return "element";
}

function endUpload() {
  upload?.listening.abort();
  upload = null;
  Reflect.deleteProperty(globalThis, CHOSEN);
}

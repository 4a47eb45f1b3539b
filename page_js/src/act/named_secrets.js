// Keeps named secrets and the agent's scripts apart, and each secret to the field approved for it.

import * as dom from "../dom/dom.js";
import { isRendered } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { exempt } from "../dom/guardrails.js";
import { isMasked, takesSecret } from "../dom/secrets.js";
import { visibleText } from "../dom/text.js";
import * as targets from "../refs/targets.js";
import * as fields from "./fields.js";

const SCRIPTED = "arc-control-scripted";
const ENTRUSTED = "arc-control-entrusted";

// Taken before any script of the agent's can have replaced them.
const { addEventListener, dispatchEvent } = EventTarget.prototype;
const [Question, { apply }] = [Event, Reflect];

/** @type {?{token: string, field: Element, origin: string}} */
let approved = null;

/** @param {string} message */
const refusal = (message) =>
  new Fault("blocked", message, { blocked: true, rule: "named_secrets" });

/**
 * @param {Window} view
 * @returns {Document[]} its own, and those around it or that opened it whose scripts can reach it
 */
function kinOf(view) {
  const views = new Set([view]);
  for (const each of views) {
    for (const other of [each.parent, each.opener]) if (other) views.add(other);
  }
  return [...views].flatMap((each) => {
    try {
      return [each.document];
    } catch {
      return [];
    }
  });
}

/** @param {Event} event */
const confirm = (event) => event.preventDefault();

/**
 * A mark is a listener, since every world and every server can ask one, and none can remove it.
 * @param {Window} view @param {string} name
 */
function mark(view, name) {
  for (const each of kinOf(view)) apply(addEventListener, each, [name, confirm]);
}

/** @param {Window} view @param {string} name @returns {boolean} */
const isMarked = (view, name) =>
  kinOf(view).some((at) => !apply(dispatchEvent, at, [new Question(name, { cancelable: true })]));

/** @param {Window} view */
function requireUnscripted(view) {
  if (!isMarked(view, SCRIPTED)) return;
  const cause = "execute_javascript has run in this page or its opener, and could read a secret.";
  throw refusal(`${cause} Call reload_tab, and fill the form without a script.`);
}

/** Call before a script of the agent's runs in this document. */
export const admitScript = () => {
  if (isMarked(window, ENTRUSTED)) {
    const cause = "This page was given a named secret, so no script may run in it.";
    throw refusal(`${cause} Use the other tools, or call reload_tab.`);
  }
  mark(window, SCRIPTED);
};

/** @param {Element} field */
function requireFit(field) {
  requireUnscripted(dom.windowOf(field));
  if (takesSecret(field)) return;
  throw refusal("A named secret goes only into a field for a password, a code or a card.");
}

/** @param {{target: any, token: string}} args @returns {string} the origin of the field's frame */
export const secretField = ({ target, token }) => {
  requireUnscripted(window);
  const field = fields.toWrite(targets.pick(target).element);
  requireFit(field);
  approved = { token, field, origin: dom.windowOf(field).origin };
  return approved.origin;
};

/**
 * Runs the steps that fill a field. With `token`, the value is a named secret.
 * @template T
 * @param {Element} field @param {string | undefined} token @param {Generator<any, T>} steps
 * @returns {Generator<any, T>}
 */
export function* entrusting(field, token, steps) {
  if (!token) return yield* steps;
  const same = approved?.token === token && fields.successor(approved.field) === field;
  // A field can be moved to another frame.
  if (!same || dom.windowOf(field).origin !== approved?.origin) {
    throw new Fault("document_changed", "The page changed, so nothing was typed. Look at it.");
  }
  requireFit(field);
  mark(dom.windowOf(field), ENTRUSTED);
  exempt(field);
  try {
    return yield* steps;
  } finally {
    exempt(null);
  }
}

/** @returns {string} what could be read in a picture of this document */
export const legibleText = () => {
  const all = /** @type {HTMLInputElement[]} */ (dom.query("input,textarea"));
  const legible = all.filter((at) => isRendered(at) && !isMasked(at));
  return [visibleText(dom.body()), ...legible.map((field) => field.value)].join("\n");
};

// @ts-nocheck
// Runs a named operation and answers with an envelope, because Arc answers a throw with nothing.

import * as animations from "./act/animations.js";
import { downloadsAsked } from "./act/downloads.js";
import { concludeSubmission, forgetSubmission, headingFor, isLeaving } from "./act/navigation.js";
import { failingStatus } from "./act/navigation.js";
import { borrowFocus } from "./act/users-caret.js";
import { beginAction, beginCall, documentId } from "./dom/context.js";
import { awaitsFrame } from "./dom/drawing.js";
import { Fault, faultOf } from "./dom/fault.js";
import { admit } from "./dom/guardrails.js";
import { fetchFrom } from "./dom/listeners.js";
import { notePasswords, secretParameters } from "./dom/secrets.js";
import * as refs from "./refs/refs.js";
import { showsPdf } from "./read/pdf.js";

/**
 * @typedef {object} Request
 * @property {string} id
 * @property {string} op
 * @property {object} args
 * @property {boolean} acts
 * @property {?string} origin an address on the only origin on which to run; `*` is any but a file
 * @property {?string} originRule the variable that limits origins, if one does
 * @property {boolean} protectSecrets
 * @property {?string} document the only document in which to run
 */

/** @typedef {Record<string, (args: any, script: any) => unknown>} Operations */

const REMEMBERED_CALLS = 16;
const MICROTASKS_PER_PAUSE = 40;
const GIVES_VALUE = /^(fill|secretField|setField|type|selectOption|readyForText)$/;
const MAY_LEAVE = new Set(["click", "pressKey", "submitFields"]);

/** @param {string} name read past any element whose name shadows it */
const ofDocument = (name) => Reflect.get(Document.prototype, name, document);

/** The latest calls, with the reply of each that acted. @type {Map<string, ?(string|string[])>} */
const calls = new Map();

/** @param {{seen?: string}} args @returns {boolean} whether that call reached this document */
export const ping = (args) => calls.has(args.seen);

/** Ends the present action's use of the focus. @type {?() => void} */
let returnFocus = null;

/** @param {Operations} ops @param {Request} request @param {?Function} script */
function perform(ops, request, script) {
  admit(request);
  if (request.document && request.document !== documentId) {
    throw new Fault("document_changed", "The tab navigated during the call. Look at the page.");
  }
  // Real input submits a form between two calls.
  if (request.op !== "resume") forgetSubmission();
  beginCall(request.args);
  if (request.op !== "outcome") refs.beginCall(request.args.actedRef);
  if (request.args.target) request.args.target.takesText = GIVES_VALUE.test(request.op);
  if (request.args.surveyedOn) fetchFrom(request.args.surveyedOn);
  if (request.op !== "ping") animations.finish(request.args.real === true);
  if (request.acts) {
    beginAction();
    notePasswords();
    if (request.args.usersTab) returnFocus = borrowFocus(request.op, request.args);
  }
  return ops[request.op](request.args, script);
}

/** @param {object} outcome @returns {string} */
const envelope = (outcome) =>
  JSON.stringify({
    ...outcome,
    url: location.href,
    title: ofDocument("title"),
    ready: ofDocument("readyState"),
    document: documentId,
    leaving: isLeaving(),
    httpStatus: failingStatus(),
    awaitsFrame: awaitsFrame() || undefined,
    secretParameters: secretParameters([location.href, headingFor]),
    downloads: downloadsAsked(),
    pdf: showsPdf() || undefined,
  });

/** @param {object} outcome @returns {string} */
function conclude(outcome) {
  returnFocus?.();
  returnFocus = null;
  concludeSubmission();
  try {
    return envelope({ ...outcome, refChanges: refs.concludeCall() });
  } catch (error) {
    return envelope({ fault: faultOf(error) });
  }
}

/** The latest operation that ran in steps. @type {{id?: string, outcome?: object}} */
let stepped = {};

/**
 * Between a person's events the page runs its microtasks, which is when frameworks draw. So an
 * operation may be a generator, and each `yield` is such a pause. Chromium runs microtasks before
 * it reads a script's result, by when the array holds the real envelope.
 * @param {Request} request @param {Generator} steps @returns {string[]}
 */
function inSteps({ id, op, args }, steps) {
  const message = "The action began, but its outcome was lost. Look at the page.";
  const unfinished = envelope({ fault: { code: "unfinished", message, details: { id } } });
  const reply = [];
  let outcome;
  /** @returns {boolean} whether steps are left */
  const advance = () => {
    if (outcome) return false;
    try {
      const step = steps.next();
      if (!step.done) return true;
      outcome = { value: step.value };
    } catch (error) {
      outcome = { fault: faultOf(error) };
    }
    stepped = { id, outcome };
    Object.defineProperty(reply, 0, { value: conclude(outcome) });
    return false;
  };
  // A browser that reads earlier must ask again. By then an operation that leaves the page has
  // taken its outcome along, so that kind is finished on the spot, with no pauses.
  const readEarly = () => {
    if (!(MAY_LEAVE.has(op) || args.submit)) return unfinished;
    while (advance());
    return reply[0];
  };
  Object.defineProperty(reply, 0, { get: readEarly, enumerable: true, configurable: true });
  (async () => {
    while (advance()) {
      for (let turn = 0; turn < MICROTASKS_PER_PAUSE; turn++) await null;
    }
  })();
  return reply;
}

/** For a browser that read the array too early. @param {{id: string}} args */
export const outcome = ({ id }) => {
  if (stepped.id !== id) {
    throw new Fault("document_changed", "The action ran and the tab navigated. Look at it.");
  }
  const { value, fault } = stepped.outcome;
  if (fault) throw new Fault(fault.code, fault.message, fault.details);
  return value;
};

/**
 * Text and not an object: the browser's own conversion sorts keys and stops at 100 levels.
 * @param {Operations} ops
 * @param {string} json a Request
 * @param {?Function} script
 * @returns {string|string[]} the envelope as JSON, bare or in an array
 */
export const runOperation = (ops, json, script) => {
  const request = JSON.parse(json);
  let reply = calls.get(request.id);
  if (reply) return reply;
  try {
    const value = perform(ops, request, script);
    const steps = value?.[Symbol.toStringTag] === "Generator";
    reply = steps ? inSteps(request, value) : conclude({ value });
  } catch (error) {
    reply = conclude({ fault: faultOf(error) });
  }
  calls.set(request.id, request.acts ? reply : null);
  // Counted apart, so that a run of polls cannot make the page forget that it has acted.
  const alike = [...calls.keys()].filter((id) => Boolean(calls.get(id)) === request.acts);
  if (alike.length > REMEMBERED_CALLS) calls.delete(alike[0]);
  return reply;
};

// Runs a named operation and answers with an envelope, because Arc answers a throw with nothing.
//
// Each file of this folder is the body of a function that receives `lib`. This one runs first and
// the rest in no promised order, so a file uses another's exports only inside its functions.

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

const LEAVING_MS = 1500;
const REMEMBERED_CALLS = 16;
const MICROTASKS_PER_PAUSE = 40;
const MAY_LEAVE = new Set(["click", "pressKey", "submitFields"]);

/** @type {Object<string, (args: any, script: ?Function) => any>} */
lib.ops = Object.create(null);

/** A failure for the agent: a stable code, the cause and its remedy, and further reply keys. */
lib.Fault = class extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {object} [details]
   */
  constructor(code, message, details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
};

// The same for every server that drives this tab, whichever version of page_js it brought.
lib.documentId = globalThis[Symbol.for("arc-control/document")] ??=
  crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {string} name read past any element whose name shadows it */
const ofDocument = (name) => Reflect.get(Document.prototype, name, document);

let leavingUntil = 0;
/** @type {?Event} */
let submission = null;

/** Note that another document is on its way, so that the next call is not sent into the gap. */
lib.markLeaving = () => {
  leavingUntil = performance.now() + LEAVING_MS;
};

let headingFor = null;
globalThis.navigation?.addEventListener?.("navigate", ({ destination, downloadRequest }) => {
  if (destination.sameDocument || downloadRequest !== null) return;
  headingFor = destination.url;
  lib.markLeaving();
});
// The page's own router took the navigation over.
globalThis.navigation?.addEventListener?.("currententrychange", ({ from }) => {
  if (location.href === headingFor && from.url !== headingFor) leavingUntil = 0;
});
// A step through history may end in this very document.
for (const type of ["popstate", "pageshow"]) addEventListener(type, () => (leavingUntil = 0));
// A form navigates in a later task, too late for the envelope of the call that submitted it.
lib.noteSubmission = (event) => {
  const asked = (name) =>
    event.submitter?.getAttribute(`form${name}`) ?? lib.dom.attr(event.target, name) ?? "";
  const here = !lib.dom.frame(event.target) && /^(_self|_top|)$/.test(asked("target"));
  if (here && asked("method").toLowerCase() !== "dialog") submission = event;
};
addEventListener("submit", lib.noteSubmission, true);

/** The latest calls, with the reply of each that acted. @type {Map<string, ?(string|string[])>} */
const calls = new Map();

/** @param {{seen?: string}} args @returns {boolean} whether that call reached this document */
lib.ops.ping = (args) => calls.has(args.seen);

/**
 * @param {unknown} error
 * @returns {{code: string, message: string, details: object}}
 */
lib.faultOf = (error) => {
  if (error instanceof lib.Fault) {
    return { code: error.code, message: error.message, details: error.details };
  }
  let what;
  try {
    what = error?.message === undefined ? String(error) : `${error.name}: ${error.message}`;
  } catch {
    what = "it threw something that has no text";
  }
  if (what.length > 2000) what = what.slice(0, 2000) + "…";
  return { code: "script_failed", message: `The page script failed: ${what}`, details: {} };
};

/** @param {Request} request @param {?Function} script */
function perform(request, script) {
  lib.admit(request);
  if (request.document && request.document !== lib.documentId) {
    throw new lib.Fault("document_changed", "The tab navigated during the call. Look at the page.");
  }
  submission = null;
  // What is worked out once per call is kept under this.
  lib.turn = {};
  lib.frames.around = request.args.framed ?? null;
  if (request.op !== "ping") lib.animations.finish();
  if (request.acts) {
    lib.actedAt = performance.now();
    lib.notePasswords();
  }
  return lib.ops[request.op](request.args, script);
}

/** @param {object} outcome @returns {string} */
const envelope = (outcome) =>
  JSON.stringify({
    ...outcome,
    url: location.href,
    title: ofDocument("title"),
    ready: ofDocument("readyState"),
    document: lib.documentId,
    leaving: performance.now() < leavingUntil,
  });

/** @param {object} outcome @returns {string} */
function conclude(outcome) {
  if (submission && !submission.defaultPrevented) lib.markLeaving();
  submission = null;
  try {
    return envelope(outcome);
  } catch (error) {
    return envelope({ fault: lib.faultOf(error) });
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
      outcome = { fault: lib.faultOf(error) };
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
lib.ops.outcome = ({ id }) => {
  if (stepped.id !== id) {
    throw new lib.Fault("document_changed", "The action ran and the tab navigated. Look at it.");
  }
  const { value, fault } = stepped.outcome;
  if (fault) throw new lib.Fault(fault.code, fault.message, fault.details);
  return value;
};

/**
 * Text and not an object: the browser's own conversion sorts keys and stops at 100 levels.
 * @param {string} json a Request
 * @param {?Function} script
 * @returns {string|string[]} the envelope as JSON, bare or in an array
 */
lib.call = (json, script) => {
  const request = JSON.parse(json);
  let reply = calls.get(request.id);
  if (reply) return reply;
  try {
    const value = perform(request, script);
    const steps = value?.[Symbol.toStringTag] === "Generator";
    reply = steps ? inSteps(request, value) : conclude({ value });
  } catch (error) {
    reply = conclude({ fault: lib.faultOf(error) });
  }
  calls.set(request.id, request.acts ? reply : null);
  // Counted apart, so that a run of polls cannot make the page forget that it has acted.
  const alike = [...calls.keys()].filter((id) => Boolean(calls.get(id)) === request.acts);
  if (alike.length > REMEMBERED_CALLS) calls.delete(alike[0]);
  return reply;
};

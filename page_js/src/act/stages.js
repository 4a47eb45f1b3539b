// An action that needs the server halfway: for real input, which only the browser can send, or for
// a pause, since a hidden tab's timers are slow.
//
// The action yields what it needs, the server supplies it and calls `resume`, and the action goes
// on where it stopped. So real and synthetic input pass the same checks before and after.

import * as dom from "../dom/dom.js";
import { Fault, faultOf } from "../dom/fault.js";
import { askWitness, listen, witness } from "./witness.js";

/** @typedef {Generator<any, T, any>} Steps @template T */

/**
 * @typedef {object} Action
 * @property {boolean} real whether the server can send real input
 * @property {boolean} onlyReal whether to fail where real input cannot do the job
 * @property {boolean} [takesLinks] whether the server opens a link's new tab itself
 * @property {object} sofar its result, should the page leave or block before it is resumed
 */

const GUARDING_MS = 15_000;
const LONGEST_PAUSE_MS = 640;

/** @type {Action} */
const UNSTAGED = { real: false, onlyReal: false, sofar: {} };

/** The action whose step is running. */
export let action = UNSTAGED;

/** Ends the latest action, which the server may have given up. */
let abandon = () => {};

/** @param {object} facts */
export function reportSoFar(facts) {
  if (action !== UNSTAGED) Object.assign(action.sofar, facts);
}

/**
 * For steps that the page's leaving would leave half done, so that the action must then fail.
 * @template T
 * @param {Steps<T>} steps
 * @returns {Steps<T>}
 */
export function* whole(steps) {
  reportSoFar({ unfinished: true });
  const result = yield* steps;
  reportSoFar({ unfinished: undefined });
  return result;
}

/** @param {(covered?: ?string) => any} step @param {?string} [covered] @returns {Steps<any>} */
function* advance(step, covered) {
  for (let state = step(covered); state; state = step()) {
    if (state.fault) throw new Fault(state.fault.code, state.fault.message, state.fault.details);
    if (state.value) return state.value;
    yield;
  }
  return null;
}

/**
 * Makes an operation of an action. Its value has a `need` for as long as the action is not over.
 * @param {(args: any) => Steps<any>} begin
 * @returns {(args: {token: string} & Omit<Action, "sofar">) => Steps<object>}
 */
export const staged = (begin) => (args) => {
  const { token, real, onlyReal, takesLinks } = args;
  const own = { real, onlyReal, takesLinks, sofar: {} };
  const steps = begin(args);
  const { answers, end } = witness(token, dom.root());
  abandon();
  abandon = () => {
    end();
    steps.return({});
  };
  answers.step = (covered) => {
    action = own;
    try {
      const { done, value } = steps.next(covered);
      // A caller that gives no token knows nothing of resuming.
      if (!done) return value && token ? { value: { ...own.sofar, need: value } } : {};
      end();
      return { value };
    } catch (error) {
      end();
      return { fault: faultOf(error) };
    } finally {
      action = UNSTAGED;
    }
  };
  return advance(answers.step);
};

/**
 * @param {{token: string, covered: ?string}} args `covered`: what kept the pointer from the frame
 * @returns {Steps<?object>} null in any document but the action's own
 */
export const resume = ({ token, covered }) =>
  advance((detail) => askWitness({ token, question: "step", detail }), covered);

/**
 * Have real input sent, and hear it arrive.
 * @param {object} need
 * @param {Element} element
 * @param {Record<string, (event: any) => void>} listeners by their events' types
 * @param {() => Steps<unknown>} [arrival] waits for input that may come after the server's word
 * @returns {Steps<?string>} what covers the element's frame, if nothing was sent for that reason
 */
export function* realInput(need, element, listeners, arrival) {
  const ending = new AbortController();
  // If the server never comes back, the listeners must not go on to meddle with the user's input.
  const until = performance.now() + GUARDING_MS;
  for (const [types, listener] of Object.entries(listeners)) {
    // In a hidden tab of Firefox, the `blur` that real input causes is sent by a script.
    const hear = (/** @type {Event} */ event) =>
      (event.isTrusted || event.type === "blur") && performance.now() < until && listener(event);
    listen(element, types.split(" "), hear, { capture: true, signal: ending.signal });
  }
  try {
    const covered = yield need;
    if (arrival && !covered) yield* arrival();
    return covered;
  } finally {
    ending.abort();
  }
}

/** @returns {Generator<{pauseMs: number}>} pauses that outlast a hidden tab's timer together */
export function* pauses() {
  for (let pauseMs = 10; pauseMs <= LONGEST_PAUSE_MS; pauseMs *= 2) yield { pauseMs };
  if (document.hidden) yield* [{ pauseMs: LONGEST_PAUSE_MS }, { pauseMs: LONGEST_PAUSE_MS }];
}

/** @param {() => unknown} condition @returns {Steps<boolean>} whether it came to hold */
export function* eventually(condition) {
  for (const pause of pauses()) {
    if (condition()) return true;
    yield pause;
  }
  return Boolean(condition());
}

/** Keep an event from the page and from the browser. @param {Event} event */
export function withhold(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Call while an event is captured, to have the last word on it after the page's own listeners.
 * @param {Event} event
 * @param {() => void} then
 */
export function afterPage(event, then) {
  const path = event.composedPath();
  for (const node of path) {
    /** @param {Event} heard */
    const hear = (heard) => {
      if (heard === event && (event.cancelBubble || node === path.at(-1))) then();
    };
    EventTarget.prototype.addEventListener.call(node, event.type, hear, { once: true });
  }
}

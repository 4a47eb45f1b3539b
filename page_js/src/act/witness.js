// Real input comes from the browser, between two calls. A witness sees where it goes.
//
// On Arc a witness lives in the world of Apple Events, which holds the refs, and is questioned
// from the world of DevTools. So it answers a DOM event, named by a token that the page never sees.

import * as dom from "../dom/dom.js";

const MOST_WITNESSES = 4;

/** @type {AbortController[]} */
const standing = [];

/**
 * Hear the events of the element's frame, and of the frames around it.
 * @param {Element} element
 * @param {string[]} types
 * @param {(event: any) => unknown} listener
 * @param {AddEventListenerOptions} options
 */
export function listen(element, types, listener, options) {
  for (let at = /** @type {?Element} */ (element); at; at = dom.frameOf(at)) {
    for (const type of types) dom.windowOf(at).addEventListener(type, listener, options);
  }
}

/** @param {string} token @param {Element} element */
export function witness(token, element) {
  const ending = new AbortController();
  if (standing.push(ending) > MOST_WITNESSES) standing.shift()?.abort();
  const { signal } = ending;
  /** By question. @type {Record<string, (detail?: any) => object>} */
  const answers = {};
  /** @param {any} event */
  const reply = (event) => {
    const { question, detail, last } = JSON.parse(event.detail);
    const answer = JSON.stringify(answers[question](detail));
    if (last) ending.abort();
    dispatchEvent(new CustomEvent(`${token}:answer`, { detail: answer }));
  };
  addEventListener(token, reply, { signal });
  /** @param {string[]} types @param {(event: any) => unknown} listener */
  const on = (types, listener) => listen(element, types, listener, { capture: true, signal });
  return { on, answers, end: () => ending.abort() };
}

/**
 * @param {{token: string, question: string, detail?: unknown, last?: boolean}} args
 * @returns {?object} null in any document but the witness's own
 */
export function askWitness({ token, question, detail, last }) {
  let answer = null;
  /** @param {any} event */
  const hear = (event) => (answer = JSON.parse(event.detail));
  addEventListener(`${token}:answer`, hear);
  dispatchEvent(new CustomEvent(token, { detail: JSON.stringify({ question, detail, last }) }));
  removeEventListener(`${token}:answer`, hear);
  return answer;
}

/**
 * The DOM is all that DevTools shares with us.
 * @param {{name: string, nonce: ?string}} args
 */
export function markTab({ name, nonce }) {
  const root = dom.root();
  if (root) dom.call(root, nonce ? "setAttribute" : "removeAttribute", name, nonce);
}

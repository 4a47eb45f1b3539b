// Real input comes from the browser, between two calls. A witness sees where it goes.
//
// On Arc a witness lives in the world of Apple Events, which holds the refs, and is questioned
// from the world of DevTools. So it answers a DOM event, named by a token that the page never sees.

const MOST_WITNESSES = 4;

/** @type {AbortController[]} */
const standing = [];

/**
 * @typedef {object} Witness
 * @property {(types: string[], listener: (event: Event) => void, capture?: boolean) => void} on
 *   hears the events of the element's frame, and of the frames around it
 * @property {Object<string, () => object>} answers by question
 */

/** @param {string} token @param {Element} element @returns {Witness} */
lib.witness = (token, element) => {
  const ending = new AbortController();
  if (standing.push(ending) > MOST_WITNESSES) standing.shift().abort();
  const { signal } = ending;
  const answers = {};
  const reply = ({ detail }) => {
    const { question, last } = JSON.parse(detail);
    const answer = JSON.stringify(answers[question]());
    if (last) ending.abort();
    dispatchEvent(new CustomEvent(`${token}:answer`, { detail: answer }));
  };
  addEventListener(token, reply, { signal });
  const on = (types, listener, capture = true) => {
    for (let at = element; at; at = lib.dom.frame(at)) {
      const view = lib.dom.window(at);
      for (const type of types) view.addEventListener(type, listener, { capture, signal });
    }
  };
  return { on, answers };
};

/**
 * @param {{token: string, question: string, last: boolean}} args
 * @returns {?object} null in any document but the witness's own
 */
lib.ops.askWitness = ({ token, question, last }) => {
  let answer = null;
  const hear = ({ detail }) => (answer = JSON.parse(detail));
  addEventListener(`${token}:answer`, hear);
  dispatchEvent(new CustomEvent(token, { detail: JSON.stringify({ question, last }) }));
  removeEventListener(`${token}:answer`, hear);
  return answer;
};

/** The DOM is all that DevTools shares with us. @param {{name: string, nonce: ?string}} args */
lib.ops.markTab = ({ name, nonce }) => {
  const root = lib.dom.root();
  if (root) lib.dom.call(root, nonce ? "setAttribute" : "removeAttribute", name, nonce);
};

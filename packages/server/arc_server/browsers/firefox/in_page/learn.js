/**
 * Tells page_js of listeners and closed shadow roots. BiDi names a closed root only while its host
 * is asked about, so the roots are kept here.
 * @param {string} key of page_js
 * @param {Array<[Node, number]>} found each node with what it listens to; 0 for a root
 * @param {boolean} replaces whether these are all the listeners
 */
export default function (key, found, replaces) {
  const sandbox = /** @type {any} */ (globalThis);
  /** @type {Array<[Node, number]>} */
  const before = sandbox.surveyed ?? [];
  const kept = before.filter(([node, kind]) => node.isConnected && !(kind && replaces));
  const all = [...new Map([...kept, ...found])];
  sandbox.surveyed = all;
  sandbox[Symbol.for(key)].listeners.learn(
    all.map(([, kind], i) => [i, kind]),
    all.map((_, i) => i),
    ...all.map(([node]) => node),
  );
}

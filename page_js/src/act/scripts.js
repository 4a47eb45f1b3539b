// @ts-nocheck
// Runs the agent's own code. Arc does not await a promise, so its outcome is kept for a poll.

import { documentId } from "../dom/context.js";
import { Fault } from "../dom/fault.js";
import { admitScript } from "./named_secrets.js";
import { A, allowRefs } from "./script_api.js";

/** @typedef {{json?: string, opaque?: ?string, undefined?: boolean, pending?: string}} Outcome */

const DEEPEST = 100;
const LONGEST = 8_000_000;
const MOST_PROMISES = 64;

/** @type {Map<string, ?(() => Outcome)>} null while the promise is pending */
const promises = new Map();
let promisesMade = 0;

/** @param {string} what @returns {Error} */
const unreturnable = (what) =>
  new Fault("result_not_json", `The code ran, but its result ${what}. Return a part of it.`);

/** @param {unknown} value @returns {Outcome} */
function outcomeOf(value) {
  const depths = new Map();
  let opaque = null;
  /** @this {object} */
  function replace(key, item) {
    if (typeof item === "bigint") return String(item);
    if (typeof item === "function" && !depths.size) opaque = "Function";
    if (typeof item !== "object" || item === null) return item;
    const kind = Object.prototype.toString.call(item).slice(8, -1);
    if (kind === "Window" || (kind !== "Object" && kind !== "Array" && !Object.keys(item).length)) {
      opaque ??= kind;
      return {};
    }
    depths.set(item, (depths.get(this) ?? 0) + 1);
    if (depths.get(item) > DEEPEST) throw unreturnable(`is over ${DEEPEST} levels deep`);
    return item;
  }
  let json;
  try {
    json = JSON.stringify(value, replace) ?? "null";
  } catch (error) {
    throw error instanceof Fault ? error : unreturnable(`has no JSON form (${error.message})`);
  }
  if (json.length > LONGEST) throw unreturnable(`has ${json.length} characters, over ${LONGEST}`);
  return { json, opaque, undefined: value === undefined };
}

/** @param {object} args @param {(A: object) => () => unknown} script @returns {Outcome} */
export const runScript = (args, script) => {
  admitScript();
  allowRefs(args.numbering);
  const value = script(A)();
  if (!(value instanceof Promise) && typeof value?.then !== "function") return outcomeOf(value);
  const id = `${documentId}/${++promisesMade}`;
  promises.set(id, null);
  if (promises.size > MOST_PROMISES) promises.delete(promises.keys().next().value);
  const keep = (outcome) => promises.has(id) && promises.set(id, outcome);
  Promise.resolve(value).then(
    (result) => keep(() => outcomeOf(result)),
    (error) =>
      keep(() => {
        throw error;
      }),
  );
  return { pending: id };
};

/** @param {{pending: string}} args @returns {Outcome} */
export const scriptOutcome = ({ pending }) => {
  if (!promises.has(pending)) {
    const message = "The code ran, but the tab navigated before its promise settled.";
    throw new Fault("document_changed", `${message} Look at the page.`);
  }
  // Kept after it is read, since a poll whose reply is lost is sent again.
  return promises.get(pending)?.() ?? { pending };
};

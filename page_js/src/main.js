// What a document holds once page_js is installed in it.

import { runOperation } from "./call.js";
import { owner } from "./dom/frames.js";
import { learn, takePlaces } from "./dom/listeners.js";
import { ops } from "./ops.js";
import { parse, ranked } from "./refs/targets.js";

export default {
  /** @param {string} request as JSON @param {?Function} script */
  call: (request, script) => runOperation(ops, request, script),
  // DevTools asks for a frame's element itself, which JSON cannot carry.
  frames: { owner },
  listeners: { learn, takePlaces },
  // Core parses and ranks selectors too, and a test holds the two to the same answers.
  targets: { parse, ranked },
};

// Watches a document from just before an action until it has settled. The server does the waiting.

import { actedAt } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { nextFrame } from "../dom/drawing.js";
import * as animations from "./animations.js";
import { Announcements } from "./announcements.js";
import { newSelection, noteSelection } from "./selecting.js";
import { Signs } from "./signs.js";
import * as work from "./work.js";

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const ABANDONED_MS = 60_000;
const WORK_PAUSE_MS = 15;
const FRAME_PAUSE_MS = 3;
/** One animation may start the next without end. */
const MOST_ANIMATIONS_IN_A_ROW = 3;

export class Watch {
  mutations = 0;
  /** Whether a field changed, which no mutation tells of. */
  edited = false;
  #began = performance.now();
  #changed = 0;
  #busy = 0;
  #observer = new MutationObserver((records) => this.#notice(records));
  #ending = new AbortController();
  #announcements;
  #signs;
  /** @type {?(() => boolean)} */
  #hasDrawn = null;
  #earlierAnimations;
  #animationsLeft = MOST_ANIMATIONS_IN_A_ROW;
  /** @type {work.Status} */
  #work = { pending: [], errors: [], failed: [] };

  /**
   * Of the document, and the shadow roots and frames that it has now.
   * @param {string} id the action's
   * @param {boolean} follows whether to wait for the action's work, where that can be seen
   */
  constructor(id, follows) {
    const inner = dom.query("*").flatMap((element) => dom.treeIn(element) ?? []);
    for (const tree of [document, ...inner]) this.#observer.observe(tree, EVERYTHING);
    const options = { capture: true, signal: this.#ending.signal };
    addEventListener("input", () => (this.edited = true), options);
    animations.alsoIn(inner);
    this.#announcements = new Announcements([document, ...inner]);
    noteSelection();
    this.#signs = new Signs([document, ...inner]);
    const tracker = work.begin();
    this.id = id;
    this.tracker = follows ? tracker : null;
    this.#earlierAnimations = new Set(this.tracker && animations.brief());
  }

  /**
   * @param {number} quietMs the wait where the action's work is not followed
   * @param {boolean} busy whether the browser is loading something for the action
   * @returns {number} when to ask again, or 0 if the document has settled
   */
  pauseMs(quietMs, busy) {
    if (this.#ending.signal.aborted) return 0;
    this.#notice(this.#observer.takeRecords());
    this.#work = work.status();
    const now = performance.now();
    if (busy) this.#busy = now;
    if (!this.tracker) {
      return Math.max(0, Math.max(this.#changed, this.#busy, this.#acted) + quietMs - now);
    }
    if (busy || this.#work.pending.length) {
      this.#hasDrawn = null;
      return WORK_PAUSE_MS;
    }
    if (this.#hasDrawn && !this.#hasDrawn()) return FRAME_PAUSE_MS;
    if (!this.#finishAnimations() && this.#hasDrawn) return 0;
    this.#hasDrawn = nextFrame();
    return FRAME_PAUSE_MS;
  }

  /** What has come of the action so far. */
  findings() {
    return {
      ...this.#work,
      pending: this.tracker ? this.#work.pending : [],
      announced: this.#announcements.all(),
      selection: newSelection(),
      ...(this.#ending.signal.aborted && this.#signs.fresh()),
      settledMs: Math.max(0, Math.round(this.#changed - this.#acted)),
      mutations: this.mutations,
      edited: this.edited,
    };
  }

  end() {
    if (this.#ending.signal.aborted) return;
    this.#ending.abort();
    this.#observer.disconnect();
    work.end();
  }

  get #acted() {
    return Math.max(this.#began, actedAt);
  }

  /** What fades in or out is then there or gone, with no wait. @returns {boolean} if any did */
  #finishAnimations() {
    if (!this.#animationsLeft) return false;
    const started = animations.brief().filter((each) => !this.#earlierAnimations.has(each));
    for (const animation of started) animation.finish();
    if (started.length) this.#animationsLeft--;
    return started.length > 0;
  }

  /** @param {MutationRecord[]} records */
  #notice(records) {
    if (!records.length) return;
    this.#changed = performance.now();
    this.mutations += records.length;
    this.#announcements.notice(records);
    if (this.#changed - this.#began > ABANDONED_MS) this.end();
  }
}

// The latest actions, for the popup: who, what and on which host. Never a value or a path.

import { shortAddress } from "./sites.js";

const KEPT = 50;
const SAVE_MS = 150;

/**
 * @typedef {object} Action
 * @property {number} time
 * @property {string} agent
 * @property {string} what
 * @property {string} host
 * @property {string} verdict "Refused" or "Failed", and empty for what was done
 * @property {number} count how often it was done in a row
 */

export class Activity {
  /** Newest first. @type {Action[]} */
  #actions;
  #saving = false;

  /** @param {Action[]} actions those from before the worker last stopped */
  constructor(actions) {
    this.#actions = actions;
  }

  /** @param {string} agent @param {string} what @param {string} address @param {string} verdict */
  record(agent, what, address, verdict = "") {
    const action = { time: Date.now(), agent, what, host: shortAddress(address), verdict };
    const last = this.#actions.find((each) => each.agent === agent);
    const repeated = last?.host === action.host && last.verdict === verdict && last.what === what;
    const others = this.#actions.filter((each) => !(repeated && each === last));
    this.#actions = [{ ...action, count: repeated ? last.count + 1 : 1 }, ...others].slice(0, KEPT);
    if (this.#saving) return;
    this.#saving = true;
    setTimeout(() => {
      this.#saving = false;
      chrome.storage.session.set({ actions: this.#actions });
    }, SAVE_MS);
  }
}

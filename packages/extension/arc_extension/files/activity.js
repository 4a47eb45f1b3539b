// @ts-nocheck
// The latest actions, for the popup: who, what and on which host. Never a value or a path.

import { carriesScript } from "./commands.js";
import { shortAddress } from "./sites.js";

const KEPT = 50;
const SAVE_MS = 150;
// An action is followed by reads that see what came of it. Those are part of it.
const AFTERMATH_MS = 2000;
const READ = "Read the page";
const BOOKKEEPING =
  /^(ping|historyLength|watch|quiet|openedFrom|\w+Banner|guard\w*|\w*[oO]utcome)$/;

const NAMES = {
  "DOM.setFileInputFiles": "Upload a file",
  "Emulation.setEmulatedMedia": "Set the viewport",
  "Input.dispatchDragEvent": "Drag",
  "Input.dispatchKeyEvent": "Use the keyboard",
  "Input.dispatchMouseEvent": "Use the mouse",
  "Input.insertText": "Use the keyboard",
  "Network.getResponseBody": "Read a response",
  "Page.captureScreenshot": "Take a screenshot",
  "Page.handleJavaScriptDialog": "Answer a dialog",
  "Page.navigate": "Go to a page",
  "Page.printToPDF": "Print to a PDF",
  "Page.reload": "Reload",
  "Page.stopLoading": "Stop loading",
  "Tabs.close": "Close a tab",
  "Tabs.load": "Go to a page",
  "Tabs.select": "Show a tab",
  pressKey: "Press a key",
  selectOption: "Choose an option",
  setField: "Fill",
  submitFields: "Submit a form",
  traverse: "Go back or forward",
};

/**
 * @typedef {object} Action
 * @property {number} time
 * @property {string} agent
 * @property {string} what
 * @property {string} host
 * @property {boolean} refused
 * @property {number} count how often it was done in a row
 */

/** @param {string} method @param {object} params @returns {string | undefined} */
export function nameOf(method, params) {
  if (carriesScript(params)) return "Run a script";
  if (method !== "Runtime.callFunctionOn") return NAMES[method];
  try {
    const { op, acts } = JSON.parse(params.arguments[1].value);
    if (!acts) return BOOKKEEPING.test(op) ? undefined : READ;
    if (Object.hasOwn(NAMES, op)) return NAMES[op];
    const words = op.slice(0, 24).replace(/(?=[A-Z])/g, " ").toLowerCase();
    return words[0].toUpperCase() + words.slice(1);
  } catch {
    return READ;
  }
}

export class Activity {
  /** Newest first. @type {Action[]} */
  #actions;
  #saving = false;

  /** @param {Action[]} actions those from before the worker last stopped */
  constructor(actions) {
    this.#actions = actions;
  }

  /** @param {string} agent @param {string} what @param {string} address @param {boolean} refused */
  record(agent, what, address, refused) {
    const action = { time: Date.now(), agent, what, host: shortAddress(address), refused };
    const last = this.#actions.find((each) => each.agent === agent);
    const samePlace = last?.host === action.host && last.refused === refused;
    if (samePlace && what === READ && action.time - last.time < AFTERMATH_MS) return;
    const repeated = samePlace && last.what === what;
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

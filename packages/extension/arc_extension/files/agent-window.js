// The one window that holds the tabs of every agent. A page of ours stays selected in it, because
// a real click in a window's selected tab would bring that window forward.

import { PLACEHOLDER } from "./ownership.js";

const AFTER_INPUT_MS = 5000;

/** Discarding would give it another id. @param {chrome.tabs.Tab} tab */
const keepLoaded = (tab) => chrome.tabs.update(tab.id, { autoDiscardable: false });

/** A window is the agents' while the very placeholder that it was made with stands in it. */
export class AgentWindow {
  #ownership;

  /** @param {import("./ownership.js").Ownership} ownership */
  constructor(ownership) {
    this.#ownership = ownership;
  }

  /** @returns {Promise<?number>} */
  async id() {
    return (await this.#ownership.placeholder())?.windowId ?? null;
  }

  /** @param {string} url @returns {Promise<{tab: chrome.tabs.Tab, created: boolean}>} */
  openTab(url) {
    return navigator.locks.request("agent-window", async () => {
      const found = await this.id();
      const windowId = found ?? (await this.#create());
      const tab = await chrome.tabs.create({ windowId, url, active: false });
      await Promise.all([this.#ownership.add(tab), keepLoaded(tab)]);
      return { tab, created: found === null };
    });
  }

  closeIfEmpty() {
    return navigator.locks.request("agent-window", async () => {
      const placeholder = await this.#ownership.placeholder();
      if (!placeholder?.id) return;
      const windows = await chrome.windows.getAll({ populate: true });
      const alone = windows.find(({ id }) => id === placeholder.windowId)?.tabs?.length === 1;
      // Closing the last window would quit the browser.
      if (alone && windows.length > 1) await chrome.tabs.remove(placeholder.id);
    });
  }

  /**
   * After an agent has shown a tab.
   * @param {number} windowId
   * @returns {Promise<boolean>} false unless it is the agent window, with no tab of the user's
   */
  async putAway(windowId) {
    const tabs = await chrome.tabs.query({ windowId });
    return tabs.every((tab) => this.#ownership.has(tab)) && this.sendBack(windowId, true);
  }

  /**
   * @param {number} windowId
   * @param {boolean} minimize
   * @returns {Promise<boolean>} false unless it is the agent window
   */
  async sendBack(windowId, minimize) {
    const placeholder = await this.#ownership.placeholder();
    if (placeholder?.windowId !== windowId) return false;
    await chrome.tabs.update(placeholder.id, { active: true });
    await chrome.windows.update(windowId, { focused: false });
    if (minimize) await chrome.windows.update(windowId, { state: "minimized" });
    return true;
  }

  /** The placeholder is not pinned: the browser would bring it back in the user's own window. */
  async #create() {
    // On macOS a new window can raise the browser even if it is not focused.
    const made = await chrome.windows.create({
      url: PLACEHOLDER,
      focused: false,
      state: "minimized",
    });
    const placeholder = made?.tabs?.[0];
    if (!placeholder) throw new Error("The browser made no window for the agents' tabs.");
    await Promise.all([this.#ownership.addPlaceholder(placeholder), keepLoaded(placeholder)]);
    return placeholder.windowId;
  }
}

/** A tab or a popup that a page opens at a real click comes forward. This undoes that. */
export class FocusKeeper {
  /** @type {?Promise<[chrome.windows.Window, chrome.windows.Window[]]>} */
  #before = null;
  #until = 0;
  #window;

  /** @param {AgentWindow} window @param {import("./ownership.js").Ownership} ownership */
  constructor(window, ownership) {
    this.#window = window;
    ownership.onOpened((tab) => {
      if (tab.active && Date.now() < this.#until) this.#putBack(tab.windowId);
    });
  }

  /** Note how things stand, just before an agent presses a button or a key. */
  expectInput() {
    this.#before = Promise.all([chrome.windows.getLastFocused(), chrome.windows.getAll()]);
    this.#until = Date.now() + AFTER_INPUT_MS;
  }

  /** @param {number} windowId */
  async #putBack(windowId) {
    if (!this.#before) return;
    const [[front, windows], ours] = await Promise.all([this.#before, this.#window.id()]);
    if (front.id === ours && front.focused) return;
    const minimized = windows.find(({ id }) => id === ours)?.state === "minimized";
    if (windowId === ours) await this.#window.sendBack(windowId, minimized);
    else if (minimized && (await chrome.windows.get(windowId)).type === "popup") {
      await chrome.windows.update(windowId, { focused: false });
      await chrome.windows.update(windowId, { state: "minimized" });
    } else return;
    // Not if another application was in front: that would raise the browser.
    if (front.focused && front.id) await chrome.windows.update(front.id, { focused: true });
  }
}

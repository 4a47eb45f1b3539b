// A tab or a popup that a page opens raises its window. This undoes that, as fast as it can: each
// answer that it waits for may cost the user a key.

import { windowInFront } from "./agent-window.js";

/** How long after an input the browser lets a page open a window. */
const GESTURE_MS = 5000;
/** A window manager may act on the raising after it has acted on the minimizing. */
const RISES_MS = [100, 300, 800];

/** @param {Promise<unknown>} change one whose tab or window may have closed */
const attempt = (change) => change.catch(() => {});
/** @param {number} windowId */
const minimize = (windowId) => attempt(chrome.windows.update(windowId, { state: "minimized" }));

/**
 * How a tab's window stood.
 * @typedef {object} Arrangement
 * @property {number} windowId
 * @property {number | undefined} selected
 * @property {number | undefined} front the window that had the focus
 * @property {boolean} isAgents
 * @property {boolean} minimized
 */

export class FocusKeeper {
  /** By tab. @type {Map<number, {until: number, before: Promise<Arrangement>}>} */
  #presses = new Map();
  /** The window that the user was shown from the popup. @type {?number} */
  #shown = null;
  #timesShown = 0;
  /** The tabs that have ever been selected. @type {Set<number | undefined>} */
  #selected = new Set();
  #window;
  #ownership;
  #attachments;

  /**
   * @param {import("./agent-window.js").AgentWindow} window
   * @param {import("./ownership.js").Ownership} ownership
   * @param {import("./attachments.js").Attachments} attachments
   */
  constructor(window, ownership, attachments) {
    this.#window = window;
    this.#ownership = ownership;
    this.#attachments = attachments;
    chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
      const press = this.#presses.get(sourceTabId);
      if (press && Date.now() < press.until) attempt(this.#undo(sourceTabId, tabId, press.before));
    });
    chrome.tabs.onActivated.addListener(({ tabId }) => this.#selected.add(tabId));
    chrome.tabs.onRemoved.addListener((tabId) => {
      this.#presses.delete(tabId);
      this.#selected.delete(tabId);
    });
    chrome.runtime.onMessage.addListener(({ look }, { url }) => {
      if (look && url === chrome.runtime.getURL("popup.html")) attempt(this.#look(look));
    });
    chrome.windows.onFocusChanged.addListener(() => attempt(this.#endLook()));
  }

  /** @param {number} tabId one in which an agent is about to press a button or a key */
  expectInput(tabId) {
    const [last, now] = [this.#presses.get(tabId), Date.now()];
    // Typing would ask at each key.
    if (last && last.until - now > GESTURE_MS - 50) return;
    const before = this.#arrangement(tabId);
    attempt(before);
    this.#presses.set(tabId, { until: now + GESTURE_MS, before });
  }

  /** @param {chrome.tabs.Tab} source a tab that has just opened another */
  mayBeUsersDoing(source) {
    const press = this.#presses.get(source.id ?? NaN);
    return this.#selected.has(source.id) && !(press && Date.now() < press.until);
  }

  /** A window is being shown on purpose, and what opens from now on is the user's doing. */
  standDown() {
    this.#presses.clear();
    this.#shown = null;
    this.#timesShown += 1;
  }

  /** @param {number} tabId an agent's, which the user wants to see until they leave its window */
  async #look(tabId) {
    this.standDown();
    const { windowId } = await chrome.tabs.get(tabId);
    await chrome.tabs.update(tabId, { active: true });
    await chrome.windows.update(windowId, { focused: true });
    this.#shown = windowId;
  }

  async #endLook() {
    const shown = this.#shown;
    const front = shown === null ? null : await windowInFront();
    // Another application may stand beside the window, as when they watch from their editor.
    if (!front || front.id === shown) return;
    this.#shown = null;
    await this.#window.putAway(shown);
  }

  /** @param {number} tabId @returns {Promise<Arrangement>} */
  async #arrangement(tabId) {
    const [{ windowId }, selected, windows, front, ours] = await Promise.all([
      chrome.tabs.get(tabId),
      chrome.tabs.query({ active: true }),
      chrome.windows.getAll(),
      windowInFront(),
      this.#window.id(),
    ]);
    return {
      windowId,
      selected: selected.find((tab) => tab.windowId === windowId)?.id,
      front: front?.id,
      isAgents: windowId === ours,
      minimized: windows.find(({ id }) => id === windowId)?.state === "minimized",
    };
  }

  /** @param {number} sourceId @param {number} tabId @param {Promise<Arrangement>} arranged */
  async #undo(sourceId, tabId, arranged) {
    const { windowId, selected, front, isAgents, minimized } = await arranged;
    if (isAgents && front === windowId) return;
    const timesShown = this.#timesShown;
    const hides = isAgents || minimized;
    // Not if another application was in front: that would raise the browser.
    const giveBack = () => front && attempt(chrome.windows.update(front, { focused: true }));
    // The browser works through these in order, so what the user's keys depend on goes first.
    giveBack();
    const placed = Promise.all([chrome.tabs.get(tabId), chrome.tabs.query({ index: 1 })]);
    attempt(chrome.tabs.update(selected, { active: true }));
    if (hides) {
      if (!front) attempt(chrome.windows.update(windowId, { focused: false }));
      minimize(windowId);
    }
    this.#attachments.on(sourceId)?.tell("Tabs.putBack", {});
    for (const delay of hides ? RISES_MS : []) {
      setTimeout(() => timesShown === this.#timesShown && minimize(windowId), delay);
    }
    const [tab, secondTabs] = await placed;
    if (tab.windowId === windowId) return;
    if (secondTabs.some((each) => each.windowId === tab.windowId)) return;
    // A page that calls `focus()` on its popup has raised it again, and moving it is slow.
    await (front ? giveBack() : minimize(tab.windowId));
    // By now a popup of an agent's tab is noted as the agents'.
    if (this.#ownership.has(tab)) await this.#window.takeIn(tab);
  }
}

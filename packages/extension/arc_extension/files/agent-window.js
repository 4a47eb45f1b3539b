// The one window that holds the tabs of every agent. A page of ours stays selected in it, because
// a real click in a window's selected tab would bring that window forward.

import { PLACEHOLDER } from "./ownership.js";

/** Discarding would give it another id. @param {chrome.tabs.Tab} tab */
const keepLoaded = (tab) => chrome.tabs.update(tab.id, { autoDiscardable: false });

/** @returns {Promise<?chrome.windows.Window>} null while another application is in front */
export async function windowInFront() {
  const last = await chrome.windows.getLastFocused().catch(() => null);
  return last?.focused && last.state !== "minimized" ? last : null;
}

/** A window is the agents' while the very placeholder that the extension made stands in it. */
export class AgentWindow {
  #ownership;

  /** @param {import("./ownership.js").Ownership} ownership */
  constructor(ownership) {
    this.#ownership = ownership;
    ownership.onPlaceholderClosed((windowId) => this.#replacePlaceholder(windowId));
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
   * A real press raises the window of a selected tab, unless that is in front already.
   * @param {chrome.tabs.Tab} tab
   * @returns {Promise<boolean>} whether a press raises nothing now
   */
  async hide(tab) {
    if (!tab.active) return true;
    if (!this.#ownership.has(tab)) return false;
    if ((await windowInFront())?.id !== tab.windowId) await this.takeIn(tab);
    return true;
  }

  /** @param {chrome.tabs.Tab} tab an agent's, which ends up behind the placeholder */
  takeIn(tab) {
    return navigator.locks.request("agent-window", async () => {
      const windowId = (await this.id()) ?? (await this.#create());
      if (tab.windowId !== windowId) await this.#ownership.move(tab, windowId);
      await chrome.tabs.update(this.#ownership.placeholderId, { active: true });
    });
  }

  /**
   * After a tab has been shown.
   * @param {?number} windowId
   * @returns {Promise<boolean>} false unless it is the agent window, with no tab of the user's
   */
  async putAway(windowId) {
    if (windowId === null || windowId !== (await this.id())) return false;
    const tabs = await chrome.tabs.query({ windowId });
    if (!tabs.every((tab) => this.#ownership.has(tab))) return false;
    await chrome.tabs.update(this.#ownership.placeholderId, { active: true });
    await chrome.windows.update(windowId, { focused: false });
    await chrome.windows.update(windowId, { state: "minimized" });
    return true;
  }

  /** @param {number} windowId one that still holds tabs */
  #replacePlaceholder(windowId) {
    return navigator.locks.request("agent-window", async () => {
      const tabs = await chrome.tabs.query({ windowId });
      const needed = tabs.length > 0 && tabs.every((tab) => this.#ownership.has(tab));
      if (!needed || (await this.id()) !== null) return;
      const active = (await windowInFront())?.id !== windowId;
      const made = await chrome.tabs.create({ windowId, url: PLACEHOLDER, index: 0, active });
      await Promise.all([this.#ownership.addPlaceholder(made), keepLoaded(made)]);
    });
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

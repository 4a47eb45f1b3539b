// Which tabs are the agents'. The only proof is the note taken when the tab was made: an address,
// a place or an `openerTabId` can all be had by a restored tab, a copy or a tab of the user's.

/** @typedef {number | undefined} TabId as `chrome.tabs` declares it */
/** @typedef {(tab: chrome.tabs.Tab, source: chrome.tabs.Tab, url: string) => void} OnOpened */

export const PLACEHOLDER = chrome.runtime.getURL("agent-window.html");

/** Proves nothing: any tab can be at this address. @param {chrome.tabs.Tab} tab */
export const showsPlaceholder = (tab) => (tab.url || tab.pendingUrl) === PLACEHOLDER;

/**
 * The notes are in session storage, which outlives the worker. It ends with the browser's run or
 * the extension's, and within one run no tab id is given twice.
 */
export class Ownership {
  /** Each tab, and the window in which it was made. @type {Map<TabId, number>} */
  #homes;
  /** For each tab that an agent's has opened, that tab. @type {Map<TabId, number>} */
  #openers = new Map();
  /** The id of the one that holds the agent window open. @type {TabId} */
  #placeholder;
  /** Tabs that the extension is moving itself. @type {Set<TabId>} */
  #moving = new Set();
  /** @type {OnOpened[]} */
  #listeners = [];
  /** @type {(windowId: number) => void} */
  #placeholderClosed = () => {};

  static async load() {
    /** @type {{owned?: {homes: [number, number][], placeholder?: number}}} */
    const { owned } = await chrome.storage.session.get("owned");
    return new Ownership(owned?.homes ?? [], owned?.placeholder);
  }

  /** @param {[number, number][]} homes @param {TabId} placeholder */
  constructor(homes, placeholder) {
    this.#homes = new Map(homes);
    this.#placeholder = placeholder;
    const { tabs, webNavigation } = chrome;
    webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
      if (this.#homes.has(sourceTabId)) this.#inherit(sourceTabId, tabId, url);
    });
    // The user takes a tab by dragging it out, or by typing an address into it.
    tabs.onDetached.addListener((tabId) => {
      if (!this.#moving.delete(tabId)) this.#forget(tabId);
    });
    webNavigation.onCommitted.addListener(({ tabId, transitionQualifiers }) => {
      if (transitionQualifiers.includes("from_address_bar")) this.#forget(tabId);
    });
    tabs.onRemoved.addListener((tabId, { windowId, isWindowClosing }) => {
      const held = tabId === this.#placeholder && this.#homes.get(tabId) === windowId;
      this.#forget(tabId);
      if (held && !isWindowClosing) this.#placeholderClosed(windowId);
    });
    tabs.onReplaced.addListener((added, removed) => {
      const home = this.#homes.get(removed);
      if (home !== undefined) this.#homes.set(added, home);
      if (removed === this.#placeholder) this.#placeholder = added;
      this.#forget(removed);
    });
  }

  /** @param {chrome.tabs.Tab} tab */
  has(tab) {
    // No agent can send the placeholder elsewhere.
    if (tab.id === this.#placeholder && !showsPlaceholder(tab)) return false;
    // The window is compared because a killed worker hears of no drag.
    return this.#homes.get(tab.id) === tab.windowId;
  }

  /** @param {chrome.tabs.Tab} tab @returns {TabId} the agents' tab that opened it, if one did */
  openerOf(tab) {
    return this.has(tab) ? this.#openers.get(tab.id) : undefined;
  }

  /** @returns {Promise<?chrome.tabs.Tab>} the placeholder, while it is the agents' */
  async placeholder() {
    const tab = this.#placeholder && (await chrome.tabs.get(this.#placeholder).catch(() => null));
    return tab && this.has(tab) ? tab : null;
  }

  /** @param {chrome.tabs.Tab} tab one that the extension has just made */
  add(tab) {
    this.#homes.set(tab.id, tab.windowId);
    return this.#save();
  }

  /** @param {chrome.tabs.Tab} tab the first of a window that the extension has just made */
  addPlaceholder(tab) {
    this.#homes.delete(this.#placeholder);
    this.#placeholder = tab.id;
    return this.add(tab);
  }

  /** Its id as noted, which saves asking the browser. */
  get placeholderId() {
    return this.#placeholder;
  }

  /** @param {chrome.tabs.Tab} tab an agent's, and it stays so @param {number} windowId */
  async move({ id = NaN }, windowId) {
    this.#moving.add(id);
    try {
      await this.add(await chrome.tabs.move(id, { windowId, index: -1 }));
    } catch (error) {
      this.#moving.delete(id);
      throw error;
    }
  }

  /** @param {OnOpened} listener told of each tab that an agent's opens */
  onOpened(listener) {
    this.#listeners.push(listener);
  }

  /** @param {(windowId: number) => void} listener */
  onPlaceholderClosed(listener) {
    this.#placeholderClosed = listener;
  }

  /** @param {number} sourceId @param {number} tabId @param {string} url */
  async #inherit(sourceId, tabId, url) {
    const both = Promise.all([chrome.tabs.get(sourceId), chrome.tabs.get(tabId)]);
    const [source, tab] = await both.catch(() => []);
    if (!source || !this.has(source)) return;
    this.#openers.set(tabId, sourceId);
    this.add(tab);
    for (const listener of this.#listeners) listener(tab, source, url);
  }

  /** @param {number} tabId */
  #forget(tabId) {
    this.#openers.delete(tabId);
    if (this.#homes.delete(tabId)) this.#save();
  }

  #save() {
    const owned = { version: 1, homes: [...this.#homes], placeholder: this.#placeholder };
    return chrome.storage.session.set({ owned });
  }
}

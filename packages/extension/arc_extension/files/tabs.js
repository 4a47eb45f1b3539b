// @ts-nocheck
// Tabs and windows, as far as the allowed sites let an agent see them.

import { isData, vetDestination, vetNavigation } from "./commands.js";
import { showsPlaceholder } from "./ownership.js";
import { discarded, noSuchTab, siteNotAllowed, stillLoading } from "./refusals.js";
import { isBlank, objection, withoutPath } from "./sites.js";

export class Tabs {
  #settings;
  #run;
  #ownership;
  #window;

  /**
   * @param {import("./settings.js").Settings} settings
   * @param {string} run begins every id, so that none means another tab after a restart
   * @param {import("./ownership.js").Ownership} ownership
   * @param {import("./agent-window.js").AgentWindow} window
   */
  constructor(settings, run, ownership, window) {
    this.#settings = settings;
    this.#run = run;
    this.#ownership = ownership;
    this.#window = window;
  }

  /** @returns {Promise<object[]>} the windows, the one last in front first */
  async list() {
    const [windows, front, ours] = await Promise.all([
      chrome.windows.getAll({ populate: true }),
      chrome.windows.getLastFocused().catch(() => null),
      this.#window.id(),
    ]);
    windows.sort((a, b) => (b.id === front?.id) - (a.id === front?.id));
    return windows.map(({ id, tabs }) => ({
      id: String(id),
      isAgents: id === ours,
      tabs: tabs
        .filter((tab) => !showsPlaceholder(tab) && this.#inReach(tab))
        .map((tab) => this.describe(tab)),
    }));
  }

  /** @returns {Promise<object>} the tab that the user is looking at, if it is in sight */
  async active() {
    const [ours, selected, front] = await Promise.all([
      this.#window.id(),
      chrome.tabs.query({ active: true }),
      chrome.windows.getLastFocused().catch(() => null),
    ]);
    const theirs = selected.filter((tab) => tab.windowId !== ours && !this.#ownership.has(tab));
    const known = theirs.find((each) => each.windowId === front?.id);
    const tab = known ?? theirs.sort((a, b) => b.lastAccessed - a.lastAccessed)[0];
    const guessed = !known && theirs.length > 1;
    return { tab: tab && this.#inSight(tab) ? this.describe(tab) : null, guessed };
  }

  /**
   * @param {string} tabId
   * @returns {Promise<chrome.tabs.Tab>}
   */
  async find(tabId) {
    const number = this.numberOf(tabId);
    const tab = number && (await chrome.tabs.get(number).catch(() => null));
    if (!tab || showsPlaceholder(tab)) throw noSuchTab();
    if (!this.#inReach(tab)) throw siteNotAllowed();
    return tab;
  }

  /** @param {chrome.tabs.Tab} tab throws unless a debugger may be attached to it */
  vetForDebugging(tab) {
    const refusal = tab.discarded ? discarded() : objection(tab.url, this.#settings);
    if (refusal) throw this.isLeaving(tab) ? stillLoading() : refusal;
  }

  /** @param {chrome.tabs.Tab} tab @returns {boolean} whether an allowed page is on its way */
  isLeaving(tab) {
    return Boolean(tab.pendingUrl) && !objection(tab.pendingUrl, this.#settings);
  }

  /** @param {string} tabId @returns {?number} by which the browser knows it, in this run */
  numberOf(tabId) {
    const [, run, number] = tabId.match(/^(\w+)-([1-9]\d{0,9})$/) ?? [];
    return run === this.#run && Number(number) < 2 ** 31 ? Number(number) : null;
  }

  /** @param {{id?: number}} tab */
  idOf(tab) {
    return `${this.#run}-${tab.id}`;
  }

  /** @param {chrome.tabs.Tab} tab */
  describe(tab) {
    const url = tab.url || tab.pendingUrl || "";
    const shown = this.#inSight(tab);
    const opener = this.#ownership.openerOf(tab);
    return {
      id: this.idOf(tab),
      title: shown ? (tab.title ?? "") : "",
      url: shown || isBlank(url) ? url : withoutPath(url),
      pinned: tab.pinned,
      active: tab.active,
      loading: tab.status === "loading",
      opener: opener && this.idOf({ id: opener }),
    };
  }

  /** @param {chrome.tabs.Tab} tab @returns {Promise<boolean>} in the agents' hidden window */
  async isMinimized(tab) {
    const [{ state }, ours] = await Promise.all([
      chrome.windows.get(tab.windowId),
      this.#window.id(),
    ]);
    return state === "minimized" && tab.windowId === ours;
  }

  /** @param {string} url where the tab will be sent once a debugger is attached */
  async create(url) {
    vetDestination(url, this.#settings);
    const blank = !isData(url);
    const { tab, created } = await this.#window.openTab(blank ? "about:blank" : url);
    const { state } = await chrome.windows.get(tab.windowId);
    return { id: this.idOf(tab), windowId: String(tab.windowId), created, state, blank };
  }

  /** @param {chrome.tabs.Tab} tab @param {boolean} activate */
  async select(tab, activate) {
    // Nobody would see it there, and its next real click would raise the window.
    if (!activate && (await this.isMinimized(tab))) return;
    await chrome.tabs.update(tab.id, { active: true });
    if (activate) await chrome.windows.update(tab.windowId, { focused: true });
  }

  /**
   * For a tab that takes no debugger.
   * @param {chrome.tabs.Tab} tab
   * @param {?string} url null to reload
   */
  async load(tab, url) {
    vetNavigation(url ?? tab.url, this.#settings);
    await (url ? chrome.tabs.update(tab.id, { url }) : chrome.tabs.reload(tab.id));
  }

  /** An agent's tab that has strayed from the allowed sites can still be closed or sent back.
   * @param {chrome.tabs.Tab} tab */
  #inReach(tab) {
    return this.#inSight(tab) || this.#ownership.has(tab);
  }

  /** A blank tab may have been written by any site. @param {chrome.tabs.Tab} tab */
  #inSight(tab) {
    return this.#settings.everywhere || !(isBlank(tab.url) || objection(tab.url, this.#settings));
  }
}

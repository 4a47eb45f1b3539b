// @ts-nocheck
// Which tabs have the debugger. The browser shows a bar while any does, so none keeps it for long.

import { Attachment } from "./attachment.js";
import { foreignFrame, keptOut, noSuchSession, stillLoading } from "./refusals.js";
import { objection } from "./sites.js";

const PROTOCOL_VERSION = "1.3";
const PAUSED = "The user paused agents.";
// The browser gives one reason for all three.
const DETACHED = "The tab closed, went to a browser page, or got a frame of another extension.";

/** @param {Error} error @returns {boolean} whether what the tab shows may not be debugged */
export const isOffLimits = (error) => /^Cannot (access|attach)/.test(error.message);

/**
 * The browser refuses even this while the tab holds a frame of another extension, or a warning.
 * @param {number} tabId
 * @returns {Promise<boolean>} whether the tab is free of our debugger
 */
const detach = (tabId) =>
  chrome.debugger.detach({ tabId }).then(
    () => true,
    (error) => !isOffLimits(error),
  );

/** @param {number} tabId */
async function attach(tabId) {
  try {
    await chrome.debugger.attach({ tabId }, PROTOCOL_VERSION);
  } catch (error) {
    if (!error.message.includes("already attached")) throw error;
    await detach(tabId);
    await chrome.debugger.attach({ tabId }, PROTOCOL_VERSION);
  }
}

/** One tab's attaching and detaching take turns. @param {number} tabId @param {Function} work */
const inTurn = (tabId, work) => navigator.locks.request(`tab-${tabId}`, work);

/** What a worker had attached stays attached when it is killed. */
export async function detachLeftovers() {
  const targets = await chrome.debugger.getTargets();
  const attached = targets.filter((target) => target.attached && target.tabId);
  await Promise.all(attached.map((target) => detach(target.tabId)));
}

export class Attachments {
  /** @type {Map<number, Attachment>} */
  #byTab = new Map();
  /** Tabs from which the debugger could not be taken yet. @type {Set<number>} */
  #stuck = new Set();
  #settings;
  #tabs;

  /**
   * @param {import("./settings.js").Settings} settings
   * @param {import("./tabs.js").Tabs} tabs
   */
  constructor(settings, tabs) {
    this.#settings = settings;
    this.#tabs = tabs;
    chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
      const attachment = this.#byTab.get(tabId);
      attachment?.hear(sessionId, method, params ?? {});
      if (method === "Page.frameNavigated" && attachment) this.#review(attachment);
    });
    chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
      const cancelled = reason === "canceled_by_user";
      if (cancelled) {
        // At once, or an agent's next command would bring the bar back.
        settings.enabled = false;
        chrome.storage.local.set({ enabled: false });
      }
      this.#forget(this.#byTab.get(tabId), cancelled ? PAUSED : DETACHED);
    });
  }

  /**
   * @param {import("./attachment.js").Holder} holder
   * @param {chrome.tabs.Tab} tab
   * @returns {Promise<Attachment>}
   */
  hold(holder, tab) {
    this.#tabs.vetForDebugging(tab);
    return inTurn(tab.id, async () => {
      const attachment = this.#byTab.get(tab.id) ?? (await this.#attach(tab));
      attachment.holders.add(holder);
      this.#review(attachment);
      if (attachment.objection) throw attachment.objection;
      return attachment;
    });
  }

  /** @param {import("./attachment.js").Holder} holder @param {string} sessionId */
  find(holder, sessionId) {
    const attachment = this.#named(sessionId);
    if (!attachment?.holders.has(holder)) throw noSuchSession();
    return attachment;
  }

  /** @param {number} tabId @returns {Attachment | undefined} */
  on(tabId) {
    return this.#byTab.get(tabId);
  }

  /** @param {string} sessionId one whose commands the browser no longer takes */
  lose(sessionId) {
    const attachment = this.#named(sessionId);
    if (attachment) this.#end(attachment, DETACHED);
  }

  /** @param {import("./attachment.js").Holder} holder one that has gone */
  release(holder) {
    for (const each of this.#byTab.values()) {
      if (each.holders.delete(holder) && !each.holders.size) this.#end(each);
    }
  }

  /** Let go of the tabs that are idle or no longer allowed. */
  review() {
    for (const tabId of this.#stuck) this.#free(tabId);
    for (const each of this.#byTab.values()) {
      if (each.idle) this.#end(each);
      else this.#review(each);
    }
  }

  #named(sessionId) {
    const all = this.#byTab.values();
    return all.find(({ id, children }) => id === sessionId || children.has(sessionId));
  }

  async #attach(tab) {
    const attachment = new Attachment(tab, this.#settings);
    try {
      await attach(tab.id);
      this.#byTab.set(tab.id, attachment);
      await attachment.start();
      return attachment;
    } catch (error) {
      this.#forget(attachment);
      await detach(tab.id);
      const now = await this.#tabs.find(this.#tabs.idOf(tab));
      // The page that was refused may have gone by now.
      if (this.#tabs.isLeaving(tab) || this.#tabs.isLeaving(now)) throw stillLoading();
      if (error.message.includes("different extension")) throw foreignFrame();
      throw isOffLimits(error) ? (objection(now.url, this.#settings) ?? keptOut()) : error;
    }
  }

  #review(attachment) {
    if (!this.#settings.enabled) this.#end(attachment, PAUSED);
    else if (attachment.objection || attachment.overreaches) {
      this.#end(attachment, "The tab is on a page that the extension does not allow.");
    }
  }

  #end(attachment, why) {
    this.#forget(attachment, why);
    this.#free(attachment.tabId);
  }

  #free(tabId) {
    inTurn(tabId, async () => {
      if (this.#byTab.has(tabId) || (await detach(tabId))) this.#stuck.delete(tabId);
      else this.#stuck.add(tabId);
    });
  }

  #forget(attachment, why) {
    if (!attachment || this.#byTab.get(attachment.tabId) !== attachment) return;
    this.#byTab.delete(attachment.tabId);
    const params = { sessionId: attachment.id, why };
    for (const holder of attachment.holders) {
      holder.tell({ method: "Target.detachedFromTarget", params });
    }
    attachment.holders.clear();
  }
}

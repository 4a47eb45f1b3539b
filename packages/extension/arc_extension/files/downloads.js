// Tells an agent of the downloads that begin in the tabs that it holds, and of no others.
// `chrome.downloads` names no tab, so each of its items is matched by address with a tab's event.

import { objection } from "./sites.js";

const ITEM_WAITS_MS = 5000;
const START_WAITS_MS = 30_000;
// The browser cuts a long data: address.
const COMPARED = 500;
const REFUSED = /^FILE_(BLOCKED|VIRUS_INFECTED|SECURITY_CHECK_FAILED)$/;
const HARMLESS = /^(safe|accepted|allowlistedByPolicy|\w*[sS]canning|deepScanned\w+)$/;

/** @typedef {import("./attachment.js").Holder} Holder */
/** @typedef {chrome.downloads.DownloadItem} Item */

/**
 * @typedef {object} Start what a tab did that may become a download
 * @property {string} url
 * @property {string} name
 * @property {string} tabId
 * @property {Holder[]} holders
 * @property {boolean} allowed whether its frame is of a site that agents may be on
 * @property {number} until
 */

/** @param {Item} item @returns {{state: string, note?: string}} */
function stateOf({ state, error, danger }) {
  if (state === "complete") return { state };
  if (!HARMLESS.test(danger)) return { state: "blocked", note: "The browser distrusts the file." };
  if (state === "in_progress") return { state };
  const blocked = REFUSED.test(error ?? "");
  return { state: blocked ? "blocked" : "failed", note: `The browser's reason is ${error}.` };
}

export class Downloads {
  /** @type {Start[]} */
  #starts = [];
  /** @type {Array<{item: Item, until: number}>} */
  #items = [];
  /** @type {Map<number, Start>} */
  #matched = new Map();
  #settings;
  #tabs;
  #attachments;

  /**
   * @param {import("./settings.js").Settings} settings
   * @param {import("./tabs.js").Tabs} tabs
   * @param {import("./attachments.js").Attachments} attachments
   */
  constructor(settings, tabs, attachments) {
    this.#settings = settings;
    this.#tabs = tabs;
    this.#attachments = attachments;
    chrome.debugger.onEvent.addListener(({ tabId }, method, params) => {
      if (method === "Page.downloadWillBegin") this.#started(tabId ?? -1, Object(params));
    });
    // A tab that is opened for a file closes again before any debugger is on it.
    chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, url }) => {
      this.#started(sourceTabId, { url });
    });
    chrome.downloads.onCreated.addListener((item) => {
      this.#items.push({ item, until: Date.now() + ITEM_WAITS_MS });
      this.#match();
    });
    chrome.downloads.onChanged.addListener(({ id }) => this.#tell(id));
  }

  /**
   * @param {number} tab
   * @param {{url: string, frameId?: string, suggestedFilename?: string}} event
   */
  #started(tab, { url, frameId, suggestedFilename = "" }) {
    const attachment = this.#attachments.on(tab);
    if (!attachment || attachment.objection) return;
    this.#starts.push({
      url: url.slice(0, COMPARED),
      name: suggestedFilename,
      tabId: this.#tabs.idOf({ id: tab }),
      holders: [...attachment.holders],
      allowed: !frameId || attachment.allowsFrame(frameId),
      until: Date.now() + (frameId ? ITEM_WAITS_MS : START_WAITS_MS),
    });
    this.#match();
  }

  #match() {
    const now = Date.now();
    this.#starts = this.#starts.filter(({ until }) => until > now);
    this.#items = this.#items.filter(({ item, until }) => {
      const addresses = [item.url, item.finalUrl].map((url) => url.slice(0, COMPARED));
      const at = this.#starts.findIndex(({ url }) => addresses.includes(url));
      if (until <= now || at < 0) return until > now;
      this.#matched.set(item.id, this.#starts.splice(at, 1)[0]);
      this.#tell(item.id);
      return false;
    });
  }

  /** @param {number} id */
  async #tell(id) {
    if (!this.#matched.has(id)) return;
    const [item] = await chrome.downloads.search({ id });
    const start = this.#matched.get(id);
    if (!item || !start) return;
    const over = item.state !== "in_progress";
    if (over) this.#matched.delete(id);
    // A data: address is part of the document that holds it.
    const barred = !item.finalUrl.startsWith("data:") && objection(item.finalUrl, this.#settings);
    const withheld = !start.allowed || Boolean(barred) || !this.#settings.enabled;
    const file = {
      url: item.finalUrl.slice(0, COMPARED),
      name: item.filename.split(/[\\/]/).pop() || start.name,
      ...(item.state === "complete" && { path: item.filename, bytes: item.bytesReceived }),
    };
    const shown = withheld ? { url: "", name: "" } : file;
    const params = { id, tabId: start.tabId, over, withheld, ...stateOf(item), ...shown };
    for (const holder of start.holders) holder.tell({ method: "Downloads.changed", params });
  }
}

// Closes a tab that an agent's page opens on a site that is not allowed. No agent could use it.

import { objection, withoutPath } from "./sites.js";

/** How long a new tab counts as on its way: it may begin blank, or be redirected. */
const ARRIVES_MS = 10_000;

/**
 * @param {import("./agent.js").Relay} relay
 * @param {import("./ownership.js").Ownership} ownership
 */
export function closeForbiddenTabs({ settings, attachments, activity, focus }, ownership) {
  /** The tab that opened each. @type {Map<number, number>} */
  const arriving = new Map();

  /** @param {number} tabId @param {string} url */
  async function judge(tabId, url) {
    const sourceId = arriving.get(tabId);
    if (!sourceId || !/^https?:/.test(url) || !objection(url, settings)) return;
    arriving.delete(tabId);
    const source = attachments.on(sourceId);
    source?.tell("Tabs.closedForbidden", { origin: withoutPath(url) });
    activity.record("", "Open a popup", url, "Refused");
    await chrome.tabs.remove(tabId).catch(() => {});
  }

  ownership.onOpened(({ id = NaN, url: arrived = "" }, source, url) => {
    // What the user opens in an agent's tab, such as a sign-in, is theirs to finish.
    if (!source.id || focus.mayBeUsersDoing(source)) return;
    arriving.set(id, source.id);
    setTimeout(() => arriving.delete(id), ARRIVES_MS);
    judge(id, url);
    judge(id, arrived);
  });
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    if (frameId !== 0) return;
    judge(tabId, url);
    // A sign-in that has begun on an allowed site and strays later can be sent back.
    if (/^https?:/.test(url)) arriving.delete(tabId);
  });
}

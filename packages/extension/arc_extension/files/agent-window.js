// @ts-nocheck
// The one window that holds the tabs of every agent. A pinned page of ours stays selected in it,
// because a real click in a window's selected tab would bring that window forward.

const PLACEHOLDER = chrome.runtime.getURL("agent-window.html");
const AFTER_INPUT_MS = 5000;

/** @param {chrome.tabs.Tab} tab */
export const isPlaceholder = (tab) => (tab.url || tab.pendingUrl) === PLACEHOLDER;

/** @returns {Promise<?number>} the window's id, which outlives the worker and the browser */
export async function findAgentWindow() {
  const { agentWindow } = await chrome.storage.session.get("agentWindow");
  if (agentWindow) return (await chrome.windows.get(agentWindow).catch(() => null))?.id ?? null;
  const restored = await chrome.tabs.query({ pinned: true, index: 0 });
  return restored.find(isPlaceholder)?.windowId ?? null;
}

/** @param {string} url @returns {Promise<{tab: chrome.tabs.Tab, created: boolean}>} */
export const openAgentTab = (url) =>
  navigator.locks.request("agent-window", async () => {
    let windowId = await findAgentWindow();
    const created = windowId === null;
    if (created) {
      // On macOS a new window can raise the browser even if it is not focused.
      const options = { url: PLACEHOLDER, focused: false, state: "minimized" };
      const { id, tabs } = await chrome.windows.create(options);
      await chrome.storage.session.set({ agentWindow: (windowId = id) });
      await chrome.tabs.update(tabs[0].id, { pinned: true });
    }
    const tab = await chrome.tabs.create({ windowId, url, active: false });
    // Discarding would give the tab another id.
    await chrome.tabs.update(tab.id, { autoDiscardable: false });
    return { tab, created };
  });

export const closeAgentWindowIfEmpty = () =>
  navigator.locks.request("agent-window", async () => {
    const windowId = await findAgentWindow();
    const windows = await chrome.windows.getAll({ populate: true });
    const empty = windows.find((each) => each.id === windowId)?.tabs.every(isPlaceholder);
    // Closing the last window would quit the browser.
    if (empty && windows.length > 1) await chrome.windows.remove(windowId);
  });

/** @param {number} windowId @returns {Promise<boolean>} false unless it is the agent window */
export async function putAway(windowId, minimize = true) {
  if (windowId !== (await findAgentWindow())) return false;
  const placeholder = (await chrome.tabs.query({ windowId })).find(isPlaceholder);
  if (placeholder) await chrome.tabs.update(placeholder.id, { active: true });
  await chrome.windows.update(windowId, { focused: false });
  if (minimize) await chrome.windows.update(windowId, { state: "minimized" });
  return true;
}

/** A tab or a popup that a page opens at a real click comes forward. This undoes that. */
export class FocusKeeper {
  #before = null;
  #until = 0;
  /** The tab that has asked for a window since the last input. */
  #opener = null;

  constructor() {
    chrome.debugger.onEvent.addListener(({ tabId }, method) => {
      if (method === "Page.windowOpen") this.#opener = tabId;
    });
    chrome.tabs.onCreated.addListener((tab) => {
      if (tab.active && Date.now() < this.#until) this.#putBack(tab.windowId);
    });
  }

  /** Note how things stand, just before an agent presses a button or a key. */
  expectInput() {
    this.#before = Promise.all([chrome.windows.getLastFocused(), chrome.windows.getAll()]);
    this.#until = Date.now() + AFTER_INPUT_MS;
    this.#opener = null;
  }

  async #putBack(windowId) {
    const [[front, windows], ours] = await Promise.all([this.#before, findAgentWindow()]);
    if (front.id === ours && front.focused) return;
    const minimized = windows.find(({ id }) => id === ours)?.state === "minimized";
    if (windowId === ours) await putAway(ours, minimized);
    else if (minimized && (await this.#isPopupOf(ours, windowId))) {
      await chrome.windows.update(windowId, { focused: false });
      await chrome.windows.update(windowId, { state: "minimized" });
    } else return;
    // Not if another application was in front: that would raise the browser.
    if (front.focused) await chrome.windows.update(front.id, { focused: true });
  }

  async #isPopupOf(ours, windowId) {
    const { type } = await chrome.windows.get(windowId);
    if (type !== "popup" || this.#opener === null) return false;
    return (await chrome.tabs.get(this.#opener)).windowId === ours;
  }
}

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

/** A link that opens a new tab at a real click brings its window forward. This undoes that. */
export class FocusKeeper {
  #before = null;
  #until = 0;

  constructor() {
    chrome.tabs.onCreated.addListener((tab) => {
      if (tab.active && Date.now() < this.#until) this.#putBack(tab.windowId);
    });
  }

  /** Note how things stand, just before an agent presses a button or a key. */
  expectInput() {
    this.#before = Promise.all([chrome.windows.getLastFocused(), chrome.windows.getAll()]);
    this.#until = Date.now() + AFTER_INPUT_MS;
  }

  async #putBack(windowId) {
    const [front, windows] = await this.#before;
    const watched = front.id === windowId && front.focused;
    if (watched || windowId !== (await findAgentWindow())) return;
    const placeholder = (await chrome.tabs.query({ windowId })).find(isPlaceholder);
    if (placeholder) await chrome.tabs.update(placeholder.id, { active: true });
    const { state } = windows.find(({ id }) => id === windowId) ?? {};
    await chrome.windows.update(windowId, { focused: false });
    if (state === "minimized") await chrome.windows.update(windowId, { state });
    // Not if another application was in front: that would raise the browser.
    if (front.focused) await chrome.windows.update(front.id, { focused: true });
  }
}

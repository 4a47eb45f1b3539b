// @ts-nocheck
// One paired server. Its messages have the shape of the DevTools protocol: those with a session
// go to a tab's debugger, and those without are about tabs and windows.

import { isOffLimits } from "./attachments.js";
import { carriesScript, vetCommand } from "./commands.js";
import { describe, noSuchSession, notRelayed, Refusal, switchedOff } from "./refusals.js";

// These say what state a tab is in, and nothing was denied.
const STATES = ["tab_not_found", "tab_loading", "tab_asleep"];
const NOT_ATTACHED = /^Debugger is not attached/;
const OF_A_TAB = /^Tabs\.(get|close|select|hide|putAway|load|attach)$/;
const LONGEST_SUMMARY = 80;
const PRESSES = ["mousePressed", "keyDown", "rawKeyDown"];

/**
 * @typedef {object} Relay
 * @property {import("./settings.js").Settings} settings
 * @property {import("./questions.js").Questions} questions
 * @property {import("./tabs.js").Tabs} tabs
 * @property {import("./agent-window.js").AgentWindow} agentWindow
 * @property {import("./attachments.js").Attachments} attachments
 * @property {import("./activity.js").Activity} activity
 * @property {import("./focus.js").FocusKeeper} focus
 */

export class Agent {
  /** Whether `arc-control-server pause` holds it. */
  paused = false;
  /** The tabs that it calls its own. @type {number[]} */
  tabs = [];
  #socket;
  #label;
  #relay;

  /** @param {WebSocket} socket @param {string} label @param {Relay} relay */
  constructor(socket, label, relay) {
    this.#socket = socket;
    this.#label = label;
    this.#relay = relay;
    socket.addEventListener("message", ({ data }) => this.#answer(JSON.parse(data)));
    socket.addEventListener("close", () => relay.questions.withdraw(this));
    socket.addEventListener("close", () => relay.attachments.release(this));
  }

  /** @param {object} message */
  tell(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  async #answer({ id, sessionId, method, params = {} }) {
    const place = { address: params.url ?? "" };
    const { activity } = this.#relay;
    const script = carriesScript(params);
    if (method === "Relay.paused" || method === "Relay.did") {
      this.tell({ id, result: {} });
      return method === "Relay.did" ? this.#did(params) : void (this.paused = params.paused);
    }
    try {
      if (!this.#relay.settings.enabled) throw switchedOff();
      const result = await (sessionId
        ? this.#debug(sessionId, method, params, place)
        : this.#manage(method, params, place));
      if (script && result?.result?.value !== "not installed") {
        activity.record(this.#label, "Ran a script", place.address);
      }
      this.tell({ id, sessionId, result: result ?? {} });
    } catch (error) {
      if (error instanceof Refusal && !STATES.includes(error.code)) {
        const other = method === "Tabs.create" ? "Open a tab" : "Use the browser";
        activity.record(this.#label, script ? "Run a script" : other, place.address, "Refused");
      }
      this.#fail(id, sessionId, error);
    }
  }

  /** The server's own account of a call. Only it knows which commands made up one action. */
  #did({ what, verdict, tabId, tabs: own }) {
    const { tabs, activity } = this.#relay;
    this.tabs = own.map((id) => tabs.numberOf(id)).filter(Boolean);
    if (!what) return;
    const found = tabs.find(tabId ?? "").catch(() => null);
    navigator.locks.request("activity", async () => {
      const address = (await found)?.url ?? "";
      activity.record(this.#label, what.slice(0, LONGEST_SUMMARY), address, verdict);
    });
  }

  /** The server must learn whether a command that met a detach may have run. */
  #fail(id, sessionId, error) {
    const unsent = sessionId && (isOffLimits(error) || NOT_ATTACHED.test(error.message));
    const cutOff = sessionId && error.message.startsWith("Detached while");
    if (!cutOff) this.tell({ id, sessionId, error: describe(unsent ? noSuchSession() : error) });
    if (unsent || cutOff) this.#relay.attachments.lose(sessionId);
  }

  /** Nothing waits before the command leaves, so commands keep their order. */
  #debug(sessionId, method, params, place) {
    const attachment = this.#relay.attachments.find(this, sessionId);
    place.address ||= attachment.url;
    vetCommand(method, params, this.#relay.settings);
    if (PRESSES.includes(params.type)) this.#relay.focus.expectInput(attachment.tabId);
    return attachment.send(this, sessionId, method, params);
  }

  async #manage(method, params, place) {
    const { tabs, agentWindow, attachments } = this.#relay;
    if (method === "Relay.version") {
      return { product: navigator.userAgent.match(/\w*Chrome\/\d+/)?.[0] ?? "Chromium" };
    }
    if (method === "Relay.ask") {
      return { answer: await this.#relay.questions.ask(this, { ...params, agent: this.#label }) };
    }
    if (method === "Relay.withdraw") return this.#relay.questions.withdraw(this, params.id);
    if (method === "Tabs.list") return { windows: await tabs.list() };
    if (method === "Tabs.active") return tabs.active();
    if (method === "Tabs.create") return tabs.create(params.url);
    if (method === "Tabs.putAway" && !params.tabId) {
      return { done: await agentWindow.putAway(await agentWindow.id()) };
    }
    if (!OF_A_TAB.test(method)) throw notRelayed(method);

    const tab = await tabs.find(params.tabId);
    place.address ||= tab.url;
    if (method === "Tabs.get") {
      return { ...tabs.describe(tab), minimized: await tabs.isMinimized(tab) };
    }
    if (method === "Tabs.hide") return { hidden: await agentWindow.hide(tab) };
    if (method === "Tabs.select" && params.activate) this.#relay.focus.standDown();
    if (method === "Tabs.select") return tabs.select(tab, params.activate);
    if (method === "Tabs.putAway") return { done: await agentWindow.putAway(tab.windowId) };
    if (method === "Tabs.load") return tabs.load(tab, params.url);
    // Not awaited: that would last as long as the page asks whether to leave.
    if (method === "Tabs.close") return void chrome.tabs.remove(tab.id).catch(() => {});
    const { id, targetId } = await attachments.hold(this, tab);
    if (this.#socket.readyState !== WebSocket.OPEN) attachments.release(this);
    return { sessionId: id, targetId };
  }
}

// @ts-nocheck
// Finds the servers, one on each port of the range, and tells the popup about them.

import { Agent } from "./agent.js";
import { bundle } from "./bundle.js";
import { pair } from "./handshake.js";

const PROBE_MS = 5000;
const BRANDS = { "Google Chrome": "chrome", "Microsoft Edge": "edge", Brave: "brave" };
const brands = navigator.userAgentData?.brands ?? [];
const brand = brands.map((each) => BRANDS[each.brand]).find(Boolean) ?? "";

/**
 * The browser delays new sockets by seconds once many have failed, so a request goes first.
 * @param {number} port
 * @returns {Promise<boolean>}
 */
const listens = (port) =>
  fetch(`http://127.0.0.1:${port}/`, {
    mode: "no-cors",
    cache: "no-store",
    credentials: "omit",
    signal: AbortSignal.timeout(PROBE_MS),
  }).then(
    () => true,
    () => false,
  );

export class Servers {
  /**
   * @type {Map<number, {state: string, token: string, name: string, label?: string,
   *   socket?: WebSocket, agent?: Agent}>}
   */
  #byPort = new Map();
  /** @type {Set<number>} */
  #trying = new Set();
  #published = "";
  #relay;
  #profile;

  /** @param {import("./agent.js").Relay} relay @param {string} profile */
  constructor(relay, profile) {
    this.#relay = relay;
    this.#profile = profile;
  }

  scan() {
    const { token, profileName } = this.#relay.settings;
    for (const [port, server] of this.#byPort) {
      if (server.token === token && server.name === profileName) continue;
      server.socket?.close();
      this.#byPort.delete(port);
    }
    for (const port of token ? bundle.ports : []) {
      if (this.#trying.has(port) || this.#byPort.get(port)?.socket) continue;
      this.#trying.add(port);
      this.#connect(port, token, profileName).finally(() => {
        this.#trying.delete(port);
        this.#publish();
      });
    }
    this.#publish();
  }

  async #connect(port, token, name) {
    if (!(await listens(port))) return void this.#byPort.delete(port);
    try {
      const { socket, label } = await pair(port, token, { profile: this.#profile, name, brand });
      const agent = new Agent(socket, label, this.#relay);
      this.#byPort.set(port, { state: "connected", label, token, name, socket, agent });
      socket.addEventListener("close", () => this.#lost(port, socket));
      agent.tell({ ready: true });
    } catch (error) {
      this.#byPort.set(port, { state: error.state, token, name });
    }
  }

  #lost(port, socket) {
    if (this.#byPort.get(port)?.socket === socket) this.#byPort.delete(port);
    const wasLast = ![...this.#byPort.values()].some((server) => server.socket);
    if (wasLast) this.#relay.agentWindow.closeIfEmpty();
    this.#publish();
  }

  #publish() {
    const servers = [...this.#byPort]
      .map(([port, { state, label, agent }]) => {
        return { port, state, label, paused: agent?.paused, tabs: agent?.tabs };
      })
      .sort((a, b) => a.port - b.port);
    const connected = servers.filter(({ state }) => state === "connected").length;
    const working = this.#relay.questions.waiting ? "?" : String(connected || "");
    const paused = servers.some((server) => server.paused);
    const badge = this.#relay.settings.enabled && !paused ? working : "off";
    const news = JSON.stringify([servers, badge]);
    if (news === this.#published) return;
    this.#published = news;
    chrome.storage.session.set({ servers });
    chrome.action.setBadgeText({ text: badge });
  }
}

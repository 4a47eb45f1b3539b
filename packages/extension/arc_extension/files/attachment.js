// @ts-nocheck
// The debugger on one tab. The browser gives an extension only one, so agents share it.

import { bundle } from "./bundle.js";
import { noFileAccess, noSuchWorld, siteNotAllowed } from "./refusals.js";
import { objection } from "./sites.js";

const EVENTS = new Set(bundle.events);
// All that passes to and from a frame of a site that is not allowed: enough to know it is there.
const STRUCTURAL = /^(Target\.|Page\.(enable|getFrameTree|frame[A-Z]))/;
const OWN = "";

/** @typedef {{tell: (message: object) => void}} Holder */

/** @param {{url: string, unreachableUrl?: string}} frame */
const addressOf = (frame) => frame.unreachableUrl ?? frame.url;

/** @param {object} tree @returns {object[]} */
const framesOf = (tree) => [tree.frame, ...(tree.childFrames ?? []).flatMap(framesOf)];

export class Attachment {
  id = crypto.randomUUID();
  /** @type {Set<Holder>} */
  holders = new Set();
  /** Frames of other sites. @type {Map<string, {parent: string, url: string, event: object}>} */
  children = new Map();
  /** The worlds made here. @type {Map<string, {frameId: string, url: string}>} */
  #worlds = new Map();
  /** @type {?object} */
  #dialog = null;
  #underWay = 0;
  #lastUsed = Date.now();
  #settings;

  /**
   * @param {chrome.tabs.Tab} tab
   * @param {import("./settings.js").Settings} settings
   */
  constructor(tab, settings) {
    this.tabId = tab.id;
    this.url = tab.url;
    this.#settings = settings;
  }

  /** @returns {?Error} why no agent may be on this tab now */
  get objection() {
    return objection(this.url, this.#settings);
  }

  /** A dialog that is open at a detach could never be answered again. */
  get idle() {
    const quiet = Date.now() - this.#lastUsed >= this.#settings.idleSeconds * 1000;
    return quiet && !this.#underWay && !this.#dialog;
  }

  async start() {
    // Not left to the server: these events are how a move to another site is seen.
    this.#command(OWN, "Page.enable").catch(() => {});
    const { targetInfo } = await this.#command(OWN, "Target.getTargetInfo");
    this.targetId = targetInfo.targetId;
    // It may have moved since it was looked at, before those events began.
    const { url } = await chrome.tabs.get(this.tabId);
    if (objection(url, this.#settings)) this.url = url;
  }

  /**
   * @param {Holder} holder
   * @param {string} sessionId this attachment's, or that of one of its children
   * @param {string} method
   * @param {object} params
   * @returns {Promise<object>}
   */
  async send(holder, sessionId, method, params) {
    const session = sessionId === this.id ? OWN : sessionId;
    if (this.#shut(session, method)) throw siteNotAllowed();
    this.#vetWorld(session, params.contextId ?? params.executionContextId);
    this.#repeatFor(holder, session, method);
    this.#underWay += 1;
    try {
      if (method === "Page.createIsolatedWorld") return await this.#makeWorld(session, params);
      const result = await this.#command(session, method, params);
      // The rest could describe the inside of a frame whose site is not allowed.
      return method === "DOM.describeNode" ? { node: { frameId: result.node.frameId } } : result;
    } catch (error) {
      const denied = method === "DOM.setFileInputFiles" && error.message.includes("Not allowed");
      throw denied ? noFileAccess() : error;
    } finally {
      this.#underWay -= 1;
      this.#lastUsed = Date.now();
    }
  }

  /** @param {string | undefined} session @param {string} method @param {object} params */
  hear(session = OWN, method, params) {
    if (method === "Page.frameNavigated") this.#navigated(session, params.frame);
    else if (method === "Page.javascriptDialogOpening") this.#dialog = params;
    else if (method === "Page.javascriptDialogClosed") this.#dialog = null;
    else if (method === "Target.detachedFromTarget") this.children.delete(params.sessionId);
    else if (method === "Target.attachedToTarget") {
      const child = { parent: session, url: params.targetInfo.url, event: params };
      this.children.set(params.sessionId, child);
    }
    if (!EVENTS.has(method) || this.objection || this.#shut(session, method)) return;
    const event = { sessionId: session || this.id, method, params };
    for (const holder of this.holders) holder.tell(event);
  }

  /** @returns {boolean} whether an agent is inside a frame that the settings now rule out */
  get overreaches() {
    return [...this.#worlds.values()].some(({ url }) => objection(url, this.#settings));
  }

  #command(session, method, params) {
    const target = session ? { tabId: this.tabId, sessionId: session } : { tabId: this.tabId };
    return chrome.debugger.sendCommand(target, method, params);
  }

  #shut(session, method) {
    const child = this.children.get(session);
    return Boolean(child && !STRUCTURAL.test(method) && objection(child.url, this.#settings));
  }

  #vetWorld(session, contextId) {
    if (contextId === undefined) return;
    if (!this.#worlds.has(`${session}/${contextId}`)) throw noSuchWorld();
  }

  async #makeWorld(session, params) {
    const world = await this.#command(session, "Page.createIsolatedWorld", params);
    let url = this.url;
    if (params.frameId !== this.targetId) {
      const { frameTree } = await this.#command(session, "Page.getFrameTree");
      const frame = framesOf(frameTree).find(({ id }) => id === params.frameId);
      if (!frame) throw noSuchWorld();
      url = addressOf(frame);
    }
    const refusal = objection(url, this.#settings);
    if (refusal) throw refusal;
    this.#worlds.set(`${session}/${world.executionContextId}`, { frameId: params.frameId, url });
    return world;
  }

  #navigated(session, frame) {
    const child = this.children.get(session);
    if (child?.event.targetInfo.targetId === frame.id) child.url = addressOf(frame);
    const main = !session && !frame.parentId;
    if (main) this.url = addressOf(frame);
    for (const [key, { frameId }] of this.#worlds) {
      if (main || frameId === frame.id) this.#worlds.delete(key);
    }
  }

  /** The browser announces these once, and a second agent has missed that. */
  #repeatFor(holder, session, method) {
    const tell = (event, params) =>
      holder.tell({ sessionId: session || this.id, method: event, params });
    if (method === "Page.enable" && this.#dialog && !session) {
      tell("Page.javascriptDialogOpening", this.#dialog);
    }
    if (method !== "Target.setAutoAttach") return;
    for (const { parent, event } of this.children.values()) {
      if (parent === session) tell("Target.attachedToTarget", event);
    }
  }
}

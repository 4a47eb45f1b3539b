// @ts-nocheck
// The debugger on one tab. The browser gives an extension only one, so agents share it.

import { bundle } from "./bundle.js";
import { EventFilter, veiledFrame } from "./events.js";
import { addressOf, Frames, framesOf } from "./frames.js";
import { noFileAccess, noSuchWorld, siteNotAllowed } from "./refusals.js";
import { isBlank, objection } from "./sites.js";

const EVENTS = new Set(bundle.events);
// All that passes to a frame of a site that is not allowed. A world made there is never usable.
const STRUCTURAL = /^(Target\.|Runtime\.runIf|Page\.(enable|getFrameTree|createIsolatedWorld))/;
// What a server searches for to find the input that it has marked.
const UPLOAD_MARK = /^data-arc-mcp-[\da-f]+$/;
const DIALOG_OPENS = "Page.javascriptDialogOpening";
const OWN = "";
const MOST_REACHED = 100_000;

/** @typedef {{tell: (message: object) => void}} Holder */

export class Attachment {
  id = crypto.randomUUID();
  /** @type {Set<Holder>} */
  holders = new Set();
  /** Frames of other sites. @type {Map<string, {parent: string, event: object}>} */
  children = new Map();
  /** The worlds made here. @type {Map<string, {frameId: string, addresses: ?string[]}>} */
  #worlds = new Map();
  /** @type {?object} */
  #dialog = null;
  /** The input of the latest file chooser that a server was told of. @type {?string} */
  #chooser = null;
  /** The nodes that a world made here has come to, and their listening descendants. */
  #reached = new Set();
  #underWay = 0;
  #lastUsed = Date.now();
  #settings;
  #frames;
  #events;

  /**
   * @param {chrome.tabs.Tab} tab
   * @param {import("./settings.js").Settings} settings
   */
  constructor(tab, settings) {
    this.tabId = tab.id;
    this.url = tab.url;
    this.#settings = settings;
    this.#frames = new Frames(settings);
    this.#events = new EventFilter(this.#frames, settings);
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
    this.#watch(OWN);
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
    if (!this.#permits(session, method, params)) throw siteNotAllowed();
    // Both, since the browser ignores the one that a method does not take.
    this.#vetWorld(session, params.contextId);
    this.#vetWorld(session, params.executionContextId);
    // An object of the page's own world may be asked for its listeners, but nothing runs on it.
    const runs = method === "Runtime.callFunctionOn";
    for (const { objectId } of runs ? [params, ...(params.arguments ?? [])] : []) {
      if (objectId !== undefined) this.#vetWorld(session, objectId.split(".")[1] ?? "");
    }
    this.#repeatFor(holder, session, method);
    this.#underWay += 1;
    try {
      return await this.#run(session, method, params);
    } catch (error) {
      const namesFiles = method === "DOM.setFileInputFiles" || params.data?.files;
      const denied = namesFiles && error.message.includes("Not allowed");
      throw denied ? noFileAccess() : error;
    } finally {
      this.#underWay -= 1;
      this.#lastUsed = Date.now();
    }
  }

  /** @param {string | undefined} session @param {string} method @param {object} params */
  hear(session = OWN, method, params) {
    this.#frames.hear(session, method, params);
    if (method === "Page.frameNavigated") this.#navigated(session, params);
    else if (method === DIALOG_OPENS) this.#dialog = params;
    else if (method === "Page.javascriptDialogClosed") this.#dialog = null;
    else if (method === "Target.detachedFromTarget") this.children.delete(params.sessionId);
    else if (method === "Target.attachedToTarget") {
      this.children.set(params.sessionId, { parent: session, event: params });
      this.#watch(params.sessionId);
    }
    for (const [passed, shown] of this.#events.pass(session, method, params)) {
      if (!EVENTS.has(passed) || this.objection) continue;
      if (passed === "Page.fileChooserOpened") this.#chooser = `${session}/${shown.backendNodeId}`;
      const event = { sessionId: session || this.id, method: passed, params: shown };
      for (const holder of this.holders) holder.tell(event);
    }
  }

  /** @param {string} frameId @returns {boolean} */
  allowsFrame(frameId) {
    return this.#frames.allow(this.#frames.behind(frameId));
  }

  /** @param {string} method an event of the extension's own @param {object} params */
  tell(method, params) {
    for (const holder of this.holders) holder.tell({ sessionId: this.id, method, params });
  }

  /** @returns {boolean} whether an agent is inside a frame that the settings now rule out */
  get overreaches() {
    return [...this.#worlds.values()].some(({ addresses }) => !this.#frames.allow(addresses));
  }

  #command(session, method, params) {
    const target = session ? { tabId: this.tabId, sessionId: session } : { tabId: this.tabId };
    return chrome.debugger.sendCommand(target, method, params);
  }

  /** Not left to the server: these events are how a move to another site is seen. */
  #watch(session) {
    this.#command(session, "Page.enable").catch(() => {});
    this.#readFrames(session).catch(() => {});
  }

  async #readFrames(session) {
    const { frameTree } = await this.#command(session, "Page.getFrameTree");
    this.#frames.read(session, frameTree);
    return frameTree;
  }

  /** @returns {boolean} whether the command stays out of every frame that is not allowed */
  #permits(session, method, params) {
    const frames = this.#frames;
    const child = this.children.get(session)?.event.targetInfo;
    if (child && !STRUCTURAL.test(method)) {
      const known = frames.behind(child.targetId);
      if (!frames.allow(known ?? frames.behind(child.parentFrameId, child.url))) return false;
    }
    // A node's number holds in its whole process, which other tabs and origins may share.
    const node = `${session}/${params.backendNodeId}`;
    if (method === "DOM.resolveNode") {
      const chosen = node === this.#chooser && "executionContextId" in params;
      return (chosen || this.#reached.has(node)) && !("nodeId" in params);
    }
    if ("backendNodeId" in params && node !== this.#chooser) return false;
    if (method.startsWith("Network.") && "requestId" in params) {
      return this.#events.allowsRequest(params.requestId);
    }
    if (method === "Page.handleJavaScriptDialog" && params.accept && this.#dialog) {
      return this.#events.shown(OWN, DIALOG_OPENS, this.#dialog) === this.#dialog;
    }
    // The rest reach every frame of a process, which a sibling subdomain or port shares.
    if (frames.allow(frames.behindAny(session))) return true;
    if (method === "DOM.performSearch") return UPLOAD_MARK.test(params.query);
    const context = params.objectId?.split(".")[1];
    const ours = this.#worlds.has(`${session}/${context}`);
    return !params.objectId || ours || this.#events.allowsContext(session, context);
  }

  /** @returns {Promise<object>} the answer, less what it would tell of such a frame */
  async #run(session, method, params) {
    if (method === "Page.createIsolatedWorld") return this.#makeWorld(session, params);
    if (method === "Page.getFrameTree") {
      return { frameTree: this.#veil(await this.#readFrames(session)) };
    }
    const result = await this.#command(session, method, params);
    if (method === "Runtime.callFunctionOn") {
      this.#reach(session, result.result.deepSerializedValue);
    }
    if (method === "DOMDebugger.getEventListeners") this.#reach(session, result.listeners);
    if (method === "DOM.resolveNode") return { object: { objectId: result.object.objectId } };
    if (method === "DOM.describeNode") return { node: { frameId: result.node.frameId } };
    return method === "DOM.getDocument" ? { root: { nodeId: result.root.nodeId } } : result;
  }

  /** @param {string} session @param {unknown} found a part of an answer that may name nodes */
  #reach(session, found) {
    if (Array.isArray(found)) return found.forEach((each) => this.#reach(session, each));
    // Only the browser gives these types, so a page's own data cannot pass for a node.
    if (found?.type === "array") return this.#reach(session, found.value);
    const node = found?.type === "node" ? found.value : found?.scriptId && found;
    if (!node?.backendNodeId) return;
    if (this.#reached.size >= MOST_REACHED) this.#reached.clear();
    this.#reached.add(`${session}/${node.backendNodeId}`);
    this.#reach(session, node.shadowRoot);
  }

  #veil({ frame, childFrames }) {
    return {
      frame: this.#frames.allow(this.#frames.behind(frame.id)) ? frame : veiledFrame(frame),
      childFrames: childFrames?.map((child) => this.#veil(child)),
    };
  }

  #vetWorld(session, contextId) {
    if (contextId === undefined) return;
    if (!this.#worlds.has(`${session}/${contextId}`)) throw noSuchWorld();
  }

  async #makeWorld(session, params) {
    const { frameId } = params;
    const world = await this.#command(session, "Page.createIsolatedWorld", params);
    const contextId = world.executionContextId;
    let address = this.url;
    if (frameId !== this.targetId || !this.#frames.behind(frameId)) {
      const frame = framesOf(await this.#readFrames(session)).find(({ id }) => id === frameId);
      if (!frame) throw noSuchWorld();
      address = addressOf(frame);
    }
    const refusal = objection(address, this.#settings);
    if (refusal) throw refusal;
    if (isBlank(address)) {
      // Any site may have written it, and only its origin says which.
      const asked = { expression: "origin", contextId };
      const { result } = await this.#command(session, "Runtime.evaluate", asked);
      this.#frames.learn(session, frameId, result.value);
    }
    const addresses = this.#frames.behind(frameId);
    if (!this.#frames.allow(addresses)) throw siteNotAllowed();
    this.#worlds.set(`${session}/${contextId}`, { frameId, addresses });
    return world;
  }

  #navigated(session, { frame }) {
    const main = !session && !frame.parentId;
    if (main) {
      this.url = addressOf(frame);
      // A page from the cache, or one that was prerendered, comes with frames.
      this.#readFrames(OWN).catch(() => {});
    }
    // Another process numbers its nodes afresh.
    if (main || frame.id === this.children.get(session)?.event.targetInfo.targetId) {
      const gone = (node) => main || node?.startsWith(`${session}/`);
      for (const node of this.#reached) if (gone(node)) this.#reached.delete(node);
      if (gone(this.#chooser)) this.#chooser = null;
    }
    for (const [key, { frameId }] of this.#worlds) {
      if (main || frameId === frame.id) this.#worlds.delete(key);
    }
  }

  /** The browser announces these once, and a second agent has missed that. */
  #repeatFor(holder, session, method) {
    const tell = (event, params) => {
      const shown = this.#events.shown(session, event, params);
      holder.tell({ sessionId: session || this.id, method: event, params: shown });
    };
    if (method === "Page.enable" && this.#dialog && !session) tell(DIALOG_OPENS, this.#dialog);
    if (method !== "Target.setAutoAttach") return;
    for (const { parent, event } of this.children.values()) {
      if (parent === session) tell("Target.attachedToTarget", event);
    }
  }
}

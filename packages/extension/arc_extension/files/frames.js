// The frames of one tab, and the sites that each of them speaks for.

import { isBlank, objection } from "./sites.js";

/**
 * @typedef {Json} Frame
 * @property {?string} parent
 * @property {string} session that of the process in which it runs
 * @property {?string[]} addresses null while it runs in a process that is not watched
 */

/** @typedef {Record<string, any>} Json what the DevTools protocol sends */

/** @param {Json} frame @returns {string} */
export const addressOf = (frame) => frame.unreachableUrl ?? frame.url;

/** @param {Json} tree @returns {Json[]} */
export const framesOf = (tree) => [tree.frame, ...(tree.childFrames ?? []).flatMap(framesOf)];

/**
 * A frame speaks for its own site and for that of each frame around it. A blank one has no address
 * of its own, so it speaks for its origin and for what it showed before.
 */
export class Frames {
  /** @type {Map<string, Frame>} */
  #frames = new Map();
  /** For each session whose tree has been read. @type {Map<string, Set<string>>} */
  #met = new Map();
  #settings;

  /** @param {import("./settings.js").Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /**
   * @param {string[] | null | undefined} addresses nothing if they are not known
   * @returns {boolean}
   */
  allow(addresses) {
    if (this.#settings.everywhere) return true;
    return Boolean(addresses?.every((address) => !objection(address, this.#settings)));
  }

  /**
   * @param {string} frameId
   * @param {string} [said] the address that an event gives for the frame's document
   * @returns {?string[]} all that the frame speaks for
   */
  behind(frameId, said = "") {
    const frame = this.#frames.get(frameId);
    const own = frame && (frame.addresses ?? (isBlank(said) ? null : []));
    const around = own && (frame.parent ? this.behind(frame.parent) : []);
    return around ? [said, ...own, ...around] : null;
  }

  /**
   * For what names no frame, and so may have come from any.
   * @param {string} session
   * @returns {?string[]} all that the session's frames have spoken for since its page began
   */
  behindAny(session) {
    const met = this.#met.get(session);
    return met ? [...met] : null;
  }

  /** @param {string} session @param {string} address one that has had a say in that session */
  meet(session, address) {
    this.#met.get(session)?.add(URL.parse(address)?.origin.replace(/^null$/, address) ?? address);
  }

  /** @param {string} session @param {Json} tree the answer to `Page.getFrameTree` */
  read(session, tree) {
    if (!this.#met.has(session)) this.#met.set(session, new Set());
    for (const frame of framesOf(tree)) this.#place(session, frame);
  }

  /** @param {string} session @param {string} frameId @param {string} origin its document's */
  learn(session, frameId, origin) {
    const addresses = this.#frames.get(frameId)?.addresses;
    if (!/^https?:/.test(origin) || !addresses || addresses.includes(origin)) return;
    addresses.push(origin);
    this.meet(session, origin);
  }

  /** @param {string} session @param {string} method @param {Json} params */
  hear(session, method, params) {
    const known = this.#frames.get(params.frameId);
    if (method === "Page.frameAttached") {
      this.#place(session, { id: params.frameId, parentId: params.parentFrameId, url: "" });
    } else if (method === "Page.frameNavigated") {
      if (!params.frame.parentId) this.#beginPage(session, params);
      this.#place(session, params.frame);
    } else if (method === "Page.frameDetached" && known?.session === session) {
      if (params.reason === "swap") known.addresses = null;
      else this.#frames.delete(params.frameId);
    } else if (method === "Runtime.executionContextCreated") {
      const { auxData, origin } = params.context;
      if (auxData?.isDefault) this.learn(session, auxData.frameId, origin);
    } else if (method === "Target.detachedFromTarget") {
      this.#met.delete(params.sessionId);
    }
  }

  /** @param {string} session @param {Json} event */
  #beginPage(session, { frame, type }) {
    for (const id of this.#frames.keys()) if (id !== frame.id) this.#frames.delete(id);
    // A page that comes back from the cache has a past, and its frames are not announced again.
    if (type === "BackForwardCacheRestore") this.#met.delete(session);
    else this.#met.set(session, new Set());
  }

  /** @param {string} session @param {Json} frame */
  #place(session, frame) {
    const address = addressOf(frame);
    const before = this.#frames.get(frame.id)?.addresses ?? [];
    const addresses = isBlank(address) ? before : [address];
    this.#frames.set(frame.id, { parent: frame.parentId ?? null, session, addresses });
    for (const each of addresses) this.meet(session, each);
  }
}

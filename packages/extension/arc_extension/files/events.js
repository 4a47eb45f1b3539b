// What a server may hear from a tab. Each event is judged by the frame that it came from.

import { addressOf } from "./frames.js";
import { isBlank, withoutPath } from "./sites.js";

const MOST_REQUESTS = 2000;
// These tell the state of the tab as a whole, and nothing of what a frame holds.
const OF_THE_TAB = new RegExp(
  "^(Inspector\\.|Input\\.|Target\\.detached|Runtime\\.executionContexts?(Destroyed|Cleared)|" +
    "Page\\.(\\w+EventFired|frame(Started|Stopped)Loading|frameDetached|screencast))",
);

/** @typedef {import("./frames.js").Json} Json */
/** @typedef {[method: string, params: Json]} Event */

/**
 * @typedef {Json} Request
 * @property {?string[]} [addresses] its frame's, and those of every hop so far
 * @property {boolean} [settled] whether its last hop is known
 * @property {Event[]} held
 */

/** @param {string} address */
const veiled = (address) => withoutPath(address) || "about:blank";

/** @param {Json} frame @returns {Json} enough to know that it is there */
export const veiledFrame = ({ id, parentId, loaderId, ...frame }) => ({
  id,
  parentId,
  loaderId,
  url: veiled(addressOf(frame)),
});

export class EventFilter {
  /** The frame of each script context. @type {Map<string, string>} */
  #contexts = new Map();
  /** @type {Map<string, Request>} */
  #requests = new Map();
  #since = Date.now();
  #frames;
  #settings;

  /**
   * @param {import("./frames.js").Frames} frames
   * @param {import("./settings.js").Settings} settings
   */
  constructor(frames, settings) {
    this.#frames = frames;
    this.#settings = settings;
  }

  /**
   * Give it every event, whatever the settings: they may change.
   * @param {string} session
   * @param {string} method
   * @param {Json} params
   * @returns {Event[]} what to pass on in its place
   */
  pass(session, method, params) {
    if (method.startsWith("Network.")) return this.#ofRequest(session, method, params);
    this.#followContexts(session, method, params);
    const shown = this.shown(session, method, params);
    return shown ? [[method, shown]] : [];
  }

  /**
   * @param {string} session
   * @param {string} method any but the network's
   * @param {Json} params
   * @returns {?Json} `params` itself, the part that a server needs to follow the tab, or null
   */
  shown(session, method, params) {
    if (OF_THE_TAB.test(method)) return params;
    if (this.#frames.allow(this.#behind(session, method, params))) return params;
    switch (method) {
      case "Page.frameNavigated":
        return { type: params.type, frame: veiledFrame(params.frame) };
      case "Page.frameStartedNavigating":
        return { ...params, url: veiled(params.url) };
      case "Page.javascriptDialogOpening":
        return { ...params, url: veiled(params.url), message: "", defaultPrompt: "" };
      case "Page.javascriptDialogClosed":
        return { ...params, userInput: "" };
      case "Page.windowOpen":
        return { url: "", userGesture: params.userGesture };
      case "Target.attachedToTarget": {
        const { targetInfo } = params;
        return { ...params, targetInfo: { ...targetInfo, title: "", url: veiled(targetInfo.url) } };
      }
      default:
        return null;
    }
  }

  /** @param {string} requestId */
  allowsRequest(requestId) {
    return this.#frames.allow(this.#requests.get(requestId)?.addresses);
  }

  /** @param {string} session @param {number | string} contextId */
  allowsContext(session, contextId) {
    const frameId = this.#contexts.get(`${session}/${contextId}`) ?? "";
    return this.#frames.allow(this.#frames.behind(frameId));
  }

  /**
   * @param {string} session @param {string} method @param {Json} params
   * @returns {?string[]} the addresses that may have had a hand in the event
   */
  #behind(session, method, params) {
    const frames = this.#frames;
    if (method === "Target.attachedToTarget") {
      const { url, parentFrameId } = params.targetInfo;
      return frames.behind(parentFrameId, url);
    }
    const { executionContextId } = params.exceptionDetails ?? params;
    const frameId =
      params.frameId ??
      params.frame?.id ??
      params.context?.auxData?.frameId ??
      this.#contexts.get(`${session}/${executionContextId}`);
    if (frameId) return frames.behind(frameId, params.url);

    const { url = "", networkRequestId, workerId, timestamp } = params.entry ?? params;
    // A worker has the id of the request for its script.
    const request = this.#requests.get(networkRequestId ?? workerId);
    if (request?.addresses !== undefined) return request.addresses && [url, ...request.addresses];
    // The browser tells old lines again, even those of a frame that went before we could see it.
    if (timestamp < this.#since && /^(Log|Runtime)\./.test(method)) return null;
    return frames.behindAny(session)?.concat(url) ?? null;
  }

  /** @param {string} session @param {string} method @param {Json} params */
  #followContexts(session, method, { context, executionContextId }) {
    if (method === "Runtime.executionContextCreated") {
      this.#contexts.set(`${session}/${context.id}`, context.auxData?.frameId);
    } else if (method === "Runtime.executionContextDestroyed") {
      this.#contexts.delete(`${session}/${executionContextId}`);
    } else if (method === "Runtime.executionContextsCleared") {
      for (const key of this.#contexts.keys()) {
        if (key.startsWith(`${session}/`)) this.#contexts.delete(key);
      }
    }
  }

  /** @param {string} session @param {string} method @param {Json} params @returns {Event[]} */
  #ofRequest(session, method, params) {
    const request = this.#request(params.requestId);
    if (method === "Network.requestWillBeSent") {
      const passedSoFar = this.allowsRequest(params.requestId);
      this.#addHop(session, request, params);
      if (!this.allowsRequest(params.requestId)) {
        return passedSoFar && params.redirectResponse ? endedAtRedirect(params) : [];
      }
    }
    request.settled ||= /^Network\.(responseReceived|loading\w+)$/.test(method);
    // The headers of a hop can come before the event that says where the hop goes.
    if (method.endsWith("ExtraInfo") && !request.settled && !this.#settings.everywhere) {
      request.held.push([method, params]);
      return [];
    }
    const held = request.settled ? request.held.splice(0) : [];
    return this.allowsRequest(params.requestId) ? [...held, [method, params]] : [];
  }

  /**
   * What a forbidden site has touched stays withheld: it chose where the next hop goes.
   * @param {string} session @param {Request} request @param {Json} start
   */
  #addHop(session, request, { frameId, documentURL, request: { url }, redirectResponse }) {
    // A data: address is part of the document that holds it.
    const hop = url.startsWith("data:") ? [] : [url];
    const source = frameId
      ? this.#frames.behind(frameId, documentURL)
      : this.#frames.behindAny(session);
    const before = request.addresses === undefined ? source : request.addresses;
    request.addresses = before && [...before, ...hop].filter((each) => !isBlank(each));
    // The browser's own lines quote such an address, and name no request.
    if (redirectResponse) this.#frames.meet(session, url);
  }

  /** @param {string} id @returns {Request} */
  #request(id) {
    const request = this.#requests.get(id) ?? { held: [] };
    const [oldest] = this.#requests.set(id, request).keys();
    if (this.#requests.size > MOST_REQUESTS) this.#requests.delete(oldest);
    return request;
  }
}

/**
 * A server has heard this request start, and would wait for its end.
 * @param {Json} next the start of a hop that is withheld
 * @returns {Event[]}
 */
function endedAtRedirect({ requestId, timestamp, type, frameId, loaderId, redirectResponse }) {
  const { url, status, statusText, mimeType, encodedDataLength } = redirectResponse;
  const response = { url, status, statusText, mimeType, headers: {} };
  return [
    ["Network.responseReceived", { requestId, timestamp, type, frameId, loaderId, response }],
    ["Network.loadingFinished", { requestId, timestamp, encodedDataLength }],
  ];
}

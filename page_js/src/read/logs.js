// @ts-nocheck
// Records the page's console and requests. This world has its own `console` and `fetch`, so a
// script element puts a recorder in the page's world, which reports back by events.

import * as dom from "../dom/dom.js";
import { Fault } from "../dom/fault.js";
import { REDACTED, isSecret } from "../dom/secrets.js";
import { truncate } from "../dom/text.js";

const MOST_EVENTS = 1000;
const LONGEST_TEXT = 2000;
/** The keys of each type of event. The page can send any, so nothing else is kept. */
const KEYS = new Map([
  ["console", ["level", "text"]],
  ["error", ["message", "source", "line", "col"]],
  ["unhandledrejection", ["reason"]],
  ["resource-error", ["tag", "url"]],
  ...["fetch", "xhr"].map((type) => [type, ["method", "url", "status", "ok", "error", "ms"]]),
]);

/** @type {?{events: object[], seq: number, dropped: number, includeQuery: boolean}} */
let capture = null;

/** Runs in the page's world, as source: it can use nothing of this file. */
function recordInMainWorld(channel) {
  const { stringify } = JSON;
  let busy = false;
  const send = (type, gather) => {
    if (busy) return;
    busy = true;
    try {
      const detail = stringify({ type, ...gather() });
      document.dispatchEvent(new CustomEvent(channel, { detail }));
    } catch {
      // The page must never notice.
    }
    busy = false;
  };
  const show = (value) => {
    try {
      const plain = typeof value !== "object" || value instanceof Error;
      return (plain ? String(value) : stringify(value)).slice(0, 4000);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };
  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));
  const request = (type, method, url) => {
    const began = performance.now();
    return (outcome) =>
      send(type, () => ({
        method: String(method).toUpperCase(),
        url: new URL(url, document.baseURI).href,
        ms: Math.round(performance.now() - began),
        ...outcome,
      }));
  };
  for (const level of ["log", "info", "warn", "error", "debug"]) {
    wrap(console, level, (original, self, args) => {
      send("console", () => ({ level, text: args.map(show).join(" ") }));
      return original.apply(self, args);
    });
  }
  wrap(window, "fetch", (original, self, args) => {
    const [input, init] = args;
    const done = request("fetch", init?.method ?? input?.method ?? "GET", input?.url ?? input);
    return original.apply(self, args).then(
      (response) => (done({ status: response.status, ok: response.ok }), response),
      (error) => (done({ error: show(error) }), Promise.reject(error)),
    );
  });
  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (original, xhr, args) => {
    opened.set(xhr, args);
    return original.apply(xhr, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, xhr, args) => {
    const done = request("xhr", ...(opened.get(xhr) ?? []));
    const ended = () => done({ status: xhr.status, ok: xhr.status >= 200 && xhr.status < 300 });
    xhr.addEventListener("loadend", ended, { once: true });
    return original.apply(xhr, args);
  });
  const failed = ({ target, message, filename: source, lineno: line, colno: col }) => {
    if (target === window) send("error", () => ({ message, source, line, col }));
    else send("resource-error", () => ({ tag: target.localName, url: target.src || target.href }));
  };
  addEventListener("error", failed, true);
  addEventListener("unhandledrejection", ({ reason }) =>
    send("unhandledrejection", () => ({ reason: show(reason) })),
  );
  send("ready", () => ({}));
}

const kindOf = ({ type }) => ({ console: type, fetch: "network", xhr: "network" })[type] ?? "error";

/** @param {object} sent */
function keep(sent) {
  const event = { seq: ++capture.seq, t: Math.round(performance.now()), type: sent.type };
  for (const key of KEYS.get(sent.type)) {
    const value = sent[key];
    if (typeof value === "string") event[key] = truncate(value, LONGEST_TEXT);
    else if (typeof value !== "object") event[key] = value;
  }
  if (capture.events.push(event) > MOST_EVENTS) {
    capture.events.shift();
    capture.dropped++;
  }
}

/** @param {{includeQuery: boolean}} args @returns {?number} the events held, if it ran already */
export const captureStart = ({ includeQuery }) => {
  if (capture) return capture.events.length;
  const channel = `capture-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
  dom.call(document, "addEventListener", channel, ({ detail }) => {
    const sent = JSON.parse(detail);
    if (sent.type === "ready") capture ??= { events: [], seq: 0, dropped: 0, includeQuery };
    else if (KEYS.has(sent.type)) keep(sent);
  });
  const script = dom.call(document, "createElement", "script");
  script.append(`(${recordInMainWorld})("${channel}")`);
  dom.root().append(script);
  script.remove();
  if (capture) return null;
  const cspMeta = dom.query('meta[http-equiv="content-security-policy" i]')[0]?.content;
  throw new Fault(
    "capture_blocked",
    "The page's Content-Security-Policy keeps the recorder out. network_entries needs none, " +
      "nor do console_messages and network_requests.",
    { installed: false, cspMeta: cspMeta && truncate(cspMeta, 500) },
  );
};

/** @param {{kind: string, most: number, clear: boolean}} args */
export const captureRead = ({ kind, most, clear }) => {
  if (!capture) {
    const message = "Nothing is recording in this page. Call capture_start, again after each load.";
    throw new Fault("not_capturing", message, { installed: false });
  }
  const { events: held, dropped, includeQuery } = capture;
  const matching = held.filter((event) => kind === "all" || kindOf(event) === kind);
  const taken = matching.slice(0, most);
  if (clear) capture.events = held.filter((event) => !taken.includes(event));
  // A page may log what was typed into it.
  const secrets = dom.query("input").filter((at) => at.value.length > 3 && isSecret(at));
  const hide = (text) =>
    secrets.reduce((rest, field) => rest.replaceAll(field.value, REDACTED), text);
  const events = taken.map((event) => {
    const shown = { ...event, kind: kindOf(event) };
    for (const key of ["text", "message", "reason", "url"]) {
      if (typeof shown[key] === "string") shown[key] = hide(shown[key]);
    }
    return shown;
  });
  const counts = { matching: matching.length, buffered: held.length, dropped };
  return { events, ...counts, includeQuery, nowMs: Math.round(performance.now()) };
};

/** @param {{sinceMs: number}} args */
export const networkEntries = ({ sinceMs }) => {
  const all = performance.getEntriesByType("resource");
  const entries = all
    .filter((entry) => entry.startTime >= sinceMs)
    .map((entry) => ({
      url: truncate(entry.name, LONGEST_TEXT),
      initiator: entry.initiatorType,
      startMs: Math.round(entry.startTime),
      durationMs: Math.round(entry.duration),
      size: entry.transferSize || entry.encodedBodySize || null,
      status: entry.responseStatus || null,
    }));
  return { entries, bufferSize: all.length, nowMs: Math.floor(performance.now()) };
};

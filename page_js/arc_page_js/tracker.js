/**
 * Runs in the page's own world, in the agent's own tabs only, and tells the work that an action
 * started from the work that was going on anyway. It adds no global and sends nothing anywhere.
 * A page can lie to it, so its word decides only how long to wait. src/act/work.js asks it.
 *
 * While an action is open, new work is the action's unless older work is running: a timer, a
 * request or a socket from before the action, or whatever those start in turn.
 */
(() => {
  "use strict";
  const CHANNEL = "arc-control:work";
  if (!dispatchEvent(new Event(CHANNEL, { cancelable: true }))) return;

  const LONGEST_TIMER_MS = 1000;
  /** How long a timer that repeats is followed after it last changed the page or asked for data. */
  const IDLE_LOOP_MS = 1100;
  /** A message need not be answered. */
  const ANSWER_MS = 1000;
  const MORE_ANSWERS_MS = 150;
  /** For what is prompt if it comes at all. */
  const PROMPT_MS = 250;
  const ABANDONED_MS = 60_000;
  /** Promises carry no context, so a cause lasts for this many turns of the microtask queue. */
  const MICROTASKS = 100;
  const MOST_HABITS = 500;
  const MOST_REPORTS = 20;

  /**
   * @typedef {object} Action
   * @property {Set<Work>} work
   * @property {Set<string>} ran the signatures of its timers that have fired
   * @property {Set<string>} replaced those of the page's own loops that it has cancelled
   * @property {string[]} reports
   * @property {number} began
   * @property {number} progressed
   * @property {AbortController} over
   */

  /**
   * @typedef {object} Work
   * @property {?Action} owner
   * @property {string} label
   * @property {string} signature the same each time that a loop comes round
   * @property {number} until when it is given up on
   * @property {boolean} repeats
   */

  // The page may replace any of these later.
  const { Error, Map, Request, Response, Set, URL, XMLHttpRequest } = window;
  const { apply, construct } = Reflect;
  const { then } = Promise.prototype;
  const { toString } = Function.prototype;
  const { addEventListener: listen } = EventTarget.prototype;
  const Observer = MutationObserver;
  const now = performance.now.bind(performance);
  const currentEvent = Object.getOwnPropertyDescriptor(window, "event")?.get?.bind(window);
  const SOURCES = [XMLHttpRequest, WebSocket, EventSource, Worker, BroadcastChannel];
  /** Then work from before it came has no wrapper, and is known only by its habits. */
  const cameLate = Boolean(document.documentElement);

  /** @type {?Action} */
  let action = null;
  /** The work whose callback is running. @type {?Work} */
  let running = null;
  let turnsLeft = 0;
  /** The work for which an object's events come. @type {WeakMap<object, Work>} */
  const sources = new WeakMap();
  /** How often the page has done each thing by itself. @type {Map<string, number>} */
  const habits = new Map();

  const isHabit = (signature = "") => (habits.get(signature) ?? 0) > 1;

  /** @returns {boolean | undefined} whether the action caused the running code, if that is known */
  function isCaused() {
    if (running) return running.owner === action;
    const event = currentEvent?.();
    if (event instanceof UIEvent) return true;
    const work = event?.target && sources.get(event.target);
    if (work) return work.owner === action && now() < work.until;
    return SOURCES.some((kind) => event?.target instanceof kind) ? false : undefined;
  }

  /** @param {string} label @param {string} signature @param {number} ms @returns {Work} */
  function start(label, signature = label, ms = Infinity) {
    if (action && now() - action.began > ABANDONED_MS) end();
    const repeats = Boolean(action?.ran.has(signature));
    const resumes = action?.replaced.has(signature) || (repeats && isHabit(signature));
    const unexplained = !(cameLate && isHabit(signature));
    // A loop that asks for something for the first time has most likely been handed a job.
    const handed = label.includes("://") && isHabit(running?.signature) && !habits.has(signature);
    const caused = action && ms > 0 && !resumes && (handed || (isCaused() ?? unexplained));
    const work = { owner: caused ? action : null, label, signature, until: now() + ms, repeats };
    work.owner?.work.add(work);
    return work;
  }

  /** @param {Work} work whose callback is about to run */
  function resume(work) {
    if (!work.owner) {
      if (habits.size > MOST_HABITS) habits.clear();
      habits.set(work.signature, (habits.get(work.signature) ?? 0) + 1);
    }
    if (!action) return;
    const counting = turnsLeft > 0;
    [running, turnsLeft] = [work, MICROTASKS];
    if (!counting) countTurns();
  }

  async function countTurns() {
    for (; turnsLeft > 0; turnsLeft--) await null;
    running = null;
  }

  /** @param {Work} work */
  const finish = (work) => void work.owner?.work.delete(work);

  /** @param {Work} work @param {number} status */
  function answered(work, status) {
    if (!action || work.owner !== action) return;
    action.progressed = now();
    if (status >= 400) report("failed", `${status} ${work.label}`);
  }

  /** @param {string} kind @param {string} text */
  const line = (kind, text) => `${kind} ${text.slice(0, 2000).replace(/\s+/g, " ")}`;

  /** @param {string} kind @param {string} text */
  function report(kind, text) {
    if (action && action.reports.length < MOST_REPORTS) action.reports.push(line(kind, text));
  }

  /**
   * A proxy keeps the function's name and length, and prints as native code.
   * @param {any} owner @param {string} name
   * @param {(original: Function, self: any, args: any[]) => unknown} trap
   */
  function wrap(owner, name, trap) {
    if (typeof owner?.[name] === "function") owner[name] = new Proxy(owner[name], { apply: trap });
  }

  // Timers.

  /**
   * @param {string} label
   * @param {string[]} setters @param {string[]} clearers which share one series of ids
   * @param {number} ms
   */
  function followCallbacks(label, setters, clearers, ms) {
    /** @type {Map<unknown, Work>} */
    const waiting = new Map();
    for (const name of setters) {
      wrap(window, name, (original, self, args) => {
        const [callback, delay, ...rest] = args;
        if (typeof callback !== "function") return apply(original, self, args);
        const wait = typeof delay === "object" ? 0 : Number(delay) || 0;
        const source = apply(toString, callback, []);
        const signature = `${label} ${wait} ${source.length} ${source.slice(0, 80)}`;
        const work = start(label, signature, wait > LONGEST_TIMER_MS ? 0 : ms);
        /** @this {unknown} @param {unknown[]} given */
        function fire(...given) {
          // Every `await sleep()` has the same callback, and one after another they are no loop.
          if (!source.includes("[native code]")) work.owner?.ran.add(signature);
          if (name === "setInterval") work.repeats = true;
          else if (waiting.delete(id)) finish(work);
          resume(work);
          return apply(callback, this, given);
        }
        const id = apply(original, self, args.length > 1 ? [fire, delay, ...rest] : [fire]);
        waiting.set(id, work);
        return id;
      });
    }
    for (const name of clearers) {
      wrap(window, name, (original, self, args) => {
        const work = waiting.get(args[0]);
        if (work && waiting.delete(args[0])) finish(work);
        // A framework that draws again often sets its clock again.
        if (work && !work.owner && isHabit(work.signature)) action?.replaced.add(work.signature);
        return apply(original, self, args);
      });
    }
  }

  const TIMERS = ["setTimeout", "setInterval"];
  followCallbacks("timer", TIMERS, ["clearTimeout", "clearInterval"], Infinity);
  followCallbacks("animation", ["requestAnimationFrame"], ["cancelAnimationFrame"], PROMPT_MS);
  followCallbacks("timer", ["requestIdleCallback"], ["cancelIdleCallback"], PROMPT_MS);

  // Requests, and whatever else ends in a promise.

  /** @param {unknown} method @param {unknown} url */
  function requestLabel(method, url) {
    const given = typeof url === "string" || url instanceof URL;
    if (!given || !URL.canParse(url, document.baseURI)) return "request";
    const { protocol, origin, pathname } = new URL(url, document.baseURI);
    const verb = typeof method === "string" ? method.toUpperCase() : "GET";
    return protocol.startsWith("http") ? `${verb} ${origin}${pathname}` : "request";
  }

  /** @param {any} owner @param {string[]} names @param {(self: any, args: any[]) => Work} begin */
  function followPromises(owner, names, begin) {
    for (const name of names) {
      wrap(owner, name, (original, self, args) => {
        const promise = apply(original, self, args);
        if (!(promise instanceof NativePromise)) return promise;
        try {
          /** @param {unknown} outcome */
          const settle = (outcome) => {
            finish(work);
            answered(work, name === "fetch" && outcome instanceof Response ? outcome.status : 0);
            resume(work);
            return outcome;
          };
          /** @param {unknown} error */
          const fail = (error) => {
            throw settle(error);
          };
          const work = begin(self, args);
          // A new promise, so that a rejection which the page ignores still counts as unhandled.
          return apply(then, promise, [settle, fail]);
        } catch {
          return promise;
        }
      });
    }
  }

  const NativePromise = (async () => {})().constructor;
  const BODIES = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
  const CRYPTO = ["decrypt", "deriveBits", "deriveKey", "digest", "encrypt", "importKey", "sign"];
  const stream = () => start("stream");
  const task = () => start("task", "task", LONGEST_TIMER_MS);
  followPromises(window, ["fetch"], (_, [input, init]) => {
    const { method, url } = input instanceof Request ? input : { method: "GET", url: input };
    return start(requestLabel(init?.method ?? method, url));
  });
  followPromises(Response.prototype, BODIES, ({ url }) => start(requestLabel("body", url || null)));
  followPromises(ReadableStreamDefaultReader.prototype, ["read"], stream);
  followPromises(Object.getPrototypeOf(new ReadableStream().values()), ["next"], stream);
  followPromises(Blob.prototype, BODIES, task);
  followPromises(globalThis.SubtleCrypto?.prototype, CRYPTO, task);
  followPromises(globalThis.Clipboard?.prototype, ["read", "readText", "write", "writeText"], task);
  followPromises(Reflect.get(window, "Scheduler")?.prototype, ["postTask"], task);

  /** @param {Work} work @param {EventTarget} source @param {string[]} types */
  function finishOn(work, source, types) {
    const options = { once: true, signal: work.owner?.over.signal };
    if (!work.owner) return;
    for (const type of types) apply(listen, source, [type, () => finish(work), options]);
  }

  /** @type {WeakMap<object, string>} */
  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (original, request, args) => {
    const result = apply(original, request, args);
    // Opening it again ends the earlier request with no event.
    const earlier = sources.get(request);
    if (earlier) finish(earlier);
    opened.set(request, requestLabel(args[0], args[1]));
    return result;
  });
  wrap(XMLHttpRequest.prototype, "send", (original, request, args) => {
    const result = apply(original, request, args);
    const work = start(opened.get(request) ?? "request");
    const ended = () => (finish(work), answered(work, request.status), work.owner || resume(work));
    sources.set(request, work);
    if (request.readyState === XMLHttpRequest.DONE) ended();
    else apply(listen, request, ["loadend", ended, { once: true }]);
    return result;
  });

  wrap(IDBDatabase.prototype, "transaction", (original, self, args) => {
    const transaction = apply(original, self, args);
    finishOn(task(), transaction, ["complete", "abort"]);
    return transaction;
  });
  wrap(IDBFactory.prototype, "open", (original, self, args) => {
    const request = apply(original, self, args);
    finishOn(task(), request, ["success", "error"]);
    return request;
  });

  // Messages.

  /**
   * @param {EventTarget} source which may now send messages
   * @param {number} moreMs how long after one message the next is waited for
   * @param {boolean} isNew whether the action opened it, so that all that comes is its answer
   */
  function awaitAnswers(source, moreMs, isNew = false) {
    const work = action && start("message", "message", ANSWER_MS);
    if (!work?.owner) return;
    const until = isNew ? Infinity : work.until;
    const heard = () => {
      if (now() < work.until) work.until = Math.min(until, now() + moreMs);
    };
    const earlier = sources.get(source);
    if (earlier) finish(earlier);
    sources.set(source, work);
    apply(listen, source, ["message", heard, { signal: work.owner.over.signal }]);
  }

  /** @param {any} owner @param {string} name @param {number} moreMs */
  function followAnswers(owner, name, moreMs) {
    wrap(owner, name, (original, self, args) => {
      const result = apply(original, self, args);
      const acknowledges = currentEvent?.()?.target === self;
      if (!acknowledges) awaitAnswers(self, moreMs);
      return result;
    });
  }

  followAnswers(WebSocket.prototype, "send", MORE_ANSWERS_MS);
  followAnswers(Worker.prototype, "postMessage", 1);
  for (const kind of [WebSocket, EventSource]) {
    const followed = new Proxy(kind, {
      construct(original, args, subclass) {
        const source = construct(original, args, subclass);
        awaitAnswers(source, PROMPT_MS, true);
        return source;
      },
    });
    Reflect.set(window, kind.name, followed);
    Reflect.set(kind.prototype, "constructor", followed);
  }

  // Frameworks schedule their drawing by a message to themselves.
  /** @type {WeakMap<object, EventTarget>} */
  const peers = new WeakMap();
  const ports = Object.getOwnPropertyDescriptors(MessageChannel.prototype);
  const ends = [ports.port1.get, ports.port2.get].filter((get) => get !== undefined);
  for (const name of /** @type {const} */ (["port1", "port2"])) {
    wrap(ports[name], "get", (original, channel) => {
      const [one, other] = ends.map((get) => apply(get, channel, []));
      peers.set(one, other).set(other, one);
      return apply(original, channel, []);
    });
    Object.defineProperty(MessageChannel.prototype, name, ports[name]);
  }
  wrap(MessagePort.prototype, "postMessage", (original, port, args) => {
    const result = apply(original, port, args);
    const peer = peers.get(port);
    if (!peer) return result;
    // The other end may have been handed to a worker or a frame, and then nothing is heard here.
    const work = start("task", "message to itself", PROMPT_MS);
    work.repeats = sources.get(peer)?.owner === action;
    sources.set(peer, { ...work, until: Infinity });
    finishOn(work, peer, ["message"]);
    return result;
  });

  // The action.

  function begin() {
    end();
    const [began, over] = [now(), new AbortController()];
    const sets = { work: new Set(), ran: new Set(), replaced: new Set() };
    const opening = (action = { ...sets, reports: [], began, progressed: began, over });
    const observer = new Observer(() => {
      // What moves in every frame, such as a spinner, is getting no nearer to an end.
      const spins = running?.repeats && running.label === "animation";
      if (isCaused() !== false && !spins) opening.progressed = now();
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    apply(listen, over.signal, ["abort", () => observer.disconnect()]);

    /** @param {Event} event @param {unknown} what */
    const threw = (event, what) => {
      if (!event.isTrusted || running?.owner === null) return;
      if (what instanceof Error) report("error", `${what.name}: ${what.message}`);
      else report("error", typeof what === "string" ? what : "Something was thrown.");
    };
    /** @param {ErrorEvent} event */
    const failed = (event) => {
      // The browser's own remark, and no fault of a script.
      if (event.message?.startsWith("ResizeObserver loop")) return;
      threw(event, event.error instanceof Error ? event.error : event.message);
    };
    /** @param {PromiseRejectionEvent} event */
    const rejected = (event) => threw(event, event.reason);
    apply(listen, window, ["error", failed, { signal: over.signal }]);
    apply(listen, window, ["unhandledrejection", rejected, { signal: over.signal }]);
    return cameLate ? ["late"] : [];
  }

  function status() {
    if (!action) return [];
    const looping = now() - action.progressed < IDLE_LOOP_MS;
    const awaited = [...action.work].filter((w) => now() < w.until && (looping || !w.repeats));
    return [...action.reports, ...new Set(awaited.map((work) => line("pending", work.label)))];
  }

  function end() {
    action?.over.abort();
    action = null;
    return [];
  }

  /** @type {Record<string, () => string[]>} */
  const questions = { begin, status, end, cause: () => (isCaused() === false ? ["other"] : []) };

  /** Both worlds share DOM nodes, so a loose text node carries the question and the answer. */
  const answer = (/** @type {FocusEvent} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    const note = /** @type {?Text} */ (event.relatedTarget);
    if (note) note.data = questions[note.data]?.().join("\n") ?? "";
  };
  apply(listen, window, [CHANNEL, answer, true]);
})();

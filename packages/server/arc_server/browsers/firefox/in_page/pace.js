/**
 * A hidden tab runs a timer or an animation frame once a second. This keeps a list of them, so that
 * the server can run those that are due. Left alone, they run when they would have anyway.
 */
export default function () {
  const KEY = Symbol.for("arc-control/pace");
  if (KEY in window) return;
  const page = /** @type {any} */ (window);
  const now = performance.now.bind(performance);
  /** @typedef {{due: number, run: () => void}} Pending */
  /** @type {Map<number, Pending>} */
  const timers = new Map();
  /** @type {Map<number, Pending>} */
  const frames = new Map();

  /** @param {string} name @param {Map<number, Pending>} list @returns {(id: number) => void} */
  function canceller(name, list) {
    const cancel = page[name].bind(page);
    return (page[name] = (/** @type {number} */ id) => (list.delete(Number(id)), cancel(id)));
  }
  const clearTimer = canceller("clearTimeout", timers);
  canceller("clearInterval", timers);
  const cancelFrame = canceller("cancelAnimationFrame", frames);

  for (const name of ["setTimeout", "setInterval"]) {
    const start = page[name].bind(page);
    /** @param {unknown} callback @param {number} ms @param {unknown[]} args */
    page[name] = (callback, ms, ...args) => {
      if (typeof callback !== "function") return start(callback, ms, ...args);
      const delay = Number(ms) || 0;
      const timer = {
        due: now() + delay,
        run() {
          if (name === "setTimeout") clearTimer(id);
          timer.due = now() + delay;
          callback.apply(page, args);
        },
      };
      // An interval that the server has just run skips its own turn.
      const hasItsTurn = () => name === "setTimeout" || timer.due - now() < delay / 2 + 1;
      const id = start(() => hasItsTurn() && timer.run(), ms);
      timers.set(id, timer);
      return id;
    };
  }
  const request = page.requestAnimationFrame.bind(page);
  page.requestAnimationFrame = (/** @type {FrameRequestCallback} */ callback) => {
    const run = () => (cancelFrame(id), callback(now()));
    const id = request(run);
    frames.set(id, { due: now(), run });
    return id;
  };

  // Each gets a task of its own, as it would from the browser. Messages are not slowed.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: [isFrame, id] }) => {
    const pending = (isFrame ? frames : timers).get(id);
    if (pending && pending.due <= now()) pending.run();
  };
  /** @returns {number} milliseconds until the next is due */
  function tick() {
    for (const list of [timers, frames]) {
      const due = [...list].filter(([, each]) => each.due <= now());
      due.sort(([, a], [, b]) => a.due - b.due);
      for (const [id] of due) port2.postMessage([list === frames, id]);
    }
    const pending = [...timers.values(), ...frames.values()];
    return pending.reduce((soonest, { due }) => Math.min(soonest, due - now()), 1000);
  }
  Object.defineProperty(window, KEY, { value: tick });
}

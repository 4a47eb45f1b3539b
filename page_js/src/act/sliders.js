// A slider shows its value as it moves, and many hand it on only when a key or the pointer lets go.

import * as dom from "../dom/dom.js";
import { isVisible } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as editing from "./editing.js";
import { fire, focus } from "./events.js";
import * as fields from "./fields.js";
import * as keyboard from "./keyboard.js";
import * as pointer from "./pointer.js";
import { eventually, whole } from "./stages.js";

/** @import { Steps } from "./stages.js" */

const MANY_STEPS = 100;
const MOST_STEPS = 2000;

/** @param {Element} element @returns {boolean} whether it is a slider that a script draws */
export const isDrawn = (element) => dom.matches(element, "[role=slider]:not(input)");

/**
 * The last step is an arrow key's, which is how the script around a concealed input hears of it.
 * @param {HTMLInputElement} slider which has the focus
 * @param {string} value one that it can hold
 * @returns {Steps<void>}
 */
export function* setNative(slider, value) {
  const probe = /** @type {HTMLInputElement} */ (slider.cloneNode());
  const { left, top, width, height } = dom.rect(slider);
  const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
  const along = (Number(value) - min) / (max - min || 1);
  const at = { x: left + width * along, y: top + height / 2 };
  const shown = isVisible(slider);
  const stepped = slider.step !== "any";
  probe.value = value;
  if (stepped) probe.stepDown();
  const key = probe.value === value ? "ArrowDown" : "ArrowUp";
  if (stepped && probe.value === value) probe.stepUp();

  if (shown) yield* pointer.sendBoth(slider, "down", at, { buttons: 1 });
  if (stepped && focus.current() === slider) {
    yield* editing.assign(slider, probe.value);
    const { cancelled } = yield* keyboard.send(keyboard.strokeOf(key));
    // A script that takes the keys keeps the value too, and may hand on only what the keys reach.
    if (cancelled && !(yield* eventually(() => slider.value === value))) {
      yield* pointer.sendBoth(slider, "up", at);
      return yield* whole(setDrawn(slider, value));
    }
  }
  if (slider.value !== value) {
    focus.editing(slider);
    yield* editing.assign(slider, value);
    yield* focus.commit(slider);
    yield* fire(slider, "KeyboardEvent", "keyup", { key, code: key });
  }
  yield* pointer.sendBoth(slider, "up", at);
}

/** Step it there with the arrow keys. @param {Element} slider @param {string} value */
export function* setDrawn(slider, value) {
  /** @param {string} name */
  function read(name) {
    const now = fields.successor(slider);
    const native = !isDrawn(now) && dom.get(now, name === "now" ? "value" : name);
    return parseFloat(native || dom.attr(now, `aria-value${name}`));
  }
  const goal = value.trim() ? Number(value) : NaN;
  if (Number.isNaN(goal + read("now")) || goal < read("min") || goal > read("max")) {
    const message = "A slider takes a number within its range. It was left as it was.";
    throw new Fault("value_refused", message, { min: read("min"), max: read("max") });
  }
  const distance = () => (Math.abs(goal - read("now")) < 1e-9 ? 0 : goal - read("now"));
  /** @param {string} key @returns {Steps<boolean>} whether that moved it */
  function* press(key) {
    const before = distance();
    const to = yield* keyboard.address(fields.successor(slider));
    yield* keyboard.send(keyboard.strokeOf(key), { to });
    return yield* eventually(() => distance() !== before);
  }
  /** With the page keys, for as long as each press brings it nearer. */
  function* leap() {
    for (let step = 0, stride = 0; step < MOST_STEPS && Math.abs(distance()) > stride; step++) {
      const before = distance();
      yield* press(before > 0 ? "PageUp" : "PageDown");
      if (Math.abs(distance()) >= Math.abs(before)) return;
      stride = Math.abs(before - distance()) / 2;
    }
  }
  let keys = ["ArrowLeft", "ArrowRight"];
  let leapt = false;
  for (let step = 0, turned = false; distance() && step < MOST_STEPS; step++) {
    const before = distance();
    const moved = yield* press(keys[Number(before > 0)]);
    if (before * distance() < 0) break;
    const gained = Math.abs(before) - Math.abs(distance());
    if (gained > 0 && !leapt && Math.abs(distance()) > gained * MANY_STEPS) {
      leapt = true;
      yield* leap();
    }
    if (gained > 0) continue;
    if (turned) break;
    // It runs from right to left, or it stands upright.
    keys = moved ? keys.reverse() : ["ArrowDown", "ArrowUp"];
    turned = true;
  }
  if (distance()) {
    const message = `The slider's keys do not reach that value: it stands at ${read("now")}.`;
    throw new Fault("value_not_kept", `${message} Give one of its steps, or use drag.`);
  }
}

// @ts-nocheck
// `A`, which the agent's own scripts get. Its actions run at once, with no pause for the page.

import * as dom from "../dom/dom.js";
import { controlOf, describe, isDisabled, isVisible } from "../dom/elements.js";
import * as targets from "../refs/targets.js";
import { atOnce } from "./events.js";
import * as fields from "./fields.js";
import * as keyboard from "./keyboard.js";
import * as pointer from "./pointer.js";

/** @param {(element: Element, ...rest: any[]) => any} act a function whose subject is checked */
const onElement =
  (act) =>
  (element, ...rest) => {
    if (typeof element !== "object" || !element || !("nodeType" in element)) {
      const given = element == null ? "nothing: did the selector match?" : "something else";
      throw new TypeError(`A needs an element, as from A.one(selector), and got ${given}`);
    }
    return act(element, ...rest);
  };

const aimAt = (element) => atOnce(pointer.aim(element));

/** The refs that the latest script may name. @type {import("../refs/refs.js").Numbering} */
let numbering;

export const allowRefs = (known) => (numbering = known);

function all(selector, root, { exact = false, soft = false } = {}) {
  try {
    return targets.all(targets.parse(String(selector), { exact, numbering }), root);
  } catch (error) {
    if (soft && /ref/.test(error.code)) return [];
    throw error;
  }
}

export const A = Object.freeze({
  all,
  one: (selector, nth, options) => all(selector, null, options)[nth ?? 0] ?? null,
  describe: (element, verbose) => describe(element, verbose),
  visible: (element) => Boolean(element) && onElement(isVisible)(element),
  disabled: onElement((element) => isDisabled(element)),
  control: onElement((element) => controlOf(element)),
  coveredBy: onElement((element) => pointer.sight(element).coveredBy),
  center: onElement((element) => {
    const { x, y, w, h } = dom.box(element);
    return { x: x + w / 2, y: y + h / 2 };
  }),
  click: onElement((element) => atOnce(pointer.click(aimAt(element))).outcome !== "missed"),
  hover: onElement((element) => {
    atOnce(pointer.move(aimAt(element)));
    return true;
  }),
  setValue: onElement((element, value) => {
    atOnce(fields.fill(fields.of(element), String(value)));
    return true;
  }),
  key: onElement((element, name) => {
    const stroke = keyboard.strokeOf(String(name));
    const to = atOnce(keyboard.address(element));
    return atOnce(keyboard.press(stroke, { to })).cancelled;
  }),
  typeChar: onElement((element, character) => {
    const stroke = keyboard.strokeOf(String(character));
    atOnce(keyboard.address(element));
    return atOnce(keyboard.type(stroke));
  }),
});

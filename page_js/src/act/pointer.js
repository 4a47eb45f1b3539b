// @ts-nocheck
// A mouse: where it can reach an element, and the events of moving and clicking there.

import * as dom from "../dom/dom.js";
import { controlOf, labelsOf } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { isInteractive, roleOf } from "../dom/roles.js";
import { normalize } from "../dom/text.js";
import * as editing from "./editing.js";
import { atOnce, dispatch, fire, focus, held, watchDialog } from "./events.js";
import * as fields from "./fields.js";
import { withMinimumLengths } from "./forms.js";
import * as scrolling from "./scrolling.js";
import * as settling from "./settling.js";
import * as tabbing from "./tabbing.js";

/**
 * @typedef {object} Aim
 * @property {Element} element what was asked for
 * @property {Element} hit what gets the events
 * @property {number} x in the element's own frame
 * @property {number} y
 * @property {?string} coveredBy
 */

/** @typedef {{button: "left"|"middle"|"right", count: number, modifiers: number}} Clicking */

/**
 * @typedef {object} Clicked
 * @property {"clicked"|"pressed"|"moved"|"missed"|"withheld"|"covered"} outcome `pressed` and
 *   `moved`: it went or moved while held down. With the last three, nothing was pressed.
 * @property {string} [by] what took its place
 */

const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] };
/** @type {Clicking} */
export const ONCE = { button: "left", count: 1, modifiers: 0 };
const SPOTS = [0.5, 0.1, 0.9].flatMap((y) => [0.5, 0.1, 0.9].map((x) => [x, y]));
const CONTROLS = "a[href],button,input,select,textarea,[role=button],[role=link],[role=checkbox]";
const MOUSE = { pointerId: 1, pointerType: "mouse", isPrimary: true };

/** What the pointer is over, and all that holds it. @type {Element[]} */
let under = [];

/** @param {Document} doc @returns {?Element} the deepest element at a point of one frame */
function hitTest(doc, x, y) {
  let hit = doc.elementFromPoint(x, y);
  for (let root; (root = hit && dom.shadowRoot(hit));) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  // Slotted text is reported as its host, though it is drawn inside the shadow tree.
  const slots = (hit && dom.shadowRoot(hit)?.querySelectorAll("slot")) ?? [];
  const range = doc.createRange();
  const holds = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  for (const slot of slots) {
    for (const node of slot.assignedNodes()) {
      range.selectNode(node);
      if (node.nodeType === Node.TEXT_NODE && holds(range.getBoundingClientRect())) return slot;
    }
  }
  return hit;
}

/** @returns {?Element} what lies over a point of a frame, in the frames around it */
function overFrame(view, x, y) {
  for (let frame; (frame = view !== window && view.frameElement); view = dom.windowOf(frame)) {
    const [box, style] = [dom.rect(frame), dom.styleOf(frame)];
    const scale = box.width / frame.offsetWidth || 1;
    x = box.left + (x + frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
    y = box.top + (y + frame.clientTop + parseFloat(style.paddingTop)) * scale;
    const hit = hitTest(frame.ownerDocument, x, y);
    if (hit !== frame) return hit ?? frame.ownerDocument.documentElement;
  }
  return null;
}

export const tagOf = (element) => {
  const id = dom.attr(element, "id");
  const [style] = dom.get(element, "classList");
  return `<${dom.tagOf(element)}${(id ? `#${id}` : style ? `.${style}` : "").slice(0, 81)}>`;
};
const isControl = (element) => dom.matches(element, CONTROLS);
const wording = (element) => normalize(dom.get(element, "textContent"));

/**
 * Whether it is a caption that lets the pointer through to the wordless shape that it is drawn on,
 * as the label of a chart's bar does. A control that is switched off that way is no caption, and a
 * backdrop is no shape.
 * @param {Element} element @param {?Element} hit @returns {boolean}
 */
function captions(element, hit) {
  if (!hit || dom.styleOf(element).pointerEvents !== "none" || wording(hit)) return false;
  const line = dom.lineage(element).slice(0, 3);
  const group = line.findIndex((at) => dom.contains(at, hit));
  if (group < 1 || line[group] === dom.body() || !wording(element)) return false;
  const acts = (at) => isInteractive(roleOf(at)) || dom.matches(at, "[onclick],[tabindex]");
  if (line.slice(0, group).some(acts)) return false;
  if ([element, hit].map(controlOf).some(isControl)) return false;
  const { width, height } = dom.rect(hit);
  const view = dom.windowOf(hit);
  const fills = width * height > (view.innerWidth * view.innerHeight) / 2;
  const order = dom.call(element, "compareDocumentPosition", hit);
  if (fills || dom.matches(hit, "iframe,object,embed")) return false;
  return order === Node.DOCUMENT_POSITION_PRECEDING;
}

/** @param {Element} element @returns {Aim} without scrolling */
export function sight(element, spots = SPOTS) {
  const doc = dom.documentOf(element);
  const control = controlOf(element);
  const labels = labelsOf(control);
  const boxes = [...dom.call(element, "getClientRects")].filter((box) => box.width);
  if (!boxes.length) boxes.push(dom.call(element, "getBoundingClientRect"));
  let fallback = null;
  for (const box of boxes.slice(0, 3)) {
    for (const [across, down] of spots) {
      const [x, y] = [box.left + box.width * across, box.top + box.height * down];
      const hit = overFrame(doc.defaultView, x, y) ?? hitTest(doc, x, y);
      const line = dom.lineage(hit);
      const aim = { element, hit: element, x, y, coveredBy: null };
      if (line.includes(element)) {
        // A click on a card is not meant for the Delete button in its middle.
        const nested = controlOf(hit);
        const separate =
          nested !== control && dom.lineage(nested).includes(element) && isControl(nested);
        if (!separate || dom.shadowRoot(element) || wording(nested) === wording(element)) {
          return { ...aim, hit };
        }
        if (fallback?.coveredBy !== null) fallback = aim;
      } else if (!innerWidth) {
        // A tab that was never shown may have no viewport to test.
        return aim;
      } else if (line.includes(control) || labels.some((label) => line.includes(label))) {
        return aim;
      } else if (across === 0.5 && down === 0.5 && captions(element, hit)) {
        return { ...aim, element: hit, hit };
      } else {
        fallback ??= { ...aim, coveredBy: hit ? tagOf(hit) : "the edge of the window" };
      }
    }
  }
  return fallback;
}

const position = ({ x, y }) => ({ clientX: x, clientY: y, screenX: x, screenY: y });

/** @param {Element} target @param {string} type @param {Aim} aim @param {object} [init] */
function send(target, type, aim, init) {
  const at = position(aim);
  if (type.startsWith("mouse")) return fire(target, "MouseEvent", type, { ...at, ...init });
  return fire(target, "PointerEvent", type, { ...at, ...MOUSE, ...init });
}

/** A pointer event, and then its mouse event. @param {"down"|"up"} what @param {object} [init] */
export function* sendBoth(target, what, at, init) {
  for (const family of ["pointer", "mouse"]) yield* send(target, family + what, at, init);
}

/**
 * Scroll the element into reach, unless it is there.
 * @param {() => Element} find asked again if scrolling redraws the element
 * @returns {Generator<void, Aim>}
 */
export function* aim(element, find = () => element) {
  const centre = sight(element, SPOTS.slice(0, 1));
  if (!centre.coveredBy) return sight(element);
  const before = wording(element);
  if (!(yield* scrolling.reveal(element))) return sight(element);
  if (element.isConnected && wording(element) === before) return sight(element);
  const found = find();
  if (found.isConnected && wording(found) === before) return sight(found);
  throw new Fault("element_changed", "Scrolling to the element replaced it. Try again.");
}

/** @param {Aim} aim */
export function* move(aim) {
  const [was, now] = [under.filter((at) => at.isConnected), dom.lineage(aim.hit)];
  under = now;
  for (const family of was[0] === now[0] ? [] : ["pointer", "mouse"]) {
    const button = family === "pointer" ? -1 : 0;
    const cross = function* (from, to, bubbling, each) {
      const init = { relatedTarget: to[0], button };
      if (from[0]) yield* send(from[0], family + bubbling, aim, init);
      const crossed = from.filter((at) => !to.includes(at)).slice(0, 100);
      Object.assign(init, { bubbles: false, cancelable: false, composed: false });
      if (each === "enter") crossed.reverse();
      for (const at of crossed) yield* send(at, family + each, aim, init);
    };
    yield* cross(was, now, "out", "leave");
    yield* cross(now, was, "over", "enter");
  }
  yield* send(aim.hit, "pointermove", aim, { button: -1 });
  yield* send(aim.hit, "mousemove", aim);
}

/** @param {Aim} aim @returns {() => ?Aim} finds what a redraw has put in the element's place */
export function redrawing(aim) {
  const [before, doc] = [wording(aim.element), dom.documentOf(aim.element)];
  return () => {
    const hit = hitTest(doc, aim.x, aim.y);
    const element = before && dom.lineage(hit).find((at) => wording(at) === before);
    return element ? { ...aim, element, hit } : null;
  };
}

/**
 * @param {Aim} aim
 * @param {Clicking & {select?: () => Generator}} [how] `select` is what a press does in a list box
 * @returns {Generator<void, Clicked>}
 */
export function* click(aim, how = {}) {
  how = { ...ONCE, ...how };
  const redrawn = redrawing(aim);
  yield* move(aim);
  let outcome = "missed";
  for (let detail = 1, again = true; detail <= how.count; detail++) {
    if (!aim.element.isConnected) aim = redrawn();
    if (!aim) return { outcome: detail > 1 ? "pressed" : outcome };
    outcome = yield* press(aim, how, detail);
    // A field that lost the focus had the page redrawn. A person would click again.
    if (outcome === "redrawn" && again && redrawn()) [again, detail] = [false, detail - 1];
    else if (outcome !== "clicked") return { outcome: "pressed" };
  }
  return { outcome };
}

/** @returns {Generator<void, "clicked"|"pressed"|"redrawn">} */
function* press(aim, { button: name, modifiers, select }, detail) {
  const { element } = aim;
  const [doc, [button, buttons]] = [dom.documentOf(element), BUTTONS[name]];
  const line = dom.lineage(aim.hit.isConnected ? aim.hit : element);
  const wasShown = fields.shown(element);
  const gone = () => !element.isConnected || (wasShown && !fields.shown(element));
  const standing = () =>
    (gone() ? hitTest(doc, aim.x, aim.y) : line.find((at) => at.isConnected)) ?? line.at(-1);
  const up = { button, ...held(modifiers) };
  const down = { ...up, buttons, pressure: 0.5 };
  const mouse = yield* send(standing(), "pointerdown", aim, down);
  let redrawn = false;
  if (mouse && (yield* send(standing(), "mousedown", aim, { ...down, detail }))) {
    const stood = element.isConnected;
    const taker = tabbing.pressed(line.find((at) => at.isConnected) ?? line[0]);
    yield* focus.move(taker, () => editing.caretToEnd(taker));
    redrawn = stood && !element.isConnected;
    if (select) yield* select();
  }
  if (name === "right" && !gone()) yield* send(standing(), "contextmenu", aim, down);
  const kept = !gone();
  yield* send(standing(), "pointerup", aim, up);
  if (mouse) yield* send(standing(), "mouseup", aim, { ...up, detail });
  if (!kept || !element.isConnected) return redrawn ? "redrawn" : "pressed";
  const last = line.find((at) => at.isConnected);
  if (button) yield* send(last, "auxclick", aim, { ...up, detail });
  else yield* activate(last, aim, { ...up, detail });
  if (!button && detail === 2) {
    const target = element.isConnected ? last : (redrawing(aim)()?.hit ?? last);
    yield* fire(target, "MouseEvent", "dblclick", { ...position(aim), ...up, detail });
  }
  return "clicked";
}

/** The click itself, which a key can cause too. The browser carries out its default action. */
export function* activate(element, at = { x: 0, y: 0 }, init = { pointerId: -1, pointerType: "" }) {
  // A script's click on the inside of a disabled button would bubble; a person's does not.
  if (dom.closest(element, ":is(button,input):disabled")) return;
  watchDialog(element);
  // A label moves the focus and clicks its field within this one event.
  const view = dom.windowOf(element);
  const catchUp = () => atOnce(focus.announce());
  view.addEventListener("click", catchUp, true);
  const allowed = withMinimumLengths(() =>
    dispatch(element, "PointerEvent", "click", { ...position(at), ...MOUSE, ...init }),
  );
  view.removeEventListener("click", catchUp, true);
  if (allowed) settling.followed(element);
  yield;
  yield* focus.announce();
}

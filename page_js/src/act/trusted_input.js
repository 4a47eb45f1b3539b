// @ts-nocheck
// Readies the page for real input (the mouse, the keyboard and files), and sees where it arrived.

import * as dom from "../dom/dom.js";
import { controlOf, describe, isDisabled, isInert, isRendered, labelsOf } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { elementAt, pathOf } from "../dom/geometry.js";
import { guardInput, guardTyping } from "../dom/guardrails.js";
import { isSecret } from "../dom/secrets.js";
import { truncate } from "../dom/text.js";
import * as targets from "../refs/targets.js";
import * as editing from "./editing.js";
import { focus } from "./events.js";
import * as fields from "./fields.js";
import * as pointer from "./pointer.js";
import * as tabbing from "./tabbing.js";

const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup"];
const CLICKS = ["click", "dblclick", "auxclick", "contextmenu"];
const MOVES = ["pointerover", "pointermove", "mouseover", "mousemove"];
const FRAMES = "iframe,frame,object,embed";
const GUARDING_MS = 15_000;

/** The token of the latest aim. An earlier one that was never followed up must swallow nothing. */
let newest = null;

/** @param {Element} element @returns {{x: number, y: number}} a point of its frame, in the tab */
function inTab(element, x, y) {
  const [own, outer] = [dom.rect(element), dom.box(element)];
  const scale = own.width ? outer.w / own.width : 1;
  const rounded = (value) => Math.round(value * 100) / 100;
  return { x: rounded(outer.x + (x - own.x) * scale), y: rounded(outer.y + (y - own.y) * scale) };
}

const hasForeignFrames = () => dom.query(FRAMES).some((at) => !dom.frameDocument(at));

/** @param {Element} element @returns {Element[]} those on which a press counts as one on it */
function receivers(element) {
  const control = controlOf(element);
  return [element, control, ...labelsOf(control)];
}

/**
 * @param {string} token
 * @param {Element} element
 * @param {{x: number, y: number}} at
 * @param {boolean} exclusive whether to swallow a press that lands on anything else: the page may
 *   move between the aim and the press
 */
function watchPointer(token, element, at, exclusive) {
  const { on, answers } = witness(token, element);
  const until = performance.now() + GUARDING_MS;
  const wanted = receivers(element);
  const seen = { pressed: false, entered: false, dropped: false, intruder: null, chooser: false };
  let dragStart = null;
  newest = token;
  const reaches = (event) => pathOf(event).some((node) => wanted.includes(node));
  const isOurs = (event) => {
    if (!event.isTrusted || newest !== token || performance.now() > until) return false;
    const { x, y } = inTab(event.target, event.clientX, event.clientY);
    return Math.hypot(x - at.x, y - at.y) < 3;
  };

  on(MOVES, (event) => (seen.entered ||= event.isTrusted && reaches(event)));
  on([...PRESSES, ...CLICKS], (event) => {
    if (seen.pressed || !isOurs(event)) return;
    seen.pressed = !seen.intruder && (!exclusive || reaches(event));
    if (seen.pressed) return;
    seen.intruder ??= pointer.tagOf(pathOf(event)[0]);
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  // The browser's own menu and file chooser would open in front of the user, out of our reach.
  on(["contextmenu"], (event) => isOurs(event) && event.preventDefault(), false);
  on(["click"], (event) => {
    const [target] = pathOf(event);
    const opens = dom.nodeType(target) === 1 && dom.matches(target, "input[type=file]");
    if (!opens || performance.now() > until) return;
    event.preventDefault();
    seen.chooser = true;
  });
  on(["dragstart"], (event) => (dragStart = event));
  on(["drop"], () => (seen.dropped = true));

  answers.outcome = () => ({
    ...seen,
    dragging: Boolean(dragStart) && !dragStart.defaultPrevented,
    hovered: wanted.some((each) => dom.matches(each, ":hover")),
    element: dom.connected(element) ? describe(element) : null,
  });
  answers.whereNow = () => {
    if (!dom.connected(element)) return { at: null };
    if (pointer.sight(element).coveredBy) {
      const centred = { block: "center", inline: "center", behavior: "instant" };
      dom.call(element, "scrollIntoView", centred);
    }
    const { x, y, coveredBy } = pointer.sight(element);
    const now = inTab(element, x, y);
    guardInput({ at: [now.x, now.y], text: false });
    return { at: now, coveredBy, foreignFrames: hasForeignFrames() };
  };
}

/** @param {Element} element @param {{x: number, y: number}} at @returns {object} */
function aimed(element, at, { token }, exclusive) {
  guardInput({ at: [at.x, at.y], text: false });
  const hit = elementAt([at.x, at.y]);
  const inside = hit && dom.defaultView(hit) !== dom.defaultView(element);
  watchPointer(token, inside ? hit : element, at, exclusive && !inside);
  const unseen = Boolean(hit) && dom.matches(hit, FRAMES);
  return { element: describe(element), at, unseen, foreignFrames: hasForeignFrames() };
}

/** @param {object} target @returns {object} its pick, as a person would point at it */
function pointable(target) {
  const picked = targets.pick(target);
  let element = fields.standIn(picked.element);
  if (dom.styleOf(element).display === "contents") {
    element = dom.query("*", element).find(isRendered) ?? element;
  }
  const { width, height } = dom.rect(element);
  if (!isRendered(element) || !(width && height)) {
    const message = "The element has no box to point at. Open what holds it, or pick another.";
    throw new Fault("not_visible", message, { matches: picked.matches });
  }
  return { ...picked, element };
}

/** @param {{target: object, token: string, presses: boolean}} args */
export function* aimAtElement(args) {
  const { element, matches, reResolved } = pointable(args.target);
  if (args.presses || isInert(element)) fields.refuseUnusable(element, { matches });
  const aim = yield* pointer.aim(element, () => pointable(args.target).element);
  const at = inTab(aim.element, aim.x, aim.y);
  if (at.x < 0 || at.y < 0 || at.x >= innerWidth || at.y >= innerHeight) {
    throw new Fault("off_screen", "The element cannot be scrolled on screen.", { matches });
  }
  if (aim.coveredBy) {
    const message =
      `${aim.coveredBy} covers the element, and a real pointer would reach that, so nothing was ` +
      "sent. Deal with it first, or use click_at to click whatever is on top.";
    throw new Fault("covered", message, { matches, coveredBy: aim.coveredBy, at });
  }
  if (args.presses && isDisabled(aim.hit)) fields.refuseUnusable(aim.hit, { matches });
  return { ...aimed(aim.element, at, args, args.presses), matches, reResolved };
}

/** The end of a drag, which is scrolled to only once the drag has begun. */
export const chooseElement = ({ target, token }) => {
  const { element, matches, reResolved } = pointable(target);
  const at = inTab(element, 0, 0);
  watchPointer(token, element, at, false);
  return { element: describe(element), at, unseen: false, matches, reResolved };
};

/** @param {{x: number, y: number, token: string, presses: boolean}} args */
export const aimAtPoint = (args) => {
  const { x, y } = args;
  if (x >= innerWidth || y >= innerHeight) {
    const message =
      `That point is outside the viewport of ${innerWidth} by ${innerHeight} CSS pixels. ` +
      "Divide a screenshot's pixels by its scale, or scroll.";
    throw new Fault("off_screen", message);
  }
  const element = elementAt([x, y]) ?? dom.root();
  if (args.presses) fields.refuseUnusable(element);
  return aimed(element, { x, y }, args, false);
};

// Readies a field for the real keyboard, or for files, and says what came of it.

const LONGEST_VALUE_SHOWN = 500;

const isOpaque = (element) => Boolean(element) && dom.matches(element, "iframe,frame,object");
const textOf = (field) => (editing.kindOf(field) ? editing.textOf(field) : "");

/** @param {{matches: number}} details @returns {Error} */
const focusRefused = (details) =>
  new Fault(
    "focus_refused",
    "The element does not take the focus, so no key was sent. Click it first, or pick another.",
    details,
  );

/** @returns {?object} the focused element, in brief */
function focused() {
  const element = dom.active();
  if (!element) return null;
  const named = ["id", "name", "type"].map((name) => [name, dom.attr(element, name)]);
  const present = named.filter(([, value]) => value).map(([name, v]) => [name, truncate(v, 80)]);
  return { tag: dom.tagOf(element), ...Object.fromEntries(present) };
}

/** @param {string} token @param {Element} field @param {{text: string, clear: boolean}} args */
function watchTyping(token, field, { text, clear }) {
  const { on, answers } = witness(token, field);
  const before = textOf(field);
  const replaces = clear || field.selectionStart !== field.selectionEnd;
  let edits = 0;
  on(["input"], (event) => (edits += event.isTrusted));
  field.editContext?.addEventListener("textupdate", () => edits++, { once: true });
  answers.outcome = () => {
    const value = textOf(field);
    const changed = value !== before;
    const [has, wanted] = [value, text].map((each) => each.replace(/\s/g, ""));
    const holds = clear ? has === wanted : has.includes(wanted);
    return {
      landed: holds && (changed || replaces),
      changed,
      edited: edits > 0,
      elsewhere: dom.active() !== field || !editing.kindOf(field),
      full: field.maxLength >= 0 && value.length >= field.maxLength,
      after: {
        tag: dom.tagOf(field),
        value: isSecret(field) ? null : truncate(value, LONGEST_VALUE_SHOWN),
        valueLength: [...value].length,
      },
    };
  };
}

/**
 * @param {{target: ?object, token: string, text: string, clear: boolean, perKey: boolean}} args
 */
export function* readyForText(args) {
  if (!args.target) frames.follow(dom.active());
  const { element, matches = 1, reResolved } = args.target ? targets.pick(args.target) : {};
  const writable = (at) =>
    Boolean(at?.editContext || (args.perKey ? editing.kindOf(at) : editing.takesKeys(at)));
  if (element) {
    const named = fields.of(element);
    fields.refuseUnwritable(named, writable(named), { matches });
    guardTyping(named);
    const earlier = dom.active();
    yield* editing.enter(named);
    // A page may hand the focus on to the field that really takes the keys.
    const now = dom.active();
    const own = now && (dom.contains(named, now) || dom.contains(now, named));
    if (!writable(now) || (now === earlier && !own)) throw focusRefused({ matches });
  }
  const field = dom.active();
  guardInput({ at: null, text: true });
  const unseen = isOpaque(field);
  if (!unseen) {
    if (!field || (field === dom.body() && !writable(field))) {
      throw new Fault("nothing_focused", "No field has the focus. Give a selector.");
    }
    fields.refuseUnwritable(field, writable(field), { matches });
    if (args.clear) yield* editing.selectAll(field);
  }
  watchTyping(args.token, field, args);
  return { target: describe(field), matches, reResolved, unseen };
}

/** @param {{target: ?object, token: string, text: boolean}} args `text`: the key may edit */
export function* readyForKey({ target, token, text }) {
  if (!target) frames.follow(dom.active());
  const { element, matches, reResolved } = target ? targets.pick(target) : {};
  if (element) {
    const field = fields.of(element);
    const within = () => dom.contains(field, dom.active());
    fields.refuseUnusable(field, { matches });
    if (editing.kindOf(field)) yield* editing.enter(field);
    else if (!within()) yield* focus.move(tabbing.pressed(field));
    const now = dom.active();
    const around = now && now !== dom.body() && dom.contains(now, field);
    if (!within() && !around) throw focusRefused({ matches });
  }
  guardInput({ at: null, text });
  const receiver = dom.active() ?? dom.root();
  const { on, answers } = witness(token, receiver);
  let received = false;
  on(["keydown", "keyup"], (event) => (received ||= event.isTrusted));
  answers.outcome = () => ({ received, activeElement: focused() });
  return { matches, reResolved, unseen: isOpaque(receiver), secret: isSecret(receiver) };
}

/** @param {{target: object, mark: string, count: number}} args `mark` lets DevTools find it */
export const markFileInput = ({ target, mark, count }) => {
  const { element, matches, reResolved } = targets.pick(target);
  const input = fields.of(element);
  if (!dom.matches(input, "input[type=file]")) {
    const message =
      `${pointer.tagOf(input)} is not a file input. ` +
      "Name the input itself, even if it is hidden: try input[type=file].";
    throw new Fault("not_a_file_input", message, { matches });
  }
  if (isDisabled(input)) fields.refuseUnusable(input, { matches });
  if (input.webkitdirectory || (count > 1 && !input.multiple)) {
    const takes = input.webkitdirectory ? "a folder, not files" : "one file at a time";
    throw new Fault("files_refused", `This input takes ${takes}.`, { matches });
  }
  input.setAttribute(mark, "");
  return { matches, reResolved };
};

// Real input comes from the browser, between two calls. A witness sees where it goes.
//
// On Arc a witness lives in the world of Apple Events, which holds the refs, and is questioned
// from the world of DevTools. So it answers a DOM event, named by a token that the page never sees.

const MOST_WITNESSES = 4;

/** @type {AbortController[]} */
const standing = [];

/**
 * @typedef {object} Witness
 * @property {(types: string[], listener: (event: Event) => void, capture?: boolean) => void} on
 *   hears the events of the element's frame, and of the frames around it
 * @property {Object<string, () => object>} answers by question
 */

/** @param {string} token @param {Element} element @returns {Witness} */
export const witness = (token, element) => {
  const ending = new AbortController();
  if (standing.push(ending) > MOST_WITNESSES) standing.shift().abort();
  const { signal } = ending;
  const answers = {};
  const reply = ({ detail }) => {
    const { question, last } = JSON.parse(detail);
    const answer = JSON.stringify(answers[question]());
    if (last) ending.abort();
    dispatchEvent(new CustomEvent(`${token}:answer`, { detail: answer }));
  };
  addEventListener(token, reply, { signal });
  const on = (types, listener, capture = true) => {
    for (let at = element; at; at = dom.frameOf(at)) {
      const view = dom.defaultView(at);
      for (const type of types) view.addEventListener(type, listener, { capture, signal });
    }
  };
  return { on, answers };
};

/**
 * @param {{token: string, question: string, last: boolean}} args
 * @returns {?object} null in any document but the witness's own
 */
export const askWitness = ({ token, question, last }) => {
  let answer = null;
  const hear = ({ detail }) => (answer = JSON.parse(detail));
  addEventListener(`${token}:answer`, hear);
  dispatchEvent(new CustomEvent(token, { detail: JSON.stringify({ question, last }) }));
  removeEventListener(`${token}:answer`, hear);
  return answer;
};

/** The DOM is all that DevTools shares with us. @param {{name: string, nonce: ?string}} args */
export const markTab = ({ name, nonce }) => {
  const root = dom.root();
  if (root) dom.call(root, nonce ? "setAttribute" : "removeAttribute", name, nonce);
};

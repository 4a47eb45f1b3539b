// @ts-nocheck
// A keyboard: the events of a key, and the default action that a browser gives only trusted ones.

import * as dom from "../dom/dom.js";
import { controlOf, isRendered } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { guardInput, guardTyping } from "../dom/guardrails.js";
import { moveCaret } from "./caret.js";
import * as editing from "./editing.js";
import * as editors from "./editors.js";
import { atOnce, dispatch, fire, focus, watchDialog } from "./events.js";
import { CONTROL, held, META, SHIFT } from "./events.js";
import { choose, radiosOf, submitImplicitly } from "./forms.js";
import * as pointer from "./pointer.js";
import { FRAMES, PICKERS } from "./real_pointer.js";
import * as scrolling from "./scrolling.js";
import { action, afterPage, realInput, withhold } from "./stages.js";
import * as tabbing from "./tabbing.js";

/**
 * As `Keystroke` in core.
 * @typedef {{key: string, code: string, key_code: number, text: string, modifiers: number}} Stroke
 */

const PUSHED = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])";
const TICKED = "input:is([type=checkbox],[type=radio])";
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const CARET = {
  ArrowLeft: ["left", "character"],
  ArrowRight: ["right", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};
const LINE = 40;
/** Keys that change no field's text. */
const HARMLESS = ["Tab", "Enter", "Escape"];

const is = (element, selector) => dom.matches(element, selector);

/** @param {Element} element @param {string} key @param {boolean} shift */
function* navigate(element, key, shift) {
  const step = STEPS[key];
  const toEnd = { Home: -1, End: 1 }[key];
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  if (step && is(element, "input[type=radio]")) {
    const group = radiosOf(element).filter((radio) => isRendered(radio) && !radio.disabled);
    const next = group.at((group.indexOf(element) + step) % group.length);
    yield* focus.move(next);
    yield* pointer.activate(next);
  } else if ((step || toEnd) && is(element, "select")) {
    const usable = [...element.options].filter((at) => !is(at, ":disabled,[hidden]"));
    if ((step ?? -toEnd) < 0) usable.reverse();
    const next = usable.find((at) => toEnd || (at.index - element.selectedIndex) * step > 0);
    if (next) yield* choose(element, [next]);
  } else if (is(element, vertical ? "input[type=number],input[type=range]" : "input[type=range]")) {
    const probe = element.cloneNode();
    if (probe.step === "any") probe.step = "";
    if (toEnd) probe.value = toEnd * 1e300;
    else if (step) probe.stepUp(vertical ? -step : step);
    if (element.readOnly || probe.value === element.value) return;
    focus.editing(element);
    const typed = element.type === "number";
    if (typed && !(yield* editing.propose(element, "insertText", probe.value))) return;
    yield* editing.assign(element, probe.value);
    yield* focus.commit(element);
  } else if (editing.kindOf(element)) {
    if (!CARET[key]) return;
    moveCaret(element, shift ? "extend" : "move", ...CARET[key]);
    yield* editing.selectionChanged(element);
  } else {
    const pages = { PageDown: 1, PageUp: -1, " ": shift ? -1 : 1 }[key];
    const distance = (height) => toEnd * 1e9 || pages * height * 0.875 || step * LINE;
    if (vertical || toEnd || pages) yield* scrolling.from(element, distance);
  }
}

/** @param {Element} element */
function* dismiss(element) {
  if (is(element, "input[type=search]") && element.value && !element.readOnly) {
    yield* editing.assign(element, "");
    return;
  }
  const layers = "dialog:modal,:popover-open:not([popover=manual])";
  const layer = dom.closest(element, layers) ?? dom.query(layers).at(-1);
  if (!layer) return;
  watchDialog(layer);
  if (!is(layer, ":modal")) layer.hidePopover();
  else if (layer.closedBy === "none") return;
  else if (dispatch(layer, "Event", "cancel", { bubbles: false })) layer.close();
  yield;
}

/** What follows keydown. @returns {Generator<void, boolean>} whether a keypress comes next */
function* onDown(element, { key, modifiers }) {
  const [shift, writable] = [Boolean(modifiers & SHIFT), editing.takesKeys(element)];
  if (modifiers & (CONTROL | META)) {
    const command = { z: "undo", Z: "redo" }[key];
    if (writable && key === "a") yield* editing.selectAll(element);
    else if (key === "a") dom.call(dom.documentOf(element), "execCommand", "selectAll");
    else if (writable && command) element.ownerDocument.execCommand(command);
  } else if (key === "Tab") {
    const next = tabbing.next(shift);
    yield* focus.move(next, () => is(next, "input") && next.select());
    if (next) yield* scrolling.reveal(next, "nearest");
  } else if (key === "Escape") {
    yield* dismiss(element);
  } else if (key === "Backspace" || key === "Delete") {
    const way = key === "Delete" ? "Forward" : "Backward";
    if (writable) yield* editing.edit(element, `deleteContent${way}`);
  } else if (key === "Enter" && is(element, "a[href]") && !writable) {
    yield* pointer.activate(element);
    return false;
  } else if (/^(Arrow|Page|Home|End)/.test(key)) {
    yield* navigate(element, key, shift);
  }
  return true;
}

/** What follows keypress. */
function* onPress(element, { key, text, modifiers }) {
  const kind = editing.kindOf(element);
  if (key !== "Enter") {
    if (editing.takesKeys(element)) yield* editing.edit(element, "insertText", text);
    else if (is(element, "select")) yield* typeAhead(element, text);
    else if (key === " " && !is(element, `input,${PUSHED}`)) {
      yield* navigate(element, key, Boolean(modifiers & SHIFT));
    }
  } else if (is(element, PUSHED)) {
    yield* pointer.activate(element);
  } else if (is(element, "input")) {
    const init = { inputType: "insertLineBreak" };
    const writable = editing.takesKeys(element) && !element.readOnly;
    if (writable && !(yield* fire(element, "InputEvent", "beforeinput", init))) return;
    yield* focus.commit(element);
    yield* submitImplicitly(element);
  } else if (kind) {
    const paragraph = kind !== "textarea" && !(modifiers & SHIFT);
    yield* editing.edit(element, paragraph ? "insertParagraph" : "insertLineBreak");
  }
}

/** @param {HTMLSelectElement} select @param {string} letter */
function* typeAhead(select, letter) {
  const fitting = [...select.options].filter(
    (at) => !is(at, ":disabled") && at.label.toLowerCase().startsWith(letter.toLowerCase()),
  );
  const next = fitting.find((at) => at.index > select.selectedIndex) ?? fitting[0];
  if (next) yield* choose(select, [next]);
}

/**
 * Each event goes to whatever has the focus by then.
 * @param {Stroke} stroke
 * @param {{to?: Element, inert?: () => boolean, command?: (at: Element) => Generator}} [options]
 *   `to` gets the events while the focus stays where it is; `inert` says whether to leave out what
 *   the keypress would do; `command` is what the key does in place of that
 * @returns {Generator<void, {cancelled: boolean, swallowed: boolean}>} whether the page
 *   cancelled keydown, and whether it cancelled that or keypress
 */
export function* press(stroke, { to, inert, command } = {}) {
  const { key, code, key_code: number, text, modifiers } = stroke;
  yield* focus.announce();
  const start = focus.current();
  const target = () => {
    const now = focus.current();
    return (now === start && to) || now || document.body || document.documentElement;
  };
  const send = (type, keyCode = number, charCode = 0) =>
    fire(target(), "KeyboardEvent", type, {
      ...{ key, code, keyCode, charCode, which: keyCode },
      ...held(modifiers),
    });
  const pressed = target();
  watchDialog(pressed);
  if (text && key !== "Enter") guardTyping(pressed);
  const allowed = yield* send("keydown");
  let typed = true;
  if (allowed && command) yield* command(target());
  else if (allowed && (yield* onDown(target(), stroke)) && text) {
    typed = yield* send("keypress", text.codePointAt(0), text.codePointAt(0));
    if (typed && !inert?.()) yield* onPress(target(), stroke);
  }
  yield* focus.announce();
  const released = yield* send("keyup");
  if (key === " " && allowed && released && pressed === target()) {
    if (is(pressed, `${PUSHED},${TICKED}`)) yield* pointer.activate(pressed);
  }
  return { cancelled: !allowed, swallowed: !allowed || !typed };
}

/** `press`, by the browser. `typed` is for a character, whose Shift is no key of its own. */
function* pressReally(stroke, { inert, typed }) {
  const { key, text, modifiers } = stroke;
  const { onlyReal } = action;
  guardInput({ at: null, text: onlyReal ? !HARMLESS.includes(key) : !!text && key !== "Enter" });
  const receiver = dom.active() ?? dom.root();
  const scrolls =
    !onlyReal &&
    /^(ArrowUp|ArrowDown|Page|Home|End)/.test(key) &&
    !(modifiers || editing.kindOf(receiver) || is(receiver, "input,select,audio,video"));
  const [events, ours] = [{}, new Set()];
  const overrule = (event, instead) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    ours.add(event);
    instead?.();
  };
  let strayed, refusal;
  // Each of the key's handlers may move the focus, and the edit with it.
  const guard = (event) => {
    try {
      for (const at of [event.composedPath()[0], dom.active()]) if (at) guardTyping(at);
    } catch (fault) {
      refusal = fault;
      withhold(event);
    }
  };
  watchDialog(receiver);
  yield* realInput(typed ? { character: text } : { stroke, portable: !onlyReal }, receiver, {
    "beforeinput textInput": (event) => {
      if (HARMLESS.includes(key)) return;
      guard(event);
      afterPage(event, () => guard(event));
    },
    "keydown keypress beforeinput keyup": (event) => {
      if (events.keyup?.key === key) return;
      // The page may have moved the focus since the call, to where the key could do anything.
      strayed ??= (dom.active() ?? dom.root()) !== receiver;
      if (strayed) withhold(event);
      if (event.type === "keydown" && event.key !== key) return;
      events[event.type] = event;
      if (inert && event.type === "keypress") afterPage(event, () => inert() && overrule(event));
      // The browser scrolls smoothly, long after the call is over.
      if (scrolls && event.type === "keydown") {
        afterPage(event, () => overrule(event, () => atOnce(navigate(receiver, key, false))));
      }
    },
  });
  if (refusal) throw refusal;
  if (strayed ?? !is(receiver, FRAMES)) {
    const cause = strayed ? "took the focus away, so the key was withheld" : "did not receive it";
    const code = strayed ? "focus_refused" : "input_not_received";
    throw new Fault(code, `The key was sent, but the page ${cause}. Look at the page.`);
  }
  const taken = (event) => Boolean(event?.defaultPrevented) && !ours.has(event);
  const cancelled = taken(events.keydown);
  return { cancelled, swallowed: cancelled || taken(events.keypress) };
}

/** `press`, with the real keyboard if there is one and it can do the same. */
export function send(stroke, options = {}) {
  const receiver = focus.current();
  const able = (options.to ?? receiver) === receiver && !(receiver && is(receiver, PICKERS));
  const real = action.onlyReal || (action.real && able && !options.command);
  return real ? pressReally(stroke, options) : press(stroke, options);
}

/** Send the keys to an element. @returns {Generator<void, ?Element>} `to`, for `press` */
export function* address(element) {
  if (editing.kindOf(element)) yield* editing.enter(element);
  // A key for a container goes to the focus inside it, as a person's would.
  else if (!dom.contains(element, focus.current())) {
    yield* focus.move(tabbing.pressed(element));
  }
  const now = focus.current();
  const owned = now && (dom.contains(element, now) || controlOf(element) === now);
  return owned || now?.isContentEditable ? null : element;
}

/** @param {Stroke} stroke @returns {Generator<void, boolean>} if it went in */
export function* type(stroke) {
  const field = focus.current();
  // A space or a letter that strayed to a button or a page's shortcut could do anything.
  if (!editing.takesKeys(field)) return false;
  const state = () => `${field.selectionStart} ${field.selectionEnd}`;
  const [before, value] = [state(), editing.textOf(field)];
  let edited = false;
  const note = () => (edited = true);
  const view = dom.windowOf(field);
  view.addEventListener("input", note, true);
  field.addEventListener("input", note);
  field.editContext?.addEventListener("textupdate", note);
  const proxy = editors.isProxy(field);
  // An editor that takes the key or the edit for itself answers by drawing.
  const drawing = new MutationObserver(note);
  const what = { subtree: true, childList: true, characterData: true };
  if (proxy) drawing.observe(editors.surfaceOf(field), what);
  let swallowed;
  try {
    ({ swallowed } = yield* send(stroke, { typed: true }));
  } finally {
    drawing.disconnect();
    view.removeEventListener("input", note, true);
    field.removeEventListener("input", note);
    field.editContext?.removeEventListener("textupdate", note);
  }
  if (stroke.key === "Enter" || (proxy && (edited || swallowed))) return true;
  if (editing.textOf(field) !== value) return true;
  const now = focus.current();
  // A separator may do no more than move on to the next part of a date or an address.
  const separates = editing.takesKeys(now) && /[^\p{L}\p{N}]/u.test(stroke.text);
  const arrived = editing.takesKeys(now) && editing.textOf(now).includes(stroke.text);
  if (now !== field) return edited || separates || arrived || !field.isConnected;
  // A number field shows no value for "-" or "1.", and a character may replace its like.
  if (field.type === "number") return edited;
  return edited && state() !== before && value.includes(stroke.text);
}

/** @param {string} letter @returns {Stroke} with the system's own key for shortcuts */
export const shortcut = (letter) => ({
  ...strokeOf(letter),
  text: "",
  modifiers: navigator.platform.startsWith("Mac") ? META : CONTROL,
});

/** As core's parser, for the few names that a script may use. @returns {Stroke} */
export function strokeOf(name) {
  const named = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Space: 32, Delete: 46 };
  "PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown"
    .split(" ")
    .forEach((key, index) => (named[key] = 33 + index));
  if (name === " ") name = "Space";
  if (Object.hasOwn(named, name)) {
    const text = { Enter: "\r", Space: " " }[name] ?? "";
    const key = name === "Space" ? " " : name;
    return { key, code: name, key_code: named[name], text, modifiers: 0 };
  }
  if ([...name].length !== 1) {
    throw new TypeError(`a key is one character or one of ${Object.keys(named).join(", ")}`);
  }
  const upper = name.toUpperCase();
  const code = /^[a-z]$/i.test(name) ? `Key${upper}` : /\d/.test(name) ? `Digit${name}` : "";
  const modifiers = /[A-Z]/.test(name) ? SHIFT : 0;
  return { key: name, code, key_code: code ? upper.charCodeAt(0) : 0, text: name, modifiers };
}

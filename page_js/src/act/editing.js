// @ts-nocheck
// Changes text as the browser does for a person: `beforeinput`, the edit, `input`.

import * as dom from "../dom/dom.js";
import { describe } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { guardTyping } from "../dom/guardrails.js";
import { IS_GECKO, moveCaret } from "./caret.js";
import * as clipboard from "./clipboard.js";
import * as editors from "./editors.js";
import { fire, focus, notify } from "./events.js";
import * as fields from "./fields.js";
import { mustBeLong } from "./forms.js";
import * as sliders from "./sliders.js";
import { action, realInput, withhold } from "./stages.js";

const TYPED = new Set(["text", "search", "url", "tel", "email", "password", "number"]);
const PICKED = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);
const FORMATS = {
  number: "a number such as 12.5",
  range: "a number within its min, max and step",
  date: "a real date as YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};
const COMMANDS = {
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  deleteByCut: "delete",
  insertFromPaste: "insertText",
};
/** The browser lays the text out again for each line of an edit. */
const MOST_LINES_EDITED = 100;
const LONGEST_EDIT = 5000;

/** @param {?Element} element @returns {?string} its type of text, if it holds text */
export function kindOf(element) {
  const tag = element && dom.tagOf(element);
  if (tag === "input") return [...TYPED, ...PICKED].includes(element.type) ? element.type : null;
  if (tag === "textarea") return tag;
  if (tag && dom.get(element, "editContext")) return "editor";
  return element?.isContentEditable === true ? "contenteditable" : null;
}

const isRich = (field) => kindOf(field) === "contenteditable";
const isHost = (at) => dom.tagOf(at) === "body" || !at.parentElement?.isContentEditable;
const hostOf = (field) => (isRich(field) ? dom.closest(field, isHost) : field);
const selectionOf = (field) => field.ownerDocument.getSelection();

/** @param {Element} field @returns {string} */
export function textOf(field) {
  if (!isRich(field)) return field.editContext?.text ?? field.value;
  return field.innerText.replace(/\n$/, "").replaceAll("\xa0", " ").replaceAll("\ufeff", "");
}

/** @param {Element} field @returns {string} another after any edit */
export const stateOf = (field) => `${field.selectionStart} ${field.selectionEnd} ${textOf(field)}`;

/** Editors follow the caret by this event, which would otherwise come after the edit. */
export function* selectionChanged(field) {
  notify(field.ownerDocument, "selectionchange", false);
  yield;
}

/** @returns {Generator<void, boolean>} whether the page leaves the edit to the browser */
export function* propose(field, inputType, data) {
  guardTyping(field);
  focus.editing(field);
  if (field.minLength > 0) mustBeLong.add(field);
  const selection = isRich(field) && field.getRootNode().getSelection();
  const range = selection?.rangeCount && selection.getRangeAt(0);
  // For a deletion at a caret, the editor knows better than we do what goes.
  const known = range && !(range.collapsed && inputType.startsWith("delete"));
  const targetRanges = known ? [new StaticRange(range)] : [];
  const init = { inputType, data, targetRanges };
  if (!(yield* fire(field, "InputEvent", "beforeinput", init))) return false;
  if (data === null || field.readOnly) return !field.readOnly;
  // React's onBeforeInput listens to this one.
  const legacy = field.ownerDocument.createEvent("TextEvent");
  legacy.initTextEvent("textInput", true, true, dom.windowOf(field), data);
  const allowed = field.dispatchEvent(legacy);
  yield;
  return allowed;
}

/** @param {Element} field @param {string} inputType @param {?string} [data] */
export function* edit(field, inputType, data = null) {
  if ((field.readOnly && !data) || !(yield* propose(field, inputType, data))) return;
  // The command writes wherever the focus is, and a handler may have moved it.
  if (focus.current() !== field) return;
  if (field.editContext) updateText(field.editContext, data);
  else field.ownerDocument.execCommand(COMMANDS[inputType] ?? inputType, false, data);
  yield;
  yield* focus.announce();
  yield* selectionChanged(field);
}

/** An editor with an EditContext is told of text, and deals with other edits itself. */
function updateText(context, text) {
  if (!text) return;
  const [from, to] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b);
  const caret = from + text.length;
  context.updateText(from, to, text);
  context.updateSelection(caret, caret);
  const range = { updateRangeStart: from, updateRangeEnd: to };
  const init = { text, ...range, selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new TextUpdateEvent("textupdate", init));
}

/** Put text in place of the selection, in one edit. @param {Element} field @param {string} text */
export function* insert(field, text, inputType = "insertText") {
  const real = action.real && inputType === "insertText";
  const slow = text.split("\n", MOST_LINES_EDITED + 1).length > MOST_LINES_EDITED;
  if (slow && (isRich(field) || editors.isProxy(field)) && inputType === "insertText") {
    guardTyping(field);
    if (yield* clipboard.offer(field, "paste", { [clipboard.PLAIN]: text })) return;
  }
  if (slow && (isRich(field) || (kindOf(field) === "textarea" && field.maxLength < 0))) {
    if (!real && !(yield* propose(field, inputType, text))) return;
    guardTyping(field);
    // With real input the last line is a real edit, which tells the page of it all.
    const cut = real ? text.trimEnd().lastIndexOf("\n") + 1 || text.length - 1 : text.length;
    splice(field, text.slice(0, cut));
    text = text.slice(cut);
    if (!real) return yield* fire(field, "InputEvent", "input", { inputType, cancelable: false });
  }
  if (!real) return yield* edit(field, inputType, text);
  guardTyping(field);
  let over = false;
  yield* realInput({ text }, field, {
    // The text goes wherever the focus is, and a handler may have moved it.
    "beforeinput textInput": (event) => {
      if (!over && dom.active() !== field) withhold(event);
      over ||= event.type === "textInput";
    },
  });
}

/** Replace the selection with no events. @param {Element} field @param {string} text */
function splice(field, text) {
  const { selectionStart: from, selectionEnd: to } = field;
  if (!isRich(field)) return field.setRangeText(text, from, to, "end");
  const lines = document.createElement("span");
  lines.style.whiteSpace = "pre-wrap";
  lines.innerText = text;
  // A line break at the very end makes no line for the caret to stand in.
  if (text.endsWith("\n")) lines.append(document.createElement("br"));
  field.ownerDocument.execCommand("delete");
  const placeholder = textOf(field) ? null : field.querySelector("br");
  selectionOf(field).getRangeAt(0).insertNode(lines);
  placeholder?.remove();
  selectionOf(field).collapse(lines, lines.childNodes.length - text.endsWith("\n"));
}

/** @returns {string} the value as this field would hold it. Throws if it would not. */
function admitted(field, value) {
  const refuse = (why) => {
    throw new Fault("value_refused", `${why} The field was left as it was.`);
  };
  const kind = kindOf(field);
  if (kind === "contenteditable" || kind === "editor") return value;
  const probe = document.createElementNS(field.namespaceURI, dom.tagOf(field));
  for (const name of ["type", "min", "max", "step", "multiple"]) {
    if (field.hasAttribute(name)) probe.setAttribute(name, field.getAttribute(name));
  }
  probe.value = kind in FORMATS ? value.trim() : value;
  const held = probe.value;
  if (kind in FORMATS) {
    const same = kind === "range" ? value && Number(held) === Number(value) : held || !value;
    if (!same || (kind === "color" && held !== value.trim().toLowerCase())) {
      refuse(`A ${kind} field takes ${FORMATS[kind]}.`);
    }
  } else if (kind !== "textarea" && /[\r\n]/.test(value)) {
    refuse("This field holds one line, and the value has a line break.");
  } else if (field.maxLength >= 0 && held.length > field.maxLength) {
    refuse(`This field takes at most ${field.maxLength} characters: shorten the value.`);
  }
  return held;
}

/** @returns {boolean} whether `kept` is `wanted` in the page's own format */
function reformatted(wanted, kept, before) {
  if (/^-?\d{1,15}(\.\d+)?$/.test(wanted)) {
    const readings = [/[^-\d.]/g, /[^-\d,]/g].map((noise) => kept.replace(noise, ""));
    if (readings.some((text) => text && Number(text.replace(",", ".")) === +wanted)) return true;
    // 1.5 is not 15, but plain digits may be a code or a telephone number.
    if (/[-.]/.test(wanted)) return false;
  }
  const [core, all, old] = [wanted, kept, before].map((text) =>
    text.toLowerCase().replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, ""),
  );
  if (core === all) return Boolean(core) || !wanted;
  if (!core) return !wanted && !Number(all) && /^\d+$/.test(all);
  if (kept === before || (old.length > 2 && all.length >= old.length + core.length)) return false;
  // Around the value, only what a mask adds: a currency, a unit or a country code.
  const at = all.indexOf(core);
  const [lead, tail] = [all.slice(0, at), all.slice(at + core.length)];
  const prefix = core.length > 6 ? /^(\d{0,3}|\D{1,8})$/ : /^(0*|\D{1,8})$/;
  return at >= 0 && prefix.test(lead) && /^\D{0,8}$/.test(tail);
}

/** @param {?Element} element @returns {boolean} whether keys write in it */
export const takesKeys = (element) => Boolean(kindOf(element)) && !PICKED.has(kindOf(element));

/** @param {Element} field */
export function caretToEnd(field) {
  if (!takesKeys(field) || editors.isProxy(field)) return;
  if (isRich(field)) selectionOf(field).collapse(field);
  moveCaret(field, "move", "forward", "documentboundary");
}

/** Give a field the focus. If it lacked it, the caret goes to the end. */
export function* enter(field) {
  const host = hostOf(field);
  yield* focus.move(host, () => caretToEnd(host));
  yield* selectionChanged(host);
  return host;
}

/** @param {Element} field which has the focus */
export function* selectAll(field) {
  if (!isRich(field)) field.select?.();
  else if (field === hostOf(field) && !IS_GECKO) field.ownerDocument.execCommand("selectAll");
  else selectionOf(field).selectAllChildren(field);
  yield* selectionChanged(field);
}

/** Write a value with no keys, as autofill or a date picker does. */
export function* assign(field, value) {
  guardTyping(field);
  // From this world the setter is the browser's own, whatever a framework put in its place.
  field.value = value;
  const plain = kindOf(field) in FORMATS || !value;
  const init = { cancelable: false, inputType: "insertText", data: value };
  yield* fire(field, plain ? "Event" : "InputEvent", "input", init);
}

/**
 * Replace all of a field's text.
 * @returns {Generator<void, "verbatim"|"reformatted"|"editor">} `editor`: it is in, but the field
 *   is only the way to an editor's document
 */
export function* replace(field, value) {
  guardTyping(field);
  const wanted = admitted(field, value);
  const [before, rich] = [textOf(field), isRich(field)];
  const host = yield* enter(field);
  const [inputType, data] = wanted ? ["insertText", wanted] : ["deleteContentBackward", null];
  const focused = focus.current() === host;
  const indirect = rich || kindOf(field) === "editor";
  if (!field.isConnected || (indirect && !focused)) throw fields.focusRefused();
  if (focused && field === host && (yield* editors.replaceDocument(field, wanted))) return "editor";
  if (kindOf(field) !== "range") focus.editing(field);
  if (kindOf(field) === "range") {
    yield* sliders.setNative(field, wanted);
  } else if (!takesKeys(field)) {
    yield* assign(field, wanted);
  } else if (wanted || before) {
    if (focused) yield* selectAll(field);
    // The browser's own edit is trusted, but it is slow on long text and alters odd characters.
    const odd = /[\p{C}\p{M}\xa0]/u.test(wanted.replaceAll("\n", ""));
    const ordinary = wanted.length <= LONGEST_EDIT && !odd && focused;
    // A synthetic edit of several lines is an event for each, and of a number it can go wrong.
    const single = action.real || !(wanted.includes("\n") || kindOf(field) === "number");
    if (indirect || (ordinary && single)) {
      yield* wanted ? insert(host, wanted) : edit(host, inputType);
    } else if (yield* propose(field, inputType, data)) {
      yield* assign(field, wanted);
    }
  }
  yield* focus.commit(field);
  field = fields.successor(field.isConnected ? field : host);
  // A field that the page has taken away, as on the last digit of a code, has done its work.
  if (!field.isConnected) return "verbatim";
  const kept = textOf(field);
  const spaced = (text) => (rich ? text.replace(/\s+/g, " ").trim() : text);
  if (spaced(kept) === spaced(wanted)) return "verbatim";
  if (reformatted(wanted, kept, before)) return "reformatted";
  const what = kept === before ? "put the old value back" : "changed the value";
  throw new Fault("value_not_kept", `The page ${what}. If the field needs keys, use type.`, {
    field: describe(field),
  });
}

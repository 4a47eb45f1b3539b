// @ts-nocheck
// The actions on fields and with keys: check, act as a person would, and check the effect.

import { documentId, framed } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { describe } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { guardInput, guardTyping } from "../dom/guardrails.js";
import { isSecret } from "../dom/secrets.js";
import { truncate } from "../dom/text.js";
import * as targets from "../refs/targets.js";
import * as clipboard from "./clipboard.js";
import { clickAt } from "./clicking.js";
import * as editing from "./editing.js";
import * as editors from "./editors.js";
import { focus } from "./events.js";
import * as fields from "./fields.js";
import { boxFor, pickOption, submitFrom, ticked, watchingSubmission } from "./forms.js";
import * as keyboard from "./keyboard.js";
import { entrusting } from "./named_secrets.js";
import { isLeaving } from "./navigation.js";
import * as pointer from "./pointer.js";
import { FRAMES } from "./real_pointer.js";
import * as settling from "./settling.js";
import { action, eventually, realInput, reportSoFar } from "./stages.js";

const LONGEST_VALUE_SHOWN = 500;

/** The field that `fill_form` set last, or its last text field. @type {?Element} */
let lastField = null;

const is = (element, selector) => dom.matches(element, selector);

/** @param {Element} field @param {string} value @returns {?string} for a reply */
const shownOf = (field, value) => (isSecret(field) ? null : truncate(value, LONGEST_VALUE_SHOWN));

/** @param {{target: object, value: string, submit: boolean, entrusted?: string}} args */
export function* fill({ target, value, submit, entrusted }) {
  const { element, matches, reResolved } = targets.pick(target);
  let field = fields.toWrite(element);
  const holding = () => {
    return { ...describe(field, target.verbose), text: null, value: shownOf(field, value) };
  };
  reportSoFar({ filled: holding(), matches, reResolved });
  settling.forgetEffects();
  const expect = settling.expectValue(field);
  const kept = yield* entrusting(field, entrusted, fields.fill(field, value, { matches }));
  if (!submit && kept !== "editor") expect();
  field = fields.successor(field);
  const filled = kept === "editor" ? holding() : describe(field, target.verbose);
  const result = { filled, matches, reResolved, reformatted: kept === "reformatted" };
  reportSoFar(result);
  return submit ? { ...result, ...(yield* submitFrom(field)) } : result;
}

/** Of `fill_form`. @param {{target: object, value: string, row: number, within: ?string}} _ */
export function* setField({ target, value, row, within, entrusted }) {
  if (!within) settling.forgetEffects();
  if (!within) lastField = null;
  else if (within !== documentId && !framed) {
    throw new Fault("document_changed", "The tab navigated between two fields. Look at it.");
  }
  const { element, matches, reResolved } = targets.pick(target);
  let field = fields.toWrite(element);
  const expect = settling.expectValue(field, row);
  const result = { tag: dom.tagOf(field), type: field.type ?? null, matches, reResolved };
  reportSoFar(result);
  let kept;
  if (entrusted) {
    kept = yield* entrusting(field, entrusted, fields.fill(field, value, { matches }));
  } else if (is(field, "select")) {
    fields.refuseUnusable(field, { matches });
    yield* pickOption(field, value);
  } else if (ticked(field) === null) {
    kept = yield* fields.fill(field, value, { matches });
  } else {
    let wanted;
    [field, wanted] = boxFor(field, value);
    if (ticked(field) !== wanted) {
      fields.refuseUnusable(field, { matches });
      const aim = yield* pointer.aim(fields.standIn(field));
      // The middle of a label may be its link to the terms.
      yield* clickAt(aim, () => pointer.click({ ...aim, hit: aim.element }), { matches });
    }
    if (field.isConnected && ticked(field) !== wanted) {
      throw new Fault("value_not_kept", "The page left the box as it was. Look at the page.");
    }
  }
  if (!lastField?.isConnected || editing.kindOf(field)) lastField = field;
  if (kept !== "editor") expect();
  // A field may clear itself as it loses the focus, or be cleared by a later one.
  const undone = settling.undoneEffects().map((effect) => effect.row);
  return { ...result, reformatted: kept === "reformatted", undone };
}

export function* submitFields() {
  settling.forgetEffects();
  lastField &&= fields.successor(lastField);
  if (!lastField?.isConnected) {
    const message = "The fields were set, but are gone: the page may have submitted them itself.";
    throw new Fault("not_submitted", `${message} Look at it.`, { submitted: false });
  }
  return yield* submitFrom(lastField);
}

/** @param {{target: object, option: string}} args */
export function* selectOption({ target, option }) {
  const { element, reResolved } = targets.pick(target);
  const select = fields.of(element);
  if (!is(select, "select")) {
    const message = `${pointer.tagOf(select)} is not a select. Click it, and then its option.`;
    throw new Fault("not_a_select", message);
  }
  fields.refuseUnusable(select);
  const expect = settling.expectValue(select);
  const selected = yield* pickOption(select, option);
  expect();
  return { selected, reResolved };
}

/** @param {?Element} element @returns {?object} in brief */
function briefly(element, names = ["id", "name", "type"]) {
  const named = element && names.map((name) => [name, dom.attr(element, name)?.slice(0, 80)]);
  return element && { tag: dom.tagOf(element), ...Object.fromEntries(named) };
}

const focusRefused = (details) => {
  const cause = "The element does not take the focus, so no key was sent.";
  return new Fault("focus_refused", `${cause} Click it first, or pick another.`, details);
};

/**
 * @param {{target: ?object, stroke: Stroke, repeat: number, command: ?string, clip: ?object}} args
 *   `command` is copy, cut or paste, if the key is for that and the agent's clipboard holds `clip`
 */
export function* pressKey({ target, stroke, repeat, command, clip }) {
  if (!target) frames.follow(dom.active());
  const { element, matches, reResolved } = target ? targets.pick(target) : {};
  const { onlyReal } = action;
  let to;
  if (element) {
    const field = fields.of(element);
    fields.refuseUnusable(field, onlyReal ? { matches } : {});
    if (!onlyReal) fields.refuseHidden(field);
    to = yield* keyboard.address(field);
    const now = focus.current();
    if (onlyReal && to && !(now && dom.contains(now, field))) throw focusRefused({ matches });
  }
  const receiver = (!onlyReal && to) || focus.current() || dom.body();
  if (is(receiver, "iframe") && !onlyReal) {
    const message = "That is a frame of another origin. Give the ref of an element inside it.";
    throw new Fault("not_a_field", message);
  }
  const result = {
    target: briefly(receiver, ["id", "name", "type", "aria-label"]),
    ...{ secret: isSecret(receiver), unseen: is(receiver, FRAMES), matches, reResolved },
    ...{ defaultPrevented: false, presses: 0 },
  };
  const writes = editing.takesKeys(receiver) && stroke.text && stroke.key !== "Enter";
  const state = () => writes && !editors.isProxy(receiver) && editing.stateOf(receiver);
  const before = state();
  function* carryOut(at) {
    if (command !== "paste") result.copied = yield* clipboard.copy(at, command);
    else result.pasted = Boolean(clip) && (yield* clipboard.paste(at, clip));
  }
  const { invalid, submitted } = yield* watchingSubmission(receiver, function* () {
    while (result.presses < repeat && !(result.presses && isLeaving())) {
      const focused = focus.current();
      reportSoFar({ ...result, presses: ++result.presses });
      const { cancelled } = yield* keyboard.send(stroke, { to, command: command && carryOut });
      result.defaultPrevented ||= cancelled;
      // Once a key has moved the focus, the next goes where that is.
      if (focus.current() !== focused) to = null;
    }
  });
  return {
    ...result,
    dropped: Boolean(before) && !result.defaultPrevented && state() === before,
    invalid: invalid.length && !submitted ? invalid : null,
    activeElement: briefly(dom.active()),
  };
}

/** @param {{target: object, strokes: Stroke[], clear: boolean, delayMs: number}} args */
export function* type({ target, strokes, clear, delayMs }) {
  const { element, matches, reResolved } = targets.pick(target);
  let field = fields.toWrite(element);
  yield* fields.unlock(field);
  fields.refuseUnwritable(field, editing.takesKeys(field), { matches });
  field = fields.successor(yield* editing.enter(field));
  if (focus.current() !== field) throw fields.focusRefused();
  const text = strokes.map((stroke) => stroke.text.replace("\r", "\n")).join("");
  const kind = editing.kindOf(field);
  const holding = (value) => ({ length: [...value].length, value: shownOf(field, value) });
  const result = { kind, matches, reResolved, hidden: document.hidden };
  const progress = (sent, inserted) => ({ ...result, sent, inserted, valueMatches: false });
  reportSoFar({ ...progress(0, 0), ...holding("") });
  // Key by key, an editor would indent each line again and close each bracket twice.
  if (clear && (yield* editors.replaceDocument(field, text))) {
    return { ...progress(strokes.length, strokes.length), ...holding(text), valueMatches: true };
  }
  if (clear && editing.textOf(field)) {
    yield* editing.selectAll(field);
    yield* keyboard.send(keyboard.strokeOf("Backspace"));
  }
  const before = clear ? "" : editing.textOf(field);
  let [sent, inserted] = [0, 0];
  const { invalid, submitted } = yield* watchingSubmission(field, function* () {
    for (const stroke of strokes) {
      if (sent && delayMs) yield { pauseMs: delayMs };
      reportSoFar({ ...progress(++sent, inserted + 1), ...holding(editing.textOf(field)) });
      // Keys follow the focus, but not a password's into a field that would show them.
      if (field.type === "password" && focus.current()?.type !== "password") continue;
      if (yield* keyboard.type(stroke)) inserted++;
      reportSoFar(progress(sent, inserted));
      if (stroke.key === "Enter" && isLeaving()) return;
    }
  });
  field = fields.successor(field);
  const value = editing.textOf(field);
  const valueMatches = value.includes(text) && value.replace(text, "").length <= before.length;
  // A mask writes its own separators, and ignores ours.
  if (valueMatches && value !== before) inserted = strokes.length;
  return {
    ...progress(sent, inserted),
    ...holding(value),
    valueMatches,
    proxy: editors.isProxy(field),
    invalid: invalid.length && !submitted ? invalid : null,
  };
}

/** The field that has the focus, once the target has been given it. */
function* focusedField(target, writable) {
  if (!target) frames.follow(dom.active());
  const { element, matches = 1, reResolved } = target ? targets.pick(target) : {};
  if (element) {
    const named = fields.toWrite(element);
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
  const unseen = Boolean(field) && is(field, FRAMES);
  if (!unseen) {
    if (!field || (field === dom.body() && !writable(field))) {
      throw new Fault("nothing_focused", "No field has the focus. Give a selector.");
    }
    fields.refuseUnwritable(field, writable(field), { matches });
  }
  return [field, { target: describe(field), matches, reResolved, unseen }];
}

/**
 * `type` where the focus is, with only the real keyboard, and in one edit if there are no strokes.
 * @param {{target: ?object, text: string, strokes: ?Stroke[], clear: boolean}} args
 */
export function* enterText({ target, text, strokes, clear }) {
  const writable = (at) => Boolean(strokes ? editing.kindOf(at) : editing.takesKeys(at));
  const [field, result] = yield* focusedField(target, writable);
  const holding = (value) => {
    const after = { tag: dom.tagOf(field), value: shownOf(field, value) };
    return { ...result, after: { ...after, valueLength: [...value].length } };
  };
  reportSoFar({ ...result, sent: 0 });
  if (clear && (yield* editors.replaceDocument(field, text))) {
    return { ...holding(text), landed: true };
  }
  if (clear && result.unseen) yield* keyboard.send(keyboard.shortcut("a"));
  else if (clear) yield* editing.selectAll(field);
  const textOf = () => (result.unseen ? "" : editing.textOf(field));
  const before = textOf();
  const replaces = clear || field.selectionStart !== field.selectionEnd;
  let edited = false;
  const [note, once] = [() => (edited = true), { capture: true, once: true }];
  for (const type of ["input", "paste"]) dom.windowOf(field).addEventListener(type, note, once);
  field.editContext?.addEventListener("textupdate", note, once);
  if (clear && (!text || strokes?.[0].key === "Enter")) {
    yield* keyboard.send(keyboard.strokeOf("Backspace"));
  }
  for (const [index, stroke] of strokes?.entries() ?? []) {
    reportSoFar({ sent: index + 1 });
    yield* keyboard.send(stroke, { typed: true });
  }
  if (text && !strokes) {
    yield* result.unseen ? realInput({ text }, field, {}) : editing.insert(field, text);
  }
  if (result.unseen) return result;
  const landed = () => {
    const [has, wanted] = [textOf(), text].map((each) => each.replace(/\s/g, ""));
    return (clear ? has === wanted : has.includes(wanted)) && (textOf() !== before || replaces);
  };
  // An editor that owns its model may draw the text a frame or two later.
  yield* eventually(() => edited || landed() || textOf() !== before);
  return {
    ...holding(textOf()),
    ...{ landed: landed(), changed: textOf() !== before, edited },
    elsewhere: dom.active() !== field || editors.isProxy(field),
    full: field.maxLength >= 0 && textOf().length >= field.maxLength,
  };
}

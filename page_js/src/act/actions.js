// @ts-nocheck
// The operations that act on an element: check, act as a person would, and check the effect.

import { documentId, framed } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { controlOf, describe, isDisabled } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { isSecret } from "../dom/secrets.js";
import * as targets from "../refs/targets.js";
import * as editing from "./editing.js";
import { focus } from "./events.js";
import * as fields from "./fields.js";
import { boxFor, pickOption, submitFrom, ticked, watchingSubmission } from "./forms.js";
import * as keyboard from "./keyboard.js";
import * as pointer from "./pointer.js";
import * as settling from "./settling.js";

const LONGEST_VALUE_SHOWN = 500;

/** The field that `fill_form` set last, or its last text field. @type {?Element} */
let lastField = null;
/** A `type` that takes several calls. @type {?object} */
let typing = null;

const is = (element, selector) => dom.matches(element, selector);

/** @param {Aim} aim @returns {Generator<void, {invalid: ?object[], pressedOnly: boolean}>} */
function* clickAt(aim, details) {
  const box = controlOf(aim.hit);
  const native = is(box, "input[type=checkbox],input[type=radio]:not(:checked)");
  const was = box.checked;
  const seen = yield* watchingSubmission(aim.hit, () => pointer.click(aim));
  if (seen.value === "missed") {
    const message = "The element went away as the pointer reached it. Look at the page.";
    throw new Fault("element_changed", message, details);
  }
  if (native && box.isConnected && box.checked === was) {
    const message = "The box was clicked, but the page has left it as it was. Look at the page.";
    throw new Fault("value_not_kept", message, details);
  }
  const invalid = seen.invalid.length && !seen.submitted ? seen.invalid : null;
  return { invalid, pressedOnly: seen.value === "pressed" };
}

/** @param {{target: object, strict: boolean}} args */
export function* click({ target, strict }) {
  const { element: picked, matches, reResolved } = targets.pick(target);
  const urlBefore = location.href;
  settling.forgetOpened();
  // Many a button waits for the last field to lose the focus, as it would to a person's press.
  if (isDisabled(picked) && editing.kindOf(focus.current())) yield* focus.move(null);
  if (!picked.isConnected) {
    throw new Fault("element_changed", "The page redrew the element. Try again.", { matches });
  }
  fields.refuseUnusable(picked, { matches });
  const select = is(picked, "option") && picked.closest("select");
  if (select) {
    yield* pickOption(select, picked);
    return { clicked: describe(picked, target.verbose), matches, reResolved, urlBefore };
  }
  const again = () => targets.pick(target).element;
  const aim = yield* pointer.aim(fields.standIn(picked), again);
  const hidden = !aim.element.isConnected || !fields.shown(aim.element);
  const coveredBy = hidden ? null : aim.coveredBy;
  if (strict && (hidden || coveredBy)) {
    const cause = hidden ? "is not displayed" : `is covered by ${coveredBy}`;
    const message = `The element ${cause}, so it was not clicked. Deal with that first.`;
    const details = hidden ? { matches } : { matches, coveredBy };
    throw new Fault(hidden ? "not_visible" : "covered", message, details);
  }
  if (aim.hit !== picked) fields.refuseUnusable(aim.hit, { matches });
  settling.expectTick(dom.closest(aim.element, "[aria-checked]") ?? aim.element);
  const effect = yield* clickAt(aim, { matches });
  const element = picked.isConnected ? picked : aim.element;
  const control = controlOf(element);
  return {
    clicked: describe(element, target.verbose),
    control: control === element ? null : describe(control, target.verbose),
    ...effect,
    opensInNewTab: settling.opens,
    ...{ matches, reResolved, urlBefore, coveredBy, hidden },
  };
}

/** @param {{target: object}} args */
export function* hover({ target }) {
  const { element, matches, reResolved } = targets.pick(target);
  if (fields.inert(element)) fields.refuseUnusable(element, { matches });
  fields.refuseHidden(element, { matches });
  const aim = yield* pointer.aim(element, () => targets.pick(target).element);
  yield* pointer.move(aim);
  const { coveredBy } = aim;
  return { hovered: describe(aim.element, target.verbose), matches, reResolved, coveredBy };
}

/** @param {{target: object, value: string, submit: boolean}} args */
export function* fill({ target, value, submit }) {
  const { element, matches, reResolved } = targets.pick(target);
  let field = fields.of(element);
  settling.forgetEffects();
  const expect = settling.expectValue(field);
  const reformatted = !(yield* fields.fill(field, value, { matches }));
  if (!submit) expect();
  field = fields.successor(field);
  const filled = describe(field, target.verbose);
  const submission = submit ? yield* submitFrom(field) : {};
  return { filled, matches, reResolved, reformatted, ...submission };
}

/** Of `fill_form`. @param {{target: object, value: string, row: number, within: ?string}} _ */
export function* setField({ target, value, row, within }) {
  if (!within) settling.forgetEffects();
  if (!within) lastField = null;
  else if (within !== documentId && !framed) {
    throw new Fault("document_changed", "The tab navigated between two fields. Look at it.");
  }
  const { element, matches, reResolved } = targets.pick(target);
  let field = fields.of(element);
  const expect = settling.expectValue(field, row);
  let reformatted = false;
  if (is(field, "select")) {
    fields.refuseUnusable(field, { matches });
    yield* pickOption(field, value);
  } else if (ticked(field) === null) {
    reformatted = !(yield* fields.fill(field, value, { matches }));
  } else {
    let wanted;
    [field, wanted] = boxFor(field, value);
    if (ticked(field) !== wanted) {
      fields.refuseUnusable(field, { matches });
      const aim = yield* pointer.aim(fields.standIn(field));
      // The middle of a label may be its link to the terms.
      yield* clickAt({ ...aim, hit: aim.element }, { matches });
    }
    if (field.isConnected && ticked(field) !== wanted) {
      throw new Fault("value_not_kept", "The page left the box as it was. Look at the page.");
    }
  }
  if (!lastField?.isConnected || editing.kindOf(field)) lastField = field;
  expect();
  // A field may clear itself as it loses the focus, or be cleared by a later one.
  const undone = settling.undoneEffects().map((effect) => effect.row);
  const type = field.type ?? null;
  return { tag: dom.tagOf(field), type, matches, reResolved, reformatted, undone };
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

/** @param {{target: ?object, stroke: Stroke}} args */
export function* pressKey({ target, stroke }) {
  if (!target) frames.follow(dom.active());
  const { element, reResolved } = target ? targets.pick(target) : {};
  let to;
  if (element) {
    const field = fields.of(element);
    fields.refuseUnusable(field);
    fields.refuseHidden(field);
    to = yield* keyboard.address(field);
  }
  const receiver = to ?? focus.current() ?? document.body ?? document.documentElement;
  if (is(receiver, "iframe")) {
    const message = "That is a frame of another origin. Give the ref of an element inside it.";
    throw new Fault("not_a_field", message);
  }
  const named = { tag: dom.tagOf(receiver) };
  for (const name of ["id", "name", "type", "aria-label"]) {
    named[name] = dom.attr(receiver, name)?.slice(0, 80);
  }
  const secret = isSecret(receiver);
  const writes = editing.takesKeys(receiver) && stroke.text && stroke.key !== "Enter";
  const state = () => writes && `${receiver.selectionEnd} ${editing.textOf(receiver)}`;
  const before = state();
  const seen = yield* watchingSubmission(receiver, () => keyboard.press(stroke, { to }));
  const invalid = seen.invalid.length && !seen.submitted ? seen.invalid : null;
  const defaultPrevented = seen.value.cancelled;
  const dropped = Boolean(writes) && !defaultPrevented && state() === before;
  return { target: named, defaultPrevented, dropped, secret, invalid, reResolved };
}

/** @param {{target: ?object, strokes: object[], clear: boolean}} args the target comes once */
export function* type({ target, strokes, clear }) {
  if (target) {
    const { element, matches, reResolved } = targets.pick(target);
    let field = fields.of(element);
    yield* fields.unlock(field);
    fields.refuseUnwritable(field, editing.takesKeys(field), { matches });
    field = fields.successor(yield* editing.enter(field));
    if (focus.current() !== field) throw fields.focusRefused();
    if (clear && editing.textOf(field)) {
      yield* editing.selectAll(field);
      yield* keyboard.press(keyboard.strokeOf("Backspace"));
    }
    const before = clear ? "" : editing.textOf(field);
    typing = { field, before, text: "", inserted: 0, matches, reResolved };
  }
  if (!typing) throw new Fault("document_changed", "The tab navigated. Look at the page.");
  for (const stroke of strokes) {
    typing.text += stroke.text;
    // Keys follow the focus, but not a password's into a field that would show them.
    if (typing.field.type === "password" && focus.current()?.type !== "password") continue;
    if (yield* keyboard.type(stroke)) typing.inserted++;
  }
  const { before, text, inserted, matches, reResolved } = typing;
  const field = fields.successor(typing.field);
  const value = editing.textOf(field);
  const characters = [...value];
  const valueMatches = value.includes(text) && value.replace(text, "").length <= before.length;
  const cut = characters.length > LONGEST_VALUE_SHOWN ? "…" : "";
  return {
    // A mask writes its own separators, and ignores ours.
    inserted: valueMatches && value !== before ? [...text].length : inserted,
    length: characters.length,
    kind: editing.kindOf(field) ?? "contenteditable",
    value: isSecret(field) ? null : characters.slice(0, LONGEST_VALUE_SHOWN).join("") + cut,
    ...{ valueMatches, matches, reResolved, hidden: document.hidden },
  };
}

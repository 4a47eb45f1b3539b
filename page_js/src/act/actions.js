// The operations that act on an element: check, act as a person would, and check the effect.

const LONGEST_VALUE_SHOWN = 500;

/** The field that `fill_form` set last, or its last text field. @type {?Element} */
let lastField = null;
/** A `type` that takes several calls. @type {?object} */
let typing = null;

const is = (element, selector) => lib.dom.matches(element, selector);

/** @param {Aim} aim @returns {Generator<void, {invalid: ?object[], pressedOnly: boolean}>} */
function* click(aim, details) {
  const box = lib.control(aim.hit);
  const native = is(box, "input[type=checkbox],input[type=radio]:not(:checked)");
  const was = box.checked;
  const seen = yield* lib.watchingSubmission(aim.hit, () => lib.pointer.click(aim));
  if (seen.value === "missed") {
    const message = "The element went away as the pointer reached it. Look at the page.";
    throw new lib.Fault("element_changed", message, details);
  }
  if (native && box.isConnected && box.checked === was) {
    const message = "The box was clicked, but the page has left it as it was. Look at the page.";
    throw new lib.Fault("value_not_kept", message, details);
  }
  const invalid = seen.invalid.length && !seen.submitted ? seen.invalid : null;
  return { invalid, pressedOnly: seen.value === "pressed" };
}

/** @param {{target: object, strict: boolean}} args */
lib.ops.click = function* ({ target, strict }) {
  const { element: picked, matches, reResolved } = lib.targets.pick(target);
  const urlBefore = location.href;
  lib.settling.opens = null;
  // Many a button waits for the last field to lose the focus, as it would to a person's press.
  if (lib.disabled(picked) && lib.editing.kindOf(lib.focus.current())) yield* lib.focus.move(null);
  if (!picked.isConnected) {
    throw new lib.Fault("element_changed", "The page redrew the element. Try again.", { matches });
  }
  lib.fields.refuseUnusable(picked, { matches });
  const select = is(picked, "option") && picked.closest("select");
  if (select) {
    yield* lib.selectOption(select, picked);
    return { clicked: lib.describe(picked, target.verbose), matches, reResolved, urlBefore };
  }
  const again = () => lib.targets.pick(target).element;
  const aim = yield* lib.pointer.aim(lib.fields.standIn(picked), again);
  const hidden = !aim.element.isConnected || !lib.fields.shown(aim.element);
  const coveredBy = hidden ? null : aim.coveredBy;
  if (strict && (hidden || coveredBy)) {
    const cause = hidden ? "is not displayed" : `is covered by ${coveredBy}`;
    const message = `The element ${cause}, so it was not clicked. Deal with that first.`;
    const details = hidden ? { matches } : { matches, coveredBy };
    throw new lib.Fault(hidden ? "not_visible" : "covered", message, details);
  }
  if (aim.hit !== picked) lib.fields.refuseUnusable(aim.hit, { matches });
  lib.effects.ofTick(lib.dom.closest(aim.element, "[aria-checked]") ?? aim.element);
  const effect = yield* click(aim, { matches });
  const element = picked.isConnected ? picked : aim.element;
  const control = lib.control(element);
  return {
    clicked: lib.describe(element, target.verbose),
    control: control === element ? null : lib.describe(control, target.verbose),
    ...effect,
    opensInNewTab: lib.settling.opens,
    ...{ matches, reResolved, urlBefore, coveredBy, hidden },
  };
};

/** @param {{target: object}} args */
lib.ops.hover = function* ({ target }) {
  const { element, matches, reResolved } = lib.targets.pick(target);
  if (lib.fields.inert(element)) lib.fields.refuseUnusable(element, { matches });
  lib.fields.refuseHidden(element, { matches });
  const aim = yield* lib.pointer.aim(element, () => lib.targets.pick(target).element);
  yield* lib.pointer.move(aim);
  const { coveredBy } = aim;
  return { hovered: lib.describe(aim.element, target.verbose), matches, reResolved, coveredBy };
};

/** @param {{target: object, value: string, submit: boolean}} args */
lib.ops.fill = function* ({ target, value, submit }) {
  const { element, matches, reResolved } = lib.targets.pick(target);
  let field = lib.fields.of(element);
  lib.effects.forget();
  const expect = lib.effects.ofValue(field);
  const reformatted = !(yield* lib.fields.fill(field, value, { matches }));
  if (!submit) expect();
  field = lib.fields.successor(field);
  const filled = lib.describe(field, target.verbose);
  const submission = submit ? yield* lib.submitFrom(field) : {};
  return { filled, matches, reResolved, reformatted, ...submission };
};

/** Of `fill_form`. @param {{target: object, value: string, row: number, within: ?string}} _ */
lib.ops.setField = function* ({ target, value, row, within }) {
  if (!within) lib.effects.forget();
  if (!within) lastField = null;
  else if (within !== lib.documentId && !lib.frames.around) {
    throw new lib.Fault("document_changed", "The tab navigated between two fields. Look at it.");
  }
  const { element, matches, reResolved } = lib.targets.pick(target);
  let field = lib.fields.of(element);
  const expect = lib.effects.ofValue(field, row);
  let reformatted = false;
  if (is(field, "select")) {
    lib.fields.refuseUnusable(field, { matches });
    yield* lib.selectOption(field, value);
  } else if (lib.ticked(field) === null) {
    reformatted = !(yield* lib.fields.fill(field, value, { matches }));
  } else {
    let wanted;
    [field, wanted] = lib.boxFor(field, value);
    if (lib.ticked(field) !== wanted) {
      lib.fields.refuseUnusable(field, { matches });
      const aim = yield* lib.pointer.aim(lib.fields.standIn(field));
      // The middle of a label may be its link to the terms.
      yield* click({ ...aim, hit: aim.element }, { matches });
    }
    if (field.isConnected && lib.ticked(field) !== wanted) {
      throw new lib.Fault("value_not_kept", "The page left the box as it was. Look at the page.");
    }
  }
  if (!lastField?.isConnected || lib.editing.kindOf(field)) lastField = field;
  expect();
  // A field may clear itself as it loses the focus, or be cleared by a later one.
  const undone = lib.effects.undone().map((effect) => effect.row);
  const type = field.type ?? null;
  return { tag: lib.dom.tag(field), type, matches, reResolved, reformatted, undone };
};

lib.ops.submitFields = function* () {
  lib.effects.forget();
  lastField &&= lib.fields.successor(lastField);
  if (!lastField?.isConnected) {
    const message = "The fields were set, but are gone: the page may have submitted them itself.";
    throw new lib.Fault("not_submitted", `${message} Look at it.`, { submitted: false });
  }
  return yield* lib.submitFrom(lastField);
};

/** @param {{target: object, option: string}} args */
lib.ops.selectOption = function* ({ target, option }) {
  const { element, reResolved } = lib.targets.pick(target);
  const select = lib.fields.of(element);
  if (!is(select, "select")) {
    const message = `${lib.pointer.tagOf(select)} is not a select. Click it, and then its option.`;
    throw new lib.Fault("not_a_select", message);
  }
  lib.fields.refuseUnusable(select);
  const expect = lib.effects.ofValue(select);
  const selected = yield* lib.selectOption(select, option);
  expect();
  return { selected, reResolved };
};

/** @param {{target: ?object, stroke: Stroke}} args */
lib.ops.pressKey = function* ({ target, stroke }) {
  if (!target) lib.frames.follow(lib.dom.active());
  const { element, reResolved } = target ? lib.targets.pick(target) : {};
  let to;
  if (element) {
    const field = lib.fields.of(element);
    lib.fields.refuseUnusable(field);
    lib.fields.refuseHidden(field);
    to = yield* lib.keyboard.address(field);
  }
  const receiver = to ?? lib.focus.current() ?? document.body ?? document.documentElement;
  if (is(receiver, "iframe")) {
    const message = "That is a frame of another origin. Give the ref of an element inside it.";
    throw new lib.Fault("not_a_field", message);
  }
  const named = { tag: lib.dom.tag(receiver) };
  for (const name of ["id", "name", "type", "aria-label"]) {
    named[name] = lib.dom.attr(receiver, name)?.slice(0, 80);
  }
  const secret = lib.isSecret(receiver);
  const writes = lib.editing.takesKeys(receiver) && stroke.text && stroke.key !== "Enter";
  const state = () => writes && `${receiver.selectionEnd} ${lib.editing.textOf(receiver)}`;
  const before = state();
  const seen = yield* lib.watchingSubmission(receiver, () => lib.keyboard.press(stroke, { to }));
  const invalid = seen.invalid.length && !seen.submitted ? seen.invalid : null;
  const defaultPrevented = seen.value.cancelled;
  const dropped = Boolean(writes) && !defaultPrevented && state() === before;
  return { target: named, defaultPrevented, dropped, secret, invalid, reResolved };
};

/** @param {{target: ?object, strokes: object[], clear: boolean}} args the target comes once */
lib.ops.type = function* ({ target, strokes, clear }) {
  if (target) {
    const { element, matches, reResolved } = lib.targets.pick(target);
    let field = lib.fields.of(element);
    yield* lib.fields.unlock(field);
    lib.fields.refuseUnwritable(field, lib.editing.takesKeys(field), { matches });
    field = lib.fields.successor(yield* lib.editing.enter(field));
    if (lib.focus.current() !== field) throw lib.fields.focusRefused();
    if (clear && lib.editing.textOf(field)) {
      yield* lib.editing.selectAll(field);
      yield* lib.keyboard.press(lib.keyboard.strokeOf("Backspace"));
    }
    const before = clear ? "" : lib.editing.textOf(field);
    typing = { field, before, text: "", inserted: 0, matches, reResolved };
  }
  if (!typing) throw new lib.Fault("document_changed", "The tab navigated. Look at the page.");
  for (const stroke of strokes) {
    typing.text += stroke.text;
    // Keys follow the focus, but not a password's into a field that would show them.
    if (typing.field.type === "password" && lib.focus.current()?.type !== "password") continue;
    if (yield* lib.keyboard.type(stroke)) typing.inserted++;
  }
  const { before, text, inserted, matches, reResolved } = typing;
  const field = lib.fields.successor(typing.field);
  const value = lib.editing.textOf(field);
  const characters = [...value];
  const valueMatches = value.includes(text) && value.replace(text, "").length <= before.length;
  const cut = characters.length > LONGEST_VALUE_SHOWN ? "…" : "";
  return {
    // A mask writes its own separators, and ignores ours.
    inserted: valueMatches && value !== before ? [...text].length : inserted,
    length: characters.length,
    kind: lib.editing.kindOf(field) ?? "contenteditable",
    value: lib.isSecret(field) ? null : characters.slice(0, LONGEST_VALUE_SHOWN).join("") + cut,
    ...{ valueMatches, matches, reResolved, hidden: document.hidden },
  };
};

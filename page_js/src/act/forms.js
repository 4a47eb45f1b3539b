// Selects, boxes and submission. A form's own properties may be shadowed by its fields' names.

const MOST_OPTIONS_SHOWN = 25;
const MOST_INVALID_SHOWN = 10;

/** @returns {Element[]} the form's controls, which `form.elements` does not list in full */
const controlsOf = (form) =>
  [...lib.dom.call(form, "getRootNode").querySelectorAll("input,button,select,textarea")].filter(
    (control) => control.form === form,
  );
const requestSubmit = (form) => lib.withMinimumLengths(() => lib.dom.call(form, "requestSubmit"));
const defaultButton = (form) => controlsOf(form).find(({ type }) => /^(submit|image)$/.test(type));
const summary = (option) => ({ value: option.value, text: lib.normalize(option.label) });

/** The edited fields that have a `minlength`. @type {Set<Element>} */
lib.mustBeLong = new Set();

/** The browser holds only a person's edits to `minlength`. @param {() => any} submit */
lib.withMinimumLengths = (submit) => {
  const complaint = (field) => `Use at least ${field.minLength} characters.`;
  for (const field of lib.mustBeLong) {
    const { value, minLength, validity, isConnected } = field;
    if (!isConnected) lib.mustBeLong.delete(field);
    if (value && value.length < minLength && validity.valid) {
      field.setCustomValidity(complaint(field));
    }
  }
  const result = submit();
  for (const field of lib.mustBeLong) {
    if (field.validationMessage === complaint(field)) field.setCustomValidity("");
  }
  return result;
};

/** @param {HTMLInputElement} radio @returns {HTMLInputElement[]} its group */
lib.radiosOf = (radio) =>
  [...radio.getRootNode().querySelectorAll("input[type=radio]")].filter(
    (at) => at === radio || (at.name && at.name === radio.name && at.form === radio.form),
  );

/** @param {HTMLSelectElement} select @param {HTMLOptionElement[]} options */
lib.choose = function* (select, options) {
  if ([...select.options].every((at) => at.selected === options.includes(at))) return;
  select.selectedIndex = -1;
  for (const option of options) option.selected = true;
  yield* lib.fire(select, "Event", "input", { cancelable: false });
  lib.notify(select, "change");
  yield;
};

/** @returns {HTMLOptionElement[]} the option of this value or label, or those of a JSON list */
function optionsNamed(select, wanted) {
  const options = [...select.options];
  const find = (name) => {
    const label = lib.normalize(String(name));
    const fitting = options.filter((at) => at.value === name || summary(at).text === label);
    return fitting.find((at) => !at.matches(":disabled")) ?? fitting[0];
  };
  let found = [find(wanted)];
  if (!found[0] && select.multiple && wanted.startsWith("[")) {
    try {
      found = JSON.parse(wanted).map(find);
    } catch {
      // It is one name after all.
    }
  }
  if (found.includes(undefined)) {
    throw new lib.Fault("no_such_option", "No option has that value or label. See `available`.", {
      available: options.slice(0, MOST_OPTIONS_SHOWN).map(summary),
      total: options.length,
    });
  }
  return found;
}

/** @param {HTMLSelectElement} select @param {string|HTMLOptionElement} wanted */
lib.selectOption = function* (select, wanted) {
  const find = () => {
    const found = typeof wanted === "string" ? optionsNamed(select, wanted) : [wanted];
    if (!found.some((option) => option.matches(":disabled"))) return found;
    throw new lib.Fault("disabled", "That option is disabled. Choose another.");
  };
  find();
  if (lib.rendered(select)) yield* lib.focus.move(select);
  // Found again, since a page may draw its options anew on focus.
  const options = find();
  const chosen = options.map(summary);
  yield* lib.choose(select, options);
  select = lib.fields.successor(select);
  const kept = new Set([...select.selectedOptions].map((option) => option.value));
  if (select.isConnected && !chosen.every(({ value }) => kept.has(value))) {
    throw new lib.Fault("value_not_kept", "The page undid the choice. Look at what it says.");
  }
  return chosen[0] ?? null;
};

/** @param {Element} element @returns {?boolean} null if it is no kind of checkbox or radio */
lib.ticked = (element) => {
  if (lib.dom.matches(element, "input:is([type=checkbox],[type=radio])")) return element.checked;
  const aria = lib.dom.attr(element, "aria-checked");
  return aria === null ? null : aria === "true";
};

/** @returns {[Element, boolean]} the box that a value means, and the state that it asks for */
lib.boxFor = (box, value) => {
  const word = lib.normalize(value).toLowerCase();
  const radio = box.type === "radio";
  const names = (at) => [at.value, ...[...at.labels].map((label) => label.textContent)];
  const isNamed = (at) => names(at).some((name) => lib.normalize(name).toLowerCase() === word);
  // In a group of Yes and No, "no" names a radio, and "true" the one that was matched.
  const named = radio && word !== "true" && word !== "on" && lib.radiosOf(box).find(isNamed);
  if (named) return [named, true];
  if (/^(true|on|yes|1|checked)$/.test(word)) return [box, true];
  if (/^(false|off|no|0|unchecked|)$/.test(word) && !(radio && box.checked)) return [box, false];
  const takes = radio ? "true, or the value or label of one in its group" : "true or false";
  throw new lib.Fault("value_refused", `A ${radio ? "radio" : "checkbox"} takes ${takes}.`);
};

/** What Enter in a field does: press the default button, or submit a form of one field. */
lib.submitImplicitly = function* ({ form }) {
  if (!form) return;
  const button = defaultButton(form);
  if (button) return yield* lib.pointer.activate(button);
  const fields = controlsOf(form).filter((at) => at.matches("input") && lib.editing.kindOf(at));
  if (fields.length <= 1) requestSubmit(form);
  yield;
};

/** Run `steps`, and say what became of any submission in the element's tree. */
lib.watchingSubmission = function* (element, steps) {
  const seen = { submitted: false, invalid: [] };
  const note = (event) => {
    const { type, target } = event;
    if (type === "submit") lib.noteSubmission(event);
    if (type !== "invalid") seen.submitted = true;
    else if (seen.invalid.length < MOST_INVALID_SHOWN) {
      // The browser's message may quote the value.
      const message = lib.isSecret(target) ? "Not valid." : target.validationMessage;
      seen.invalid.push({ name: target.name || target.id || null, message });
    }
  };
  const root = lib.dom.call(element, "getRootNode");
  const [top, types] = [root.defaultView ?? root, ["submit", "formdata", "invalid"]];
  for (const type of types) top.addEventListener(type, note, true);
  try {
    seen.value = yield* steps(seen);
  } finally {
    for (const type of types) top.removeEventListener(type, note, true);
  }
  return seen;
};

/** Press Enter in a field, and see to it that its form is submitted once. */
lib.submitFrom = function* (field) {
  const urlBefore = location.href;
  const own = field.form ?? lib.lineage(field).find((at) => lib.dom.tag(at) === "form");
  function* steps(seen) {
    yield* lib.focus.move(field);
    const enter = lib.keyboard.strokeOf("Enter");
    const { swallowed } = yield* lib.keyboard.press(enter, { to: field, inert: true });
    if (swallowed || seen.submitted || !own) return swallowed;
    const button = defaultButton(own);
    if (button) yield* lib.pointer.activate(button);
    else requestSubmit(own);
    yield;
    return false;
  }
  const { submitted, invalid, value } = yield* lib.watchingSubmission(own ?? field, steps);
  const report = { urlBefore, submitted, hasForm: Boolean(own) };
  if (submitted) return report;
  let why = "Its button is disabled or ignored the press: look at the page.";
  if (invalid.length) why = "Some fields are not valid: see `invalid`.";
  else if (value || !own) {
    const cause = own ? "The page took the key" : "The field is in no form";
    why = `${cause}, and a script may have acted on it: look before you click a button.`;
  }
  const details = invalid.length ? { ...report, invalid } : report;
  const message = `The value is in and Enter was pressed, but no form was submitted. ${why}`;
  throw new lib.Fault("not_submitted", message, details);
};

// @ts-nocheck
// Selects, boxes and submission. A form's own properties may be shadowed by its fields' names.

import * as dom from "../dom/dom.js";
import { isRendered } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { isSecret } from "../dom/secrets.js";
import { normalize } from "../dom/text.js";
import * as editing from "./editing.js";
import * as editors from "./editors.js";
import { fire, focus, held, notify } from "./events.js";
import * as fields from "./fields.js";
import * as keyboard from "./keyboard.js";
import { isLeaving, noteSubmission } from "./navigation.js";
import * as pointer from "./pointer.js";
import { PICKERS } from "./real_pointer.js";
import { eventually, reportSoFar } from "./stages.js";

const MOST_OPTIONS_SHOWN = 25;
const MOST_INVALID_SHOWN = 10;

/** @returns {Element[]} the form's controls, which `form.elements` does not list in full */
const controlsOf = (form) =>
  [...dom.call(form, "getRootNode").querySelectorAll("input,button,select,textarea")].filter(
    (control) => control.form === form,
  );
const requestSubmit = (form) => withMinimumLengths(() => dom.call(form, "requestSubmit"));
const defaultButton = (form) => controlsOf(form).find(({ type }) => /^(submit|image)$/.test(type));
const summary = (option) => ({ value: option.value, text: normalize(option.label) });

/** The edited fields that have a `minlength`. @type {Set<Element>} */
export const mustBeLong = new Set();

/** The browser holds only a person's edits to `minlength`. @param {() => any} submit */
export const withMinimumLengths = (submit) => {
  const complaint = (field) => `Use at least ${field.minLength} characters.`;
  for (const field of mustBeLong) {
    const { value, minLength, validity, isConnected } = field;
    if (!isConnected) mustBeLong.delete(field);
    if (value && value.length < minLength && validity.valid) {
      field.setCustomValidity(complaint(field));
    }
  }
  const result = submit();
  for (const field of mustBeLong) {
    if (field.validationMessage === complaint(field)) field.setCustomValidity("");
  }
  return result;
};

/** @param {HTMLInputElement} radio @returns {HTMLInputElement[]} its group */
export const radiosOf = (radio) =>
  [...radio.getRootNode().querySelectorAll("input[type=radio]")].filter(
    (at) => at === radio || (at.name && at.name === radio.name && at.form === radio.form),
  );

/** @param {HTMLSelectElement} select @param {HTMLOptionElement[]} options */
export function* choose(select, options) {
  if ([...select.options].every((at) => at.selected === options.includes(at))) return;
  select.selectedIndex = -1;
  for (const option of options) option.selected = true;
  yield* fire(select, "Event", "input", { cancelable: false });
  notify(select, "change");
  yield;
}

/** @returns {HTMLOptionElement[]} the option of this value or label, or those of a JSON list */
function optionsNamed(select, wanted) {
  const options = [...select.options];
  const find = (name) => {
    const label = normalize(String(name));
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
    throw new Fault("no_such_option", "No option has that value or label. See `available`.", {
      available: options.slice(0, MOST_OPTIONS_SHOWN).map(summary),
      total: options.length,
    });
  }
  return found;
}

/** @param {HTMLSelectElement} select @returns {boolean} whether its options are there to click */
export const isListBox = (select) => !dom.matches(select, PICKERS) && isRendered(select);

/**
 * @param {HTMLOptionElement} option
 * @param {number} modifiers
 * @returns {HTMLOptionElement[]} what is selected after a press on it
 */
export function selectionAfter(option, modifiers) {
  const select = option.closest("select");
  const [options, was] = [[...select.options], [...select.selectedOptions]];
  const { ctrlKey, metaKey, shiftKey } = held(select.multiple && was.length ? modifiers : 0);
  if (ctrlKey || metaKey) return options.filter((at) => at.selected !== (at === option));
  const [from, to] = [(shiftKey ? was[0] : option).index, option.index].sort((a, b) => a - b);
  return options.slice(from, to + 1).filter((at) => !at.matches(":disabled"));
}

/** @param {HTMLSelectElement} select @param {string|HTMLOptionElement} wanted */
export function* pickOption(select, wanted) {
  const find = () => {
    const found = typeof wanted === "string" ? optionsNamed(select, wanted) : [wanted];
    if (!found.some((option) => option.matches(":disabled"))) return found;
    throw new Fault("disabled", "That option is disabled. Choose another.");
  };
  find();
  if (isRendered(select)) yield* focus.move(select);
  // Found again, since a page may draw its options anew on focus.
  const options = find();
  const chosen = options.map(summary);
  let done = false;
  function* pick() {
    done = true;
    yield* choose(select, options);
    select = fields.successor(select);
    const kept = new Set([...select.selectedOptions].map((option) => option.value));
    if (select.isConnected && !chosen.every(({ value }) => kept.has(value))) {
      throw new Fault("value_not_kept", "The page undid the choice. Look at what it says.");
    }
  }
  // A person picks from a list box with the mouse, and some pages listen for nothing else.
  if (isListBox(select) && options.length) {
    yield* pointer.click(yield* pointer.aim(options.at(-1)), { select: pick });
  }
  if (!done) yield* pick();
  return chosen[0] ?? null;
}

/** @param {Element} element @returns {?boolean} null if it is no kind of checkbox or radio */
export const ticked = (element) => {
  if (dom.matches(element, "input:is([type=checkbox],[type=radio])")) return element.checked;
  const aria = dom.attr(element, "aria-checked");
  return aria === null ? null : aria === "true";
};

/** @returns {[Element, boolean]} the box that a value means, and the state that it asks for */
export const boxFor = (box, value) => {
  const word = normalize(value).toLowerCase();
  const radio = box.type === "radio";
  const names = (at) => [at.value, ...[...at.labels].map((label) => label.textContent)];
  const isNamed = (at) => names(at).some((name) => normalize(name).toLowerCase() === word);
  // In a group of Yes and No, "no" names a radio, and "true" the one that was matched.
  const named = radio && word !== "true" && word !== "on" && radiosOf(box).find(isNamed);
  if (named) return [named, true];
  if (/^(true|on|yes|1|checked)$/.test(word)) return [box, true];
  if (/^(false|off|no|0|unchecked|)$/.test(word) && !(radio && box.checked)) return [box, false];
  const takes = radio ? "true, or the value or label of one in its group" : "true or false";
  throw new Fault("value_refused", `A ${radio ? "radio" : "checkbox"} takes ${takes}.`);
};

/** What Enter in a field does: press the default button, or submit a form of one field. */
export function* submitImplicitly({ form }) {
  if (!form) return;
  const button = defaultButton(form);
  if (button) return yield* pointer.activate(button);
  const fields = controlsOf(form).filter((at) => at.matches("input") && editing.kindOf(at));
  if (fields.length <= 1) requestSubmit(form);
  yield;
}

/** Run `steps`, and say what became of any submission in the element's tree. */
export function* watchingSubmission(element, steps) {
  const seen = { submitted: false, invalid: [] };
  const note = (event) => {
    const { type, target } = event;
    if (type === "submit") noteSubmission(event);
    if (type !== "invalid") seen.submitted = true;
    else if (seen.invalid.length < MOST_INVALID_SHOWN) {
      // The browser's message may quote the value.
      const message = isSecret(target) ? "Not valid." : target.validationMessage;
      seen.invalid.push({ name: target.name || target.id || null, message });
    }
  };
  const root = dom.call(element, "getRootNode");
  const [top, types] = [root.defaultView ?? root, ["submit", "formdata", "invalid"]];
  for (const type of types) top.addEventListener(type, note, true);
  try {
    seen.value = yield* steps(seen);
  } finally {
    for (const type of types) top.removeEventListener(type, note, true);
  }
  return seen;
}

/** Looks for signs that a script has acted on Enter in a field. */
function watchAnswer(field) {
  const surface = editors.surfaceOf(field);
  const text = () => surface === field && editing.kindOf(field) && normalize(editing.textOf(field));
  const [before, url, began] = [text(), location.href, performance.now()];
  let [ended, drew, added, asked] = [Infinity, false, false, false];
  const note = (records) => {
    for (const { target, addedNodes } of records) {
      if (dom.contains(surface, dom.nodeType(target) === 1 ? target : dom.parent(target))) continue;
      drew ||= performance.now() < ended;
      // Later on, a change of text alone may be a clock's.
      added ||= [...addedNodes].some((node) => dom.nodeType(node) === 1);
    }
  };
  const changes = new MutationObserver(note);
  const what = { subtree: true, childList: true, characterData: true };
  for (const root of [document, dom.call(field, "getRootNode")]) {
    changes.observe(root, { ...what, attributeFilter: ["hidden", "open", "aria-busy"] });
  }
  const requests = new PerformanceObserver((list) => {
    const ours = ({ startTime }) => startTime >= began && startTime <= ended;
    asked ||= list.getEntries().some(ours);
  });
  requests.observe({ type: "resource" });
  return {
    pressed: () => (ended = performance.now()),
    took: () => !field.isConnected || text() !== before || location.href !== url || isLeaving(),
    reacted: (swallowed) => asked || drew || (swallowed && added),
    end: () => [changes, requests].forEach((observer) => observer.disconnect()),
  };
}

/** Press Enter in a field, and see to it that its form is submitted once, or a script acts. */
export function* submitFrom(field) {
  const own = field.form ?? dom.lineage(field).find((at) => dom.tagOf(at) === "form");
  const report = { urlBefore: location.href, submitted: true, hasForm: Boolean(own) };
  const implicit = dom.tagOf(field) === "input";
  let [swallowed, answer] = [];
  function* steps(seen) {
    yield* focus.move(field);
    answer = watchAnswer(field);
    reportSoFar(report);
    const enter = keyboard.strokeOf("Enter");
    const inert = () => !implicit || seen.submitted;
    ({ swallowed } = yield* keyboard.send(enter, { to: field, inert }));
    answer.pressed();
    if (own && !(swallowed || seen.submitted || seen.invalid.length || answer.took())) {
      const button = defaultButton(own);
      if (!button) requestSubmit(own);
      else if (!(implicit && field.form)) yield* pointer.activate(button);
      yield;
    }
    if (seen.invalid.length) return false;
    // In a form that Enter reached, a mere change is as likely to be a complaint.
    const scripted = swallowed || !own;
    return yield* eventually(
      () => seen.submitted || answer.took() || (scripted && answer.reacted(swallowed)),
    );
  }
  let seen;
  try {
    seen = yield* watchingSubmission(own ?? field, steps);
  } finally {
    answer?.end();
  }
  const { submitted, invalid, value: acted } = seen;
  if (submitted || acted) return { ...report, byScript: !submitted };
  report.submitted = false;
  let why = "Its button is disabled or ignored the press: look at the page.";
  if (invalid.length) why = "Some fields are not valid: see `invalid`.";
  else if (swallowed || !own) {
    const cause = own ? "The page took the key" : "The field is in no form";
    why = `${cause}, and nothing showed that a script acted on it: look before you send it again.`;
  }
  const details = invalid.length ? { ...report, invalid } : report;
  const message = `The value is in and Enter was pressed, but no form was submitted. ${why}`;
  throw new Fault("not_submitted", message, details);
}

// @ts-nocheck
// Which field a selector means, and whether a person could use it.

import * as dom from "../dom/dom.js";
import {
  controlOf,
  describe,
  isDisabled,
  isInert,
  isRendered,
  isVisible,
  labelsOf,
} from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as editing from "./editing.js";
import * as editors from "./editors.js";
import { focus } from "./events.js";
import { ticked } from "./forms.js";
import * as pointer from "./pointer.js";
import * as sliders from "./sliders.js";
import { whole } from "./stages.js";

const FIELDS = "input:not([type=hidden]),textarea,select,[contenteditable],[aria-checked]";
const LOOKS = ["type", "class", "placeholder", "aria-label", "maxlength"];
const DEEPEST_REDRAW = 12;

const is = (element, selector) => dom.matches(element, selector);

/** `isInert` searches the whole page for a dialog, but what a hit test finds is never inert. */
export function inert(element) {
  const { x, y, width, height } = dom.rect(element);
  const hit = !dom.frameOf(element) && document.elementFromPoint(x + width / 2, y + height / 2);
  const reached = hit && dom.closest(hit, (at) => at === element || is(at, "dialog"));
  return (reached !== element || Boolean(dom.shadowRoot(hit))) && isInert(element);
}

/** @param {Element} element @param {object} [details] */
export function refuseUnusable(element, details) {
  if (inert(element)) {
    const message = "The element is inert, as behind an open dialog. Deal with that first.";
    throw new Fault("inert", message, details);
  }
  if (isDisabled(element)) {
    const hint = "Something else, such as a required field, may have to be done first.";
    throw new Fault("disabled", `The control is disabled. ${hint}`, {
      ...details,
      hint,
      control: describe(controlOf(element)),
    });
  }
}

export const shown = (element) =>
  isRendered(element) || getComputedStyle(element).display === "contents";

/** A box that a page hides and draws itself is clicked by its label. */
export const standIn = (element) =>
  isVisible(element) ? element : (labelsOf(element).find(isVisible) ?? element);

/** @param {Element} element @param {object} [details] */
export function refuseHidden(element, details) {
  if (shown(element)) return;
  const message = "The element is not displayed. Open what holds it, or pick another match.";
  throw new Fault("not_visible", message, details);
}

/** Each field's ancestors, with its place in each. @type {WeakMap<Element, any[]>} */
const places = new WeakMap();

/** @param {Element} field @returns {Element} */
function notePlace(field) {
  const path = [];
  for (let at = field; path.length < DEEPEST_REDRAW; at = path.at(-1).parent) {
    const parent = dom.get(at, "parentNode");
    if (!parent) break;
    path.push({ parent, index: [].indexOf.call(dom.get(parent, "children"), at) });
  }
  places.set(field, path);
  return field;
}

/** @param {Element} field which has gone @returns {?Element} its like, in its place */
function inPlaceOf(field) {
  const path = places.get(field) ?? [];
  let level = path.findIndex(({ parent }) => dom.get(parent, "isConnected"));
  let at = path[level]?.parent;
  for (; at && level >= 0; level--) at = dom.get(at, "children")[path[level].index];
  const same = (name) => dom.attr(at, name) === dom.attr(field, name);
  return at && dom.tagOf(at) === dom.tagOf(field) && LOOKS.every(same) ? at : null;
}

/** @returns {Element} the field that an element stands for: itself, its label's, or its own one */
function fieldOf(element) {
  if (is(element, FIELDS) || editing.kindOf(element)) return element;
  const label = dom.lineage(element).find((at) => is(at, "label"));
  const tree = dom.treeIn(element);
  if (tree?.body?.isContentEditable) return tree.body;
  const inner = tree?.querySelectorAll(FIELDS);
  return label?.control ?? (inner?.length === 1 ? inner[0] : element);
}

/** @param {Element} field @param {boolean} fit whether it is the kind that the tool writes in */
export function refuseUnwritable(field, fit, details) {
  if (!fit) {
    let remedy = "Name an input, a textarea or an editable element.";
    if (is(field, "select")) remedy = "Use select_option or fill_form.";
    else if (ticked(field) !== null) remedy = "Use click or fill_form.";
    else if (is(field, "[type=file]")) remedy = "Use upload_file.";
    else if (editing.kindOf(field) || sliders.isDrawn(field)) remedy = "Use fill.";
    const type = is(field, "input") ? ` of type ${field.type}` : "";
    const message = `Text cannot be typed in ${pointer.tagOf(field)}${type}. ${remedy}`;
    throw new Fault("not_a_field", message, details);
  }
  refuseUnusable(field, details);
  if (field.readOnly || is(field, "[aria-readonly=true]")) {
    const message = "The field is read-only. If it has a picker, click it and choose there.";
    throw new Fault("read_only", message, details);
  }
  refuseHidden(field, details);
}

/** To keep autofill out, a field may be read-only until it has the focus. */
export function* unlock(field) {
  if (field.readOnly === true && shown(field) && !inert(field)) yield* focus.move(field);
}

/** @returns {Generator<void, string>} as `editing.replace` does */
export function* fill(field, value, details) {
  yield* unlock(field);
  refuseUnwritable(field, Boolean(editing.kindOf(field)) || sliders.isDrawn(field), details);
  if (!sliders.isDrawn(field)) return yield* editing.replace(field, value);
  yield* whole(sliders.setDrawn(field, value));
  return "verbatim";
}

/** @param {Element} field @returns {Element} itself, or what a redraw has put in its place */
export function successor(field) {
  if (field.isConnected) return field;
  if (!(field.id || field.name)) return inPlaceOf(field) ?? field;
  const same = (at) => at.id === field.id && at.name === field.name;
  const twins = dom.query(dom.tagOf(field)).filter(same);
  return twins.length === 1 ? twins[0] : field;
}

export const focusRefused = () =>
  new Fault("focus_refused", "The page took the focus away. Look at it, and try again.");

export const of = (element) => notePlace(fieldOf(element));

/** `of`, to write in it. The box of an editor stands for the field that takes its keys. */
export function toWrite(element) {
  const field = of(element);
  if (is(field, `${FIELDS},body,html`) || editing.kindOf(field)) return field;
  const usable = (at) => !is(at, "[aria-hidden=true]") && (is(at, FIELDS) || editing.kindOf(at));
  const [only, ...more] = dom.query(`${FIELDS},[role=textbox]`, field).filter(usable);
  const editor = only && !more.length && (editors.isProxy(only) || only.isContentEditable);
  return editor ? of(only) : field;
}

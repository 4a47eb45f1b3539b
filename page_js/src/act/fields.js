// Which field a selector means, and whether a person could use it.

const FIELDS = "input:not([type=hidden]),textarea,select,[contenteditable],[aria-checked]";
const LOOKS = ["type", "class", "placeholder", "aria-label", "maxlength"];
const DEEPEST_REDRAW = 12;

const is = (element, selector) => lib.dom.matches(element, selector);

/** `lib.inert` searches the whole page for a dialog, but what a hit test finds is never inert. */
function inert(element) {
  const { x, y, width, height } = lib.dom.rect(element);
  const hit = !lib.dom.frame(element) && document.elementFromPoint(x + width / 2, y + height / 2);
  const reached = hit && lib.dom.closest(hit, (at) => at === element || is(at, "dialog"));
  return (reached !== element || Boolean(lib.dom.shadowRoot(hit))) && lib.inert(element);
}

/** @param {Element} element @param {object} [details] */
function refuseUnusable(element, details) {
  if (inert(element)) {
    const message = "The element is inert, as behind an open dialog. Deal with that first.";
    throw new lib.Fault("inert", message, details);
  }
  if (lib.disabled(element)) {
    const hint = "Something else, such as a required field, may have to be done first.";
    throw new lib.Fault("disabled", `The control is disabled. ${hint}`, {
      ...details,
      hint,
      control: lib.describe(lib.control(element)),
    });
  }
}

const shown = (element) =>
  lib.rendered(element) || getComputedStyle(element).display === "contents";

/** A box that a page hides and draws itself is clicked by its label. */
const standIn = (element) =>
  lib.visible(element) ? element : (lib.labels(element).find(lib.visible) ?? element);

/** @param {Element} element @param {object} [details] */
function refuseHidden(element, details) {
  if (shown(element)) return;
  const message = "The element is not displayed. Open what holds it, or pick another match.";
  throw new lib.Fault("not_visible", message, details);
}

/** Each field's ancestors, with its place in each. @type {WeakMap<Element, any[]>} */
const places = new WeakMap();

/** @param {Element} field @returns {Element} */
function notePlace(field) {
  const path = [];
  for (let at = field; path.length < DEEPEST_REDRAW; at = path.at(-1).parent) {
    const parent = lib.dom.get(at, "parentNode");
    if (!parent) break;
    path.push({ parent, index: [].indexOf.call(lib.dom.get(parent, "children"), at) });
  }
  places.set(field, path);
  return field;
}

/** @param {Element} field which has gone @returns {?Element} its like, in its place */
function inPlaceOf(field) {
  const path = places.get(field) ?? [];
  let level = path.findIndex(({ parent }) => lib.dom.get(parent, "isConnected"));
  let at = path[level]?.parent;
  for (; at && level >= 0; level--) at = lib.dom.get(at, "children")[path[level].index];
  const same = (name) => lib.dom.attr(at, name) === lib.dom.attr(field, name);
  return at && lib.dom.tag(at) === lib.dom.tag(field) && LOOKS.every(same) ? at : null;
}

/** @returns {Element} the field that an element stands for: itself, its label's, or its own one */
function fieldOf(element) {
  if (is(element, FIELDS) || lib.editing.kindOf(element)) return element;
  const label = lib.lineage(element).find((at) => is(at, "label"));
  const tree = lib.treeIn(element);
  if (tree?.body?.isContentEditable) return tree.body;
  const inner = tree?.querySelectorAll(FIELDS);
  return label?.control ?? (inner?.length === 1 ? inner[0] : element);
}

/** @param {Element} field @param {boolean} fit whether it is the kind that the tool writes in */
function refuseUnwritable(field, fit, details) {
  if (!fit) {
    let remedy = "Name an input, a textarea or an editable element.";
    if (is(field, "select")) remedy = "Use select_option or fill_form.";
    else if (lib.ticked(field) !== null) remedy = "Use click or fill_form.";
    else if (is(field, "[type=file]")) remedy = "Use upload_file.";
    else if (lib.editing.kindOf(field)) remedy = "Use fill.";
    const type = is(field, "input") ? ` of type ${field.type}` : "";
    const message = `Text cannot be typed in ${lib.pointer.tagOf(field)}${type}. ${remedy}`;
    throw new lib.Fault("not_a_field", message, details);
  }
  refuseUnusable(field, details);
  if (field.readOnly || is(field, "[aria-readonly=true]")) {
    const message = "The field is read-only. If it has a picker, click it and choose there.";
    throw new lib.Fault("read_only", message, details);
  }
  refuseHidden(field, details);
}

/** To keep autofill out, a field may be read-only until it has the focus. */
function* unlock(field) {
  if (field.readOnly === true && shown(field) && !inert(field)) yield* lib.focus.move(field);
}

/** @returns {Generator<void, boolean>} whether the page kept the value verbatim */
function* fill(field, value, details) {
  yield* unlock(field);
  refuseUnwritable(field, Boolean(lib.editing.kindOf(field)), details);
  return yield* lib.editing.replace(field, value);
}

/** @param {Element} field @returns {Element} itself, or what a redraw has put in its place */
function successor(field) {
  if (field.isConnected) return field;
  if (!(field.id || field.name)) return inPlaceOf(field) ?? field;
  const same = (at) => at.id === field.id && at.name === field.name;
  const twins = lib.dom.query(lib.dom.tag(field)).filter(same);
  return twins.length === 1 ? twins[0] : field;
}

const focusRefused = () =>
  new lib.Fault("focus_refused", "The page took the focus away. Look at it, and try again.");

lib.fields = {
  of: (element) => notePlace(fieldOf(element)),
  unlock,
  fill,
  shown,
  inert,
  standIn,
  successor,
  focusRefused,
  refuseHidden,
  refuseUnusable,
  refuseUnwritable,
};

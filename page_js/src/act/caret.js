// Moves the caret as a key would.

/**
 * In Firefox the document's selection does not reach into a field, and in a tab that lacks the
 * focus, "select all" does not keep to an editor.
 */
export const IS_GECKO = CSS.supports("-moz-appearance", "none");

/**
 * @param {string} text @param {number} at @param {boolean} forward @param {string} unit
 * @returns {number} a line is one of the text's, however the field wraps it
 */
function after(text, at, forward, unit) {
  const startOf = (/** @type {number} */ place) => text.slice(0, place).lastIndexOf("\n") + 1;
  const endOf = (/** @type {number} */ place) => `${text}\n`.indexOf("\n", place);
  if (unit === "character") {
    const letter = new Intl.Segmenter().segment(text).containing(forward ? at : at - 1);
    return letter ? letter.index + (forward ? letter.segment.length : 0) : at;
  }
  if (unit === "lineboundary") return forward ? endOf(at) : startOf(at);
  const beside = forward ? endOf(at) + 1 : startOf(at) - 1;
  if (unit !== "line" || beside < 0 || beside > text.length) return forward ? text.length : 0;
  return Math.min(startOf(beside) + at - startOf(at), endOf(beside));
}

/** @param {Node} editor @returns {[Node, number]} the last place in it for a caret */
function endOfEditor(editor) {
  for (let at = editor; ; ) {
    const children = [...at.childNodes];
    const last = children.findLast((each) => each.nodeType === 1 || each.textContent?.trim());
    if (last?.nodeValue) return [last, last.nodeValue.replace(/\s*\n\s*$/, "").length];
    if (!last) return [at, 0];
    const enters = last.hasChildNodes() && /** @type {HTMLElement} */ (last).isContentEditable;
    if (!enters) return [at, children.indexOf(last) + Number(last.nodeName !== "BR")];
    at = last;
  }
}

/**
 * The arguments are those of `Selection.modify`.
 * @param {HTMLInputElement} field or any other element that is edited
 * @param {"move" | "extend"} how @param {string} direction @param {string} unit
 */
export function moveCaret(field, how, direction, unit) {
  if (!IS_GECKO || field.isContentEditable) {
    const selection = field.ownerDocument.getSelection();
    if (IS_GECKO && unit === "documentboundary") selection?.collapse(...endOfEditor(field));
    else selection?.modify(how, direction, unit);
    return;
  }
  const { value, selectionStart: start, selectionEnd: end } = field;
  const onward = getComputedStyle(field).direction === "rtl" ? "left" : "right";
  const forward = direction === "forward" || direction === onward;
  if (start === null || end === null) {
    // An email or number field has no selection to set, but a new value puts the caret last.
    if (value && forward && unit !== "character") (field.value = ""), (field.value = value);
    return;
  }
  const [anchor, caret] = field.selectionDirection === "backward" ? [end, start] : [start, end];
  const collapses = how === "move" && start !== end && unit === "character";
  const to = collapses ? (forward ? end : start) : after(value, caret, forward, unit);
  const from = how === "move" ? to : anchor;
  field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? "backward" : "none");
}

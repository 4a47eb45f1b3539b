// What an action left behind, to be looked at again: a page may undo it a moment later.

/** @type {Map<Element, {row: ?number, cause: string, undone: (element: Element) => boolean}>} */
const expected = new Map();

const choiceOf = (select) => [...select.selectedOptions].map((option) => option.value).join();
const contentOf = (field) =>
  lib.dom.tag(field) === "select" ? choiceOf(field) : lib.editing.textOf(field);

/** A field of tags or recipients empties itself, and shows the value beside it. */
function becameChip(field, value) {
  const holder = lib.editing.kindOf(field) && value && lib.dom.parent(field);
  const around = holder && (lib.dom.parent(holder) ?? holder);
  return !!around && lib.text(around, 1000).split(/\s*[\n×]\s*/).includes(value);
}

lib.effects = {
  forget: () => expected.clear(),

  /**
   * Call before setting a field, and call the result once it has kept its value.
   * @param {Element} field @param {?number} [row] its place in a `fill_form`
   */
  ofValue(field, row = null) {
    const holdsValue = lib.editing.kindOf(field) || lib.dom.tag(field) === "select";
    const before = holdsValue && contentOf(field);
    return () => {
      field = lib.fields.successor(field);
      if (!holdsValue || !field.isConnected) return;
      const kept = contentOf(field);
      const lost = (at) => contentOf(at) !== kept && [before, ""].includes(contentOf(at));
      const undone = (at) => lost(at) && !becameChip(at, kept);
      expected.set(field, { row, undone, cause: "The page took the value, and then dropped it." });
    };
  },

  /** Call before a click. A box that a script draws may answer late. @param {Element} box */
  ofTick(box) {
    const was = lib.dom.attr(box, "aria-checked");
    const radio = lib.dom.attr(box, "role")?.endsWith("radio");
    if (was === null || lib.dom.tag(box) === "input" || (radio && was === "true")) return;
    const undone = (at) => !lib.settling.mutations() && lib.dom.attr(at, "aria-checked") === was;
    expected.set(box, { row: null, undone, cause: "The box was clicked, and nothing changed." });
  },

  /** @returns {Array<{row: ?number, cause: string}>} */
  undone: () =>
    [...expected].flatMap(([element, { row, cause, undone }]) => {
      const now = lib.fields.successor(element);
      return now.isConnected && undone(now) ? [{ row, cause }] : [];
    }),
};

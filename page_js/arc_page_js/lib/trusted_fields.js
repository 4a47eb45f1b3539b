// Readies a field for the real keyboard, or for files, and says what came of it.

const LONGEST_VALUE_SHOWN = 500;

const isOpaque = (element) => Boolean(element) && lib.dom.matches(element, "iframe,frame,object");
const textOf = (field) => (lib.editing.kindOf(field) ? lib.editing.textOf(field) : "");

/** @param {{matches: number}} details @returns {Error} */
const focusRefused = (details) =>
  new lib.Fault(
    "focus_refused",
    "The element does not take the focus, so no key was sent. Click it first, or pick another.",
    details,
  );

/** @returns {?object} the focused element, in brief */
function focused() {
  const element = lib.dom.active();
  if (!element) return null;
  const named = ["id", "name", "type"].map((name) => [name, lib.dom.attr(element, name)]);
  const present = named.filter(([, value]) => value).map(([name, v]) => [name, lib.cut(v, 80)]);
  return { tag: lib.dom.tag(element), ...Object.fromEntries(present) };
}

/** @param {string} token @param {Element} field @param {{text: string, clear: boolean}} args */
function watchTyping(token, field, { text, clear }) {
  const { on, answers } = lib.witness(token, field);
  const before = textOf(field);
  const replaces = clear || field.selectionStart !== field.selectionEnd;
  let edits = 0;
  on(["input"], (event) => (edits += event.isTrusted));
  field.editContext?.addEventListener("textupdate", () => edits++, { once: true });
  answers.outcome = () => {
    const value = textOf(field);
    const changed = value !== before;
    const [has, wanted] = [value, text].map((each) => each.replace(/\s/g, ""));
    const holds = clear ? has === wanted : has.includes(wanted);
    return {
      landed: holds && (changed || replaces),
      changed,
      edited: edits > 0,
      elsewhere: lib.dom.active() !== field || !lib.editing.kindOf(field),
      full: field.maxLength >= 0 && value.length >= field.maxLength,
      after: {
        tag: lib.dom.tag(field),
        value: lib.isSecret(field) ? null : lib.cut(value, LONGEST_VALUE_SHOWN),
        valueLength: [...value].length,
      },
    };
  };
}

/**
 * @param {{target: ?object, token: string, text: string, clear: boolean, per_key: boolean}} args
 */
lib.ops.readyForText = function* (args) {
  if (!args.target) lib.frames.follow(lib.dom.active());
  const { element, matches = 1, reResolved } = args.target ? lib.targets.pick(args.target) : {};
  const writable = (at) =>
    Boolean(at?.editContext || (args.per_key ? lib.editing.kindOf(at) : lib.editing.takesKeys(at)));
  if (element) {
    const named = lib.fields.of(element);
    lib.fields.refuseUnwritable(named, writable(named), { matches });
    lib.guardTyping(named);
    const earlier = lib.dom.active();
    yield* lib.editing.enter(named);
    // A page may hand the focus on to the field that really takes the keys.
    const now = lib.dom.active();
    const own = now && (lib.dom.contains(named, now) || lib.dom.contains(now, named));
    if (!writable(now) || (now === earlier && !own)) throw focusRefused({ matches });
  }
  const field = lib.dom.active();
  lib.ops.guardInput({ at: null, text: true });
  const unseen = isOpaque(field);
  if (!unseen) {
    if (!field || (field === lib.dom.body() && !writable(field))) {
      throw new lib.Fault("nothing_focused", "No field has the focus. Give a selector.");
    }
    lib.fields.refuseUnwritable(field, writable(field), { matches });
    if (args.clear) yield* lib.editing.selectAll(field);
  }
  watchTyping(args.token, field, args);
  return { target: lib.describe(field), matches, reResolved, unseen };
};

/** @param {{target: ?object, token: string, text: boolean}} args `text`: the key may edit */
lib.ops.readyForKey = function* ({ target, token, text }) {
  if (!target) lib.frames.follow(lib.dom.active());
  const { element, matches, reResolved } = target ? lib.targets.pick(target) : {};
  if (element) {
    const field = lib.fields.of(element);
    const within = () => lib.dom.contains(field, lib.dom.active());
    lib.fields.refuseUnusable(field, { matches });
    if (lib.editing.kindOf(field)) yield* lib.editing.enter(field);
    else if (!within()) yield* lib.focus.move(lib.tabbing.pressed(field));
    const now = lib.dom.active();
    const around = now && now !== lib.dom.body() && lib.dom.contains(now, field);
    if (!within() && !around) throw focusRefused({ matches });
  }
  lib.ops.guardInput({ at: null, text });
  const receiver = lib.dom.active() ?? lib.dom.root();
  const { on, answers } = lib.witness(token, receiver);
  let received = false;
  on(["keydown", "keyup"], (event) => (received ||= event.isTrusted));
  answers.outcome = () => ({ received, activeElement: focused() });
  return { matches, reResolved, unseen: isOpaque(receiver), secret: lib.isSecret(receiver) };
};

/** @param {{target: object, mark: string, count: number}} args `mark` lets DevTools find it */
lib.ops.markFileInput = ({ target, mark, count }) => {
  const { element, matches, reResolved } = lib.targets.pick(target);
  const input = lib.fields.of(element);
  if (!lib.dom.matches(input, "input[type=file]")) {
    const message =
      `${lib.pointer.tagOf(input)} is not a file input. ` +
      "Name the input itself, even if it is hidden: try input[type=file].";
    throw new lib.Fault("not_a_file_input", message, { matches });
  }
  if (lib.disabled(input)) lib.fields.refuseUnusable(input, { matches });
  if (input.webkitdirectory || (count > 1 && !input.multiple)) {
    const takes = input.webkitdirectory ? "a folder, not files" : "one file at a time";
    throw new lib.Fault("files_refused", `This input takes ${takes}.`, { matches });
  }
  input.setAttribute(mark, "");
  return { matches, reResolved };
};

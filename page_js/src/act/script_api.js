// `A`, which the agent's own scripts get. Its actions run at once, with no pause for the page.

const atOnce = (steps) => lib.atOnce(steps);

/** @param {(element: Element, ...rest: any[]) => any} act a function whose subject is checked */
const onElement =
  (act) =>
  (element, ...rest) => {
    if (typeof element !== "object" || !element || !("nodeType" in element)) {
      const given = element == null ? "nothing: did the selector match?" : "something else";
      throw new TypeError(`A needs an element, as from A.one(selector), and got ${given}`);
    }
    return act(element, ...rest);
  };

const aimAt = (element) => atOnce(lib.pointer.aim(element));

function all(selector, root, { exact = false, soft = false } = {}) {
  try {
    return lib.targets.all(lib.targets.parse(String(selector), { exact }), root);
  } catch (error) {
    if (soft && /ref/.test(error.code)) return [];
    throw error;
  }
}

lib.A = Object.freeze({
  all,
  one: (selector, nth, options) => all(selector, null, options)[nth ?? 0] ?? null,
  describe: (element, verbose) => lib.describe(element, verbose),
  visible: (element) => Boolean(element) && onElement(lib.visible)(element),
  disabled: onElement((element) => lib.disabled(element)),
  control: onElement((element) => lib.control(element)),
  coveredBy: onElement((element) => lib.pointer.sight(element).coveredBy),
  center: onElement((element) => {
    const { x, y, w, h } = lib.dom.box(element);
    return { x: x + w / 2, y: y + h / 2 };
  }),
  click: onElement((element) => atOnce(lib.pointer.click(aimAt(element))) !== "missed"),
  hover: onElement((element) => {
    atOnce(lib.pointer.move(aimAt(element)));
    return true;
  }),
  setValue: onElement((element, value) => {
    atOnce(lib.fields.fill(lib.fields.of(element), String(value)));
    return true;
  }),
  key: onElement((element, name) => {
    const stroke = lib.keyboard.strokeOf(String(name));
    const to = atOnce(lib.keyboard.address(element));
    return atOnce(lib.keyboard.press(stroke, { to })).cancelled;
  }),
  typeChar: onElement((element, character) => {
    const stroke = lib.keyboard.strokeOf(String(character));
    atOnce(lib.keyboard.address(element));
    return atOnce(lib.keyboard.type(stroke));
  }),
});

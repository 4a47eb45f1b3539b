// What can take the focus, and the order in which Tab visits it.

const NATIVE =
  "a[href],area[href],button,input,select,textarea,iframe,details>summary:first-of-type," +
  "audio[controls],video[controls],[tabindex]";

/** Where Tab starts from after a click on something that takes no focus. @type {?Element} */
let startingPoint = null;

const tabIndex = (element) => parseInt(lib.dom.attr(element, "tabindex"), 10) || 0;

/** @param {Element} element */
function focusable(element) {
  const host = element.isContentEditable === true && !element.parentElement?.isContentEditable;
  return (
    (host || lib.dom.matches(element, NATIVE)) &&
    !lib.dom.matches(element, ":disabled") &&
    lib.rendered(element)
  );
}

/** A group of radios is one stop: its checked one, if it has one. */
function isStop(element, from) {
  if (tabIndex(element) < 0 || !focusable(element) || lib.treeIn(element)?.body) return false;
  if (lib.fields.inert(element)) return false;
  if (element.type !== "radio") return !lib.treeIn(element)?.delegatesFocus;
  const group = lib.radiosOf(element);
  return !group.includes(from) && (element.checked || !group.some((radio) => radio.checked));
}

lib.tabbing = {
  /** @param {Element} element @returns {?Element} what a press on it gives the focus to */
  pressed(element) {
    startingPoint = element;
    const takes = (at) => focusable(at) || lib.treeIn(at)?.delegatesFocus;
    return lib.lineage(element).find(takes) ?? null;
  },

  /** @param {boolean} backwards @returns {?Element} null past the last stop */
  next(backwards) {
    const from = lib.focus.current() ?? startingPoint;
    const stops = [];
    const enter = (at) => {
      if (at === from || lib.dom.matches(at, `${NATIVE},[contenteditable]`)) stops.push(at);
    };
    lib.dom.walk(lib.dom.root(), { enter });
    const rank = (at) => (tabIndex(at) > 0 ? tabIndex(at) : 2 ** 31);
    stops.sort((a, b) => rank(a) - rank(b));
    if (backwards) stops.reverse();
    startingPoint = null;
    return stops.slice(stops.indexOf(from) + 1).find((at) => isStop(at, from)) ?? null;
  },
};

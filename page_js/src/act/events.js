// @ts-nocheck
// Sends events, and the focus events that a hidden tab keeps to itself.

import * as dom from "../dom/dom.js";

export const CROSSING = { bubbles: true, cancelable: true, composed: true };

/** The element that the page last heard has the focus. @type {?Element} */
let announced = null;
/** Each edited field's value as of its last `change`. @type {WeakMap<Element, string>} */
const committed = new WeakMap();

/**
 * @param {Node} target @param {string} kind a constructor's name @param {string} type
 * @param {object} [init]
 * @returns {boolean} false if the page cancelled it
 */
export const dispatch = (target, kind, type, init) => {
  const view = dom.windowOf(target);
  const event = new view[kind](type, { ...CROSSING, view, ...init });
  return EventTarget.prototype.dispatchEvent.call(target, event);
};

/** `dispatch`, and then the page's turn. */
export function* fire(target, kind, type, init) {
  const allowed = dispatch(target, kind, type, init);
  yield;
  yield* focus.announce();
  return allowed;
}

export const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];

/** @param {number} modifiers as `Modifier` in core @returns {object} as an event has them */
export const held = (modifiers) => ({
  ...{ altKey: modifiers & ALT, ctrlKey: modifiers & CONTROL },
  ...{ metaKey: modifiers & META, shiftKey: modifiers & SHIFT },
});

/** Run steps with no pause for the page. @param {Generator} steps @returns {any} */
export const atOnce = (steps) => {
  let step;
  do step = steps.next();
  while (!step.done);
  return step.value;
};

/** An event that stays in its tree and cannot be cancelled. */
export const notify = (target, type, bubbles = true) =>
  dispatch(target, "Event", type, { bubbles, cancelable: false, composed: false });

/** @param {Element} element @param {"focus"|"blur"} type @param {?Element} relatedTarget */
function* tell(element, type, relatedTarget) {
  const init = { relatedTarget, cancelable: false };
  dispatch(element, "FocusEvent", type, { ...init, bubbles: false });
  yield;
  dispatch(element, "FocusEvent", type === "focus" ? "focusin" : "focusout", init);
  yield;
}

/** In a hidden tab a date or time field ignores `blur()`, so the root takes the focus from it. */
function release(element) {
  dom.call(element, "blur");
  const root = dom.documentOf(element).documentElement;
  if (focus.current() !== element) return;
  const lent = !root.hasAttribute("tabindex");
  if (lent) root.tabIndex = -1;
  root.focus({ preventScroll: true });
  root.blur();
  if (lent) root.removeAttribute("tabindex");
}

export const focus = {
  /** @returns {?Element} through shadow roots and same-origin frames; null for a body */
  current() {
    const at = dom.active();
    return at && (at !== dom.documentOf(at).body || at.isContentEditable) ? at : null;
  },

  /** Catch up with focus that the page moved itself. Its handlers may move it again. */
  *announce() {
    for (let round = 0; round < 5 && announced !== this.current(); round++) {
      const [left, entered] = [announced, this.current()];
      announced = entered;
      if (document.hasFocus()) return;
      if (left?.isConnected) yield* tell(left, "blur", entered);
      if (entered && entered === this.current()) yield* tell(entered, "focus", left);
    }
  },

  /** @param {?Element} element @param {() => void} [arrive] runs before the page hears of it */
  *move(element, arrive) {
    yield* this.announce();
    const left = this.current();
    if (left === element) return;
    // The browser sends `change` for a field that loses the focus, even in a hidden tab.
    for (const field of [left, element]) committed.delete(field);
    const silent = !document.hasFocus();
    if (left && (silent || !element)) {
      release(left);
      announced = null;
      if (silent) yield* tell(left, "blur", element);
    }
    // A blur handler that puts the focus somewhere has the last word.
    if (element && !(silent && this.current())) {
      // In a document that is editable as a whole, only its frame takes the focus.
      const whole = dom.get(dom.documentOf(element), "designMode") === "on";
      dom.call((whole && dom.frameOf(element)) || element, "focus", { preventScroll: true });
      const entered = (announced = this.current());
      if (entered === element) arrive?.();
      if (entered && !document.hasFocus()) yield* tell(entered, "focus", left);
    }
    yield;
    yield* this.announce();
  },

  /** Call before an edit. @param {Element} field */
  editing(field) {
    if (!committed.has(field) && !field.isContentEditable) committed.set(field, field.value);
  },

  /** Send the `change` that an edited field owes. @param {Element} field */
  *commit(field) {
    const before = committed.get(field);
    const { value } = field;
    if (!committed.delete(field) || before === value) return;
    notify(field, "change");
    // Chromium sends its own when the focus leaves, and one is enough.
    const root = field.getRootNode();
    const top = root.defaultView ?? root;
    const swallow = (event) => {
      if (event.target !== field || (event.type === "change" && !event.isTrusted)) return;
      if (event.type === "change") event.stopImmediatePropagation();
      for (const type of ["change", "input"]) top.removeEventListener(type, swallow, true);
    };
    for (const type of ["change", "input"]) top.addEventListener(type, swallow, true);
    yield;
  },
};

// A dialog's `close` event waits for an animation frame, which a hidden tab never has.

/** How many `close` events the browser still has queued for each. @type {WeakMap<Node, number>} */
const owed = new WeakMap();

const observer = new MutationObserver((records) => {
  for (const dialog of new Set(records.map((record) => record.target))) {
    if (dialog.open || !document.hidden) continue;
    owed.set(dialog, owed.get(dialog) + 1);
    notify(dialog, "close", false);
  }
});

/** Keeps the page from hearing it again when the tab is shown. @param {Event} event */
function once(event) {
  if (!event.isTrusted || !owed.get(event.target)) return;
  owed.set(event.target, owed.get(event.target) - 1);
  event.stopImmediatePropagation();
}

/** @param {Element} element about to get input, which may close the dialog around it */
export const watchDialog = (element) => {
  const dialog = dom.closest(element, "dialog");
  if (!dialog || owed.has(dialog)) return;
  owed.set(dialog, 0);
  dialog.addEventListener("close", once, true);
  observer.observe(dialog, { attributeFilter: ["open"] });
};

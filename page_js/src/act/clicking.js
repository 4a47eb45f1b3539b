// The actions of the mouse: choose where to point, and say what came of it.

import * as dom from "../dom/dom.js";
import { controlOf, describe, isDisabled, isRendered } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { elementAt, pathOf } from "../dom/geometry.js";
import * as targets from "../refs/targets.js";
import * as editing from "./editing.js";
import { focus } from "./events.js";
import * as fields from "./fields.js";
import { choose, isListBox, pickOption, selectionAfter, watchingSubmission } from "./forms.js";
import * as pointer from "./pointer.js";
import * as realPointer from "./real_pointer.js";
import * as settling from "./settling.js";
import { action, reportSoFar } from "./stages.js";

/** @import { Aim, Clicking, Clicked } from "./pointer.js" */
/** @import { Steps } from "./stages.js" */
/** @typedef {{matches?: number}} Details */

const MOST_AIMS = 3;
const TO_BE_TICKED = "input[type=checkbox],input[type=radio]:not(:checked)";

/** @param {Element} element @param {Details} details @returns {Element} one with a box */
export function pointable(element, details) {
  element = fields.standIn(element);
  if (dom.styleOf(element).display === "contents") {
    element = dom.query("*", element).find(isRendered) ?? element;
  }
  const { width, height } = dom.rect(element);
  if (isRendered(element) && width && height) return element;
  const message = "The element has no box to point at. Open what holds it, or pick another.";
  throw new Fault("not_visible", message, details);
}

/** @param {Aim} aim @param {Details} details throws unless a real pointer can get there */
export function refuseOutOfReach(aim, details) {
  const at = realPointer.inTab(aim.element, aim);
  if (at.x < 0 || at.y < 0 || at.x >= innerWidth || at.y >= innerHeight) {
    throw new Fault("off_screen", "The element cannot be scrolled on screen.", details);
  }
  if (!aim.coveredBy) return;
  const message =
    `${aim.coveredBy} covers the element, and a real pointer would reach that, so nothing was ` +
    "sent. Deal with it first, or use click_at to click whatever is on top.";
  throw new Fault("covered", message, { ...details, coveredBy: aim.coveredBy, at });
}

/** @param {{x: number, y: number}} point @returns {Aim} at whatever is there */
export function aimAtPoint({ x, y }) {
  if (x >= innerWidth || y >= innerHeight) {
    const message =
      `That point is outside the viewport of ${innerWidth} by ${innerHeight} CSS pixels. ` +
      "Divide a screenshot's pixels by its scale, or scroll.";
    throw new Fault("off_screen", message);
  }
  return { element: dom.root(), hit: elementAt([x, y]) ?? dom.root(), x, y, coveredBy: null };
}

/** @param {string} what @param {object} details */
const keepsMoving = (what, details) =>
  new Fault("element_moved", `${what} Wait until the page is still, then try again.`, details);

/**
 * A click may rename its element, hand it to another item, or take it away.
 * @param {Element} element
 * @param {boolean} verbose
 * @returns {() => object} gives its state by then, with the name that it has now if that is another
 */
function describeLater(element, verbose) {
  /** @param {any} described */
  const nameIn = ({ attrs, text }) => attrs["aria-label"] || text || attrs.title || attrs.alt;
  const then = describe(element, verbose);
  return () => {
    /** @type {any} */
    const now = describe(element, verbose);
    if (now.secret || editing.kindOf(element) || nameIn(now) === nameIn(then)) return now;
    return element.isConnected && nameIn(now) ? { ...now, nameWhenHit: nameIn(then) } : then;
  };
}

/**
 * Run a click, and see that it did what the browser would have it do.
 * @param {Aim} aim
 * @param {() => Steps<Clicked>} steps
 * @param {Details} details
 * @param {boolean} [toggles] whether it should change a checkbox
 * @returns {Steps<Clicked & {invalid: ?object[]}>}
 */
export function* clickAt(aim, steps, details, toggles = true) {
  const box = /** @type {HTMLInputElement} */ (controlOf(aim.hit));
  const native = toggles && dom.matches(box, TO_BE_TICKED);
  const was = box.checked;
  /** @type {any} */
  const seen = yield* watchingSubmission(aim.hit, steps);
  const { outcome } = seen.value;
  if (outcome === "missed") {
    const message = "The element went away as the pointer reached it. Look at the page.";
    throw new Fault("element_changed", message, details);
  }
  const unsent = outcome === "withheld" || outcome === "covered";
  if (native && !unsent && box.isConnected && box.checked === was) {
    const message = "The box was clicked, but the page has left it as it was. Look at the page.";
    throw new Fault("value_not_kept", message, details);
  }
  return { ...seen.value, invalid: seen.invalid.length && !seen.submitted ? seen.invalid : null };
}

/** The browser's own chooser would open in front of the user. @param {() => Steps<any>} steps */
function* withoutChoosers(/** @type {Element} */ element, steps) {
  let chooser = false;
  /** @param {Event} event */
  const stop = (event) => {
    const target = /** @type {Element} */ (pathOf(event)[0]);
    if (dom.nodeType(target) !== 1 || !navigator.userActivation?.isActive) return;
    const file = dom.matches(target, "input[type=file]");
    if (file || (!event.isTrusted && dom.matches(target, "input[type=color]"))) {
      event.preventDefault();
    }
    chooser ||= file;
  };
  // An action that the server has given up must leave the user's own clicks alone.
  const options = { capture: true, signal: AbortSignal.timeout(15_000) };
  const view = dom.windowOf(element);
  view.addEventListener("click", stop, options);
  try {
    return { ...(yield* steps()), chooser };
  } finally {
    view.removeEventListener("click", stop, options);
  }
}

/** @param {{point: {x: number, y: number}, how: Clicking}} args */
export function* clickPoint({ point, how }) {
  const aim = aimAtPoint(point);
  fields.refuseUnusable(aim.hit);
  const clicked = describeLater(aim.hit, false);
  const result = { urlBefore: location.href, matches: 1 };
  reportSoFar({ ...result, clicked: clicked() });
  const { chooser } = yield* withoutChoosers(aim.hit, () => realPointer.click(aim, how, true));
  return { ...action.sofar, clicked: clicked(), chooser };
}

/** @param {{target: any, strict: boolean, how: Clicking}} args */
export function* click({ target, strict, how = pointer.ONCE }) {
  const { element: picked, matches, reResolved } = targets.pick(target);
  const [{ onlyReal }, details] = [action, { matches }];
  const result = { matches, reResolved, urlBefore: location.href };
  settling.forgetOpened();
  // Many a button waits for the last field to lose the focus, as it would to a person's press.
  if (isDisabled(picked) && editing.kindOf(focus.current())) yield* focus.move(null);
  if (!picked.isConnected) {
    throw new Fault("element_changed", "The page redrew the element. Try again.", details);
  }
  /** @param {Element} at */
  const standIn = (at) => (onlyReal ? pointable(at, details) : fields.standIn(at));
  const again = () => standIn(targets.pick(target).element);
  let element = standIn(picked);
  fields.refuseUnusable(picked, details);
  const option = /** @type {HTMLOptionElement} */ (picked);
  const list = dom.matches(picked, "option") && option.closest("select");
  if (list && !isListBox(list)) {
    yield* pickOption(list, option);
    return { ...result, clicked: describe(picked, target.verbose) };
  }
  const select = list ? () => choose(list, selectionAfter(option, how.modifiers)) : undefined;
  const plain = !onlyReal && how.button === "left" && how.count % 2 === 1;

  /** @type {string | undefined} */
  let frameCover;
  for (let aims = 1; ; aims++) {
    /** @type {Aim} */
    const aim = yield* pointer.aim(element, again);
    const hidden = !aim.element.isConnected || !fields.shown(aim.element);
    const coveredBy = (aim.coveredBy = hidden ? null : (frameCover ?? aim.coveredBy));
    if (onlyReal) refuseOutOfReach(aim, details);
    if (strict && (hidden || coveredBy)) {
      const cause = hidden ? "is not displayed" : `is covered by ${coveredBy}`;
      const message = `The element ${cause}, so it was not clicked. Deal with that first.`;
      const more = hidden ? details : { matches, coveredBy };
      throw new Fault(hidden ? "not_visible" : "covered", message, more);
    }
    if (aim.hit !== picked) fields.refuseUnusable(aim.hit, details);
    if (plain) settling.expectTick(dom.closest(aim.element, "[aria-checked]") ?? aim.element);

    const real = onlyReal || (!hidden && aims <= MOST_AIMS && realPointer.reaches(aim));
    const named = picked.isConnected && !onlyReal ? picked : aim.element;
    const [clicked, control] = [named, controlOf(named)].map((at, index) =>
      index && at === named ? () => null : describeLater(at, target.verbose),
    );
    const facts = () => ({ ...result, clicked: clicked(), control: control(), real });
    if (real) reportSoFar(facts());
    const press = () =>
      real ? realPointer.click(aim, how) : pointer.click(aim, { ...how, select });
    const steps = () => withoutChoosers(aim.element, press);
    const { outcome, by, ...effect } = yield* clickAt(aim, steps, details, plain);
    if (outcome === "moved") {
      throw keepsMoving("The element was pressed, but moved away before the release.", details);
    }
    if (outcome === "clicked" || outcome === "pressed") {
      const pressedOnly = outcome === "pressed";
      const more = { coveredBy, hidden, pressedOnly, opensInNewTab: settling.opens };
      return { ...action.sofar, ...facts(), ...effect, ...more };
    }
    if (outcome === "covered") frameCover = by;
    else if (onlyReal && aims === MOST_AIMS) {
      const what = `${by} keeps taking the element's place, so the click was withheld.`;
      throw keepsMoving(what, { coveredBy: by });
    }
    if (!aim.element.isConnected && !onlyReal) {
      const message = "The element went away as the pointer reached it. Look at the page.";
      throw new Fault("element_changed", message, details);
    }
    // The page has had time to give the element to another item, which a ref would notice.
    element = onlyReal || target.form === "ref" ? again() : aim.element;
  }
}

/** @param {{target: any}} args */
export function* hover({ target }) {
  const { element: picked, matches, reResolved } = targets.pick(target);
  const [{ onlyReal }, details] = [action, { matches }];
  /** @param {Element} at */
  const standIn = (at) => (onlyReal ? pointable(at, details) : at);
  let element = standIn(picked);
  if (fields.inert(element)) fields.refuseUnusable(element, details);
  fields.refuseHidden(element, details);
  /** @type {?string} */
  let frameCover = null;
  for (let aims = 1; ; aims++) {
    /** @type {Aim} */
    const aim = yield* pointer.aim(element, () => standIn(targets.pick(target).element));
    const coveredBy = (aim.coveredBy = frameCover ?? aim.coveredBy);
    if (onlyReal) refuseOutOfReach(aim, details);
    const real = onlyReal || (aims <= MOST_AIMS && realPointer.reaches(aim));
    const hovered = describeLater(aim.element, target.verbose);
    const facts = () => ({ hovered: hovered(), matches, reResolved, coveredBy, real });
    if (!real) {
      yield* pointer.move(aim);
      return facts();
    }
    reportSoFar(facts());
    const { arrived, hoverApplied, covered } = yield* realPointer.move(aim);
    if (arrived) return { ...action.sofar, ...facts(), hoverApplied };
    if (onlyReal && !covered && aims === MOST_AIMS) {
      throw keepsMoving("The pointer did not reach the element.", { hoverApplied });
    }
    frameCover = covered;
    element = aim.element.isConnected ? aim.element : standIn(targets.pick(target).element);
  }
}

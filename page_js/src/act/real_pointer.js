// The browser's own mouse: whether it would reach an element, and that it reaches nothing else.

import * as dom from "../dom/dom.js";
import { controlOf, labelsOf } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { elementAt, pathOf } from "../dom/geometry.js";
import { guardInput } from "../dom/guardrails.js";
import { dispatch, watchDialog } from "./events.js";
import * as fields from "./fields.js";
import { newTabAddress, takeLink } from "./links.js";
import * as pointer from "./pointer.js";
import * as settling from "./settling.js";
import { action, afterPage, realInput, reportSoFar, whole, withhold } from "./stages.js";

/** @import { Aim, Clicking, Clicked } from "./pointer.js" */
/** @import { Steps } from "./stages.js" */
/** @typedef {{x: number, y: number}} Point */

export const FRAMES = "iframe,frame,object,embed";
/** A real press on one of these opens a picker in front of the user, out of the agent's reach. */
export const PICKERS =
  "select:not([multiple],[size]),select[size='0'],select[size='1'],input[type=color]";

/** @param {Element} element @param {Point} point of its frame @returns {Point} in the tab */
export function inTab(element, { x, y }) {
  const [own, outer] = [dom.rect(element), dom.box(element)];
  const scale = own.width ? outer.w / own.width : 1;
  /** @param {number} value */
  const rounded = (value) => Math.round(value * 100) / 100;
  return { x: rounded(outer.x + (x - own.x) * scale), y: rounded(outer.y + (y - own.y) * scale) };
}

/** @param {Element[]} frames */
export const anyForeign = (frames = dom.query(FRAMES)) =>
  frames.some((at) => !dom.frameDocument(at));

/** @param {Element} element @returns {Element[]} those on which a press counts as one on it */
export function receivers(element) {
  const control = controlOf(element);
  return [element, control, ...labelsOf(control)];
}

/** @param {Aim} aim @returns {boolean} whether a real pointer there would do what is meant */
export function reaches(aim) {
  if (!action.real || aim.coveredBy || !innerWidth) return false;
  const { x, y } = inTab(aim.element, aim);
  const hit = elementAt([x, y]);
  if (!hit || dom.matches(hit, FRAMES) || dom.matches(controlOf(hit), PICKERS)) return false;
  const meant = aim.hit !== aim.element || controlOf(hit) === controlOf(aim.element);
  return meant && dom.defaultView(hit) === dom.defaultView(aim.element);
}

/** @param {Aim} aim @returns the point in the tab, and what a listener must be put on to hear it */
function prepare(aim) {
  const at = inTab(aim.element, aim);
  guardInput({ at: [at.x, at.y], text: false });
  const hit = elementAt([at.x, at.y]) ?? aim.element;
  const unseen = dom.matches(hit, FRAMES);
  reportSoFar({ at, unseen });
  const inside = dom.defaultView(hit) !== dom.defaultView(aim.element);
  return { at, unseen, heard: inside ? hit : aim.element };
}

/**
 * @param {Aim} aim
 * @returns {Steps<{arrived: boolean, hoverApplied: boolean, covered: ?string}>}
 */
export function* move(aim) {
  const { at, unseen, heard } = prepare(aim);
  const wanted = receivers(heard);
  let entered = false;
  const covered = yield* realInput({ at, foreignFrames: anyForeign() }, heard, {
    "pointerover pointermove": (event) => {
      entered ||= wanted.some((each) => pathOf(event).includes(each));
    },
  });
  const hoverApplied = wanted.some((each) => dom.matches(each, ":hover"));
  return { arrived: !covered && (unseen || entered || hoverApplied), hoverApplied, covered };
}

/**
 * The page may move at any moment. A press that lands on anything else is withheld from it, so
 * that aiming again repeats nothing. So is a release or a click, and the element gets it instead.
 * @param {Aim} aim
 * @param {Clicking} how
 * @param {boolean} [anything] whether the aim is a point, and whatever is there is meant
 * @returns {Steps<Clicked>}
 */
export function* click(aim, how, anything = false, mayRepeat = true) {
  const { at, unseen, heard } = prepare(aim);
  const frames = dom.query(FRAMES);
  let foreignFrames = anyForeign(frames);
  const behind = frames.find((frame) => {
    const { x, y, w, h } = dom.box(frame);
    const around = dom.contains(frame, heard);
    return !around && at.x >= x && at.y >= y && at.x <= x + w && at.y <= y + h;
  });
  // A press on a frame cannot be withheld, so first see that the element stays under the pointer.
  if (behind && !anything && !unseen) {
    const { covered } = yield* whole(move(aim));
    if (covered) return { outcome: "covered", by: covered };
    const hit = elementAt([at.x, at.y]) ?? behind;
    const stays = receivers(heard).some((each) => dom.contains(each, hit));
    if (!stays) return { outcome: "withheld", by: pointer.tagOf(behind) };
    foreignFrames = false;
  }

  const { onlyReal } = action;
  const takesLinks = action.takesLinks && how.count === 1 && !how.modifiers;
  /** @type {ReturnType<typeof takeLink> | undefined} */
  let collectLink;
  if (takesLinks && newTabAddress(dom.lineage(heard))) reportSoFar({ linkInDoubt: true });
  const redrawn = pointer.redrawing(aim);
  const box = JSON.stringify(dom.box(heard));
  let [element, wanted, line] = [heard, receivers(heard), dom.lineage(heard)];
  /** @type {Clicked} */
  const seen = { outcome: "withheld" };
  let [received, strayed, released, stood] = [false, false, false, false];
  /** @type {Event[]} */
  const clicks = [];
  /** @param {MouseEvent} event */
  const hear = (event) => {
    const { type, target, clientX: x, clientY: y } = event;
    const point = inTab(/** @type {Element} */ (target), { x, y });
    // Elsewhere it is the user's, and after a click it is a label's click on its field.
    if (Math.hypot(point.x - at.x, point.y - at.y) >= 3 || (type === "click" && !released)) return;
    const path = pathOf(event);
    const begins = type === "pointerdown" || !received;
    const twin = begins && !element.isConnected && redrawn()?.element;
    if (twin) [element, wanted, line] = [twin, receivers(twin), dom.lineage(twin)];
    const onTarget = anything || wanted.some((each) => path.includes(each));
    received = true;
    released = type.endsWith("up");
    if (begins) strayed ||= !onTarget;
    // The browser's own menu would open in front of the user.
    if (type === "contextmenu") afterPage(event, () => event.preventDefault());
    if (onTarget && !strayed) {
      if (begins) seen.outcome = "clicked";
      if (type === "click") clicks.push(event);
      if (type === "click" && takesLinks) collectLink ??= takeLink(event);
      return;
    }
    if (strayed) {
      if (seen.outcome === "clicked") seen.outcome = "pressed";
      seen.by ??= pointer.tagOf(/** @type {Element} */ (path[0]));
      return withhold(event);
    }
    const holder = line.find((each) => each.isConnected) ?? dom.root();
    if (released && holder === path[0]) return;
    withhold(event);
    const stays = holder === element && fields.shown(element);
    const kind = event.constructor.name;
    if (released || (stays && !onlyReal)) dispatch(holder, kind, type, copy(event));
    else seen.outcome = stays && JSON.stringify(dom.box(element)) !== box ? "moved" : "pressed";
  };
  watchDialog(heard);
  const covered = yield* realInput({ at, foreignFrames, ...how }, heard, {
    "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu": hear,
    "change blur": () => (stood ||= element.isConnected),
    // On Linux the middle button pastes what the user last selected.
    paste: withhold,
  });
  if (covered) return { outcome: "covered", by: covered };
  if (unseen) return { outcome: "clicked" };
  if (!received) {
    const message = "The click was sent, but the page did not receive it. Look at the page.";
    throw new Fault("input_not_received", message, { at });
  }
  const takenLink = collectLink?.();
  reportSoFar({ takenLink: takenLink ?? undefined, linkInDoubt: undefined });
  if (takenLink || clicks.some((event) => !event.defaultPrevented)) settling.followed(aim.hit);
  if (seen.outcome === "withheld" || clicks.length || how.button !== "left") return seen;
  // A field that lost the focus had the page redrawn. A person would click again.
  const twin = stood && mayRepeat && !element.isConnected && redrawn();
  if (twin) return yield* click(twin, how, anything, false);
  return seen.outcome === "clicked" && !element.isConnected ? { outcome: "pressed" } : seen;
}

/** @param {any} event @returns {object} its fields, for a constructor, but for its window */
function copy(event) {
  /** @type {Record<string, unknown>} */
  const init = {};
  for (const name in event) if (typeof event[name] !== "object") init[name] = event[name];
  return init;
}

// Editors that keep their document to themselves: they draw a part of it, and take keys through a
// field that does not hold it. All of them can select all, copy and paste, so that is what is used.

import * as dom from "../dom/dom.js";
import { Fault } from "../dom/fault.js";
import { isSecret } from "../dom/secrets.js";
import { normalize, visibleText } from "../dom/text.js";
import * as clipboard from "./clipboard.js";
import * as editing from "./editing.js";
import * as keyboard from "./keyboard.js";
import { pauses, whole } from "./stages.js";

/** @import { Steps } from "./stages.js" */

const SMALLEST_SIDE = 10;
const MOST_TEXT_DRAWN = 20_000;

/** @param {Element} element */
function isTiny(element) {
  const { width, height } = dom.rect(element);
  return Math.min(width, height) < SMALLEST_SIDE;
}

/** @param {Element} field @returns {boolean} whether it is too small to show any text */
function isSqueezed(field) {
  const parent = dom.parent(field);
  const clipped = parent && isTiny(parent) && dom.styleOf(parent).overflow !== "visible";
  return clipped || isTiny(field);
}

/** @param {Element} field @returns {boolean} whether it takes keys for text that others draw */
export function isProxy(field) {
  if (editing.kindOf(field) !== "textarea") return editing.kindOf(field) === "editor";
  const { opacity, color } = dom.styleOf(field);
  const unseen = opacity === "0" || /^rgba.* 0\)$/.test(color) || dom.rect(field).right < 0;
  return unseen || isSqueezed(field);
}

/** @param {Element} field @returns {Element} what draws its text */
export function surfaceOf(field) {
  if (!isProxy(field)) return field;
  /** @param {Element} at */
  const draws = (at) => at !== field && !isTiny(at);
  return dom.closest(field, draws) ?? field;
}

/** @param {Element} field @returns {string} */
const drawnBy = (field) => normalize(visibleText(surfaceOf(field), MOST_TEXT_DRAWN));

/** @param {string} text @returns {string[]} those that are not blank, with their indentation */
const linesOf = (text) => text.match(/^.*\S/gm) ?? [];

/** Select the whole document, and read it as a copy would. @param {Element} field */
function* selectDocument(field) {
  const { cancelled } = yield* keyboard.send(keyboard.shortcut("a"));
  const clip = yield* clipboard.offer(field, "copy");
  const text = clip?.[clipboard.PLAIN] ?? editing.textOf(field);
  // An editor of rich text draws all of it, and takes ordinary edits.
  const rich = editing.kindOf(field) === "contenteditable" && Boolean(clip?.["text/html"]);
  return { text: text.replace(/\r\n?/g, "\n"), selects: cancelled, copies: Boolean(clip), rich };
}

/** @param {Element} field @param {string} text @returns {Steps<unknown>} */
const replaceSelection = (field, text) =>
  text
    ? clipboard.paste(field, { [clipboard.PLAIN]: text })
    : keyboard.send(keyboard.strokeOf("Backspace"));

/**
 * @param {Element} field which has the focus
 * @param {string} value
 * @returns {Steps<boolean>} false, with nothing changed, unless the field is such an editor's
 */
export const replaceDocument = (field, value) => whole(replace(field, value));

/** @param {Element} field @param {string} value @returns {Steps<boolean>} */
function* replace(field, value) {
  const proxy = isProxy(field);
  if (!(proxy || editing.kindOf(field) === "contenteditable") || isSecret(field)) return false;
  const wanted = value.replace(/\r\n?/g, "\n");
  const before = yield* selectDocument(field);
  if (before.rich) return false;
  if (!before.selects && !(before.copies && (!proxy || editing.kindOf(field) === "editor"))) {
    // The field's own text is not the document, so replacing it would only add to that.
    const apart = proxy && isSqueezed(field) && !before.text && drawnBy(field);
    if (!apart) return false;
    const message = "The editor has no select all, so it was left as it was. Try type, or keys.";
    throw new Fault("value_refused", message);
  }

  const lines = linesOf(wanted);
  /** @param {string} text */
  const fits = (text) => String(linesOf(text)) === String(lines);
  const drawnBefore = drawnBy(field);
  yield* replaceSelection(field, wanted);
  let now = before;
  for (const pause of pauses()) {
    if (!field.isConnected || (!proxy && editing.textOf(field) === wanted)) return true;
    const last = now.text;
    now = yield* selectDocument(field);
    let holds = now.rich ? normalize(now.text) === normalize(wanted) : fits(now.text);
    if (!now.copies && proxy && !now.text) {
      // It tells its text to nobody, so what it draws is all that there is to go by.
      const drawn = drawnBy(field);
      const shows = [lines[0], lines.at(-1)].some((line) => drawn.includes(normalize(line ?? "")));
      holds = shows && (drawn !== drawnBefore || !drawn === !wanted);
    }
    if (holds || (!proxy && fits(editing.textOf(field)))) {
      // Or the next key would replace it all.
      const moved = (yield* keyboard.send(keyboard.strokeOf("ArrowRight"))).cancelled;
      if (!moved && proxy && wanted) {
        yield* selectDocument(field);
        yield* replaceSelection(field, wanted);
      }
      return true;
    }
    // A paste that lands late takes the selection away, so one wrong reading proves nothing.
    if (now.text !== before.text && now.text === last) break;
    yield pause;
  }
  if (now.text !== before.text) {
    yield* replaceSelection(field, before.text);
    for (const pause of pauses()) {
      yield pause;
      now = yield* selectDocument(field);
      if (now.text === before.text) break;
    }
  }
  yield* keyboard.send(keyboard.strokeOf("ArrowRight"));
  const left = now.text === before.text ? "It is as it was." : "Look at what it holds now.";
  const message = `The editor did not take the text as given: it may be read-only. ${left}`;
  throw new Fault("value_not_kept", message);
}

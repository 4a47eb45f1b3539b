// @ts-nocheck
// From a selector to its elements.

import { documentId } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { isRendered, isVisible, labelsOf, modalDialog, referenced } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import { isClickable } from "../dom/listeners.js";
import { withRole } from "../dom/roles.js";
import { isSecret } from "../dom/secrets.js";
import { ALWAYS_READ, endsInStartOf, mayBegin, squeezed } from "../dom/skimming.js";
import { fold, neverShown, runsOn, truncate, visibleText } from "../dom/text.js";
import * as refs from "./refs.js";

/**
 * @typedef {object} Target a selector as core parsed it
 * @property {string} selector
 * @property {"css" | "text" | "label" | "placeholder" | "role" | "ref"} form
 * @property {string} value
 * @property {?string} [name]
 * @property {boolean} [partial]
 * @property {boolean} [exact]
 * @property {boolean} [takesText] whether the call is to give it a value
 * @property {number} [nth]
 * @property {import("./refs.js").Numbering} [numbering]
 * @property {boolean} [anyPane] see `refs.resolve`
 * @property {{offer: string, index: number, document: string}} [chosen] core's choice
 */

const FIELD =
  "input:not([type=submit],[type=button],[type=image],[type=reset]),select,textarea," +
  "[contenteditable],[role$=box],[role=slider],[role=spinbutton],[role=switch]";
const CONTROL = `${FIELD},input,button,a[href],[role=button],[role=link],[role=tab],[role=radio]`;

/** The candidates last offered to core. @type {?{offer: string, elements: WeakRef<Element>[]}} */
let offered = null;

/** @param {string} cause @returns {Error} */
const invalid = (cause) =>
  new Fault(
    "invalid_selector",
    `${cause} Use ref=e12, text=Sign in, label=Email, placeholder=Search, ` +
      'role=button[name="Save"] or CSS.',
  );

/** @returns {?Element} the dialog that a person has to deal with first */
const topDialog = () =>
  modalDialog(document) ??
  [...dom.call(document, "querySelectorAll", "[aria-modal=true]")].findLast(isVisible);

/**
 * A twin in a closed drawer, or behind a dialog, has a box but is not what a person would mean.
 * @param {Element} element @param {?Element} modal @returns {boolean}
 */
function withinReach(element, modal) {
  // A dialog's menus are often drawn outside it.
  const popup = "[role=menu],[role=listbox]";
  if (modal && !dom.contains(modal, element) && !dom.closest(element, popup)) return false;
  if (!dom.call(element, "checkVisibility", { opacityProperty: true }) && isRendered(element)) {
    return false;
  }
  const shut = (at) =>
    dom.attr(at, "inert") !== null ||
    (!dom.get(at, "clientHeight") && dom.styleOf(at).overflowY === "hidden" && at !== dom.body());
  return !dom.closest(element, shut) && dom.rect(element).right + dom.windowOf(element).scrollX > 0;
}

/**
 * In page order. Where matches are ranked, `offer` has a digit for each: 1 whole, plus 2 visible.
 * @param {Target} target
 * @param {Element | Document} [root]
 * @returns {{elements: Element[], offer?: string, reResolved?: boolean}}
 */
function candidates(target, root = document) {
  const { form, value, name, partial, exact, takesText, numbering, anyPane } = target;
  if (form === "css") {
    try {
      return { elements: dom.query(value, root) };
    } catch (error) {
      throw error.name === "SyntaxError" ? invalid(`${truncate(value, 200)} is not CSS.`) : error;
    }
  }
  const top = dom.nodeType(root) === 1 ? root : (root.host ?? dom.get(root, "documentElement"));
  if (!top) return { elements: [] };
  if (form === "ref") {
    const { element, reResolved } = refs.resolve(value, numbering, anyPane);
    return { elements: dom.contains(top, element) ? [element] : [], reResolved };
  }
  if (form === "role") return { elements: withRole(value, name, partial, top) };
  const wanted = fold(value);
  if (!wanted) throw invalid("The selector has nothing to look for.");
  const matches = matchers[form](wanted, exact, top);
  const modal = matches.length > 1 && topDialog();
  const seen = ({ element }) => isVisible(element) && withinReach(element, modal);
  // One label may name a panel, a button and a field. What the call can act on comes first.
  const usable = (match, css) => dom.matches(match.element, css) && seen(match);
  const best =
    form === "label" &&
    [takesText && FIELD, CONTROL].find((css) => css && matches.some((at) => usable(at, css)));
  const rank = (match) =>
    best && !dom.matches(match.element, best) ? 0 : match.whole + 2 * seen(match);
  return {
    elements: matches.map((match) => match.element),
    offer: matches.map(rank).join(""),
  };
}

/** The twin of core's order, for what cannot wait for a round trip. @returns {number[]} */
export const ranked = (offer) =>
  [..."3120"].flatMap((best) => [...offer].flatMap((fact, i) => (fact === best ? [i] : [])));

/** @returns {?Element} what core chose, if that choice still holds */
function stillChosen({ offer, index, document }, now) {
  if (document !== documentId) {
    throw new Fault("document_changed", "The tab navigated, so nothing ran. Look at the page.");
  }
  const element = offered?.offer === offer && offered.elements[index].deref();
  if (now.offer[now.elements.indexOf(element)] === offer[index]) return element;
  // Redrawn with the same facts, from which core would choose the same again.
  return now.offer === offer ? now.elements[index] : null;
}

/** @param {Target} target @param {Element} [root] @returns {{elements, reResolved}} ranked */
export function find(target, root) {
  const { elements, offer, reResolved } = candidates(target, root ?? undefined);
  return { elements: offer ? ranked(offer).map((i) => elements[i]) : elements, reResolved };
}

/** @param {Target} target @param {Element} [root] @returns {Element[]} ranked */
export const all = (target, root) => find(target, root).elements;

/**
 * Call this before changing anything: with several matches it throws, core chooses, and the
 * whole operation is sent again.
 * @param {Target} target
 * @returns {{element: Element, matches: number, reResolved: true | undefined}}
 */
export function pick(target) {
  const now = candidates(target);
  const { elements, offer } = now;
  const { nth = 0, chosen } = target;
  const matches = elements.length;
  if (nth >= matches) throw noMatch(target, { matches });
  let element = elements[nth];
  if (offer && (matches > 1 || chosen)) element = chosen && stillChosen(chosen, now);
  if (element) return { element, matches, reResolved: now.reResolved || undefined };
  offered = { offer, elements: elements.map((candidate) => new WeakRef(candidate)) };
  throw new Fault("several_matches", "Several elements match.", { offer });
}

/** @param {Target} target @param {{matches?: number, matched?: number}} count @returns {Error} */
export function noMatch({ selector, nth, name, partial }, count) {
  const found = count.matches ?? count.matched;
  let rest = ". Take a snapshot to see what is there, or wait for it if it is still to come.";
  if (name && !partial) rest += " name= needs the whole name, and name~= only a part.";
  if (found) rest = ` at nth=${nth}: it has ${found}, counted from 0.`;
  return new Fault("no_match", `No element matches ${truncate(selector, 200)}${rest}`, count);
}

/** @param {?string} text @returns {?string} null unless it is in quotes */
const unquoted = (text) =>
  /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*')$/s.test(text)
    ? text.slice(1, -1).replace(/\\(.)/gs, "$1")
    : null;

/** The twin of core's parser, for a script's own selectors. @returns {Target} */
export function parse(selector, options = {}) {
  const trim = (text) => text.replace(/^[ \t\n\r\f]+|[ \t\n\r\f]+$/g, "");
  const spelt = trim(selector).replace(/^(?:@?(e[1-9]\d*)|\[ref=(e[1-9]\d*)\])$/, "ref=$1$2");
  const source = spelt === trim(selector) ? selector : spelt;
  const [, form = "css", rest] = /^(?:(text|label|placeholder|role|ref)=)?(.*)$/s.exec(source);
  const target = { ...options, selector, form, value: trim(rest), name: null, partial: false };
  if (form in matchers) target.value = unquoted(target.value) ?? target.value;
  const unreadable = () => invalid(`The selector "${truncate(selector, 200)}" cannot be read.`);
  if (!target.value || (form === "ref" && !/^e[1-9]\d{0,14}$/.test(target.value))) {
    throw unreadable();
  }
  if (form !== "role") return target;
  const role = /^([a-z][\w-]*)[ \t-\r]*(?:\[[ \t-\r]*(name)[ \t-\r]*(~?)=(.*)\])?$/is;
  const parts = role.exec(target.value);
  if (!parts || (parts[2] ?? "name") !== "name") throw unreadable();
  let name = parts[2] ? trim(parts[4]) : null;
  if (unquoted(name) !== null) name = unquoted(name);
  else if (name !== null && !/^[^"'\]][^\]]*$/.test(name)) throw unreadable();
  return { ...target, value: parts[1].toLowerCase(), name, partial: !!parts[3] };
}

// Finds the candidates for text=, label= and placeholder=, in page order.

/** @typedef {{element: Element, whole: boolean}} Match */

const LONGEST_LABEL = 300;
// Emphasis within a sentence is no target of its own: "Press <b>Save</b>" is not the Save button.
const PHRASING = new Set(
  "b i u s em strong mark code kbd small sub sup abbr font bdi slot tspan textPath".split(" "),
);

/** @param {Element} element @param {string} tag @returns {string} */
const valueShown = (element, tag) =>
  (tag === "input" || tag === "textarea") &&
  !/^(hidden|checkbox|radio)$/.test(element.type) &&
  element.value &&
  !isSecret(element)
    ? element.value
    : "";

/** @param {Element} element @param {string} tag @returns {boolean} */
const breaksLine = (element, tag) =>
  tag === "br" || (tag === "tspan" && dom.matches(element, "[x][dy],[x][y]"));

/**
 * Whether a child can be passed by: no match begins in it or runs on into it, and its parent is
 * too long to be a label with it or without.
 * @param {Element} element @param {object} parent its level @param {string} wanted squeezed
 */
function isIrrelevant(element, parent, wanted) {
  if (++parent.children <= ALWAYS_READ || PHRASING.has(parent.tag)) return false;
  if (parent.text.length > parent.skimmed) {
    const added = squeezed(parent.text.slice(parent.skimmed));
    parent.skimmed = parent.text.length;
    parent.size += added.length;
    parent.tail = (parent.tail + added).slice(-wanted.length);
  }
  if (parent.size <= LONGEST_LABEL + 2 * wanted.length) return false;
  return !endsInStartOf(parent.tail, wanted) && !mayBegin(element, wanted);
}

/** The innermost elements whose text holds `wanted`. @returns {Match[]} */
function byText(wanted, exact, root) {
  const short = [];
  const long = [];
  const stack = [{ text: "", shown: true }];
  const sought = squeezed(wanted);
  let order = 0;
  dom.walk(root, {
    enter(element) {
      const tag = dom.tagOf(element);
      if (neverShown(tag)) return false;
      const parent = stack[stack.length - 1];
      if (sought && stack[1] && isIrrelevant(element, parent, sought)) return false;
      const style = dom.styleOf(element);
      const { display } = style;
      const folded = parent.closed && tag !== "summary";
      const invisible = style.visibility === "hidden";
      stack.push({
        tag,
        order: order++,
        text: "",
        children: 0,
        skimmed: 0,
        size: 0,
        tail: "",
        closed: tag === "details" && !element.open,
        // Hidden text can be matched, but is no part of the text around it.
        apart: display === "none" || folded || tag === "option" || (invisible && !parent.invisible),
        invisible,
        cursor: style.cursor,
        takesClicks: PHRASING.has(tag) && isClickable(element, style, parent.cursor),
        edge: runsOn(display) && !breaksLine(element, tag) ? "" : " ",
      });
      return tag === "textarea" ? [] : undefined;
    },
    text(node) {
      const level = stack[stack.length - 1];
      if (!level.closed) level.text += node.data;
    },
    leave(element) {
      const level = stack.pop();
      const parent = stack[stack.length - 1];
      const phrase = PHRASING.has(level.tag) && parent.tag !== "body" && stack.length > 1;
      const own = !phrase || level.apart || level.takesClicks || dom.attr(element, "role");
      if (!level.holdsMatch && own) {
        const text = fold(level.text || valueShown(element, level.tag));
        const whole = text === wanted && !level.long;
        level.long ||= text.length > LONGEST_LABEL;
        if (whole || (!exact && text.includes(wanted))) {
          (level.long && !whole ? long : short).push({ element, whole, order: level.order });
          level.holdsMatch = true;
        }
      }
      if (level.apart) return;
      parent.holdsMatch ||= level.holdsMatch;
      parent.long ||= level.long;
      parent.text += level.long || level.holdsMatch ? " " : level.edge + level.text + level.edge;
    },
  });
  return (short.length ? short : long).sort((a, b) => a.order - b.order);
}

/** @param {Element} label @returns {string} its words, without those of a select inside it */
const labelText = (label) =>
  [...label.querySelectorAll("select")].reduce(
    (text, select) => text.replace(visibleText(select), ""),
    visibleText(label),
  );

/** @param {Element} element @returns {string[]} */
function labelTextsOf(element) {
  const named = referenced(element, "aria-labelledby").map((label) => visibleText(label));
  const own = dom.attr(element, "aria-label") ?? "";
  return [own, named.join(" "), ...named, ...labelsOf(element).map(labelText)];
}

/** @param {string} css @param {(element: Element) => string[]} textsOf */
const byTexts = (css, textsOf) => (wanted, exact, root) =>
  dom.query(css, root).flatMap((element) => {
    const texts = textsOf(element).map(fold);
    const whole = texts.includes(wanted);
    return whole || (!exact && texts.some((t) => t.includes(wanted))) ? [{ element, whole }] : [];
  });

/** @type {Object<string, (folded: string, exact: boolean, root: Element) => Match[]>} */
export const matchers = {
  text: byText,
  label: byTexts(
    "input,select,textarea,button,meter,output,progress,[aria-label],[aria-labelledby]",
    labelTextsOf,
  ),
  placeholder: byTexts("[placeholder],[aria-placeholder]", (element) => [
    dom.attr(element, "placeholder") ?? dom.attr(element, "aria-placeholder"),
  ]),
};

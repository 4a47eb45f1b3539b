// @ts-nocheck
// Gathers the facts of a snapshot. Core folds, renders, cuts and compares them.

import * as changes from "../dom/changes.js";
import { dense, framed } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { isRendered, modalDialog, roundedBox } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { overlap } from "../dom/geometry.js";
import { accessibleName, accessibleValue, keepsContent, nameCoversText } from "../dom/names.js";
import {
  ariaStates,
  isClickable,
  isInteractive,
  isWithdrawn,
  plainRole,
  roleOf,
} from "../dom/roles.js";
import {
  fold,
  head,
  neverShown,
  oneLine,
  runsOn,
  shownChildren,
  shownText,
  truncate,
  visibleText,
} from "../dom/text.js";
import * as identity from "../refs/identity.js";
import * as refs from "../refs/refs.js";
import * as targets from "../refs/targets.js";

/**
 * @typedef {object} Item an element that gets a line, or a run of text
 * @property {number} depth
 * @property {?Item} parent
 * @property {string} name
 * @property {Element} [element]
 * @property {string} [role]
 * @property {object} [more] level, value, href, states, box, inViewport, opaque, partial
 * @property {boolean} [wanted] false to leave it out, unless something below it is wanted
 */

// Reading goes on past the budget, so that a page of ordinary size is counted and compared whole.
const FEWEST_ITEMS = 8000;
const MOST_OPTIONS = 20;
const NAME_CAP = 100;
const TEXT_CAP = 160;
const VALUE_CAP = 80;
// Nothing inside these is drawn far from them, so off screen they need no look.
const SELF_CONTAINED = /^(tr|li|p|dt|pre)$/;

const NOT_BLANK = /\S/;

const meets = (a, b) => overlap(a, b).w > 0 && overlap(a, b).h > 0;

/** @param {Text} node @param {Element} parent @returns {object} its box in the tab */
function textBox(node, parent) {
  const range = new Range();
  range.selectNode(node);
  const { x, y, width: w, height: h } = range.getBoundingClientRect();
  const [inTab, inFrame] = [dom.box(parent), dom.rect(parent)];
  return { x: x + inTab.x - inFrame.x, y: y + inTab.y - inFrame.y, w, h };
}

/** @param {Element} element @returns {boolean} whether the server is to read on inside it */
const isClosed = (element) => frames.isOpaque(element) && frames.shows(element);

/** @param {Element} element @param {string} role @returns {object} */
function detailsOf(element, role) {
  const more = {};
  if (role === "heading") {
    more.level = parseInt(dom.attr(element, "aria-level")) || +dom.tagOf(element)[1] || 2;
  }
  const value = accessibleValue(element, role);
  if (value) more.value = value.slice(0, 2 * TEXT_CAP);
  const href = role === "link" && dom.attr(element, "href");
  if (href) more.href = href.slice(0, 2 * TEXT_CAP);
  const states = ariaStates(element, role);
  if (states.length) more.states = states;
  return more;
}

/** @param {Element} label @returns {boolean} whether its field's own line has all its words */
function repeatsName(label) {
  const { control } = label;
  if (!control || label.querySelector("a,img,select,[onclick],[tabindex]")) return false;
  if (!isRendered(control) || dom.closest(control, isWithdrawn)) return false;
  const name = accessibleName(control, roleOf(control));
  return name.length <= NAME_CAP && name.includes(oneLine(visibleText(label, NAME_CAP + 1)));
}

/** @param {Element} element @param {string} tag @returns {boolean} */
const givesOnlyText = (element, tag) =>
  !dom.firstElement(element) &&
  tag !== "slot" &&
  !dom.isFrame(element, tag) &&
  !dom.shadowRoot(element) &&
  plainRole(element, tag) === "generic";

/** A visitor for `dom.walk`. */
class Reader {
  /** @type {Item[]} */
  items = [];
  chars = 0;
  run = "";
  runWanted = false;
  stopped = false;

  /** @param {object} options @param {Set<Element>} excluded @param {Element[]} path to resume at */
  constructor(options, excluded, path) {
    this.options = options;
    this.excluded = excluded;
    this.path = path;
    this.active = dom.active();
    this.screen = frames.screen();
    this.level = { item: null, clip: this.screen };
  }

  done = () =>
    (this.stopped ||= this.items.length > FEWEST_ITEMS && this.chars > this.options.budget);

  /** @param {string} name @param {boolean} wanted @param {Element} [element] @returns {Item} */
  add(name, wanted, element, role) {
    const parent = this.level.item;
    const depth = parent && !this.options.interactiveOnly ? parent.depth + 1 : 0;
    const item = element
      ? { depth, parent, name, wanted, element, role, more: null, children: 0 }
      : { depth, parent, name, wanted };
    if (parent) parent.children++;
    if (wanted) this.chars += Math.min(name.length, NAME_CAP) + (role ? 12 : 0);
    this.items.push(item);
    return item;
  }

  flush() {
    const name = this.run && oneLine(this.run);
    if (name) this.add(name, this.runWanted);
    this.run = "";
    this.runWanted = false;
  }

  text = (node) => {
    const { level, options } = this;
    if (level.quiet || options.interactiveOnly || !level.shown) return;
    const { data } = node;
    const blank = !NOT_BLANK.test(data);
    if (!blank || this.run) this.run += blank ? data : shownText(data, level.style);
    if (blank) return;
    this.runWanted ||= !options.viewportOnly || meets(textBox(node, level.element), level.clip);
  };

  enter = (element, tag) => {
    const { level: outer, options } = this;
    // Below the depth limit, core needs to know only whether there is one line of text or more.
    if (outer.item?.depth >= options.depth && outer.item.children > 1) return false;
    if (neverShown(tag) || this.excluded.has(element)) return false;
    if (dom.hasAttrs(element) && isWithdrawn(element)) return false;
    if (outer.quiet && outer.inControl && givesOnlyText(element, tag)) return false;
    const style = dom.styleOf(element);
    const { display } = style;
    if (display === "none") return false;
    const { item, clip, inControl } = outer;
    const quiet = outer.quiet && !keepsContent(element);
    const shown = style.visibility === "visible";
    const block = tag === "br" || tag === "label" || !runsOn(display);
    const cursor = inControl ? null : style.cursor;
    const level = { outer, element, style, shown, item, clip, quiet, inControl, block, cursor };
    if (block) this.flush();
    if (options.viewportOnly || options.boxes) {
      level.box = dom.box(element);
      if (style.position === "fixed" && !dom.frameOf(element)) level.clip = this.screen;
      level.onScreen = tag === "option" ? outer.onScreen : meets(level.box, level.clip);
      const away = !level.onScreen && level.box.h > 0 && SELF_CONTAINED.test(tag);
      if (away && options.viewportOnly) return false;
      const clips = level.block && style.overflow !== "visible" && !/^(body|html)$/.test(tag);
      if (clips || dom.isFrame(element)) level.clip = overlap(level.clip, level.box);
    }
    if (level.shown) this.list(level, tag);
    const whole = outer.element && !options.interactiveOnly && !options.viewportOnly;
    if (tag === "label" && whole && repeatsName(element)) level.quiet = true;
    this.level = level;
    return this.childrenOf(level, tag, display);
  };

  /** Give the element a line, if it earns one. */
  list(level, tag) {
    const { element, outer } = level;
    const { options } = this;
    const role = roleOf(element, tag);
    const control = isInteractive(role) && tag !== "option";
    const clickable = !control && !outer.inControl && isClickable(element, level, outer.cursor);
    const narrow = options.interactiveOnly || (level.quiet && role !== "heading");
    const closed = dom.isFrame(element, tag) && isClosed(element);
    if (!control && !clickable && !closed && (narrow || role === "generic")) return;
    this.flush();
    const name = identity.nameOf(element, role);
    const more = detailsOf(element, role);
    if (clickable) more.clickable = true;
    if (closed) more.opaque = frames.key(element);
    const wanted = !options.viewportOnly || level.onScreen;
    const item = (level.item = this.add(name, wanted, element, role));
    // With no lines below it, its text is all that an agent has to go by.
    if (narrow && !name && (clickable || role === "link" || role === "button")) {
      item.label = oneLine(visibleText(element, TEXT_CAP));
    }
    if (element === this.active) (more.states ??= []).push("focused");
    if (options.boxes) {
      more.box = Object.values(roundedBox(element));
      more.inViewport = level.onScreen;
    }
    if (Object.keys(more).length) item.more = more;
    level.inControl ||= control && role !== "listbox" && role !== "treeitem";
    // Its text is in its name or its value, unless there is too much of it.
    const inName = name.length <= NAME_CAP && nameCoversText(element, role, name);
    const inValue = tag !== "select" && role.endsWith("box") && more.value?.length <= VALUE_CAP;
    level.quiet = inName || inValue;
  }

  childrenOf(level, tag, display) {
    const { element } = level;
    if (level.item?.depth > this.options.depth) return [];
    let nodes = shownChildren(element, level.style, tag, display);
    if (tag === "select" && element.length > MOST_OPTIONS && !this.options.words) {
      level.note = `... ${element.length - MOST_OPTIONS} more options`;
      nodes = [...element.options].slice(0, MOST_OPTIONS);
    }
    if (element !== this.path.at(-1)) return nodes;
    this.path.pop();
    if (!this.path.length) return nodes;
    nodes ??= dom.children(element);
    return nodes.slice(Math.max(0, nodes.indexOf(this.path.at(-1))));
  }

  leave = () => {
    const { level } = this;
    if (level.block || level.item !== level.outer.item) this.flush();
    if (level.note && !this.options.interactiveOnly) {
      this.add(level.note, level.item?.wanted);
    }
    this.level = level.outer;
  };
}

/** @param {Item[]} items @param {string[]} words core decides what matches; this only narrows */
function wantOnly(items, words) {
  const folded = words.map(fold);
  const spelt = ({ role, label, name, more }) =>
    role ? [role, label ?? name, more?.value, more?.href, more?.states].join(" ") : name;
  for (const item of items) {
    // A lone line of text may become the name of what holds it.
    const lone = !item.role && item.parent?.children === 1;
    const text = fold(lone ? `${spelt(item.parent)} ${item.name}` : spelt(item));
    item.wanted = !!item.more?.opaque || folded.every((word) => text.includes(word));
  }
}

/** @param {Item[]} items @returns {Item[]} those that are wanted, with their ancestors */
function pruned(items, flat) {
  for (let i = items.length - 1; i >= 0 && !flat; i--) {
    const { parent, wanted } = items[i];
    if (parent && wanted) parent.wanted = true;
    else if (parent) (parent.more ??= {}).partial = true;
  }
  return items.filter((item) => item.wanted);
}

/** Compact mode shows none for a plain cell, and most of a table's nodes are cells. */
const hasRef = ({ element, depth, role, more }, options) =>
  Boolean(element) && depth <= options.depth && !(dense && role === "cell" && !more?.clickable);

/** @returns {?Element} a ref's element, or the frame of another origin that holds it */
function placeOf(ref, numbering) {
  try {
    return refs.resolve(ref, numbering, true).element;
  } catch (error) {
    if (error.code !== "in_frame") throw error;
    return frames.owner(error.details.path[0]);
  }
}

/** @param {Target} exclude @returns {Element[]} */
function excluded(exclude) {
  if (exclude.form === "ref" && framed) return [];
  if (!exclude.numbering?.spans[0]?.frame) return targets.all(exclude);
  const message = "exclude takes no ref from a frame of another origin. Use another selector.";
  throw new Fault("invalid_selector", message);
}

/** @returns {Element[]} the element of a cursor's ref, and its ancestors up to `root` */
function pathTo(after, root, numbering) {
  const path = [];
  let at = placeOf(after, numbering);
  for (; at && path.at(-1) !== root; at = dom.above(at)) path.push(at);
  return path;
}

/** @param {{target?: Target, exclude?: Target, after?: string, words?: string[]}} args */
export const snapshot = ({ target, exclude, after, numbering, ...options }) => {
  changes.begin();
  const omitted = new Set(exclude ? excluded(exclude) : []);
  const scope = target && targets.pick(target);
  if (framed) {
    // Here the server finds the cursor's place.
    if (after) options.budget = Infinity;
    after = null;
  }
  const root = scope?.element ?? modalDialog(document) ?? dom.body();
  const path = after ? pathTo(after, root, numbering) : [];
  const resumed = !frames.isOpaque(path[0]) && path[0];
  options.depth ??= Infinity;
  options.budget ??= Infinity;
  const reader = new Reader(options, omitted, path);
  if (root) dom.walk(root, reader);
  reader.flush();
  if (options.words) wantOnly(reader.items, options.words);
  const items = pruned(reader.items, options.interactiveOnly);
  const shown = items.filter((item) => hasRef(item, options));
  const { numbers, ...table } = refs.issue(shown, numbering);
  const cap = options.words ? 100_000 : TEXT_CAP + 2;
  let numbered = 0;
  const nodes = items.map((item) => {
    const { depth, role, name, label, more } = item;
    const words = head(label ?? name, cap);
    if (!role) return [depth, words];
    const ref = hasRef(item, options) ? numbers[numbered++] : 0;
    return more ? [depth, words, role, ref, more] : [depth, words, role, ref];
  });
  return {
    ...table,
    nodes,
    stopped: reader.stopped,
    resumedAt: (resumed && numbers[shown.findIndex((item) => item.element === resumed)]) || null,
    scope: scope ? { matched: scope.matches, reResolved: scope.reResolved } : null,
    viewport: { w: innerWidth, h: innerHeight },
  };
};

/** As the nodes of a snapshot. @param {{numbering: Numbering}} args */
export const listFrames = ({ numbering }) => {
  const found = dom.query("iframe,frame");
  const { numbers, ...table } = refs.issue(
    found.map((element) => ({ element })),
    numbering,
  );
  const nodes = found.map((frame, i) => {
    let depth = 0;
    for (let at = dom.frameOf(frame); at; at = dom.frameOf(at)) depth++;
    const inner = dom.frameDocument(frame);
    const url = inner ? dom.get(inner, "URL") : frame.src;
    const more = { url: truncate(url, 2000), visible: frames.shows(frame) };
    if (!inner) more.opaque = frames.key(frame);
    const name = accessibleName(frame, "iframe") || frame.name || frame.id;
    return [depth, truncate(name, 100), "iframe", numbers[i], more];
  });
  return { ...table, nodes, stopped: false };
};

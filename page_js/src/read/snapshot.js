// @ts-nocheck
// Gathers the facts of a snapshot. Core folds, renders, cuts and compares them.

import { appearanceOf } from "../dom/appearance.js";
import * as changes from "../dom/changes.js";
import { dense, framed } from "../dom/context.js";
import * as dom from "../dom/dom.js";
import { isRendered, modalDialog, roundedBox } from "../dom/elements.js";
import { Fault } from "../dom/fault.js";
import * as frames from "../dom/frames.js";
import { elementAt, overlap, unclipped } from "../dom/geometry.js";
import { PRESS } from "../dom/listeners.js";
import { accessibleName, accessibleValue, isNamedByContent, keepsContent } from "../dom/names.js";
import { ariaStates, isInteractive, isWithdrawn, roleOf } from "../dom/roles.js";
import { ALWAYS_READ, mayHold, tellingWords } from "../dom/skimming.js";
import {
  digest,
  fold,
  head,
  neverShown,
  oneLine,
  runsOn,
  shownChildren,
  truncate,
  unpointed,
  visibleText,
} from "../dom/text.js";
import { Wording, spelt } from "../dom/wording.js";
import * as refs from "../refs/refs.js";
import * as targets from "../refs/targets.js";
import {
  describeControl,
  isDrawing,
  isOutOfSight,
  isUsableUnseen,
  listensWithin,
  namesOf,
  servedBy,
  takesClicks,
} from "./controls.js";
import { coveringDialog } from "./dialogs.js";
import { markerOf, omissionsOf, rowsHeld } from "./omissions.js";
import { spanOf } from "./prose.js";

/**
 * @typedef {object} Item an element that gets a line, or a run of text
 * @property {number} depth
 * @property {?Item} parent
 * @property {string} label the name or the text that its line shows
 * @property {Element} [element]
 * @property {string} [role]
 * @property {string} [shownAs] in place of its role
 * @property {string} [name] as its ref records it
 * @property {object} [more] level, value, href, states, box, inViewport, opaque, partial
 * @property {boolean} [wanted] false to leave it out, unless something below it is wanted
 */

// Reading goes on past the budget, so that a page of ordinary size is counted and compared whole.
const FEWEST_ITEMS = 8000;
const MOST_OPTIONS = 20;
const MOST_CAPTIONS = 200;
const NAME_CAP = 100;
const TEXT_CAP = 160;
const VALUE_CAP = 80;
const EXCERPT = 2000;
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

/** @param {Element} element @param {string} role @param {Wording} wording @returns {object} */
function detailsOf(element, role, wording) {
  const more = {};
  if (role === "heading") {
    more.level = parseInt(dom.attr(element, "aria-level")) || +dom.tagOf(element)[1] || 2;
  }
  const value = accessibleValue(element, role);
  if (value) more.value = spelt(wording.legible(value));
  const href = role === "link" && dom.attr(element, "href");
  if (href) more.href = href;
  const states = ariaStates(element, role);
  if (dom.hasAttrs(element) && /cell$|header$/.test(role)) {
    const [columns, rows] = [spanOf(element, "col"), spanOf(element, "row")];
    if (columns > 1) states.push(`spans ${columns} columns`);
    if (rows > 1) states.push(`spans ${rows} rows`);
  }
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

/** @param {Element} element @returns {boolean} whether text beside it is for screen readers */
const hasSpokenTwin = (element) =>
  [dom.previousElement(element), dom.nextElement(element)].some((twin) => {
    const look = twin && appearanceOf(twin);
    return look && (look.concealed || look.outside) && NOT_BLANK.test(dom.get(twin, "textContent"));
  });

/** @param {Element} element @returns {number[] | undefined} unless it is clipped or covered */
function boxInSight(element) {
  const box = unclipped(element);
  const { x, y, w, h } = overlap(box, frames.screen());
  const hit = (share) => elementAt([x + w * share, y + h * share]);
  const reaches = (at) =>
    at && (dom.contains(element, at) || dom.contains(at, element) || dom.closest(at, "label"));
  const covered = w > 0 && h > 0 && ![0.5, 0.1, 0.9].map(hit).some(reaches);
  return box.w > 0 && box.h > 0 && !covered ? Object.values(frames.inTab(box)) : undefined;
}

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
    this.wording = new Wording(options.includeHidden);
    this.words = options.words && tellingWords(options.words);
    this.active = dom.active();
    this.screen = frames.screen();
    this.level = { item: null, clip: this.screen };
  }

  done = () =>
    (this.stopped ||= this.items.length > FEWEST_ITEMS && this.chars > this.options.budget);

  /** @param {string} label @param {boolean} wanted @param {Element} [element] @returns {Item} */
  add(label, wanted, element, role) {
    const parent = this.level.item;
    const depth = parent && !this.options.interactiveOnly ? parent.depth + 1 : 0;
    const item = element
      ? {
          depth,
          parent,
          label,
          wanted,
          element,
          role,
          shownAs: role,
          name: label,
          more: null,
          children: 0,
        }
      : { depth, parent, label, wanted };
    if (parent) parent.children++;
    if (wanted) this.chars += Math.min(label.length, NAME_CAP) + (role ? 12 : 0);
    this.items.push(item);
    return item;
  }

  flush() {
    this.wording.last = null;
    if (!this.run) return;
    const text = spelt(oneLine(this.run));
    if (text) this.add(text, this.runWanted);
    this.run = "";
    this.runWanted = false;
  }

  text = (node) => {
    const { level, options } = this;
    if (level.quiet || level.mute || options.interactiveOnly || !level.shown) return;
    const text = this.wording.of(node, level.look);
    const blank = !NOT_BLANK.test(text);
    if (!blank || this.run) this.run += text;
    if (blank) return;
    this.runWanted ||= !options.viewportOnly || meets(textBox(node, level.element), level.clip);
  };

  enter = (element, tag) => {
    const { level: outer, options } = this;
    // Below the depth limit, core needs to know only whether there is one line of text or more.
    if (outer.item?.depth >= options.depth && outer.item.children > 1) return false;
    if (neverShown(tag) || this.excluded.has(element)) return false;
    if (this.words && ++outer.children > ALWAYS_READ && this.cannotMatch(element)) return false;
    const look = appearanceOf(element, outer.look, tag);
    const { display, cursor } = look;
    if (display === "none") return false;
    const { item, clip, inControl, inRow, inDrawing, served } = outer;
    let { withdrawn, mute } = outer;
    if (!withdrawn && dom.hasAttrs(element) && isWithdrawn(element)) {
      if (this.behindDialog || dom.attr(element, "inert") !== null) return false;
      // An icon that takes clicks is often hidden from assistive tools, and so is a drawn price.
      [withdrawn, mute] = [true, !hasSpokenTwin(element)];
    }
    const quiet = outer.quiet && !keepsContent(element);
    const shown = look.visibility === "visible";
    const block = tag === "br" || tag === "label" || !runsOn(display);
    const level = {
      outer,
      element,
      look,
      shown,
      item,
      clip,
      quiet,
      block,
      cursor,
      withdrawn,
      mute,
      inControl,
      inRow,
      inDrawing,
      served,
      children: 0,
    };
    if (block) this.flush();
    if (options.viewportOnly || options.boxes) {
      const style = dom.styleOf(element);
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

  /** @param {Element} element @returns {boolean} for a row, whose text runs into no other's */
  cannotMatch(element) {
    if (this.run || mayHold(element, this.words)) return false;
    return /^(tr|li)$/.test(dom.tagOf(element)) || !runsOn(dom.styleOf(element).display);
  }

  /** Give the element a line, if it earns one. */
  list(level, tag) {
    const { element, outer, look, withdrawn } = level;
    const { options, wording } = this;
    const role = roleOf(element, tag);
    const listens = tag === "body" || tag === "html" ? 0 : listensWithin(element, outer);
    const control = isInteractive(role) && tag !== "option" && (!withdrawn || listens === PRESS);
    const drawing = (level.inDrawing ||= isDrawing(element, tag)) && tag === "svg";
    const clickable = !control && !drawing && takesClicks(element, tag, look, outer);
    const narrow = options.interactiveOnly || (level.quiet && role !== "heading");
    const closed = !withdrawn && dom.isFrame(element, tag) && isClosed(element);
    const marker = !narrow && markerOf(element, tag);
    const rows = !narrow && rowsHeld(element, look.scrolls);
    // These are no controls, yet an agent may have to point at them.
    const pointed = listens || rows || marker || outer.served?.has(element);
    const plain = narrow || (!pointed && (role === "generic" || withdrawn));
    if (listens === PRESS && !control && !clickable && !narrow) level.served = servedBy(element);
    if (!control && !clickable && !closed && plain) return;
    const { name, accessible } = namesOf(element, role, wording);
    const unseen = isOutOfSight(element, tag, look);
    const acts = control || clickable;
    // With no lines below it, its text is all that an agent has to go by.
    const bare =
      (narrow || level.mute || unseen) &&
      !name &&
      (clickable || role === "link" || role === "button");
    let label = bare ? oneLine(wording.within(element, TEXT_CAP)) : name;
    if (unseen) {
      const own = accessible || (acts ? oneLine(visibleText(element, NAME_CAP)) : "");
      const usable = acts && isUsableUnseen(element, tag, look, own);
      if (!usable && !options.includeHidden) {
        // A box that is out of sight may hold something that is not.
        if (acts || role === "img") wording.hidden.add(element);
        level.quiet ||= acts && isNamedByContent(role);
        return;
      }
      if (usable) label ||= own.replace(/\p{Co}/gu, "");
    }
    const heading = role === "heading";
    if (heading && accessible && !name) return;
    this.flush();
    const more = detailsOf(element, role, wording);
    if (clickable || outer.served?.has(element)) more.clickable = true;
    if (closed) more.opaque = frames.key(element);
    const wanted = !options.viewportOnly || level.onScreen;
    const item = (level.item = this.add(label, wanted, element, role));
    item.name = accessible || (role === "generic" ? undefined : "");
    if (acts) describeControl(more, element, tag, role, name);
    else if (role === "generic" && !outer.served?.has(element)) item.shownAs = "group";
    if (more.hint && /^[a-z_]{2,}$/.test(label)) item.label = "";
    if (marker && /^(generic|img|iframe)$/.test(role)) item.shownAs = marker.role;
    if (marker?.type) more.type = marker.type;
    const focused = element === this.active && "focused";
    const hidden = unseen && !/^(input|select|textarea)$/.test(tag) && "hidden";
    if (marker || rows || focused || hidden) {
      const states = [...(more.states ?? []), marker?.state, rows, hidden, focused].filter(Boolean);
      if (states.length) more.states = states;
    }
    if (options.boxes) {
      more.box = Object.values(roundedBox(element));
      more.inViewport = level.onScreen;
      if (options.uncovered) more.box = boxInSight(element);
    }
    if (Object.keys(more).length) item.more = more;
    level.inControl ||= control && role !== "listbox" && role !== "treeitem";
    if (acts)
      level.inRow = (clickable || role === "tab") && !more.hint && !!wording.within(element, 0);
    // Its text is in its name or its value, unless there is too much of it.
    const byContent =
      isNamedByContent(role) &&
      (control || !dom.matches(element, "[aria-label],[aria-labelledby]"));
    const inName =
      !!name && byContent && name.length <= NAME_CAP && !(more.text?.length > NAME_CAP);
    const inValue = tag !== "select" && role.endsWith("box") && more.value?.length <= VALUE_CAP;
    const repeated =
      !!name &&
      !byContent &&
      role === "generic" &&
      !more.text &&
      acts &&
      !dom.firstElement(element) &&
      fold(name).includes(fold(visibleText(element, NAME_CAP)));
    level.quiet = inName || inValue || repeated || (acts && (bare || !!more.hint) && unseen);
  }

  childrenOf(level, tag, display) {
    const { element } = level;
    if (level.item?.depth > this.options.depth) return [];
    let nodes = shownChildren(element, level.look, tag, display);
    if (tag === "select" && element.length > MOST_OPTIONS && !this.options.words) {
      level.note = `... ${element.length - MOST_OPTIONS} more options`;
      level.unsaid = digest(element.textContent);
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
      this.add(level.note, level.item?.wanted).more = { unsaid: level.unsaid };
    }
    this.level = level.outer;
  };
}

/** @param {string} text @returns {string} as it is searched: without the marks of its drawing */
const searchable = (text) => unpointed(fold(text)).replace(/~~|[\^_]/g, "");

/** @param {Item[]} items @param {string[]} words core decides what matches; this only narrows */
function wantOnly(items, words) {
  const written = ({ shownAs, label, more = {} }) =>
    [shownAs, label, ...Object.values(more ?? {})].join(" ");
  for (const item of items) {
    // A lone line of text may become the name of what holds it.
    const lone = !item.role && item.parent?.children === 1;
    const text = searchable(lone ? `${written(item.parent)} ${item.label}` : written(item));
    item.wanted = !!item.more?.opaque || words.every((word) => text.includes(word));
  }
}

/** A row's Delete reads like every other's, so the row of a match says how its text begins. */
function captionRows(items) {
  const captions = new Map();
  const rowOf = (item) => (!item || /^(row|listitem)$/.test(item.role) ? item : rowOf(item.parent));
  for (const item of items) {
    if (captions.size === MOST_CAPTIONS) break;
    const row = item.wanted && rowOf(item.parent);
    if (row && !row.label) captions.set(row, "");
  }
  for (const item of captions.size ? items : []) {
    const row = !item.wanted && item.label && rowOf(item.parent);
    if (!(captions.get(row)?.length < NAME_CAP)) continue;
    captions.set(row, `${captions.get(row)} ${item.label}`);
    (row.more ??= {}).begins = head(captions.get(row).trim(), NAME_CAP);
  }
}

/**
 * A long text as it is sent. What is cut off still counts when core searches or compares it.
 * @param {string} text @param {number} most @param {string[]} [words] that are looked for
 */
function shortened(text, most, words) {
  if (text.length <= most) return text;
  if (!words) return head(text, most) + digest(text);
  const left = new Set(words);
  const excerpts = [];
  for (let at = 0; at < text.length && left.size; at += EXCERPT) {
    const excerpt = text.slice(at, at + 1.5 * EXCERPT).toWellFormed();
    const plain = searchable(excerpt);
    const holds = [...left].filter((word) => plain.includes(word) && left.delete(word));
    if (holds.length || !at) excerpts.push(excerpt);
  }
  return excerpts.join(" … ");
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
  const dialog = root && root === dom.body() && !scope && coveringDialog();
  const inDialog = dialog && (!after || dom.contains(dialog, placeOf(after, numbering)));
  const path = after ? pathTo(after, inDialog ? dialog : root, numbering) : [];
  const resumed = !frames.isOpaque(path[0]) && path[0];
  options.depth ??= Infinity;
  options.budget ??= Infinity;
  const reader = new Reader(options, omitted, path);
  if (inDialog) dom.walk(dialog, reader);
  reader.flush();
  if (dialog) omitted.add(dialog);
  reader.behindDialog = !!dialog;
  if (root) dom.walk(root, reader);
  reader.flush();
  const words = options.words?.map(searchable);
  if (words) wantOnly(reader.items, words);
  if (words && !options.interactiveOnly) captionRows(reader.items);
  const items = pruned(reader.items, options.interactiveOnly);
  const shown = items.filter((item) => hasRef(item, options));
  const { numbers, ...table } = refs.issue(shown, numbering);
  let numbered = 0;
  const nodes = items.map((item) => {
    const { depth, shownAs, label, more } = item;
    const text = shortened(label, TEXT_CAP + 2, words);
    if (!shownAs) return more ? [depth, text, "text", 0, more] : [depth, text];
    const ref = hasRef(item, options) ? numbers[numbered++] : 0;
    if (!more) return [depth, text, shownAs, ref];
    for (const key of ["value", "href", "text"])
      more[key] &&= shortened(more[key], 2 * TEXT_CAP, words);
    return [depth, text, shownAs, ref, more];
  });
  return {
    ...table,
    nodes,
    stopped: reader.stopped,
    omitted: omissionsOf(reader.wording, options),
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

// @ts-nocheck
// What each element of a page is in prose. Core renders the blocks as Markdown.

import { appearanceOf } from "../dom/appearance.js";
import * as dom from "../dom/dom.js";
import { isVisible } from "../dom/elements.js";
import * as frames from "../dom/frames.js";
import { accessibleName, accessibleValue } from "../dom/names.js";
import { ariaStates, isEditor, isInteractive, isWithdrawn, plainRole } from "../dom/roles.js";
import {
  fold,
  head,
  neverShown,
  oneLine,
  runsOn,
  shownChildren,
  truncate,
  visibleText,
} from "../dom/text.js";
import { spelt } from "../dom/wording.js";
import {
  describeControl,
  isDrawing,
  isOutOfSight,
  isUsableUnseen,
  namesOf,
  takesClicks,
} from "./controls.js";
import { hintOf } from "./hints.js";
import { markerOf, rowsHeld } from "./omissions.js";

const DEEPEST_NEST = 12;
const WIDEST_SPAN = 50;
// Past this a row is a column of prose, and a part could not start inside it.
const LONGEST_ROW = 20_000;
const NAME_CAP = 100;
const VALUE_CAP = 80;
const MOST_OPTIONS = 20;
const LANGUAGE = /(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]{1,20})/;
const CONTROLS = "a[href],button,input,select,textarea";
const STRUCK = { name: "struck" };
const UNSTRUCK = { unstruck: true };
const WORD = /[\p{L}\p{N}]/u;
const GAUGE = /^(slider|spinbutton|progressbar|meter)$/;

/** @param {Element} code @returns {string} */
function languageOf(code) {
  const parent = dom.parent(code);
  const inner = dom.call(code, "querySelector", "code");
  const near = [inner, code, parent, parent && dom.parent(parent)];
  const language = LANGUAGE.exec(near.map((at) => at && dom.attr(at, "class")).join(" "))?.[1];
  return !language || /^(default|none)$/.test(language) ? "" : language;
}

/** @param {HTMLOListElement} list @returns {Map<Element, string>} the number of each item */
function numbered(list) {
  const items = [...list.children].filter((at) => dom.tagOf(at) === "li" && at.checkVisibility());
  const step = list.reversed ? -1 : 1;
  let number = (list.reversed && !list.hasAttribute("start") ? items.length : list.start) - step;
  const next = (item) => (number = item.hasAttribute("value") ? item.value : number + step);
  return new Map(items.map((item) => [item, String(next(item))]));
}

/** @param {Element} table @returns {boolean} whether it only arranges other things */
function isLayout(table) {
  if (dom.tagOf(table) !== "table" || table.tHead) return false;
  if (table.rows[0]?.querySelector(":scope > th")) return false;
  return table.rows.length === 1 || !!table.querySelector("table,h1,h2,h3,pre");
}

/** @param {Element} cell @param {"col" | "row"} way @returns {number} by markup or by style */
export function spanOf(cell, way) {
  const marked = parseInt(dom.attr(cell, `${way}span`) ?? dom.attr(cell, `aria-${way}span`));
  if (marked > 0 || way === "row" || !dom.hasAttrs(cell)) return marked > 0 ? marked : 1;
  const { gridColumnStart: start, gridColumnEnd: end } = dom.styleOf(cell);
  return Math.max(1, +/span (\d+)/.exec(`${start} ${end}`)?.[1] || end - start || 1);
}

const isShort = (row) => dom.get(row, "textContent").length < LONGEST_ROW;

/** @param {Element} element @param {string} role @returns {object} as a snapshot has them */
function detailsOf(element, role) {
  const more = {};
  const value = isEditor(element) ? null : accessibleValue(element, role);
  if (value) more.value = value;
  const states = ariaStates(element, role);
  if (states.length) more.states = states;
  const closed = dom.isFrame(element) && !dom.frameDocument(element);
  if (closed) more.opaque = frames.shows(element);
  if (dom.tagOf(element) === "select") {
    const offered = [...element.options].filter((option) => !option.hidden);
    more.options = offered.slice(0, MOST_OPTIONS).map((option) => truncate(option.label, NAME_CAP));
    more.moreOptions = offered.length - more.options.length;
  }
  return more;
}

/** A visitor for `dom.walk`. */
export class Prose {
  /** @type {Map<Element, Map<Element, string>>} by ordered list */
  numbers = new Map();
  level = { kind: "line", detail: "", nest: [] };

  /** @param {Blocks} blocks @param {?Block} start @param {Node[]} path from its node up */
  constructor(blocks, start, path, wording) {
    Object.assign(this, { blocks, start, path, wording });
  }

  done = () => this.blocks.full;

  /** @param {Node} node @returns {number} how much of its text an earlier part had */
  resume(node) {
    const { blocks, start, level } = this;
    if (node !== start?.node) return 0;
    blocks.kept = start.kept;
    blocks.table = start.kind === "row" ? level.table : null;
    if (level.table && start.spans) level.table.spans = start.spans;
    return start.offset;
  }

  text = (node) => {
    const { level } = this;
    const offset = this.resume(node);
    if (!level.shown || level.quiet) return;
    if (level.look.struck) level.textStyle ??= STRUCK;
    this.blocks.writeLong(level, spelt(this.wording.of(node, level.look, UNSTRUCK)), node, offset);
  };

  enter = (element) => {
    const { blocks, level: outer, path } = this;
    const tag = dom.tagOf(element);
    const look = appearanceOf(element, outer.look, tag);
    const { display, whiteSpace } = look;
    if (display === "none" || neverShown(tag)) return false;
    const offset = this.resume(element);
    // An earlier part has told of the elements on the way down to this one's start.
    const told = element === path.at(-1) && !!path.pop() && path.length > 0;
    const role = plainRole(element);
    const level = { ...outer, outer, element, look, role, cursor: look.cursor, ends: false };
    level.shown = look.visibility === "visible";
    if (level.textStyle === STRUCK) level.textStyle = undefined;
    if (tag === "br" || !runsOn(display)) this.wording.last = null;
    level.spaces = (outer.kind === "code" || /^(pre|break)/.test(whiteSpace)) && whiteSpace;
    level.boxed = !outer.quiet && (!runsOn(display) || dom.isFrame(element));
    level.inert ||= dom.attr(element, "inert") !== null;
    level.withdrawn ||= isWithdrawn(element);
    if (tag === "br" && outer.kind === "code") blocks.write(outer, "\n", element);
    else if (tag === "br") blocks.edge(outer, "\n");
    else if (level.boxed) blocks.edge(outer, role === "listitem" || tag === "p" ? "\n" : " ");
    this.level = level;
    if (level.shown && !level.quiet && !told) this.mark(level, tag);
    if (!level.quiet) this.shapeText(level, tag);
    if (!level.quiet && /^(line|paragraph)$/.test(level.kind)) this.shapeBlock(level, tag);
    const whole = level.shown && this.show(level, tag, told, offset);
    const nodes = whole ? [] : shownChildren(element, look);
    if (!told) return nodes;
    const all = nodes ?? dom.children(element);
    return all.slice(Math.max(0, all.indexOf(path.at(-1))));
  };

  /** Tell of what is not text, and of a list that holds only some of its rows. */
  mark(level, tag) {
    const { element, look, role } = level;
    const marker = markerOf(element, tag);
    const rows = rowsHeld(element, look.scrolls);
    if (!(marker || rows) || frames.isOpaque(element) || isOutOfSight(element, tag, look)) return;
    const states = [marker?.state, rows].filter(Boolean);
    const more = { type: marker?.type, states: states.length ? states : undefined };
    const name = truncate(namesOf(element, role, this.wording).name, NAME_CAP);
    const shownAs = marker?.role ?? (role === "generic" ? "list" : role);
    this.blocks.addControl(level, { element, role: shownAs, name, more }, element);
    level.marked = element;
  }

  shapeText(level, tag) {
    const { element, role, kind } = level;
    if (/^(code|kbd|samp|tt|pre)$/.test(tag)) level.textStyle ??= { name: "code" };
    if (/^(table|grid|treegrid)$/.test(role) || (tag === "table" && element.tHead)) {
      level.table = kind === "row" || isLayout(element) ? null : { spans: [] };
    }
    if (kind === "row" && level.table && /cell$|header$/.test(role)) this.cell(level.row, element);
  }

  shapeBlock(level, tag) {
    const { blocks } = this;
    const { element, outer, role, table } = level;
    const begin = (kind, detail = "") => {
      blocks.flush();
      Object.assign(level, { kind, detail, ends: true });
    };
    if (role === "heading") {
      begin("heading", parseInt(dom.attr(element, "aria-level")) || +tag[1] || 2);
    } else if (tag === "pre" || (tag === "code" && level.boxed && level.spaces)) {
      begin("code", languageOf(element));
      level.spaces = "pre";
    } else if (tag === "p" || role === "term") {
      begin("paragraph");
    } else if (tag === "hr") {
      begin("rule");
      blocks.block(level, element).size = 3;
    } else if (role === "row" && table && isShort(element)) {
      begin("row");
      const kind = blocks.table === table ? "row" : "head";
      const row = { kind, table, spans: table.spans, columns: 0, owed: 0 };
      level.row = Object.assign(blocks.block(level, element), row);
      table.spans = table.spans.map((rows) => rows - 1);
    } else if (/^(listitem|blockquote)$/.test(role) && level.nest.length < DEEPEST_NEST) {
      begin("line");
      level.nest = [...level.nest, role === "blockquote" ? ">" : (this.numberOf(element) ?? "-")];
      blocks.kept = Math.min(blocks.kept, outer.nest.length);
    }
  }

  /** @param {Element} item @returns {string | undefined} */
  numberOf(item) {
    const list = dom.parent(item);
    if (!list || dom.tagOf(list) !== "ol") return undefined;
    if (!this.numbers.has(list)) this.numbers.set(list, numbered(list));
    return this.numbers.get(list).get(item);
  }

  /** Keep each cell under its heading, whatever spans rows or columns. */
  cell(row, element) {
    const advance = () => row.columns++ && row.pieces.push({});
    for (; row.owed > 0; row.owed--) advance();
    while (row.spans[row.columns] > 0) advance();
    const [width, height] = [Math.min(spanOf(element, "col"), WIDEST_SPAN), spanOf(element, "row")];
    for (let i = 0; i < width && height > 1; i++) row.table.spans[row.columns + i] = height - 1;
    advance();
    row.owed = width - 1;
  }

  /** Tell of a link, a control or a picture. @returns {boolean} whether that is all of it */
  show(level, tag, told, offset) {
    const { element, role, outer, look } = level;
    const { wording } = this;
    if (level.marked === element) return false;
    const opaque = frames.isOpaque(element);
    const control = isInteractive(role) || GAUGE.test(role) || opaque;
    // The box that scrolls a grid's rows would part them from their headings.
    const amongRows = outer.table && level.kind !== "row";
    const drawing = (level.inDrawing ||= isDrawing(element, tag)) && tag === "svg";
    const clickable =
      !(control || drawing || level.inert || tag === "pre") &&
      takesClicks(element, tag, look, outer) &&
      !(amongRows && dom.call(element, "querySelector", "tr,[role=row]"));
    if (!control && !clickable && role !== "img") return false;
    if (!opaque && !wording.includeHidden && isOutOfSight(element, tag, look)) {
      const own = accessibleName(element, role) || oneLine(visibleText(element, NAME_CAP));
      if (!((control || clickable) && isUsableUnseen(element, tag, look, own))) {
        if (!dom.get(element, "firstChild")) wording.hidden.add(element);
        return tag === "select";
      }
    }
    if (role === "img" && !told && !clickable) {
      const name = level.withdrawn || level.quiet ? "" : namesOf(element, role, wording).name;
      if (name && level.link) this.blocks.write(level, ` ${name} `, element);
      else if (name) this.blocks.addControl(level, { role, name }, element);
      if (tag === "svg" || level.link || level.inControl) return tag === "img";
    }
    if (level.inert || !(control || clickable)) return false;
    if (role === "link") {
      const link = { element, told, said: "" };
      Object.assign(level, { link, inControl: true, inRow: false, quiet: false });
      return false;
    }
    level.inControl ||= control && !/^(listbox|treeitem)$/.test(role);
    level.inRow = (clickable || role === "tab") && !!wording.within(element, 0);
    return this.showControl(level, tag, control ? role : "clickable", told, offset);
  }

  /** @returns {boolean} whether it is a field, which holds nothing but its value */
  showControl(level, tag, shownAs, told, offset) {
    const { element, role } = level;
    const { wording } = this;
    const field = /^(input|select|textarea)$/.test(tag);
    const own = field ? "" : oneLine(wording.within(element, NAME_CAP));
    const text = fold(own);
    const inner = shownAs !== role && dom.call(element, "querySelector", CONTROLS);
    const holds = inner && isVisible(inner);
    if (holds && fold(wording.within(inner, NAME_CAP)) === text) return false;
    const brief = text.length <= NAME_CAP && (shownAs === role || (role === "generic" && !holds));
    const given = namesOf(element, role, wording).name;
    const name = brief ? given || (role === "generic" ? own : "") : "";
    const more = detailsOf(element, role);
    describeControl(more, element, tag, role, given);
    level.quiet ||= brief && !isEditor(element) && !!name && fold(name).includes(text);
    // Its text follows it.
    if (!field) delete more.text;
    more.value &&= spelt(wording.legible(more.value));
    const long = field && (more.value?.length > VALUE_CAP || more.value?.includes("\n"));
    const { value } = more;
    if (long || !(field || GAUGE.test(role))) delete more.value;
    const label = name || holds ? name : truncate(given, NAME_CAP / 2);
    const control = { element, role: shownAs, name: truncate(label, 1000), more };
    if (!told && !offset) this.blocks.addControl(level, control, element);
    if (long) {
      this.blocks.writeLong({ ...level, spaces: "pre-wrap" }, value, element, offset);
      this.blocks.gap = " ";
    }
    return field;
  }

  leave = () => {
    const { blocks, level, wording } = this;
    const { outer, link, element } = level;
    if (link !== outer.link && !WORD.test(link.said) && !link.told && !blocks.full) {
      const { name } = namesOf(element, "link", wording);
      const hint = !name && !link.said && hintOf(element);
      const text = name.replace(link.said, "").trim() || (hint ? `link (guess: ${hint})` : "link");
      if (link.said && WORD.test(name)) blocks.gap = " ";
      if (!link.said || WORD.test(name)) blocks.add(level, { text, link }, element);
    }
    if (!runsOn(level.look.display)) wording.last = null;
    if (level.ends) blocks.flush();
    else if (level.boxed) blocks.edge(outer);
    this.level = outer;
  };
}

// Gathers text into blocks, with its white space as it shows.

/**
 * @typedef {object} Piece a run of text, a control, or with neither the start of another cell
 * @property {string} [text]
 * @property {{name: "code" | "struck"}} [style]
 * @property {?Shown} [link] the link that the text is in
 * @property {Shown} [control]
 *
 * @typedef {{element: Element, role?: string, name?: string, more?: object, ref?: number}} Shown
 *
 * @typedef {object} Block
 * @property {string} kind line, paragraph, heading, code, rule, or a table's head or row
 * @property {string | number} detail a heading's level, or the language of code
 * @property {string[]} nest the quotes (">") and list items ("-", or a number) around it
 * @property {number} kept how many of those began in an earlier block
 * @property {Piece[]} pieces
 * @property {Node} node where it starts
 * @property {number} offset in that node's text
 * @property {number[]} [spans] for each column, how many more rows a cell from above covers
 */

const LONGEST_BLOCK = 50_000;
const CONTROL_CHARS = 10;
// Control characters, soft hyphens, zero-width spaces and direction overrides.
const UNSEEN = /(?![\t\n])[\p{Cc}\xad\u200b\u2060\ufeff\u202a-\u202e]/gu;

/** Each method takes the `level` at which `Prose` stands. */
export class Blocks {
  /** @type {Block[]} */
  all = [];
  /** @type {?Block} */
  open = null;
  /** Of the blocks before the last. Core needs one more than it sends. */
  chars = 0;
  /** How many levels of the nest have had a block. */
  kept = 0;
  /** The table of the last block. */
  table = null;
  /** White space that counts only if something follows it in the block. */
  gap = "";

  /** @param {number} budget in characters */
  constructor(budget) {
    this.budget = budget;
  }

  get full() {
    return this.chars > this.budget;
  }

  /** The latest text of the open block. */
  get tail() {
    return this.open?.pieces.findLast((piece) => !piece.control)?.text ?? "";
  }

  /** @param {Node} node @param {number} [offset] @returns {Block} the open one, or a new one */
  block({ kind, detail, nest }, node, offset = 0) {
    const kept = Math.min(this.kept, nest.length);
    return (this.open ??= { kind, detail, nest, kept, pieces: [], size: 0, node, offset });
  }

  flush() {
    const { open } = this;
    this.open = null;
    this.gap = "";
    if (!open?.size) return;
    this.chars += this.all.at(-1)?.size ?? 0;
    this.all.push(open);
    this.kept = open.nest.length;
    this.table = open.table;
  }

  /** An edge of a box. Within a row, a heading or code, it does not end the block. */
  edge({ kind }, gap = " ") {
    if (kind === "line" || kind === "paragraph") this.flush();
    else if (kind !== "code") this.gap = this.gap === "\n" ? "\n" : gap;
    else if (!this.tail.endsWith("\n")) this.gap = "\n";
  }

  /** @param {Piece} piece @param {Node} node @param {number} [offset] */
  add(level, piece, node, offset) {
    const block = this.block(level, node, offset);
    const last = block.pieces.at(-1);
    const gap = last?.text || last?.control ? this.gap : "";
    this.gap = "";
    if (piece.text && last?.text && last.link === piece.link && last.style === piece.style) {
      last.text += gap + piece.text;
    } else {
      if (gap) block.pieces.push({ text: gap, link: last.link === piece.link ? last.link : null });
      block.pieces.push(piece);
    }
    block.size += piece.text?.length ?? CONTROL_CHARS;
  }

  /** A control stands apart from the words around it, except in code. @param {Shown} control */
  addControl(level, control, node) {
    const spaced = level.kind !== "code";
    if (spaced) this.gap ||= " ";
    this.add(level, { control }, node);
    if (spaced) this.gap = " ";
  }

  /** @param {string} text @param {Node} node @param {number} [offset] */
  write(level, text, node, offset) {
    const { kind, link, textStyle: style, spaces } = level;
    text = text.replace(/\r\n?|[\x85\u2028\u2029]/g, spaces ? "\n" : " ").replace(UNSEEN, "");
    if (!spaces) text = text.replace(/[ \t\n\xa0]+/g, " ");
    const indented = spaces === "pre" && kind === "line" && !link && !style && !text.includes("\n");
    const words = kind === "code" || indented ? text : text.trim();
    const gapOf = (blank) => (blank.includes("\n") ? "\n" : this.gap || (blank && " "));
    if (words !== text) this.gap = gapOf(text.slice(0, text.length - text.trimStart().length));
    if (!words) return;
    if (link) link.said += words;
    this.add(level, { text: words, link, style }, node, offset);
    if (words !== text) this.gap = gapOf(text.slice(text.trimEnd().length));
  }

  /** A text of any length, as blocks that a part can start from. */
  writeLong(level, text, node, offset) {
    const splits = level.kind !== "row";
    while (offset < text.length && !this.full) {
      const long = splits && this.open?.size > LONGEST_BLOCK / 2;
      if (long && (this.gap || this.tail.endsWith("\n"))) this.flush();
      let run = head(text.slice(offset), LONGEST_BLOCK);
      const more = offset + run.length < text.length;
      if (more) run = run.slice(0, run.lastIndexOf("\n") + 1 || run.lastIndexOf(" ") + 1) || run;
      this.write(level, run, node, offset);
      if (more && splits) this.flush();
      offset += run.length;
    }
  }
}

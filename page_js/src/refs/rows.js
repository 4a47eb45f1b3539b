// @ts-nocheck
// Which item of a list an element belongs to. Lists reuse and replace their nodes, so an item is
// known by what it says and not by its node.

import * as changes from "../dom/changes.js";
import * as dom from "../dom/dom.js";
import { isEditor } from "../dom/roles.js";
import { digest, neverShown, oneLine } from "../dom/text.js";
import { Headings } from "./headings.js";
import * as kinds from "./kinds.js";
import * as marks from "./marks.js";

/**
 * @typedef {object} Row one of several like siblings
 * @property {string} text its pieces of text, one to a line
 * @property {string[]} neighbours the text of up to two siblings on each side
 * @property {number} place
 * @property {?string[]} list the text of every row of its group, if that is short
 * @property {?object} itemKey see `marks.key`
 * @property {?object} entry `marks.entry`, with `others` if its text has no words of its own
 * @property {boolean} certain whether the markup says that it is an item of a list
 * @property {boolean} [holdsList] whether the text leaves out a list that is inside it
 * @property {number} twins how many of its group read the same, itself included
 * @property {?{keys: string, values: string, tally: Map}} marks what else tells twins apart
 * @property {?Row} outer the row that holds its group
 * @property {string} key a digest of its text and that of every outer row
 *
 * @typedef {object} Spot where an element stands
 * @property {WeakRef<Element>} node
 * @property {?Spot} up
 * @property {?Row} row the nearest at or above it
 * @property {string} dialog the first words of the dialog that it is in
 * @property {string} heading the one that it comes under
 */

const MOST_CHARS = 1000;
const MOST_NODES = 400;
const LONGEST_LIST = 100;

/** @param {Map} memory @returns {any} what `make` gave for this key the first time */
function once(memory, key, make) {
  let value = memory.get(key);
  if (value === undefined) memory.set(key, (value = make(key)));
  return value;
}

/** What a person types is no part of it. @param {Node[]} nodes @param {Set<Element>} [without] */
function textOf(nodes, without) {
  const pieces = [];
  let length = 0;
  let visited = 0;
  const add = (piece) => {
    if (!piece || !(piece = piece.trim())) return;
    pieces.push((piece = oneLine(piece.slice(0, MOST_CHARS))));
    length += piece.length + 1;
  };
  const visitor = {
    done: () => length > MOST_CHARS || visited > MOST_NODES,
    text: (node) => add(node.data),
    enter(element, tag) {
      if (without?.has(element)) return false;
      visited++;
      changes.inElement(element, tag);
      const marked = dom.hasAttrs(element);
      if (marked) add(dom.attr(element, tag === "img" ? "alt" : "aria-label"));
      if (tag === "select" || tag === "textarea" || neverShown(tag)) return false;
      return !((marked || tag === "body") && isEditor(element, tag));
    },
  };
  for (const node of nodes) dom.walk(node, visitor);
  pieces.push("");
  return pieces.join("\n");
}

const ownText = (element) => textOf([element]);
const withoutDigits = (text) => text.replace(/\d+/g, "");

/** One dialog asks about item after item. @param {Element} dialog @returns {string} */
function subjectOf(dialog) {
  const text = textOf([dialog], new Set(dom.query("button", dialog)));
  const pieces = text.replace(/^\d+ ?%$/gm, "%").split("\n");
  // Below a form's title, messages come and go.
  return pieces.slice(0, dom.query("input,textarea,select", dialog).length ? 1 : 5).join();
}

/** @param {Node} node @param {string} way @returns {string} what kind of thing is next to it */
function beside(node, way) {
  do node = dom.get(node, way);
  while (node && dom.nodeType(node) !== 1 && !(dom.nodeType(node) === 3 && node.data.trim()));
  return !node ? "" : dom.nodeType(node) === 1 ? kinds.shapeOf(node) : "text";
}

/** Siblings of one shape. Each fact is worked out once, and only for the rows asked about. */
class Group {
  /** @param {Element[]} members */
  constructor(members) {
    this.members = members;
    this.places = new Map();
    members.forEach((member, i) => this.places.set(member, i));
    this.texts = new Map();
    this.words = new Map();
    this.twins = new Map();
    this.marks = new Map();
    // The browser's own text is quick to get for 50,000 rows, and narrows the search for twins.
    const contentOf = (member) => members.length > 1 && dom.get(member, "textContent");
    /** By place: the members with the same content, if there are several. */
    this.alike = new Array(members.length);
    for (const same of kinds.grouped(members, contentOf).values()) {
      if (same.length > 1) for (const member of same) this.alike[this.places.get(member)] = same;
    }
  }

  text = (member) => once(this.texts, member, ownText);

  wordsOf = (text) => once(this.words, text, withoutDigits);

  /** In a grid with no row elements, a row's words stand between one member and the next. */
  textWithLeadIn = (member) => {
    const { members } = this;
    const repeats = (way, end, inner) => beside(end, way) === beside(inner, way);
    this.follows ??=
      repeats("nextSibling", members.at(-1), members[0]) &&
      !repeats("previousSibling", members[0], members[1]);
    const way = this.follows ? "nextSibling" : "previousSibling";
    const nodes = [member];
    // Before the first and after the last, the rest of the page begins.
    const most = this.follows && member === members.at(-1) ? 3 : 12;
    let node = dom.get(member, way);
    for (; node && !this.places.has(node) && nodes.length < most; node = dom.get(node, way)) {
      nodes.push(node);
    }
    return textOf(this.follows ? nodes : nodes.reverse());
  };

  /** @param {Element} member @param {Set<Element>} [without] @returns {Partial<Row>} */
  describe(member, without) {
    const place = this.places.get(member);
    const neighbours = [-2, -1, 1, 2].map((step) => this.members[place + step]).filter(Boolean);
    const alike = this.alike[place];
    let text = without ? textOf([member], without) : this.text(member);
    let twins = [member];
    if (alike) {
      const whole = this.textWithLeadIn(member);
      twins = once(this.twins, alike, () => kinds.grouped(alike, this.textWithLeadIn)).get(whole);
      if (!without) text = whole;
    }
    let twinMarks = null;
    if (twins.length > 1) {
      const tally = once(this.marks, twins, () => {
        const byValues = kinds.grouped(twins, (twin) => marks.ofTwin(twin).values);
        return new Map([...byValues].map(([values, holders]) => [values, holders.length]));
      });
      twinMarks = { ...marks.ofTwin(member), tally };
    }
    const texts = neighbours.map(this.text);
    const words = !without && this.wordsOf(this.text(member));
    const vague = !without && texts.some((other) => this.wordsOf(other) === words);
    const entry = vague || !texts.length ? marks.entry(member) : null;
    if (entry && vague) entry.others = neighbours.map((other) => marks.entry(other)?.words);
    const itemKey = without || twins.length > 1 ? null : marks.key(member, place);
    this.list ??= this.members.length > LONGEST_LIST ? null : this.members.map(this.text);
    const { list } = this;
    return {
      text,
      neighbours: texts,
      twins: twins.length,
      marks: twinMarks,
      place,
      list,
      itemKey,
      entry,
    };
  }
}

/** @param {Node} parent @returns {?Map<Element, () => Group>} for each child that has one */
function groupsIn(parent) {
  let found = null;
  for (const members of kinds.among(parent)) {
    let group;
    const lazily = () => (group ??= new Group(members));
    found ??= new Map();
    for (const member of members) found.set(member, lazily);
  }
  return found;
}

/** The page as it is at one moment. Make a new one after anything may have changed. */
export class Survey {
  /** @type {Map<Element, Spot>} */
  spots = new Map();
  /** @type {Map<Node, ?Map<Element, () => Group>>} by parent */
  groups = new Map();
  /** @type {Map<Row, {element: Element, group: Group}>} kept apart, so that rows pin no nodes */
  sources = new Map();
  outers = new Map();
  nearby = new Map();
  headings = new Headings(textOf);

  /** @param {Element} element @returns {Spot} */
  spot(element) {
    const path = [];
    let at = element;
    let spot = null;
    for (; at && !(spot = this.spots.get(at) ?? null); at = dom.above(at)) path.push(at);
    while ((at = path.pop())) {
      const tag = dom.tagOf(at);
      const parent = dom.parentNode(at);
      if (dom.nodeType(parent) !== 1) changes.inTree(parent);
      changes.inElement(at, tag);
      const isDialog = tag === "dialog" || dom.attr(at, "role")?.endsWith("dialog");
      const dialog = isDialog ? subjectOf(at) : (spot?.dialog ?? "");
      const heading = this.headings.over(at, spot?.heading ?? "", tag);
      const row = this.row(at, tag, spot?.row ?? null);
      spot = { node: new WeakRef(at), up: spot, row, dialog, heading };
      this.spots.set(at, spot);
    }
    return spot;
  }

  /** @param {Element} element @returns {Group | undefined} */
  group(element, tag) {
    if (!kinds.mayRepeat(element, tag)) return undefined;
    return once(this.groups, dom.parentNode(element), groupsIn)?.get(element)?.();
  }

  /** @param {Element} element @param {?Row} above @returns {?Row} */
  row(element, tag, above) {
    const group = this.group(element, tag);
    if (!group) return above;
    const certain = kinds.isItem(element);
    const outer = above && once(this.outers, group, () => this.around(group, certain, above));
    const row = Object.assign(group.describe(element), { certain, outer });
    row.key = digest(row.text + (outer?.key ?? ""));
    this.sources.set(row, { element, group });
    return row;
  }

  /** The outer row as a group sees it: a list's own items are no part of what holds the list. */
  around(inner, certain, above) {
    const recurs = (member) => above.neighbours.some((text) => text.includes(inner.text(member)));
    if (!certain && (above.certain || inner.members.slice(0, 5).some(recurs))) return above;
    const { element, group } = this.sources.get(above);
    // The first row of one of several `tbody`s is its title.
    const list = dom.tagOf(element) === "tbody" ? new Set(inner.members.slice(1)) : inner.places;
    const row = { ...above, ...group.describe(element, list), holdsList: true };
    row.key = digest(row.text + (row.outer?.key ?? ""));
    return row;
  }

  /** @param {Element} element @returns {{node: ?WeakRef<Element>, text: string}} the words by it */
  near(element) {
    const own = textOf([element]);
    let at = element;
    for (let steps = 0; steps < 4 && (at = dom.above(at)); steps++) {
      const text = once(this.nearby, at, () => textOf([at]));
      if (text !== own) return { node: this.spot(at).node, text };
    }
    return { node: null, text: "" };
  }
}

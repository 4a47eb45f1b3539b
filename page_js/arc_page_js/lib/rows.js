// Which item of a list an element belongs to. Lists reuse and replace their nodes, so an item is
// known by what it says and not by its node.

/**
 * @typedef {object} Row one of several like siblings
 * @property {string} text its pieces of text, one to a line
 * @property {string[]} neighbours the text of up to two siblings on each side
 * @property {number} place
 * @property {?string[]} list the text of every row of its group, if that is short
 * @property {?object} itemKey see `lib.marks.key`
 * @property {?object} entry `lib.marks.entry`, with `others` if its text has no words of its own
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
const ITEM_ROLE = /^(row|listitem|option|treeitem)$/;
const ITEM_CLASS = /(?:^|\s)((?:\S*[_-])?(?:row|item|card|entry))(?:\s|$)/;
// An article or a card that stands alone is as likely to be the whole page.
const ITEM_EVEN_ALONE = /[ _-](row|item|entry)$/;
const NO_ITEM = /^(td|th|ul|ol|table|tbody|thead|select|main|nav|body|html|slot)$/;
// These are items only if several have the same button.
const CELL = /^(td|th|tbody)$/;
const STATE_CLASS = /\S*(\d|active|select|current|odd|even|open|focus|hover|done|complete|is-)\S*/g;
const ACTION = "button,[role=button],a";
const LONGEST_LIST = 100;
const NO_GROUPS = new Map();

/** The shapes of which a parent has had several: its last row is still a row. */
const listed = new WeakMap();

/** @param {Map} memory @returns {any} what `make` gave for this key the first time */
function once(memory, key, make) {
  let value = memory.get(key);
  if (value === undefined) memory.set(key, (value = make(key)));
  return value;
}

/** @param {Iterable} items @param {Function} keyOf @returns {Map<any, any[]>} */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) once(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** @param {Element} element @returns {boolean} */
const isItem = (element, tag = lib.dom.tag(element)) =>
  tag === "tr" || tag === "li" || ITEM_ROLE.test(lib.dom.attr(element, "role") ?? "");

const standsAlone = (shape, element) => isItem(element) || ITEM_EVEN_ALONE.test(shape);

/** @param {Element} element @returns {string} the same for siblings made from one template */
function shapeOf(element) {
  const { dom } = lib;
  const tag = dom.tag(element);
  if (tag === "article" || isItem(element, tag)) return tag;
  const all = dom.attr(element, "class") ?? "";
  const classes = all && (ITEM_CLASS.exec(all)?.[1] ?? all.replace(STATE_CLASS, "").trim());
  const id = dom.attr(element, "id")?.replace(/[-_:].*|\w*\d.*/, "#") ?? "";
  const first = !classes && dom.get(element, "firstElementChild");
  return `${tag} ${classes || `${id} ${first ? dom.tag(first) : ""}`}`;
}

/** What a person types is no part of it. @param {Node[]} nodes @param {Set<Element>} [without] */
function textOf(nodes, without) {
  const { dom } = lib;
  let text = "";
  let visited = 0;
  const add = (piece) => {
    if (piece && (piece = piece.trim())) text += lib.oneLine(piece.slice(0, MOST_CHARS)) + "\n";
  };
  const visitor = {
    done: () => text.length > MOST_CHARS || visited > MOST_NODES,
    text: (node) => add(node.data),
    enter(element) {
      if (without?.has(element)) return false;
      visited++;
      const tag = dom.tag(element);
      add(dom.attr(element, tag === "img" ? "alt" : "aria-label"));
      if (tag === "select" || tag === "textarea" || lib.neverShown(tag)) return false;
      return !lib.isEditor(element);
    },
  };
  for (const node of nodes) dom.walk(node, visitor);
  return text;
}

/** One dialog asks about item after item. @param {Element} dialog @returns {string} */
function subjectOf(dialog) {
  const text = textOf([dialog], new Set(lib.dom.query("button", dialog)));
  const pieces = text.replace(/^\d+ ?%$/gm, "%").split("\n");
  // Below a form's title, messages come and go.
  return pieces.slice(0, lib.dom.query("input,textarea,select", dialog).length ? 1 : 5).join();
}

/** Rows with a class or an id each still have the same button. @returns {string} */
function actionOf(element) {
  const control = lib.dom.call(element, "querySelector", ACTION);
  const name = control && (lib.dom.attr(control, "aria-label") ?? control.textContent);
  const word = name && /\p{L}+|[^\s\d]/u.exec(name)?.[0];
  return word ? `${lib.dom.tag(element)} > ${word}` : "";
}

/** @param {Element[]} children @returns {Array<[string, Element[]]>} the later has the last word */
function kindsOf(children) {
  const shapes = grouped(children, shapeOf);
  const cells = CELL.test(lib.dom.tag(children.at(-1)));
  const kinds = [...shapes].filter(([, [first]]) => !NO_ITEM.test(lib.dom.tag(first)));
  if (shapes.size === 1 && !cells) return kinds;
  for (const [action, members] of grouped(children, actionOf)) {
    const known = !cells && members.length > 1 && grouped(members, shapeOf).size === 1;
    if (action && !known) kinds.push([action, members]);
  }
  return kinds;
}

/** Cells are items only where several have an action. @param {Node} row @returns {boolean} */
const hasPlainCells = (row) =>
  row.localName === "tr" &&
  !listed.has(row) &&
  !row.querySelector(":scope > :not(td,th)") &&
  row.querySelectorAll(ACTION).length < 2;

/** @param {Node} node @param {string} way @returns {string} what kind of thing is next to it */
function beside(node, way) {
  const { dom } = lib;
  do node = dom.get(node, way);
  while (node && dom.type(node) !== 1 && !(dom.type(node) === 3 && node.data.trim()));
  return !node ? "" : dom.type(node) === 1 ? shapeOf(node) : "text";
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
    const contentOf = (member) => members.length > 1 && lib.dom.get(member, "textContent");
    this.contents = members.map(contentOf);
    this.alike = grouped(members, (member) => this.contents[this.places.get(member)]);
  }

  text = (member) => once(this.texts, member, () => textOf([member]));

  wordsOf = (text) => once(this.words, text, () => text.replace(/\d+/g, ""));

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
    let node = lib.dom.get(member, way);
    for (; node && !this.places.has(node) && nodes.length < most; node = lib.dom.get(node, way)) {
      nodes.push(node);
    }
    return textOf(this.follows ? nodes : nodes.reverse());
  };

  /** @param {Element} member @param {Set<Element>} [without] @returns {Partial<Row>} */
  describe(member, without) {
    const place = this.places.get(member);
    const neighbours = [-2, -1, 1, 2].map((step) => this.members[place + step]).filter(Boolean);
    const alike = this.alike.get(this.contents[place]);
    let text = without ? textOf([member], without) : this.text(member);
    let twins = alike;
    if (alike.length > 1) {
      const whole = this.textWithLeadIn(member);
      twins = once(this.twins, alike, () => grouped(alike, this.textWithLeadIn)).get(whole);
      if (!without) text = whole;
    }
    let marks = null;
    if (twins.length > 1) {
      const tally = once(this.marks, twins, () => {
        const byValues = grouped(twins, (twin) => lib.marks.ofTwin(twin).values);
        return new Map([...byValues].map(([values, holders]) => [values, holders.length]));
      });
      marks = { ...lib.marks.ofTwin(member), tally };
    }
    const texts = neighbours.map(this.text);
    const words = !without && this.wordsOf(this.text(member));
    const vague = !without && texts.some((other) => this.wordsOf(other) === words);
    const entry = vague || !texts.length ? lib.marks.entry(member) : null;
    if (entry && vague) entry.others = neighbours.map((other) => lib.marks.entry(other)?.words);
    const itemKey = without || twins.length > 1 ? null : lib.marks.key(member, place);
    this.list ??= this.members.length > LONGEST_LIST ? null : this.members.map(this.text);
    const { list } = this;
    return { text, neighbours: texts, twins: twins.length, marks, place, list, itemKey, entry };
  }
}

/** The page as it is at one moment. Make a new one after anything may have changed. */
lib.Survey = class {
  /** @type {Map<Element, Spot>} */
  spots = new Map();
  /** @type {Map<Node, Map<Element, Group>>} the group of each child that has one, by parent */
  groups = new Map();
  /** @type {Map<Row, {element: Element, group: Group}>} kept apart, so that rows pin no nodes */
  sources = new Map();
  outers = new Map();
  nearby = new Map();
  headings = new lib.Headings(textOf);

  /** @param {Element} element @returns {Spot} */
  spot(element) {
    const { dom } = lib;
    const path = [];
    let at = element;
    for (; at && !this.spots.has(at); at = dom.above(at)) path.push(at);
    let spot = this.spots.get(at) ?? null;
    while ((at = path.pop())) {
      const isDialog = dom.tag(at) === "dialog" || dom.attr(at, "role")?.endsWith("dialog");
      const dialog = isDialog ? subjectOf(at) : (spot?.dialog ?? "");
      const heading = this.headings.over(at, spot?.heading ?? "");
      const row = this.row(at, spot?.row ?? null);
      spot = { node: new WeakRef(at), up: spot, row, dialog, heading };
      this.spots.set(at, spot);
    }
    return spot;
  }

  /** @param {Element} element @returns {Group | undefined} */
  group(element) {
    const { dom } = lib;
    const tag = dom.tag(element);
    if (NO_ITEM.test(tag) && !CELL.test(tag)) return undefined;
    // A table's header is no item, and its text changes with every sort.
    if (tag === "tr" && element.parentElement?.localName === "thead") return undefined;
    const groups = once(this.groups, dom.parentNode(element), (parent) => {
      if (CELL.test(tag) && hasPlainCells(parent)) return NO_GROUPS;
      const found = new Map();
      const children = dom.childNodes(parent).filter((child) => dom.type(child) === 1);
      for (const [shape, members] of kindsOf(children)) {
        if (members.length > 1) once(listed, parent, () => new Set()).add(shape);
        const repeats = listed.get(parent)?.has(shape);
        if (!repeats && (shape.includes(" > ") || !standsAlone(shape, members[0]))) continue;
        let group;
        const lazily = () => (group ??= new Group(members));
        for (const member of members) found.set(member, lazily);
      }
      return found;
    });
    return groups.get(element)?.();
  }

  /** @param {Element} element @param {?Row} above @returns {?Row} */
  row(element, above) {
    const group = this.group(element);
    if (!group) return above;
    const certain = isItem(element);
    const outer = above && once(this.outers, group, () => this.around(group, certain, above));
    const row = Object.assign(group.describe(element), { certain, outer });
    row.key = lib.digest(row.text + (outer?.key ?? ""));
    this.sources.set(row, { element, group });
    return row;
  }

  /** The outer row as a group sees it: a list's own items are no part of what holds the list. */
  around(inner, certain, above) {
    const recurs = (member) => above.neighbours.some((text) => text.includes(inner.text(member)));
    if (!certain && (above.certain || inner.members.slice(0, 5).some(recurs))) return above;
    const { element, group } = this.sources.get(above);
    // The first row of one of several `tbody`s is its title.
    const list = lib.dom.tag(element) === "tbody" ? new Set(inner.members.slice(1)) : inner.places;
    const row = { ...above, ...group.describe(element, list), holdsList: true };
    row.key = lib.digest(row.text + (row.outer?.key ?? ""));
    return row;
  }

  /** @param {Element} element @returns {{node: ?WeakRef<Element>, text: string}} the words by it */
  near(element) {
    const own = textOf([element]);
    let at = element;
    for (let steps = 0; steps < 4 && (at = lib.dom.above(at)); steps++) {
      const text = once(this.nearby, at, () => textOf([at]));
      if (text !== own) return { node: this.spot(at).node, text };
    }
    return { node: null, text: "" };
  }
};

// Which item of a list an element belongs to. Lists reuse and replace their nodes, so an item is
// known by what it says and not by its node.

/**
 * @typedef {object} Row one of several like siblings
 * @property {string} text its pieces of text, one to a line
 * @property {string[]} neighbours the text of up to two siblings on each side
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
 */

const MOST_CHARS = 1000;
const MOST_NODES = 400;
const ITEM_ROLE = /^(row|listitem|option|treeitem)$/;
const ITEM_CLASS = /(?:^|\s)((?:\S*[_-])?(?:row|item|card|entry))(?:\s|$)/;
// An article or a card that stands alone is as likely to be the whole page.
const ITEM_EVEN_ALONE = /[ _-](row|item|entry)$/;
const NO_ITEM = /^(td|th|ul|ol|table|tbody|thead|select|main|nav|body|html|slot)$/;
const STATE_CLASS = /\S*(\d|active|select|current|odd|even|open|focus|hover|done|complete|is-)\S*/g;
const KEY_ATTRIBUTE = /^(id|href|data-(.*[-_])?(id|key|uuid))$/;

/** The shapes of which a parent has had several: its last row is still a row. */
const listed = new WeakMap();

/** @param {string} text @returns {string} 64 bits of it */
function digest(text) {
  let [a, b] = [0x811c9dc5, text.length];
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
    b = Math.imul(b ^ text.charCodeAt(i), 0x5bd1e995) ^ (b >>> 15);
  }
  return `${a}.${b}`;
}
lib.digest = digest;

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
  const pieces = textOf([dialog], new Set(lib.dom.query("button", dialog))).split("\n");
  // Below a form's title, messages come and go.
  return pieces.slice(0, lib.dom.query("input,textarea,select", dialog).length ? 1 : 5).join();
}

/** @param {Element} row @returns {{keys: string, values: string}} */
function marksOf(row) {
  const { dom } = lib;
  const keys = dom.attrNames(row).filter((name) => KEY_ATTRIBUTE.test(name));
  const inner = [row, ...dom.query("input,textarea,select,a,img", row).slice(0, 20)];
  const fields = inner.filter((element) => /^(input|textarea|select)$/.test(dom.tag(element)));
  const addresses = inner.map((element) => dom.attr(element, "href") ?? dom.attr(element, "src"));
  return {
    keys: digest([keys.map((name) => dom.attr(row, name)), addresses].join()),
    values: digest(fields.map((field) => [field.value, field.checked]).join()),
  };
}

/** Siblings of one shape. Each fact is worked out once, and only for the rows asked about. */
class Group {
  /** @param {Element[]} members */
  constructor(members) {
    this.members = members;
    this.places = new Map(members.map((member, i) => [member, i]));
    this.texts = new Map();
    this.twins = new Map();
    this.marks = new Map();
    // The browser's own text is quick to get for 50,000 rows, and narrows the search for twins.
    this.alike = grouped(members, (member) => lib.dom.get(member, "textContent"));
  }

  text = (member) => once(this.texts, member, () => textOf([member]));

  /** In a grid with no row elements, a row's words stand between one member and the next. */
  textWithLeadIn = (member) => {
    const nodes = [member];
    let node = lib.dom.get(member, "previousSibling");
    while (node && !this.places.has(node) && nodes.length < 12) {
      nodes.unshift(node);
      node = lib.dom.get(node, "previousSibling");
    }
    return textOf(nodes);
  };

  /** @param {Element} member @param {Set<Element>} [without] @returns {Partial<Row>} */
  describe(member, without) {
    const place = this.places.get(member);
    const neighbours = [-2, -1, 1, 2].flatMap((step) => this.members[place + step] ?? []);
    const alike = this.alike.get(lib.dom.get(member, "textContent"));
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
        const byValues = grouped(twins, (twin) => marksOf(twin).values);
        return new Map([...byValues].map(([values, holders]) => [values, holders.length]));
      });
      marks = { ...marksOf(member), tally };
    }
    return { text, neighbours: neighbours.map(this.text), twins: twins.length, marks };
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
      spot = { node: new WeakRef(at), up: spot, row: this.row(at, spot?.row ?? null), dialog };
      this.spots.set(at, spot);
    }
    return spot;
  }

  /** @param {Element} element @returns {Group | undefined} */
  group(element) {
    const { dom } = lib;
    if (NO_ITEM.test(dom.tag(element))) return undefined;
    const groups = once(this.groups, dom.get(element, "parentNode"), (parent) => {
      const found = new Map();
      const children = dom.childNodes(parent).filter((child) => dom.type(child) === 1);
      for (const [shape, members] of grouped(children, shapeOf)) {
        if (members.length > 1) once(listed, parent, () => new Set()).add(shape);
        const repeats = listed.get(parent)?.has(shape);
        if (!repeats && !isItem(members[0]) && !ITEM_EVEN_ALONE.test(shape)) continue;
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
    const row = { ...group.describe(element), certain, outer };
    row.key = digest(row.text + (outer?.key ?? ""));
    this.sources.set(row, { element, group });
    return row;
  }

  /** The outer row as a group sees it: a list's own items are no part of what holds the list. */
  around(inner, certain, above) {
    const recurs = (member) => above.neighbours.some((text) => text.includes(inner.text(member)));
    if (!certain && (above.certain || inner.members.slice(0, 5).some(recurs))) return above;
    const { element, group } = this.sources.get(above);
    const row = { ...above, ...group.describe(element, inner.places), holdsList: true };
    row.key = digest(row.text + (row.outer?.key ?? ""));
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

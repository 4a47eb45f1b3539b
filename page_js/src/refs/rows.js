// Which siblings are the rows of a list, and whether two rows are of the same item. Lists reuse and
// replace their nodes, so an item is known by what it says.

import * as dom from "../dom/dom.js";
import { FIELD, NEAR_ROWS, sameText, TYPED, UNREAD } from "./outline.js";
import { CONTROL, KEY, LINK, PICTURE, TICK } from "./outline.js";

/**
 * @import {Block, Piece} from "./outline.js"
 *
 * Like siblings: `marked` as rows, or with a control that `repeats`, or else only of one shape.
 * @typedef {{members: Block[], marked: boolean, repeats: boolean, lists: List[]}} Kind
 *
 * These hold no node, and outlive their outline. `counts` is of each text and key, and `lowestKey`
 * is NaN unless the keys are consecutive numbers. A script places the rows of a `virtual` list.
 * @typedef {{rows: Row[], counts: Map<string, number>, firm: boolean, virtual: boolean,
 *   lowestKey: number, ticks: number, typed: boolean, pairings: WeakMap<List, Pairing>}} List
 * @typedef {{pieces: Piece[], text: string, key: string, look: string, ticks: number,
 *   ownKey: boolean, index: number, list: List, cells?: Map<string, string>[]}} Row
 *
 * The new row of each old one's name, and whether others `ticked` wherever this one changed.
 * @typedef {{heirs: Map<Row, Row>, ticking: boolean, ticked: (row: Row) => boolean}} Pairing
 */

const ROW = /^(tr|li|article|row|listitem|option|treeitem)$/;
const NO_ROW = /^(main|nav|\w*dialog|body|thead|i?frame|h\d)$/;
const PLACED = "[aria-rowindex],[aria-posinset],[data-index],[style*=translate],[style*='top:']";
const LETTER = /\p{L}/u;
const MOST_COLUMNS = 200;
/** A column of all that has no number in it, for rows that no one column tells apart. */
const ALL_WORDS = "* 0";

/** The tag of the rows that a parent has had: the last one left is still a row. */
const listed = /** @type {WeakMap<Element, string>} */ (new WeakMap());
const kinds = /** @type {WeakMap<Block, Map<Block, [Kind, number]>>} */ (new WeakMap());

/** @template K, V @param {{get(key: K): V | undefined, set(key: K, value: V): unknown}} memory
 * @param {K} key @param {() => V} make @returns {V} what `make` gave for this key the first time */
export function once(memory, key, make) {
  let value = memory.get(key);
  if (value === undefined) memory.set(key, (value = make()));
  return value;
}

const marksOf = (/** @type {{marks: string[]}} */ { marks }, /** @type {string} */ kind) =>
  marks.filter((mark) => mark[0] === kind);
const isMarked = (/** @type {Block} */ { tag, role, up }) =>
  (ROW.test(role) || ROW.test(tag)) && up?.tag !== "thead";
export const textOf = (/** @type {Piece[]} */ pieces) => pieces.map((p) => p.value).join(" ");
export const piecesOf = (/** @type {Block} */ { pieces, from, to }) => pieces.slice(from, to);

/** @param {Block[]} kids @param {(kid: Block) => unknown[]} traits @returns those that share one */
function sharing(kids, traits) {
  const holders = new Map();
  const all = kids.map(traits);
  all.forEach((own, i) =>
    own.forEach((trait) => holders.set(trait, (holders.get(trait) ?? i) === i && i)),
  );
  return kids.filter((_, i) => all[i].some((trait) => trait && holders.get(trait) === false));
}

/** Not the lines of a form, nor a toolbar, unless it reads "Delete a", "Delete b". */
function runsOn(/** @type {Block} */ one, /** @type {Block | undefined} */ next) {
  if (
    one.shape !== next?.shape ||
    one.from === one.to ||
    one.to !== next.from ||
    /^t[dh]$/.test(one.tag)
  )
    return false;
  if (piecesOf(one).some(({ flags }) => flags & FIELD)) return false;
  const [a, b] = [one, next].map(({ pieces, from }) => pieces[from]?.text ?? "");
  return one.to - one.from > 1 || a.slice(0, 2) === b.slice(0, 2) || a.slice(-2) === b.slice(-2);
}

/** @param {Block} parent */
function kindsIn({ element, kids: all }) {
  const found = new Map();
  /** @param {Block[]} members */
  const add = (members, repeats = false) => {
    const kind = { members, repeats, marked: members.some(isMarked), lists: [] };
    members.forEach((member, index) => found.has(member) || found.set(member, [kind, index]));
  };
  const possible = all.filter(({ tag, role }) => !NO_ROW.test(role || tag));
  for (const [tag, kids] of Map.groupBy(possible, ({ tag }) => tag)) {
    let rows =
      listed.get(element) === tag && !kids[1]
        ? kids
        : sharing(kids, (kid) => marksOf(kid, CONTROL));
    // Two unlike parts of a layout may each have a button of one name.
    const looks = (/** @type {Block} */ kid) => [
      kid.shape,
      isMarked(kid),
      dom.attr(kid.element, "class"),
    ];
    if (rows[1] && !sharing(rows, looks).length) rows = [];
    if (rows.length) listed.set(element, tag);
    add(rows, true);
    if (rows.length === kids.length) continue;
    add(kids.filter(isMarked));
    for (let start = 0, i = 1; i <= kids.length; i++) {
      if (runsOn(kids[i - 1], kids[i])) continue;
      if (i - start > 1) add(kids.slice(start, i));
      start = i;
    }
  }
  return found;
}

/** @param {Block} block @returns {[Kind, number] | []} with its index, if it is a row */
export function kindOf(block) {
  const { up } = block;
  if (!up || up.flags & UNREAD || !(up.kids[1] || isMarked(block) || listed.has(up.element)))
    return [];
  return once(kinds, up, () => kindsIn(up)).get(block) ?? [];
}

/** Whether it has a repeated control and something to say besides. @param {Block} block */
export const isItem = (block) => block.to - block.from > 1 && !!kindOf(block)[0]?.repeats;

/** @param {Block} row @returns {Piece[]} its text, less that of the items inside it */
function withoutItems(row) {
  const items = new Set();
  const open = new Set([row]);
  for (const { kids } of open) {
    for (const kid of kids) {
      if (isItem(kid)) piecesOf(kid).forEach((piece) => items.add(piece));
      else if (kid.to - kid.from > 1) open.add(kid);
    }
  }
  return piecesOf(row).filter((piece) => !items.has(piece));
}

/** @param {Array<string | undefined>} texts @returns {number} NaN unless they are consecutive */
function lowestOfRun(texts) {
  const numbers = texts.map(Number).sort((a, b) => a - b);
  return numbers.every((number, i) => number === numbers[0] + i) ? numbers[0] : NaN;
}

/** @param {Row[]} rows @returns {number} the lowest key if they count the rows off, or else NaN */
function lowestKeyOf(rows) {
  const numbers = rows.map(({ key }) => key.match(/\d+/g) ?? []);
  const varying = numbers[0].findLastIndex((number, i) => number !== numbers[1]?.[i]);
  const run = numbers.map((each) => +each[varying]);
  const step = run[1] - run[0];
  const inSteps = step > 1 && run[0] <= step && run.every((key, i) => key === run[0] + i * step);
  return inSteps && !(run[0] % step) ? 0 : lowestOfRun(run.map(String));
}

/** Whether each comes after a caption of its own, as a `dd` does. @param {Block[]} members */
function captioned(members) {
  const [all, kids] = [new Set(members), members[0].up?.kids ?? []];
  const before = kids.flatMap((kid, i) => (all.has(kid) ? [kids[i - 1]] : []));
  return before.every(
    (kid) => kid && !all.has(kid) && kid.shape === before[0].shape && !NO_ROW.test(kid.tag),
  );
}

/** @param {Kind} kind @param {boolean} holdsItems @returns {List} */
function listOf({ members, marked, repeats }, holdsItems) {
  const [first, second] = members;
  const [firm, virtual] = [marked || repeats, dom.matches(first.element, PLACED)];
  /** @type {List} */
  // prettier-ignore
  const list = {
    rows: [], counts: new Map(), firm, virtual, lowestKey: NaN, ticks: 0, typed: false,
    pairings: new WeakMap(),
  };
  // In a grid with no row elements, a row's words stand before its control, or after it.
  const bare = second && textOf(piecesOf(first)) === textOf(piecesOf(second));
  const gap = bare || (second && captioned(members)) ? second.from - first.to : 0;
  const leads = gap && first.from - Number(first.up?.from) >= gap;
  const after = Number(first.up?.to) - members[members.length - 1].to;
  const trails = gap && bare && (!leads || after >= gap);
  list.rows = members.map((member, index) => {
    const from = leads ? (members[index - 1]?.to ?? member.from - gap) : member.from;
    const to = trails ? (members[index + 1]?.from ?? member.to + gap) : member.to;
    const pieces = holdsItems ? withoutItems(member) : member.pieces.slice(from, to);
    const keys = marksOf(member, KEY);
    // Its own ids come first among its marks.
    const own =
      keys.length - member.kids.flatMap((kid) => (keys[0] ? marksOf(kid, KEY) : [])).length;
    const inner = holdsItems ? [] : keys[0] || !firm ? keys : marksOf(member, LINK);
    const [text, key] = [textOf(pieces), `${own > 0 ? keys.slice(0, own) : inner}`];
    const ticks = marksOf(member, TICK).length;
    for (const each of [text, `\0${key}`]) list.counts.set(each, (list.counts.get(each) ?? 0) + 1);
    list.ticks += ticks;
    list.typed ||= pieces.some(({ flags }) => flags & TYPED);
    const look = `${dom.attr(member.element, "id")}${marksOf(member, PICTURE)}`;
    return { pieces, text, key, ownKey: own > 0, look, ticks, index, list };
  });
  if (list.rows[0].key) list.lowestKey = lowestKeyOf(list.rows);
  return list;
}

/** @param {Block} block one that has a kind @returns {Row} */
export function rowOf(block, holdsItems = false) {
  const [kind, index] = /** @type {[Kind, number]} */ (kindOf(block));
  return (kind.lists[+holdsItems] ??= listOf(kind, holdsItems)).rows[index];
}

/** Whether it has a key that is not its position. @param {Row} row */
const hasKey = ({ key, list }) => !!key && !(list.lowestKey <= (list.virtual ? Infinity : 1));

/** Whether that key also tells it from its siblings. @param {Row} row */
export const isKeyed = (row) =>
  hasKey(row) &&
  (row.list.firm || /\d/.test(row.key)) &&
  !!row.list.rows[1] &&
  row.list.counts.get(`\0${row.key}`) === 1;

/**
 * @param {Row} row @param {boolean} alike whether all rows have the same slots, and need no classes
 * @returns {Map<string, string>} by piece and part; the odd parts are numbers
 */
function cellsOf(row, alike) {
  if (row.cells?.[+alike]) return row.cells[+alike];
  const cells = ((row.cells ??= [])[+alike] = new Map());
  for (const piece of row.pieces) {
    let place = alike ? piece.slot : piece.place;
    while (cells.has(`${place} 0`)) place += "+";
    const parts = piece.value.split(/(\p{Nd}+(?:[.,:]\p{Nd}+)*)/u);
    parts.forEach((text, part) => cells.set(`${place} ${part}`, text));
  }
  return cells;
}

/**
 * Pair two lists' rows by the column that tells most of them apart, and see what else has changed.
 * @param {List} was @param {List} now @returns {Pairing}
 */
function pair(was, now) {
  const all = [...was.rows, ...now.rows];
  const alike = new Set(all.map(({ pieces }) => `${pieces.map(({ slot }) => slot)}`)).size === 1;
  const at = (/** @type {Row} */ row, /** @type {string} */ place) =>
    place === ALL_WORDS
      ? textOf(row.pieces.filter(({ value }) => !/\p{Nd}/u.test(value)))
      : (cellsOf(row, alike).get(place) ?? "");
  const places = [...new Set(all.flatMap((row) => [...cellsOf(row, alike).keys()]))];
  // Rows that are numbered from one to the next are not named by those numbers.
  const numbers = was.rows.map((row) =>
    LETTER.test(at(row, places[0])) ? undefined : at(row, places[1]),
  );
  if (lowestOfRun(numbers) < (was.virtual ? Infinity : 100)) places.splice(1, 1);
  const columns = [...places.slice(0, MOST_COLUMNS), ALL_WORDS].map((place) => {
    const [before, after] = [was, now].map(({ rows }) =>
      Map.groupBy(rows, (row) => at(row, place)),
    );
    const pairs = new Map();
    for (const [text, [row, twin]] of before) {
      if (text && !twin && after.get(text)?.length === 1) pairs.set(row, after.get(text)?.[0]);
    }
    const [piece, part] = place.split(" ");
    return { place, piece, part: +part, before, after, pairs, changed: new Set() };
  });
  const name = columns.reduce(
    (best, each) => (each.pairs.size > best.pairs.size ? each : best),
    columns[0],
  );
  columns.pop();
  const most =
    !places[MOST_COLUMNS] && name?.pairs.size * 2 >= Math.min(was.rows.length, now.rows.length);
  const heirs = most ? name.pairs : new Map();
  for (const { place, changed } of columns) {
    for (const [old, fresh] of heirs) if (at(old, place) !== at(fresh, place)) changed.add(old);
  }
  /** @param {Row} old @param {typeof name} column in which it has changed @param {number} order */
  function ticks(old, { place, piece, part, before, after, pairs, changed }, order) {
    const fresh = heirs.get(old);
    // If this column pairs the rows as well, but otherwise, either may be the one that changed.
    // And in the like blocks of a layout, a caption stays while its number names another item.
    if (pairs.size === heirs.size || (piece === name.piece && !was.firm)) return false;
    // What names a row comes first, or is a long number but no clock's, or is more than a unit.
    const leads = name.place !== ALL_WORDS && columns.indexOf(name) < order;
    const named = name.part % 2 ? /^[^:]{4,}$/ : name.part ? /\S \S+ \S/ : LETTER;
    if (!leads && !(named.test(at(old, name.place)) && !/\d{4}/.test(at(old, place)))) return false;
    const others = columns.some(
      (column) => column.piece === piece && column.changed.size > +column.changed.has(old),
    );
    // "59s" turns into "1m 0s".
    const carried = piece !== name.piece && !at(old, `${piece} 3`) && !!at(fresh, `${piece} 3`);
    if (part % 2) return changed.size > 1 || (carried && others);
    // Words may change that other rows have too, or that stand where other rows have a number.
    const shared = before.get(at(old, place))?.[1] || after.get(at(fresh, place))?.[1];
    const sign = !LETTER.test(at(old, place) + at(fresh, place));
    const unit = part || sign || !at(old, `${piece} 1`) || !at(fresh, `${piece} 1`);
    return others && (shared || (leads && unit && places.includes(`${piece} 1`)));
  }
  return {
    heirs,
    ticking: columns.some(({ changed }) => changed.size > 1),
    ticked: (row) =>
      columns.every((column, order) => !column.changed.has(row) || ticks(row, column, order)),
  };
}

/**
 * @param {Row} was @param {Row} now @param {boolean} sameNode
 * @returns {number} 2 if all is the same, 1 if the item is though its text has changed, or else 0
 */
export function sameRow(was, now, sameNode) {
  const [old, fresh] = [was.list, now.list];
  const pairing = () => once(old.pairings, fresh, () => pair(old, fresh));
  const paired = () => pairing().heirs.get(was) === now;
  const stays = (/** @type {Row} */ row) => row === was || row.text === fresh.rows[row.index]?.text;
  if (was.key !== now.key && hasKey(was) && hasKey(now)) return 0;
  // Buttons come and go, and values are typed, but not so that it reads as another row did.
  const same =
    was.text === now.text ||
    (sameNode && (fresh.typed || !old.counts.has(now.text)) && sameText(was.pieces, now.pieces));
  if (was.key === now.key && isKeyed(was) && fresh.counts.get(`\0${now.key}`) === 1) {
    if (same && !old.lowestKey) return 2;
    // Consecutive keys may be positions after all, and those of a row's parts may be their own.
    const sure = !old.lowestKey && (was.ownKey || (was.key[0] === LINK && /\d/.test(was.key)));
    const moved = [was, now].some(
      ({ text }) => old.counts.get(text) === 1 && fresh.counts.get(text) === 1,
    );
    const alone = () => (!old.lowestKey || old.rows[was.index + 1]) && old.rows.every(stays);
    // Keys that stay while every row becomes another are positions, however they are spelt.
    const found = (/** @type {Row} */ row) =>
      row !== was && (fresh.counts.has(row.text) || pairing().heirs.has(row));
    if (!same && (paired() || (!moved && ((sure && old.rows.some(found)) || alone())))) return 1;
  }
  const twins = Number(old.counts.get(was.text));
  if (twins > 1) {
    const typedIn = fresh.typed && fresh.rows.length >= old.rows.length;
    const allThere = typedIn || Number(fresh.counts.get(now.text)) >= twins;
    // Boxes that are ticked as before, but in other rows, have moved.
    const moved = was.ticks !== now.ticks && old.ticks === fresh.ticks;
    return same && sameNode && allThere && was.look === now.look && !moved ? 2 : 0;
  }
  if (!same) return +(paired() && pairing().ticked(was));
  if (sameNode) return 2;
  // Rows that were not read may say the same, and so may a neighbour whose age has ticked.
  const unsure =
    old.rows[NEAR_ROWS] && old.rows[was.index - 1]?.text !== fresh.rows[now.index - 1]?.text;
  return unsure || (pairing().ticking && !paired()) ? 0 : 2;
}

// @ts-nocheck
// The part of a text that says which item it is about, without the part that comes and goes.

const STATUSES =
  "on|off|new|open|closed|pending|queued|running|loading|saving|saved|ready|done|completed?|" +
  "failed|draft|sent|read|unread|paid|unpaid|overdue|approved|rejected|shipped|active|inactive|" +
  "starred|pinned|archived|liked|selected|added|available|sold|booked|cancell?ed|" +
  "enabled|disabled|online|offline|in (progress|review|stock)|out of stock|just now";
// A whole piece that is a status, an age, a count of something, a price or a share.
const PASSING = new RegExp(
  `^(${STATUSES}|.{0,30} ago|[\\d.,]+k? \\p{Ll}+|` +
    "[-+]?\\p{Sc} ?[\\d.,]+|[-+]?[\\d.,]+ ?[%\\p{Sc}])[.…]*$",
  "u",
);
const COUNT = / ?\(\d+\)/g;
const QUANTITY = /^\d{1,2}$/;
const PLACE = /^#?(\d+)[.)]?\n/;
// In a heading, any other number is taken for a counter.
const ITEM_NUMBER = /(#|\b(no\.?|invoice|order|ticket|issue|item|case|message) |\p{L}-)\d+/giu;
const BESIDE_WORDS = /(\d+ \p{Ll}+|\P{L})+/gu;
const MOVES_ON = /\b(next|prev|previous|back|continue|skip|more|close|today)\b|^[<>‹›«»←→]+$/i;

export const isPassing = (piece) =>
  PASSING.test(piece.replace(/^./, (first) => first.toLowerCase()));
const gistOf = (text) =>
  text
    .replace(COUNT, "")
    .split("\n")
    .filter((piece, place) => piece && !isPassing(piece) && !(place && QUANTITY.test(piece)))
    .join("\n");

/** @type {WeakMap<string[], string[]>} */
const gistsByList = new WeakMap();

/** @param {string[]} texts those of a list's rows @returns {string[]} */
function unnumbered(texts) {
  const numbered = texts.every((text, place) => Number(PLACE.exec(text)?.[1]) === place + 1);
  return numbered ? texts.map((text) => text.replace(PLACE, "")) : texts;
}

/** @param {string[]} texts @returns {string[]} */
function gistsOf(texts) {
  if (!gistsByList.has(texts)) gistsByList.set(texts, unnumbered(texts).map(gistOf));
  return gistsByList.get(texts);
}

/** @param {string} heading @returns {string} */
const subjectOf = (heading) =>
  `${heading.match(ITEM_NUMBER) ?? ""} ${gistOf(heading).replace(BESIDE_WORDS, " ")}`.trim();

/** @param {string} text @returns {boolean} as "Pay invoice 17" does */
export const numbersAnItem = (text) => text.search(ITEM_NUMBER) >= 0;

/** @param {Row} was @param {Row} now @returns {boolean} whether most of a list is still there */
export function sameList(was, now) {
  if (!was.list || !now.list) return was.neighbours.some((text) => now.neighbours.includes(text));
  const present = new Set(gistsOf(now.list));
  const others = gistsOf(was.list).filter((_, place) => place !== was.place);
  return others.filter((gist) => present.has(gist)).length * 2 >= Math.max(1, others.length);
}

/** @param {Row} was @param {Row} now @returns {boolean} whether each alone has the same gist */
export function sameRow(was, now) {
  if (was.holdsList) return gistOf(was.text) === gistOf(now.text) && !!gistOf(was.text);
  if (!was.list || !now.list) return false;
  const [before, after] = [gistsOf(was.list), gistsOf(now.list)];
  const gist = before[was.place];
  const alone = (gists) => gists.indexOf(gist) === gists.lastIndexOf(gist);
  if (!gist || gist !== after[now.place] || !alone(before) || !alone(after)) return false;
  // If it alone changed, and moved too, it went and a namesake came.
  const present = unnumbered(now.list);
  const changed = unnumbered(was.list).map((text) => !present.includes(text));
  const replaced = changed[was.place] && changed.filter(Boolean).length === 1;
  return !(replaced && was.place !== now.place) && sameList(was, now);
}

/** A heading may grow, as "Hello" does to "Hello Al". @returns {boolean} */
export const sameSubject = (was, now) =>
  was === now || !subjectOf(was) || `${subjectOf(now)} `.startsWith(`${subjectOf(was)} `);

/** @param {string} name @returns {boolean} whether such a control is there to change the item */
export const movesOn = (name) => MOVES_ON.test(name);

// A guess at what a control with no name is for, from what its makers called its parts.

import { appearanceOf } from "../dom/appearance.js";
import * as dom from "../dom/dom.js";
import { isRendered } from "../dom/elements.js";
import { accessibleName } from "../dom/names.js";
import { publicAttributes } from "../dom/secrets.js";
import { oneLine, truncate } from "../dom/text.js";
import { Wording, readableText, spelt } from "../dom/wording.js";

const MOST_PARTS = 12;
const LONGEST = 60;
const FIELDS =
  "input:not([type=button],[type=submit],[type=image]),select,textarea," +
  "[role=textbox],[contenteditable=true],[contenteditable='']";
const TOOLTIP = /(tooltip|tip|title|tippy|balloon|label)(-?(content|text))?$|^alt$/;
const ICON_NAME = /^(data-)?(icon|svgicon|lucide|feather)(-name)?$/;
const TEST_ID = /^data-(test|qa|cy|e2e|automation|action|command|tool|cmd)(-?id)?$/;
const ICON_CLASS = /icon|^(fa|bi|mdi|lucide|feather|ti|ri|ph|pi|bx|la|ion|i|ico|glyph)[-_]/i;
// What styles an icon or a button, and does not tell one from another.
const STYLING = new RegExp(
  "^(.|.*icons?|ico|fa.?|bi|mdi|lucide|feather|ti|ri|ph|pi|bx|la|ion|glyph|material|symbols|svg|" +
    "btn|button|mui|jp|lm|mod|ui|el|js|ng|mat|root|fw|x*[sl]|sm|md|lg|small|medium|large|size|" +
    "font|solid|regular|light|outlined?|rounded|fill|only|primary|secondary|default|wrapper|" +
    "container|inline|block|flex|items|justify|center|cursor|pointer|relative|absolute|px|" +
    "components|.*\\d.*)$",
);

/** @param {string} name in any style of identifier @returns {string} its telling words */
const wordsIn = (name) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    // An icon set numbers the variants of one picture.
    .replace(/(?<=-[a-z]{4,})\d\b/g, "")
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word, i, all) => word && !STYLING.test(word) && all.indexOf(word) === i)
    .join(" ");

/** @param {string} address @returns {string} the words of its fragment, or of its file's name */
const wordsOfAddress = (address) =>
  /^(data|blob|javascript):/.test(address)
    ? ""
    : wordsIn(
        /#(.+)/.exec(address)?.[1] ?? address.replace(/\?.*|\/$/g, "").replace(/.*\/|\..*/g, ""),
      );

/** @param {Element} element @returns {Element[]} it and the first elements drawn in it */
function partsOf(element) {
  /** @type {Element[]} */
  const parts = [];
  dom.walk(element, { enter: (at) => void parts.push(at), done: () => parts.length > MOST_PARTS });
  return parts;
}

/** @param {Element} field @returns {string} the caption of a box that holds no other field */
function captionAround(field) {
  for (const box of dom.lineage(field).slice(1, MOST_PARTS + 1)) {
    if (dom.matches(box, "body,main")) break;
    const inside = [...dom.call(box, "querySelectorAll", `${FIELDS},label,legend`)];
    const shown = inside.filter((at) => at !== field && isRendered(at));
    if (shown.some((at) => dom.matches(at, FIELDS))) break;
    const label = shown.find((at) => !at.control || !isRendered(at.control));
    const caption = accessibleName(box, "group") || (label && readableText(label, LONGEST));
    if (caption) return caption;
  }
  return "";
}

/** @param {Element} field @returns {string} the words and colon before it, or in the cell before */
function captionBefore(field) {
  const before = (/** @type {Node} */ node) => {
    let at = dom.get(node, "previousSibling");
    const blank = () => (dom.nodeType(at) === 1 ? dom.tagOf(at) === "br" : !/\S/.test(at.data));
    while (at && (dom.nodeType(at) === 8 || blank())) at = dom.get(at, "previousSibling");
    return at;
  };
  const holder = dom.parent(field);
  const node = before(field) ?? (holder && dom.matches(holder, "td,dd") && before(holder));
  if (!node || (dom.nodeType(node) === 1 && !isRendered(node))) return "";
  const text = oneLine(
    dom.nodeType(node) === 1
      ? readableText(node, LONGEST)
      : spelt(new Wording().of(node, appearanceOf(dom.parent(node) ?? field))),
  );
  return text.length <= LONGEST ? (/^(.+?) ?[:\uff1a][ *]*$/.exec(text)?.[1] ?? "") : "";
}

/** @param {Element} element @returns {string} empty if there is nothing to go by */
export function hintOf(element) {
  /** From the best kind of source to the worst. @type {string[][]} */
  const found = [[], [], [], [], []];
  const [told, drawn, tested, called, styled] = found;
  // What a field holds is the user's text, and says nothing of what it is for.
  const field = dom.matches(element, FIELDS);
  if (field) drawn.push(captionBefore(element), captionAround(element));
  for (const part of field ? [element] : partsOf(element)) {
    const tag = dom.tagOf(part);
    const text = dom.firstElement(part) ? "" : dom.get(part, "textContent").trim();
    if (tag === "title" || tag === "desc") told.push(text);
    // The name of a glyph in an icon font.
    else if (/^[a-z_]+$/.test(text) && !field) drawn.push(wordsIn(text));
    for (const [name, value] of /** @type {string[][]} */ (publicAttributes(part))) {
      if (value === dom.get(part, "value") || /^(true|false|)$/.test(value)) continue;
      if (TOOLTIP.test(name)) told.push(value);
      else if (ICON_NAME.test(name) || (name === "name" && /icon/.test(tag))) {
        drawn.push(wordsIn(value));
      } else if (/^src$|href$/.test(name))
        (tag === "a" ? called : drawn).push(wordsOfAddress(value));
      else if (TEST_ID.test(name)) tested.push(wordsIn(value));
      else if (/^(name|id|data-id)$/.test(name) && part === element) called.push(wordsIn(value));
      else if (name === "class") {
        // A class with a digit, a colon or a generator's prefix only styles.
        const classes = value.split(/\s+/).filter((each) => !/[:[]|^(css|sc)-/.test(each));
        drawn.push(wordsIn(classes.filter((each) => ICON_CLASS.test(each)).join(" ")));
        styled.push(wordsIn(classes.filter((each) => !/\d/.test(each)).join(" ")));
      }
    }
    const { backgroundImage, maskImage } = dom.styleOf(part);
    drawn.push(wordsOfAddress(/url\("(.*?)"/.exec(backgroundImage + maskImage)?.[1] ?? ""));
  }
  const words = oneLine(found.flat().find((each) => /[\p{L}\p{N}]/u.test(each)) ?? "");
  return truncate(words, LONGEST);
}

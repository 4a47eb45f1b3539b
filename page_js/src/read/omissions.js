// What a reading cannot give as text, or has left out, so that it can say so.

import * as dom from "../dom/dom.js";
import { hidesContent, isScripted, itemsIn } from "../dom/listeners.js";

const ROW = "tr,[role=row]";
const GRID = "table,[role=table],[role=grid],[role=treegrid]";
const EMBEDS = /^(canvas|video|audio|embed|object|i?frame)$/;
const NOT_TEXT = "not text: use screenshot";

/**
 * @param {Element} element @param {string} tag
 * @returns {{role: string, type?: string, state?: string} | undefined} what stands for it
 */
export function markerOf(element, tag) {
  if (!EMBEDS.test(tag)) return;
  const { width, height } = dom.rect(element);
  if (width < 8 || height < 8) return;
  if (tag === "canvas") return { role: tag, state: NOT_TEXT };
  if (tag === "video" || tag === "audio") return { role: tag };
  const address = dom.attr(element, "src") ?? dom.attr(element, "data") ?? "";
  const declared = dom.attr(element, "type") || dom.frameDocument(element)?.contentType || "";
  const pdf = /pdf/.test(declared) || /^data:application\/pdf|\.pdf($|[?#])/i.test(address);
  if (pdf)
    return { role: dom.isFrame(element) ? "iframe" : "document", type: "PDF", state: NOT_TEXT };
  if (dom.isFrame(element)) return;
  const type = /\/(\w+)/.exec(declared)?.[1] ?? /\.(\w{2,4})($|[?#])/.exec(address)?.[1];
  return { role: "document", type: type?.toUpperCase(), state: NOT_TEXT };
}

/** @param {Element} box that scrolls @returns {string} if most of its length is left blank */
function rowsByLength(box) {
  const whole = dom.get(box, "scrollHeight");
  if (whole < 2 * dom.get(box, "clientHeight")) return "";
  const hasText = (/** @type {Element} */ at) => /\S/.test(dom.get(at, "textContent"));
  /** @type {Element[]} */
  let rows = [box];
  while (rows.length && rows.length < 3)
    rows = dom.childElements(rows[rows.length - 1]).filter(hasText);
  const boxes = rows.map(dom.rect);
  const drawn = Math.max(...boxes.map((at) => at.bottom)) - Math.min(...boxes.map((at) => at.top));
  const listed = rows.length && itemsIn(/** @type {Element} */ (dom.parent(rows[0]))).length;
  const lengthOf = (/** @type {Element} */ at) => dom.get(at, "textContent").trim().length;
  if (!listed || drawn < 20 || drawn > whole / 2) return "";
  if (lengthOf(/** @type {Element} */ (dom.parent(rows[0]))) < lengthOf(box) * 0.7) return "";
  return `holds ${rows.length} of about ${Math.round((rows.length * whole) / drawn)} rows`;
}

/**
 * @param {Element} element @param {boolean} scrolls
 * @returns {string} how much it holds of a list that draws only some of its rows, else nothing
 */
export function rowsHeld(element, scrolls) {
  const first =
    (dom.hasAttrs(element) || /^[uo]l$/.test(dom.tagOf(element))) && dom.firstElement(element);
  let total = first && parseInt(dom.attr(element, "aria-rowcount"));
  let rows = total && dom.query(ROW, element);
  if (rows) rows = rows.filter((/** @type {Element} */ row) => dom.closest(row, GRID) === element);
  else if (first && dom.matches(element, "ul,ol,[role=list],[role=listbox],[role=feed]")) {
    rows = [...dom.call(element, "querySelectorAll", "[aria-setsize]")];
    total = rows.length && parseInt(dom.attr(rows[0], "aria-setsize"));
  }
  if (total) {
    if (total < 0) return `holds ${rows.length} of more rows`;
    return total > rows.length ? `holds ${rows.length} of ${total} rows` : "";
  }
  const counted = "[aria-rowcount],[aria-setsize]";
  const estimate = scrolls && rowsByLength(element);
  return estimate && !dom.closest(element, counted) && !dom.query(counted, element).length
    ? estimate
    : "";
}

/** @typedef {{includeHidden?: boolean, surveyed?: boolean}} ReadingOptions */

/**
 * @param {{hidden: Set<unknown>}} wording @param {ReadingOptions} options
 * @returns {{hidden: number, scripted: boolean, unentered: number}}
 */
export const omissionsOf = (wording, { surveyed, includeHidden }) => ({
  hidden: includeHidden ? 0 : wording.hidden.size,
  scripted: !surveyed && isScripted(),
  unentered: surveyed ? 0 : dom.query(":empty").filter(hidesContent).length,
});

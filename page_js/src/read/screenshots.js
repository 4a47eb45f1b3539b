// @ts-nocheck
// What a screenshot needs to know of the page.

import * as dom from "../dom/dom.js";
import { Fault } from "../dom/fault.js";
import { unclipped } from "../dom/geometry.js";
import * as targets from "../refs/targets.js";

const HIDDEN_MS = 35_000;

/** @type {Animation[]} */
let veils = [];

/** @param {{target: object}} args */
export const frameElement = ({ target }) => {
  const { element, matches, reResolved } = targets.pick(target);
  const whole = dom.box(element);
  let box = unclipped(element);
  const off = box.x < 0 || box.y < 0 || box.x + box.w > innerWidth || box.y + box.h > innerHeight;
  if (off || box.w < whole.w - 1 || box.h < whole.h - 1) {
    const centred = { block: "center", inline: "nearest", behavior: "instant" };
    dom.call(element, "scrollIntoView", centred);
    box = unclipped(element);
  }
  if (box.w < 1 || box.h < 1) {
    const message = "The element has no box to picture. Open what holds it, or pick another.";
    throw new Fault("not_visible", message, { matches });
  }
  return { box, cut: box.w < whole.w - 1 || box.h < whole.h - 1, reResolved };
};

/** @returns {?string} the box that scrolls the most content out of the picture */
function innerBox() {
  const beyond = (box, side) => dom.get(box, `scroll${side}`) - dom.get(box, `client${side}`);
  const hidden = (box) => {
    const style = dom.styleOf(box);
    const frame = dom.frameOf(box) && box === dom.documentOf(box).scrollingElement;
    const scrolls = (overflow) => frame || /auto|scroll/.test(overflow);
    const own =
      dom.parent(box) && (box !== dom.body() || dom.styleOf(dom.root()).overflow !== "visible");
    if (!(own || frame) || !(scrolls(style.overflowY) || scrolls(style.overflowX))) return 0;
    const [w, h] = [dom.get(box, "clientWidth"), dom.get(box, "clientHeight")];
    const [right, below] = [beyond(box, "Width"), beyond(box, "Height")];
    return Math.min(w, h) < 50 || Math.max(right, below) < 20 ? 0 : right * h + below * w;
  };
  const [[box, area] = []] = dom
    .query("*")
    .map((at) => [at, hidden(at)])
    .sort((a, b) => b[1] - a[1]);
  if (!area) return null;
  const side = beyond(box, "Height") >= 20 ? "Height" : "Width";
  const id = /^[\w-]{1,40}$/.exec(dom.attr(box, "id") ?? "");
  const [shown, whole] = [dom.get(box, `client${side}`), dom.get(box, `scroll${side}`)];
  return `${dom.tagOf(box)}${id ? `#${id}` : ""} shows ${shown} of ${whole} px`;
}

/**
 * A frame of another origin could show what the guardrails forbid reading, or any local file.
 * An animation hides it without touching the DOM, and ends by itself.
 * @param {{restricted: boolean, fullPage: boolean}} args
 */
export const beginScreenshot = ({ restricted, fullPage }) => {
  endScreenshot();
  const careful = restricted || location.protocol === "file:";
  const frames = careful ? dom.query("iframe,frame,object,embed,fencedframe") : [];
  for (const frame of frames.filter((each) => !dom.frameDocument(each))) {
    veils.push(frame.animate({ visibility: ["hidden", "hidden"] }, HIDDEN_MS));
    if (dom.styleOf(frame).visibility === "visible") {
      endScreenshot();
      const message = "A frame that may not be read cannot be hidden. Read the page as text.";
      throw new Fault("blocked", message, { blocked: true, rule: "ARC_MCP_BLOCK_READS" });
    }
  }
  return {
    width: innerWidth,
    height: innerHeight,
    density: devicePixelRatio,
    inner: fullPage ? innerBox() : null,
    veils: veils.length,
  };
};

export const endScreenshot = () => {
  for (const veil of veils) veil.cancel();
  veils = [];
};

export const viewport = () => ({
  width: innerWidth,
  height: innerHeight,
  colorScheme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
});

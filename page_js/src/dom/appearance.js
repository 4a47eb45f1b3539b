// Whether a person can see an element and its text. Every reader asks here.

import { turn } from "./context.js";
import * as dom from "./dom.js";
import { attributesOf, particulars, placeOf } from "./likeness.js";

/**
 * @typedef {[number, number, number, number]} Area left, top, right and bottom, in its frame
 * @typedef {number[]} Colour red, green, blue, and alpha from 0 to 1
 * @typedef {0 | 1 | 2} Concealment 0, `BLANK` or `AWAY`
 */

/** Where it stands there is nothing to see: it is transparent, has no size or has no contrast. */
export const BLANK = 1;
/** Clipped away or off screen, as text for screen readers is. */
export const AWAY = 2;

/** Past this many elements, those that match in markup, place and ancestry share one look. */
const EXAMINED_SINGLY = 1000;
/** A box this large that cuts its content off is a carousel, or is scrolled by a script. */
const ROOMY = 100;
const FAR = 2000;
const FAINT = 0.05;
const SAME_COLOUR = 12;
const PICTURE =
  /^(img|video|canvas|iframe|embed|object|rect|circle|ellipse|path|poly\w+|line|image|use)$/;
/** The browser's own rules style these by what no attribute says. */
const OWN_STATE = /^(input|select|option|button|textarea|summary|dialog|audio|img|svg)$/;
const CONTAINS_PAINT = /paint|strict|content/;
/** @type {Area} */
const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
/** @type {Area} */
const NOWHERE = [Infinity, Infinity, -Infinity, -Infinity];

/** What has been worked out since the page last ran. @type {?Map<unknown, any>} */
let known = null;
let knownIn = turn;

function memory() {
  if (!known || knownIn !== turn) {
    [known, knownIn] = [new Map(), turn];
    queueMicrotask(() => (known = null));
  }
  return known;
}

/** @template T @param {string} key @param {() => T} make @returns {T} */
const once = (key, make) => memory().get(key) ?? memory().set(key, make()).get(key);

/** @param {string} css @returns {Colour} */
const colourOf = (css) =>
  once(css, () => {
    const parts = /^rgb/.test(css) && css.match(/[\d.]+/g);
    if (parts) return [...parts.map(Number), 1];
    const pen = /** @type {any} */ (new OffscreenCanvas(1, 1).getContext("2d"));
    pen.fillStyle = css;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data].map((part, i) => (i < 3 ? part : part / 255));
  });

/** @param {Colour} top @param {Colour} under @returns {boolean} */
const standsOut = (top, under) =>
  [0, 1, 2].some((i) => Math.abs(top[i] - under[i]) * top[3] > SAME_COLOUR);

/** @param {DOMRect} box @param {Area} area @param {number} [margin] @returns {boolean} */
const reaches = (box, [left, top, right, bottom], margin = 0) =>
  box.right + margin > left &&
  box.bottom + margin > top &&
  box.left - margin < right &&
  box.top - margin < bottom;

/** @param {Element} element @returns {Area} */
function areaOf(element) {
  const { left, top, right, bottom } = dom.rect(element);
  return [left, top, right, bottom];
}

/** @param {Node} node @returns {Area} */
function viewportOf(node) {
  const { innerWidth, innerHeight } = dom.windowOf(node);
  return innerHeight ? [0, 0, innerWidth, innerHeight] : EVERYWHERE;
}

/** @param {Node} node @returns {Range} good until the next call */
export function rangeOver(node) {
  const range = once("range", () => new Range());
  range.selectNodeContents(node);
  return range;
}

/** The properties that readers need have the names that they have in a computed style. */
export class Appearance {
  /** @type {Element} */
  element;
  /** @type {CSSStyleDeclaration} */
  style;
  /** Its parent's, within its frame. @type {?Appearance} */
  outer;
  /** Of it and all that it holds. @type {Concealment} */
  concealed = 0;
  /** Whether its own box is out of sight. What it holds may not be. */
  outside = false;
  /** Whether a box around it may cut some of its content off. */
  tight = false;
  /** Whether it is drawn by something else, as the options of a select are. */
  exempt = false;
  /** Whether like elements may share this object. */
  shareable = false;
  /** Whether only the top document's rules style what it holds. */
  inDocument = false;
  scrolls = false;
  struck = false;
  opacity = 1;
  /** Where its content can be seen, or scrolled to. */
  area = EVERYWHERE;
  /** The same for content that is positioned against it. */
  heldArea = EVERYWHERE;
  /** The colour behind its text, and whose that is. @type {?{colour: Colour, of: Element}} */
  backdrop = null;
  /** Whether a text in it has been found to show. */
  proven = false;
  /** Whether CSS has been found to write nothing before or after it. */
  bare = false;
  /** @type {Map<string, Appearance> | undefined} */
  children;
  /** @type {string | undefined} */
  spacing;

  /**
   * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style
   * @param {?Appearance} outer
   */
  constructor(element, tag, style, outer) {
    const { display, position, overflow, backgroundColor, opacity } = style;
    const flows = position !== "absolute" && position !== "fixed";
    const top = !outer || tag === "html";
    this.element = element;
    this.style = style;
    this.outer = top ? null : outer;
    this.inDocument =
      (outer ? outer.inDocument : true) && !dom.shadowRoot(element) && !dom.isFrame(element, tag);
    this.display = display;
    this.visibility = style.visibility;
    this.cursor = style.cursor;
    this.contentVisibility = style.contentVisibility;
    this.textTransform = style.textTransform;
    this.webkitTextSecurity = style.getPropertyValue("-webkit-text-security");
    if (outer) {
      this.concealed = outer.concealed || (top && (outer.outside || isTiny(outer)) ? AWAY : 0);
      this.exempt = outer.exempt || tag === "option" || dom.tagOf(outer.element) === "canvas";
      this.opacity = outer.opacity;
      this.backdrop = outer.backdrop;
      this.struck = outer.struck && flows && !display.startsWith("inline-");
      this.area = outer.area;
      this.tight = outer.tight;
    }
    this.struck ||= /^(s|del|strike)$/.test(tag) || style.textDecorationLine.includes("through");
    if (top) this.beginPage(element, !outer);

    const colour = colourOf(backgroundColor);
    const under = colour[3] === 1 ? colour : this.backdrop?.colour;
    if (style.backgroundImage !== "none") this.backdrop = null;
    else if (colour[3] && under) {
      const mixed = under.map((part, i) => (i < 3 ? part + (colour[i] - part) * colour[3] : 1));
      this.backdrop = { colour: mixed, of: element };
    }
    if (top || display === "none" || display === "contents" || this.exempt) return;

    const share = +opacity * +(/opacity\((.*?)\)/.exec(style.filter)?.[1] ?? 1);
    if (share * this.opacity > FAINT) this.opacity *= share;
    else if (!this.concealed && !isArriving(element, style, flows)) this.concealed = BLANK;
    if (isClipped(element, style, flows)) this.concealed = AWAY;

    // The body's overflow is the page's, unless the root has one of its own.
    const ofPage = tag === "body" && outer.style.overflow === "visible";
    const cuts = overflow !== "visible" || CONTAINS_PAINT.test(style.contain);
    const clips = cuts && !ofPage && !/^inline$|^table-[rhf]/.test(display);
    if (!flows) this.leaveFlow(position);
    if (clips || !flows || this.tight) this.place(clips, position);
    else this.shareable = !this.concealed;
    if (!clips) this.heldArea = this.area;
  }

  get whiteSpace() {
    return (this.spacing ??= this.style.whiteSpace);
  }

  /** @param {Element} root @param {boolean} outermost */
  beginPage(root, outermost) {
    const view = dom.windowOf(root);
    const page = dom.documentOf(root);
    const { direction, writingMode } = dom.styleOf(dom.get(page, "body") ?? root);
    const backwards = direction === "rtl" || writingMode.endsWith("rl");
    const [left, right] = backwards
      ? [-Infinity, (view.innerWidth || Infinity) - view.scrollX]
      : [-view.scrollX, Infinity];
    this.area = this.heldArea = [left, -view.scrollY, right, Infinity];
    this.tight = false;
    const meta = dom.call(page, "querySelector", "meta[name=color-scheme]");
    const schemes = this.style.colorScheme + meta?.content;
    const dark =
      /dark/.test(schemes) &&
      (!/light/.test(schemes) || matchMedia("(prefers-color-scheme:dark)").matches);
    const grey = dark ? 18 : 255;
    // A frame lets through whatever is behind it.
    const own = outermost && view.parent === view;
    this.backdrop = own ? { colour: [grey, grey, grey, 1], of: root } : null;
  }

  /** Only the box that it is positioned against, and those around that, can clip it. */
  leaveFlow(/** @type {string} */ position) {
    const { element } = this;
    let holder = /** @type {Appearance} */ (this.outer);
    while (holder.outer && !positions(holder.style, position)) holder = holder.outer;
    const pinned = position === "fixed" && !holder.outer;
    this.area = pinned ? viewportOf(element) : holder.heldArea;
    this.tight = !pinned && holder.tight;
    const box = dom.rect(element);
    // A script may scroll a tall fixed box by moving it.
    if (pinned && reaches(box, this.area)) this.area = widened(this.area, areaOf(element));
    const near = [dom.parent(element), dom.previousElement(element), dom.nextElement(element)];
    const areas = [viewportOf(element), ...near.filter(Boolean).map(areaOf)];
    if (!areas.some((area) => reaches(box, area, FAR))) this.area = NOWHERE;
  }

  /** @param {boolean} clips @param {string} position */
  place(clips, position) {
    const { element, style } = this;
    const box = dom.rect(element);
    this.outside = !reaches(box, this.area, box.width && box.height ? 0 : 1);
    if (!clips) return;
    const [area, held] = [/** @type {Area} */ ([...this.area]), [...this.area]];
    const edges = areaOf(element);
    const reversed = /rtl|-rl|reverse/.test(style.direction + style.writingMode + style.flexFlow);
    // An ellipsis tells a person that the text goes on.
    const promises = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
    let empty = this.outside;
    [style.overflowX, style.overflowY].forEach((overflow, i) => {
      if (overflow === "visible" && !CONTAINS_PAINT.test(style.contain)) return;
      const size = edges[i + 2] - edges[i];
      const scrolls = /auto|scroll/.test(overflow);
      empty ||= size < 2;
      held[i] = Math.max(area[i], edges[i]);
      held[i + 2] = Math.min(area[i + 2], edges[i + 2]);
      const origin = edges[i] - dom.get(element, i ? "scrollTop" : "scrollLeft");
      const start = reversed || (i && !scrolls) ? -Infinity : origin - 2 * FAR * +!scrolls;
      const open = scrolls || promises || size >= ROOMY;
      [area[i], area[i + 2]] = open ? [start, Infinity] : [held[i], held[i + 2]];
      if (scrolls) [held[i], held[i + 2]] = [start, Infinity];
      else this.tight ||= !open;
      this.scrolls = scrolls;
    });
    // A box that draws its content only when scrolled to has no size until then.
    if (this.contentVisibility === "auto" && position !== "fixed" && !this.outside) empty = false;
    this.area = empty ? NOWHERE : area;
    this.heldArea = empty ? NOWHERE : /** @type {Area} */ (held);
    this.tight ||= empty;
    this.outside ||= empty;
  }
}

/** @param {Area} a @param {Area} b @returns {Area} */
const widened = (a, b) =>
  /** @type {Area} */ (a.map((edge, i) => (i < 2 ? Math.min : Math.max)(edge, b[i])));

/** @param {{element: Element}} look @returns {boolean} */
export function isTiny({ element }) {
  const { width, height } = dom.rect(element);
  return width < 2 || height < 2;
}

/** @param {CSSStyleDeclaration} style @returns {boolean} */
const isTransformed = (style) =>
  [style.transform, style.translate, style.scale].some((value) => value !== "none") ||
  style.willChange.includes("transform");

/** @param {CSSStyleDeclaration} style @param {string} position of a box inside it */
const positions = (style, position) =>
  (position === "absolute" && style.position !== "static") ||
  isTransformed(style) ||
  /layout|paint|strict|content|\(/.test(style.contain + style.filter + style.backdropFilter);

/** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} flows */
function isClipped(element, style, flows) {
  const rect = !flows && style.clip.match(/auto|[-\d.]+/g)?.map(parseFloat);
  if (rect && (rect[1] - rect[3] < 2 || rect[2] - rect[0] < 2)) return true;
  const [, shape, sizes] = /^(\w+)\((.*?)(\)| round| at)/.exec(style.clipPath) ?? [];
  if (!shape || /calc/.test(sizes)) return false;
  const parts = sizes.split(/,? /);
  const { width, height } = dom.rect(element);
  const [top, right = top, bottom = top, left = right] = parts;
  /** @param {number} whole @param {string[]} insets */
  const fills = (whole, ...insets) =>
    insets.reduce((rest, at) => rest - parseFloat(at) * (/%/.test(at) ? whole / 100 : 1), whole) <
    1;
  const flat = (/** @type {number} */ axis) =>
    new Set(parts.filter((_, i) => i % 2 === axis).map(parseFloat)).size < 2;
  const empty =
    shape === "inset"
      ? width * height > 0 && (fills(height, top, bottom) || fills(width, left, right))
      : shape === "polygon"
        ? flat(0) || flat(1)
        : parseFloat(top) === 0;
  return empty && !(flows && isArriving(element, style, flows));
}

/** @param {Node} tree @returns {Set<string>} the classes that some rule fades in */
function fadedInClasses(tree) {
  const rules = [...dom.get(tree, "styleSheets"), ...dom.get(tree, "adoptedStyleSheets")];
  let selectors = "";
  for (const rule of rules) {
    if (+rule.style?.opacity || rule.style?.animationName) selectors += rule.selectorText;
    try {
      for (const inner of rule.cssRules ?? []) rules.push(inner);
    } catch {
      // The sheet is of another origin.
    }
  }
  return new Set(selectors.match(/(?<=\.)[\w-]+/g));
}

/**
 * Whether something that cannot be seen yet is set up to come in as the page is scrolled.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} flows
 */
function isArriving(element, style, flows) {
  const main = "main,[role=main]";
  if (dom.matches(element, `body,${main},:has(${main})`)) return true;
  const running = dom.call(element, "getAnimations");
  if (running.some((/** @type {Animation} */ { playState }) => playState !== "finished")) {
    return true;
  }
  const inView = reaches(dom.rect(element), viewportOf(element), -ROOMY);
  // A tab that draws has shown what is in view, and a closed popup waits for no scrolling.
  if (inView && !(flows && dom.get(document, "hidden"))) return false;
  if (!flows && (style.position === "fixed" || style.pointerEvents === "none")) return false;
  if (/[1-9]/.test(style.transitionDuration) || isTransformed(style)) return true;
  const tree = dom.call(element, "getRootNode");
  const classes = once("faded", () => new Map());
  if (!classes.has(tree)) classes.set(tree, fadedInClasses(tree));
  const own = [...dom.get(element, "classList")];
  return !dom.get(element, "style")?.opacity && own.some((name) => classes.get(tree).has(name));
}

/**
 * @param {Element} element
 * @param {?Appearance} [outer] its parent's, if that is at hand
 * @returns {Appearance}
 */
export function appearanceOf(element, outer, tag = dom.tagOf(element)) {
  const all = memory();
  let look = all.get(element);
  if (look) return look;
  if (!outer || tag === "body") {
    const above = [];
    for (let at = dom.above(element); at; at = dom.above(at)) {
      if ((look = all.get(at))) break;
      above.push(at);
    }
    for (const at of above.reverse()) {
      all.set(at, (look = new Appearance(at, dom.tagOf(at), dom.styleOf(at), look)));
    }
    [outer, look] = [look, undefined];
  }
  let key, style;
  if (outer && all.size > EXAMINED_SINGLY) {
    const marks = outer.inDocument && once("particulars", () => particulars() ?? false);
    // Where not every rule is known, place and three properties have to tell elements apart.
    style = marks && !dom.shadowRoot(element) && !OWN_STATE.test(tag) ? null : dom.styleOf(element);
    const place = style && placeOf(element) + style.display + style.visibility + style.opacity;
    key = `${tag} ${place}${marks && marks.get(element)}${attributesOf(element, !marks)}`;
    if (style && marks && dom.shadowRoot(element)) key += " host";
    look = outer.children?.get(key);
  }
  if (!look) {
    look = new Appearance(element, tag, style ?? dom.styleOf(element), outer ?? null);
    if (key && outer && look.shareable) (outer.children ??= new Map()).set(key, look);
  }
  all.set(element, look);
  return look;
}

/**
 * Text of its background's colour may yet stand on a picture, or on a box that is no ancestor.
 * @param {Element} root @param {DOMRect} box @param {(element: Element) => boolean} paints
 */
function standsOn(root, box, paints) {
  const boxes = once("boxes", () => new Map());
  if (!boxes.has(root)) boxes.set(root, [root, ...dom.query("*", root)].map(withArea));
  return boxes
    .get(root)
    .some((/** @type {[Element, Area]} */ [at, area]) => reaches(box, area) && paints(at));
}

/** @param {Element} element */
const withArea = (element) => [element, areaOf(element)];

/** @param {Text} node @param {Appearance} look @param {DOMRect} box @returns {boolean} */
function hasInk(node, look, box) {
  const { element, style, backdrop } = look;
  const drawn = "ownerSVGElement" in element && dom.tagOf(element) !== "foreignObject";
  if (drawn && (style.stroke !== "none" || /^(url|context)/.test(style.fill))) return true;
  if (drawn && style.fill === "none") return false;
  const ink = colourOf(drawn ? style.fill : style.webkitTextFillColor);
  const inked = ink[3] > FAINT;
  if (inked && (!backdrop || standsOut(ink, backdrop.colour))) return (look.proven = true);
  const parent = /** @type {Element} */ (dom.parent(node));
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return true;
  const effects = (/** @type {Element} */ at) => {
    const { backgroundClip, mixBlendMode, filter } = dom.styleOf(at);
    return /text/.test(backgroundClip) || (inked && mixBlendMode + filter !== "normalnone");
  };
  if (dom.closest(parent, effects)) return true;
  if (!inked || !backdrop) {
    // A viewer of documents lays transparent text over the picture of that text.
    const layer = dom.closest(parent, (/** @type {Element} */ at) =>
      dom.matches(at, ":has(> canvas,> * > canvas):not(body,html)"),
    );
    const isCanvas = (/** @type {Element} */ at) => dom.tagOf(at) === "canvas";
    return style.position === "absolute" && !!layer && standsOn(layer, box, isCanvas);
  }
  const owner = dom.closest(parent, (/** @type {Element} */ at) => {
    return dom.tagOf(at) === "html" || colourOf(dom.styleOf(at).backgroundColor)[3] === 1;
  });
  if (!owner || (!dom.matches(owner, "html,body") && !reaches(box, areaOf(owner)))) return true;
  /** @param {Element} at @param {string} [pseudo] */
  const paints = (at, pseudo) => {
    const { content, backgroundImage, backgroundColor, boxShadow } = dom.styleOf(at, pseudo);
    if (pseudo && content === "none") return false;
    const pictured = backgroundImage !== "none" || /inset/.test(boxShadow);
    return pictured || standsOut(colourOf(backgroundColor), ink);
  };
  return standsOn(
    owner,
    box,
    (at) => PICTURE.test(dom.tagOf(at)) || ["", "::before", "::after"].some((p) => paints(at, p)),
  );
}

/** @param {Text} node that is not blank @param {Appearance} look its parent's */
export function concealmentOf(node, look) {
  if (look.concealed || look.exempt) return look.concealed;
  if (look.proven && look.shareable) return 0;
  const box = rangeOver(node).getBoundingClientRect();
  if (look.area === NOWHERE) return AWAY;
  if (box.height < 4 || !box.width) return BLANK;
  if (!reaches(box, look.area, -1)) return AWAY;
  return hasInk(node, look, box) ? 0 : BLANK;
}

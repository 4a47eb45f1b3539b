// A hidden tab never finishes a smooth scroll and sends no scroll events, so both are done here.

const SLACK = 2;
/** A page that overflows by less than this is no more than a frame around its real scroller. */
const MERE_OVERFLOW = 100;

const pageOf = (doc) => doc.scrollingElement ?? doc.documentElement;
const isPage = (box) => box === pageOf(lib.dom.document(box));
const get = (box, name) => Reflect.get(Element.prototype, name, box);
const range = (box) => get(box, "scrollHeight") - get(box, "clientHeight");

/** @param {Element} element @returns {Element[]} all that holds it, through frames */
function around(element) {
  const view = lib.windowOf(element);
  const frame = view !== window && view.frameElement;
  return [...lib.lineage(element), ...(frame ? around(frame) : [])];
}

/** @param {Element} box @returns {boolean} whether a person could scroll it up or down */
function scrolls(box) {
  if (range(box) < SLACK) return false;
  const { documentElement: root, body } = lib.dom.document(box);
  const overflow = (at) => getComputedStyle(at).overflowY;
  // The body's overflow belongs to the viewport unless the root has its own.
  const viewport = overflow(root) === "visible" && body ? body : root;
  if (isPage(box)) return !/hidden|clip/.test(overflow(viewport));
  return box !== viewport && /auto|scroll/.test(overflow(box));
}

/** @param {Element} box @returns {number} how much of the window it takes up, if uncovered */
function prominence(box) {
  const view = lib.windowOf(box);
  if (isPage(box) && view === window) {
    return innerWidth * innerHeight * (range(box) < MERE_OVERFLOW ? 0.05 : 0.5);
  }
  const shown = isPage(box) ? view.frameElement : box;
  const { left, right, top, bottom } = lib.dom.call(shown, "getBoundingClientRect");
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (width <= 0 || height <= 0 || lib.pointer.sight(shown).coveredBy) return 0;
  const modal = lib.lineage(shown).some((at) => lib.dom.matches(at, ":modal,[aria-modal=true]"));
  return width * height * (modal ? 1000 : 1);
}

/** @param {Element} box */
function* tell(box) {
  const target = isPage(box) ? lib.dom.document(box) : box;
  for (const type of ["scroll", "scrollend"]) {
    lib.notify(target, type, target !== box);
    yield;
  }
}

lib.scrolling = {
  scrolls,

  /** @returns {Element} the box that a person would take for the page */
  main() {
    const boxes = lib.dom.query("*").filter(scrolls);
    const scored = boxes.map((box) => [prominence(box), box]);
    const [best] = scored.filter(([score]) => score).sort((a, b) => b[0] - a[0]);
    return best?.[1] ?? pageOf(document);
  },

  /** @param {Element} box @param {number} top @returns {Generator<void, number>} pixels moved */
  *by(box, top) {
    const before = get(box, "scrollTop");
    lib.dom.call(box, "scrollBy", { top, behavior: "instant" });
    const moved = get(box, "scrollTop") - before;
    if (moved) yield* tell(box);
    return moved;
  },

  /** As a key does. @param {(height: number) => number} distance */
  *from(element, distance) {
    const boxes = lib.focus.current() ? around(element).filter(scrolls) : [this.main()];
    for (const box of boxes) {
      if (yield* this.by(box, distance(get(box, "clientHeight")))) return;
    }
  },

  /** @param {Element} element @returns {Generator<void, boolean>} whether anything moved */
  *reveal(element, block = "center") {
    const boxes = around(element);
    const place = (box) => `${get(box, "scrollTop")} ${get(box, "scrollLeft")}`;
    const before = boxes.map(place);
    lib.dom.call(element, "scrollIntoView", { block, inline: "nearest", behavior: "instant" });
    const moved = boxes.filter((box, index) => place(box) !== before[index]);
    for (const box of moved) yield* tell(box);
    return moved.length > 0;
  },
};

/** @param {{target: ?object, pixels: number, within: boolean}} args */
lib.ops.scroll = function* ({ target, pixels, within }) {
  const { element, reResolved } = target ? lib.targets.pick(target) : {};
  const inner = element && lib.treeIn(element);
  const own = inner?.body ? pageOf(inner) : element;
  if (element && !(within && scrolls(own))) {
    lib.fields.refuseHidden(element);
    yield* lib.scrolling.reveal(element);
    return { scrolledTo: lib.describe(element, target.verbose), reResolved };
  }
  const box = own ?? lib.scrolling.main();
  const before = get(box, "scrollTop");
  if (range(box) >= SLACK && !scrolls(box)) {
    throw new lib.Fault("scroll_locked", "The page has locked scrolling. Close what lies over it.");
  }
  const tried = yield* lib.scrolling.by(box, pixels);
  const [top, height] = [get(box, "scrollTop"), get(box, "scrollHeight")];
  if (tried && top === before && pixels > 0) {
    throw new lib.Fault("scroll_locked", "The page scrolled back. Close what lies over it.");
  }
  return {
    scrollY: Math.round(top),
    pageHeight: height,
    viewport: get(box, "clientHeight"),
    moved: Math.round(tried),
    box: box === pageOf(document) ? null : lib.pointer.tagOf(box),
    reResolved,
  };
};

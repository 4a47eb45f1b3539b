// Frames of other origins. Only DevTools can enter one, so this side says which, and where it is.
//
// An operation that meets one throws `in_frame` before it has done anything, and the server sends
// the whole operation again, to the frame.

/**
 * @typedef {object} Framed what comes with a call that runs in such a frame
 * @property {{x: number, y: number, scale: number, screen: object}} place where the frame's
 *   viewport is in the tab's, and the part of it that shows
 * @property {Object<string, number>} refs the frame's own number for a ref of the tab
 */

const SMALLEST_SIDE = 5;

// On Arc the refs live in the world of Apple Events, and frames are entered from that of DevTools.
// So a key names a DOM event, which the world that made the key answers on the element.
const CHANNEL = crypto.getRandomValues(new Uint32Array(2)).join("-");
/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const owners = new Map();
let made = 0;

const answer = ({ detail }) => owners.get(detail)?.deref()?.dispatchEvent(new Event(detail));
const all = () => lib.dom.query("iframe,frame");

/** @param {Element} frame @returns {{x: number, y: number, scale: number}} of its viewport */
function originOf(frame) {
  const { x, y, w } = lib.dom.box(frame);
  const style = lib.dom.style(frame);
  const scale = frame.offsetWidth ? w / frame.offsetWidth : 1;
  return {
    x: x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: y + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** Centre a point in each box that scrolls around a frame. @param {() => number[]} point */
function centre(frame, point) {
  const { dom } = lib;
  for (let at = dom.above(frame); at; at = dom.above(at)) {
    const view = dom.window(at);
    const page = at === dom.document(at).scrollingElement;
    if (!page && !/auto|scroll/.test(dom.style(at).overflow)) continue;
    const outer = page ? dom.frame(at) : at;
    const box = outer ? dom.box(outer) : { x: 0, y: 0, w: view.innerWidth, h: view.innerHeight };
    const [x, y] = point();
    const [left, top] = [x - box.x - box.w / 2, y - box.y - box.h / 2];
    dom.call(at, "scrollBy", { left, top, behavior: "instant" });
  }
}

lib.frames = {
  /** Of the call that is running. @type {?Framed} */
  around: null,

  /** @param {?Element} element @returns {boolean} */
  isOpaque: (element) => !!element && lib.dom.isFrame(element) && !lib.dom.frameDocument(element),

  /** @param {Element} frame @returns {boolean} false for one that is there only to run a script */
  shows: (frame) => lib.visible(frame) && frame.offsetHeight >= SMALLEST_SIDE,

  /** @param {Element} frame @returns {string} */
  key(frame) {
    addEventListener(CHANNEL, answer);
    if (!keys.has(frame)) {
      for (const [key, owner] of owners) if (!owner.deref()) owners.delete(key);
      keys.set(frame, `${CHANNEL}:${++made}`);
      owners.set(keys.get(frame), new WeakRef(frame));
    }
    return keys.get(frame);
  },

  /** @param {string} key from any world @returns {?Element} while it is in the page */
  owner(key) {
    let found = null;
    const hear = (event) => (found = event.currentTarget);
    const candidates = all();
    for (const frame of candidates) frame.addEventListener(key, hear);
    dispatchEvent(new CustomEvent(key.split(":")[0], { detail: key }));
    for (const frame of candidates) frame.removeEventListener(key, hear);
    return found;
  },

  /** @param {{path: string[], document?: string, ref?: string, inner?: number}} way */
  elsewhere: (way) => new lib.Fault("in_frame", "That is in a frame of another origin.", way),

  /** Send the operation, less its target, into `element` if that is such a frame. */
  follow(element) {
    if (!lib.frames.isOpaque(element)) return;
    throw lib.frames.elsewhere({ path: [lib.frames.key(element)] });
  },

  /** @returns {object} the part of this document's viewport that shows in the tab */
  screen: () => lib.frames.around?.place.screen ?? { x: 0, y: 0, w: innerWidth, h: innerHeight },

  /** @param {object} box in this document's viewport @returns {object} in the tab's */
  inTab({ x, y, w, h }) {
    const { x: left, y: top, scale } = lib.frames.around?.place ?? { x: 0, y: 0, scale: 1 };
    return { x: left + x * scale, y: top + y * scale, w: w * scale, h: h * scale };
  },
};

/** @param {{key: string, acts: boolean}} args @returns {?object} its `place`, unless it is gone */
lib.ops.placeFrame = ({ key, acts }) => {
  const frame = lib.frames.owner(key);
  if (!frame) return null;
  if (acts) {
    lib.fields.refuseUnusable(frame);
    lib.fields.refuseHidden(frame);
  }
  const { x, y, scale } = originOf(frame);
  const shown = lib.overlap(lib.unclipped(frame), lib.frames.screen());
  const [w, h] = [shown.w / scale, shown.h / scale];
  const origin = lib.frames.inTab({ x, y, w: scale, h: scale });
  const screen = { x: (shown.x - x) / scale, y: (shown.y - y) / scale, w, h };
  return { x: origin.x, y: origin.y, scale: origin.w, screen };
};

/**
 * A point of a frame's viewport, in this one, and scrolled to if it is out of reach.
 * @param {{key: string, x: number, y: number}} args
 */
lib.ops.throughFrame = ({ key, x, y }) => {
  const frame = lib.frames.owner(key);
  if (!frame) return null;
  const point = () => {
    const origin = originOf(frame);
    return [origin.x + x * origin.scale, origin.y + y * origin.scale];
  };
  if (lib.elementAt(point()) !== frame) centre(frame, point);
  const hit = lib.elementAt(point());
  const cover = hit ? lib.pointer.tagOf(hit) : "the edge of the window";
  return { at: point(), scale: originOf(frame).scale, coveredBy: hit === frame ? null : cover };
};

/** @param {{key: string}} args */
lib.ops.frameHasFocus = ({ key }) => lib.dom.active() === lib.frames.owner(key);

/** As the nodes of a snapshot. @param {{numbering: Numbering}} args */
lib.ops.listFrames = ({ numbering }) => {
  const { dom } = lib;
  const found = all();
  const { numbers, ...table } = lib.refs.issue(found.map((element) => ({ element })), numbering);
  const nodes = found.map((frame, i) => {
    let depth = 0;
    for (let at = dom.frame(frame); at; at = dom.frame(at)) depth++;
    const inner = dom.frameDocument(frame);
    const url = inner ? dom.get(inner, "URL") : frame.src;
    const more = { url: lib.cut(url, 2000), visible: lib.frames.shows(frame) };
    if (!inner) more.opaque = lib.frames.key(frame);
    const name = lib.name(frame, "iframe") || frame.name || frame.id;
    return [depth, lib.cut(name, 100), "iframe", numbers[i], more];
  });
  return { ...table, nodes, stopped: false };
};

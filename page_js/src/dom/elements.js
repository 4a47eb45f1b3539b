// What is true of one element.

const CONTROLS =
  "button,a[href],input,select,textarea,summary,label," +
  ["button", "link", "menuitem", "option", "tab", "checkbox", "switch"].map((r) => `[role=${r}]`);
const MODAL = "dialog:modal";
const HAS_VALUE = new Set(["input", "textarea", "select", "button", "option", "output"]);

/** @param {Element} element @returns {?Element} the nearest at or above it that makes a box */
lib.boxed = (element) =>
  lib.dom.closest(element, (at) => lib.dom.style(at).display !== "contents");

/** @param {Element} element @returns {boolean} whatever its size */
lib.drawn = (element) => {
  const boxed = lib.boxed(element);
  return !!boxed && lib.dom.call(boxed, "checkVisibility");
};

/** @param {Element} element @returns {boolean} laid out, however small or transparent */
lib.rendered = (element) => lib.dom.call(element, "checkVisibility", { visibilityProperty: true });

/** @param {Element} element one with no box of its own @returns {boolean} */
function showsContents(element) {
  let shown = false;
  lib.dom.walk(element, {
    done: () => shown,
    text: (node) => (shown = /\S/.test(node.data)),
    enter(inner) {
      if (lib.dom.style(inner).display === "contents") return true;
      shown = lib.visible(inner);
      return false;
    },
  });
  const around = lib.boxed(element);
  return shown && !!around && lib.dom.call(around, "checkVisibility", { visibilityProperty: true });
}

/** @param {Element} element @returns {boolean} whether a person could see it, once scrolled to */
lib.visible = (element) => {
  const { dom } = lib;
  for (let at = element; at; at = dom.frame(at)) {
    const style = dom.style(at);
    if (style.display === "contents") return showsContents(at);
    if (style.visibility !== "visible" || style.opacity === "0") return false;
    if (/^inset\((50|100)%/.test(style.clipPath) || !dom.call(at, "checkVisibility")) return false;
    const { width, height } = dom.rect(at);
    if (width < 2 || height < 2) return false;
  }
  return true;
};

/** @param {Element} element @returns {Element} the control that it is, is part of, or labels */
lib.control = (element) => {
  const control = lib.dom.closest(element, CONTROLS) ?? element;
  return (lib.dom.tag(control) === "label" && control.control) || control;
};

/** @param {Element} element @returns {boolean} */
lib.disabled = (element) => {
  const { dom } = lib;
  const control = lib.control(element);
  return dom.matches(control, ":disabled") || !!dom.closest(control, "[aria-disabled=true]");
};

/** @param {Document} page @returns {?Element} the modal dialog that makes the rest of it inert */
lib.modal = (page) => {
  const { dom } = lib;
  const around = (element) =>
    dom.closest(element, (at) => dom.document(at) === page && dom.matches(at, MODAL), dom.above);
  // The topmost has the focus, or else its backdrop takes every hit. Either spares a search of
  // every shadow root.
  let hit = dom.call(page, "elementFromPoint", 0, 0);
  for (let outer; hit && hit !== outer && dom.shadowRoot(hit); ) {
    [outer, hit] = [hit, dom.shadowRoot(hit).elementFromPoint(0, 0)];
  }
  return around(dom.active()) ?? around(hit) ?? dom.call(page, "querySelector", MODAL);
};

/** @param {Element} element @returns {boolean} under `inert`, or behind a modal dialog */
lib.inert = (element) => {
  const { dom } = lib;
  for (let at = element; at; at = dom.frame(at)) {
    const modal = lib.modal(dom.document(at));
    const limit = dom.closest(at, (up) => up === modal || dom.attr(up, "inert") !== null);
    if (limit !== modal) return true;
  }
  return false;
};

/** @type {WeakMap<Node, {call: object, labels: Map<Element, Element[]>}>} */
const labelsByTree = new WeakMap();

/**
 * The `labels` property searches the whole tree for each field, so one search serves them all.
 * @param {Element} element
 * @returns {Element[]}
 */
lib.labels = (element) => {
  const tree = lib.dom.call(element, "getRootNode");
  if (labelsByTree.get(tree)?.call !== lib.turn) {
    const labels = new Map();
    for (const label of lib.dom.call(tree, "querySelectorAll", "label")) {
      if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
    labelsByTree.set(tree, { call: lib.turn, labels });
  }
  return labelsByTree.get(tree).labels.get(element) ?? [];
};

/** @param {Element} element @param {string} name @returns {Element[]} those whose ids it lists */
lib.referenced = (element, name) => {
  const ids = lib.dom.attr(element, name)?.match(/\S+/g);
  const tree = ids && lib.dom.call(element, "getRootNode");
  if (!tree || lib.dom.type(tree) === 1) return [];
  return ids.map((id) => lib.dom.call(tree, "getElementById", id)).filter(Boolean);
};

/** @param {Element} element @returns {{x: number, y: number, w: number, h: number}} */
lib.roundedBox = (element) => {
  const { x, y, w, h } = lib.frames.inTab(lib.dom.box(element));
  return { x: Math.round(x), y: Math.round(y), w: Math.round(w), h: Math.round(h) };
};

/** @param {Element} element @returns {?string} the absolute address that it links to */
lib.href = (element) => {
  const href = lib.dom.attr(element, "href") ?? lib.dom.attr(element, "xlink:href");
  try {
    return href === null ? null : new URL(href, lib.dom.get(element, "baseURI")).href;
  } catch {
    return href;
  }
};

/** @param {?Element} element @param {boolean} [verbose] @returns {?object} its summary */
lib.describe = (element, verbose = false) => {
  if (!element) return null;
  const tag = lib.dom.tag(element);
  const [mostText, mostAttr] = verbose ? [400, 200] : [200, 120];
  const secret = lib.isSecret(element);
  const value = HAS_VALUE.has(tag) && !secret ? (element.value ?? null) : null;
  const checkable = tag === "input" && /^(checkbox|radio)$/.test(element.type);
  const attrs = lib.publicAttributes(element).filter(([name]) => name !== "style");
  const href = lib.href(element);
  return {
    tag,
    text: lib.cut(lib.text(element, mostText).trim() || value || "", mostText) || null,
    value: value && lib.cut(value, 2000),
    href: href && lib.cut(href, 2000),
    visible: lib.visible(element),
    disabled: lib.disabled(element),
    checked: checkable ? element.checked : null,
    attrs: Object.fromEntries(attrs.map(([name, text]) => [name, lib.cut(text, mostAttr)])),
    ...(verbose && { rect: lib.roundedBox(element) }),
    ...(secret && { secret }),
  };
};

// @ts-nocheck
// The DOM as it is drawn: through open shadow roots, slots and same-origin frames.
//
// A form's fields shadow its own properties (`<input name="children">`), so nothing is read from a
// node directly unless its tag is known. No walk recurses: a page may be thousands of levels deep.

import * as changes from "./changes.js";
import { mayEnter } from "./guardrails.js";

/** @param {Function} type @param {string} name @returns {(node: Node, ...args: any[]) => any} */
function unshadowed(type, name) {
  const { get, value } = Object.getOwnPropertyDescriptor(type.prototype, name);
  return Function.prototype.call.bind(get ?? value);
}

export const parentNode = unshadowed(Node, "parentNode");
const firstChild = unshadowed(Node, "firstChild");
const nextSibling = unshadowed(Node, "nextSibling");
const openRoot = unshadowed(Element, "shadowRoot");
/** By host, those that a driver has found. @type {?WeakMap<Element, ShadowRoot>} */
let closedRoots = null;
/** @param {Element} element @returns {?ShadowRoot} */
export const shadowRoot = (element) => openRoot(element) ?? closedRoots?.get(element) ?? null;
/** @param {ShadowRoot} root to be read like an open one from now on */
export const openClosedRoot = (root) => (closedRoots ??= new WeakMap()).set(root.host, root);
const assignedSlot = unshadowed(Element, "assignedSlot");

/** Any property of any node. @type {(node: Node, name: string) => any} */
export const get = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);
/** Any method of any node. @type {(node: Node, name: string, ...args: any[]) => any} */
export const call = (node, name, ...args) => get(node, name).apply(node, args);
export const nodeType = unshadowed(Node, "nodeType");
export const connected = (node) => get(node, "isConnected") && !!defaultView(node);
export const documentOf = unshadowed(Node, "ownerDocument");
export const defaultView = (node) => get(documentOf(node) ?? node, "defaultView");
export const tagOf = unshadowed(Element, "localName");
export const attr = unshadowed(Element, "getAttribute");
export const attrNames = unshadowed(Element, "getAttributeNames");
/** One look that spares a dozen: most elements of a long table have none. */
export const hasAttrs = unshadowed(Element, "hasAttributes");
export const matches = unshadowed(Element, "matches");
/** The box in the element's own frame. */
export const rect = unshadowed(Element, "getBoundingClientRect");
/** @type {(element: Element, pseudo?: string) => CSSStyleDeclaration} */
export const styleOf = getComputedStyle.bind(globalThis);

export const previousElement = unshadowed(Element, "previousElementSibling");
export const nextElement = unshadowed(Element, "nextElementSibling");
export const firstElement = unshadowed(Element, "firstElementChild");
export const root = () => get(document, "documentElement");
export const body = () => get(document, "body") ?? root();
export const isFrame = (element, tag = tagOf(element)) => tag === "iframe" || tag === "frame";

/** @param {Element} element @returns {?Document} null unless it is a frame that may be read */
export const frameDocument = (element) => {
  const inner = isFrame(element) && element.contentDocument;
  return inner && mayEnter(inner) ? inner : null;
};

/** @param {Node} node @returns {?Element} its slot, parent or host; null at the top of its frame */
export const parent = (node) => {
  const slot = nodeType(node) === 1 ? assignedSlot(node) : node.assignedSlot;
  let parent = slot ?? parentNode(node);
  const slots = closedRoots?.get(parent)?.querySelectorAll("slot");
  if (slots) parent = [...slots].find((each) => each.assignedNodes().includes(node)) ?? parent;
  if (!parent) return null;
  return nodeType(parent) === 1 ? parent : (nodeType(parent) === 11 && parent.host) || null;
};

/** @param {Node} node @returns {?Element} the frame that holds it, within this page */
export const frameOf = (node) =>
  documentOf(node) === document ? null : defaultView(node)?.frameElement;

/** @param {Node} node @returns {?Element} like `parent`, and on out of a frame */
export const above = (node) => parent(node) ?? frameOf(node) ?? null;

/**
 * @param {?Element} element
 * @param {string | ((element: Element) => boolean)} test
 * @param {(node: Node) => ?Element} [step]
 * @returns {?Element}
 */
export const closest = (element, test, step = parent) => {
  const passes = typeof test === "string" ? (at) => matches(at, test) : test;
  while (element && !passes(element)) element = step(element);
  return element ?? null;
};

/** @param {Element} outer @param {Element} inner @returns {boolean} true of an element itself */
export const contains = (outer, inner) => !!closest(inner, (at) => at === outer, above);

/** @param {Node} node @returns {Node[]} its children in the DOM, whatever is drawn */
export const childNodes = (node) => {
  const nodes = [];
  for (let child = firstChild(node); child; child = nextSibling(child)) nodes.push(child);
  return nodes;
};

/** @param {Node} node @returns {Element[]} the elements among its `childNodes` */
export const childElements = (node) => {
  const found = [];
  let child = nodeType(node) === 1 ? firstElement(node) : get(node, "firstElementChild");
  for (; child; child = nextElement(child)) found.push(child);
  return found;
};

/** @param {Element} element @returns {?Node[]} what is drawn in place of its children */
function standIns(element, tag = tagOf(element)) {
  if (isFrame(element, tag)) {
    const inner = frameDocument(element);
    if (inner) changes.inTree(inner);
    const top = inner && (get(inner, "body") ?? get(inner, "documentElement"));
    return top ? [top] : [];
  }
  const assigned = tag === "slot" && element.assignedNodes?.();
  if (assigned?.length) return assigned;
  const shadow = shadowRoot(element);
  if (!shadow) return null;
  changes.inTree(shadow);
  return childNodes(shadow);
}

/** @param {Element} element @returns {Node[]} the nodes that are drawn as its children */
export const children = (element) => standIns(element) ?? childNodes(element);

/**
 * Visit `root` and all below it, in order. `enter` returns false to pass an element by, or the
 * nodes to visit in place of its children; `leave` follows for each that was not passed by.
 * @param {Node} root
 * @param {{enter?: (element: Element, tag: string) => (boolean | Node[] | void),
 *   text?: (node: Text) => void, leave?: (element: Element) => void, done?: () => boolean}} visitor
 */
export const walk = (root, { enter, text, leave, done }) => {
  // With no list of nodes, a level goes from sibling to sibling: many a walk ends early.
  let level = { outer: null, element: null, nodes: [root], next: 0, node: null };
  while (level) {
    let { node } = level;
    if (level.nodes) node = level.nodes[level.next++];
    else node = level.node = node ? nextSibling(node) : firstChild(level.element);
    if (!node || done?.()) {
      if (level.element) leave?.(level.element);
      level = level.outer;
      continue;
    }
    const type = nodeType(node);
    if (type === 3 || type === 4) text?.(node);
    if (type !== 1) continue;
    const tag = tagOf(node);
    const wanted = enter?.(node, tag);
    if (wanted === false) continue;
    const nodes = Array.isArray(wanted) ? wanted : standIns(node, tag);
    level = { outer: level, element: node, nodes, next: 0, node: null };
  }
};

/** @param {Element} element @returns {?(ShadowRoot | Document)} */
export const treeIn = (element) => shadowRoot(element) ?? frameDocument(element);

/** @param {Node} node @returns {Window} */
export const windowOf = (node) => defaultView(node) ?? window;

/** @param {?Element} element @returns {Element[]} it and what it is drawn in, within its frame */
export const lineage = (element) => {
  const line = [];
  for (let at = element; at; at = parent(at)) line.push(at);
  return line;
};

/**
 * CSS, matched in every tree below `root`. A tree's matches come where its host stands.
 * @param {string} css
 * @param {Element | Document | ShadowRoot} [root]
 * @returns {Element[]}
 */
export const query = (css, root = document) => {
  const found = [];
  const open = (tree) => ({
    all: call(tree, "querySelectorAll", "*"),
    hits: call(tree, "querySelectorAll", css),
    next: 0,
    hit: 0,
  });
  const own = nodeType(root) === 1 && treeIn(root);
  const stack = own ? [open(root), open(own)] : [open(root)];
  while (stack.length) {
    const tree = stack[stack.length - 1];
    const element = tree.all[tree.next++];
    if (!element) {
      stack.pop();
      continue;
    }
    if (element === tree.hits[tree.hit]) found.push(tree.hits[tree.hit++]);
    const inner = treeIn(element);
    if (inner) stack.push(open(inner));
  }
  return found;
};

/** @param {Element} element @returns {{x: number, y: number, w: number, h: number}} in the tab */
export const box = (element) => {
  let { x, y, width: w, height: h } = rect(element);
  for (let frame = frameOf(element); frame; frame = frameOf(frame)) {
    const outer = rect(frame);
    const style = styleOf(frame);
    const scale = frame.offsetWidth ? outer.width / frame.offsetWidth : 1;
    x = outer.x + (x + frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
    y = outer.y + (y + frame.clientTop + parseFloat(style.paddingTop)) * scale;
    w *= scale;
    h *= scale;
  }
  return { x, y, w, h };
};

/** @returns {?Element} the focused element, however deep */
export const active = () => {
  let active = get(document, "activeElement");
  for (;;) {
    const inner = active && treeIn(active);
    const deeper = inner && get(inner, "activeElement");
    if (!deeper) return active;
    active = deeper;
  }
};

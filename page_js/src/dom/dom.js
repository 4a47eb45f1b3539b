// The DOM as it is drawn: through open shadow roots, slots and same-origin frames.
//
// A form's fields shadow its own properties (`<input name="children">`), so nothing is read from a
// node directly unless its tag is known. No walk recurses: a page may be thousands of levels deep.

/** @param {Function} type @param {string} name @returns {(node: Node, ...args: any[]) => any} */
function unshadowed(type, name) {
  const { get, value } = Object.getOwnPropertyDescriptor(type.prototype, name);
  return Function.prototype.call.bind(get ?? value);
}

const parentNode = unshadowed(Node, "parentNode");
const firstChild = unshadowed(Node, "firstChild");
const nextSibling = unshadowed(Node, "nextSibling");
const shadowRoot = unshadowed(Element, "shadowRoot");
const assignedSlot = unshadowed(Element, "assignedSlot");

const dom = (lib.dom = {
  /** Any property of any node. @type {(node: Node, name: string) => any} */
  get: (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node),
  /** Any method of any node. @type {(node: Node, name: string, ...args: any[]) => any} */
  call: (node, name, ...args) => dom.get(node, name).apply(node, args),
  type: unshadowed(Node, "nodeType"),
  connected: (node) => dom.get(node, "isConnected") && !!dom.window(node),
  document: unshadowed(Node, "ownerDocument"),
  window: (node) => dom.get(dom.document(node) ?? node, "defaultView"),
  tag: unshadowed(Element, "localName"),
  attr: unshadowed(Element, "getAttribute"),
  attrNames: unshadowed(Element, "getAttributeNames"),
  /** One look that spares a dozen: most elements of a long table have none. */
  hasAttrs: unshadowed(Element, "hasAttributes"),
  matches: unshadowed(Element, "matches"),
  /** The box in the element's own frame. */
  rect: unshadowed(Element, "getBoundingClientRect"),
  /** @type {(element: Element, pseudo?: string) => CSSStyleDeclaration} */
  style: getComputedStyle.bind(globalThis),
  shadowRoot,
  parentNode,
  previousElement: unshadowed(Element, "previousElementSibling"),
  nextElement: unshadowed(Element, "nextElementSibling"),
  firstElement: unshadowed(Element, "firstElementChild"),
  root: () => dom.get(document, "documentElement"),
  body: () => dom.get(document, "body") ?? dom.root(),
  isFrame: (element, tag = dom.tag(element)) => tag === "iframe" || tag === "frame",
});

/** @param {Element} element @returns {?Document} null unless it is a frame that may be read */
dom.frameDocument = (element) => {
  const inner = dom.isFrame(element) && element.contentDocument;
  return inner && lib.mayEnter(inner) ? inner : null;
};

/** @param {Node} node @returns {?Element} its slot, parent or host; null at the top of its frame */
dom.parent = (node) => {
  const slot = dom.type(node) === 1 ? assignedSlot(node) : node.assignedSlot;
  const parent = slot ?? parentNode(node);
  if (!parent) return null;
  return dom.type(parent) === 1 ? parent : (dom.type(parent) === 11 && parent.host) || null;
};

/** @param {Node} node @returns {?Element} the frame that holds it, within this page */
dom.frame = (node) => (dom.document(node) === document ? null : dom.window(node)?.frameElement);

/** @param {Node} node @returns {?Element} like `parent`, and on out of a frame */
dom.above = (node) => dom.parent(node) ?? dom.frame(node) ?? null;

/**
 * @param {?Element} element
 * @param {string | ((element: Element) => boolean)} test
 * @param {(node: Node) => ?Element} [step]
 * @returns {?Element}
 */
dom.closest = (element, test, step = dom.parent) => {
  const passes = typeof test === "string" ? (at) => dom.matches(at, test) : test;
  while (element && !passes(element)) element = step(element);
  return element ?? null;
};

/** @param {Element} outer @param {Element} inner @returns {boolean} true of an element itself */
dom.contains = (outer, inner) => !!dom.closest(inner, (at) => at === outer, dom.above);

/** @param {Node} node @returns {Node[]} its children in the DOM, whatever is drawn */
dom.childNodes = (node) => {
  const nodes = [];
  for (let child = firstChild(node); child; child = nextSibling(child)) nodes.push(child);
  return nodes;
};

/** @param {Node} node @returns {Element[]} the elements among its `childNodes` */
dom.childElements = (node) => {
  const found = [];
  let child = dom.type(node) === 1 ? dom.firstElement(node) : dom.get(node, "firstElementChild");
  for (; child; child = dom.nextElement(child)) found.push(child);
  return found;
};

/** @param {Element} element @returns {?Node[]} what is drawn in place of its children */
function standIns(element, tag = dom.tag(element)) {
  if (dom.isFrame(element, tag)) {
    const inner = dom.frameDocument(element);
    if (inner) lib.changes.inTree(inner);
    const top = inner && (dom.get(inner, "body") ?? dom.get(inner, "documentElement"));
    return top ? [top] : [];
  }
  const assigned = tag === "slot" && element.assignedNodes?.();
  if (assigned?.length) return assigned;
  const shadow = shadowRoot(element);
  if (!shadow) return null;
  lib.changes.inTree(shadow);
  return dom.childNodes(shadow);
}

/** @param {Element} element @returns {Node[]} the nodes that are drawn as its children */
dom.children = (element) => standIns(element) ?? dom.childNodes(element);

/**
 * Visit `root` and all below it, in order. `enter` returns false to pass an element by, or the
 * nodes to visit in place of its children; `leave` follows for each that was not passed by.
 * @param {Node} root
 * @param {{enter?: (element: Element, tag: string) => (boolean | Node[] | void),
 *   text?: (node: Text) => void, leave?: (element: Element) => void, done?: () => boolean}} visitor
 */
dom.walk = (root, { enter, text, leave, done }) => {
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
    const type = dom.type(node);
    if (type === 3 || type === 4) text?.(node);
    if (type !== 1) continue;
    const tag = dom.tag(node);
    const wanted = enter?.(node, tag);
    if (wanted === false) continue;
    const nodes = Array.isArray(wanted) ? wanted : standIns(node, tag);
    level = { outer: level, element: node, nodes, next: 0, node: null };
  }
};

/** @param {Element} element @returns {?(ShadowRoot | Document)} */
const innerTree = (element) => shadowRoot(element) ?? dom.frameDocument(element);
lib.treeIn = innerTree;

/** @param {Node} node @returns {Window} */
lib.windowOf = (node) => dom.window(node) ?? window;

/** @param {?Element} element @returns {Element[]} it and what it is drawn in, within its frame */
lib.lineage = (element) => {
  const line = [];
  for (let at = element; at; at = dom.parent(at)) line.push(at);
  return line;
};

/**
 * CSS, matched in every tree below `root`. A tree's matches come where its host stands.
 * @param {string} css
 * @param {Element | Document | ShadowRoot} [root]
 * @returns {Element[]}
 */
dom.query = (css, root = document) => {
  const found = [];
  const open = (tree) => ({
    all: dom.call(tree, "querySelectorAll", "*"),
    hits: dom.call(tree, "querySelectorAll", css),
    next: 0,
    hit: 0,
  });
  const own = dom.type(root) === 1 && innerTree(root);
  const stack = own ? [open(root), open(own)] : [open(root)];
  while (stack.length) {
    const tree = stack[stack.length - 1];
    const element = tree.all[tree.next++];
    if (!element) {
      stack.pop();
      continue;
    }
    if (element === tree.hits[tree.hit]) found.push(tree.hits[tree.hit++]);
    const inner = innerTree(element);
    if (inner) stack.push(open(inner));
  }
  return found;
};

/** @param {Element} element @returns {{x: number, y: number, w: number, h: number}} in the tab */
dom.box = (element) => {
  let { x, y, width: w, height: h } = dom.rect(element);
  for (let frame = dom.frame(element); frame; frame = dom.frame(frame)) {
    const outer = dom.rect(frame);
    const style = dom.style(frame);
    const scale = frame.offsetWidth ? outer.width / frame.offsetWidth : 1;
    x = outer.x + (x + frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
    y = outer.y + (y + frame.clientTop + parseFloat(style.paddingTop)) * scale;
    w *= scale;
    h *= scale;
  }
  return { x, y, w, h };
};

/** @returns {?Element} the focused element, however deep */
dom.active = () => {
  let active = dom.get(document, "activeElement");
  for (;;) {
    const inner = active && innerTree(active);
    const deeper = inner && dom.get(inner, "activeElement");
    if (!deeper) return active;
    active = deeper;
  }
};

// What takes clicks without saying so, and what only a driver can tell: listeners and closed roots.

import * as dom from "./dom.js";

const HANDLED = "[onclick],[onmousedown],[onmouseup],[onpointerdown],[ondblclick]";
const CONTROLS = "a[href],button,input,select,textarea,[role=button]";
const INVITES = /^(pointer|grab|move|all-scroll)|resize$/;
const MAY_HOST = /-|^(div|span|p|h\d|article|aside|blockquote|footer|header|main|nav|section)$/;
const LONGEST_ITEM = 300;
const MOST_HOSTS = 150;
/** Each costs the driver three commands. */
const MOST_TREES = 200;
const LARGE_PAGE = 2000;
/** What a listener is for. */
export const [HOVER, PRESS] = [1, 2];

/** @type {WeakMap<Node, number>} */
let listeners = new WeakMap();
/** The same, for another world to fetch. @type {Array<[WeakRef<Node>, number]>} */
let told = [];
/** @type {Map<number, WeakRef<Node>>} by the driver's number */
const nodes = new Map();
/** Those about which the driver has been asked. @type {WeakSet<Element>} */
const asked = new WeakSet();

/** @param {Element} element @returns {number} `PRESS`, `HOVER` or 0 */
export const listensTo = (element) =>
  dom.hasAttrs(element) && dom.matches(element, HANDLED) ? PRESS : (listeners.get(element) ?? 0);

/** @param {Element} element @returns {string} equal for the items of one list */
export const kindOf = (element) =>
  `${dom.tagOf(element)} ${dom.get(element, "classList")[0] ?? ""}`;

/** @param {Element} holder @returns {Element[]} its like children, if it is a list of them */
export function itemsIn(holder) {
  let children = dom.childElements(holder);
  while (children.length === 1) children = dom.childElements(children[0]);
  const kind = children.length > 1 ? kindOf(children[children.length >> 1]) : "";
  const items = children.filter((child) => kindOf(child) === kind);
  const fewest = /^(li|tr) | ./.test(kind) ? 2 : 3;
  const cells = /^(td|th|span|b|i|path|br) $/.test(kind);
  return items.length >= Math.max(fewest, children.length / 2) && !cells ? items : [];
}

/** @param {Element} element with a listener @returns {boolean} whether that serves what it holds */
export function delegates(element) {
  if (!dom.firstElement(element)) return false;
  const near = [dom.previousElement(element), dom.nextElement(element)];
  const isRow = near.some((at) => at && kindOf(at) === kindOf(element) && listensTo(at) === PRESS);
  const { width, height } = dom.rect(element);
  if (width * height > (innerWidth * innerHeight) / 2) return true;
  const unique = dom.attr(element, "id") && !dom.attr(element, "class");
  if ((isRow && !unique) || dom.tagOf(element) === "tr" || Math.max(width, height) <= 48)
    return false;
  const lengthOf = (/** @type {Element} */ at) =>
    dom.get(at, "textContent").replace(/\s/g, "").length;
  const controls = dom.query(CONTROLS, element);
  const own = controls.reduce((rest, control) => rest - lengthOf(control), lengthOf(element));
  if (own > LONGEST_ITEM || itemsIn(element).length) return true;
  const holds = (/** @type {string} */ css) => !!dom.call(element, "querySelector", css);
  return holds("h1,main,form,table,ul,ol") || (controls.length > 0 && (own <= 0 || holds("p")));
}

/**
 * Whether an element with no interactive role takes clicks.
 * @param {Element} element
 * @param {{cursor: string}} style
 * @param {string} [outerCursor] its parent's, which it inherits
 * @returns {boolean}
 */
export function isClickable(element, { cursor }, outerCursor, tag = dom.tagOf(element)) {
  // A styled checkbox is often a label with its input hidden.
  const field = tag === "label" && dom.get(element, "control");
  if (field) return !field.checkVisibility();
  if (tag === "body" || tag === "html") return false;
  if (cursor !== outerCursor && INVITES.test(cursor)) return true;
  if (dom.hasAttrs(element)) {
    const movable = dom.attr(element, "draggable") === "true";
    if (movable || parseInt(dom.attr(element, "tabindex")) >= 0) return true;
  }
  return listensTo(element) === PRESS && !delegates(element);
}

/** @returns {boolean} whether the page may have listeners that its markup does not show */
export const isScripted = () =>
  !!dom.call(document, "querySelector", "script:not([type*=json]),iframe,frame,[onload]");

/**
 * An element that is empty and yet has a height that no style gives it must hold a closed root.
 * @param {Element} element @returns {boolean}
 */
export function hidesContent(element) {
  const tag = dom.tagOf(element);
  if (!MAY_HOST.test(tag) || dom.firstElement(element) || dom.shadowRoot(element)) return false;
  if (/\S/.test(dom.get(element, "textContent"))) return false;
  const { width, height } = dom.rect(element);
  if (width < 8 || height < 8 || !dom.matches(element, ":defined")) return false;
  const style = dom.styleOf(element);
  const drawn = ["::before", "::after"].some((at) => dom.styleOf(element, at).content !== "none");
  if (drawn || style.backgroundImage + style.maskImage !== "nonenone") return false;
  if (tag.includes("-")) return true;
  const sized = dom.get(element, "computedStyleMap")?.call(element).get("height") + "" !== "auto";
  const around = dom.styleOf(dom.parent(element) ?? element).display;
  const stretched = /flex|grid|table/.test(around + style.display) || style.position !== "static";
  const least = parseFloat(style.minHeight) || style.aspectRatio !== "auto";
  const { paddingTop, paddingBottom, paddingLeft, borderTopWidth, borderBottomWidth } = style;
  const edges = [paddingTop, paddingBottom, borderTopWidth, borderBottomWidth].map(parseFloat);
  const inner = edges.reduce((rest, edge) => rest - edge, height);
  const padded = style.display === "inline" && parseFloat(paddingLeft);
  return (
    !sized && !stretched && !least && !padded && !dom.get(element, "isContentEditable") && inner > 4
  );
}

/**
 * @returns {[Element[], Node[]]} the elements that may host a closed root, and the trees in which
 *   to look for listeners, each with the likeliest first
 */
function placesToSearch() {
  const [likely, custom, others] = /** @type {Element[][]} */ ([[], [], []]);
  const [near, far] = /** @type {Node[][]} */ ([[document], []]);
  const { length } = dom.get(document, "all");
  // With no script, only markup can declare a closed root, and a long page is spared the search.
  for (const element of length < LARGE_PAGE || isScripted() ? dom.query("*") : []) {
    const tag = dom.tagOf(element);
    const tree = dom.treeIn(element);
    if (tree) {
      const { top, bottom, width } = dom.rect(element);
      const drawn = width || dom.styleOf(element).display === "contents";
      if (drawn) (bottom >= 0 && top <= innerHeight ? near : far).push(tree);
    } else if (!MAY_HOST.test(tag)) continue;
    else if (hidesContent(element)) likely.push(element);
    else if (asked.has(element)) continue;
    else if (tag.includes("-")) custom.push(element);
    else if (length < LARGE_PAGE && /^(div|section|article)$/.test(tag)) others.push(element);
  }
  const hosts = [...likely, ...custom, ...others].slice(0, MOST_HOSTS);
  for (const host of hosts) if (dom.matches(host, ":defined")) asked.add(host);
  return [hosts, [...near, ...far]];
}

/** @type {[Element[], Node[]]} */
let places = [[], []];

/**
 * Says what the driver is to look for. `takePlaces` gives it the nodes.
 * @param {{channel: string}} args on which another world may fetch what is found
 */
export function survey({ channel }) {
  addEventListener(channel, handOver);
  const [hosts, trees] = (places = placesToSearch());
  const tooMany = trees.splice(MOST_TREES).length > 0;
  return { scripted: isScripted(), hosts: hosts.length, tooMany };
}

export const takePlaces = () => places.map((found) => found.splice(0));

/** @param {Array<[Node, number]>} found elements with what they listen to, and closed roots */
function keep(found) {
  listeners = new WeakMap(found);
  told = found.map(([node, kind]) => [new WeakRef(node), kind]);
  for (const [node] of found) {
    let root = dom.call(node, "getRootNode");
    for (; root.host && dom.nodeType(root) === 11; root = dom.call(root.host, "getRootNode")) {
      if (root.mode === "closed") dom.openClosedRoot(root);
    }
  }
}

/**
 * The driver's findings, in place of its last.
 * @param {Array<[number, number]>} kinds for each node's number, what it listens to
 * @param {number[]} numbers of the nodes that it has not sent before
 * @param {Node[]} fresh those nodes
 */
export function learn(kinds, numbers, ...fresh) {
  numbers.forEach((number, i) => nodes.set(number, new WeakRef(fresh[i])));
  keep(alive(kinds.map(([number, kind]) => [nodes.get(number), kind])));
}

/** @param {Array<[WeakRef<Node> | undefined, number]>} pairs @returns {Array<[Node, number]>} */
const alive = (pairs) =>
  pairs.flatMap(([kept, kind]) => {
    const node = kept?.deref();
    return node ? [[node, kind]] : [];
  });

// On Arc the driver works in one world and the readers in another. The nodes cross over as
// highlights, which are gone before the page runs again: an event hides those of a closed root.

const KINDS = [0, HOVER, PRESS];
const highlights = () => /** @type {Map<string, Set<any>>} */ (/** @type {any} */ (CSS).highlights);

/** @param {Event} request */
function handOver({ type }) {
  for (const kind of KINDS) highlights().set(type + kind, /** @type {any} */ (new Highlight()));
  for (const [node, kind] of alive(told)) {
    const at = { startContainer: node, endContainer: node, startOffset: 0, endOffset: 0 };
    highlights()
      .get(type + kind)
      ?.add(new StaticRange(at));
  }
}

/** @param {string} channel on which the driver's world offers what it has learnt */
export function fetchFrom(channel) {
  if (nodes.size) return;
  dispatchEvent(new Event(channel));
  /** @type {Array<[Node, number]>} */
  const found = [];
  for (const kind of KINDS) {
    for (const at of highlights().get(channel + kind) ?? []) found.push([at.startContainer, kind]);
    highlights().delete(channel + kind);
  }
  keep(found);
}

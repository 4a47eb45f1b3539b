// From a selector to its elements.

/**
 * @typedef {object} Target a selector as core parsed it
 * @property {string} selector
 * @property {"css" | "text" | "label" | "placeholder" | "role" | "ref"} form
 * @property {string} value
 * @property {?string} [name]
 * @property {boolean} [partial]
 * @property {boolean} [exact]
 * @property {number} [nth]
 * @property {Numbering} [numbering]
 * @property {{offer: string, index: number, document: string}} [chosen] core's choice
 */

/** The candidates last offered to core. @type {?{offer: string, elements: WeakRef<Element>[]}} */
let offered = null;

/** @param {string} cause @returns {Error} */
const invalid = (cause) =>
  new lib.Fault(
    "invalid_selector",
    `${cause} Use ref=e12, text=Sign in, label=Email, placeholder=Search, ` +
      'role=button[name="Save"] or CSS.',
  );

/** @returns {?Element} the dialog that a person has to deal with first */
const topDialog = () =>
  lib.modal(document) ??
  [...lib.dom.call(document, "querySelectorAll", "[aria-modal=true]")].findLast(lib.visible);

/**
 * A twin in a closed drawer, or behind a dialog, has a box but is not what a person would mean.
 * @param {Element} element @param {?Element} modal @returns {boolean}
 */
function withinReach(element, modal) {
  const { dom } = lib;
  // A dialog's menus are often drawn outside it.
  const popup = "[role=menu],[role=listbox]";
  if (modal && !dom.contains(modal, element) && !dom.closest(element, popup)) return false;
  if (!dom.call(element, "checkVisibility", { opacityProperty: true }) && lib.rendered(element)) {
    return false;
  }
  const shut = (at) =>
    dom.attr(at, "inert") !== null ||
    (!dom.get(at, "clientHeight") && dom.style(at).overflowY === "hidden" && at !== dom.body());
  return !dom.closest(element, shut) && dom.rect(element).right + lib.windowOf(element).scrollX > 0;
}

/**
 * In page order. Where matches are ranked, `offer` has a digit for each: 1 whole, plus 2 visible.
 * @param {Target} target
 * @param {Element | Document} [root]
 * @returns {{elements: Element[], offer?: string, reResolved?: boolean}}
 */
function candidates({ form, value, name, partial, exact, numbering }, root = document) {
  const { dom } = lib;
  if (form === "css") {
    try {
      return { elements: dom.query(value, root) };
    } catch (error) {
      throw error.name === "SyntaxError" ? invalid(`${lib.cut(value, 200)} is not CSS.`) : error;
    }
  }
  const top = dom.type(root) === 1 ? root : (root.host ?? dom.get(root, "documentElement"));
  if (!top) return { elements: [] };
  if (form === "ref") {
    const { element, reResolved } = lib.refs.resolve(value, numbering);
    return { elements: dom.contains(top, element) ? [element] : [], reResolved };
  }
  if (form === "role") return { elements: lib.withRole(value, name, partial, top) };
  const wanted = lib.fold(value);
  if (!wanted) throw invalid("The selector has nothing to look for.");
  const matches = lib.matchers[form](wanted, exact, top);
  const modal = matches.length > 1 && topDialog();
  const seen = ({ element }) => lib.visible(element) && withinReach(element, modal);
  return {
    elements: matches.map((match) => match.element),
    offer: matches.map((match) => match.whole + 2 * seen(match)).join(""),
  };
}

/** The twin of core's order, for what cannot wait for a round trip. @returns {number[]} */
const ranked = (offer) =>
  [..."3120"].flatMap((best) => [...offer].flatMap((fact, i) => (fact === best ? [i] : [])));

/** @returns {?Element} what core chose, if that choice still holds */
function stillChosen({ offer, index, document }, now) {
  if (document !== lib.documentId) {
    throw new lib.Fault("document_changed", "The tab navigated, so nothing ran. Look at the page.");
  }
  const element = offered?.offer === offer && offered.elements[index].deref();
  if (now.offer[now.elements.indexOf(element)] === offer[index]) return element;
  // Redrawn with the same facts, from which core would choose the same again.
  return now.offer === offer ? now.elements[index] : null;
}

lib.targets = {
  ranked,

  /** @param {Target} target @param {Element} [root] @returns {{elements, reResolved}} ranked */
  find(target, root) {
    const { elements, offer, reResolved } = candidates(target, root ?? undefined);
    return { elements: offer ? ranked(offer).map((i) => elements[i]) : elements, reResolved };
  },

  /** @param {Target} target @param {Element} [root] @returns {Element[]} ranked */
  all: (target, root) => lib.targets.find(target, root).elements,

  /**
   * Call this before changing anything: with several matches it throws, core chooses, and the
   * whole operation is sent again.
   * @param {Target} target
   * @returns {{element: Element, matches: number, reResolved: true | undefined}}
   */
  pick(target) {
    const now = candidates(target);
    const { elements, offer } = now;
    const { nth = 0, chosen } = target;
    const matches = elements.length;
    if (nth >= matches) throw lib.targets.noMatch(target, { matches });
    let element = elements[nth];
    if (offer && (matches > 1 || chosen)) element = chosen && stillChosen(chosen, now);
    if (element) return { element, matches, reResolved: now.reResolved || undefined };
    offered = { offer, elements: elements.map((candidate) => new WeakRef(candidate)) };
    throw new lib.Fault("several_matches", "Several elements match.", { offer });
  },

  /** @param {Target} target @param {{matches?: number, matched?: number}} count @returns {Error} */
  noMatch({ selector, nth }, count) {
    const found = count.matches ?? count.matched;
    const ref = /^(?:@|\[ref=)?(e\d+)\]?$/.exec(selector)?.[1];
    let rest = ". Take a snapshot to see what is there, or wait for it if it is still to come.";
    if (found) rest = ` at nth=${nth}: it has ${found}, counted from 0.`;
    else if (ref) rest = `, read as CSS. For the ref, write ref=${ref}.`;
    else if (/^\w+=(["']).*\1$/.test(selector)) rest = ". Quotes count as text: leave them out.";
    return new lib.Fault("no_match", `No element matches ${lib.cut(selector, 200)}${rest}`, count);
  },

  /** The twin of core's parser, for a script's own selectors. @returns {Target} */
  parse(selector, options = {}) {
    const trim = (text) => text.replace(/^[ \t\n\r\f]+|[ \t\n\r\f]+$/g, "");
    const [, form = "css", rest] = /^(?:(text|label|placeholder|role|ref)=)?(.*)$/s.exec(selector);
    const target = { ...options, selector, form, value: trim(rest), name: null, partial: false };
    const unreadable = () => invalid(`The selector "${lib.cut(selector, 200)}" cannot be read.`);
    if (!target.value || (form === "ref" && !/^e[1-9]\d{0,14}$/.test(target.value))) {
      throw unreadable();
    }
    if (form !== "role") return target;
    const role = /^([a-z][\w-]*)[ \t-\r]*(?:\[[ \t-\r]*(name)[ \t-\r]*(~?)=(.*)\])?$/is;
    const parts = role.exec(target.value);
    if (!parts || (parts[2] ?? "name") !== "name") throw unreadable();
    let name = parts[2] ? trim(parts[4]) : null;
    if (/^("([^"\\]|\\.)*"|'([^'\\]|\\.)*')$/s.test(name)) {
      name = name.slice(1, -1).replace(/\\(.)/gs, "$1");
    } else if (name !== null && !/^[^"'\]][^\]]*$/.test(name)) throw unreadable();
    return { ...target, value: parts[1].toLowerCase(), name, partial: !!parts[3] };
  },
};

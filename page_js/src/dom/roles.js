// @ts-nocheck
// Roles and states, by WAI-ARIA and HTML-AAM.

import * as dom from "./dom.js";
import { modalDialog } from "./elements.js";
import { isClickable } from "./listeners.js";
import { accessibleName, contentName } from "./names.js";
import { isSecret } from "./secrets.js";
import { fold, normalize, shownChildren } from "./text.js";

const setOf = (words) => new Set(words.split(" "));
/** @param {string} pairs such as "ul:list table", where a lone word stands for itself */
const mapOf = (pairs) =>
  new Map(pairs.split(" ").map((pair) => [pair.split(":")[0], pair.split(":").pop()]));

const INTERACTIVE = setOf(
  "button link textbox searchbox combobox listbox checkbox radio switch slider spinbutton tab " +
    "menuitem menuitemcheckbox menuitemradio treeitem option",
);
const DECLARED = mapOf(
  `${[...INTERACTIVE].join(" ")} alert alertdialog application article banner blockquote cell ` +
    "columnheader complementary contentinfo definition dialog document feed figure form grid " +
    "gridcell group heading img image:img list directory:list listitem log main marquee math " +
    "menu menubar meter navigation note progressbar radiogroup region row rowheader scrollbar " +
    "search separator status table tablist tabpanel term timer toolbar tooltip tree treegrid " +
    "doc-backlink:link doc-biblioref:link doc-glossref:link doc-noteref:link " +
    "generic paragraph:generic rowgroup:generic presentation:none none",
);
const BY_TAG = mapOf(
  "article aside:complementary blockquote button dd:definition details:group dialog dt:term " +
    "fieldset:group figure form h1:heading h2:heading h3:heading h4:heading h5:heading " +
    "h6:heading hr:separator iframe frame:iframe main math menu:list meter nav:navigation " +
    "ol:list optgroup:group option output:status progress:progressbar search section:region " +
    "table textarea:textbox ul:list video audio",
);
const BY_INPUT_TYPE = mapOf(
  "button submit:button reset:button image:button file:button checkbox radio range:slider " +
    "number:spinbutton search:searchbox hidden:generic",
);
const NEEDS_NAME = setOf("form region group figure");
const SECTIONS = "article,aside,main,nav,section,[role=article],[role=main],[role=region]";
const FOCUSABLE = "a[href],button,input,select,textarea,summary,[tabindex]";
const STATEFUL = setOf("input select textarea option summary");
const PRESENTATIONAL = "[role=none],[role=presentation]";

/** @param {Element} element @param {string} name @returns {boolean} */
const has = (element, name) => dom.attr(element, name) !== null;

/** @param {Element} cell @returns {string} */
function headerRole(cell) {
  if (cell.scope) return cell.scope.startsWith("row") ? "rowheader" : "columnheader";
  const data = [...(cell.parentElement?.cells ?? [])].some(
    (other) => other.localName === "td" && other.firstChild,
  );
  return data && !cell.closest("thead") ? "rowheader" : "columnheader";
}

/** @param {Element} element @param {string} tag @returns {string} */
function nativeRole(element, tag) {
  switch (tag) {
    case "a":
    case "area":
      return has(element, "href") || has(element, "xlink:href") ? "link" : "generic";
    case "input": {
      const role = BY_INPUT_TYPE.get(element.type) ?? "textbox";
      return element.list && /box$|^spin/.test(role) ? "combobox" : role;
    }
    case "select":
      return element.multiple || element.size > 1 ? "listbox" : "combobox";
    case "summary":
      return element.matches("details > summary:first-of-type") ? "button" : "generic";
    case "img":
      return dom.attr(element, "alt") === "" && !has(element, "aria-label") ? "generic" : "img";
    case "svg":
      if (has(element, "aria-label")) return "img";
      return element.querySelector(":scope > title") ? "img" : "generic";
    case "header":
    case "footer":
      if (dom.closest(element, SECTIONS)) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    case "li":
      return element.matches(`:is(${PRESENTATIONAL}) > li`) ? "generic" : "listitem";
    case "tr":
    case "td":
    case "th": {
      const table = element.closest("table")?.getAttribute("role") ?? "";
      if (table === "none" || table === "presentation") return "generic";
      if (tag === "td") return table.endsWith("grid") ? "gridcell" : "cell";
      return tag === "tr" ? "row" : headerRole(element);
    }
  }
  return BY_TAG.get(tag) ?? (isEditor(element, tag) ? "textbox" : "generic");
}

/** @param {Element} element @returns {boolean} whether it is the root of editable content */
export const isEditor = (element, tag = dom.tagOf(element)) =>
  (has(element, "contenteditable") || tag === "body") && !!dom.get(element, "isContentEditable");

/** @param {Element} element @returns {string} its role, whether or not it has a name */
export const plainRole = (element, tag = dom.tagOf(element)) => {
  const tokens = dom.attr(element, "role")?.toLowerCase().split(/\s+/);
  const role = tokens && DECLARED.get(tokens.find((token) => DECLARED.has(token)));
  if (role === "none" && !dom.matches(element, FOCUSABLE)) return "generic";
  return role && role !== "none" ? role : nativeRole(element, tag);
};

/** @param {Element} element @returns {string} "generic" for whatever only wraps other things */
export const roleOf = (element, tag = dom.tagOf(element)) => {
  const role = plainRole(element, tag);
  return NEEDS_NAME.has(role) && !accessibleName(element, role) ? "generic" : role;
};

/** @param {string} role @returns {boolean} */
export const isInteractive = (role) => INTERACTIVE.has(role);

/** @param {Element} element @returns {boolean} whether it hides its subtree from assistive tools */
export const isWithdrawn = (element) =>
  dom.attr(element, "aria-hidden") === "true" || has(element, "inert");

/** @param {Element} element @param {string} role @returns {boolean} */
const isDisabled = (element, role) =>
  INTERACTIVE.has(role)
    ? dom.matches(element, ":disabled,[aria-disabled=true],[aria-disabled=true] *")
    : dom.attr(element, "aria-disabled") === "true";

/** @param {Element} element @param {string} role @returns {string[]} */
export const ariaStates = (element, role) => {
  // A label has a line only in the place of its hidden field.
  if (dom.tagOf(element) === "label" && role === "generic") element = element.control ?? element;
  const tag = dom.tagOf(element);
  const spoken = dom.hasAttrs(element) && dom.attrNames(element).some(isAria);
  if (spoken || STATEFUL.has(tag)) return statesOf(element, tag, role);
  return isDisabled(element, role) ? ["disabled"] : [];
};

const isAria = (name) => name.startsWith("aria-");

/** @param {Element} element @param {string} tag @param {string} role @returns {string[]} */
function statesOf(element, tag, role) {
  const aria = (name) => dom.attr(element, `aria-${name}`);
  const field = tag === "input" || tag === "select" || tag === "textarea";
  const box = tag === "input" && /^(checkbox|radio)$/.test(element.type);
  const mixed = box ? element.indeterminate : [aria("checked"), aria("pressed")].includes("mixed");
  const states = [];
  if (mixed) states.push("mixed");
  else if (box ? element.checked : aria("checked") === "true") states.push("checked");
  if (aria("pressed") === "true") states.push("pressed");
  if (tag === "option" ? element.selected : aria("selected") === "true") states.push("selected");
  const open = tag === "summary" ? `${element.parentElement?.open}` : aria("expanded");
  if (open === "true" || open === "false") states.push(open === "true" ? "expanded" : "collapsed");
  if (isDisabled(element, role)) states.push("disabled");
  if ((field && element.required) || aria("required") === "true") states.push("required");
  if ((field && element.readOnly) || aria("readonly") === "true") states.push("readonly");
  if (field && element.value && isSecret(element)) states.push("filled");
  // An empty field that is required is not yet a mistake.
  const broken = field && element.willValidate && !element.validity.valid;
  if ((broken && !element.validity.valueMissing) || (aria("invalid") ?? "false") !== "false") {
    states.push("invalid");
  }
  return states;
}

/**
 * @param {string} role
 * @param {?string} name
 * @param {boolean} partial
 * @param {Element} root
 * @returns {Element[]} those of this role and name that a snapshot would list
 */
export const withRole = (role, name, partial, root) => {
  const found = [];
  const clean = partial ? fold : normalize;
  const wanted = name === null ? null : clean(name.replace(/\p{Co}/gu, ""));
  const named = (element) => {
    const whole = accessibleName(element, role) || contentName(element, role);
    const own = clean(whole.replace(/\p{Co}/gu, ""));
    return partial ? own.includes(wanted) : own === wanted;
  };
  const styles = [];
  dom.walk(root, {
    enter(element) {
      const style = dom.styleOf(element);
      if (style.display === "none" || isWithdrawn(element)) return false;
      const fits =
        roleOf(element) === (DECLARED.get(role) ?? role) &&
        style.visibility === "visible" &&
        (role !== "generic" || isClickable(element, style, styles.at(-1)?.cursor));
      if (fits && (wanted === null || named(element))) found.push(element);
      styles.push(style);
      return shownChildren(element, style);
    },
    leave: () => styles.pop(),
  });
  const modal = found.length && modalDialog(document);
  return modal ? found.filter((element) => dom.contains(modal, element)) : found;
};

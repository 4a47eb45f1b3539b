// @ts-nocheck
// Accessible names, by the accname specification and, where it leaves room, as Chromium has them.

import { appearanceOf } from "./appearance.js";
import * as dom from "./dom.js";
import { labelsOf, referenced } from "./elements.js";
import { isWithdrawn, plainRole } from "./roles.js";
import { isSecret } from "./secrets.js";
import { neverShown, oneLine, shownChildren, shownText } from "./text.js";
import { readableText } from "./wording.js";

const LONGEST = 1000;
const BY_CONTENT = new Set(
  (
    "button link heading tab menuitem menuitemcheckbox menuitemradio option checkbox radio " +
    "switch treeitem columnheader rowheader tooltip"
  ).split(" "),
);
// These add nothing to the name of what holds them.
const KEEPS_CONTENT = new RegExp(
  "^(menu|menubar|tree|treegrid|grid|listbox|dialog|alertdialog|navigation|main|iframe|tablist|" +
    "tabpanel|toolbar|radiogroup|article|group|figure|banner|complementary|" +
    "blockquote|form|search|note|alert|status|log|timer|img)$",
);
const HAS_VALUE = /^(textbox|searchbox|combobox|slider|spinbutton|progressbar|meter)$/;
const TAKES_TEXT = /box$|^spin/;
const LABELLED = /^(input|select|textarea|button|meter|output|progress)$/;
const CAPTIONS = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };
const BUTTON_DEFAULTS = { submit: "Submit", reset: "Reset", image: "Submit", button: "" };

/** @param {Element} element @param {string} pseudo @returns {string} what CSS writes there */
function generated(element, pseudo) {
  const style = dom.styleOf(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none") return "";
  const tokens = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g);
  // What follows a slash is the alternative text.
  const text = tokens
    .slice(tokens.indexOf("/") + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replace(/\\([\da-f]+ ?|.)/g, (_, c) => (c[1] ? " " : c)))
    .join("");
  return style.display === "inline" && !tokens.includes("/") ? text : ` ${text} `;
}

/** @param {Element} element @param {string} role @returns {?string} never a secret */
export const accessibleValue = (element, role) => {
  const tag = dom.tagOf(element);
  if (tag === "select") return [...element.selectedOptions].map((o) => o.label).join(", ");
  if (!HAS_VALUE.test(role)) return null;
  const spoken = dom.attr(element, "aria-valuetext") ?? dom.attr(element, "aria-valuenow");
  if (isSecret(element)) return null;
  if (tag === "input" || tag === "textarea") return spoken ?? element.value;
  return (
    spoken ?? (role.endsWith("box") ? readableText(element, LONGEST) : dom.attr(element, "value"))
  );
};

/** @param {Element[]} sources @param {object} options of `contentOf` @returns {string} */
const contentsOf = (sources, options) =>
  sources.map((source) => contentOf(source, { ...options, whole: true })).join(" ");

/** The name that markup gives it, short of its content. @returns {string} */
function declaredName(element, tag, { referred, nested, reword }) {
  let name = "";
  if (dom.hasAttrs(element)) {
    const sources = referred ? [] : referenced(element, "aria-labelledby");
    // A field's own value is no part of its name, and a group often repeats its field's label.
    const said = (source) =>
      source === element && accessibleValue(element, plainRole(element)) !== null
        ? declaredName(element, tag, { referred: true, nested, reword })
        : contentsOf([source], { referred: true, reword });
    name = [...new Set(sources.map((source) => said(source).trim()))].join(" ");
    if (!name.trim()) name = dom.attr(element, "aria-label") ?? "";
  }
  if (!name.trim() && !nested && LABELLED.test(tag)) {
    name = contentsOf(labelsOf(element), { without: element, reword });
  }
  if (name.trim()) return name;
  if (tag === "input" && Object.hasOwn(BUTTON_DEFAULTS, element.type)) {
    const alt = element.type === "image" && (element.alt || element.title);
    return alt || (dom.attr(element, "value") ?? BUTTON_DEFAULTS[element.type]);
  }
  if (tag === "img" || tag === "area") return element.alt;
  if (tag === "option" || tag === "optgroup") return dom.attr(element, "label") ?? "";
  if (!Object.hasOwn(CAPTIONS, tag) || (nested && tag !== "svg")) return "";
  const caption = dom.call(element, "querySelector", `:scope > ${CAPTIONS[tag]}`);
  return !caption ? "" : tag === "svg" ? caption.textContent : contentOf(caption, { reword });
}

/**
 * @param {Element} root
 * @param {{whole?: boolean, referred?: boolean, without?: Element}} options `whole` lets the
 *   root's own attributes speak; `referred` is set on the way from an `aria-labelledby`
 * @returns {string}
 */
function contentOf(root, { whole, referred, without, reword }) {
  // Hidden text counts when it is pointed at.
  const evenHidden = whole && !dom.call(root, "checkVisibility", { visibilityProperty: true });
  const levels = [];
  let text = "";
  dom.walk(root, {
    done: () => text.length > LONGEST && text.replace(/\s+/g, " ").length > LONGEST,
    enter(element, tag) {
      const style = reword ? appearanceOf(element, levels.at(-1)?.style) : dom.styleOf(element);
      const { display } = style;
      const inner = element !== root;
      if (element === without || neverShown(tag)) return false;
      if (inner && !evenHidden && (display === "none" || isWithdrawn(element))) return false;
      const shown = evenHidden || style.visibility === "visible";
      if (shown && (inner || whole)) {
        const role = tag === "span" && !dom.attr(element, "role") ? "" : plainRole(element);
        const own =
          accessibleValue(element, role) || declaredName(element, tag, { referred, nested: true });
        if (own.trim() || isSecret(element) || (inner && KEEPS_CONTENT.test(role))) {
          text += ` ${own || (dom.attr(element, "title") ?? "")} `;
          return false;
        }
      }
      const edge = /^(inline|contents|ruby)$/.test(display) && tag !== "br" ? "" : " ";
      text += edge;
      const writes = shown && !style.bare;
      const before = writes ? generated(element, "::before") : "";
      const after = writes ? generated(element, "::after") : "";
      if (reword && writes) style.bare = !before && !after;
      levels.push({ style, shown, edge, after, start: text.length });
      text += before;
      return shownChildren(element, style, tag, display);
    },
    text(node) {
      const { style, shown } = levels[levels.length - 1];
      const plain = shown ? shownText(node.data, style) : "";
      text += reword && shown && !evenHidden ? reword(node, style, plain) : plain;
    },
    leave(element) {
      const { shown, edge, after, start } = levels.pop();
      text += after;
      const title = shown && (element !== root || whole) && dom.attr(element, "title");
      if (title && !text.slice(start).trim()) text += ` ${title} `;
      text += edge;
    },
  });
  return text;
}

/** @param {Element} element @returns {boolean} whether its text is in no name of what holds it */
export const keepsContent = (element) => {
  const role = plainRole(element);
  return role !== "img" && KEEPS_CONTENT.test(role);
};

/** @param {string} role @returns {boolean} */
export const isNamedByContent = (role) => BY_CONTENT.has(role);

/** @param {Element} element @param {string} role @returns {string} its content, as a name */
export const contentName = (element, role) =>
  role.endsWith("box") ? "" : oneLine(contentOf(element, {}));

/**
 * @param {Element} element @param {string} role
 * @param {(node: Text, look: any, plain: string) => string} [reword] for each text in the name
 * @returns {string}
 */
export const accessibleName = (element, role, reword) => {
  const tag = dom.tagOf(element);
  let name = declaredName(element, tag, { reword });
  if (!name.trim() && BY_CONTENT.has(role)) name = contentOf(element, { reword });
  if (!name.trim()) name = dom.attr(element, "title") ?? "";
  // A field may show its value as its tooltip.
  if (name && tag === "input" && name === element.value && isSecret(element)) name = "";
  if (!name.trim() && TAKES_TEXT.test(role)) {
    name = dom.attr(element, "placeholder") || dom.attr(element, "aria-placeholder") || "";
  }
  if (!name && tag === "input" && element.type === "file") name = "Choose File";
  return name && oneLine(name);
};

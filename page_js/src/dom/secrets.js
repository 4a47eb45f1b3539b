// @ts-nocheck
// Fields whose values no reply may hold: passwords, one-time codes, cards and hidden tokens.
// A field is judged by its structure first, and only then by the words that name it.

import WORDS from "../../arc_page_js/secret_words.json";
import { turn } from "./context.js";
import * as dom from "./dom.js";
import { isRendered, labelsOf, referenced } from "./elements.js";
import { visibleText } from "./text.js";

export const REDACTED = "[redacted]";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const OTHER_AUTOCOMPLETE = /\b(postal|address|street|country|tel|bday|transaction|username)/i;
const TOKEN = /token|[cx]srf|nonce|secret|session|auth|signature|state|key|\b(sig|sid|jwt)\b/;
const RANDOM = /^[\w+/=.:%-]{16,}$|^(?=.*\d[a-z])(?=.*[a-z]\d)[a-z\d]{10,}$/i;
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color)$/;
const LETTER = /\p{L}/u;
const MOST_KEPT = 40;
const MOST_FORM_FIELDS = 200;
const [SHORTEST_CODE, LONGEST_CODE, FEWEST_BOXES, WIDEST_BOX] = [3, 8, 4, 64];
/** A longer text is a sentence, which may speak of a phone and still ask for a code. */
const LONGEST_NAME = 30;

/** @param {string} text @returns {string} with no accents */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize();

const patterns = {};
/** @param {string} name @param {keyof WORDS} kind @returns {boolean} */
const says = (name, kind) => (patterns[kind] ??= RegExp(plain(WORDS[kind].join("|")))).test(name);

/** @param {Array<?string>} names @returns {string[]} each as lower-case words */
const inWords = (names) =>
  names.filter(Boolean).map((name) => {
    const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\s_*:.()[\]-]+/g, " ");
    return plain(spaced.toLowerCase()).trim();
  });

/** Fields that have been masked. Each stays secret when "show" changes its type or its style. */
const masked = new WeakSet();

/** The latest values of masked fields: "show" may put another field in one's place. */
const maskedValues = new Map();

/** The latest secret fields that a person fills. @type {Set<HTMLInputElement>} */
const latest = new Set();

/** Whether a field was secret when it was last judged. @type {WeakMap<Element, boolean>} */
const verdicts = new WeakMap();

/** @param {Set<unknown> | Map<unknown, unknown>} kept */
const trim = (kept) => kept.size > MOST_KEPT && kept.delete(kept.keys().next().value);

/**
 * The watch that a driver starts with each document cancels the event. Without one, Chromium
 * still tells: it checks no spelling in a field that was ever a password field.
 * @param {HTMLInputElement} field @returns {boolean}
 */
function wasPassword(field) {
  const question = new Event("arc-control-password", { cancelable: true, composed: true });
  if (!field.dispatchEvent(question)) return true;
  if (field.spellcheck || !dom.call(document, "createElement", "input").spellcheck) return false;
  const outward = (at) => dom.parentNode(at)?.host ?? dom.get(at, "parentElement");
  return !dom.closest(field, "[spellcheck]", outward);
}

/** @param {Element} element @returns {boolean} */
const showsDiscs = (element) => (dom.styleOf(element).webkitTextSecurity || "none") !== "none";

/** @param {Element} element @returns {boolean} */
export const isMaskedEditor = (element) =>
  dom.attr(element, "contenteditable") !== null && showsDiscs(element);

/** @param {HTMLInputElement} field @returns {boolean} whether it is masked, or ever was */
function noteIfMasked(field) {
  if (!(masked.has(field) || isMasked(field) || wasPassword(field))) return false;
  masked.add(field);
  if (field.value.length > 1) maskedValues.set(field.value, new WeakRef(field));
  trim(maskedValues);
  return true;
}

/** Call before an action, which may be the click on "show". */
export function notePasswords() {
  const inputs = dom.call(document, "querySelectorAll", "input");
  for (const field of inputs) {
    const worthALook = inputs.length <= MOST_FORM_FIELDS && field.value;
    if (field.type === "password" || worthALook) noteIfMasked(field);
  }
}

/** @type {WeakMap<Node, object>} */
const searchedIn = new WeakMap();

/** @param {HTMLInputElement} field @returns {boolean} whether it stands in for a masked field */
function showsPassword(field) {
  const tree = field.getRootNode();
  if (field.value && searchedIn.get(tree) !== turn) {
    searchedIn.set(tree, turn);
    dom.call(tree, "querySelectorAll", "input[type=password]").forEach(noteIfMasked);
  }
  if (!maskedValues.has(field.value)) return false;
  const original = maskedValues.get(field.value).deref();
  if (original && isRendered(original)) return field.type === "hidden";
  // What is typed into it from now on is the password too.
  masked.add(field);
  return true;
}

/** @param {HTMLInputElement} field @returns {boolean} whether it is made for one character */
function isBox(field) {
  if (!/^(text|tel|number|password)$/.test(field.type) || field.value.length > 1) return false;
  if (field.maxLength === 1 || field.size === 1) return true;
  const narrow = () => field.offsetWidth > 0 && field.offsetWidth <= WIDEST_BOX;
  return !field.min && !field.max && narrow();
}

/** @type {WeakMap<Element, {turn: object, boxes: Element[]}>} */
const boxesByHolder = new WeakMap();

/** @param {Element} holder @returns {Element[]} */
function boxesIn(holder) {
  if (boxesByHolder.get(holder)?.turn !== turn) {
    boxesByHolder.set(holder, { turn, boxes: dom.query("input", holder).filter(isBox) });
  }
  return boxesByHolder.get(holder).boxes;
}

/** @param {HTMLInputElement} field @returns {?Element} what holds the row of boxes that it is in */
function rowOfBoxes(field) {
  if (!isBox(field)) return null;
  const holder = dom
    .lineage(field)
    .slice(1, 6)
    .find((at) => boxesIn(at).length >= FEWEST_BOXES);
  if (!holder) return null;
  // A table full of boxes is a puzzle or a spreadsheet.
  const table = dom.closest(field, "table,[role=grid]");
  if (table && boxesIn(table).length > 2 * LONGEST_CODE) return null;
  if (field.maxLength === 1) return holder;
  const { top } = dom.rect(field);
  const beside = boxesIn(holder).filter((box) => Math.abs(dom.rect(box).top - top) < 4);
  return beside.length >= FEWEST_BOXES ? holder : null;
}

/** @param {HTMLInputElement} field @returns {boolean} whether it takes a few digits, as a code */
function takesFewDigits(field) {
  const mode = field.inputMode || (field.type === "tel" ? "tel" : "");
  const full = mode === "decimal" && field.value.length === field.maxLength;
  const digits = full || /numeric|tel/.test(mode) || /^\^?(\\d|\[0-9\])/.test(field.pattern ?? "");
  const short = field.maxLength >= SHORTEST_CODE && field.maxLength <= LONGEST_CODE;
  const measures = field.min || field.max || /\d[.,/:]\d|^\d\d?$/.test(field.value);
  return digits && short && !measures;
}

/** @param {Element} element @returns {Array<?string>} */
function ownNames(element) {
  const captions = [...labelsOf(element), ...referenced(element, "aria-labelledby")];
  return [
    ...["name", "id", "aria-label", "placeholder", "title"].map((name) => dom.attr(element, name)),
    ...captions.map((caption) => visibleText(caption, 80).slice(0, 80)),
  ];
}

/**
 * @param {Element} element @param {string} [side] "nextSibling" for a label that floats over it
 * @returns {?string} a caption that is tied to it only by its place
 */
function captionBeside(element, side = "previousSibling") {
  for (const at of dom.lineage(element).slice(0, side === "nextSibling" ? 1 : 3)) {
    let node = dom.get(at, side);
    const blank = () => dom.nodeType(node) === 8 || !dom.get(node, "textContent")?.trim();
    const holdsField = () =>
      dom.nodeType(node) === 1 &&
      (dom.matches(node, "input,label[for]") || dom.call(node, "querySelector", "input"));
    while (node && !holdsField() && blank()) node = dom.get(node, side);
    if (!node) continue;
    const acts = dom.nodeType(node) === 1 && dom.matches(node, "a,button,head,script,style");
    const text = acts || holdsField() ? "" : dom.get(node, "textContent").trim();
    return text.length <= LONGEST_NAME ? text : null;
  }
  return null;
}

/** @param {HTMLInputElement} field @param {?Element} row @returns {string[]} */
function namesOf(field, row) {
  const names = ownNames(field);
  const group = (row || field.maxLength === 1) && dom.closest(field, "fieldset,[role=group]");
  if (group) names.push(...ownNames(group), group.querySelector("legend")?.textContent);
  // A component is named from outside.
  const { host } = field.getRootNode();
  if (host && !field.getRootNode().querySelectorAll("input")[1]) {
    names.push(...["name", "label", "aria-label"].map((name) => dom.attr(host, name)));
  }
  if (row) names.push(...ownNames(boxesIn(row)[0]), captionBeside(boxesIn(row)[0]));
  else if (!names.slice(2).some((name) => LETTER.test(name ?? "")) && field.type !== "hidden") {
    const notes = referenced(field, "aria-describedby").map((note) => visibleText(note, 80));
    const alone = dom.call(dom.parentNode(field), "querySelectorAll", "input").length === 1;
    names.push(...notes, captionBeside(field) || (alone && captionBeside(field, "nextSibling")));
  }
  return inWords(names);
}

/** @param {HTMLInputElement} field @returns {boolean} as India's "PIN code" is */
function isPartOfAddress(field) {
  if (!/^(\d{3} ?\d{3})?$/.test(field.value) || field.maxLength === 4) return false;
  const around = dom.closest(field, "fieldset,form,[role=group],dialog,body");
  const fields = around ? dom.query("input,select,textarea", around) : [];
  const nearby = fields.slice(Math.max(0, fields.indexOf(field) - 3), fields.indexOf(field) + 4);
  const names = nearby.flatMap((each) => [...ownNames(each), dom.attr(each, "autocomplete")]);
  names.push(around && dom.call(around, "querySelector", "legend")?.textContent);
  return inWords(names).some((name) => says(name, "address") && !/mail|\bip\b/.test(name));
}

/** @param {string} value @returns {boolean} by its length, first digit and check digit */
function isCardNumber(value) {
  const digits = value.length < 30 ? value.replace(/[ -]/g, "") : "";
  if (!/^[2-6]\d{13,18}$/.test(digits)) return false;
  const weighed = [...digits].reverse().map((digit, i) => +(i % 2 ? "0246813579"[digit] : digit));
  return weighed.reduce((sum, digit) => sum + digit) % 10 === 0;
}

/** @param {HTMLInputElement} field a hidden one @returns {boolean} whether it sends their code */
function joinsBoxes(field) {
  const boxes = field.value && field.form ? boxesIn(field.form) : [];
  return boxes.map((box) => box.value).join("") === field.value && boxes.some(isSecret);
}

/** @param {HTMLInputElement} field @returns {boolean} */
const holdsSecret = (field) =>
  noteIfMasked(field) || showsPassword(field) || isCardNumber(field.value) || isForSecret(field);

/** @param {Element} element @returns {boolean} whatever an agent may have typed into it */
export const takesSecret = (element) =>
  isSecret(element) && (noteIfMasked(element) || isForSecret(element));

/** @param {HTMLInputElement} field @returns {boolean} whether it shows dots for its text now */
export const isMasked = (field) => field.type === "password" || showsDiscs(field);

/** @param {HTMLInputElement} field @returns {boolean} */
function isForSecret(field) {
  const autocomplete = dom.attr(field, "autocomplete") ?? "";
  if (SECRET_AUTOCOMPLETE.test(autocomplete)) return true;
  if (!/^(text|tel|number|hidden|textarea)$/.test(field.type)) return false;
  const row = rowOfBoxes(field);
  const names = namesOf(field, row);
  const any = (kind, among = names) => among.some((name) => says(name, kind));
  const short = names.filter((name) => name.length <= LONGEST_NAME);
  if (any("password") || any("secret")) return true;
  if (field.type === "hidden") {
    if (TOKEN.test(names.join()) || RANDOM.test(field.value) || joinsBoxes(field)) return true;
  }
  const proves = (name) => says(name, "code") && says(name, "proof") && !says(name, "otherCode");
  if (names.some(proves)) return true;
  if (OTHER_AUTOCOMPLETE.test(autocomplete) || any("otherCode", short)) return false;
  if (any("pin")) return !(any("code") && isPartOfAddress(field));
  if (!row && !takesFewDigits(field)) return false;
  return any("code") || any("proof") || !any("other", short);
}

/** @param {Element} element @returns {boolean} */
export function isSecret(element) {
  const tag = dom.tagOf(element);
  if ((tag !== "input" && tag !== "textarea") || HOLDS_NO_TEXT.test(element.type)) return false;
  const secret = holdsSecret(element);
  if (secret && element.type !== "hidden") latest.add(element);
  trim(latest);
  verdicts.set(element, secret);
  return secret;
}

/** @param {HTMLFormElement} form @returns {string[]} the addresses that it may put its fields in */
function destinations(form) {
  const buttons = [...dom.get(form, "elements")].filter((each) => each.type === "submit");
  return [null, ...buttons].flatMap((button) => {
    const asked = (name) => (button && dom.attr(button, `form${name}`)) ?? dom.attr(form, name);
    const inAddress = !/^(post|dialog)$/i.test(asked("method") ?? "");
    const base = asked("action") ? dom.get(form, "baseURI") : dom.documentOf(form).URL;
    return inAddress && URL.canParse(asked("action") ?? "", base)
      ? [new URL(asked("action") ?? "", base).href]
      : [];
  });
}

/**
 * The server hides these in every address. It is told names, and never a value.
 * @param {Array<?string>} addresses where the page is, and where it is going
 * @returns {Array<[string, string]> | undefined} each address and name that may carry a secret
 */
export function secretParameters(addresses) {
  const forms = new Set(dom.get(document, "forms"));
  // These lead to the forms in shadow trees and frames.
  for (const field of latest) {
    if (!field.isConnected) latest.delete(field);
    else if (field.form) forms.add(field.form);
  }
  const found = new Set();
  const add = (address, name) => found.add(JSON.stringify([address.split(/[?#]/)[0], name]));
  const isValue = (value) =>
    value.length >= SHORTEST_CODE &&
    (maskedValues.has(value) || [...latest].some((field) => field.value === value));
  for (const form of forms) {
    const fields = dom.get(form, "elements");
    const to = fields.length <= MOST_FORM_FIELDS ? destinations(form) : [];
    for (const field of to.length ? fields : []) {
      const inUse = field.value || field.type === "password" || dom.matches(field, ":focus");
      const secret =
        field.type === "hidden"
          ? isValue(field.value)
          : (verdicts.get(field) ?? (inUse && isSecret(field)));
      if (secret && field.name) for (const address of to) add(address, field.name);
    }
  }
  for (const address of addresses.filter(Boolean)) {
    for (const part of address.split(/[?#]/).slice(1)) {
      for (const [name, value] of new URLSearchParams(part)) if (isValue(value)) add(address, name);
    }
  }
  return found.size ? [...found].map((each) => JSON.parse(each)) : undefined;
}

/** @param {string} markup held as text, as in `srcdoc` @returns {string} with no field's value */
export const withoutValues = (markup) =>
  markup.replace(/<input\b(?:"[^"]*"|'[^']*'|[^"'<>])*/gi, (tag) =>
    tag.replace(/(\svalue\s*=\s*)("[^"]*"|'[^']*'|\S+)/gi, `$1"${REDACTED}"`),
  );

/** @param {Element} element @returns {Array<[string, string]>} its attributes, less any secret */
export const publicAttributes = (element) => {
  // A component keeps the value of the field inside it in an attribute of its own.
  const fields = [element, ...(dom.shadowRoot(element)?.querySelectorAll("input") ?? [])];
  if (dom.attrNames(element).some((name) => /value/.test(name))) {
    fields.push(...[dom.call(element, "querySelector", "input")].filter((field) => field?.value));
  }
  const secret = fields.find(isSecret);
  const token = dom.tagOf(element) === "meta" && /token|[cx]srf/i.test(element.name);
  return dom.attrNames(element).map((name) => {
    const value = dom.attr(element, name) ?? "";
    // Frameworks mirror a value into attributes of their own.
    const mirrors = () => /value/.test(name) || (secret.value && value.includes(secret.value));
    const hide = secret ? !/^(type|name|id)$/.test(name) && mirrors() : token && name === "content";
    if (hide && value) return [name, REDACTED];
    return [name, name === "srcdoc" ? withoutValues(value) : value];
  });
};

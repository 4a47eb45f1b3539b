// @ts-nocheck
// Fields whose values no reply may hold: passwords, one-time codes, cards and hidden tokens.

import * as dom from "./dom.js";
import { isRendered, labelsOf, referenced } from "./elements.js";
import { visibleText } from "./text.js";

const AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const NAMED = new RegExp(
  "pass ?(word|wd|code|phrase)|\\b(pwd?|pass\\d?(?= \\|)|pin|t?otp|2 ?fa|mfa|cv[vc]2?|csc)\\b|" +
    "(one ?time|verification|security|auth\\w*|sms|recovery|backup|login|digit) ?code|" +
    "\\b(api|private) ?key|\\b(access|api|auth) ?token|" +
    "\\b(card|cc) ?(number|num|no)\\b|credit ?card(?! ?(holder|name|type))|\\bsecret\\b",
);
const TOKEN = /token|[cx]srf|nonce|secret|session|auth|signature|state|key|\b(sig|sid|jwt)\b/;
const RANDOM = /^[\w+/=.:%-]{16,}$|^(?=.*\d[a-z])(?=.*[a-z]\d)[a-z\d]{10,}$/i;
const MOST_PASSWORDS = 20;
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color)$/;

/** A password stays one when "show password" changes its field's type. */
const passwords = new WeakSet();

/** The latest values of password fields: "show" may put another field in one's place. */
const passwordFields = new Map();

/** @param {HTMLInputElement} field */
function notePassword(field) {
  passwords.add(field);
  if (field.value) passwordFields.set(field.value, new WeakRef(field));
  if (passwordFields.size > MOST_PASSWORDS) passwordFields.delete([...passwordFields.keys()][0]);
}

/** Call before an action, which may be the click on "show". */
export const notePasswords = () =>
  dom.call(document, "querySelectorAll", "input[type=password]").forEach(notePassword);

/** @param {Element} field @returns {boolean} whether it stands in for a password field */
function showsPassword(field) {
  if (!passwordFields.has(field.value)) return false;
  const original = passwordFields.get(field.value).deref();
  return field.type === "hidden" || !original || !isRendered(original);
}

/** @param {Element} field @returns {Element[]} what names it, or the code that it is a box of */
function captionsOf(field) {
  const group = field.maxLength === 1 && dom.closest(field, "fieldset,[role=group]");
  const legends = group ? [...group.querySelectorAll("legend")] : [];
  const named = [field, group].flatMap((at) => (at ? referenced(at, "aria-labelledby") : []));
  return [...labelsOf(field), ...legends, ...named];
}

export const REDACTED = "[redacted]";

/** @param {Array<?string>} names @returns {string} as lower-case words */
const words = (names) =>
  names
    .join(" | ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();

/** @param {string} value @returns {boolean} by its length, first digit and check digit */
function isCardNumber(value) {
  const digits = value.length < 30 ? value.replace(/[ -]/g, "") : "";
  if (!/^[2-6]\d{13,18}$/.test(digits)) return false;
  const weighed = [...digits].reverse().map((digit, i) => +(i % 2 ? "0246813579"[digit] : digit));
  return weighed.reduce((sum, digit) => sum + digit) % 10 === 0;
}

/** @param {Element} element @returns {boolean} */
export const isSecret = (element) => {
  const tag = dom.tagOf(element);
  if (tag !== "input" && tag !== "textarea") return false;
  if (element.type === "password") notePassword(element);
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  const attr = (name) => dom.attr(element, name);
  const value = element.value ?? "";
  if (passwords.has(element) || AUTOCOMPLETE.test(attr("autocomplete") ?? "")) return true;
  if (showsPassword(element)) return true;
  if (/^(email|search|url)$/.test(element.type)) return isCardNumber(value);
  const names = words(["name", "id", "aria-label", "placeholder", "title"].map(attr));
  if (NAMED.test(names) || isCardNumber(value)) return true;
  if (element.type === "hidden") return TOKEN.test(names) || RANDOM.test(value);
  if ((dom.styleOf(element).webkitTextSecurity || "none") !== "none") return true;
  const group = element.maxLength === 1 && dom.closest(element, "[role=group][aria-label]");
  const captions = captionsOf(element).map((caption) => visibleText(caption, 80).slice(0, 80));
  return NAMED.test(words([...captions, group ? dom.attr(group, "aria-label") : ""]));
};

/** @param {string} markup held as text, as in `srcdoc` @returns {string} with no field's value */
export const withoutValues = (markup) =>
  markup.replace(/<input\b(?:"[^"]*"|'[^']*'|[^"'<>])*/gi, (tag) =>
    tag.replace(/(\svalue\s*=\s*)("[^"]*"|'[^']*'|\S+)/gi, `$1"${REDACTED}"`),
  );

/** @param {Element} element @returns {Array<[string, string]>} its attributes, less any secret */
export const publicAttributes = (element) => {
  // A component keeps the value of the field inside it in an attribute of its own.
  const fields = [element, ...(dom.shadowRoot(element)?.querySelectorAll("input") ?? [])];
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

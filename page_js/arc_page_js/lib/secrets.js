// Fields whose values no reply may hold: passwords, one-time codes, cards and hidden tokens.

const AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const NAMED = new RegExp(
  "pass ?(word|wd|code|phrase)|\\b(pwd?|pin|t?otp|2 ?fa|mfa|cv[vc]2?|csc)\\b|" +
    "(one ?time|verification|security|auth\\w*|sms|recovery|backup) ?code|" +
    "\\b(card|cc) ?(number|num|no)\\b|credit ?card|\\bsecret\\b",
);
const TOKEN = /token|[cx]srf|nonce|secret|session|auth|signature|state|key|\b(sig|sid|jwt)\b/;
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color)$/;

/** A password stays one when "show password" changes its field's type. */
const passwords = new WeakSet();

lib.REDACTED = "[redacted]";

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
lib.isSecret = (element) => {
  const { dom } = lib;
  const tag = dom.tag(element);
  if (tag !== "input" && tag !== "textarea") return false;
  if (element.type === "password") passwords.add(element);
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  const attr = (name) => dom.attr(element, name);
  const value = element.value ?? "";
  if (passwords.has(element) || AUTOCOMPLETE.test(attr("autocomplete") ?? "")) return true;
  if (/^(email|search|url)$/.test(element.type)) return isCardNumber(value);
  const names = words([attr("name"), attr("id"), attr("aria-label"), attr("placeholder")]);
  if (NAMED.test(names) || isCardNumber(value)) return true;
  if (element.type === "hidden") return TOKEN.test(names) || /^[\w+/=.:%-]{16,}$/.test(value);
  if ((dom.style(element).webkitTextSecurity || "none") !== "none") return true;
  return NAMED.test(words(lib.labels(element).map((label) => lib.text(label, 80).slice(0, 80))));
};

/** @param {string} markup held as text, as in `srcdoc` @returns {string} with no field's value */
lib.withoutValues = (markup) =>
  markup.replace(/<input\b(?:"[^"]*"|'[^']*'|[^"'<>])*/gi, (tag) =>
    tag.replace(/(\svalue\s*=\s*)("[^"]*"|'[^']*'|\S+)/gi, `$1"${lib.REDACTED}"`),
  );

/** @param {Element} element @returns {Array<[string, string]>} its attributes, less any secret */
lib.publicAttributes = (element) => {
  const { dom } = lib;
  const secret = lib.isSecret(element);
  const token = dom.tag(element) === "meta" && /token|[cx]srf/i.test(element.name);
  return dom.attrNames(element).map((name) => {
    const value = dom.attr(element, name) ?? "";
    // Frameworks mirror a value into attributes of their own.
    const mirrors = () => /value/.test(name) || (element.value && value.includes(element.value));
    const hide = secret ? !/^(type|name|id)$/.test(name) && mirrors() : token && name === "content";
    if (hide && value) return [name, lib.REDACTED];
    return [name, name === "srcdoc" ? lib.withoutValues(value) : value];
  });
};

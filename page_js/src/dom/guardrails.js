// @ts-nocheck
// The part of the guardrails that only the page can enforce, in the same turn as the action.

import * as dom from "./dom.js";
import { Fault } from "./fault.js";
import * as frames from "./frames.js";
import { elementAt } from "./geometry.js";
import { isSecret } from "./secrets.js";

const FRAMES = new Set(["iframe", "frame", "object", "embed", "fencedframe"]);
const SECRETS = "ARC_MCP_PROTECT_SECRETS";
const USERS_LIMIT = "The user set this limit. Do not look for a way round it: tell them.";

/** The request that is running, or that ran last. */
let limits = { originRule: null, protectSecrets: false };

/** @param {string} address @returns {string} the same for addresses that rules cannot tell apart */
function siteOf(address) {
  let url;
  try {
    url = new URL(address);
  } catch {
    return address;
  }
  if (url.protocol === "file:") return `file://${url.host}${url.pathname}`;
  return url.protocol === "blob:" ? `blob:${url.origin}` : `${url.protocol}//${url.host}`;
}

/** @returns {string} a blank page belongs to the site that opened it, and can reach into that */
function ownAddress() {
  const inherited = location.protocol === "about:" && self.origin !== "null";
  return inherited ? self.origin : location.href;
}

/** @param {string} cause @param {string} rule @returns {Error} */
const blocked = (cause, rule) =>
  new Fault("blocked", `${cause} ${USERS_LIMIT}`, { blocked: true, rule });

/**
 * Throws unless the server has approved this document's address.
 * @param {{origin: ?string, originRule: ?string, protectSecrets: boolean}} request
 */
export const admit = ({ origin, originRule, protectSecrets }) => {
  limits = { originRule, protectSecrets };
  if (!origin) return;
  const address = ownAddress();
  if (origin === "*" ? location.protocol === "file:" : siteOf(origin) !== siteOf(address)) {
    throw new Fault("origin_changed", "The tab is on another site by now.", { address });
  }
};

/**
 * `document.domain` can open a frame whose origin the server has not approved.
 * @param {Document} inner a frame's
 * @returns {boolean}
 */
export const mayEnter = (inner) =>
  !limits.originRule || dom.get(inner, "defaultView")?.origin === self.origin;

/** The field that a named secret is going into. @type {?Element} */
let exempted = null;

/** @param {?Element} field */
export const exempt = (field) => {
  exempted = field;
};

/** @param {Element} element about to have its text changed; call this after moving the focus */
export const guardTyping = (element) => {
  if (limits.protectSecrets && element !== exempted && isSecret(element)) {
    const cause = `${SECRETS} is on, and that field takes a password, code or card.`;
    const ways = "A stored `secret` can be filled in by name, or hand_over lets the user type.";
    throw blocked(`${cause} ${ways}`, SECRETS);
  }
};

/** @param {Element} focused @returns {boolean} whether it only stands for a closed shadow tree */
function hidesTheFocus(focused) {
  if (dom.matches(focused, "html, body, dialog, [tabindex], :read-write")) return false;
  return dom.get(focused, "tabIndex") < 0;
}

/**
 * Trusted input goes wherever the browser sends it: to a point, or else to the focus.
 * @param {{at: ?number[], text: boolean, follow?: boolean}} args `follow`: into the focused frame
 */
export const guardInput = ({ at, text, follow }) => {
  const element = at ? elementAt(at) : dom.active();
  if (!element) return;
  if (follow) frames.follow(element);
  const secrets = text && limits.protectSecrets;
  const rule = limits.originRule ?? (secrets ? SECRETS : null);
  if (rule && FRAMES.has(dom.tagOf(element)) && !dom.frameDocument(element)) {
    throw blocked(`The input would go into a frame that ${rule} cannot look into.`, rule);
  }
  if (secrets && !at && hidesTheFocus(element)) {
    throw blocked(`The focus is in a closed shadow tree, which ${SECRETS} cannot check.`, SECRETS);
  }
  if (secrets) guardTyping(element);
};

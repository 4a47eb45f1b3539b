// The banner of a hand-over: the agent's reason, and the buttons with which the user answers.
// It lives in a closed shadow tree, and only the browser's own clicks count.

import * as dom from "../dom/dom.js";
import { Fault } from "../dom/fault.js";

// Taken before any script of the agent's can have replaced it.
const listen = addEventListener.bind(globalThis);

const HEADING = "Your agent needs you. It does not read this tab until you are done.";

// Important rules of a shadow tree outrank all of the page's.
const STYLE = `
:host {
  all: initial !important; display: block !important; position: fixed !important;
  inset: 14px 14px auto !important; z-index: 2147483647 !important;
  direction: ltr !important; pointer-events: none !important;
}
:host::before, :host::after, :host::backdrop { display: none !important; }
:host([data-low]) { inset: auto 14px 14px !important; }
section {
  display: flex; align-items: center; gap: 10px; box-sizing: border-box; max-width: 720px;
  margin: auto; padding: 12px 12px 12px 14px; border: 1px solid #ffffff2b; border-radius: 14px;
  background: #1d1d27; box-shadow: 0 10px 32px #00000052, 0 1px 3px #00000040; color: #f4f4f8;
  font: 14px/1.35 system-ui, sans-serif; pointer-events: auto;
}
i { flex: none; align-self: stretch; width: 4px; border-radius: 2px; background: #8b85ff; }
div { flex: 1; min-width: 0; margin: 0 6px 0 2px; }
small { display: block; color: #b4b4c6; font-size: 12px; }
p { margin: 2px 0 0; font-size: 15px; font-weight: 600; overflow-wrap: anywhere; }
button {
  flex: none; height: 36px; padding: 0 14px; border: 0; border-radius: 9px; background: none;
  color: #d5d5e2; font: inherit; font-weight: 600; cursor: pointer;
}
button:hover { background: #ffffff1a; }
button:focus-visible { outline: 2px solid #fff; outline-offset: 2px; }
.move { width: 36px; padding: 0; font-size: 17px; }
.done { padding: 0 22px; background: #5b52f0; color: #fff; }
.done:hover { background: #6d65f7; }
@media (max-width: 520px) { section { flex-wrap: wrap; justify-content: end; } div { flex: 80%; } }
`;

/**
 * @typedef {object} Banner
 * @property {string} id the hand-over's
 * @property {HTMLElement} host
 * @property {HTMLElement} reason
 * @property {AbortController} listening
 * @property {?string} answer
 */

/** @type {?Banner} */
let banner = null;

/** @param {string} tag @param {object} properties @param {...Node} children */
function make(tag, properties, ...children) {
  const element = dom.call(document, "createElementNS", "http://www.w3.org/1999/xhtml", tag);
  element.append(...children);
  return /** @type {HTMLElement} */ (Object.assign(element, properties));
}

/** @param {string} id @returns {Banner} */
function build(id) {
  const host = make("div", { popover: "manual" });
  const reason = make("p", { dir: "auto" });
  const heading = make("small", { textContent: HEADING });
  const label = "Move this out of the way";
  const move = make("button", { className: "move", textContent: "↓", title: label });
  const cancel = make("button", { textContent: "Not now" });
  const done = make("button", { className: "done", textContent: "Done" });
  move.ariaLabel = label;
  const words = make("div", { role: "alert" }, heading, reason);
  const root = host.attachShadow({ mode: "closed" });
  // A sheet that is built, unlike a style element, passes any content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(make("section", { lang: "en" }, make("i", {}), words, move, cancel, done));

  /** @type {Banner} */
  const made = { id, host, reason, listening: new AbortController(), answer: null };
  const early = { capture: true, signal: made.listening.signal };
  /** @param {MouseEvent} event */
  const hear = (event) => {
    if (!event.isTrusted || event.composedPath()[0] !== host) return;
    // To the page it would be a click outside its dialog or menu, which closes them.
    event.stopImmediatePropagation();
    if (event.type !== "click") return;
    const { detail, clientX, clientY } = event;
    const pressed = detail ? root.elementFromPoint(clientX, clientY) : root.activeElement;
    if (pressed === move) move.textContent = host.toggleAttribute("data-low") ? "↑" : "↓";
    if (pressed !== done && pressed !== cancel) return;
    made.answer = pressed === done ? "done" : "cancelled";
    host.remove();
  };
  for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click"]) {
    listen(type, /** @type {EventListener} */ (hear), early);
  }
  return made;
}

/** All that is outside a modal dialog is inert, so the banner goes into it. */
function place(/** @type {HTMLElement} */ host) {
  const modal = dom.query("dialog:modal").at(-1);
  const parent = modal ?? dom.root();
  if (!parent) return;
  if (host.parentNode !== parent) dom.call(parent, "append", host);
  host.inert = false;
  host.popover = "manual";
  if (!host.matches(":popover-open")) host.showPopover();
  if (!host.getClientRects().length) throw new Fault("not_visible", "The page hides the banner.");
}

export const removeBanner = () => {
  banner?.listening.abort();
  banner?.host.remove();
  banner = null;
};

/**
 * Called again and again, which brings back a banner that the page has removed.
 * @param {{id: string, reason: string}} args
 * @returns {?string} the user's answer, once there is one
 */
export const showBanner = ({ id, reason }) => {
  if (banner?.id !== id) removeBanner();
  banner ??= build(id);
  if (banner.answer) return banner.answer;
  if (banner.reason.textContent !== reason) banner.reason.textContent = reason;
  place(banner.host);
  return null;
};

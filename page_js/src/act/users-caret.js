// In a tab that the user is typing in, an action borrows the focus and gives it back before their
// next key can arrive. The agent's next action goes on from where this one left the focus.

import * as dom from "../dom/dom.js";
import { kindOf } from "./editing.js";
import { focus } from "./events.js";

/** Those that are whole in themselves. Others prepare for real input, which follows the focus. */
const GIVES_BACK = /^(click|hover|fill|type|pressKey|setField|selectOption|submitFields|resume)$/;

/**
 * @typedef {object} Caret
 * @property {any} field
 * @property {?[number, number, string]} offsets in an input or a text area
 * @property {?[Node, number, Node, number]} ends in an editor
 */

/** Where the agent left the focus, and the user's field if that has it now.
 * @type {{agents: ?Element, users: ?Element}} */
let last = { agents: null, users: null };
let real = false;

/** @param {any} field @returns {Caret} */
function caretIn(field) {
  const { selectionStart: from, selectionEnd: to, selectionDirection: direction } = field;
  const at = field.isContentEditable && dom.windowOf(field).getSelection();
  return {
    field,
    offsets: typeof from === "number" ? [from, to, direction] : null,
    ends: at?.anchorNode ? [at.anchorNode, at.anchorOffset, at.focusNode, at.focusOffset] : null,
  };
}

/** A menu that heard of this would close. @param {Element} element */
function focusQuietly(element) {
  const listening = new AbortController();
  for (const type of ["blur", "focusout", "focusin"]) {
    const options = { capture: true, signal: listening.signal };
    addEventListener(type, (event) => event.stopImmediatePropagation(), options);
  }
  dom.call(element, "focus", { preventScroll: true });
  listening.abort();
}

/** @param {Caret} caret */
function giveBack({ field, offsets, ends }) {
  const agents = focus.current();
  last = { agents: null, users: null };
  if (agents === field) return;
  focusQuietly(field);
  last = { agents, users: field };
  // It has gone, or a modal dialog has opened over it.
  if (focus.current() !== field) return;
  if (offsets) field.setSelectionRange(...offsets);
  try {
    if (ends) dom.windowOf(field).getSelection()?.setBaseAndExtent(...ends);
  } catch {
    // The editor has been drawn anew, and placed its own caret.
  }
}

/**
 * Call before an action in a tab that is not the agent's own.
 * @param {string} op
 * @param {{real?: boolean}} args
 * @returns {() => void} to call once its last step has run
 */
export function borrowFocus(op, args) {
  if (op !== "resume") real = Boolean(args.real);
  const field = focus.current();
  const theirs = document.hasFocus() && kindOf(field) && field !== last.agents;
  const caret = theirs ? caretIn(field) : null;
  if (field === last.users && last.agents?.isConnected) focusQuietly(last.agents);
  if (caret && !real && GIVES_BACK.test(op)) return () => giveBack(caret);
  return () => void (last = { agents: focus.current(), users: null });
}

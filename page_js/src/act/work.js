// The work that an action started, as tracker.js follows it in the page's own world.

import { mayEnter } from "../dom/guardrails.js";

const CHANNEL = "arc-control:work";
const MOST_LINES = 60;
const LONGEST_ANSWER = 100_000;

/**
 * The answer comes from the page's world, and is no more than something that the page says.
 * @param {"begin" | "status" | "end" | "cause"} question
 * @param {Window} view
 * @returns {?string[]} null where there is no tracker
 */
function ask(question, view = window) {
  const relatedTarget = new Text(question);
  const event = new FocusEvent(CHANNEL, { cancelable: true, relatedTarget });
  if (EventTarget.prototype.dispatchEvent.call(view, event)) return null;
  return relatedTarget.data.slice(0, LONGEST_ANSWER).split("\n", MOST_LINES).filter(Boolean);
}

/** @param {Window} view @returns {Window[]} it, and the frames of its origin below it */
function windowsFrom(view) {
  const inner = Array.from({ length: view.length }, (_, index) => view[index]);
  // A window of another origin has no prototype.
  const entered = inner.filter((each) => Object.getPrototypeOf(each) && mayEnter(each.document));
  return [view, ...entered.flatMap(windowsFrom)];
}

/** @param {"status" | "end"} question @returns {string[]} */
const askAll = (question) => windowsFrom(window).flatMap((view) => ask(question, view) ?? []);

/** @param {string[]} lines @param {string} kind @returns {string[]} each once, without that word */
const ofKind = (lines, kind) =>
  [...new Set(lines)]
    .filter((line) => line.startsWith(`${kind} `))
    .map((line) => line.slice(kind.length + 1));

/** @typedef {{pending: string[], errors: string[], failed: string[]}} Status */

/** @returns {?("whole" | "late")} whether this document's tracker has been there from its start */
export function begin() {
  const [answer] = windowsFrom(window).map((view) => ask("begin", view));
  return answer && (answer.includes("late") ? "late" : "whole");
}

/** @returns {Status} */
export function status() {
  const lines = askAll("status");
  const [pending, errors, failed] = ["pending", "error", "failed"].map((k) => ofKind(lines, k));
  return { pending, errors, failed };
}

/** Whether the code that has just run is known to have been going on anyway. */
export const isBackground = () => Boolean(ask("cause")?.length);

export const end = () => void askAll("end");

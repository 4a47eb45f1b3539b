// A tab that a real click opens raises its window, and one that the server opens does not. So a
// plain link to a new tab is taken from the browser, and its address goes to the server.

import * as dom from "../dom/dom.js";
import { hrefOf } from "../dom/elements.js";
import { pathOf } from "../dom/geometry.js";
import { isLeaving } from "./navigation.js";
import { afterPage } from "./stages.js";

const ACTS_ON_A_CLICK = "a[href],area[href],button,input,label,select,summary,audio,video";
const PLAIN = "a:not([download],[ping],[rel~=opener i],:read-write)";
/** Listeners that take longer may have shown a dialog, which ends the server's wait. */
const LISTENERS_MS = 250;
const COLLECTED_MS = 2000;

/** @typedef {{url: string, referrer: string, policy: string}} Link */

/** @param {any[]} path a click's */
const actedOn = (path) =>
  path.find((at) => at instanceof Element && dom.matches(at, ACTS_ON_A_CLICK));

/** A script cannot see the policy that came in a header. @param {HTMLAnchorElement} link */
function referrerPolicy(link) {
  if (dom.matches(link, "[rel~=noreferrer i]")) return "no-referrer";
  const metas = [...dom.documentOf(link).querySelectorAll("meta[name=referrer i][content]")];
  return link.referrerPolicy || (metas.at(-1)?.getAttribute("content")?.toLowerCase() ?? "");
}

/** For a blank tab, whose request is then one from another site. @param {{url: string}} args */
export const leaveFor = ({ url }) => location.replace(url);

/** @param {any[]} path a click's @returns {?string} where it sends a tab that gets no opener */
export function newTabAddress(path) {
  const link = actedOn(path);
  // A sandbox may forbid new tabs, and a frame cannot tell whether it is in one.
  const free = link && dom.windowOf(link) === top && origin !== "null";
  if (!free || !dom.matches(link, PLAIN)) return null;
  const base = dom.documentOf(link).querySelector("base[target]");
  const target = dom.attr(link, "target") ?? base?.getAttribute("target");
  const address = hrefOf(link) ?? "";
  return target?.toLowerCase() === "_blank" && /^https?:\/\//.test(address) ? address : null;
}

/**
 * Call while a click is captured. A link that the server does not come back for is opened here.
 * @param {Event} click
 * @returns {() => ?Link} collects the link, if it was taken
 */
export function takeLink(click) {
  const [path, began, held] = [pathOf(click), performance.now(), new AbortController()];
  /** @type {?Link} */
  let link = null;
  const collect = () => {
    const taken = held.signal.aborted ? null : link;
    held.abort();
    return taken;
  };
  const giveBack = () => {
    const taken = collect();
    if (taken) open(taken.url, "_blank", taken.policy ? "noreferrer" : "noopener");
  };
  afterPage(click, () => {
    const unattended = performance.now() - began > LISTENERS_MS || isLeaving() || closed;
    const url = click.defaultPrevented || unattended ? null : newTabAddress(path);
    if (!url) return;
    link = { url, referrer: location.href, policy: referrerPolicy(actedOn(path)) };
    click.preventDefault();
    // Only for a server that has given the action up, so it does no harm if this comes late.
    AbortSignal.timeout(COLLECTED_MS).addEventListener("abort", giveBack);
    /** @param {any} event */
    const leaves = ({ destination }) => destination.sameDocument || giveBack();
    /** @type {any} */ (globalThis).navigation?.addEventListener("navigate", leaves, held);
  });
  return collect;
}

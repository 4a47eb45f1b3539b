// @ts-nocheck
// Which commands pass, judged by their own text.

import { bundle } from "./bundle.js";
import { notRelayed, onlyInNewTab, scriptsOff } from "./refusals.js";
import { objection } from "./sites.js";

const RELAYED = new Set(bundle.commands);
const SOURCE_PARAMETERS = ["expression", "functionDeclaration", "source", "scriptToEvaluateOnLoad"];

/** @param {object} params @returns {boolean} whether they hold source that is not the bundle's */
export const carriesScript = (params) =>
  SOURCE_PARAMETERS.some((name) => name in params && !bundle.sources.includes(params[name]));

/** @param {object} params @returns {boolean} whether they name one of ours, in its own world */
const isStartScript = ({ source, worldName }) =>
  bundle.startScripts.some((ours) => ours.source === source && ours.worldName === worldName);

/**
 * Throws unless an agent may send a tab to this address.
 * @param {unknown} address
 * @param {import("./settings.js").Settings} settings
 */
export function vetDestination(address, settings) {
  const { href, protocol } = new URL(address);
  // Such an address is a page's whole source.
  if (protocol === "data:" && !settings.scripts) throw scriptsOff();
  if (protocol === "javascript:") throw notRelayed("javascript: addresses");
  const refusal = objection(href, settings);
  if (refusal) throw refusal;
}

/** @param {string} address */
export const isData = (address) => new URL(address).protocol === "data:";

/**
 * The same for a tab that is open already.
 * @param {string} address
 * @param {import("./settings.js").Settings} settings
 */
export function vetNavigation(address, settings) {
  vetDestination(address, settings);
  if (isData(address)) throw onlyInNewTab();
}

/**
 * Throws unless this command may go to a tab that is itself allowed.
 * @param {string} method
 * @param {object} params
 * @param {import("./settings.js").Settings} settings
 */
export function vetCommand(method, params, settings) {
  if (!RELAYED.has(method)) throw notRelayed(method);
  if (!settings.scripts && carriesScript(params)) throw scriptsOff();
  if (method === "Page.navigate") vetNavigation(params.url, settings);
  const ownWorld = params.worldName === bundle.world && !params.grantUniveralAccess;
  if (method === "Page.createIsolatedWorld" && !ownWorld) throw notRelayed("other worlds");
  if (method === "Page.addScriptToEvaluateOnNewDocument" && !isStartScript(params)) {
    // It would run on whatever site the tab goes to, allowed or not.
    throw notRelayed("other scripts for new documents");
  }
  if (method === "Runtime.evaluate" && !("contextId" in params)) {
    throw notRelayed("scripts for the page's own world");
  }
  // It can crash the page.
  if (method === "DOMDebugger.getEventListeners" && params.pierce) throw notRelayed("pierce");
  if ("uniqueContextId" in params) throw notRelayed("other worlds");
}

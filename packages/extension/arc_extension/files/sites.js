// @ts-nocheck
// Which addresses an agent may be on.

import { browserPage, siteNotAllowed } from "./refusals.js";

const STORES = ["chromewebstore.google.com", "chrome.google.com", "microsoftedge.microsoft.com"];
const USUAL_PORTS = { "http:": "80", "https:": "443" };

/** @param {string} text @returns {?URL} */
function parse(text) {
  try {
    return new URL(text);
  } catch {
    return null;
  }
}

/** @param {URL} url */
const hostOf = (url) => url.hostname.replace(/\.$/, "");

/**
 * @param {string} text a host or an address, as the user typed it
 * @returns {?string} `host` or `host:port`
 */
export function siteOf(text) {
  const bare = text.trim().replace(/^https?:\/\//i, "").replace(/^\*\./, "");
  const url = /\s|:\/\//.test(bare.split(/[?#]/)[0]) ? null : parse(`http://${bare}`);
  if (!url || url.username || !/^([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])$/.test(hostOf(url))) return null;
  const port = bare.match(/^[^/?#]*:(\d+)(?:[/?#]|$)/)?.[1];
  return port ? `${hostOf(url)}:${Number(port)}` : hostOf(url);
}

/** A site takes in its subdomains, and every port unless it names one.
 * @param {string} site @param {URL} url */
function covers(site, url) {
  const [, host, port] = site.match(/^(.*?)(?::(\d+))?$/);
  if (port && port !== (url.port || USUAL_PORTS[url.protocol])) return false;
  return hostOf(url) === host || hostOf(url).endsWith(`.${host}`);
}

/** @param {string} address @returns {boolean} whether it takes the origin of whatever opened it */
export const isBlank = (address) => /^(about:(blank|srcdoc)([?#].*)?)?$/.test(address);

/**
 * @param {string} address
 * @param {import("./settings.js").Settings} settings
 * @returns {?import("./refusals.js").Refusal} null if an agent may be there
 */
export function objection(address, settings) {
  if (isBlank(address)) return null;
  const url = parse(address.replace(/^blob:/, ""));
  if (url?.protocol === "data:") return settings.everywhere ? null : siteNotAllowed();
  if (!url || !(url.protocol in USUAL_PORTS) || STORES.includes(hostOf(url))) return browserPage();
  const allowed = settings.everywhere || settings.sites.some((site) => covers(site, url));
  return allowed ? null : siteNotAllowed();
}

/** @param {string} address @returns {string} the little of it that the list of actions shows */
export function shortAddress(address) {
  const url = parse(address);
  return url?.protocol in USUAL_PORTS ? url.host : (url?.protocol ?? "");
}

/** @param {string} address @returns {string} its origin alone */
export const withoutPath = (address) => parse(address)?.origin.replace(/^null$/, "") ?? "";

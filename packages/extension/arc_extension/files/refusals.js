// @ts-nocheck
// Each way in which the extension says no, with the code and the remedy that the agent is given.

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** An error in the DevTools protocol's own terms. */
export class ProtocolError extends Error {
  /** @param {number} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const POPUP = "the Arc Control extension's popup";

export const switchedOff = () =>
  new Refusal("extension_off", `The user has paused agents. Ask them to resume in ${POPUP}.`);

export const scriptsOff = () =>
  new Refusal(
    "scripts_off",
    `Scripts are switched off in ${POPUP}, so nothing ran. Use the other tools, or ask the user.`,
  );

export const siteNotAllowed = () =>
  new Refusal(
    "site_not_allowed",
    `That site is not among those allowed in ${POPUP}. Ask the user to add it.`,
  );

export const browserPage = () =>
  new Refusal(
    "tab_internal",
    "The extension stays out of the browser's own pages, its stores and local files. " +
      "Use a web page.",
  );

/** @param {string} what */
export const notRelayed = (what) =>
  new Refusal(
    "not_relayed",
    `The extension does not relay ${what.slice(0, 80)}. Use ARC_MCP_BROWSER=devtools for that.`,
  );

export const onlyInNewTab = () =>
  new Refusal("unsupported", "An extension can load a data: address only in a new tab. Open one.");

export const foreignFrame = () =>
  new Refusal(
    "foreign_frame",
    "Another extension, such as a password manager, has put a frame in this page, and the " +
      "browser allows no debugger while it is there. reload_tab removes it. If it comes back, " +
      "ask the user to turn off that extension's in-page menu, or use ARC_MCP_BROWSER=devtools.",
  );

export const keptOut = () =>
  new Refusal(
    "load_failed",
    "The browser allows no debugger on this page. Most often it shows a security warning in " +
      "its place, as for a bad certificate; a policy can also keep extensions off a site. " +
      "Ask the user to look at the tab, or go to another address.",
  );

export const noFileAccess = () =>
  new Refusal(
    "no_file_access",
    "The extension may not read files, so nothing was uploaded. Ask the user to open " +
      'chrome://extensions, press Details under Arc Control and turn on "Allow access to file ' +
      'URLs".',
  );

// The server has words of its own for these three.
export const noSuchTab = () => new Refusal("tab_not_found", "No such tab.");
export const discarded = () => new Refusal("tab_asleep", "The tab was discarded.");
export const stillLoading = () => new Refusal("tab_loading", "The tab is on its way elsewhere.");

export const noSuchSession = () => new ProtocolError(-32001, "No such session.");
export const noSuchWorld = () => new ProtocolError(-32000, "Cannot find context with that id");

/**
 * @param {Error} error
 * @returns {object} the `error` of an answer
 */
export function describe(error) {
  if (error instanceof Refusal) return { refusal: error.code, message: error.message };
  if (error instanceof ProtocolError) return { code: error.code, message: error.message };
  // chrome.debugger passes on the protocol's errors as JSON, and gives its own as plain text.
  try {
    const { code, message } = JSON.parse(error.message);
    return { code, message };
  } catch {
    return { code: -32000, message: error.message };
  }
}

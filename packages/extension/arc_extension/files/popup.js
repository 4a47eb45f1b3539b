// @ts-nocheck
// Shows what the worker has put in session storage, and writes the user's choices to local storage.

import { bundle } from "./bundle.js";
import { element } from "./popup-element.js";
import { followSettings } from "./settings.js";
import { siteOf } from "./sites.js";

const SWITCHES = ["enabled", "everywhere", "scripts"];
const INSTALL = `${bundle.program} extension install`;

/** @param {string} id */
const byId = (id) => document.getElementById(id);

/** @param {object} changes */
const save = (changes) => chrome.storage.local.set(changes);

/**
 * @param {import("./settings.js").Settings} settings
 * @param {{state: string, label?: string, paused?: boolean}[]} servers
 * @returns {{tone: string, text: string, advice?: string, asksToken?: boolean}}
 */
function condition(settings, servers) {
  const those = (state) => servers.filter((server) => server.state === state);
  if (!settings.token) return { tone: "idle", text: "Not paired", asksToken: true };
  if (!settings.enabled) return { tone: "idle", text: "Paused: agents are refused" };
  if (servers.some((server) => server.paused)) {
    const advice = "To let agents go on, run “arc-control-server resume”.";
    return { tone: "idle", text: "Paused from the command line", advice };
  }
  const labels = those("connected").map(({ label }) => label);
  const advice = those("outdated").length
    ? `This extension does not match a server. Run “${INSTALL}”, ` +
      "then press its reload button at chrome://extensions."
    : undefined;
  if (labels.length) {
    const agents = labels.length === 1 ? "1 agent" : `${labels.length} agents`;
    return { tone: "good", text: `${agents} connected: ${labels.join(", ")}`, advice };
  }
  if (advice) return { tone: "bad", text: "Update needed", advice };
  if (those("wrong-token").length) return { tone: "bad", text: "Wrong token", asksToken: true };
  return { tone: "waiting", text: "Waiting for an agent" };
}

/** @param {import("./settings.js").Settings} settings */
function showSites({ everywhere, sites }) {
  byId("allowing").hidden = everywhere;
  byId("sites").replaceChildren(
    ...sites.map((site) => {
      const onclick = () => save({ sites: sites.filter((other) => other !== site) });
      const remove = { type: "button", ariaLabel: `Remove ${site}`, onclick };
      return element("li", {}, element("span", {}, site), element("button", remove, "×"));
    }),
  );
  byId("site-hint").className = "hint";
  byId("site-hint").textContent = sites.length
    ? "Subdomains count too. Other tabs are hidden."
    : "No site is allowed until you add one.";
}

/** @param {import("./activity.js").Action} action */
function actionRow({ time, agent, what, host, verdict, count }) {
  const clock = new Date(time).toLocaleTimeString([], { timeStyle: "short" });
  return element(
    "li",
    {},
    element("span", { className: "what" }, count > 1 ? `${what} ×${count}` : what),
    verdict ? element("span", { className: "refused" }, verdict) : "",
    element("time", { className: "hint" }, clock),
    element("span", { className: "hint where" }, [agent, host].filter(Boolean).join(" · ")),
  );
}

/** @param {import("./settings.js").Settings} settings */
async function showNews(settings) {
  const { servers, actions } = await chrome.storage.session.get({ servers: [], actions: [] });
  const { tone, text, advice, asksToken } = condition(settings, servers);
  Object.assign(byId("status"), { className: tone, textContent: text, title: text });
  Object.assign(byId("advice"), { hidden: !advice, textContent: advice ?? "" });
  byId("pairing").hidden = !asksToken;
  byId("actions").replaceChildren(...actions.map(actionRow));
  byId("actions").hidden = !actions.length;
  byId("no-actions").hidden = actions.length > 0;
}

/** @param {import("./settings.js").Settings} settings */
function showSettings(settings) {
  for (const name of SWITCHES) byId(name).checked = settings[name];
  byId("idleSeconds").value = settings.idleSeconds;
  byId("unpair").hidden = !settings.token;
  showSites(settings);
  showNews(settings);
}

const settings = await followSettings(showSettings);
chrome.storage.session.onChanged.addListener(() => showNews(settings));

for (const name of SWITCHES) byId(name).onchange = ({ target }) => save({ [name]: target.checked });
byId("idleSeconds").onchange = ({ target }) => save({ idleSeconds: Number(target.value) });
byId("unpair").onclick = () => save({ token: "" });
byId("install").textContent = INSTALL;
byId("pair-again").hidden = !bundle.token;
byId("pair-again").onclick = () => save({ token: bundle.token });
byId("pairing").onsubmit = (event) => {
  event.preventDefault();
  save({ token: byId("token").value.trim() });
  event.target.reset();
};
byId("allowing").onsubmit = (event) => {
  event.preventDefault();
  const site = siteOf(byId("site").value);
  if (site) {
    save({ sites: [...new Set([...settings.sites, site])] });
    event.target.reset();
  } else {
    const textContent = "Give a host, such as example.com or localhost:3000.";
    Object.assign(byId("site-hint"), { className: "hint problem", textContent });
  }
};
byId("about").textContent = `Version ${chrome.runtime.getManifest().version}`;
showSettings(settings);

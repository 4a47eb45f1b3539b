// The popup's list of each agent's tabs, with a button to look at each.

import { element } from "./popup-element.js";
import { shortAddress } from "./sites.js";

/** @typedef {{label: string, tabs?: number[]}} Server */

/** @param {chrome.tabs.Tab} tab */
function tabRow({ id, title, url = "" }) {
  // A page with no title goes by its address, which may hold what was typed.
  const host = shortAddress(url);
  const name = title && !title.includes(`${host}/`) ? title : host;
  const onclick = () => chrome.runtime.sendMessage({ look: id });
  return element(
    "li",
    {},
    element("span", { className: "title", title: name }, name),
    element("span", { className: "hint" }, host),
    element("button", { className: "link", ariaLabel: `Look at ${name}`, onclick }, "Look"),
  );
}

let shown = "";

async function show() {
  const stored = chrome.storage.session.get({ servers: [] });
  const [{ servers }, open] = await Promise.all([stored, chrome.tabs.query({})]);
  const rows = /** @type {Server[]} */ (servers).flatMap(({ label, tabs = [] }) => {
    const own = open.filter(({ id = NaN }) => tabs.includes(id));
    return own.length ? [element("li", { className: "agent" }, label), ...own.map(tabRow)] : [];
  });
  // Drawing the same rows again would take a button from under the user's press.
  const wanted = JSON.stringify([servers, rows.map((row) => row.textContent)]);
  if (wanted === shown) return;
  shown = wanted;
  document.getElementById("tabs")?.replaceChildren(...rows);
  document.getElementById("working")?.toggleAttribute("hidden", !rows.length);
}

for (const event of [chrome.storage.session.onChanged, chrome.tabs.onUpdated]) {
  event.addListener(show);
}
chrome.tabs.onRemoved.addListener(show);
show();

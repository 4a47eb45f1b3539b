// @ts-nocheck
// Wires the extension together. The browser may kill this worker and start it again at any time.

import { Activity } from "./activity.js";
import { AgentWindow } from "./agent-window.js";
import { Attachments, detachLeftovers } from "./attachments.js";
import { bundle } from "./bundle.js";
import { Downloads } from "./downloads.js";
import { FocusKeeper } from "./focus.js";
import { closeForbiddenTabs } from "./forbidden-tabs.js";
import { Ownership } from "./ownership.js";
import { Questions } from "./questions.js";
import { Servers } from "./servers.js";
import { adoptToken, followSettings, nameIn } from "./settings.js";
import { Tabs } from "./tabs.js";

const TICK_MS = 1000;
// An alarm keeps the worker alive, and starts it again. Unpacked extensions get one this often.
const ALARM_SECONDS = 4;

async function start() {
  let tick = () => {};
  const settings = await followSettings(() => tick());
  await adoptToken(bundle.token);
  await detachLeftovers();
  const { actions } = await chrome.storage.session.get({ actions: [] });
  const ownership = await Ownership.load();
  const agentWindow = new AgentWindow(ownership);
  const tabs = new Tabs(settings, await nameIn(chrome.storage.session), ownership, agentWindow);
  const attachments = new Attachments(settings, tabs);
  new Downloads(settings, tabs, attachments);
  const activity = new Activity(actions);
  const focus = new FocusKeeper(agentWindow, ownership, attachments);
  const questions = new Questions();
  const relay = { settings, questions, tabs, agentWindow, attachments, activity, focus };
  closeForbiddenTabs(relay, ownership);
  const servers = new Servers(relay, await nameIn(chrome.storage.local));
  tick = () => {
    attachments.review();
    servers.scan();
  };
  setInterval(tick, TICK_MS);
  tick();
}

// Having a listener is what makes the browser start the worker for an event.
const { onInstalled, onStartup } = chrome.runtime;
for (const event of [chrome.alarms.onAlarm, onInstalled, onStartup]) event.addListener(() => {});
chrome.alarms.create("stay-reachable", { periodInMinutes: ALARM_SECONDS / 60 });
chrome.action.setBadgeBackgroundColor({ color: "#4f46e5" });
start();

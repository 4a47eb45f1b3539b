// Where Dia's dictionary differs from Arc's. A tab is reached through its window and its profile,
// and a profile has a name but no id, so the name serves as the id of a space.

const NO_SUCH_OBJECT = -1728;
const MOST_LISTINGS = 3;

/** So that a warm call needs no search. @type {Map<string, string>} by tab id */
const profileNames = new Map();

/** @param {any} window @returns {string[]} */
const namesOf = (window) => [...new Set(window.profiles.name())];

/** @param {any} window @param {string} name */
const tabsOf = (window, name) => window.profiles.byName(name).tabs;

/** @param {any} window @returns {Map<string, string>} the profile of each tab, by its id */
const holdersOf = (window) =>
  new Map(namesOf(window).flatMap((name) => tabsOf(window, name).id().map((id) => [id, name])));

/** @param {?boolean} pinned */
const locationOf = (pinned) => (pinned ? "pinned" : "unpinned");

/** Nobody has reported that this spelling works, so it may fail. @param {any} tabs one or all */
const arePinned = (tabs) => lib.orNull(() => tabs.ispinned());

/** @param {any} window @returns {?string} */
const activeSpaceId = (window) => lib.orNull(() => window.activeProfile.name());

/** One report has `activeTab` missing while Dia is not in front. @returns {?string} */
function focusedTabId(window) {
  const { tabs } = window.activeProfile;
  return lib.orNull(() => {
    const ids = tabs.id();
    const focused = ids[tabs.isfocused().indexOf(true)];
    return focused && tabs.byId(focused).isfocused() ? focused : null;
  });
}

/** @param {any} window @returns {?string} */
const activeTabId = (window) => lib.orNull(() => window.activeTab.id()) ?? focusedTabId(window);

/** @param {any} tabs @returns {object} columns of one length and one order */
function readColumns(tabs) {
  for (let attempt = 0; attempt < MOST_LISTINGS; attempt++) {
    const ids = tabs.id();
    if (ids.length === 0) return { ids, titles: [], urls: [], locations: [] };
    const [titles, urls] = [tabs.title(), tabs.url()];
    const pinned = arePinned(tabs) ?? ids.map(() => false);
    const whole = [titles, urls, pinned].every((column) => column.length === ids.length);
    if (whole && String(tabs.id()) === String(ids)) {
      return { ids, titles, urls, locations: pinned.map(locationOf) };
    }
  }
  throw { errorNumber: -10000, message: "The tabs kept changing while they were listed." };
}

/** @param {any} window @returns {?object} null for a window that was closed */
function readContents(window) {
  const names = lib.orNull(() => namesOf(window));
  if (!names) return null;
  const columns = names.map((name) => readColumns(tabsOf(window, name)));
  const joined = Object.keys(columns[0] ?? {}).map((key) => [key, columns.flatMap((c) => c[key])]);
  return {
    tabs: { ids: [], titles: [], urls: [], locations: [], ...Object.fromEntries(joined) },
    spaces: names.map((name, i) => ({ id: name, title: name, tabIds: columns[i].ids })),
    activeSpaceId: activeSpaceId(window),
  };
}

/** @param {(tab: any, app: any, args: any) => any} act @returns {Function} an operation */
const onTab = (act) =>
  lib.onWindow((window, app, args) => {
    const actIn = (name) => act(tabsOf(window, name).byId(args.tabId), app, args);
    const known = profileNames.get(args.tabId);
    try {
      if (known !== undefined) return actIn(known);
    } catch (error) {
      // The tab may have moved, or its profile been renamed. A miss has changed nothing.
      if (!lib.isMissing(error)) throw error;
    }
    const name = holdersOf(window).get(args.tabId);
    if (name === undefined || name === known) {
      throw { errorNumber: NO_SUCH_OBJECT, message: "The window has no such tab." };
    }
    profileNames.set(args.tabId, name);
    return actIn(name);
  });

/** @param {any} tab @param {any} app @param {string} javascript */
const execute = (tab, app, javascript) => app.execute(tab, { javascript }) ?? null;

lib.dialects.dia = {
  running: (args, name) => lib.installed(name).running,

  windows(args, name) {
    const app = lib.running(name);
    return lib.ops.windows(args, name).map(({ id, activeTabId: active }) => ({
      id,
      activeTabId: active ?? focusedTabId(app.windows.byId(id)),
    }));
  },

  listing(args, name) {
    const app = lib.running(name);
    return lib.dialects.dia.windows(args, name).flatMap((open) => {
      const contents = readContents(app.windows.byId(open.id));
      return contents ? [{ ...open, ...contents }] : [];
    });
  },

  activeTabId: lib.onWindow(activeTabId),

  view: lib.onWindow((window) => ({
    activeTabId: activeTabId(window),
    activeSpaceId: activeSpaceId(window),
  })),

  spaces: lib.onWindow((window) => namesOf(window).map((name) => ({ id: name, title: name }))),

  focusSpace: lib.onWindow((window, app, args) => {
    window.profiles.byName(args.spaceId).focus();
  }),

  pushTab: lib.onWindow((window, app, args) => {
    const name = args.spaceId ?? window.activeProfile.name();
    const before = [...holdersOf(window).keys()];
    const tab = app.Tab({ url: args.url });
    tabsOf(window, name).push(tab);
    return { before, pushedId: lib.orNull(() => tab.id()) };
  }),

  tabsBesides: lib.onWindow((window, app, args) => {
    const known = new Set(args.known);
    const urls = [...holdersOf(window)]
      .filter(([id]) => !known.has(id))
      .map(([id, name]) => [id, lib.orNull(() => tabsOf(window, name).byId(id).url())]);
    return { urls: Object.fromEntries(urls), activeTabId: activeTabId(window) };
  }),

  tab: onTab((tab) => ({
    title: tab.title(),
    url: tab.url(),
    location: locationOf(arePinned(tab)),
  })),

  loading: onTab((tab) => tab.loading()),

  addressOnceLoaded: onTab((tab) =>
    tab.loading() ? null : { url: tab.url(), location: locationOf(arePinned(tab)) },
  ),

  execute: onTab((tab, app, args) =>
    tab.loading() ? null : { text: execute(tab, app, args.source) },
  ),

  navigate: onTab((tab, app, args) => void (tab.url = args.url)),

  // There is no such command, nor `stop`. This wakes a tab that has no page to ask.
  reload: onTab((tab) => void (tab.url = `${tab.url()}`)),

  stop: onTab((tab, app) => execute(tab, app, "stop(), true") === "true"),

  select: onTab((tab) => void tab.focus()),

  close: onTab((tab) => void tab.close()),
};

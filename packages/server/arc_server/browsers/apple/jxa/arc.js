// Arc's dictionary. Specifiers stay lazy, because any read whose result is an object fails.
//
// Windows and tabs are addressed by id: an index is resolved anew on every event, and drifts.

/** @typedef {{windowId: string, tabId: string}} Route */

// Refusals that concern the whole application, and so must not pass for a missing object.
const GENERAL = [-1743, -1712, -600, -609];
const MISSING = [-1728, -1719];
const MOST_LISTINGS = 3;

/**
 * @template T
 * @param {() => T} read
 * @returns {?T} null for a read that a closed window, or one with no active tab, refuses
 */
lib.orNull = (read) => {
  try {
    return read() ?? null;
  } catch (error) {
    if (!error.errorNumber || GENERAL.includes(Number(error.errorNumber))) throw error;
    return null;
  }
};

/** @param {any} error */
lib.isMissing = (error) => MISSING.includes(Number(error.errorNumber));

/**
 * @template T
 * @param {() => T} read
 * @returns {?T} null only if there is no such object. Being busy must not pass for that.
 */
function unlessMissing(read) {
  try {
    return read();
  } catch (error) {
    if (!lib.isMissing(error)) throw error;
    return null;
  }
}

/** @param {any} app @param {Route} route */
lib.tabAt = (app, route) => app.windows.byId(route.windowId).tabs.byId(route.tabId);

/** @param {any} app @returns {string[]} front to back, closed ones included */
lib.windowIds = (app) => {
  const ids = new Set();
  const count = app.windows.length;
  for (let i = 0; i < count; i++) ids.add(lib.orNull(() => app.windows[i].id()));
  ids.delete(null);
  return [...ids];
};

/**
 * A closed window lingers, invisible. So does a minimized one, which the agent's may be.
 * @param {any} app
 * @param {?string} agentWindowId
 * @returns {{id: string, activeTabId: ?string}[]}
 */
function openWindows(app, agentWindowId) {
  return lib
    .windowIds(app)
    .filter((id) => id === agentWindowId || lib.orNull(() => app.windows.byId(id).visible()))
    .map((id) => ({ id, activeTabId: activeTabId(app.windows.byId(id)) }));
}

/** @param {any} window @param {string[]} ids @returns {?object} null if the tabs changed */
function readColumns(window, ids) {
  const { tabs } = window;
  const columns = { ids, titles: tabs.title(), urls: tabs.url(), locations: tabs.location() };
  const whole = Object.values(columns).every((column) => column.length === ids.length);
  return whole && String(tabs.id()) === String(ids) ? columns : null;
}

/** @param {any} window @returns {{id: string, title: string, tabIds: string[]}[]} */
function readSpaces(window) {
  const spaces = [];
  const count = lib.orNull(() => window.spaces.length) ?? 0;
  for (let i = 0; i < count; i++) {
    const space = window.spaces[i];
    spaces.push({ id: space.id(), title: space.title(), tabIds: space.tabs.id() });
  }
  return spaces;
}

/**
 * @param {any} window
 * @param {Map<string, object>} known by tab ids: windows mostly list the very same tabs
 * @returns {?object} null for a window that was closed
 */
function readContents(window, known) {
  for (let attempt = 0; attempt < MOST_LISTINGS; attempt++) {
    const ids = lib.orNull(() => window.tabs.id());
    if (!ids) return null;
    if (known.has(String(ids))) return known.get(String(ids));
    // Each column is an event of its own, so a tab that opens in between would shift the rest.
    const tabs = readColumns(window, ids);
    if (!tabs) continue;
    known.set(String(ids), { tabs, spaces: readSpaces(window) });
    return known.get(String(ids));
  }
  throw { errorNumber: -10000, message: "The tabs kept changing while they were listed." };
}

/** @param {any} window @returns {any[]} by index, as `spaces.byId` is not known to work */
const spacesOf = (window) =>
  Array.from({ length: window.spaces.length }, (_, i) => window.spaces[i]);

/** @param {any} window @param {string} id */
function spaceWithId(window, id) {
  const space = spacesOf(window).find((one) => one.id() === id);
  if (!space) throw { errorNumber: MISSING[0], message: "The space is gone." };
  return space;
}

/** @param {any} window @returns {?string} */
const activeTabId = (window) => lib.orNull(() => window.activeTab.id());

/** @param {(window: any, app: any, args: any) => any} act @returns {Function} an operation */
const onWindow = (act) => (args, name) => {
  const app = lib.running(name);
  return act(app.windows.byId(args.windowId), app, args);
};
lib.onWindow = onWindow;

/** @param {(tab: any, app: any, args: any) => any} act @returns {Function} an operation */
const onTab = (act) => (args, name) => {
  const app = lib.running(name);
  return act(lib.tabAt(app, args), app, args);
};

Object.assign(lib.ops, {
  about(args, name) {
    const app = lib.running(name);
    // JXA may answer the others without asking the application, so they prove no permission.
    const windows = app.windows.length;
    const version = lib.orNull(() => app.version());
    const frontmost = lib.orNull(() => app.frontmost());
    return { windows, version, frontmost, name: lib.orNull(() => app.name()) };
  },

  launch(args, name) {
    const { app, running } = lib.installed(name);
    if (!running) app.launch();
    return !running;
  },

  activate: (args, name) => void lib.running(name).activate(),

  windowIds: (args, name) => lib.windowIds(lib.running(name)),

  windows: (args, name) => openWindows(lib.running(name), args.agentWindowId),

  listing(args, name) {
    const app = lib.running(name);
    const known = new Map();
    return openWindows(app, args.agentWindowId).flatMap((open) => {
      const window = app.windows.byId(open.id);
      const contents = readContents(window, known);
      if (!contents) return [];
      return [{ ...open, ...contents, activeSpaceId: lib.orNull(() => window.activeSpace.id()) }];
    });
  },

  // The command returns no usable reference; the caller compares window ids.
  makeWindow: (args, name) => void lib.running(name).make({ new: "window" }),

  windowState: onWindow((window) => {
    const visible = unlessMissing(() => window.visible());
    if (visible === null) return null;
    return { visible, holdsTabs: visible || unlessMissing(() => window.tabs.id()) !== null };
  }),

  activeTabId: onWindow(activeTabId),

  view: onWindow((window) => ({
    activeTabId: activeTabId(window),
    activeSpaceId: lib.orNull(() => window.activeSpace.id()),
  })),

  spaces: onWindow((window) =>
    spacesOf(window).map((one) => ({ id: one.id(), title: one.title() })),
  ),

  focusSpace: onWindow((window, app, args) => void spaceWithId(window, args.spaceId).focus()),

  pushTab: onWindow((window, app, args) => {
    const holder = args.spaceId ? spaceWithId(window, args.spaceId) : window;
    const before = window.tabs.id();
    const tab = app.Tab({ url: args.url });
    holder.tabs.push(tab);
    return { before, pushedId: lib.orNull(() => tab.id()) };
  }),

  pushLittleTab(args, name) {
    const app = lib.running(name);
    app.tabs.push(app.Tab({ url: args.url }));
  },

  tabIds: onWindow((window) => window.tabs.id()),

  tabsBesides: onWindow((window, app, args) => {
    const known = new Set(args.known);
    const others = window.tabs.id().filter((id) => !known.has(id));
    const urls = others.map((id) => [id, lib.orNull(() => window.tabs.byId(id).url())]);
    return { urls: Object.fromEntries(urls), activeTabId: activeTabId(window) };
  }),

  tab: onTab((tab) => ({ title: tab.title(), url: tab.url(), location: tab.location() })),

  loading: onTab((tab) => tab.loading()),

  addressOnceLoaded: onTab((tab) =>
    tab.loading() ? null : { url: tab.url(), location: tab.location() },
  ),

  // On a loading tab `execute` would hang, perhaps for good.
  execute: onTab((tab, app, args) =>
    tab.loading() ? null : { text: app.execute(tab, { javascript: args.source }) ?? null },
  ),

  navigate: onTab((tab, app, args) => void (tab.url = args.url)),

  reload: onTab((tab, app) => void app.reload(tab)),

  stop: onTab((tab, app) => void app.stop(tab)),

  select: onTab((tab, app) => void app.select(tab)),

  close: onTab((tab) => void tab.close()),
});

/* global $, Application, ObjC, delay */
// One function for each thing that `simulator check` does, in the forms that the server uses.

const MOST_TRIES = 30;

/** @param {() => boolean} holds @param {number} tries @returns {boolean} */
function settles(holds, tries = MOST_TRIES) {
  for (let i = 0; i < tries && !holds(); i++) delay(0.1);
  return holds();
}

/** @template T @param {() => T} read @returns {?T} */
function orNull(read) {
  try {
    return read() ?? null;
  } catch {
    return null;
  }
}

/** @param {() => unknown} act @returns {?number} */
function errorOf(act) {
  try {
    act();
    return null;
  } catch (error) {
    return Number(error.errorNumber) || 0;
  }
}

const each = (things) => Array.from({ length: things.length }, (_, i) => things[i]);
const windowIds = (app) => each(app.windows).map((one) => orNull(() => one.id()));
const windowAt = ({ app, window }) => Application(app).windows.byId(window);
const tabAt = (args) => windowAt(args).tabs.byId(args.tab);

const shownWindows = ({ process }) => Application("System Events").processes[process].windows;
const attribute = (window, name) => window.attributes[name].value();
const identifierOf = (window) => orNull(() => attribute(window, "AXIdentifier"));
const frameOf = (window) => [...window.position(), ...window.size()];

function shown(args) {
  const window = each(shownWindows(args)).find((one) => identifierOf(one)?.endsWith(args.window));
  if (!window) throw new Error("Accessibility does not list the window");
  return window;
}

const probes = {
  running: ({ app }) => Application(app).running(),

  about({ app }) {
    const browser = Application(app);
    const count = browser.windows.length;
    return { count, name: browser.name(), version: browser.version(), front: browser.frontmost() };
  },

  eventMs({ app, times }) {
    const began = Date.now();
    for (let i = 0; i < times; i++) Application(app).windows.length;
    return (Date.now() - began) / times;
  },

  windowIds: ({ app }) => windowIds(Application(app)),

  visibleWindows: ({ app }) =>
    windowIds(Application(app)).filter((window) => windowAt({ app, window }).visible()),

  columns(args) {
    const { tabs } = windowAt(args);
    return [tabs.id(), tabs.title(), tabs.url(), tabs.location()].map((column) => column.length);
  },

  tabIds: (args) => windowAt(args).tabs.id(),

  bulkLoading: (args) => windowAt(args).tabs.loading().length,

  spaces: (args) => ({
    active: windowAt(args).activeSpace.id(),
    all: each(windowAt(args).spaces).map((one) => [one.id(), one.title(), one.tabs.id()][0]),
  }),

  spaceById: (args) => windowAt(args).spaces.byId(args.space).id(),

  focusSpace(args) {
    each(windowAt(args).spaces).find((one) => one.id() === args.space).focus();
    return settles(() => windowAt(args).activeSpace.id() === args.space);
  },

  missingTab: (args) => errorOf(() => tabAt(args).title()),

  makeWindow({ app, seconds }) {
    const browser = Application(app);
    const before = windowIds(browser);
    browser.make({ new: "window" });
    delay(seconds);
    return { before, soon: windowIds(browser) };
  },

  pushTab(args) {
    const window = windowAt(args);
    const before = window.tabs.id();
    const tab = Application(args.app).Tab({ url: args.url });
    window.tabs.push(tab);
    const pushed = orNull(() => tab.id());
    const fresh = () => window.tabs.id().filter((id) => !before.includes(id));
    const atOnce = fresh().length > 0;
    if (!settles(() => fresh().includes(orNull(() => window.activeTab.id())))) {
      throw new Error("the window shows no new tab");
    }
    const id = window.activeTab.id();
    return { id, pushed, atOnce, url: window.tabs.byId(id).url() };
  },

  loading: (args) => tabAt(args).loading(),

  loaded: (args) => !tabAt(args).loading() && tabAt(args).url() === args.url,

  title: (args) => tabAt(args).title(),

  navigate(args) {
    const tab = tabAt(args);
    tab.url = args.url;
    return tab.loading();
  },

  execute(args) {
    return Application(args.app).execute(tabAt(args), { javascript: args.source }) ?? null;
  },

  command: (args) => void Application(args.app)[args.name](tabAt(args)),

  activeTab: (args) => orNull(() => windowAt(args).activeTab.id()),

  close(args) {
    tabAt(args).close();
    return settles(() => !windowAt(args).tabs.id().includes(args.tab));
  },

  closeAll(args) {
    const { tabs } = windowAt(args);
    const ours = (id) => args.tabs.includes(id) || tabs.byId(id).url().startsWith(args.site);
    const fresh = tabs.id().filter((id) => !args.before.includes(id));
    for (const id of fresh) orNull(() => ours(id) && tabs.byId(id).close());
  },

  idleSeconds() {
    ObjC.import("CoreGraphics");
    return Number($.CGEventSourceSecondsSinceLastEventType(1, 0xffffffff));
  },

  topWindowOwner() {
    ObjC.import("CoreGraphics");
    const listed = ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(1 | 16, 0)));
    return Number(listed.find((one) => Number(one.kCGWindowLayer) === 0).kCGWindowOwnerPID);
  },

  screens() {
    ObjC.import("AppKit");
    const { screens } = $.NSScreen;
    return Array.from({ length: Number(screens.count) }, (_, i) => {
      const { frame, visibleFrame } = screens.objectAtIndex(i);
      return [frame, visibleFrame].map(({ size }) => Number(size.height));
    });
  },

  trusted() {
    ObjC.import("ApplicationServices");
    return Boolean($.AXIsProcessTrusted());
  },

  frontApp: () =>
    Number(Application("System Events").processes.whose({ frontmost: true })[0].unixId()),

  activate({ app }) {
    Application(app).activate();
    return settles(() => Application(app).frontmost());
  },

  bringToFront({ pid, tries }) {
    const process = Application("System Events").processes.whose({ unixId: pid })[0];
    process.frontmost = true;
    return settles(() => process.frontmost(), tries);
  },

  shownWindows: (args) =>
    each(shownWindows(args)).map((one) => ({
      identifier: identifierOf(one),
      frame: frameOf(one),
      main: orNull(() => attribute(one, "AXMain")),
    })),

  focus(args) {
    shown(args).actions["AXRaise"].perform();
    shown(args).attributes["AXMain"].value = true;
    return settles(() => attribute(shown(args), "AXMain"), args.tries);
  },

  referenceFollows(args) {
    shown(args).actions["AXRaise"].perform();
    const reference = shownWindows(args)().find((one) => identifierOf(one)?.endsWith(args.window));
    shown({ ...args, window: args.other }).actions["AXRaise"].perform();
    return Boolean(identifierOf(reference)?.endsWith(args.window));
  },

  move(args) {
    const [x, y, width, height] = args.frame;
    shown(args).size = [width, height];
    shown(args).position = [x, y];
    return settles(() => String(frameOf(shown(args))) === String(args.frame), args.tries);
  },

  minimized: (args) => attribute(shown(args), "AXMinimized"),

  minimize(args) {
    shown(args).attributes["AXMinimized"].value = args.minimized;
    return settles(() => probes.minimized(args) === args.minimized, args.tries);
  },

  restart({ app, tries }) {
    const old = Application(app);
    const before = windowIds(old);
    old.quit();
    if (!settles(() => !old.running(), tries)) return null;
    const launchError = errorOf(() => Application(app).launch());
    // The user is to have their browser back either way.
    if (launchError !== null) Application(app).activate();
    const firstError = errorOf(() => Application(app).windows.length);
    settles(() => orNull(() => Application(app).windows.length), 10 * MOST_TRIES);
    const sameIds = windowIds(Application(app)).some((id) => id && before.includes(id));
    return { launchError, firstError, oldError: errorOf(() => old.windows.length), sameIds };
  },

  fail() {
    throw new Error("on purpose");
  },

  /** The worker's loop: it says that it is ready, then echoes each line until stdin ends. */
  echo() {
    ObjC.import("Foundation");
    const write = (text) =>
      $.NSFileHandle.fileHandleWithStandardOutput.writeData(
        $(text).dataUsingEncoding($.NSUTF8StringEncoding),
      );
    write("ready\n");
    for (;;) {
      const data = $.NSFileHandle.fileHandleWithStandardInput.availableData;
      if (Number(data.length) === 0) return;
      write($.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding).js);
    }
  },
};

/** osascript calls this with the arguments that follow the script. */
// eslint-disable-next-line no-unused-vars
function run([name, json]) {
  return JSON.stringify(probes[name](JSON.parse(json)) ?? null);
}

// The Mac around the browser: CoreGraphics, AppKit and System Events.
//
// System Events has no id for a window. Titles collide and indexes shift, so a window is found
// by its identifier just before each step.

const NOT_TRUSTED = -25211;
const HID_STATE = 1;
const ANY_INPUT = 0xffffffff;
const ON_SCREEN_BUT_NOT_DESKTOP = 1 | 16;
const SETTLE_TRIES = 6;

/** @template T @param {() => T} read @returns {?T} null where the bridge lacks the function */
function bridged(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

/** @param {() => boolean} holds @returns {boolean} macOS animates, so a change may take a moment */
function settles(holds) {
  for (let tries = 0; tries < SETTLE_TRIES; tries++) {
    if (holds()) return true;
    delay(0.1);
  }
  return holds();
}

/** A refusal's own numbers also mean "not found", so trust is asked for beforehand. */
function windowsOf({ process }) {
  const trusted = bridged(() => {
    ObjC.import("ApplicationServices");
    return Boolean($.AXIsProcessTrusted());
  });
  if (trusted === false) throw { errorNumber: NOT_TRUSTED, message: "not trusted" };
  return Application("System Events").processes[process].windows;
}

/** @param {any} window @param {string} name */
const attribute = (window, name) => window.attributes[name].value();

/**
 * Front to back. The windows are counted only once a read fails, which saves an event.
 * @param {any} windows
 * @param {string} name
 * @param {(value: any) => boolean} wanted
 * @returns {any} the first window whose attribute is as wanted, or null
 */
function firstWith(windows, name, wanted) {
  let count = Infinity;
  for (let i = 0; i < count; i++) {
    const value = lib.orNull(() => attribute(windows[i], name));
    if (value !== null && wanted(value)) return windows[i];
    if (value === null && count === Infinity) count = windows.length;
  }
  return null;
}

/** @param {{process: string, window: string}} args */
const find = (args) =>
  firstWith(windowsOf(args), "AXIdentifier", (identifier) => identifier.endsWith(args.window));

const frameOf = (window) => [...window.position(), ...window.size()];

const rectangle = ({ origin, size }) => [origin.x, origin.y, size.width, size.height].map(Number);

Object.assign(lib.ops, {
  idleSeconds: () =>
    bridged(() => {
      ObjC.import("CoreGraphics");
      return Number($.CGEventSourceSecondsSinceLastEventType(HID_STATE, ANY_INPUT));
    }),

  // NSWorkspace's answer would freeze in this loop.
  frontApp: () =>
    Number(Application("System Events").processes.whose({ frontmost: true })[0].unixId()),

  topWindowOwner: () =>
    bridged(() => {
      ObjC.import("CoreGraphics");
      const listed = $.CGWindowListCopyWindowInfo(ON_SCREEN_BUT_NOT_DESKTOP, 0);
      const windows = ObjC.deepUnwrap(ObjC.castRefToObject(listed));
      return Number(windows.find((one) => Number(one.kCGWindowLayer) === 0).kCGWindowOwnerPID);
    }),

  bringToFront({ pid }) {
    const process = Application("System Events").processes.whose({ unixId: pid })[0];
    process.frontmost = true;
    return settles(() => process.frontmost());
  },

  screens() {
    ObjC.import("AppKit");
    const { screens } = $.NSScreen;
    return Array.from({ length: Number(screens.count) }, (_, i) => {
      const screen = screens.objectAtIndex(i);
      return [rectangle(screen.frame), rectangle(screen.visibleFrame)];
    });
  },

  desktopWindows(args) {
    const windows = windowsOf(args);
    return Array.from({ length: windows.length }, (_, i) => windows[i]).flatMap((window) => {
      const identifier = lib.orNull(() => attribute(window, "AXIdentifier"));
      if (!identifier) return [];
      const minimized = lib.orNull(() => attribute(window, "AXMinimized"));
      return [{ identifier, frame: frameOf(window), minimized }];
    });
  },

  focusedWindow(args) {
    const window = firstWith(windowsOf(args), "AXMain", Boolean);
    return window && lib.orNull(() => attribute(window, "AXIdentifier"));
  },

  focusWindow(args) {
    find(args)?.actions["AXRaise"].perform();
    const window = find(args);
    if (!window) return false;
    // Raising may be enough, where this setter is refused.
    lib.orNull(() => (window.attributes["AXMain"].value = true));
    return settles(() => attribute(window, "AXMain"));
  },

  moveWindow(args) {
    const window = find(args);
    if (!window) return null;
    const [x, y, width, height] = args.frame;
    // macOS clamps a size to the display that the window is on, and shifts one that arrives.
    window.size = [width, height];
    window.position = [x, y];
    window.size = [width, height];
    window.position = [x, y];
    return frameOf(window);
  },

  minimizeWindow(args) {
    const window = find(args);
    if (!window) return false;
    if (attribute(window, "AXMinimized") === args.minimized) return true;
    window.attributes["AXMinimized"].value = args.minimized;
    return settles(() => {
      const again = find(args);
      return Boolean(again) && attribute(again, "AXMinimized") === args.minimized;
    });
  },
});

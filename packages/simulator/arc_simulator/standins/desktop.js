/* global lib */
// The frameworks that tell of displays, applications, idleness and permissions.

const { object, string } = lib.cocoa;
const desktop = () => lib.ask({ op: "desktop" });

// AppKit learns of changes through the run loop. Without one, the first answer stands for ever.
let remembered;
const frozen = () => (remembered ??= desktop());

function array(items) {
  return object("NSArray", {
    js: items,
    count: String(items.length),
    objectAtIndex: (index) => items[index],
  });
}

const application = ({ name, bundle_id: bundleId, pid }) =>
  object("NSRunningApplication", {
    localizedName: string(name),
    bundleIdentifier: string(bundleId),
    processIdentifier: pid,
  });

const runLoop = {
  NSDate: object("NSDate", { dateWithTimeIntervalSinceNow: (seconds) => ({ seconds }) }),
  NSRunLoop: object("NSRunLoop", {
    currentRunLoop: object("NSRunLoop", {
      runUntilDate({ seconds }) {
        lib.host.sleep(seconds);
        remembered = undefined;
      },
    }),
  }),
};

const appKit = {
  NSScreen: object("NSScreen", {
    get screens() {
      const { screens } = frozen().screensFollow ? desktop() : frozen();
      return array(screens.map((screen) => object("NSScreen", screen)));
    },
  }),
  NSWorkspace: object("NSWorkspace", {
    sharedWorkspace: object("NSWorkspace", {
      get frontmostApplication() {
        return application(frozen().front);
      },
    }),
  }),
  NSApplicationActivationPolicyProhibited: "2",
  NSApplication: object("NSApplication", {
    sharedApplication: object("NSApplication", { setActivationPolicy: () => true }),
  }),
};

const coreGraphics = {
  CGEventSourceSecondsSinceLastEventType(state, type) {
    if (Number(state) !== 1 || Number(type) !== 0xffffffff) {
      lib.refuse(`CGEventSourceSecondsSinceLastEventType(${state}, ${type})`);
    }
    return desktop().idle;
  },
  kCGNullWindowID: 0,
  kCGWindowListOptionOnScreenOnly: 1,
  kCGWindowListExcludeDesktopElements: 16,
  CGWindowListCopyWindowInfo() {
    const { name, pid } = desktop().top;
    const windows = [
      { kCGWindowLayer: 24, kCGWindowOwnerName: "Window Server", kCGWindowOwnerPID: 6000100 },
      { kCGWindowLayer: 0, kCGWindowOwnerName: name, kCGWindowOwnerPID: pid },
    ];
    return object("Ref", {}, { referent: array(windows) });
  },
};

// A process that was refused keeps that answer, even after the user has allowed it.
let refused = false;
const isTrusted = () => !(refused ||= !desktop().trusted);

lib.cocoa.preload(runLoop);
Object.assign(lib.frameworks, {
  AppKit: appKit,
  Cocoa: appKit,
  CoreGraphics: coreGraphics,
  ApplicationServices: { ...coreGraphics, AXIsProcessTrusted: isTrusted },
});

"""The ways in which the simulated Mac can be made to misbehave, by name."""

from collections.abc import Iterable
from types import MappingProxyType

QUIRKS = MappingProxyType(
    {
        "automation-refused": "every Apple Event fails with -1743",
        "consent-dialog": "Apple Events wait, as on the consent dialog, until the quirk goes",
        "not-running": "the browser has quit; launching it ends the quirk",
        "not-installed": "there is no such application",
        "no-windows": "the user has closed every window",
        "launch-fails": "the launch command fails with -600, and starts nothing",
        "slow-start": "events fail with -10000 for a second after a launch",
        "stale-after-relaunch": "an Application object made before a relaunch gives -600",
        "new-ids-after-relaunch": "windows and tabs come back with other ids",
        "worker-never-ready": "osascript delivers neither input nor output until stdin closes",
        "single-error-prefix": "osascript prints 'Error:' once, not twice",
        "javascript-off": "JavaScript from Apple Events is off, and execute fails",
        "javascript-off-silent": "the same, but execute gives an empty result",
        "empty-null": "an empty result is null, not the empty string",
        "empty-text-null": "an empty result is the text 'null'",
        "result-before-microtasks": "a script's value is copied before its promise jobs run",
        "asleep-gives-empty": "execute on a tab with no page gives an empty result, and no hang",
        "late-loading": "loading reads false for a moment after a navigation starts",
        "execute-resumes": "an execute sent during a load runs when the load ends",
        "background-execute-hangs": "execute hangs unless the tab is active in the window named",
        "popups-blocked": "pages cannot open tabs",
        "pushed-tab-unusable": "reading from a pushed tab object fails with -1700",
        "new-tab-url-newtab": "a new tab's url is at first arc://newtab, not empty",
        "slow-new-tab": "a new tab is listed only after 0.6 s",
        "slow-new-window": "a new window is listed only after 1.5 s",
        "no-spaces-by-id": "spaces.byId fails with -1728",
        "no-bulk-loading": "tabs.loading() fails with -1728",
        "refuses-to-quit": "the browser ignores quit",
        "creating-activates": "making a window or a tab brings the browser to the front",
        "user-window-moves": "making a window moves the user's own to the last display",
        "new-tab-unminimizes": "a new tab brings its minimized window back",
        "minimized-tabs-stall": "a new tab does not load while its window is minimized",
        "no-accessibility": "Accessibility is refused with -1719",
        "no-accessibility-1728": "the same, with -1728",
        "no-accessibility-25211": "the same, with -25211",
        "system-events-refused": "every event to System Events fails with -1743",
        "ax-windows-by-index": "System Events refers to windows by index, not by title",
        "unidentified-window": "Accessibility lists a window that has no identifier",
        "geometry-setter-fails": "setting a window's position or size fails",
        "geometry-setter-ignored": "setting them does nothing",
        "minimize-setter-fails": "setting AXMinimized fails",
        "minimize-setter-ignored": "setting it does nothing",
        "focus-setter-fails": "setting AXMain fails",
        "focus-setter-ignored": "setting it does nothing",
        "browser-window-on-top": "the top window is the browser's, whatever is in front",
        "front-app-sticks": "setting a process's frontmost does nothing",
        "screens-never-freeze": "NSScreen follows changes without a run loop",
        "devtools-silent": "nothing listens on the DevTools port",
        "devtools-forbidden": "the port answers 403, as after the switch at arc://inspect",
        "devtools-frozen": "targets attach but never answer",
        "devtools-drops-socket": "the next Input command takes effect, then its socket drops",
        "devtools-no-download-events": "Browser.setDownloadBehavior is refused",
        "devtools-no-printing": "Page.printToPDF is refused",
        "another-browser-on-port": "the port belongs to another browser, with the same pages",
        "dia-slow-to-recover": "Dia drops an execute within 250 ms of another, not 4 ms",
        "dia-loses-replies": "every other script that Dia runs gives an empty result too",
        "dia-hangs-while-loading": "Dia's execute hangs on a loading tab, as Arc's does",
        "dia-shared-tabs": "every Dia window lists all tabs, not only its own and the pinned",
        "dia-hides-active-tab": "Dia's windows have no active tab unless it is the front app",
        "dia-flags-unreadable": "a Dia tab's isPinned and isFocused cannot be read from JXA",
        "dia-focus-activates": "focus brings Dia to the front, not only its window",
    }
)


def check_quirks(names: Iterable[str]) -> None:
    """Refuse a misspelt quirk, which would otherwise test nothing."""
    if unknown := sorted(set(names) - QUIRKS.keys()):
        raise ValueError(f"Unknown quirk {unknown[0]!r}. Choose from: {', '.join(QUIRKS)}.")

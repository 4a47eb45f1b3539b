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
        "slow-start": "events fail with -10000 for a second after a launch",
        "stale-after-relaunch": "an Application object made before a relaunch gives -600",
        "new-ids-after-relaunch": "windows and tabs come back with other ids",
        "worker-never-ready": "osascript delivers neither input nor output until stdin closes",
        "single-error-prefix": "osascript prints 'Error:' once, not twice",
        "javascript-off": "JavaScript from Apple Events is off, and execute fails",
        "javascript-off-silent": "the same, but execute gives an empty result",
        "empty-null": "an empty result is null, not the empty string",
        "empty-text-null": "an empty result is the text 'null'",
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
    }
)


def check_quirks(names: Iterable[str]) -> None:
    """Refuse a misspelt quirk, which would otherwise test nothing."""
    if unknown := sorted(set(names) - QUIRKS.keys()):
        raise ValueError(f"Unknown quirk {unknown[0]!r}. Choose from: {', '.join(QUIRKS)}.")

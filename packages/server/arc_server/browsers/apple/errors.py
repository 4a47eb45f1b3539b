"""Failures of Apple Events. They are told apart by number: JXA's wording is not AppleScript's."""

from arc_core.errors import ToolError
from arc_server.browsers.errors import BrowserUnavailable

NO_SUCH_OBJECT = frozenset({-1728, -1719})
CONNECTION_LOST = frozenset({-600, -609})
_AUTOMATION_REFUSED = -1743
_TIMED_OUT = -1712
_OTHER_BACK_ENDS = (
    "For another browser, set ARC_MCP_BROWSER to extension or devtools (your own Chrome, Edge or "
    "Brave), launch (one that this server starts), firefox, zen, dia or arc."
)


class OsascriptMissing(BrowserUnavailable):
    code = "osascript_missing"
    remedy = f"Run this server on a Mac, or try it under `simulator live`. {_OTHER_BACK_ENDS}"

    def __init__(self, app: str) -> None:
        super().__init__(f"There is no osascript on PATH, so {app} cannot be reached.")


class NotInstalled(BrowserUnavailable):
    code = "not_installed"
    remedy = (
        f"Install it, or set ARC_MCP_APP to the name or bundle id of your copy. {_OTHER_BACK_ENDS}"
    )

    def __init__(self, app: str) -> None:
        super().__init__(f"{app} is not installed.")


class NotRunning(BrowserUnavailable):
    code = "not_running"
    remedy = "Start it, or call open_url, which does."

    def __init__(self, app: str) -> None:
        super().__init__(f"{app} is not running.")


class WouldNotStart(BrowserUnavailable):
    code = NotRunning.code
    remedy = f"Start it by hand to see why. {_OTHER_BACK_ENDS}"

    def __init__(self, app: str) -> None:
        super().__init__(f"{app} was asked to start, and is not running.")


class AutomationRefused(BrowserUnavailable):
    code = "automation_refused"

    def __init__(self, app: str) -> None:
        super().__init__(
            f"macOS refused this server permission to control {app}.",
            remedy=f"In System Settings > Privacy & Security > Automation, turn on {app} under "
            "the program that runs this server, then restart that program. If it is not listed, "
            "`tccutil reset AppleEvents` makes macOS ask again.",
        )


class NoWindows(BrowserUnavailable):
    code = "no_windows"
    remedy = "Open or unminimize one (Cmd-N), or call open_url."

    def __init__(self, app: str) -> None:
        super().__init__(f"{app} is running but has no open window.")


class JavaScriptOff(BrowserUnavailable):
    code = "javascript_off"
    remedy = (
        'Turn on "Allow JavaScript from Apple Events", under Settings > Advanced or '
        "View > Developer."
    )

    def __init__(self, app: str, said: str = "") -> None:
        super().__init__(f"{app} did not run the script. {said}".rstrip())


class NotResponding(BrowserUnavailable):
    code = "not_responding"
    remedy = "Look for a dialog from it or from macOS. What was asked may still have happened."

    def __init__(self, app: str) -> None:
        super().__init__(f"{app} did not answer in time.")


class WorkerDied(BrowserUnavailable):
    code = "worker_died"
    remedy = "What was asked may have happened. The next call starts a new one."


class EventFailed(ToolError):
    code = "apple_event_failed"
    remedy = "It may be busy or still starting: try again."

    def __init__(self, app: str, number: int, text: str) -> None:
        super().__init__(f"{app} refused the request: {text[:200]} ({number}).")
        self.number = number


def error_for(app: str, number: int, text: str, reason: str | None) -> ToolError:
    # Not by number alone: a script's own errors are -2700 too.
    if reason == "not_installed":
        return NotInstalled(app)
    if number in CONNECTION_LOST:
        return NotRunning(app)
    if number == _AUTOMATION_REFUSED:
        return AutomationRefused(app)
    if number == _TIMED_OUT:
        return NotResponding(app)
    return EventFailed(app, number, text)

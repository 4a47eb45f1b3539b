"""The macOS commands other than osascript."""

from typing import NamedTuple

from arc_simulator.browser import Browser
from arc_simulator.events import NotOnRecord


class Output(NamedTuple):
    status: int = 0
    stdout: str = ""
    stderr: str = ""


class Commands:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    def run(self, name: str, args: list[str]) -> Output:
        match name, args:
            case "ioreg", ["-c", "IOHIDSystem"] | ["-c", "IOHIDSystem", "-d", "4"]:
                return self._ioreg()
            case "open", ["-g", "-a" | "-b", app, *rest]:
                return self._open(app, rest, activate=False)
            case "open", ["-a" | "-b", app, *rest]:
                return self._open(app, rest, activate=True)
        raise NotOnRecord(" ".join([name, *args]))

    def _ioreg(self) -> Output:
        # There may be several clocks, and only the smallest is the user's.
        idle = int(self._browser.desktop.idle_seconds * 1e9)
        clocks = "".join(f'    | |   "HIDIdleTime" = {n}\n' for n in (idle + 10**13, idle))
        return Output(
            stdout=f"+-o IOHIDSystem  <class IOHIDSystem>\n    | | {{\n{clocks}    | | }}\n"
        )

    def _open(self, app: str, rest: list[str], *, activate: bool) -> Output:
        browser = self._browser
        if rest and rest[0] != "--args":
            raise NotOnRecord(f"open with {rest[0]}")
        if "not-installed" in browser.quirks or not browser.identity.answers_to(app):
            return Output(1, stderr=f"Unable to find application named '{app}'\n")
        browser.launch(tuple(rest[1:]))
        if activate:
            browser.activate()
        return Output()

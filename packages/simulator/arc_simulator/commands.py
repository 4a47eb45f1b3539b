"""The macOS commands other than osascript."""

import os
import plistlib
import time
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

from arc_simulator.browser import Browser
from arc_simulator.events import NotOnRecord


class Output(NamedTuple):
    status: int = 0
    stdout: str = ""
    stderr: str = ""


class Commands:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self.launch_agents: dict[str, dict[str, Any]] = {}

    def run(self, name: str, args: list[str]) -> Output | None:
        """None hands the question to the machine's own command: it is not about the browser."""
        browser = self._browser
        match name, args:
            case "ioreg", ["-c", "IOHIDSystem"] | ["-c", "IOHIDSystem", "-d", "4"]:
                return self._ioreg()
            case "open", ["-g", "-a" | "-b", app, *rest]:
                return self._open(app, rest, activate=False)
            case "open", ["-a" | "-b", app, *rest]:
                return self._open(app, rest, activate=True)
            case "pgrep", ["-x", "-o", process] | ["-o", "-x", process] | ["-x", process]:
                found = browser.running and process == browser.identity.name
                return Output(stdout=f"{browser.pid}\n") if found else Output(1)
            case "ps", ["-o", "etime=", "-p", pid] | ["-p", pid, "-o", "etime="]:
                if browser.running and pid == str(browser.pid):
                    return Output(stdout=f"{_etime(time.monotonic() - browser.launched_at):>11}\n")
                return Output(1)
            case "pgrep" | "ps", _:
                return None
            case "launchctl", _:
                return self._launchctl(args)
        raise NotOnRecord(" ".join([name, *args]))

    def _ioreg(self) -> Output:
        # There may be several clocks, and only the smallest is the user's.
        idle = int(self._browser.desktop.idle_seconds * 1e9)
        clocks = "".join(f'    | |   "HIDIdleTime" = {n}\n' for n in (idle + 10**13, idle))
        return Output(stdout=f"+-o IOHIDSystem\n    | | {{\n{clocks}    | | }}\n")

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

    def _launchctl(self, args: list[str]) -> Output:
        """Agents are loaded and unloaded, but never run."""
        own = f"gui/{os.getuid()}"
        match args:
            case ["bootstrap", domain, file] if domain == own:
                agent = _read_agent(file)
                if not agent or agent["Label"] in self.launch_agents:
                    return Output(5, stderr="Bootstrap failed: 5: Input/output error\n")
                self.launch_agents[agent["Label"]] = agent
                return Output()
            case ["bootout", domain, file] if domain == own:
                return self._boot_out(_read_agent(file).get("Label", ""))
            case ["bootout", service] if service.startswith(f"{own}/"):
                return self._boot_out(service.removeprefix(f"{own}/"))
            case ["print", service] if service.startswith(f"{own}/"):
                if service.removeprefix(f"{own}/") in self.launch_agents:
                    return Output(stdout=f"{service} = {{\n}}\n")
                return Output(113, stderr="Could not find service\n")
        raise NotOnRecord(" ".join(["launchctl", *args]))

    def _boot_out(self, label: str) -> Output:
        if self.launch_agents.pop(label, None):
            return Output()
        return Output(3, stderr="Boot-out failed: 3: No such process\n")


def _read_agent(file: str) -> dict[str, Any]:
    try:
        agent = plistlib.loads(Path(file).read_bytes())
    except (OSError, ValueError, ExpatError):
        return {}
    return agent if isinstance(agent, dict) and "Label" in agent else {}


def _etime(seconds: float) -> str:
    """[[dd-]hh:]mm:ss"""
    days, rest = divmod(int(seconds), 86400)
    clock = time.strftime("%H:%M:%S" if seconds >= 3600 else "%M:%S", time.gmtime(rest))
    return f"{days:02}-{clock}" if days else clock

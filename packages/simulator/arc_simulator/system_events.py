"""System Events: processes, and the browser's windows as Accessibility shows them."""

from dataclasses import dataclass
from typing import Any

from arc_simulator.browser import Browser
from arc_simulator.desktop import OTHER_APPS
from arc_simulator.events import Event, EventError, Failure, NotOnRecord, Path, Step, specifier
from arc_simulator.model import Frame, Window

NAMES = ("System Events", "com.apple.systemevents")
_REFUSALS = (
    ("no-accessibility", Failure.INVALID_INDEX),
    ("no-accessibility-1728", Failure.NO_SUCH_OBJECT),
    ("no-accessibility-25211", Failure.NO_ASSISTIVE_ACCESS),
)
_ATTRIBUTES = (("AXPosition", "position"), ("AXSize", "size"), ("AXTitle", "name"))


@dataclass(frozen=True)
class Process:
    name: str
    bundle_id: str
    pid: int


class SystemEvents:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._desktop = browser.desktop
        self._quirks = browser.quirks

    @property
    def trusted(self) -> bool:
        return not any(quirk in self._quirks for quirk, _ in _REFUSALS)

    @property
    def processes(self) -> list[Process]:
        browser = self._browser
        running = [Process(*app, 6_000_000 + n) for n, app in enumerate(OTHER_APPS.items())]
        if browser.running:
            running.append(Process(browser.identity.name, browser.identity.bundle_id, browser.pid))
        return running

    def handle(self, event: Event) -> Any:
        if "system-events-refused" in self._quirks:
            raise EventError(Failure.NOT_AUTHORIZED)
        if event.path[0] not in ("processes", "applicationProcesses"):
            raise NotOnRecord
        path, processes = event.path[1:], self.processes
        if path and isinstance(path[0], dict) and "whose" in path[0]:
            wanted, path = path[0]["whose"].items(), path[1:]
            processes = [p for p in processes if all(self._read(p, k) == v for k, v in wanted)]
        if not path and event.verb == "count":
            return len(processes)
        if not path and event.verb == "call":
            return [specifier("processes", {"name": process.name}) for process in processes]
        if len(path) == 1 and event.verb == "call":
            return [self._read(process, path[0]) for process in processes]
        if len(path) < 2:
            raise NotOnRecord
        process = processes[_position([p.name for p in processes], path[0])]
        return self._of_process(process, path[1:], event)

    def _read(self, process: Process, name: Step) -> object:
        match name:
            case "name":
                return process.name
            case "bundleIdentifier":
                return process.bundle_id
            case "unixId":
                return process.pid
            case "frontmost":
                return process.name == self._desktop.front_app
        raise NotOnRecord

    def _of_process(self, process: Process, path: Path, event: Event) -> Any:
        if path[0] in ("windows", "attributes"):
            return self._of_interface(process, _by_name(path), event)
        match event.verb, path, event.args:
            case "call", (name,), ():
                return self._read(process, name)
            case "set", ("frontmost",), (True,):
                if "front-app-sticks" not in self._quirks:
                    self._desktop.front_app = process.name
                return None
        raise NotOnRecord

    def _of_interface(self, process: Process, path: Path, event: Event) -> Any:
        for quirk, failure in _REFUSALS:
            if quirk in self._quirks:
                raise EventError(failure, Failure.NO_ASSISTIVE_ACCESS.wording)
        windows = self._windows() if process.pid == self._browser.pid else []

        def reference(window: Window) -> object:
            # By title, two windows can be mistaken for each other; by index, they can swap.
            by_index = "ax-windows-by-index" in self._quirks
            step: Step = windows.index(window) if by_index else {"name": window.name}
            return specifier("processes", {"name": process.name}, "windows", step)

        match event.verb, path:
            case "count", ("windows",):
                return len(windows)
            case "call", ("windows",):
                return [reference(window) for window in windows]
            case "call", ("attributes", "AXFocusedWindow", "value"):
                focused = self._browser.focused_window
                return reference(focused) if focused and focused in windows else None
            case _, ("windows", step, *rest) if rest and step not in ("attributes", "actions"):
                window = windows[_position([each.name for each in windows], step)]
                return self._of_window(window, _by_name(tuple(rest)), event)
        raise NotOnRecord

    def _windows(self) -> list[Window]:
        browser = self._browser
        windows = [window for window in browser.open_windows if not window.on_other_desktop]
        if "unidentified-window" in self._quirks:
            windows.insert(0, Window(browser.spaces[0], Frame(600, 400, 300, 200), id=""))
        return windows

    def _of_window(self, window: Window, path: Path, event: Event) -> Any:
        browser = self._browser
        match path:
            case ("actions", "AXRaise", "perform") if event.verb == "call":
                return browser.raise_window(window, focus=False) if window.id else None
            case ("attributes", str(attribute), "value"):
                name = dict(_ATTRIBUTES).get(attribute, attribute)
            case ("name" | "title" | "position" | "size" as name,):
                pass
            case _:
                raise NotOnRecord
        if event.verb == "set":
            return self._write(window, name, event.args[0])
        match name:
            case "name" | "title":
                return window.name
            case "position":
                return window.frame[:2]
            case "size":
                return window.frame[2:]
            case "AXMinimized":
                return window.minimized
            case "AXMain":
                return window is browser.focused_window
            case "AXIdentifier" if window.id:
                kind = "little" if window.little else "big"
                return f"{kind}BrowserWindow{browser.identity.separator}{window.id}"
            case "AXIdentifier" | "AXCloseButton":
                raise EventError(Failure.NO_SUCH_OBJECT)
        raise NotOnRecord

    def _write(self, window: Window, name: str, value: object) -> None:
        match name, value:
            case "position", [int() | float() as x, int() | float() as y]:
                if self._takes("geometry"):
                    window.frame = self._desktop.moved(window.frame, int(x), int(y))
            case "size", [int() | float() as width, int() | float() as height]:
                if self._takes("geometry"):
                    window.frame = self._desktop.resized(window.frame, int(width), int(height))
            case "AXMinimized", bool(minimized):
                if self._takes("minimize"):
                    window.minimized = minimized
            case "AXMain", True:
                if self._takes("focus"):
                    self._browser.main_window = window
            case _:
                raise NotOnRecord

    def _takes(self, setter: str) -> bool:
        """These setters are on record in AppleScript only, so JXA's may fail or do nothing."""
        if f"{setter}-setter-fails" in self._quirks:
            raise EventError(Failure.ACCESS_DENIED)
        return f"{setter}-setter-ignored" not in self._quirks


def _by_name(path: Path) -> Path:
    """`attributes.byName("AXMain")` and `attributes["AXMain"]` are the same."""
    match path:
        case ("attributes" | "actions" as kind, {"name": str(name)}, *rest):
            return (kind, name, *rest)
    return path


def _position(names: list[str], step: Step) -> int:
    match step:
        case int() if step < len(names):
            return step
        case int():
            raise EventError(Failure.INVALID_INDEX)
        case str(name) | {"name": name}:
            if name not in names:
                raise EventError(Failure.NO_SUCH_OBJECT)
            return names.index(name)
    raise NotOnRecord

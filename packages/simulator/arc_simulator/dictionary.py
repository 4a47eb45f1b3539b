"""Arc's scripting dictionary: what each Apple Event reads, does or fails with."""

import asyncio
import contextlib
import json
import time
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NoReturn

from arc_simulator.browser import Browser
from arc_simulator.chromium import ProtocolError
from arc_simulator.events import Event, EventError, Failure, NotOnRecord, Path, Step, specifier
from arc_simulator.model import Space, Tab, Window
from arc_simulator.navigation import LATE_LOADING_SECONDS
from arc_simulator.page import Page
from arc_simulator.tasks import until

EVENT_TIMEOUT_SECONDS = 120
# The path of a reference that Arc hands out but cannot take back.
UNUSABLE = "$unusable"

Thing = Window | Space | Tab


@dataclass(frozen=True)
class Found:
    """Where a specifier led: the application (None), one thing, or all of a kind."""

    thing: Thing | list[Any] | None = None
    window: Window | None = None
    kind: str = ""
    owner: Thing | None = None


class ArcDictionary:
    spaces_term = "spaces"
    active_space_term = "activeSpace"
    lists_every_tab = True
    tab_properties: tuple[str, ...] = ("id", "title", "url", "loading", "location")
    commands: tuple[str, ...] = (
        *("execute", "select", "reload", "stop", "close", "focus", "goBack", "goForward"),
    )

    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        self.quirks = browser.quirks

    async def handle(self, event: Event) -> Any:
        if event.verb == "count":
            found = self.resolve(event.path)
            if not isinstance(found.thing, list):
                raise NotOnRecord
            return len(found.thing)
        path, name, args = event.path[:-1], event.path[-1], event.args
        if event.verb == "set":
            return self.write(self.resolve(path), name, args[0])
        if name in self.commands:
            if not path and args and isinstance(args[0], dict) and "$specifier" in args[0]:
                path, args = tuple(args[0]["$specifier"]), args[1:]
            return await self.command(str(name), self.resolve(path), args)
        if name == "push":
            return self.push(path, args)
        if not path and name in ("launch", "activate", "quit", "make"):
            return self.application_command(str(name), args)
        if args:
            raise NotOnRecord
        if name in ("title", "url", "name"):
            await self.browser.engine.refresh()
        return self.read(path, name)

    def resolve(self, path: Path) -> Found:
        match path:
            # The commonest path must not cost more for each tab that there is.
            case ("windows", step, "tabs", {"id": str(wanted)}) if self.lists_every_tab:
                window, tab = self.resolve(("windows", step)).window, self.browser.tabs.get(wanted)
                if window and not window.closed and tab and tab.space:
                    return Found(tab, window)
        found = Found()
        for step in path:
            found = self.descend(found, step)
        return found

    def descend(self, found: Found, step: Step) -> Found:
        browser, thing = self.browser, found.thing
        if step == UNUSABLE:
            raise EventError(Failure.CANNOT_CONVERT)
        if isinstance(thing, list):
            element = self.element(found, thing, step)
            return Found(element, element if isinstance(element, Window) else found.window)
        if thing is None and step == "windows":
            return Found([w for w in browser.windows if not w.little], kind="windows")
        if isinstance(thing, Space) and step == "tabs":
            tabs = [tab for tab in browser.tabs.values() if tab.space is thing]
            return Found(tabs, found.window, "tabs", thing)
        terms = ("tabs", "activeTab", self.spaces_term, self.active_space_term)
        if not isinstance(thing, Window) or step not in terms:
            raise NotOnRecord
        if thing.closed:
            raise EventError(Failure.NO_SUCH_OBJECT)
        if step == "tabs":
            # Not in sidebar order, so the newest tab may be anywhere. Little Arcs are left out.
            listed = (t for t in browser.tabs.values() if t.space or t.location == "topApp")
            return Found(sorted(listed, key=attrgetter("id")), thing, "tabs", thing)
        if step == self.spaces_term:
            return Found(browser.spaces, thing, "spaces", thing)
        active = self.active_tab(thing) if step == "activeTab" else thing.space
        if active is None:
            raise EventError(Failure.NO_SUCH_OBJECT)
        return replace(found, thing=active)

    def active_tab(self, window: Window) -> Tab | None:
        return window.active_tab

    def element(self, found: Found, things: list[Thing], step: Step) -> Thing:
        match step:
            case int() if step < len(things):
                return things[step]
            case int():
                raise EventError(Failure.INVALID_INDEX)
            case {"id": wanted}:
                refused = found.kind == "spaces" and "no-spaces-by-id" in self.quirks
                for thing in things:
                    if thing.id == wanted and not refused:
                        return thing
                raise EventError(Failure.NO_SUCH_OBJECT)
        raise NotOnRecord

    def read(self, path: Path, name: Step) -> Any:
        found = self.resolve(path)
        objects = ("windows", "tabs", "activeTab", self.spaces_term, self.active_space_term)
        if not isinstance(name, str) or name in objects:
            reached = self.descend(found, name)
            if reached.kind == "windows" and isinstance(reached.thing, list):
                return [specifier(UNUSABLE) for _ in reached.thing]
            raise EventError(Failure.CANNOT_CONVERT)
        if not isinstance(found.thing, list):
            return self.property(found.thing, name)
        if name == "loading" and "no-bulk-loading" in self.quirks:
            raise EventError(Failure.NO_SUCH_OBJECT)
        if found.kind == "tabs" and name not in self.tab_properties:
            raise NotOnRecord
        return [self.property(thing, name) for thing in found.thing]

    def property(self, thing: Thing | None, name: str) -> Any:
        browser = self.browser
        match thing, name:
            case None, "name" | "version":
                return getattr(browser.identity, name)
            case None, "frontmost":
                return browser.desktop.front_app == browser.identity.name
            case Window() | Space() | Tab(), "id":
                return thing.id
            case Window(), "name" | "visible" | "minimized":
                return getattr(thing, name)
            case Window(), "index":
                return browser.windows.index(thing) + 1
            case Window(), "closeable" | "minimizable" | "resizable" | "zoomable":
                return True
            case Window(), "zoomed" | "incognito":
                return False
            case Window(), "mode":
                return "normal"
            case Window(), "bounds":
                raise EventError(Failure.NO_SUCH_OBJECT)
            case Space(), "title":
                return thing.title
            case Tab(), "title":
                return thing.shown_title
            case Tab(), "url":
                return thing.shown_url
            case Tab(), "location" if name in self.tab_properties:
                return thing.location
            case Tab(), "loading":
                began = thing.page.load_began if thing.page else 0
                recent = time.monotonic() - began < LATE_LOADING_SECONDS
                return thing.loading and not (recent and "late-loading" in self.quirks)
        raise NotOnRecord

    def write(self, found: Found, name: Step, value: object) -> None:
        match found.thing, name, value:
            case Tab() as tab, "url", str(url):
                self.browser.navigator.go(tab, url)
            case (Tab(), "location", _) | (Window(), "index" | "activeTab", _):
                raise EventError(Failure.HANDLER_FAILED)
            case _:
                raise NotOnRecord

    def application_command(self, name: str, args: tuple[Any, ...]) -> Any:
        browser = self.browser
        match name, args:
            case "launch", ():
                return None
            case "activate", ():
                return browser.activate()
            case "quit", ():
                return None if "refuses-to-quit" in self.quirks else browser.quit()
            case "make", ({"new": "window"},):
                delay = 1.5 if "slow-new-window" in self.quirks else 0.03
                browser.tasks.later(delay, browser.make_window)
                return specifier(UNUSABLE)
            case "make", ({"new": "space"},):
                return None
        raise NotOnRecord

    def push(self, path: Path, args: tuple[Any, ...]) -> Any:
        """Gives the new tab's reference, which the script's pushed object becomes."""
        browser = self.browser
        match args:
            case ({"$new": "Tab", "properties": {"url": str(url), **others}},) if not others:
                pass
            case _:
                raise NotOnRecord
        if url.lower().startswith(("about:", "data:")):
            raise EventError(Failure.HANDLER_FAILED)
        if path == ("tabs",):
            browser.show_new_tab(browser.add_window(little=True), Tab(url, "", None))
            return specifier(UNUSABLE)
        found = self.resolve(path)
        if found.kind != "tabs" or not (window := found.window):
            raise NotOnRecord
        tab = Tab(url, "", window.space)
        if isinstance(found.owner, Space):
            tab.space, window = found.owner, self.host(window)

        if "slow-new-tab" in self.quirks:
            browser.tasks.later(0.6, lambda: browser.show_new_tab(window, tab))
        else:
            browser.show_new_tab(window, tab)
        if "pushed-tab-unusable" in self.quirks:
            return specifier(UNUSABLE)
        return self.reference(window, tab)

    def host(self, named: Window) -> Window:
        """A tab pushed into a space belongs to no particular window, so the front one shows it."""
        return self.browser.front_window or named

    def reference(self, window: Window, tab: Tab) -> object:
        return specifier("windows", {"id": window.id}, "tabs", {"id": tab.id})

    async def command(self, name: str, found: Found, args: tuple[Any, ...]) -> Any:
        browser, window = self.browser, found.window
        if window is None:
            raise NotOnRecord
        match name, found.thing, args:
            case "execute", Tab() as tab, ({"javascript": str(source), **others},) if not others:
                return await self.execute(window, tab, source)
            case "select", Tab() as tab, ():
                browser.select(window, tab)
            case "reload", Tab() as tab, ():
                browser.navigator.reload(tab)
            case "stop", Tab() as tab, ():
                await browser.navigator.stop(tab)
            case "close", Tab() as tab, ():
                browser.close_tab(tab)
            case "goForward", Tab() as tab, ():
                await browser.navigator.step(tab, 1)
            case "goBack", Tab() as tab, ():
                if window.active_tab is tab:
                    await browser.navigator.step(tab, -1)
            case "close", Window(), ():
                pass
            case "focus", Space() as space, ():
                if window.space is not space:
                    window.space, window.active_tab = space, None
            case _, Window() | Space() | Tab(), () if name != "execute":
                raise EventError(Failure.NOT_UNDERSTOOD)
            case _:
                raise NotOnRecord
        return None

    async def execute(self, window: Window, tab: Tab, source: str) -> str | None:
        if "javascript-off" in self.quirks:
            raise EventError(Failure.HANDLER_FAILED)
        if "javascript-off-silent" in self.quirks:
            return self.empty_result()
        if "background-execute-hangs" in self.quirks and window.active_tab is not tab:
            await self.hang()
        if "execute-resumes" in self.quirks:
            await until(lambda: not tab.loading)
        if tab.page and not tab.loading:
            with contextlib.suppress(ProtocolError):
                return await self.run(tab.page, source) or self.empty_result()
        if "asleep-gives-empty" in self.quirks and not (tab.page or tab.loading):
            return self.empty_result()
        return await self.hang()

    async def run(self, page: Page, source: str) -> str | None:
        if "result-before-microtasks" in self.quirks:
            source = f"structuredClone((0, eval)({json.dumps(source)}))"
        return await page.execute(source)

    def empty_result(self) -> str | None:
        if "empty-null" in self.quirks:
            return None
        return "null" if "empty-text-null" in self.quirks else ""

    async def hang(self) -> NoReturn:
        try:
            await asyncio.wait_for(self.browser.quit_signal.wait(), EVENT_TIMEOUT_SECONDS)
        except TimeoutError:
            raise EventError(Failure.TIMED_OUT) from None
        raise EventError(Failure.CONNECTION_INVALID)

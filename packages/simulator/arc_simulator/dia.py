"""Dia's scripting dictionary: Arc's, with profiles for spaces and fewer commands."""

import contextlib
import time
from dataclasses import replace
from typing import Any

from arc_simulator.browser import Browser
from arc_simulator.chromium import ProtocolError
from arc_simulator.dictionary import ArcDictionary, Found, Thing
from arc_simulator.events import Event, EventError, Failure, NotOnRecord, Path, Step, specifier
from arc_simulator.identity import JAVASCRIPT_FLAG
from arc_simulator.model import Space, Tab, Window

# How soon after one `execute` the next is dropped. Nobody has measured it.
_TOO_SOON_SECONDS = 0.004
_TOO_SOON_WHEN_SLOW_SECONDS = 0.25
_ARCS_ALONE = ("select", "reload", "stop", "goBack", "goForward")


class DiaDictionary(ArcDictionary):
    spaces_term = "profiles"
    active_space_term = "activeProfile"
    lists_every_tab = False
    # The dictionary says isPinned, but JXA puts a term of one word in lower case.
    tab_properties = ("id", "title", "url", "loading", "ispinned", "isfocused")

    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self._last_call = float("-inf")
        self._lost_reply = False

    async def handle(self, event: Event) -> Any:
        if event.verb == "call" and event.path[-1] in _ARCS_ALONE:
            raise EventError(Failure.NOT_UNDERSTOOD)
        return await super().handle(event)

    def descend(self, found: Found, step: Step) -> Found:
        # Whether a window's own `tabs` reach beyond its active profile is not known.
        if isinstance(found.thing, Window) and step == "tabs":
            found = super().descend(found, self.active_space_term)
        reached = super().descend(found, step)
        if reached.kind != "tabs" or "dia-shared-tabs" in self.quirks:
            return reached
        assert isinstance(reached.thing, list)
        own = [tab for tab in reached.thing if tab.window in (None, reached.window)]
        return replace(reached, thing=own)

    def active_tab(self, window: Window) -> Tab | None:
        behind = self.browser.desktop.front_app != self.browser.identity.name
        return None if behind and "dia-hides-active-tab" in self.quirks else window.active_tab

    def element(self, found: Found, things: list[Thing], step: Step) -> Thing:
        match found.kind, step:
            case "spaces", {"name": name}:
                for profile in self.browser.spaces:
                    if profile.title == name:
                        return profile
                raise EventError(Failure.NO_SUCH_OBJECT)
            case "spaces", {"id": _}:
                raise NotOnRecord
        return super().element(found, things, step)

    def property(self, thing: Thing | None, name: str) -> Any:
        match thing, name:
            case Space(), "name":
                return thing.title
            case Space(), _:
                raise NotOnRecord
            case Tab(), "ispinned" | "isfocused" if "dia-flags-unreadable" in self.quirks:
                raise EventError(Failure.CANNOT_CONVERT)
            case Tab(), "ispinned":
                return thing.location != "unpinned"
            case Tab(), "isfocused":
                return any(window.active_tab is thing for window in self.browser.windows)
        return super().property(thing, name)

    def push(self, path: Path, args: tuple[Any, ...]) -> Any:
        if path == ("tabs",):
            raise NotOnRecord
        return super().push(path, args)

    def host(self, named: Window) -> Window:
        return named

    def reference(self, window: Window, tab: Tab) -> object:
        assert tab.space
        profile = {"name": tab.space.title}
        return specifier("windows", {"id": window.id}, "profiles", profile, "tabs", {"id": tab.id})

    async def command(self, name: str, found: Found, args: tuple[Any, ...]) -> Any:
        browser, window = self.browser, found.window
        if name != "focus" or window is None or args:
            return await super().command(name, found, args)
        await super().command("select" if isinstance(found.thing, Tab) else name, found, args)
        browser.raise_window(window)
        if "dia-focus-activates" in self.quirks:
            browser.activate()
        return None

    async def execute(self, window: Window, tab: Tab, source: str) -> str | None:
        if JAVASCRIPT_FLAG not in self.browser.flags or "javascript-off" in self.quirks:
            raise EventError(Failure.ACCESS_DENIED)
        if self._drops_call() or not tab.page or "javascript-off-silent" in self.quirks:
            return ""
        behind = "background-execute-hangs" in self.quirks and window.active_tab is not tab
        if behind or (tab.loading and "dia-hangs-while-loading" in self.quirks):
            await self.hang()
        result = None
        with contextlib.suppress(ProtocolError):
            result = await self.run(tab.page, source)
        self._last_call = time.monotonic()
        self._lost_reply = "dia-loses-replies" in self.quirks and not self._lost_reply
        if self._lost_reply:
            return ""
        return result or self.empty_result()

    def _drops_call(self) -> bool:
        now, slow = time.monotonic(), "dia-slow-to-recover" in self.quirks
        since, self._last_call = now - self._last_call, now
        return since < (_TOO_SOON_WHEN_SLOW_SECONDS if slow else _TOO_SOON_SECONDS)

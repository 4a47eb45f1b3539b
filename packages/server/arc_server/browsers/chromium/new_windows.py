"""Over a DevTools port: undoes the raising of a window by a tab or a popup that a page opens."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from arc_core.errors import ToolError
from arc_server.browsers.cdp.connection import in_tabs
from arc_server.browsers.cdp.session import CLOSED, Json, Session
from arc_server.browsers.chromium.agent_window import (
    SharedWindow,
    all_pages,
    is_minimized,
    window_of,
)
from arc_server.clock import PROMPTLY, Clock

_GESTURE_SECONDS = 5.0
"""How long after an input the browser lets a page open a window."""
_RISES_SECONDS = 1.0
"""A window manager may act on the raising after it has acted on the minimizing."""


@dataclass(frozen=True)
class Arrangement:
    """How a tab's window stood before real input."""

    window_id: str
    selected: str | None
    minimize: bool


class NewWindows:
    """Lasts as long as its connection. Each command saved here is a key that the user keeps."""

    def __init__(
        self, browser: Session, window: SharedWindow, clock: Clock, done: Callable[[], None]
    ) -> None:
        self.browser = browser
        self._window = window
        self._clock = clock
        self._done = done
        self._expected: dict[str, tuple[Arrangement, float]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        browser.on("Target.targetCreated", self._created)
        browser.on(CLOSED, lambda _: self.stand_down())

    @contextmanager
    def expecting(self, tab_id: str, before: Arrangement) -> Iterator[None]:
        now = self._clock.now()
        self._expected = {tab: each for tab, each in self._expected.items() if each[1] > now}
        self._expected[tab_id] = before, math.inf
        try:
            yield
        finally:
            if tab_id in self._expected:
                self._expected[tab_id] = before, self._clock.now() + _GESTURE_SECONDS

    def stand_down(self) -> None:
        """A window is being shown on purpose, and what opens from now on is the user's doing."""
        self._expected.clear()
        for task in self._tasks:
            task.cancel()

    def _created(self, event: Json) -> None:
        new, now = event["targetInfo"], self._clock.now()
        if new["type"] != "page" or not in_tabs([new]):
            return
        live = {tab: before for tab, (before, until) in self._expected.items() if until > now}
        opener = new.get("openerId")
        if opener in live:
            work = self._send_back(new["targetId"], live[opener])
        elif not opener and (ours := [each for each in live.values() if each.minimize]):
            # A click with Control or the middle button names no opener.
            work = self._keep_down(new["targetId"], ours[-1])
        else:
            return
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _send_back(self, tab_id: str, before: Arrangement) -> None:
        with suppress(ToolError):
            # A tab is announced before it has a window.
            async for _ in self._clock.polls(_RISES_SECONDS, PROMPTLY):
                asked = asyncio.ensure_future(window_of(self.browser, tab_id))
                if before.minimize:
                    self._minimize(before.window_id)
                if home := await asked:
                    break
            else:
                return
            if home == before.window_id:
                if before.selected:
                    self.browser.begin("Target.activateTarget", {"targetId": before.selected})
                if before.minimize:
                    self._minimize(home)
                self._done()
            elif await self._is_alone(tab_id, home):
                self._minimize(home)
                self._done()
                await self._window.adopt_popup(home, tab_id)
                before = Arrangement(home, None, minimize=True)
            if before.minimize:
                await self._keep_down(tab_id, before)

    async def _keep_down(self, tab_id: str, before: Arrangement) -> None:
        with suppress(ToolError):
            async for _ in self._clock.polls(_RISES_SECONDS, PROMPTLY):
                window = await self.browser.send("Browser.getWindowForTarget", {"targetId": tab_id})
                if str(window["windowId"]) == before.window_id and not is_minimized(window):
                    self._minimize(before.window_id)

    async def _is_alone(self, tab_id: str, window_id: str) -> bool:
        """A window that holds only this tab is a popup."""
        pages = [page["targetId"] for page in await all_pages(self.browser)]
        others = (window_of(self.browser, page) for page in pages if page != tab_id)
        return window_id not in await asyncio.gather(*others)

    def _minimize(self, window_id: str) -> None:
        bounds = {"windowId": int(window_id), "bounds": {"windowState": "minimized"}}
        self.browser.begin("Browser.setWindowBounds", bounds)

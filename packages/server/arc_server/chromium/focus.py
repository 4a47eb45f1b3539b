"""Gives the focus back when real input makes a hidden tab open another."""

import asyncio
import time

from arc_server.chromium.agent_window import SharedWindow
from arc_server.devtools.session import CLOSED, Json, Params, Session
from arc_server.devtools.tab import TabSession

_PRESSES = ("mousePressed", "keyDown", "rawKeyDown")
_GESTURE_SECONDS = 5.0
"""How long after an input the browser lets a page open a window."""


class WatchedTab(TabSession):
    def __init__(
        self, session: Session, target_id: str, browser: Session, window: SharedWindow
    ) -> None:
        super().__init__(session, target_id)
        self._browser = browser
        self._window = window
        self._at_input: asyncio.Future[Json] | None = None
        self._input_ends = 0.0
        self._undoing: asyncio.Task[None] | None = None
        session.on("Page.windowOpen", self._opens)
        session.on(CLOSED, lambda _: self._undoing and self._undoing.cancel())

    def begin(self, method: str, params: Params = None) -> asyncio.Future[Json]:
        if params and params.get("type") in _PRESSES:
            self._input_ends = time.monotonic() + _GESTURE_SECONDS
            where = {"targetId": self.target_id}
            self._at_input = self._browser.begin("Browser.getWindowForTarget", where)
        return super().begin(method, params)

    def _opens(self, params: Json) -> None:
        # One input lets a page open one window. Any later one is the user's doing.
        before, self._at_input = self._at_input, None
        if before and time.monotonic() < self._input_ends:
            if self._undoing:
                self._undoing.cancel()
            self._undoing = asyncio.create_task(
                self._window.put_away_what_opens(self._browser, self.target_id, before)
            )

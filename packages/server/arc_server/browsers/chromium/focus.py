"""Keeps the focus the user's while agents work in a Chromium browser.

A real press in a window's selected tab raises that window, and so does any tab that a page opens.
The first is avoided by putting the tab behind another. The second can only be undone.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from arc_core.errors import ToolError
from arc_server.browsers.base import FocusKeeper, FocusReport
from arc_server.browsers.chromium.link import Link
from arc_server.calls.outcome import Consequences
from arc_server.calls.results import Result
from arc_server.sharing.idle_gate import IdleGate

_MOST_NEWS = 20
_APPLICATION_LEFT = (
    "The user's application could not be put back in front. That needs Automation of System "
    "Events, under System Settings > Privacy & Security."
)


class ChromiumFocus(FocusKeeper):
    keeps_caret = True

    def __init__(self, link: Link, gate: IdleGate) -> None:
        self._link = link
        self._gate = gate
        self.opens_links = link.window_mode == "dedicated"
        self._news: list[Result] = []
        self._application: int | None = None
        self._returning: asyncio.Task[None] | None = None
        link.observer = self

    async def is_unseen(self, tab_id: str | None) -> bool:
        return await (self._link.is_minimized(tab_id) if tab_id else self._link.opens_unseen())

    @asynccontextmanager
    async def kept(self, tab_id: str, *, out_of_sight: bool) -> AsyncIterator[None]:
        raises = put_away = False
        if not (out_of_sight or await self._link.hide(tab_id)):
            await self._gate.wait()
            raises = not await self._link.hide(tab_id)
            put_away = raises and await self._link.is_minimized(tab_id)
        await self.note_application()
        try:
            with self._link.expecting(tab_id):
                yield
        finally:
            with suppress(ToolError):
                if put_away and await self._link.put_away(tab_id):
                    self.put_back()
                elif raises:
                    await self.return_application()
        if self._returning:
            await asyncio.shield(self._returning)

    def news(self) -> list[Result]:
        news, self._news = self._news, []
        return news

    def put_back(self) -> None:
        self._tell(FocusReport(focus_restored=True))
        if self.front_application and (not self._returning or self._returning.done()):
            self._returning = asyncio.create_task(self.return_application())

    def closed_forbidden(self, origin: str) -> None:
        warning = f"The page opened a tab on {origin}, which is not allowed, so it was closed."
        self._tell(Consequences(warning=warning))

    async def note_application(self) -> None:
        if self.front_application:
            self._application = await self.front_application.now()

    async def return_application(self) -> None:
        front, pid = self.front_application, self._application
        if front and pid is not None and not await front.bring_back(pid):
            self._tell(FocusReport(focus_restored=False, focus_restore_error=_APPLICATION_LEFT))

    async def aclose(self) -> None:
        if self._returning:
            self._returning.cancel()
        if self.front_application:
            await self.front_application.aclose()

    def _tell(self, part: Result) -> None:
        self._news = [*self._news[-_MOST_NEWS:], part]

"""Scripts in tabs that no window shows. Some report that `execute` answers there, some that it
hangs, so each process finds out which, and where it hangs selects the agent's tab first."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from arc_core.errors import ToolError
from arc_server.browsers.apple.display_changes import DisplayChanges
from arc_server.browsers.apple.pages import Pages
from arc_server.browsers.errors import PageUnreachable, TabAsleep
from arc_server.browsers.page_script import PING, PageCall, PageReply

_PROBE_SECONDS = 2.0
_LOADING_SHOWS_SECONDS = 0.15
_RESCUE_AFTER_SECONDS = 2.5


class TabInBackground(PageUnreachable):
    code = "tab_in_background"
    remedy = "switch_to_tab shows it, which the user will see. Or load its URL with open_url."

    def __init__(self) -> None:
        super().__init__("This browser runs scripts only in a selected tab, and this is not one.")


class _Verdict(Enum):
    UNKNOWN = auto()
    ANSWERS = auto()
    HANGS = auto()


class BackgroundTabs:
    def __init__(self, display: DisplayChanges, pages: Pages) -> None:
        self._display = display
        self._routes = display.routes
        self._pages = pages
        self._verdict = _Verdict.UNKNOWN

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        ours = self._routes.is_own(tab_id)
        if self._verdict is _Verdict.HANGS:
            return await (self._run_selected if ours else self._run_users)(tab_id, call)
        if self._verdict is _Verdict.ANSWERS or not ours:
            return await self._pages.run(tab_id, call)
        rescued = asyncio.Event()
        try:
            return await self._run_and_learn(tab_id, call, rescued)
        except TabAsleep:
            if not (rescued.is_set() or await self._hidden(tab_id)):
                raise
        return await self._select_and_learn(tab_id, call)

    async def _run_and_learn(
        self, tab_id: str, call: PageCall, rescued: asyncio.Event
    ) -> PageReply:
        record = self._display.record
        if record.last_selected() != tab_id:
            if await self._hidden(tab_id):
                await self._pages.probe(tab_id, _PROBE_SECONDS, call.patience)
                if await self._hidden(tab_id):
                    self._verdict = _Verdict.ANSWERS
                return await self._pages.run(tab_id, call)
            record.note_selected(tab_id)
        rescue = asyncio.create_task(self._rescue(tab_id, rescued))
        try:
            return await self._pages.run(tab_id, call)
        finally:
            rescue.cancel()

    async def _rescue(self, tab_id: str, rescued: asyncio.Event) -> None:
        """The user may have selected another tab. Shown again, ours can say that a call is lost."""
        await self._display.clock.sleep(_RESCUE_AFTER_SECONDS)
        with suppress(ToolError):
            if await self._hidden(tab_id):
                async with self._display.holding_selected(tab_id):
                    rescued.set()

    async def _select_and_learn(self, tab_id: str, call: PageCall) -> PageReply:
        document = self._pages.last_document(tab_id)
        async with self._display.holding_selected(tab_id):
            await self._display.clock.sleep(_LOADING_SHOWS_SECONDS)
            # Selecting also wakes a tab that was only asleep, which then loads a new document.
            if not await self._routes.ask("loading", tab_id):
                reply = await self._pages.run(tab_id, replace(PING, patience=call.patience))
                if document in (None, reply.document):
                    self._verdict = _Verdict.HANGS
            return await self._pages.run(tab_id, call)

    async def _run_selected(self, tab_id: str, call: PageCall) -> PageReply:
        async with self._display.record.lock():
            if not await self._hidden(tab_id):
                return await self._pages.run(tab_id, call)
        # A busy page may have misled us, and that must not make every call wait for the user.
        if not await self._display.gate.is_clear() and await self._answers_hidden(tab_id, call):
            return await self._pages.run(tab_id, call)
        async with self._display.holding_selected(tab_id):
            return await self._pages.run(tab_id, call)

    async def _run_users(self, tab_id: str, call: PageCall) -> PageReply:
        if await self._hidden(tab_id) and not await self._answers_hidden(tab_id, call):
            raise TabInBackground
        return await self._pages.run(tab_id, call)

    async def _answers_hidden(self, tab_id: str, call: PageCall) -> bool:
        try:
            await self._pages.probe(tab_id, _PROBE_SECONDS, call.patience)
        except TabAsleep:
            return False
        if await self._hidden(tab_id):
            self._verdict = _Verdict.ANSWERS
        return self._verdict is _Verdict.ANSWERS

    async def _hidden(self, tab_id: str) -> bool:
        """If a window shows the tab, scripts go through that window from here on."""
        if (home := self._routes.home(tab_id)) and self._display.window.dedicated:
            shown = {await self._display.app.ask("activeTabId", windowId=home): home}
        else:
            shown = {w.active_tab_id: w.id for w in await self._routes.open_windows()}
        if tab_id in shown:
            self._routes.shown_in(tab_id, shown[tab_id])
        return tab_id not in shown

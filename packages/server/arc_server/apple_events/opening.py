"""Opens a tab, and finds out which one it is."""

import asyncio

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.apple_events.agent_window import AgentWindow
from arc_server.apple_events.application import Application
from arc_server.apple_events.errors import EventFailed, NotRunning
from arc_server.apple_events.pages import Pages
from arc_server.apple_events.routes import Routes
from arc_server.browser import Opened, OpenRequest
from arc_server.clock import Clock
from arc_server.results import Result

# Arc refuses to make a tab with any other kind of URL, but lets it be assigned afterwards.
_CREATABLE_SCHEMES = ("http", "https", "file")
_NEW_TAB_PAGE = "arc://newtab"
_SHOWS_UP_SECONDS = 5.0
_LAUNCH_SECONDS = 15.0


class TabNotOpened(ToolError):
    code = "tab_not_opened"
    remedy = "Call list_tabs to see whether it is there before you try again."


class WindowUsed(Result):
    id: str
    created: bool


class OpenedInAgentWindow(Result):
    opened_in: str = "agent window"
    agent_window: WindowUsed


class Opener:
    def __init__(
        self, app: Application, window: AgentWindow, routes: Routes, pages: Pages, clock: Clock
    ) -> None:
        self._app = app
        self._window = window
        self._routes = routes
        self._pages = pages
        self._clock = clock
        self._one_at_a_time = asyncio.Lock()

    async def open(self, request: OpenRequest) -> Opened:
        async with self._one_at_a_time:
            await self._launch_if_needed()
            window_id, created = await self._window.find_or_make()
            tab = await self._make_tab(window_id, request.url)
        used = WindowUsed(id=window_id, created=created)
        return Opened(tab, OpenedInAgentWindow(agent_window=used))

    async def _launch_if_needed(self) -> None:
        if not await self._app.tell("launch"):
            return
        async for _ in self._clock.polls(_LAUNCH_SECONDS):
            try:
                await self._app.ask("about")
            except (NotRunning, EventFailed):
                continue
            return
        raise NotRunning(self._app.name)

    async def _make_tab(self, window_id: str, url: str) -> Tab:
        direct = urls.scheme(url) in _CREATABLE_SCHEMES
        tab_id = await self._push(window_id, url if direct else _NEW_TAB_PAGE)
        self._routes.opened_in(tab_id, window_id)
        if not direct:
            async for _ in self._clock.polls(_SHOWS_UP_SECONDS):
                address = await self._routes.ask("addressOnceLoaded", tab_id)
                if address and address["url"]:
                    break
            await self._routes.tell("navigate", tab_id, url=url)
        self._pages.expect_navigation(tab_id)
        return Tab(tab_id, "", url, "unpinned")

    async def _push(self, window_id: str, url: str) -> str:
        pushed = await self._app.tell("pushTab", windowId=window_id, url=url)
        before = set(pushed["before"])
        async for _ in self._clock.polls(_SHOWS_UP_SECONDS):
            now = await self._app.ask("tabIds", windowId=window_id)
            new = set(now["ids"]) - before
            # The user may have opened one too. Ours is the one that Arc selected in our window.
            for candidate in (pushed["pushedId"], now["activeTabId"]):
                if candidate in new:
                    return str(candidate)
        raise TabNotOpened(f"{self._app.name} was asked for a tab, and it could not be found.")

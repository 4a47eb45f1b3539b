"""Tabs and windows through the `Target` domain, for a port and for a browser that we started."""

import asyncio
from collections import Counter
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import compress
from typing import Protocol

from arc_core.errors import ToolError
from arc_core.tabs import GuessedTab, Tab, Window
from arc_server.browsers.cdp.connection import Connection, in_tabs
from arc_server.browsers.cdp.downloads import CdpDownloads
from arc_server.browsers.cdp.session import Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.chromium.agent_window import (
    SharedWindow,
    create_blank,
    has_focus,
    is_on_screen,
    is_placeholder,
    visit,
    window_of,
)
from arc_server.browsers.chromium.link import MAKES_WINDOWS_UNSEEN, CreatedTab, LinkObserver
from arc_server.browsers.chromium.new_windows import Arrangement, NewWindows
from arc_server.browsers.errors import CommandFailed, Disconnected, TabNotFound
from arc_server.browsers.retries import again_if_disconnected
from arc_server.clock import Clock
from arc_server.guardrails.output_folder import OutputFolder

_TIDYING_SECONDS = 1.0
_DISCOVER = {"discover": True, "filter": [{"type": "page"}, {"type": "iframe"}]}


class ConnectionSource(Protocol):
    """Where the connection comes from."""

    name: str
    window_mode: str

    async def connect(self) -> Connection: ...

    async def aclose(self) -> None: ...


class TargetLink:
    """A tab's id is that of its page target."""

    def __init__(
        self,
        source: ConnectionSource,
        window: SharedWindow | None = None,
        folder: OutputFolder | None = None,
    ) -> None:
        """With no `window`, the browser is the agent's altogether, and downloads to `folder`."""
        self.downloads = CdpDownloads("directly" if folder else "aside", folder)
        self._window = window
        self.name = source.name
        self.window_mode = source.window_mode
        self._source = source
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._pinned: set[str] = set()
        self.observer: LinkObserver | None = None
        self._new_windows: NewWindows | None = None
        self._before: dict[str, Arrangement] = {}

    async def version(self) -> str:
        product: str = (await self._ask("Browser.getVersion", {}))["product"]
        return product

    async def windows(self) -> list[Window]:
        pages, strip = await asyncio.gather(self._targets("page"), self._targets("tab"))
        places, homes = await self._places(strip, pages), await self._homes(strip, pages)
        self._pinned = {tab_id for tab_id, place in places.items() if place.get("tabPinned")}
        members: dict[str, list[Json]] = {}
        for page, home in zip(pages, homes, strict=True):
            if home:
                members.setdefault(home, []).append(page)
        ours = self._window.among(members) if self._window else ()
        windows = []
        # DevTools does not say which window is in front, so the oldest comes first.
        for home in sorted(members, key=int):
            listed = [page for page in members[home] if not is_placeholder(page)]
            place = {page["targetId"]: places.get(page["targetId"], {}) for page in listed}
            tabs = sorted(map(self._tab, listed), key=lambda t: place[t.id].get("tabStripIndex", 0))
            active = next((tab.id for tab in tabs if place[tab.id].get("tabActive")), None)
            windows.append(Window(home, tuple(tabs), active, home in ours))
        return windows

    async def tab(self, tab_id: str) -> Tab:
        try:
            info = (await self._ask("Target.getTargetInfo", {"targetId": tab_id}))["targetInfo"]
        except CommandFailed:
            raise TabNotFound(tab_id) from None
        if info["type"] != "page" or is_placeholder(info):
            raise TabNotFound(tab_id)
        return self._tab(info)

    async def tab_ids(self) -> list[str]:
        return [
            page["targetId"] for page in await self._targets("page") if not is_placeholder(page)
        ]

    async def opener_of(self, tab_id: str) -> str | None:
        pages = await self._targets("page")
        return next((page.get("openerId") for page in pages if page["targetId"] == tab_id), None)

    async def active_tab(self) -> Tab | None:
        selected = await self._selected()
        browser = (await self._connected()).browser
        theirs = [
            selected[home]
            for home in sorted(selected, key=int)
            if not is_placeholder(selected[home])
            and not (self._window and await self._window.owns(browser, home))
        ]
        likely = [page for page in await asyncio.gather(*map(self._page_of, theirs)) if page]
        # DevTools does not say which window is in front.
        for sign in (is_on_screen, has_focus):
            if len(likely) > 1:
                signs = await asyncio.gather(*(sign(browser, page) for page in likely))
                likely = list(compress(likely, signs)) or likely
        if not likely:
            return None
        tab = await self.tab(likely[0])
        return GuessedTab(**vars(tab)) if len(likely) > 1 else tab

    async def create(self, url: str) -> CreatedTab:
        await self.version()  # Finds a dead connection with a command that is safe to repeat.
        browser = (await self._connected()).browser
        if self._window:
            return await self._window.open_tab(browser)
        return CreatedTab(await create_blank(browser), None)

    async def close(self, tab_id: str) -> None:
        await self.tab(tab_id)
        await (await self._connected()).browser.send("Target.closeTarget", {"targetId": tab_id})

    async def select(self, tab_id: str, *, activate: bool) -> None:
        await self.tab(tab_id)
        browser = (await self._connected()).browser
        if self._new_windows and activate:
            self._new_windows.stand_down()
        # DevTools cannot select a tab without raising its window.
        if activate or not (self._window and await self._window.hides(browser, tab_id)):
            await browser.send("Target.activateTarget", {"targetId": tab_id})

    async def put_away(self, tab_id: str) -> bool:
        browser = (await self._connected()).browser
        return self._window is not None and await self._window.put_away(browser, tab_id)

    async def is_minimized(self, tab_id: str) -> bool:
        browser = (await self._connected()).browser
        with suppress(CommandFailed):
            return self._window is not None and await self._window.hides(browser, tab_id)
        return False

    async def opens_unseen(self) -> bool:
        if self._window is None:
            return self._connection is not None and not self._connection.closed
        return MAKES_WINDOWS_UNSEEN or any(window.is_agents for window in await self.windows())

    async def hide(self, tab_id: str) -> bool:
        browser = (await self._connected()).browser
        home, selected = await asyncio.gather(window_of(browser, tab_id), self._selected())
        if home is None:
            return False
        shown, window = selected.get(home), self._window
        placeholder = window.placeholder_in(home) if window else None
        if placeholder and shown and is_placeholder(shown):
            self._before[tab_id] = Arrangement(home, placeholder, minimize=True)
            return True
        ours = window is not None and await window.owns(browser, home)
        if shown is None:
            # Before Chrome 150 the browser does not say which tab is selected.
            self._before[tab_id] = Arrangement(home, placeholder if ours else None, ours)
            return bool(placeholder) and await self.is_minimized(tab_id)
        in_front = await self._page_of(shown)
        self._before[tab_id] = Arrangement(home, in_front, ours)
        if in_front != tab_id:
            return in_front is not None
        if not (window and ours and (cover := await window.select_placeholder(browser, home))):
            return False
        if await has_focus(browser, cover):
            # The user is watching, so the window has nowhere to rise to.
            await browser.send("Target.activateTarget", {"targetId": tab_id})
            self._before[tab_id] = Arrangement(home, None, minimize=False)
        else:
            self._before[tab_id] = Arrangement(home, cover, minimize=True)
        return True

    def expecting(self, tab_id: str) -> AbstractContextManager[None]:
        before = self._before.pop(tab_id, None)
        if before is None or self._new_windows is None:
            return nullcontext()
        return self._new_windows.expecting(tab_id, before)

    async def attach(self, tab_id: str) -> TabSession:
        connection = await self._connected()
        try:
            session = await connection.attach(tab_id)
        except CommandFailed:
            await self.tab(tab_id)
            raise
        tab = TabSession(session, tab_id)
        self.downloads.follow_session(tab_id, tab)
        return tab

    async def aclose(self) -> None:
        if self._connection:
            with suppress(ToolError, TimeoutError):
                async with asyncio.timeout(_TIDYING_SECONDS):
                    if self._window:
                        await self._window.close_if_empty(self._connection.browser)
            await self._connection.aclose()
        await self._source.aclose()

    async def _connected(self) -> Connection:
        async with self._connecting:
            if self._connection and self._connection.closed:
                await self._connection.aclose()
                self._connection = None
            if self._connection is None:
                self._connection = await self._source.connect()
                if self._window:
                    browser = self._connection.browser
                    self._new_windows = NewWindows(browser, self._window, Clock(), self._put_back)
                    browser.begin("Target.setDiscoverTargets", _DISCOVER)
            self.downloads.connected(self._connection.browser)
            return self._connection

    def _put_back(self) -> None:
        if self.observer:
            self.observer.put_back()

    async def _selected(self) -> dict[str, Json]:
        """The selected tab target of each window."""
        tabs = [tab for tab in await self._targets("tab") if _place(tab).get("tabActive")]
        browser = (await self._connected()).browser
        homes = await asyncio.gather(*(window_of(browser, tab["targetId"]) for tab in tabs))
        return {home: tab for home, tab in zip(homes, tabs, strict=True) if home}

    async def _ask(self, method: str, params: Json) -> Json:
        """For a command that changes nothing, and so may be sent again on a new connection."""

        async def attempt() -> Json:
            return await (await self._connected()).browser.send(method, params)

        return await again_if_disconnected(attempt)

    async def _targets(self, kind: str) -> list[Json]:
        found = (await self._ask("Target.getTargets", {"filter": [{"type": kind}]}))["targetInfos"]
        return in_tabs(found)

    async def _homes(self, strip: list[Json], pages: list[Json]) -> list[str | None]:
        """Each page's window. Tabs at a position that only one window has need one question."""
        positions = [_place(tab).get("tabStripIndex") for tab in strip]
        shared = {None} | {position for position, n in Counter(positions).items() if n > 1}
        together = {tab["url"] for tab in strip} - {
            tab["url"] for tab, position in zip(strip, positions, strict=True) if position in shared
        }
        first = next((page["targetId"] for page in pages if page["url"] in together), "")
        asked = [first if page["url"] in together else page["targetId"] for page in pages]
        browser, distinct = (await self._connected()).browser, list(set(asked))
        answers = await asyncio.gather(*(window_of(browser, each) for each in distinct))
        homes = dict(zip(distinct, answers, strict=True))
        if first and homes[first] is None:  # It has just closed, and cannot speak for the rest.
            return await self._homes([], pages)
        return [homes[each] for each in asked]

    async def _places(self, strip: list[Json], pages: list[Json]) -> dict[str, Json]:
        """Each page's place in its tab strip, which only the tab target that holds it knows.

        Telling pages at one address apart costs an attachment. That is spent on selected and
        pinned tabs, and the rest may be listed in each other's places.
        """
        at: dict[str, list[str]] = {}
        for page in pages:
            at.setdefault(page["url"], []).append(page["targetId"])
        unclear = [
            tab
            for tab in strip
            if (_place(tab).get("tabActive") or _place(tab).get("tabPinned"))
            and len(at.get(tab["url"], [])) != 1
        ]
        ids = await asyncio.gather(*map(self._page_of, unclear))
        places = {page: _place(tab) for page, tab in zip(ids, unclear, strict=True) if page}
        left = {url: iter(sorted(set(alike) - set(places))) for url, alike in at.items()}
        for tab in sorted(strip, key=lambda tab: _place(tab).get("tabStripIndex", 0)):
            if tab not in unclear and (page_id := next(left.get(tab["url"], iter(())), None)):
                places[page_id] = _place(tab)
        return places

    async def _page_of(self, tab: Json) -> str | None:
        """The browser answers all of this itself, so a frozen page cannot stall it."""
        connection = await self._connected()
        found: list[Json] = []
        with suppress(CommandFailed, Disconnected):
            async with visit(connection.browser, tab["targetId"]) as session:
                session.on("Target.attachedToTarget", lambda e: found.append(e["targetInfo"]))
                await session.send(
                    "Target.setAutoAttach",
                    {"autoAttach": True, "waitForDebuggerOnStart": False, "flatten": True},
                )
        return next((page["targetId"] for page in in_tabs(found)), None)

    def _tab(self, info: Json) -> Tab:
        location = "pinned" if info["targetId"] in self._pinned else "unpinned"
        return Tab(info["targetId"], info["title"], info["url"], location)


def _place(tab: Json) -> Json:
    """Empty before Chrome 150."""
    place: Json = tab.get("embedderData", {})
    return place

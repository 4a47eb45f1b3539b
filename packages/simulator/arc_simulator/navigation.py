"""How a tab gains, changes and loses its page."""

import asyncio
import contextlib
from collections.abc import Callable, Set

from arc_simulator.chromium import ProtocolError
from arc_simulator.engine import Engine
from arc_simulator.model import Tab, is_internal
from arc_simulator.page import Page
from arc_simulator.tasks import Tasks, until

LATE_LOADING_SECONDS = 0.3


class Navigator:
    def __init__(self, engine: Engine, tasks: Tasks, quirks: Set[str]) -> None:
        self._engine = engine
        self._tasks = tasks
        self._quirks = quirks

    def go(
        self, tab: Tab, url: str, *, shown: str | None = None, held: Callable[[], bool] = bool
    ) -> None:
        """Start a navigation. Until it commits, the tab's address reads `shown`, or else `url`.

        It makes no progress for as long as `held` says so.
        """
        if is_internal(url):
            self.unload(tab)
            tab.url, tab.title = url, url.partition("://")[2].capitalize()
        else:
            self._begin(tab, url, url if shown is None else shown, held)

    def reload(self, tab: Tab) -> None:
        if tab.page:
            self._begin(tab, None, None)
        else:
            self.wake(tab)

    def wake(self, tab: Tab) -> None:
        if not tab.page and tab.pending_url is None:
            self.go(tab, tab.url)

    def unload(self, tab: Tab) -> None:
        if page := tab.page:
            tab.url, tab.title, tab.page = page.url or tab.url, page.title, None
            self._engine.close(page)
        self._supersede(tab)

    async def stop(self, tab: Tab) -> None:
        self._supersede(tab)
        if page := tab.page:
            # Chromium refuses the command in the instant between two documents.
            while not page.closed:
                with contextlib.suppress(ProtocolError):
                    await page.send("Page.stopLoading")
                    break
                await asyncio.sleep(0.01)
            page.loading = False

    async def step(self, tab: Tab, offset: int) -> None:
        """Go back or forward in the tab's history."""
        if page := tab.page:
            with contextlib.suppress(ProtocolError):
                history = await page.send("Page.getNavigationHistory")
                index = history["currentIndex"] + offset
                if 0 <= index < len(history["entries"]):
                    entry = history["entries"][index]["id"]
                    await page.send("Page.navigateToHistoryEntry", entryId=entry)

    def _supersede(self, tab: Tab) -> None:
        tab.navigations += 1
        tab.pending_url, tab.starting = None, False

    def _begin(
        self, tab: Tab, url: str | None, shown: str | None, held: Callable[[], bool] = bool
    ) -> None:
        self._supersede(tab)
        late = "late-loading" in self._quirks
        tab.pending_url, tab.starting = shown, not late
        self._tasks.start(self._navigate(tab, url, tab.navigations, held, late=late))

    async def _navigate(
        self, tab: Tab, url: str | None, number: int, held: Callable[[], bool], *, late: bool
    ) -> None:
        if late:
            await asyncio.sleep(LATE_LOADING_SECONDS)
        if tab.navigations != number:
            return
        tab.starting = True
        await until(lambda: not held() or tab.navigations != number)
        try:
            if tab.navigations != number:
                return
            if url is None:
                if tab.page:
                    await tab.page.send("Page.reload")
            elif tab.page:
                await tab.page.send("Page.navigate", url=url)
            else:
                await self._open(tab, url, number)
        finally:
            if tab.navigations == number:
                tab.pending_url, tab.starting = None, False

    async def _open(self, tab: Tab, url: str, number: int) -> None:
        def adopt(page: Page) -> None:
            if tab.navigations == number:
                tab.page = page
            else:
                self._engine.close(page)

        tab.url = url
        await asyncio.wait([self._engine.open(url, adopt)])
        if page := tab.page:
            await until(lambda: page.committed or page.closed or not page.loading)

"""The page in each tab that is in use: its driver, its loading, and calls of page_js."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from arc_server.browsers.driver import Device, LoadProgress
from arc_server.browsers.errors import (
    TabCrashed,
    TabInternal,
    TabLoading,
    TabNotFound,
    Unsupported,
)
from arc_server.browsers.firefox.connection import CLOSED, Bidi, BidiError
from arc_server.browsers.firefox.downloads import BidiDownloads
from arc_server.browsers.firefox.driver import BidiDriver
from arc_server.browsers.firefox.tab import BidiTab
from arc_server.browsers.page_script import PING, PageCall, PageReply
from arc_server.browsers.retries import again_if_disconnected

_STOPPING_SECONDS = 2.0
_UNUSED_SECONDS = 300.0
"""After which a tab of the user's is no longer listened to."""


class BidiPages:
    """Subscribes to a tab's events at its first use, and to no other tab's."""

    def __init__(self, connected: Callable[[], Awaitable[Bidi]], *, throttled: bool) -> None:
        self.in_use: dict[str, BidiDriver] = {}
        self.downloads = BidiDownloads()
        self._connected = connected
        self._throttled = throttled
        self._own: set[str] = set()
        self._leaving: dict[str, asyncio.TimerHandle] = {}
        self._attaching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def note_own(self, tab_id: str) -> None:
        self._own.add(tab_id)

    async def driver(self, tab_id: str) -> BidiDriver:
        async with self._attaching.setdefault(tab_id, asyncio.Lock()):
            driver = self.in_use.get(tab_id) or await self._attach(tab_id)
        if tab_id in self._own:
            driver.run_start_scripts()
            driver.keep_drawing()
        else:
            self._leave_later(driver)
        if not all(each.done() for each in driver.state.set_up):
            await driver.catch_up()
        return driver

    async def navigate(self, tab_id: str, url: str) -> None:
        try:
            await self._load(tab_id, "browsingContext.navigate", {"url": url})
        except BidiError as refusal:
            if not refusal.is_unsupported:
                raise
            raise Unsupported("Firefox lets no agent open that address.") from None

    async def reload(self, tab_id: str) -> None:
        tab = (await self.driver(tab_id)).state
        try:
            if (top := tab.contexts[tab_id]).url not in top.addresses:
                await tab.help("viewport", tab_id)
            await self._load(tab_id, "browsingContext.reload", {})
        except TabCrashed as crash:
            if not top.addresses:
                crash.remedy = "Firefox does not say what it showed. Load the page with open_url."
                raise
            # Firefox would reload the blank page that it has put in its place.
            await self.navigate(tab_id, top.addresses[0])
        except BidiError as refusal:
            raise TabInternal(top.url) if refusal.is_unsupported else refusal from None

    async def stop(self, tab_id: str) -> None:
        tab = (await self.driver(tab_id)).state
        await tab.help("stop", tab_id)
        await tab.until(lambda: not tab.loading.uncommitted, _STOPPING_SECONDS)
        tab.set_loading(LoadProgress())

    async def is_loading(self, tab_id: str) -> bool:
        """No event tells of a load that began before we attached, or that the page has stopped."""
        tab = (await self.driver(tab_id)).state
        if tab.dialog or tab.loading.uncommitted or (tab.documents and not tab.loading.fetching):
            return tab.loading.fetching
        try:
            ready = (await self.run(tab_id, replace(PING, patience=0))).ready
        except (TabCrashed, TabInternal, TabLoading) as unreachable:
            return isinstance(unreachable, TabLoading)
        return ready != "complete" or tab.loading.uncommitted

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        return await again_if_disconnected(lambda: self._run(tab_id, call), acts=call.acts)

    async def _run(self, tab_id: str, call: PageCall) -> PageReply:
        driver = await self.driver(tab_id)
        tab = driver.state

        def arriving() -> bool:
            return tab.loading.uncommitted or tab.loading.parsing

        await tab.until(lambda: bool(tab.dialog) or not arriving(), call.patience)
        tab.check()
        if tab.loading.uncommitted and not tab.closed:
            raise TabLoading
        before = tab.loading
        reply = await driver.main_frame.run(call)
        if reply.ready == "complete" and tab.loading is before and before.fetching:
            tab.set_loading(LoadProgress())
        return reply

    async def _load(self, tab_id: str, method: str, params: dict[str, str]) -> None:
        driver = await self.driver(tab_id)
        # As in Chromium, leaving dismisses a dialog. Here it would hold the navigation up.
        if (dialog := driver.state.dialog) and dialog.type != "beforeunload":
            with suppress(BidiError):
                await driver.answer_dialog("", accept=False)
        await driver.state.start_loading(method, params)

    async def _attach(self, tab_id: str) -> BidiDriver:
        tab = BidiTab(await self._connected(), tab_id)
        try:
            await tab.attach()
        except BidiError:
            raise TabNotFound(tab_id) from None
        self.in_use[tab_id] = driver = BidiDriver(tab, throttled=self._throttled)
        self.downloads.follow_tab(tab)
        tab.listen(lambda event, _: self._forget(tab_id) if event == CLOSED else None)
        return driver

    def _leave_later(self, driver: BidiDriver) -> None:
        tab = driver.state

        def leave() -> None:
            if tab.dialog or tab.downloading or driver.emulation.device != Device():
                self._leave_later(driver)
            elif tab.id not in self._own:
                tab.detach()

        if earlier := self._leaving.get(tab.id):
            earlier.cancel()
        self._leaving[tab.id] = asyncio.get_running_loop().call_later(_UNUSED_SECONDS, leave)

    def _forget(self, tab_id: str) -> None:
        if leaving := self._leaving.pop(tab_id, None):
            leaving.cancel()
        self.in_use.pop(tab_id, None)
        self._own.discard(tab_id)

"""Drivers for the tabs of Arc and Dia, through their optional DevTools port."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from arc_server.browsers.apple.mapping import MARKING, map_tab
from arc_server.browsers.apple.port import DebugPort, TabNotOnPort, TargetFrozen
from arc_server.browsers.apple.routes import Routes
from arc_server.browsers.base import Browser, DevToolsInfo, Drivers
from arc_server.browsers.cdp.downloads import CdpDownloads
from arc_server.browsers.cdp.driver import CdpDriver
from arc_server.browsers.cdp.session import CLOSED
from arc_server.browsers.driver import TabDriver
from arc_server.browsers.errors import (
    CommandFailed,
    CommandTimedOut,
    DevToolsUnavailable,
    DialogOpen,
    DialogOpened,
    Disconnected,
    NoAnswer,
)
from arc_server.browsers.page_script import PING, PageCall, PageFault, PageReply, Runner, Send
from arc_server.browsers.retries import again_if_disconnected
from arc_server.clock import Clock

_CUT_SHORT = "The page opened a dialog, which has been answered since. The call may have run."
_FAILURE_KEPT_SECONDS = 10.0
_ENABLING_SECONDS = 3.0


class PortDrivers(Drivers):
    """A mapping holds as long as its session: a tab that sleeps or closes loses its target."""

    enabled = True

    def __init__(
        self,
        port: DebugPort,
        browser: Browser,
        execute: Runner,
        clock: Clock,
        *,
        expected: bool,
        routes: Routes,
        download_paths: bool,
    ) -> None:
        """`execute` runs a call by Apple Events. `expected`: the user has configured the port."""
        self._port = port
        self._browser = browser
        self._execute = execute
        self._clock = clock
        self._expected = expected
        # Not aside: nobody is known to have made a profile on Arc, and making a target crashes it.
        self.downloads = self._downloads = CdpDownloads("directly" if download_paths else "never")
        self._routes = routes
        self._mapped: dict[str, CdpDriver] = {}
        self._mapping: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._failed_at: dict[str | None, float] = {}
        """By tab. None stands for the port itself, whose failure holds for every tab."""

    async def info(self) -> DevToolsInfo:
        version = await self._port.ask("Browser.getVersion")
        self._failed_at.clear()
        pages = await self._port.pages()
        product, protocol = version["product"], version["protocolVersion"]
        return DevToolsInfo(product, protocol, len(pages), len(self._mapped))

    async def require(self, tab_id: str, send: Send) -> TabDriver:
        return await again_if_disconnected(lambda: self._map(tab_id, send))

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        """`execute`. Where the tab has a driver, a dialog ends the call and does not hang it."""
        driver, own = self._mapped.get(tab_id), self._routes.is_own(tab_id)
        # A ping has passed no guardrail, and a mark is a step of finding the driver.
        if driver is None and (call.acts or (own and call.op not in (PING.op, MARKING))):
            # Only a session that was there before a dialog opened can see it and answer it.
            with suppress(PageFault):
                driver = await self.at_hand(tab_id, self._sender(tab_id, call))
        if driver is None:
            return await self._execute(tab_id, call)
        if own:
            driver.keep_drawing()
        session = driver.state
        # Just after real input has started a load, the browser may not yet call the tab loading.
        began = self._clock.now()
        await session.until(
            lambda: bool(session.dialog) or not session.loading.uncommitted, call.patience
        )
        call = replace(call, patience=max(0, call.patience - (self._clock.now() - began)))
        if session.dialog:
            raise DialogOpen(session.dialog)
        running = self._execute(tab_id, call)
        try:
            reply = await session.unless(lambda: bool(session.dialog), running)
        except NoAnswer:
            timed_out = self._clock.now() - began >= call.timeout
            if call.script and timed_out and not session.loading.uncommitted:
                # Or an endless loop would hold the tab for good.
                session.begin("Runtime.terminateExecution")
            raise
        if reply is None:
            raise DialogOpened(session.dialog) if session.dialog else NoAnswer(_CUT_SHORT)
        return reply

    async def lend_gesture(self, tab_id: str) -> bool:
        """The browser selects each new tab, so the one that an agent works in is often selected."""
        if driver := self._mapped.get(tab_id):
            gesture = {"expression": "0", "userGesture": True}
            with suppress(CommandFailed, CommandTimedOut, Disconnected):
                await driver.state.ask("Runtime.evaluate", gesture, timeout=_ENABLING_SECONDS)
                return True
        return False

    async def is_out_of_sight(self, tab_id: str) -> bool:
        return await self._routes.is_unselected(tab_id)

    async def aclose(self) -> None:
        await self._port.aclose()

    def _sender(self, tab_id: str, approved: PageCall) -> Send:
        """Sends under the same guardrails as the call that is about to be made."""

        async def send(call: PageCall) -> PageReply:
            guarded = replace(approved, op=call.op, args=call.args, acts=False, script=None)
            reply = await self._execute(tab_id, guarded)
            if reply.fault:
                raise PageFault(reply.fault)
            return reply

        return send

    def attached(self, tab_id: str) -> CdpDriver | None:
        return self._mapped.get(tab_id)

    async def opener_of(self, tab_id: str) -> str | None:
        tabs = {driver.state.target_id: each for each, driver in self._mapped.items()}
        pages = await self._port.pages() if tab_id in self._mapped else []
        opened = (page for page in pages if tabs.get(page["targetId"]) == tab_id)
        return next((tabs.get(page.get("openerId", "")) for page in opened), None)

    async def at_hand(self, tab_id: str, send: Send) -> CdpDriver | None:
        return await self.find(tab_id, send) if self._expected or self._port.has_answered else None

    async def find(self, tab_id: str, send: Send) -> CdpDriver | None:
        if tab_id not in self._mapped and not self._failed_lately(tab_id):
            try:
                await self._port.browser(quietly=True)
                await self._map(tab_id, send)
            except (TabNotOnPort, TargetFrozen):
                self._failed_at[tab_id] = self._clock.now()
            except (DevToolsUnavailable, Disconnected, CommandTimedOut, CommandFailed):
                self._failed_at[None] = self._clock.now()
        return self._mapped.get(tab_id)

    def _failed_lately(self, tab_id: str | None) -> bool:
        since = self._clock.now() - _FAILURE_KEPT_SECONDS
        self._failed_at = {key: at for key, at in self._failed_at.items() if at > since}
        return None in self._failed_at or tab_id in self._failed_at

    async def _map(self, tab_id: str, send: Send) -> CdpDriver:
        async def address() -> str:
            return (await self._browser.tab(tab_id)).url

        async with self._mapping.setdefault(tab_id, asyncio.Lock()):
            if driver := self._mapped.get(tab_id):
                return driver
            taken = {driver.state.target_id for driver in self._mapped.values()}
            session = await map_tab(self._port, self._clock, send, address, taken)
            # Only now is it certain that the browser on the port is this one.
            self._downloads.connected(await self._port.browser())
            await session.until(session.enabled.done, _ENABLING_SECONDS)
            if session.closed:
                raise Disconnected("The connection to the browser was lost.", sent=False)
            driver = self._mapped[tab_id] = CdpDriver(session)
            self._downloads.follow_session(tab_id, session)
            if self._routes.is_own(tab_id):
                driver.run_start_scripts()
                driver.keep_drawing()
            session.on(CLOSED, lambda _: self._mapped.pop(tab_id, None))
            if self._routes.is_own(tab_id):
                # Or the next Apple Event could reach the page before the start scripts do.
                await driver.catch_up()
            return driver

"""Where a tab's DevTools session comes from: the back end itself, or the optional port."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable
from weakref import WeakValueDictionary

from arc_server.browser import Browser, BrowserUnavailable, NoAnswer, PageCall, PageReply
from arc_server.clock import Clock
from arc_server.devtools.session import CLOSED, CommandFailed, CommandTimedOut, Disconnected
from arc_server.devtools.tab import DialogOpen, DialogOpened, TabSession
from arc_server.engine.errors import DevToolsUnavailable, TabNotOnPort, TargetFrozen
from arc_server.engine.mapping import Send, map_tab
from arc_server.engine.port import DebugPort
from arc_server.engine.racing import unless
from arc_server.page.page import Page, PageFault

_PROTOCOL = "1.3"
_CUT_SHORT = "The page opened a dialog, which has been answered since. The call may have run."
_FAILURE_KEPT_SECONDS = 10.0
_ENABLING_SECONDS = 3.0


@dataclass(frozen=True)
class Reached:
    browser: str
    protocol_version: str
    target_count: int


class Source(Protocol):
    async def reach(self) -> Reached: ...

    async def session(self, page: Page) -> TabSession: ...

    async def session_if_any(self, page: Page) -> TabSession | None:
        """For a tool that can do without. It never makes the browser ask the user."""

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        """`Browser.run`, which a dialog cannot hang."""

    async def aclose(self) -> None: ...


@runtime_checkable
class HoldsSessions(Browser, Protocol):
    async def session(self, tab_id: str) -> TabSession: ...


class OwnSessions:
    def __init__(self, browser: HoldsSessions) -> None:
        self._browser = browser

    async def reach(self) -> Reached:
        status = await self._browser.status()
        if status.error:
            raise BrowserUnavailable(status.error)
        tabs = sum(len(window.tabs) for window in await self._browser.windows())
        return Reached(status.version or status.name, _PROTOCOL, tabs)

    async def session(self, page: Page) -> TabSession:
        return await self._browser.session(page.id)

    async def session_if_any(self, page: Page) -> TabSession | None:
        return await self.session(page)

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        return await self._browser.run(tab_id, call)

    async def aclose(self) -> None:
        """The sessions are the back end's to close."""


class PortSessions:
    """A mapping holds as long as its session: a tab that sleeps or closes loses its target."""

    def __init__(self, port: DebugPort, browser: Browser, clock: Clock, *, expected: bool) -> None:
        """`expected` says that the user has configured the port, so that it is worth trying."""
        self._port = port
        self._browser = browser
        self._clock = clock
        self._expected = expected
        self._mapped: dict[str, TabSession] = {}
        self._mapping: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._failed_at: dict[str | None, float] = {}
        """By tab. None stands for the port itself, whose failure holds for every tab."""

    async def reach(self) -> Reached:
        version = await self._port.ask("Browser.getVersion")
        self._failed_at.clear()
        pages = await self._port.pages()
        return Reached(version["product"], version["protocolVersion"], len(pages))

    async def session(self, page: Page) -> TabSession:
        with suppress(Disconnected):
            return await self._session(page.id, page.send)
        return await self._session(page.id, page.send)

    async def session_if_any(self, page: Page) -> TabSession | None:
        return await self._quietly(page.id, page.send)

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        session = self._mapped.get(tab_id)
        if session is None and call.acts and (self._expected or self._port.has_answered):
            # Only a session that was there before a dialog opened can see it and answer it.
            with suppress(PageFault):
                session = await self._quietly(tab_id, self._sender(tab_id, call))
        if session is None:
            return await self._browser.run(tab_id, call)
        # Just after real input has started a load, the browser may not yet call the tab loading.
        began = self._clock.now()
        await session.until(
            lambda: bool(session.dialog) or not session.loading.uncommitted, call.patience
        )
        call = replace(call, patience=max(0, call.patience - (self._clock.now() - began)))
        if session.dialog:
            raise DialogOpen(session.dialog)
        running = self._browser.run(tab_id, call)
        try:
            reply = await unless(session, lambda: bool(session.dialog), running)
        except NoAnswer:
            timed_out = self._clock.now() - began >= call.timeout
            if call.script and timed_out and not session.loading.uncommitted:
                # Or an endless loop would hold the tab for good.
                session.begin("Runtime.terminateExecution")
            raise
        if reply is None:
            raise DialogOpened(session.dialog) if session.dialog else NoAnswer(_CUT_SHORT)
        return reply

    async def aclose(self) -> None:
        await self._port.aclose()

    def _sender(self, tab_id: str, approved: PageCall) -> Send:
        """Sends under the same guardrails as the call that is about to be made."""

        async def send(call: PageCall) -> PageReply:
            guarded = replace(approved, op=call.op, args=call.args, acts=False, script=None)
            reply = await self._browser.run(tab_id, guarded)
            if reply.fault:
                raise PageFault(reply.fault)
            return reply

        return send

    async def _quietly(self, tab_id: str, send: Send) -> TabSession | None:
        if tab_id not in self._mapped and not self._failed_lately(tab_id):
            try:
                await self._port.browser(quietly=True)
                await self._session(tab_id, send)
            except (TabNotOnPort, TargetFrozen):
                self._failed_at[tab_id] = self._clock.now()
            except (DevToolsUnavailable, Disconnected, CommandTimedOut, CommandFailed):
                self._failed_at[None] = self._clock.now()
        return self._mapped.get(tab_id)

    def _failed_lately(self, tab_id: str) -> bool:
        since = self._clock.now() - _FAILURE_KEPT_SECONDS
        self._failed_at = {key: at for key, at in self._failed_at.items() if at > since}
        return None in self._failed_at or tab_id in self._failed_at

    async def _session(self, tab_id: str, send: Send) -> TabSession:
        async def address() -> str:
            return (await self._browser.tab(tab_id)).url

        async with self._mapping.setdefault(tab_id, asyncio.Lock()):
            if session := self._mapped.get(tab_id):
                return session
            await self._port.browser()
            taken = {session.target_id for session in self._mapped.values()}
            session = await map_tab(self._port, self._clock, send, address, taken)
            await session.until(session.enabled.done, _ENABLING_SECONDS)
            if session.closed:
                raise Disconnected("The connection to the browser was lost.", sent=False)
            self._mapped[tab_id] = session
            session.on(CLOSED, lambda _: self._mapped.pop(tab_id, None))
            return session

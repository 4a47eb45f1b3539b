"""The service that gives a tool a DevTools session for its tab, whatever the back end."""

from dataclasses import dataclass

from arc_server.browser import Browser, PageCall, PageReply
from arc_server.clock import Clock
from arc_server.devtools.frames import Doors
from arc_server.devtools.session import CLOSED, Disconnected
from arc_server.devtools.tab import TabSession
from arc_server.engine.attached import Attached, Presence
from arc_server.engine.capture import Capture
from arc_server.engine.errors import EngineOff
from arc_server.engine.port import DebugPort
from arc_server.engine.settings import EngineSettings
from arc_server.engine.sources import HoldsSessions, OwnSessions, PortSessions, Reached, Source
from arc_server.guardrails.policy import Guardrails
from arc_server.page.page import Page
from arc_server.scripted_app import Launch
from arc_server.settings import ServerSettings


@dataclass
class _Kept:
    capture: Capture | None = None


@dataclass(frozen=True)
class Captured:
    tab: Attached
    capture: Capture
    just_begun: bool


class Engine:
    """Touches nothing until a tool asks for a tab."""

    def __init__(
        self, server: ServerSettings, browser: Browser, guardrails: Guardrails, clock: Clock
    ) -> None:
        self.settings = settings = EngineSettings.load()
        self.uses_port = not isinstance(browser, HoldsSessions)
        self._browser = browser
        self._guardrails = guardrails
        self._presences: dict[str, Presence] = {}
        self._source: Source | None = None
        if isinstance(browser, HoldsSessions):
            self._source = None if settings.turned_off else OwnSessions(browser)
        elif settings.port and (launch := Launch.configured(server)):
            expected = bool(settings.cdp or settings.cdp_port)
            port = DebugPort(settings.port, launch)
            self._source = PortSessions(port, browser, clock, expected=expected)

    @property
    def enabled(self) -> bool:
        return self._source is not None

    @property
    def attached_tabs(self) -> int:
        return len(self._presences)

    async def reach(self) -> Reached:
        return await self._required().reach()

    async def if_available(self, page: Page) -> Attached | None:
        """The tab, with focus emulation on, if there is DevTools for it. Captures nothing."""
        session = await self._source.session_if_any(page) if self._source else None
        if session is None:
            return None
        presence = await self._presence(page, session)
        tab = Attached(page, presence)
        if presence.wake():
            await tab.catch_up()
        return tab

    async def doors(self, page: Page, acts: bool) -> Doors | None:
        """The way into the tab's frames. A read leaves the page believing what it did."""
        session = await self._source.session_if_any(page) if self._source else None
        if session is None:
            return None
        if acts:
            await self.if_available(page)
        return (await self._presence(page, session)).doors

    async def attach(self, page: Page) -> Attached:
        """The tab, ready for input or a picture. Raises if there is no DevTools, or a dialog."""
        tab = (await self.captured(page)).tab
        await tab.ready()
        return tab

    async def captured(self, page: Page) -> Captured:
        """The tab and what has been heard from it, even while it is blocked."""
        try:
            return await self._captured(page)
        except Disconnected:
            return await self._captured(page)

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        """`Browser.run`. Where there is a session, a dialog ends the call and does not hang it."""
        return await (self._source or self._browser).run(tab_id, call)

    async def aclose(self) -> None:
        if self._source:
            await self._source.aclose()

    async def _captured(self, page: Page) -> Captured:
        session = await self._required().session(page)
        presence = await self._presence(page, session)
        kept, keeps_bodies = page.remembered(_Kept), bool(self.settings.body_origins)
        kept.capture = kept.capture or Capture(self._guardrails.may_read, keeps_bodies=keeps_bodies)
        tab, just_begun = Attached(page, presence), kept.capture.follow(session)
        if presence.wake() or just_begun:
            await tab.catch_up()
        return Captured(tab, kept.capture, just_begun)

    async def _presence(self, page: Page, session: TabSession) -> Presence:
        def ended(_: object) -> None:
            if self._presences.get(page.id) is presence:
                del self._presences[page.id]
            presence.release()

        if page.id not in self._presences and page.tab is None:
            await page.refresh()
        if session.closed:
            raise Disconnected("The debugger was detached from the tab.", sent=False)
        if page.id not in self._presences:
            presence = Presence(session, page.tab.location if page.tab else "unpinned")
            self._presences[page.id] = presence
            session.on(CLOSED, ended)
        return self._presences[page.id]

    def _required(self) -> Source:
        if self._source:
            return self._source
        if self.settings.turned_off:
            raise EngineOff("ARC_MCP_CDP turns the DevTools tools off.")
        raise EngineOff("ARC_MCP_CDP_PORT is not a port number from 1 to 65535.")

"""`Browser` on the DevTools protocol, over any `Link`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from arc_core.errors import ToolError
from arc_core.tabs import Space, Tab, Window, tab_ids
from arc_server.browsers.base import (
    AgentWindows,
    Browser,
    BrowserStatus,
    Capability,
    DevToolsInfo,
    Drivers,
    FocusKeeper,
    FocusReport,
    Opened,
    OpenRequest,
    Placed,
)
from arc_server.browsers.chromium.focus import ChromiumFocus
from arc_server.browsers.chromium.link import CreatedTab, Link
from arc_server.browsers.chromium.pages import AttachedTabs, forget_the_blank_page
from arc_server.browsers.driver import TabDriver
from arc_server.browsers.errors import (
    BrowserUnavailable,
    CommandFailed,
    DialogOpened,
    NoAnswer,
    TabNotFound,
    Unsupported,
)
from arc_server.browsers.page_script import PageCall, PageReply, Send
from arc_server.calls.results import Result
from arc_server.clock import Clock, uninterrupted
from arc_server.config import Config
from arc_server.sharing.idle_gate import IdleGate, idle_on_this_desktop

_PROTOCOL = "1.3"
_CLOSING_SECONDS = 10.0
_REFUSAL_SECONDS = 15.0


class ChromiumDrivers(Drivers):
    enabled = True
    uses_port = False

    def __init__(
        self, browser: Browser, attached: AttachedTabs, link: Link, *, headless: bool
    ) -> None:
        self._headless = headless
        self._browser = browser
        self._link = link
        self._attached = attached

    async def info(self) -> DevToolsInfo:
        status = await self._browser.status()
        if status.error:
            raise BrowserUnavailable(status.error)
        tabs = len(tab_ids(await self._browser.windows()))
        return DevToolsInfo(status.version or status.name, _PROTOCOL, tabs, len(self._attached))

    async def require(self, tab_id: str, send: Send) -> TabDriver:
        return await self._attached.driver(tab_id)

    def attached(self, tab_id: str) -> TabDriver | None:
        return self._attached.attached(tab_id)

    async def opener_of(self, tab_id: str) -> str | None:
        return await self._link.opener_of(tab_id)

    async def is_out_of_sight(self, tab_id: str) -> bool:
        return self._headless or await self._link.hide(tab_id)


class ChromiumBrowser:
    """Manages tabs and windows through the link, and leaves what is in a tab to `AttachedTabs`."""

    capabilities: frozenset[Capability] = frozenset({Capability.BACKGROUND_TABS})

    def __init__(
        self, link: Link, clock: Clock, config: Config | None = None, *, headless: bool = False
    ) -> None:
        config = config or Config.model_construct()
        self.name = link.name
        self.window_mode = link.window_mode
        self.gate = IdleGate(None if headless else idle_on_this_desktop, config, clock)
        self._focus = ChromiumFocus(link, self.gate)
        self.focus = FocusKeeper() if headless else self._focus
        self._link = link
        self._clock = clock
        self._pages = AttachedTabs(link)
        off = config.why_no_devtools(needs_port=False)
        self.drivers = (
            Drivers(off) if off else ChromiumDrivers(self, self._pages, link, headless=headless)
        )
        self.drivers.downloads = link.downloads

    async def status(self) -> BrowserStatus:
        absent = BrowserStatus(name=self.name, running=False, version=None, frontmost=None)
        try:
            version = await self._link.version()
        except ToolError as error:
            return absent.model_copy(update={"error": str(error), "code": error.code})
        return absent.model_copy(update={"running": True, "version": version})

    async def agent_window_status(self) -> Result:
        mode = self._link.window_mode
        try:
            ours = [window.id for window in await self.windows() if window.is_agents]
        except ToolError as error:
            return AgentWindows(mode=mode, error=str(error))
        return AgentWindows(
            mode=mode,
            window_id=ours[0] if ours else None,
            exists=bool(ours),
            note="This browser has no spaces, no Little Arc and no placement on a display.",
        )

    async def windows(self) -> list[Window]:
        return await self._link.windows()

    async def tab(self, tab_id: str) -> Tab:
        return await self._link.tab(tab_id)

    async def tab_ids_beside(self, tab_id: str) -> list[str]:
        return await self._link.tab_ids()

    async def active_tab(self) -> Tab | None:
        return await self._link.active_tab()

    async def open_tab(self, request: OpenRequest) -> Opened:
        request.require_plain_tab()
        await self._focus.note_application()
        # Blank at first, so that we are attached before the page can open a dialog.
        creating = asyncio.create_task(self._link.create(request.url))
        try:
            new = await asyncio.shield(creating)
            session = await self._pages.attach(new.id)
            self.note_own(new.id)
            await session.until(session.enabled.done, _REFUSAL_SECONDS)
            if request.before_load:
                await request.before_load(new.id)
            if new.shows != request.url:
                forget_the_blank_page(session, new.shows)
                if request.referrer:
                    await self._pages.follow_link(new.id, request.url, request.referrer)
                else:
                    await self.navigate(new.id, request.url)
            if request.activate:
                await self.select_tab(new.id, activate=True)
            elif new.window and new.window.created:
                await self._focus.return_application()
        except BaseException:
            await uninterrupted(self._discard(creating))
            raise
        place = "agent window" if new.window else "agent browser"
        tab = Tab(new.id, "", request.url, "unpinned")
        return Opened(tab, Placed(opened_in=place, agent_window=new.window))

    async def _discard(self, creating: Awaitable[CreatedTab]) -> None:
        """A call that fails or is cancelled leaves no tab that nobody owns."""
        with suppress(ToolError):
            await self._link.close((await creating).id)

    async def close_tab(self, tab_id: str) -> None:
        # Chromium 156 crashes, with all its windows, if a tab closes under a frame's dialog.
        if (dialog := self._pages.dialog(tab_id)) and dialog.type != "beforeunload":
            with suppress(ToolError):
                await (await self._pages.driver(tab_id)).answer_dialog("", accept=False)
        await self._link.close(tab_id)
        async for _ in self._clock.polls(_CLOSING_SECONDS):
            try:
                await self._link.tab(tab_id)
            except TabNotFound:
                self._pages.forget(tab_id)
                return
            dialog = self._pages.dialog(tab_id)
            if dialog and dialog.type == "beforeunload":
                raise DialogOpened(dialog)
        raise NoAnswer(
            "The tab was asked to close, and is still open.",
            remedy="Its page may be asking the user whether to leave.",
        )

    async def select_tab(self, tab_id: str, *, activate: bool) -> None:
        try:
            await self._link.select(tab_id, activate=activate)
        except CommandFailed:
            await self._link.tab(tab_id)  # Says so if the tab was closed meanwhile.
            raise

    @asynccontextmanager
    async def glimpse(self, tab_id: str, report: Callable[[Result], None]) -> AsyncIterator[None]:
        before = await self.active_tab()
        await self._focus.note_application()
        try:
            await self.select_tab(tab_id, activate=True)
        except TabNotFound:
            # Its window may have come up already.
            with suppress(ToolError):
                await self._link.put_away(tab_id)
            raise
        put_away = False
        try:
            yield
        finally:
            with suppress(ToolError):
                # Minimizing hands the focus back. Selecting would raise the browser again.
                put_away = await self._link.put_away(tab_id)
                if not put_away and before and before.id != tab_id:
                    await self.select_tab(before.id, activate=True)
            await self._focus.return_application()
        if put_away or self._focus.front_application:
            report(FocusReport(focus_restored=True))
        else:
            left = "This browser cannot put another application back in front."
            report(FocusReport(focus_restored=False, focus_restore_error=left))

    def note_own(self, tab_id: str) -> None:
        self._pages.note_own(tab_id)

    async def focus_space(self, space: Space) -> None:
        raise Unsupported("This browser has no spaces.", remedy="Use switch_to_tab.")

    async def navigate(self, tab_id: str, url: str) -> None:
        await self._pages.navigate(tab_id, url)

    async def reload(self, tab_id: str) -> None:
        await self._pages.reload(tab_id)

    async def stop(self, tab_id: str) -> None:
        await self._pages.stop(tab_id)

    async def is_loading(self, tab_id: str) -> bool:
        return await self._pages.is_loading(tab_id)

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        return await self._pages.run(tab_id, call)

    async def aclose(self) -> None:
        await self._focus.aclose()
        await self._link.aclose()

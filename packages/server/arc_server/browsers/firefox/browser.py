"""`Browser` on WebDriver BiDi. A tab's id is that of its browsing context."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.tabs import Space, Tab, Window, users_front
from arc_server.browsers.base import (
    AgentWindows,
    BrowserStatus,
    Capability,
    DevToolsInfo,
    Drivers,
    FocusKeeper,
    FocusReport,
    Opened,
    OpenRequest,
    Placed,
    WindowPlacement,
)
from arc_server.browsers.driver import TabDriver
from arc_server.browsers.errors import TabNotFound, Unsupported
from arc_server.browsers.firefox.agent_window import (
    FirefoxAgentWindow,
    set_window_state,
    top_contexts,
)
from arc_server.browsers.firefox.connection import Bidi, BidiError, Json
from arc_server.browsers.firefox.pages import BidiPages
from arc_server.browsers.firefox.scripts import CALL, helping, value_of
from arc_server.browsers.page_script import PageCall, PageReply, Send
from arc_server.browsers.retries import again_if_disconnected
from arc_server.calls.results import Result
from arc_server.clock import Clock, uninterrupted
from arc_server.config import Config
from arc_server.sharing.idle_gate import IdleGate, idle_on_this_desktop

_LABEL_SECONDS = 2.0
_TIDYING_SECONDS = 2.0


class SessionSource(Protocol):
    name: str

    async def connect(self) -> tuple[Bidi, Json]:
        """With the answer to `session.new`. Raises `BrowserUnavailable`."""

    async def aclose(self) -> None: ...


class FirefoxDrivers(Drivers):
    enabled = True
    uses_port = False

    def __init__(self, browser: "FirefoxBrowser", pages: BidiPages) -> None:
        self._browser = browser
        self._pages = pages
        self.downloads = pages.downloads

    async def info(self) -> DevToolsInfo:
        tabs = await self._browser.contexts()
        version = (await self._browser.status()).version or self._browser.name
        return DevToolsInfo(version, "WebDriver BiDi", len(tabs), len(self._pages.in_use))

    async def require(self, tab_id: str, send: Send) -> TabDriver:
        return await self._pages.driver(tab_id)

    def attached(self, tab_id: str) -> TabDriver | None:
        return self._pages.in_use.get(tab_id)

    async def opener_of(self, tab_id: str) -> str | None:
        (context,) = await self._browser.contexts(tab_id)
        opener: str | None = context["originalOpener"]
        held = self._pages.in_use.items()
        return next((tab for tab, driver in held if opener in driver.state.contexts), opener)

    async def is_out_of_sight(self, tab_id: str) -> bool:
        """Firefox's real input raises no window."""
        return True


class FirefoxFocus(FocusKeeper):
    def __init__(self, browser: "FirefoxBrowser") -> None:
        self._browser = browser

    async def is_unseen(self, tab_id: str | None) -> bool:
        """A tab opens in the background. Making the agent window waits for a pause by itself."""
        return tab_id is None or await self._browser.is_in_agent_window(tab_id)


class FirefoxBrowser:
    capabilities = frozenset({Capability.BACKGROUND_TABS})

    def __init__(
        self,
        source: SessionSource,
        config: Config,
        clock: Clock,
        window: FirefoxAgentWindow | None,
        *,
        own_browser: bool = False,
    ) -> None:
        """With no `window`, tabs open in the background of the window that is in front."""
        self.name = source.name
        self.window_mode = "own-browser" if own_browser else "dedicated" if window else "space"
        self.focus: FocusKeeper = FirefoxFocus(self)
        self.gate = IdleGate(
            None if own_browser and config.headless else idle_on_this_desktop, config, clock
        )
        self._source = source
        self._window = window
        self._session: tuple[Bidi, Json] | None = None
        self._connecting = asyncio.Lock()
        self._pages = BidiPages(self._connected, throttled=not own_browser)
        off = config.why_no_devtools(needs_port=False)
        self.drivers = Drivers(off) if off else FirefoxDrivers(self, self._pages)

    async def status(self) -> BrowserStatus:
        absent = BrowserStatus(name=self.name, running=False, version=None, frontmost=None)
        try:
            await self.contexts()
        except ToolError as error:
            return absent.model_copy(update={"error": str(error), "code": error.code})
        assert self._session
        version = "{browserName}/{browserVersion}".format_map(self._session[1]["capabilities"])
        return absent.model_copy(update={"running": True, "version": version.capitalize()})

    async def agent_window_status(self) -> Result:
        try:
            placeholder = self._placeholder(await self.contexts())
        except ToolError as error:
            return AgentWindows(mode=self.window_mode, error=str(error))
        return AgentWindows(
            mode=self.window_mode,
            window_id=placeholder.get("clientWindow"),
            exists=bool(placeholder),
            note="Firefox does not list restored tabs that have not been looked at yet.",
        )

    async def contexts(self, only: str | None = None) -> list[Json]:
        async def ask() -> list[Json]:
            return await top_contexts(await self._connected(), only)

        try:
            return await again_if_disconnected(ask)
        except BidiError:
            if only:
                raise TabNotFound(only) from None
            raise

    async def windows(self) -> list[Window]:
        contexts = await self.contexts()
        placeholder = self._placeholder(contexts)
        listed = [each for each in contexts if each is not placeholder]
        labelled = list(zip(listed, await asyncio.gather(*map(self._label, listed)), strict=True))
        frames = await (await self._connected()).send("browser.getClientWindows", {})
        windows = []
        for frame in sorted(frames["clientWindows"], key=lambda each: not each["active"]):
            home = frame["clientWindow"]
            tabs = [label for context, label in labelled if context["clientWindow"] == home]
            shown = next((tab.id for tab, shows in tabs if shows), None)
            is_agents = home == placeholder.get("clientWindow")
            windows.append(Window(home, tuple(tab for tab, _ in tabs), shown, is_agents))
        return windows

    async def tab(self, tab_id: str) -> Tab:
        return (await self._label(await self._context(tab_id)))[0]

    async def tab_ids_beside(self, tab_id: str) -> list[str]:
        return [each["context"] for each in await self.contexts()]

    async def active_tab(self) -> Tab | None:
        windows = [each for each in await self.windows() if each.active_tab_id]
        front = users_front(windows)
        if front is None or front.is_agents:
            return None
        return next(tab for tab in front.tabs if tab.id == front.active_tab_id)

    async def open_tab(self, request: OpenRequest) -> Opened:
        request.require_plain_tab()
        await self.contexts()  # Finds a dead connection with a command that is safe to repeat.
        bidi, where, placement = await self._connected(), {}, None
        if self._window:
            placeholder, created = await self._window.ensure(bidi, self.gate)
            where = {"referenceContext": placeholder["context"]}
            home = placeholder["clientWindow"]
            frames = (await bidi.send("browser.getClientWindows", {}))["clientWindows"]
            hidden = any(f["clientWindow"] == home and f["state"] == "minimized" for f in frames)
            where_now = "minimized" if hidden else "unplaced"
            placement = WindowPlacement(id=home, created=created, placement=where_now)
        # Blank at first, so that we hear of all that the page does.
        blank = {"type": "tab", "background": True, **where}
        creating = asyncio.create_task(bidi.send("browsingContext.create", blank))
        try:
            tab_id = (await asyncio.shield(creating))["context"]
            self.note_own(tab_id)
            if request.url != urls.BLANK:
                await self.navigate(tab_id, request.url)
            if request.activate:
                await self.select_tab(tab_id, activate=True)
        except BaseException:
            await uninterrupted(self._discard(creating))
            raise
        place = {"own-browser": "agent browser", "dedicated": "agent window"}
        placed = Placed(
            opened_in=place.get(self.window_mode, "user's window"), agent_window=placement
        )
        return Opened(Tab(tab_id, "", request.url, "unpinned"), placed)

    async def _discard(self, creating: Awaitable[Json]) -> None:
        """A call that fails or is cancelled leaves no tab that nobody owns."""
        with suppress(ToolError):
            await self.close_tab((await creating)["context"])

    async def close_tab(self, tab_id: str) -> None:
        await self._context(tab_id)
        await (await self._connected()).send("browsingContext.close", {"context": tab_id})

    async def is_in_agent_window(self, tab_id: str) -> bool:
        home: str = (await self._context(tab_id))["clientWindow"]
        return home == self._placeholder(await self.contexts()).get("clientWindow")

    async def select_tab(self, tab_id: str, *, activate: bool) -> None:
        # BiDi cannot select a tab without raising its window.
        if not await self.is_in_agent_window(tab_id) or activate:
            bidi = await self._connected()
            try:
                await bidi.send("browsingContext.activate", {"context": tab_id})
            except BidiError as refusal:
                if not refusal.is_unsupported:
                    raise
                cause = "Firefox lets no agent select a tab that shows a page of its own."
                raise Unsupported(cause, remedy="Ask the user to select it.") from None

    @asynccontextmanager
    async def glimpse(self, tab_id: str, report: Callable[[Result], None]) -> AsyncIterator[None]:
        before, home = await self.active_tab(), (await self._context(tab_id))["clientWindow"]
        shown = (await self._pages.driver(tab_id)).state
        await self.select_tab(tab_id, activate=True)
        shown.is_shown = True
        try:
            yield
        finally:
            shown.is_shown = False
            with suppress(ToolError):
                bidi, placeholder = (
                    await self._connected(),
                    self._placeholder(await self.contexts()),
                )
                if placeholder.get("clientWindow") == home:
                    await bidi.send("browsingContext.activate", {"context": placeholder["context"]})
                    # Minimizing hands the focus back. Selecting would raise the browser again.
                    await set_window_state(bidi, home, "minimized")
                elif before and before.id != tab_id:
                    await self.select_tab(before.id, activate=True)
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
        if self._session and self._window:
            with suppress(ToolError, TimeoutError):
                async with asyncio.timeout(_TIDYING_SECONDS):
                    await self._window.close_if_empty(self._session[0])
        await self._source.aclose()
        if self._session:
            await self._session[0].aclose()

    async def _connected(self) -> Bidi:
        async with self._connecting:
            if self._session and self._session[0].closed:
                await self._session[0].aclose()
                self._session = None
            self._session = self._session or await self._source.connect()
            return self._session[0]

    async def _context(self, tab_id: str) -> Json:
        (context,) = await self.contexts(tab_id)
        if context["parent"] or self._placeholder([context]):
            raise TabNotFound(tab_id)
        return context

    def _placeholder(self, contexts: list[Json]) -> Json:
        return (self._window and self._window.placeholder_among(contexts)) or {}

    async def _label(self, context: Json) -> tuple[Tab, bool]:
        """The tab, and whether its window shows it. Only its page can tell its title, or that."""
        tab_id, title, shows = context["context"], "", False
        with suppress(ToolError):
            bidi = await self._connected()
            title, shows = value_of(await bidi.send(CALL, helping("label", tab_id), _LABEL_SECONDS))
        return Tab(tab_id, title, context["url"], "unpinned"), shows

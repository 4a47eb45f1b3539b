"""Arc as a `Browser`."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from arc_core.errors import ToolError
from arc_core.tabs import Space, Tab, Window
from arc_server.browsers.apple.accessibility import Accessibility
from arc_server.browsers.apple.agent_window import AgentWindow
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.background import BackgroundTabs
from arc_server.browsers.apple.display_changes import DisplayChanges
from arc_server.browsers.apple.drivers import PortDrivers
from arc_server.browsers.apple.errors import (
    AutomationRefused,
    EventFailed,
    NotResponding,
    NoWindows,
)
from arc_server.browsers.apple.focus import Focus
from arc_server.browsers.apple.launch import Launch
from arc_server.browsers.apple.opening import Opener
from arc_server.browsers.apple.pages import Pages
from arc_server.browsers.apple.pool import WorkerPool
from arc_server.browsers.apple.port import DebugPort
from arc_server.browsers.apple.routes import Routes
from arc_server.browsers.apple.window_record import WindowRecord
from arc_server.browsers.base import (
    Browser,
    BrowserStatus,
    Capability,
    Drivers,
    Opened,
    OpenRequest,
)
from arc_server.browsers.errors import TabNotClosed, TabNotFound
from arc_server.browsers.page_script import PageCall, PageReply
from arc_server.calls.results import Result
from arc_server.clock import Clock
from arc_server.config import Config, DesktopSettings
from arc_server.sharing.idle_gate import IdleGate, idle_by_script

_CLOSES_SECONDS = 3.0


def arc_browser(config: Config, clock: Clock) -> "ArcBrowser":
    app = Application((config.app or "Arc").strip(), WorkerPool(clock))
    display = make_display_changes(app, WindowRecord(config, clock), config, clock)
    return ArcBrowser(display, Pages(app, display.routes, clock), config)


def make_display_changes(
    app: Application, record: WindowRecord, desktop: DesktopSettings, clock: Clock
) -> DisplayChanges:
    accessibility = Accessibility(app, clock)
    window = AgentWindow(app, record, accessibility, desktop, clock)
    gate = IdleGate(partial(idle_by_script, app.ask), desktop, clock)
    focus = Focus(app, accessibility, clock)
    return DisplayChanges(
        app, window, record, Routes(app, window), gate, accessibility, focus, clock
    )


class ArcBrowser:
    name = "arc"
    capabilities = frozenset({Capability.SPACES, Capability.LITTLE_ARC, Capability.ARC_SIDEBAR})
    focus = Browser.focus

    def __init__(self, display: DisplayChanges, pages: Pages, config: Config) -> None:
        self.window_mode: str = config.mode().value
        self.gate = display.gate
        self.accessibility = display.accessibility
        self._display = display
        self._app = display.app
        self._agent_window = display.window
        self._clock = display.clock
        self._routes = display.routes
        self._pages = pages
        self._background = BackgroundTabs(display, self._pages)
        self._opener = Opener(display, self._pages, config.space)
        launch = Launch.configured(config)
        if off := config.why_no_devtools(needs_port=True):
            self.drivers, self._run = Drivers(off), self._background.run
        else:
            assert launch and config.port
            port, expected = DebugPort(config.port, launch), bool(config.cdp or config.cdp_port)
            drivers = PortDrivers(
                port,
                self,
                self._background.run,
                self._clock,
                expected=expected,
                routes=self._routes,
                download_paths=config.download_paths,
            )
            self.drivers, self._run = drivers, drivers.run

    async def status(self) -> BrowserStatus:
        try:
            about = await self._app.ask("about")
        except ToolError as error:
            return BrowserStatus(
                name=self._app.name,
                running=isinstance(error, AutomationRefused | EventFailed | NotResponding),
                version=None,
                frontmost=None,
                error=str(error),
                code=error.code,
            )
        return BrowserStatus(
            name=self._app.name,
            running=True,
            version=about["version"],
            frontmost=about["frontmost"],
        )

    async def agent_window_status(self) -> Result:
        return await self._agent_window.status()

    async def windows(self) -> list[Window]:
        agents = self._agent_window.recorded_id()
        listing = await self._app.ask("listing", agentWindowId=agents)
        if not listing:
            raise NoWindows(self._app.name)
        return [_window(listed, agents) for listed in listing]

    async def tab(self, tab_id: str) -> Tab:
        read = await self._routes.ask("tab", tab_id)
        return Tab(tab_id, read["title"] or "", read["url"] or "", read["location"])

    async def tab_ids_beside(self, tab_id: str) -> list[str]:
        return list(await self._routes.ask("tabIds", tab_id))

    async def active_tab(self) -> Tab | None:
        windows = await self._routes.open_windows()
        if not windows:
            raise NoWindows(self._app.name)
        front = next((window for window in windows if not window.is_agents), None)
        return await self.tab(front.active_tab_id) if front and front.active_tab_id else None

    async def open_tab(self, request: OpenRequest) -> Opened:
        return await self._opener.open(request)

    async def close_tab(self, tab_id: str) -> None:
        await self._routes.tell("close", tab_id)
        self._pages.forget(tab_id)
        async for _ in self._clock.polls(_CLOSES_SECONDS):
            try:
                tab = await self.tab(tab_id)
            except (TabNotFound, NoWindows):
                return
        raise TabNotClosed(tab)

    async def select_tab(self, tab_id: str, *, activate: bool) -> None:
        await self._display.switch_to(tab_id, activate=activate)

    def glimpse(
        self, tab_id: str, report: Callable[[Result], None]
    ) -> AbstractAsyncContextManager[None]:
        return self._display.glimpse(tab_id, report)

    def note_own(self, tab_id: str) -> None:
        self._routes.note_own(tab_id)

    async def focus_space(self, space: Space) -> None:
        await self._display.switch_to_space(space.id)

    async def navigate(self, tab_id: str, url: str) -> None:
        await self._routes.tell("navigate", tab_id, url=url)
        self._pages.expect_navigation(tab_id)

    async def reload(self, tab_id: str) -> None:
        await self._routes.tell("reload", tab_id)
        self._pages.expect_navigation(tab_id)

    async def stop(self, tab_id: str) -> None:
        await self._routes.tell("stop", tab_id)

    async def is_loading(self, tab_id: str) -> bool:
        return bool(await self._routes.ask("loading", tab_id))

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        return await self._run(tab_id, call)

    async def aclose(self) -> None:
        await self.drivers.aclose()
        await self._app.aclose()


def _window(listed: dict[str, Any], agent_window_id: str | None) -> Window:
    columns = (listed["tabs"][name] for name in ("ids", "titles", "urls", "locations"))
    active_space = listed["activeSpaceId"]
    return Window(
        id=listed["id"],
        tabs=tuple(
            Tab(tab_id, title or "", url or "", location)
            for tab_id, title, url, location in zip(*columns, strict=True)
        ),
        active_tab_id=listed["activeTabId"],
        is_agents=listed["id"] == agent_window_id,
        spaces=tuple(
            Space(one["id"], one["title"] or "", tuple(one["tabIds"]), one["id"] == active_space)
            for one in listed["spaces"]
        ),
    )

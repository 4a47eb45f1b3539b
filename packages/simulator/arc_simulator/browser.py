"""The running application: what happens to its windows and tabs, whoever asks."""

import asyncio
import time
from collections.abc import Callable

from arc_simulator.desktop import Desktop
from arc_simulator.engine import Engine
from arc_simulator.identity import Identity
from arc_simulator.model import Frame, Location, Space, Tab, Window, new_id
from arc_simulator.navigation import Navigator
from arc_simulator.page import Page
from arc_simulator.tasks import Tasks

USER_FRAME = Frame(40, 40, 1200, 800)
NEW_FRAME = Frame(70, 70, 1200, 800)
LITTLE_FRAME = Frame(300, 120, 800, 600)
_STATES = frozenset({"not-running", "not-installed", "no-windows"})


class Browser:
    def __init__(
        self, identity: Identity, engine: Engine, desktop: Desktop, quirks: set[str]
    ) -> None:
        self.identity = identity
        self.engine = engine
        self.desktop = desktop
        self.quirks = quirks
        self.tasks = Tasks()
        self.navigator = Navigator(engine, self.tasks, quirks)
        self.spaces: list[Space] = []
        self.tabs: dict[str, Tab] = {}
        # Front to back, closed ones and Little Arcs included.
        self.windows: list[Window] = []
        self.main_window: Window | None = None
        self.on_launch_or_quit: Callable[[], None] = lambda: None
        self.running = False
        self.flags: tuple[str, ...] = ()
        self.launches = 0
        self.launched_at = 0.0
        self.quit_signal = asyncio.Event()
        self._followed: set[str] = set()
        engine.on_popup, engine.on_closed = self._adopt_popup, self._page_closed

    async def reset(self, pinned: int, flags: tuple[str, ...]) -> None:
        """An hour into the day: one window, two spaces and pinned tabs not yet opened."""
        self.quit()
        await self.tasks.cancel()
        self.spaces = [Space("Personal"), Space("Work")]
        tabs = (
            Tab(f"https://pinned-{n}.example/", f"Pinned {n}", self.spaces[(n - 1) % 2], "pinned")
            for n in range(1, pinned + 1)
        )
        self.tabs = {tab.id: tab for tab in tabs}
        self.user_window = Window(self.spaces[0], USER_FRAME)
        self.windows = [Window(self.spaces[0], USER_FRAME, closed=True), self.user_window]
        self.running, self.flags, self.quit_signal = True, flags, asyncio.Event()
        self.launched_at = time.monotonic() - 3600
        self.main_window, self._followed = self.user_window, set()

    @property
    def lags_quirks(self) -> bool:
        return self.quirks & _STATES != self._followed

    def follow_quirks(self) -> None:
        """Act on the quirks that describe a state, when they come and when they go."""
        now = self.quirks & _STATES
        came, went, self._followed = now - self._followed, self._followed - now, now
        if came - {"no-windows"}:
            self.quit()
        elif went - {"no-windows"} and now <= {"no-windows"}:
            self.launch()
        if "no-windows" in came:
            for window in self.open_windows:
                self.close_window(window)
        elif "no-windows" in went:
            self.user_window.closed = False

    def launch(self, flags: tuple[str, ...] = ()) -> None:
        """A copy that is already running ignores the flags."""
        if self.running:
            return
        self.quirks.discard("not-running")
        self._followed.discard("not-running")
        self.running, self.flags, self.quit_signal = True, flags, asyncio.Event()
        self.launches += 1
        self.launched_at = time.monotonic()
        if "new-ids-after-relaunch" in self.quirks:
            for window in self.windows:
                window.id = new_id()
            for tab in self.tabs.values():
                tab.id = new_id()
            self.tabs = {tab.id: tab for tab in self.tabs.values()}
        self.on_launch_or_quit()

    def quit(self) -> None:
        for window in self.open_windows:
            if window.little:
                self.close_window(window)
            window.active_tab = None
        for tab in self.tabs.values():
            self.navigator.unload(tab)
        self.running = False
        self.quit_signal.set()
        self.desktop.leave(self.identity.name)
        self.on_launch_or_quit()

    @property
    def pid(self) -> int:
        """Above any real process id, so that nothing done with it can reach a real process."""
        return 5_000_000 + self.launches

    def activate(self) -> None:
        self.desktop.front_app = self.identity.name

    @property
    def open_windows(self) -> list[Window]:
        return [window for window in self.windows if not window.closed]

    @property
    def front_window(self) -> Window | None:
        return next((window for window in self.windows if window.visible), None)

    @property
    def focused_window(self) -> Window | None:
        """The window that gets the keys whenever the browser is the front application."""
        main = self.main_window
        return main if main and main.visible else self.front_window

    def window(self, window_id: str) -> Window:
        return {window.id: window for window in self.windows}[window_id]

    def raise_window(self, window: Window, *, focus: bool = True) -> None:
        if focus:
            self.main_window = window
        # A closed window at the head of the list stays there, as it can in Arc.
        if window in self.windows:
            self.windows.remove(window)
        self.windows.insert(1 if self.windows and self.windows[0].closed else 0, window)

    def add_window(self, *, little: bool = False) -> Window:
        space = self.front_window.space if self.front_window else self.spaces[0]
        window = Window(space, LITTLE_FRAME if little else NEW_FRAME, little=little)
        self.raise_window(window)
        return window

    def make_window(self) -> None:
        """A window that a script asked for, with what that can do to the user's."""
        self.add_window()
        if "creating-activates" in self.quirks:
            self.activate()
        if "user-window-moves" in self.quirks:
            display = self.desktop.usable(self.desktop.displays[-1])
            self.user_window.frame = self.user_window.frame._replace(x=display.x, y=display.y)

    def show_new_tab(self, window: Window, tab: Tab) -> None:
        """A tab that a script asked for is selected, and raises its window."""
        self.tabs[tab.id], tab.window = tab, window
        if "new-tab-unminimizes" in self.quirks:
            window.minimized = False
        at_first = self.identity.new_tab_page if "new-tab-url-newtab" in self.quirks else ""
        self.navigator.go(
            tab,
            tab.url,
            shown=at_first,
            held=lambda: window.minimized and "minimized-tabs-stall" in self.quirks,
        )
        self.select(window, tab)
        self.raise_window(window)
        if "creating-activates" in self.quirks:
            self.activate()

    def close_window(self, window: Window) -> None:
        if window.little and window.active_tab:
            self.close_tab(window.active_tab)
        window.closed, window.active_tab = True, None

    def add_tab(self, url: str, space: Space | None, location: Location = "unpinned") -> Tab:
        tab = Tab(url, "", space, location)
        self.tabs[tab.id] = tab
        return tab

    def select(self, window: Window, tab: Tab) -> None:
        window.active_tab, window.space = tab, tab.space or window.space
        self.navigator.wake(tab)

    def close_tab(self, tab: Tab) -> None:
        """A pinned tab stays in the sidebar, unloaded."""
        self.navigator.unload(tab)
        if tab.location == "unpinned":
            self.tabs.pop(tab.id, None)
        for window in self.windows:
            if window.active_tab is tab:
                window.active_tab = None
                window.closed = window.little

    def tab_of(self, page: Page | None) -> Tab | None:
        return next((tab for tab in self.tabs.values() if page and tab.page is page), None)

    def _adopt_popup(self, page: Page, opener: Page | None) -> None:
        if "popups-blocked" in self.quirks or not self.running:
            self.engine.close(page)
            return
        parent = self.tab_of(opener)
        tab = self.add_tab("", (parent and parent.space) or self.spaces[0])
        tab.page, tab.window = page, parent.window if parent else None
        for window in self.open_windows:
            if parent and window.active_tab is parent and not window.little:
                self.select(window, tab)

    def _page_closed(self, page: Page) -> None:
        if tab := self.tab_of(page):
            self.close_tab(tab)

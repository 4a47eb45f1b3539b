"""The way to a tab. A specifier needs a window, and a tab's id does not name one."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from arc_server.browsers.apple.agent_window import AgentWindow
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.errors import NO_SUCH_OBJECT, EventFailed, NoWindows
from arc_server.browsers.errors import TabNotFound

T = TypeVar("T")


@dataclass(frozen=True)
class OpenWindow:
    id: str
    active_tab_id: str | None
    is_agents: bool


class Routes:
    def __init__(self, app: Application, agent_window: AgentWindow) -> None:
        self._app = app
        self._agent_window = agent_window
        self._windows: dict[str, str] = {}
        self._homes: dict[str, str | None] = {}

    async def open_windows(self) -> list[OpenWindow]:
        """Front to back."""
        agents = self._agent_window.recorded_id()
        return [
            OpenWindow(window["id"], window["activeTabId"], window["id"] == agents)
            for window in await self._app.ask("windows", agentWindowId=agents)
        ]

    def opened_in(self, tab_id: str, window_id: str) -> None:
        self._homes[tab_id] = self._windows[tab_id] = window_id

    def note_own(self, tab_id: str) -> None:
        self._homes.setdefault(tab_id, None)

    def is_own(self, tab_id: str) -> bool:
        return tab_id in self._homes

    def home(self, tab_id: str) -> str | None:
        """The window in which one of the agent's own tabs is to be selected."""
        if not self.is_own(tab_id):
            return None
        return self._homes[tab_id] or self._agent_window.recorded_id()

    async def is_unselected(self, tab_id: str) -> bool:
        """Whether no window shows it, for certain. Dia may not say which tab a window shows."""
        home, windows = self.home(tab_id), await self.open_windows()
        likely = [window for window in windows if window.id == home] or windows
        known = bool(likely) and all(window.active_tab_id for window in likely)
        return known and all(window.active_tab_id != tab_id for window in windows)

    def shown_in(self, tab_id: str, window_id: str) -> None:
        self._windows[tab_id] = window_id

    async def window_to_show(self, tab_id: str) -> str:
        """Its home for the agent's own tab, and a window of the user's for any other."""
        home, windows = self.home(tab_id), await self.open_windows()
        if windows:
            first = min(
                windows, key=lambda w: (w.id != home, w.is_agents, w.active_tab_id != tab_id)
            )
            self.shown_in(tab_id, first.id)
        await self.ask("loading", tab_id)
        return self._windows[tab_id]

    def doubt(self, tab_id: str) -> None:
        """Look for the tab afresh next time."""
        self._windows.pop(tab_id, None)

    def forget(self, tab_id: str) -> None:
        self.doubt(tab_id)
        self._homes.pop(tab_id, None)

    async def ask(self, op: str, tab_id: str) -> Any:
        return await self.reach(tab_id, lambda route: self._app.ask(op, **route))

    async def tell(self, op: str, tab_id: str, **args: object) -> Any:
        return await self.reach(tab_id, lambda route: self._app.tell(op, **route, **args))

    async def reach(self, tab_id: str, send: Callable[[dict[str, Any]], Awaitable[T]]) -> T:
        """Send by the window that worked last, then by each other. A miss has changed nothing."""
        async for window_id in self._ways(tab_id):
            try:
                value = await send({"windowId": window_id, "tabId": tab_id})
            except EventFailed as error:
                self.doubt(tab_id)
                if error.number not in NO_SUCH_OBJECT:
                    raise
            else:
                self._windows[tab_id] = window_id
                return value
        self.forget(tab_id)
        raise TabNotFound(tab_id)

    async def _ways(self, tab_id: str) -> AsyncIterator[str]:
        if known := self._windows.get(tab_id):
            yield known
        windows = await self.open_windows()
        if not windows:
            raise NoWindows(self._app.name)
        # `execute` may hang on a page that another window holds, so its holder comes first.
        home = self.home(tab_id)
        windows.sort(key=lambda w: (w.active_tab_id != tab_id, w.id != home, w.is_agents))
        for window in windows:
            if window.id != known:
                yield window.id

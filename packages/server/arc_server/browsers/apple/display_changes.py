"""Changes of what a window shows. One server at a time makes them, while the user is idle."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass

import anyio

from arc_core.errors import ToolError
from arc_server.browsers.apple.accessibility import Accessibility, DesktopFailed
from arc_server.browsers.apple.agent_window import AgentWindow, FoundWindow
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.errors import NoWindows
from arc_server.browsers.apple.focus import Focus
from arc_server.browsers.apple.routes import Routes
from arc_server.browsers.apple.window_record import WindowRecord
from arc_server.browsers.base import FocusReport
from arc_server.calls.results import Result
from arc_server.clock import Clock
from arc_server.sharing.idle_gate import IdleGate

_SHOWS_SECONDS = 2.0


class NotShown(ToolError):
    code = "not_shown"
    remedy = "A dialog may be open in its window. Try again."


@dataclass
class WindowView:
    """What one window showed, and whether it does so again."""

    tab_id: str | None = None
    space_id: str | None = None
    restored: bool = False


@dataclass(frozen=True)
class DisplayChanges:
    app: Application
    window: AgentWindow
    record: WindowRecord
    routes: Routes
    gate: IdleGate
    accessibility: Accessibility
    focus: Focus
    clock: Clock

    def turn(self) -> AbstractAsyncContextManager[None]:
        """The other methods expect it to be held, unless they say that they take it."""
        return self.gate.holding(self.record.lock)

    async def users_window(self) -> str | None:
        return next((w.id for w in await self.routes.open_windows() if not w.is_agents), None)

    async def window_for_tabs(self) -> FoundWindow:
        """The agent window or, in space mode, the user's. It is made if there is none."""
        if self.window.dedicated:
            return await self.window.find_or_make()
        if users := await self.users_window():
            return FoundWindow(users)
        return FoundWindow(await self.window.make(), created=True)

    async def view(self, window_id: str) -> WindowView:
        shown = await self.app.ask("view", windowId=window_id)
        return WindowView(shown["activeTabId"], shown["activeSpaceId"])

    @asynccontextmanager
    async def view_kept(self, window_id: str | None) -> AsyncIterator[WindowView]:
        before = await self.view(window_id) if window_id else WindowView()
        try:
            yield before
        finally:
            if window_id:
                with anyio.CancelScope(shield=True), suppress(ToolError):
                    before.restored = await self._show_again(window_id, before)

    async def _show_again(self, window_id: str, before: WindowView) -> bool:
        now = await self.view(window_id)
        if now == before:
            return False
        if before.space_id and now.space_id != before.space_id:
            await self.focus_space(window_id, before.space_id)
        if before.tab_id:
            await self.select_in(window_id, before.tab_id)
        return await self.view(window_id) == before

    async def focus_space(self, window_id: str, space_id: str) -> None:
        await self.app.tell("focusSpace", windowId=window_id, spaceId=space_id)
        await self._confirm(window_id, "space", lambda view: view.space_id == space_id)

    async def select_in(self, window_id: str, tab_id: str) -> None:
        await self.app.tell("select", windowId=window_id, tabId=tab_id)
        await self._confirm(window_id, "tab", lambda view: view.tab_id == tab_id)
        self.routes.shown_in(tab_id, window_id)
        if window_id == self.window.recorded_id():
            self.record.note_selected(tab_id)

    async def _confirm(
        self, window_id: str, what: str, holds: Callable[[WindowView], bool]
    ) -> None:
        async for _ in self.clock.polls(_SHOWS_SECONDS):
            if holds(await self.view(window_id)):
                return
        raise NotShown(f"{self.app.name} was asked to show the {what}, and does not.")

    async def present(self, window_id: str) -> None:
        """Bring the window before the user. It is raised first: afterwards would be too late."""
        with suppress(DesktopFailed):
            await self.accessibility.set_minimized(window_id, False)
            await self.accessibility.focus(window_id)
        await self.app.tell("activate")

    async def switch_to(self, tab_id: str, *, activate: bool) -> None:
        """Takes its turn."""
        async with self.turn():
            window_id = await self.routes.window_to_show(tab_id)
            if activate:
                await self.select_in(window_id, tab_id)
                await self.present(window_id)
                return
            async with self.focus.kept(window=window_id == self.window.recorded_id()):
                await self.select_in(window_id, tab_id)

    async def switch_to_space(self, space_id: str) -> None:
        """Takes its turn."""
        async with self.turn():
            window_id = await self.users_window() or self.window.recorded_id()
            if window_id is None:
                raise NoWindows(self.app.name)
            async with self.focus.kept(window=False):
                await self.focus_space(window_id, space_id)

    @asynccontextmanager
    async def glimpse(self, tab_id: str, report: Callable[[Result], None]) -> AsyncIterator[None]:
        """Takes its turn to show the tab, but holds no lock while the block runs."""
        await self.gate.wait()
        window_id = await self.routes.window_to_show(tab_id)
        users = None if window_id == self.window.recorded_id() else window_id
        async with self.focus.kept() as keeping, self.view_kept(users):
            await self.switch_to(tab_id, activate=True)
            yield
        report(FocusReport(focus_restored=keeping.restored, focus_restore_error=keeping.error))

    @asynccontextmanager
    async def holding_selected(self, tab_id: str) -> AsyncIterator[None]:
        """Takes its turn, and keeps one of the agent's own tabs selected while the block runs."""
        async with self.turn():
            users = None if self.window.dedicated else await self.users_window()
            async with self.view_kept(users):
                # A tab that is gone must not cost a new window.
                await self.routes.ask("loading", tab_id)
                async with self.focus.kept():
                    window = await self.window_for_tabs()
                    await self.select_in(window.id, tab_id)
                self.routes.opened_in(tab_id, window.id)
                yield

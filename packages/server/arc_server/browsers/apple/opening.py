"""Opens a tab where the user is least disturbed, and puts back what that displaced."""

from contextlib import suppress
from dataclasses import dataclass

from arc_core import urls
from arc_core.errors import InvalidArguments
from arc_core.tabs import Space, Tab, find_space, space_titled
from arc_server.browsers.apple.accessibility import DesktopFailed
from arc_server.browsers.apple.agent_window import FoundWindow
from arc_server.browsers.apple.display_changes import DisplayChanges, NotShown
from arc_server.browsers.apple.errors import EventFailed, NotRunning, WouldNotStart
from arc_server.browsers.apple.focus import Keeping
from arc_server.browsers.apple.new_tab import push_tab
from arc_server.browsers.apple.pages import Pages
from arc_server.browsers.base import Opened, OpenRequest
from arc_server.calls.results import Result
from arc_server.clock import uninterrupted
from arc_server.sharing.idle_gate import UserActive

# Arc refuses to make a tab with any other kind of URL, but lets it be assigned afterwards.
_CREATABLE_SCHEMES = ("http", "https", "file")
_ADDRESS_SECONDS = 5.0
_STALLED_SECONDS = 1.5
_LAUNCH_SECONDS = 15.0
_WINDOWS_RETURN_SECONDS = 3.0


class WindowUsed(Result):
    id: str
    created: bool
    placement: str
    note: str | None = None


class Report(Result):
    opened_in: str | None = None
    agent_window: WindowUsed | None = None
    restored_user_tab: bool | None = None
    focus_restored: bool | None = None
    focus_restore_error: str | None = None
    user_windows_moved_back: int | None = None
    accessibility_note: str | None = None
    waited_for_user_ms: int | None = None


@dataclass
class _Progress:
    """What one call has done so far. It may take several turns, if the user interrupts."""

    window: FoundWindow | None = None
    space: Space | None = None
    tab_id: str | None = None
    restored_user_tab: bool = False


class Opener:
    def __init__(self, display: DisplayChanges, pages: Pages, agent_space: str) -> None:
        self._display = display
        self._app = display.app
        self._clock = display.clock
        self._pages = pages
        self._agent_space = agent_space
        self._told_of_accessibility = False

    async def open(self, request: OpenRequest) -> Opened:
        if request.little_arc:
            return await self._open_little(request)
        progress = _Progress()
        while True:
            try:
                keeping = await self._take_turn(request, progress)
            except UserActive as error:
                if progress.window and progress.window.created and self._display.window.dedicated:
                    error.cause = "The user began to work once the agent window had been made."
                    error.details["agent_window"] = {"created": True, "id": progress.window.id}
                raise
            if progress.tab_id:
                tab = Tab(progress.tab_id, "", request.url, "unpinned")
                return Opened(tab, self._report(progress, keeping))

    async def _take_turn(self, request: OpenRequest, progress: _Progress) -> Keeping:
        display = self._display
        async with display.turn(), display.focus.kept(window=False) as keeping:
            launched = await self._launch_if_needed()
            await display.focus.note_window(keeping)
            window = await self._window_for(request, progress)
            if not (launched or window.created) or await display.gate.is_clear():
                await self._open_in(window, request, progress, keeping)
        return keeping

    async def _window_for(self, request: OpenRequest, progress: _Progress) -> FoundWindow:
        if request.space and (users := await self._display.users_window()):
            # So that a misspelt space costs no window.
            find_space(await self._spaces(users), request.space)
        window = await self._display.window_for_tabs()
        if not (progress.window and progress.window.id == window.id):
            progress.window = window
        return window

    async def _open_in(
        self, window: FoundWindow, request: OpenRequest, progress: _Progress, keeping: Keeping
    ) -> None:
        display = self._display
        if request.space:
            progress.space = find_space(await self._spaces(window.id), request.space)
        elif not display.window.dedicated:
            progress.space = space_titled(await self._spaces(window.id), self._agent_space)
        at_risk = (progress.space or not display.window.dedicated) and not request.activate
        async with display.view_kept(await display.users_window() if at_risk else None) as view:
            tab_id = await self._make_tab(window, progress.space, request)
        progress.tab_id, progress.restored_user_tab = tab_id, view.restored
        if request.activate:
            keeping.app = keeping.window = None
            await display.select_in(window.id, tab_id)
            await display.present(window.id)
        elif not window.minimized:
            keeping.raised = window.id

    async def _make_tab(
        self, window: FoundWindow, space: Space | None, request: OpenRequest
    ) -> str:
        display, url = self._display, request.url
        direct = urls.scheme(url) in _CREATABLE_SCHEMES
        first_url = url if direct else self._app.new_tab_page
        # Arc makes the tab whether or not we stay to learn its id.
        tab_id = await uninterrupted(self._push(window, space, first_url, request))
        if window.minimized and not request.activate:
            await self._keep_minimized(window.id, tab_id, first_url)
        if not direct:
            async for _ in self._clock.polls(_ADDRESS_SECONDS):
                address = await display.routes.ask("addressOnceLoaded", tab_id)
                if address and address["url"]:
                    break
            await display.routes.tell("navigate", tab_id, url=url)
        self._pages.expect_navigation(tab_id)
        return tab_id

    async def _push(
        self, window: FoundWindow, space: Space | None, first_url: str, request: OpenRequest
    ) -> str:
        display = self._display
        ours = display.window.dedicated
        if space and ours:
            tab_id = await self._push_to_space(window.id, space, first_url, stay=request.activate)
        else:
            space_id = space.id if space else None
            tab_id = await push_tab(display, first_url, window.id, space_id, window_is_ours=ours)
        display.routes.opened_in(tab_id, window.id)
        if request.on_made:
            await request.on_made(tab_id)
        display.record.note_selected(tab_id if ours and not space else None)
        return tab_id

    async def _push_to_space(self, window_id: str, space: Space, url: str, *, stay: bool) -> str:
        """A tab pushed to a space may show in any window, so ours turns to that space first."""
        display = self._display
        before = (await display.view(window_id)).space_id
        try:
            await display.focus_space(window_id, space.id)
        except NotShown:
            return await push_tab(display, url, window_id, space.id, window_is_ours=False)
        tab_id = await push_tab(display, url, window_id, window_is_ours=True)
        # Or later tabs would land here too, perhaps under another profile.
        if before and before != space.id and not stay:
            with suppress(NotShown):
                await display.focus_space(window_id, before)
        return tab_id

    async def _keep_minimized(self, window_id: str, tab_id: str, url: str) -> None:
        """A new tab may bring its window back, or may not start to load until something does."""
        accessibility = self._display.accessibility
        with suppress(DesktopFailed):
            if not await self._has_begun(tab_id, url, _STALLED_SECONDS):
                await accessibility.set_minimized(window_id, False)
                await self._has_begun(tab_id, url, _ADDRESS_SECONDS)
            await accessibility.set_minimized(window_id, True)

    async def _has_begun(self, tab_id: str, url: str, seconds: float) -> bool:
        async for _ in self._clock.polls(seconds):
            shown = (await self._display.routes.ask("tab", tab_id))["url"]
            if shown and (shown == url or not urls.is_internal(shown)):
                return True
        return False

    async def _open_little(self, request: OpenRequest) -> Opened:
        if urls.scheme(request.url) not in _CREATABLE_SCHEMES:
            raise InvalidArguments(
                "Invalid arguments for open_url. little_arc takes only http, https and file URLs."
            )
        display = self._display
        async with display.turn(), display.focus.kept(window=False) as keeping:
            await self._launch_if_needed()
            await self._app.tell("pushLittleTab", url=request.url)
            if request.activate:
                keeping.app = None
                await self._app.tell("activate")
        report = Report(focus_restored=keeping.restored, focus_restore_error=keeping.error)
        return Opened(None, report)

    async def _launch_if_needed(self) -> bool:
        if not await self._app.launch():
            return False
        answered_at = None
        async for waited in self._clock.polls(_LAUNCH_SECONDS):
            with suppress(NotRunning, EventFailed):
                windows = (await self._app.ask("about"))["windows"]
                answered_at = waited if answered_at is None else answered_at
                # The agent window may be among those that are still being restored.
                if windows or waited - answered_at > _WINDOWS_RETURN_SECONDS:
                    return True
        raise WouldNotStart(self._app.name)

    async def _spaces(self, window_id: str) -> list[Space]:
        listed = await self._app.ask("spaces", windowId=window_id)
        return [Space(one["id"], one["title"] or "", (), is_active=False) for one in listed]

    def _report(self, progress: _Progress, keeping: Keeping) -> Report:
        window, display = progress.window, self._display
        assert window
        report = Report(
            opened_in=progress.space.title if progress.space else "main window",
            restored_user_tab=progress.restored_user_tab,
            focus_restored=keeping.restored,
            focus_restore_error=keeping.error,
        )
        if not display.window.dedicated:
            return report
        refusal = None if self._told_of_accessibility else display.accessibility.refusal
        self._told_of_accessibility |= refusal is not None
        used = WindowUsed(
            id=window.id, created=window.created, placement=window.placement, note=window.note
        )
        keys = {
            "opened_in": progress.space.title if progress.space else "agent window",
            "agent_window": used,
            "restored_user_tab": progress.restored_user_tab or None,
            "user_windows_moved_back": window.others_moved_back or None,
            "accessibility_note": refusal and str(refusal),
            # With the gate on, the gate reports it.
            "waited_for_user_ms": None if display.gate.is_on else 0,
        }
        return report.model_copy(update=keys)

"""`Browser` on the DevTools protocol, over any `Link`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.tabs import Space, Tab, Window, tab_ids
from arc_server.browser import (
    BrowserStatus,
    Capability,
    FocusReport,
    NoAnswer,
    Opened,
    OpenRequest,
    PageCall,
    PageReply,
    TabAsleep,
    TabInternal,
    TabLoading,
    TabNotFound,
    Unsupported,
)
from arc_server.chromium.link import AgentWindow, Link
from arc_server.clock import Clock
from arc_server.desktop.gate import IdleGate
from arc_server.desktop.idle import idle_by_ioreg
from arc_server.desktop.settings import DesktopSettings
from arc_server.devtools.session import CLOSED, CommandFailed, CommandTimedOut, Disconnected, Json
from arc_server.devtools.tab import DialogOpened, TabSession, past_commit
from arc_server.devtools.world import World
from arc_server.page_script import PING, read_envelope
from arc_server.results import Result

_WAKING_SECONDS = 5.0
_CLOSING_SECONDS = 10.0
_REFUSAL_SECONDS = 15.0
_MOST_RESETS = 200
_RESET_PAUSE = 0.005


class Placed(Result):
    opened_in: str
    agent_window: AgentWindow | None = None


class AgentWindows(Result):
    mode: str
    window_id: str | None = None
    exists: bool | None = None
    note: str | None = None
    error: str | None = None


@dataclass
class _InUse:
    session: TabSession
    world: World
    location: str
    internal: str | None = None
    """The address of the browser's own page that the tab shows."""
    seen_loading: bool = False
    """Whether a load that began before we attached has been ruled out or has ended."""
    asleep: bool = False
    """Whether this document has had its time to wake, so that no later call waits as long."""


class ChromiumBrowser:
    """Attaches to a tab at its first use, and to no other: one frozen tab would stall them all."""

    capabilities: frozenset[Capability] = frozenset()

    def __init__(self, link: Link, clock: Clock, *, headless: bool = False) -> None:
        self.name = link.name
        self.window_mode = link.window_mode
        self.gate = IdleGate(None if headless else idle_by_ioreg, DesktopSettings.load(), clock)
        self._link = link
        self._clock = clock
        self._in_use: dict[str, _InUse] = {}
        self._attaching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def session(self, tab_id: str) -> TabSession:
        """The tab's DevTools session. After a drop or a detach, it is a new one."""
        used = await self._use(tab_id)
        if used.internal:
            raise TabInternal(used.internal)
        return used.session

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
        return tab_ids(await self.windows())

    async def active_tab(self) -> Tab | None:
        return await self._link.active_tab()

    async def open_tab(self, request: OpenRequest) -> Opened:
        if request.little_arc or request.space:
            lacking = "Little Arc" if request.little_arc else "spaces"
            raise Unsupported(
                f"This browser has no {lacking}.", remedy="Leave that argument out for a new tab."
            )
        # Blank at first, so that we are attached before the page can open a dialog.
        new = await self._link.create(request.url)
        try:
            session = (await self._use(new.id)).session
            await session.until(session.enabled.done, _REFUSAL_SECONDS)
            if new.shows != request.url:
                _forget_the_blank_page(session, new.shows)
                await self.navigate(new.id, request.url)
            if request.activate:
                await self.select_tab(new.id, activate=True)
        except ToolError:
            with suppress(ToolError):
                await self._link.close(new.id)
            raise
        place = "agent window" if new.window else "agent browser"
        tab = Tab(new.id, "", request.url, "unpinned")
        return Opened(tab, Placed(opened_in=place, agent_window=new.window))

    async def close_tab(self, tab_id: str) -> None:
        await self._link.close(tab_id)
        async for _ in self._clock.polls(_CLOSING_SECONDS):
            try:
                await self._link.tab(tab_id)
            except TabNotFound:
                return
            dialog = self._in_use[tab_id].session.dialog if tab_id in self._in_use else None
            if dialog and dialog.type == "beforeunload":
                raise DialogOpened(dialog)
        raise NoAnswer(
            "The tab was asked to close, and is still open.",
            remedy="Its page may be asking the user whether to leave.",
        )

    async def select_tab(self, tab_id: str, *, activate: bool) -> None:
        await self._link.select(tab_id, activate=activate)

    @asynccontextmanager
    async def glimpse(self, tab_id: str, report: Callable[[Result], None]) -> AsyncIterator[None]:
        before = await self.active_tab()
        await self.select_tab(tab_id, activate=True)
        try:
            yield
        finally:
            with suppress(ToolError):
                # Minimizing hands the focus back. Selecting would raise the browser again.
                if not await self._link.put_away(tab_id) and before and before.id != tab_id:
                    await self.select_tab(before.id, activate=True)
        left = "This browser cannot put another application back in front."
        report(FocusReport(focus_restored=False, focus_restore_error=left))

    def note_own(self, tab_id: str) -> None:
        """Here every tab is reached in the same way."""

    async def focus_space(self, space: Space) -> None:
        raise Unsupported("This browser has no spaces.", remedy="Use switch_to_tab.")

    async def navigate(self, tab_id: str, url: str) -> None:
        await self._load(tab_id, "Page.navigate", {"url": url})

    async def reload(self, tab_id: str) -> None:
        await self._load(tab_id, "Page.reload", {})

    async def stop(self, tab_id: str) -> None:
        session = (await self._use(tab_id)).session
        await session.send("Page.stopLoading")
        await session.until(lambda: not session.loading.fetching, _WAKING_SECONDS)

    async def is_loading(self, tab_id: str) -> bool:
        used = await self._use(tab_id)
        if used.session.loading.fetching or used.seen_loading:
            return used.session.loading.fetching
        # No event tells of a load that was under way when we attached.
        try:
            return (await self.run(tab_id, replace(PING, patience=0))).ready != "complete"
        except (TabAsleep, TabInternal):
            return False
        except TabLoading:
            return True

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        try:
            return await self._run(tab_id, call)
        except Disconnected as lost:
            if lost.sent and call.acts:
                raise
        return await self._run(tab_id, call)

    async def aclose(self) -> None:
        await self._link.aclose()

    async def _run(self, tab_id: str, call: PageCall) -> PageReply:
        used = await self._use(tab_id)
        await _ready(used, call.patience)
        if used.internal:
            raise TabInternal(used.internal)
        reads = not (call.acts or call.script)
        try:
            async with used.session.unless_held_back(call.patience) if reads else nullcontext():
                text = await used.world.run(call)
        except CommandTimedOut:
            if call.script and not used.session.loading.uncommitted:
                # Or an endless loop would hold the tab for good.
                used.session.begin("Runtime.terminateExecution")
            raise
        reply = read_envelope(text, tab_id, used.location)
        used.seen_loading |= reply.ready == "complete"
        return reply

    async def _load(self, tab_id: str, method: str, params: Json) -> None:
        await past_commit(lambda: self._start_loading(tab_id, method, params))

    async def _start_loading(self, tab_id: str, method: str, params: Json) -> None:
        session = (await self._use(tab_id)).session
        started = asyncio.get_running_loop().create_future()
        unheard = session.on("Page.frameStartedLoading", lambda _: started.cancel())
        answer = session.start_loading(method, params)
        # The answer to a navigation waits for the server, but a refusal comes at once.
        try:
            await asyncio.wait(
                [answer, started], timeout=_WAKING_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            unheard()
        if answer.done():
            answer.result()

    async def _use(self, tab_id: str) -> _InUse:
        if used := self._in_use.get(tab_id):
            return used
        async with self._attaching.setdefault(tab_id, asyncio.Lock()):
            if used := self._in_use.get(tab_id):
                return used
            tab = await self._link.tab(tab_id)
            session = await self._link.attach(tab_id)
            used = _InUse(session, World(session), tab.location, _if_internal(tab.url))
            if not session.closed:
                self._keep(tab_id, used)
            return used

    def _keep(self, tab_id: str, used: _InUse) -> None:
        def committed(params: Json) -> None:
            if "parentId" not in params["frame"]:
                used.internal = _if_internal(params["frame"]["url"])
                used.seen_loading, used.asleep = True, False

        self._in_use[tab_id] = used
        used.session.on(CLOSED, lambda _: self._in_use.pop(tab_id, None))
        used.session.on("Page.frameNavigated", committed)
        # A frozen tab runs no timers, and may not answer at all.
        used.session.begin("Page.setWebLifecycleState", {"state": "active"})


def _if_internal(url: str) -> str | None:
    return url if urls.is_internal(url) else None


async def _ready(used: _InUse, patience: float) -> None:
    """Return when the page can answer. One that is still being parsed after `patience` can."""
    session = used.session

    def blocked() -> bool:
        return bool(session.dialog) or (session.crashed and not session.loading.uncommitted)

    def arriving() -> bool:
        return session.loading.uncommitted or session.loading.parsing

    await session.until(lambda: blocked() or not arriving(), patience)
    if not session.loading.uncommitted:
        waking = 0 if used.asleep else _WAKING_SECONDS
        await session.until(lambda: blocked() or session.enabled.done(), waking)
    if session.closed:
        raise Disconnected("The tab was closed, or the debugger was detached from it.", sent=False)
    if blocked():
        session.check()
    if session.loading.uncommitted:
        raise TabLoading
    if not session.enabled.done():
        used.asleep = True
        raise TabAsleep


def _forget_the_blank_page(session: TabSession, blank: str) -> None:
    """So that going back from the first real page fails, as in a tab that the user opened."""

    def arrived(params: Json) -> None:
        frame = params["frame"]
        # The blank page's own arrival may be heard first.
        if frame["url"] + frame.get("urlFragment", "") != blank:
            unheard()
            reset(_MOST_RESETS)

    def reset(tries: int) -> None:
        def answered(answer: asyncio.Future[Json]) -> None:
            # A page in a new process tells of its arrival before the browser knows of it.
            if tries > 1 and isinstance(answer.exception(), CommandFailed):
                answer.get_loop().call_later(_RESET_PAUSE, reset, tries - 1)

        session.begin("Page.resetNavigationHistory").add_done_callback(answered)

    unheard = session.on("Page.frameNavigated", arrived)

"""The page in each tab that is in use: its session, its loading, and calls of page_js."""

import asyncio
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from arc_core import urls
from arc_core.addresses import is_same_site
from arc_core.errors import ToolError
from arc_server.browsers.base import Referrer
from arc_server.browsers.cdp.driver import CdpDriver
from arc_server.browsers.cdp.session import CLOSED, Json
from arc_server.browsers.cdp.tab import TabSession, past_commit
from arc_server.browsers.chromium.link import Link
from arc_server.browsers.driver import Device
from arc_server.browsers.errors import (
    CommandFailed,
    CommandTimedOut,
    Disconnected,
    NoAnswer,
    TabAsleep,
    TabInternal,
    TabLoading,
)
from arc_server.browsers.page_script import PING, POPUPS_AS_TABS, PageCall, PageReply, read_envelope
from arc_server.browsers.retries import again_if_disconnected
from arc_server.calls.results import Dialog

_WAKING_SECONDS = 5.0
_FRAME_TREE_SECONDS = 1.0
_MOST_RESETS = 200
_RESET_PAUSE = 0.005
_REFERRER_POLICIES = {
    "no-referrer": "noReferrer",
    "never": "noReferrer",
    "no-referrer-when-downgrade": "noReferrerWhenDowngrade",
    "origin": "origin",
    "origin-when-cross-origin": "originWhenCrossOrigin",
    "same-origin": "sameOrigin",
    "strict-origin": "strictOrigin",
    "unsafe-url": "unsafeUrl",
}


@dataclass
class _InUse:
    driver: CdpDriver
    location: str
    internal: str | None = None
    """The address of the browser's own page that the tab shows."""
    seen_loading: bool = False
    """Whether a load that began before we attached has been ruled out or has ended."""
    asleep: bool = False
    """Whether this document has had its time to wake, so that no later call waits as long."""

    @property
    def session(self) -> TabSession:
        return self.driver.state


class AttachedTabs:
    """Attaches to a tab at its first use, and to no other: one frozen tab would stall them all."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._more_scripts = (POPUPS_AS_TABS,) if link.window_mode == "dedicated" else ()
        self._in_use: dict[str, _InUse] = {}
        self._emulated: dict[str, Device] = {}
        self._attaching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._own: set[str] = set()

    async def attach(self, tab_id: str) -> TabSession:
        """The tab's session, whatever it shows."""
        return (await self._use(tab_id)).session

    def note_own(self, tab_id: str) -> None:
        """From now on it runs the start scripts, and draws whenever it is in use."""
        self._own.add(tab_id)
        if used := self._in_use.get(tab_id):
            used.driver.run_start_scripts(*self._more_scripts)

    def forget(self, tab_id: str) -> None:
        self._own.discard(tab_id)

    def __len__(self) -> int:
        return len(self._in_use)

    async def driver(self, tab_id: str) -> CdpDriver:
        """Not for one of the browser's own pages. After a drop or a detach, it is a new one."""
        used = await self._use(tab_id)
        if used.internal:
            raise TabInternal(used.internal)
        return used.driver

    def attached(self, tab_id: str) -> CdpDriver | None:
        return self._in_use[tab_id].driver if tab_id in self._in_use else None

    def dialog(self, tab_id: str) -> Dialog | None:
        """Attaches to nothing, so only a tab in use is known to have one."""
        return self._in_use[tab_id].session.dialog if tab_id in self._in_use else None

    async def navigate(self, tab_id: str, url: str) -> None:
        await self._load(tab_id, "Page.navigate", {"url": url})

    async def follow_link(self, tab_id: str, url: str, referrer: Referrer) -> None:
        """In a blank tab. The protocol's navigation can name a referrer, but always gets the
        `SameSite=Strict` cookies. A blank page's own gets neither, which suits another site."""
        if is_same_site(url, referrer.url, await self._registered_domain(referrer.tab_id)):
            policy = _REFERRER_POLICIES.get(referrer.policy, "strictOriginWhenCrossOrigin")
            link = {"referrer": referrer.url, "referrerPolicy": policy, "transitionType": "link"}
            await self._load(tab_id, "Page.navigate", {"url": url, **link})
            return
        session, started = await self.attach(tab_id), asyncio.Event()
        unheard = session.on("Page.frameStartedLoading", lambda _: started.set())
        try:
            with suppress(NoAnswer):
                await self.run(tab_id, PageCall("leaveFor", {"url": url}, acts=True))
            await asyncio.wait_for(started.wait(), _WAKING_SECONDS)
        except TimeoutError:
            raise NoAnswer("Its tab did not begin to load.") from None
        finally:
            unheard()

    async def _registered_domain(self, tab_id: str) -> str:
        """Only the browser has the list of public suffixes. Empty if it does not say."""
        with suppress(ToolError):
            session = await self.attach(tab_id)
            tree = await session.ask("Page.getFrameTree", timeout=_FRAME_TREE_SECONDS)
            return str(tree["frameTree"]["frame"].get("domainAndRegistry", ""))
        return ""

    async def reload(self, tab_id: str) -> None:
        await self._load(tab_id, "Page.reload", {})

    async def stop(self, tab_id: str) -> None:
        session = await self.attach(tab_id)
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
        return await again_if_disconnected(lambda: self._run(tab_id, call), acts=call.acts)

    async def _run(self, tab_id: str, call: PageCall) -> PageReply:
        used = await self._use(tab_id)
        await _ready(used, call.patience)
        if used.internal:
            raise TabInternal(used.internal)
        reads = not (call.acts or call.script)
        try:
            async with used.session.unless_held_back(call.patience) if reads else nullcontext():
                text = await used.driver.main_frame.world.run(call)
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
        session = await self.attach(tab_id)
        started = asyncio.get_running_loop().create_future()
        stop_listening = session.on("Page.frameStartedLoading", lambda _: started.cancel())
        answer = session.start_loading(method, params)
        # The answer to a navigation waits for the server, but a refusal comes at once.
        try:
            await asyncio.wait(
                [answer, started], timeout=_WAKING_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            stop_listening()
        if answer.done():
            answer.result()

    async def _use(self, tab_id: str) -> _InUse:
        used = self._in_use.get(tab_id) or await self._attach(tab_id)
        if tab_id in self._own:
            used.driver.keep_drawing()
        return used

    async def _attach(self, tab_id: str) -> _InUse:
        async with self._attaching.setdefault(tab_id, asyncio.Lock()):
            if used := self._in_use.get(tab_id):
                return used
            tab = await self._link.tab(tab_id)
            session = await self._link.attach(tab_id)
            used = _InUse(CdpDriver(session), tab.location, _if_internal(tab.url))
            if not session.closed:
                self._keep(tab_id, used)
            return used

    def _keep(self, tab_id: str, used: _InUse) -> None:
        def committed(params: Json) -> None:
            if "parentId" not in params["frame"]:
                used.internal = _if_internal(params["frame"]["url"])
                used.seen_loading, used.asleep = True, False

        def detached(_: Json) -> None:
            # The extension lets go of an idle tab, which must not lose its viewport by that.
            if (device := used.driver.emulation.device) != Device():
                self._emulated[tab_id] = device

        if device := self._emulated.pop(tab_id, None):
            used.driver.emulation.resume(device)
        used.session.on(CLOSED, detached)
        self._in_use[tab_id] = used
        used.session.on(CLOSED, lambda _: self._in_use.pop(tab_id, None))
        used.session.on("Page.frameNavigated", committed)
        # A frozen tab runs no timers, and may not answer at all.
        used.session.begin("Page.setWebLifecycleState", {"state": "active"})
        if tab_id in self._own:
            used.driver.run_start_scripts(*self._more_scripts)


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


def forget_the_blank_page(session: TabSession, blank: str) -> None:
    """So that going back from the first real page fails, as in a tab that the user opened."""

    def arrived(params: Json) -> None:
        frame = params["frame"]
        # The blank page's own arrival may be heard first.
        if frame["url"] + frame.get("urlFragment", "") != blank:
            stop_listening()
            reset(_MOST_RESETS)

    def reset(tries: int) -> None:
        def answered(answer: asyncio.Future[Json]) -> None:
            # A page in a new process tells of its arrival before the browser knows of it.
            if tries > 1 and isinstance(answer.exception(), CommandFailed):
                answer.get_loop().call_later(_RESET_PAUSE, reset, tries - 1)

        session.begin("Page.resetNavigationHistory").add_done_callback(answered)

    stop_listening = session.on("Page.frameNavigated", arrived)

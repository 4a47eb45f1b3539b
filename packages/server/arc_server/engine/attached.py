"""A tab with a DevTools session, for the length of one call."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from arc_server.browser import BrowserUnavailable, PageCall, PageReply, TabLoading, TabNotFound
from arc_server.devtools.frames import Doors
from arc_server.devtools.session import (
    COMMAND_SECONDS,
    CommandTimedOut,
    Disconnected,
    Params,
    Session,
)
from arc_server.devtools.tab import DialogOpen, DialogOpened, TabSession
from arc_server.devtools.world import KeepsNavigating, World
from arc_server.engine.racing import unless
from arc_server.guardrails.refusals import Blocked
from arc_server.page.frames import Frame, FrameGone
from arc_server.page.page import Page
from arc_server.page.targets import Target
from arc_server.page_script import read_envelope

Command = tuple[str, Params]

_AWAKE_SECONDS = 300.0
_CATCHING_UP_SECONDS = 3.0
_CLOSING_SECONDS = 0.5


class Presence:
    """What we keep in a tab for as long as its session lasts."""

    def __init__(self, session: TabSession, location: str) -> None:
        self.session = session
        self.world = World(session)
        self.doors = Doors(session, self.world)
        self.location = location
        self._sleep: asyncio.TimerHandle | None = None

    def wake(self) -> bool:
        """Make the page believe that it is in front, for a while. Whether it did not before.

        Otherwise input stalls for seconds, and nothing that waits to be seen ever loads.
        """
        was_asleep = self._sleep is None
        self.release()
        self._sleep = asyncio.get_running_loop().call_later(_AWAKE_SECONDS, self._let_sleep)
        if was_asleep:
            self.session.begin("Emulation.setFocusEmulationEnabled", {"enabled": True})
        return was_asleep

    def release(self) -> None:
        if self._sleep:
            self._sleep.cancel()
        self._sleep = None

    def _let_sleep(self) -> None:
        self.release()
        self.session.begin("Emulation.setFocusEmulationEnabled", {"enabled": False})


class Attached:
    def __init__(self, page: Page, presence: Presence) -> None:
        self.page = page
        self.session = presence.session
        self._presence = presence
        self._documents = self.session.documents
        self._met_dialog = False
        self.closed = False
        """Whether the page closed its tab in answer to this call's input."""
        self.met_chooser = False
        """Whether this call's input would have opened a file chooser."""

    @property
    def moved_on(self) -> bool:
        """Whether the document that this call began with has gone, or is going."""
        return self.session.loading.uncommitted or self.session.documents != self._documents

    @property
    def interrupted(self) -> bool:
        """Whether the page has moved on or opened a dialog, so that it can take no more input."""
        return self.moved_on or self.closed or self._met_dialog or bool(self.session.dialog)

    async def ready(self, patience: float = 3.0) -> None:
        """Wait for a document that can answer, and make it the one that this call is about."""
        session = self.session
        await session.until(
            lambda: bool(session.dialog) or not session.loading.uncommitted, patience
        )
        session.check()
        if session.loading.uncommitted:
            raise TabLoading
        self._documents = session.documents

    async def catch_up(self) -> None:
        """Return once the page has dealt with all that was sent, unless it cannot answer now."""
        if not (self.session.crashed or self.session.loading.uncommitted):
            with suppress(DialogOpen, DialogOpened, CommandTimedOut):
                await self.session.ask(
                    "Runtime.releaseObjectGroup",
                    {"objectGroup": "console"},
                    timeout=_CATCHING_UP_SECONDS,
                )

    async def read(
        self, op: str, args: Mapping[str, object], timeout: float = COMMAND_SECONDS
    ) -> Any:
        """`Page.read` over the session, which costs no Apple Event."""
        return (await self.page.send(PageCall(op, args, timeout=timeout), via=self._run)).value

    async def inspect(self, op: str, target: Target, args: Mapping[str, object]) -> Any:
        """`Page.inspect`, over the session unless it needs the refs that the back end holds."""
        via = None if target.for_page()["form"] == "ref" else self._run
        return await self.page.inspect(op, target, args, via)

    async def afterwards(
        self, op: str, args: Mapping[str, object], frame: Frame | None = None
    ) -> Any:
        """`read`, after an action. None if the page has left or closed, or a dialog holds it."""
        if self.moved_on or self.closed:
            return None
        reading = frame.value(PageCall(op, args)) if frame else self.read(op, args)
        try:
            return await unless(self.session, lambda: self.moved_on, reading)
        except FrameGone:
            return None
        except (Disconnected, TabNotFound):
            if not await self._has_closed():
                raise
        except (DialogOpen, DialogOpened):
            self._met_dialog = True
        except (KeepsNavigating, Blocked):
            if not self.moved_on:
                raise
        return None

    async def perform(self, commands: Sequence[Command], of: Session | None = None) -> None:
        """Send input all at once, so that no press is left without its release.

        Returns early if it opens a dialog, since the browser then withholds its answer.
        """
        *first, last = commands
        self.session.check()
        sent = [(of or self.session).begin(*command) for command in first]
        try:
            await self.session.ask(*last, of=of)
        except DialogOpened:
            self._met_dialog = True
        except Disconnected as lost:
            if not (lost.sent and await self._has_closed()):
                raise
        for answer in sent:
            if answer.done() and not self.closed:
                answer.result()

    async def capture(self, params: Params, seconds: float = COMMAND_SECONDS) -> str:
        """A picture, in base64."""
        # A capture hangs without a frame.
        with self.drawing():
            picture = await self.session.ask("Page.captureScreenshot", params, timeout=seconds)
        return str(picture["data"])

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """A hidden tab draws few frames or none, even in focus. A screencast makes it draw."""
        self.session.begin(
            "Page.startScreencast", {"format": "jpeg", "maxWidth": 1, "maxHeight": 1}
        )
        try:
            yield
        finally:
            self.session.begin("Page.stopScreencast")

    @contextmanager
    def without_choosers(self) -> Iterator[None]:
        """No tool could close a file chooser. Afterwards the user may want one in this tab."""
        unheard = self.session.on("Page.fileChooserOpened", self._chooser_opened)
        self.session.begin("Page.setInterceptFileChooserDialog", {"enabled": True})
        try:
            yield
        finally:
            unheard()
            self.session.begin("Page.setInterceptFileChooserDialog", {"enabled": False})

    async def redraw(self) -> None:
        """The browser gives a pointer event to whichever frame it last drew at that point. In a
        hidden tab that may be a frame of another origin which has long been scrolled away."""
        await self.capture({"format": "jpeg", "quality": 0, "optimizeForSpeed": True})

    async def _has_closed(self) -> bool:
        """A tab is listed for a moment after its session has ended."""
        try:
            async for _ in self.page.clock.polls(_CLOSING_SECONDS):
                await self.page.browser.tab(self.page.id)
        except TabNotFound:
            self.closed = True
        except BrowserUnavailable:
            return False
        return self.closed

    def _chooser_opened(self, params: Params) -> None:
        self.met_chooser = True

    async def _run(self, tab_id: str, call: PageCall) -> PageReply:
        return read_envelope(await self._presence.world.run(call), tab_id, self._presence.location)

"""A page together with its driver, for the length of one call."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from arc_server.browsers.driver import COMMAND_SECONDS, InputEvent, TabDriver
from arc_server.browsers.errors import (
    BrowserUnavailable,
    CommandTimedOut,
    DialogOpen,
    DialogOpened,
    Disconnected,
    KeepsNavigating,
    TabLoading,
    TabNotFound,
)
from arc_server.browsers.page_script import PageCall, PageReply
from arc_server.guardrails.refusals import Blocked
from arc_server.page.frames import Frame, FrameGone
from arc_server.page.logs import logged_driver
from arc_server.page.ops import Link, Operation
from arc_server.page.page import Page
from arc_server.page.targets import Target

T = TypeVar("T")

BLOCKING = "A dialog blocks the tab. Answer it with handle_dialog."

_CLOSING_SECONDS = 0.5
_REDRAWS_SECONDS = 2.0


@dataclass
class _Location:
    """The tab's place in the sidebar, which its driver does not know."""

    name: str | None = None


class DrivenPage:
    def __init__(self, page: Page, driver: TabDriver) -> None:
        self.page = page
        self.driver = driver
        self.state = driver.state
        self._documents = self.state.documents
        self._met_dialog = False
        self.closed = False
        """Whether the page closed its tab in answer to this call's input."""
        self.link_in_doubt = False
        """Whether a click on a link to a new tab ended before the page said who is to open it."""
        self.met_chooser = False
        """Whether this call's input would have opened a file chooser."""
        self.takes_links = False
        """Whether a click leaves a link's new tab to the server."""
        self.taken_link: Link | None = None

    @classmethod
    async def of(cls, page: Page) -> Self:
        """Ready for input or a picture. Raises if there is no driver, or a dialog."""
        tab = cls(page, (await logged_driver(page)).driver)
        await tab.ready()
        return tab

    @classmethod
    async def if_possible(cls, page: Page) -> Self | None:
        """With focus emulated, if the tab has a driver. Begins no logs."""
        driver = await page.driver_if_any()
        if driver and driver.emulate_focus():
            await driver.catch_up()
        return cls(page, driver) if driver else None

    @property
    def moved_on(self) -> bool:
        """Whether the document that this call began with has gone, or is going."""
        return self.state.loading.uncommitted or self.state.documents != self._documents

    @property
    def interrupted(self) -> bool:
        """Whether the page has moved on or opened a dialog, so that it can take no more input."""
        return self.moved_on or self.closed or self._met_dialog or bool(self.state.dialog)

    async def ready(self, patience: float = 3.0) -> None:
        """Wait for a document that can answer, and make it the one that this call is about."""
        state = self.state
        await state.until(lambda: bool(state.dialog) or not state.loading.uncommitted, patience)
        state.check()
        if state.loading.uncommitted:
            raise TabLoading
        self._documents = state.documents

    async def run(self, op: Operation[T], target: Target | None = None) -> T:
        """`Page.run` by the driver, which costs Arc no Apple Event. Only the back end has refs."""
        op = replace(op, timeout=COMMAND_SECONDS) if op.timeout == PageCall.timeout else op
        by_ref = target and target.for_page()["form"] == "ref"
        return await self.page.run(op, target, None if by_ref else self._by_driver)

    async def afterwards(self, op: Operation[T], frame: Frame | None = None) -> T | None:
        """`run`, after an action. None if the page has left or closed, or a dialog holds it."""
        if self.moved_on or self.closed:
            return None
        try:
            return await self.state.unless(lambda: self.moved_on, (frame or self).run(op))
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

    async def perform(self, events: Sequence[InputEvent]) -> None:
        async with self.acting():
            await self.driver.input.perform(events)

    @asynccontextmanager
    async def acting(self) -> AsyncIterator[None]:
        """Input that opens a dialog or closes the tab gets no answer, and has worked."""
        try:
            yield
        except DialogOpened:
            self._met_dialog = True
        except Disconnected as lost:
            if not (lost.sent and await self._has_closed()):
                raise

    def without_choosers(self) -> AbstractContextManager[None]:
        """No tool could close a file chooser. Afterwards the user may want one in this tab."""
        return self.driver.input.intercepting_choosers(lambda: setattr(self, "met_chooser", True))

    async def redraw(self) -> None:
        """The browser gives a pointer event to whichever frame it last drew at that point. In a
        hidden tab that may be a frame of another origin which has long been scrolled away."""
        # A minimized window may not draw at all, as is reported of macOS.
        with suppress(CommandTimedOut):
            await self.driver.screen.screenshot("jpeg", 0, None, _REDRAWS_SECONDS)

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

    async def _by_driver(self, tab_id: str, call: PageCall) -> PageReply:
        location = self.page.remembered(_Location)
        location.name = location.name or (self.page.tab or await self.page.refresh()).location
        reply = await self.driver.main_frame.run(call)
        return replace(reply, tab=replace(reply.tab, id=tab_id, location=location.name))

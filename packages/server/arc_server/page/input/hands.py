"""Carries out an action of page_js, with real input or with synthetic."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.browsers.base import drivers_of, focus_of
from arc_server.browsers.errors import KeepsNavigating, NoAnswer, TabLoading
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.page import ops
from arc_server.page.driven import BLOCKING, DrivenPage
from arc_server.page.frames import FrameGone
from arc_server.page.input import events
from arc_server.page.input.witness import await_focus, steady_projection
from arc_server.page.links import open_link
from arc_server.page.ops import Json, Need, Operation
from arc_server.page.page import Page
from arc_server.page.settling import Acting, settling
from arc_server.page.targets import Target
from arc_server.sharing.ownership import Ownership

T = TypeVar("T")
Input = Annotated[
    Literal["auto", "trusted", "synthetic"],
    Field(description="auto: trusted in your own background tabs."),
]
GoesOn = Callable[[Json], Awaitable[bool]]
"""Is given an action's result so far."""

_MOST_BEGINNINGS = 3
_LINK_IN_DOUBT = "If the link's tab does not open after the dialog, give its address to open_url."
_POINTER_OPS = ("click", "clickPoint", "hover")


class CutShort(ToolError):
    code = "document_changed"
    remedy = "A part of it may have been done: look at the page."


class Hands:
    """With no `tab`, all input is synthetic. With `only_real`, what real input cannot do fails."""

    def __init__(
        self,
        page: Page,
        tab: DrivenPage | None = None,
        *,
        only_real: bool = False,
        files: Sequence[Path] = (),
    ) -> None:
        self._files = files
        self._page = page
        self._tab = tab
        self._only_real = only_real
        self._frame_has_focus = False

    @property
    def met_chooser(self) -> bool:
        return self._tab is not None and self._tab.met_chooser

    async def run(
        self, op: Operation[T], target: Target | None = None, goes_on: GoesOn | None = None
    ) -> T:
        """The action's result, or its result so far if its input made the page leave or block.

        Only an action with `goes_on` may end before all of its input has been sent.
        """
        token = secrets.token_hex(12)
        how = {"token": token, "real": self._tab is not None, "onlyReal": self._only_real}
        if self._tab and self._tab.takes_links:
            how["takesLinks"] = True
        state = await self._begin(Operation(op.op, {**op.args, **how}, acts=True), target)
        done: Json | None = None
        while need := state.get("need"):
            blocked = self._tab is not None and self._tab.interrupted
            if done and goes_on and (blocked or not await goes_on(done)):
                return op.parse(done)
            if blocked and "pauseMs" not in need:
                raise _cut_short()
            covered = await self._supply(need, state)
            done = state
            if not (resumed := await self._resume(ops.resume(token=token, covered=covered))):
                if covered or state.get("unfinished"):
                    raise _cut_short()
                break
            # A frame knows the point only within itself.
            state = resumed | {"at": done["at"]} if self._page.frame and "at" in need else resumed
        if self._tab and (link := state.pop("takenLink", None)):
            self._tab.taken_link = link
        if self._tab and state.pop("linkInDoubt", False):
            self._tab.link_in_doubt = True
        return op.parse(state)

    async def _begin(self, op: Operation[Json], target: Target | None) -> Json:
        page, tab, frame = self._page, self._tab, self._page.frame
        # Only the back end's own world remembers that a field was once a password field.
        runner = tab if tab and self._only_real and op.op in _POINTER_OPS else page
        for _ in range(_MOST_BEGINNINGS):
            # With no target, an action goes on in the frame of the one before it, if any.
            state = await (frame.run(op) if frame and not target else runner.run(op, target))
            if not (tab and tab.moved_on and "need" in state) or "pauseMs" in state["need"]:
                return state
            # Nothing has been sent, so beginning again repeats nothing.
            await tab.ready()
            page.return_to(None)
        raise KeepsNavigating

    async def _supply(self, need: Need, state: Json) -> str | None:
        """Gives what covers the element's frame, if nothing was sent for that reason."""
        tab, frame = self._tab, self._page.frame
        if "pauseMs" in need:
            await self._page.clock.sleep(need["pauseMs"] / 1000)
            return None
        assert tab
        if "at" not in need:
            if frame and not self._frame_has_focus:
                await await_focus(tab, frame)
                self._frame_has_focus = True
            await tab.perform(events.of_keyboard(need))
            return None
        x, y = need["at"]["x"], need["at"]["y"]
        if frame:
            now = await steady_projection(tab, frame, x, y)
            if now.covered_by:
                return now.covered_by
            x, y = now.x, now.y
            state["at"] = {"x": x, "y": y}
        elif need["foreignFrames"]:
            await tab.redraw()
        if tab.interrupted:
            raise _cut_short()
        if "drag" in need:
            await tab.perform(events.of_drag(need, x, y, self._files))
            return None
        # A move that no press follows waits for a frame.
        with nullcontext() if "count" in need else tab.driver.screen.drawing():
            await tab.perform(events.of_pointer(need, x, y))
        return None

    async def _resume(self, op: Operation[Json | None]) -> Json | None:
        page, tab = self._page, self._tab
        try:
            return await (tab.afterwards(op, page.frame) if tab else page.run_in_frame(op))
        except (TabLoading, FrameGone):
            return None
        except NoAnswer:
            if tab and (tab.moved_on or page.frame):
                return None
            raise


def _cut_short() -> CutShort:
    return CutShort("The page navigated or opened a dialog before the action was over.")


@asynccontextmanager
async def real_input(
    tab: DrivenPage,
    args: Acting,
    call: Call,
    *,
    may_open_tabs: bool = True,
    out_of_sight: bool = False,
) -> AsyncIterator[DrivenPage]:
    """`settling`, for input that may close the tab, or block it, before the page can answer."""
    focus = focus_of(tab.page.browser)
    tab.takes_links = focus.opens_links and tab.page.mine
    try:
        async with focus.kept(tab.page.id, out_of_sight=out_of_sight):
            with tab.without_choosers():
                async with settling(args, tab.page, call, may_open_tabs=may_open_tabs):
                    yield tab
                    if tab.taken_link:
                        await open_link(tab.page, call, tab.taken_link)
    finally:
        if tab.closed:
            call.report(Consequences(warning="The tab closed as the input arrived."))
        elif dialog := tab.state.dialog:
            call.report(Consequences(dialog=dialog, warning=BLOCKING))
            if tab.link_in_doubt:
                call.report(Consequences(warning=_LINK_IN_DOUBT))
        elif tab.moved_on:
            call.report(Consequences(navigated=True))


class InputChoice:
    """Decides what `input` means for a tab, before anything is sent to it."""

    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership

    @asynccontextmanager
    async def hands(
        self, input: Input, args: Acting, page: Page, call: Call, *, may_open_tabs: bool = True
    ) -> AsyncIterator[Hands]:
        """Wraps the action as `settling` does."""
        drivers = drivers_of(page.browser)
        own = input == "auto" and page.id in self._ownership.owned
        tab = await DrivenPage.if_possible(page) if own else None
        if input == "trusted":
            tab = await DrivenPage.of(page)
        if tab and (input == "trusted" or await drivers.is_out_of_sight(page.id)):
            await tab.ready()
            async with real_input(
                tab, args, call, may_open_tabs=may_open_tabs, out_of_sight=input != "trusted"
            ):
                yield Hands(page, tab)
            return
        with tab.without_choosers() if tab else nullcontext():
            async with settling(args, page, call, may_open_tabs=may_open_tabs):
                if tab and may_open_tabs:
                    await drivers.lend_gesture(page.id)
                yield Hands(page)

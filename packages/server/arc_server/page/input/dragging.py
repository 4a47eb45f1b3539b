"""A drag with the real mouse, whether the page follows the pointer or uses drag and drop."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal, Self

from arc_core.errors import ToolError
from arc_server.browsers.driver import DragEvent, InputEvent, PointerEvent
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input import mouse
from arc_server.page.input.mouse import KeepsSlipping
from arc_server.page.input.witness import NotReceived, Witness
from arc_server.page.ops import Aim, Point
from arc_server.page.targets import Target

_STARTS_A_DRAG = 6
"""Pixels. Less is a click."""
_INTERCEPTED_SECONDS = 5.0


class NotDropped(ToolError):
    code = "not_dropped"
    remedy = "Nothing was moved. Look at the page for the element that takes drops."


@dataclass(frozen=True)
class DragResult:
    start: Aim
    end: Aim
    native: bool
    covered_by: str | None


async def drag(
    tab: DrivenPage, start: Target | Point, end: Target | Point, steps: int
) -> DragResult:
    # The end comes first, so that a bad one fails before anything is pressed.
    at_start, at_end = Witness(tab), Witness(tab)
    if isinstance(end, Point):
        goal = await mouse.take_aim(at_end, end, presses=False)
    else:
        goal = await at_end.post(ops.choose_element(), end)
    origin = await mouse.take_aim(at_start, start, presses=True)
    with _Gesture.begun(tab, origin.at) as gesture:
        with tab.driver.screen.drawing():
            await gesture.grab(origin, at_start)
        to, covered_by = (
            (goal.at, None) if isinstance(end, Point) else await _where_now(tab, at_end)
        )
        # Each move waits for a frame, or else for a second.
        with tab.driver.screen.drawing():
            await gesture.travel(to, steps, at_start)
        if gesture.native and covered_by:
            raise NotDropped(f"{covered_by} covers the drop target.", covered_by=covered_by)
        if gesture.native:
            # Dropped text goes into a field as typed text does.
            await tab.page.permit_input(at=(to.x, to.y), text=True)
        await gesture.let_go()
    await at_start.ask()
    seen = await at_end.ask()
    if gesture.native and seen and not (seen["dropped"] or goal.unseen):
        raise NotDropped("The drag began, but nothing took the drop.", native_drag=True)
    return DragResult(origin, goal, gesture.native, covered_by)


async def _where_now(tab: DrivenPage, witness: Witness) -> tuple[Point, str | None]:
    now = await witness.ask("whereNow", last=False)
    if not (now and now["at"]):
        raise KeepsSlipping("The drag's target went away as the drag began.")
    if now["foreignFrames"]:
        await tab.redraw()
    return Point.model_validate(now["at"]), now["coveredBy"]


class _Gesture:
    def __init__(self, tab: DrivenPage, at: Point, native: asyncio.Event) -> None:
        self._tab = tab
        self._at = at
        self._native = native
        self._held = self._entered = False

    @classmethod
    @contextmanager
    def begun(cls, tab: DrivenPage, at: Point) -> Iterator[Self]:
        """Leaves no button held, however the drag ends."""
        with tab.driver.input.intercepting_drags() as native:
            gesture = cls(tab, at, native)
            try:
                yield gesture
            finally:
                if gesture._held:
                    tab.driver.input.post(gesture._release("cancel"))

    @property
    def native(self) -> bool:
        return self._native.is_set()

    async def grab(self, aim: Aim, witness: Witness) -> None:
        self._held = True
        await self._perform(self._pointer("move"), self._pointer("down"))
        seen = await witness.ask(last=False)
        if seen and seen["intruder"]:
            cause = f"{seen['intruder']} took the element's place, so the press was withheld."
            raise KeepsSlipping(cause, covered_by=seen["intruder"])
        if seen and not (seen["pressed"] or aim.unseen):
            raise NotReceived("The press was sent, but the page did not receive it.")
        # The drag must be under way before its target is scrolled to.
        nudge = _STARTS_A_DRAG if self._at.x < _STARTS_A_DRAG else -_STARTS_A_DRAG
        await self._perform(PointerEvent("drag", self._at.x + nudge, self._at.y))
        await self._await_native(witness)

    async def travel(self, to: Point, steps: int, witness: Witness) -> None:
        x, y = self._at.x, self._at.y
        for step in range(1, steps + 1):
            self._at = Point(x=x + (to.x - x) * step / steps, y=y + (to.y - y) * step / steps)
            await self._arrive()
        await self._await_native(witness)
        # The first event over an element only enters it; the second asks whether it takes drops.
        await self._arrive()

    async def let_go(self) -> None:
        self._held = False
        await self._tab.perform(self._release("drop"))

    def _release(self, how: Literal["drop", "cancel"]) -> list[InputEvent]:
        ending = [DragEvent(how, self._at.x, self._at.y)] if self.native else []
        return [*ending, self._pointer("up")]

    def _pointer(self, kind: Literal["move", "drag", "down", "up"]) -> PointerEvent:
        return PointerEvent(kind, self._at.x, self._at.y)

    async def _arrive(self) -> None:
        if not self.native:
            await self._perform(self._pointer("drag"))
            return
        if not self._entered:
            self._entered = True
            await self._perform(DragEvent("enter", self._at.x, self._at.y))
        await self._perform(DragEvent("over", self._at.x, self._at.y))

    async def _await_native(self, witness: Witness) -> None:
        """The browser may tell of a drag only after it has answered the move that began it."""
        if not self.native and (seen := await witness.ask(last=False)) and seen["dragging"]:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._native.wait(), _INTERCEPTED_SECONDS)

    async def _perform(self, *events: InputEvent) -> None:
        if not self._tab.interrupted:
            await self._tab.perform(events)
        if self._tab.interrupted:
            cause = "The page navigated or opened a dialog in the middle of the drag."
            raise NotDropped(cause, remedy="Look at the page.")

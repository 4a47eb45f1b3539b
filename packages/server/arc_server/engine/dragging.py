"""A drag with the real mouse, whether the page follows the pointer or uses drag and drop."""

import asyncio
from dataclasses import dataclass

from arc_core.errors import ToolError
from arc_server.devtools.session import Json
from arc_server.engine import mouse
from arc_server.engine.attached import Attached, Command
from arc_server.engine.mouse import Aim, KeepsSlipping, Point
from arc_server.engine.witness import NotReceived, Witness
from arc_server.page.targets import Target

_STARTS_A_DRAG = 6
"""Pixels. Less is a click."""
_INTERCEPTED_SECONDS = 5.0


class NotDropped(ToolError):
    code = "not_dropped"
    remedy = "Nothing was moved. Look at the page for the element that takes drops."


@dataclass(frozen=True)
class Dragged:
    start: Aim
    end: Aim
    native: bool
    covered_by: str | None


async def drag(tab: Attached, start: Target | Point, end: Target | Point, steps: int) -> Dragged:
    # The end comes first, so that a bad one fails before anything is pressed.
    at_start, at_end = Witness(tab), Witness(tab)
    if isinstance(end, Point):
        goal = await mouse.take_aim(at_end, end, presses=False)
    else:
        goal = Aim.model_validate(await at_end.post("chooseElement", end, {}))
    origin = await mouse.take_aim(at_start, start, presses=True)
    gesture = _Gesture(tab, origin.at)
    try:
        with tab.drawing():
            await gesture.grab(origin, at_start)
        to, covered_by = (
            (goal.at, None) if isinstance(end, Point) else await _where_now(tab, at_end)
        )
        # Each move waits for a frame, or else for a second.
        with tab.drawing():
            await gesture.travel(to, steps, at_start)
        if gesture.native and covered_by:
            raise NotDropped(f"{covered_by} covers the drop target.", covered_by=covered_by)
        if gesture.native:
            # Dropped text goes into a field as typed text does.
            await tab.page.permit_input(at=(to.x, to.y), text=True)
        await gesture.let_go()
    finally:
        gesture.finish()
    await at_start.ask()
    seen = await at_end.ask()
    if gesture.native and seen and not (seen["dropped"] or goal.unseen):
        raise NotDropped("The drag began, but nothing took the drop.", native_drag=True)
    return Dragged(origin, goal, gesture.native, covered_by)


async def _where_now(tab: Attached, witness: Witness) -> tuple[Point, str | None]:
    now = await witness.ask("whereNow", last=False)
    if not (now and now["at"]):
        raise KeepsSlipping("The drag's target went away as the drag began.")
    if now["foreignFrames"]:
        await tab.redraw()
    return Point.model_validate(now["at"]), now["coveredBy"]


class _Gesture:
    def __init__(self, tab: Attached, at: Point) -> None:
        self._tab = tab
        self._at = at
        self._held = self._entered = False
        self._data: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._unheard = tab.session.on("Input.dragIntercepted", self._intercepted)
        # Or the operating system would take over, and wait for the user's own mouse.
        tab.session.begin("Input.setInterceptDrags", {"enabled": True})

    @property
    def native(self) -> bool:
        return self._data.done()

    async def grab(self, aim: Aim, witness: Witness) -> None:
        self._held = True
        await self._perform(mouse.move(self._at), mouse.press(self._at))
        seen = await witness.ask(last=False)
        if seen and seen["intruder"]:
            cause = f"{seen['intruder']} took the element's place, so the press was withheld."
            raise KeepsSlipping(cause, covered_by=seen["intruder"])
        if seen and not (seen["pressed"] or aim.unseen):
            raise NotReceived("The press was sent, but the page did not receive it.")
        # The drag must be under way before its target is scrolled to.
        nudge = _STARTS_A_DRAG if self._at.x < _STARTS_A_DRAG else -_STARTS_A_DRAG
        await self._perform(mouse.move(Point(x=self._at.x + nudge, y=self._at.y), held=True))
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
        commands = [self._drag_event("drop")] if self.native else []
        self._held = False
        await self._tab.perform([*commands, mouse.release(self._at)])

    def finish(self) -> None:
        """Leaves no button held, however the drag ended."""
        session = self._tab.session
        if self._held:
            if self.native:
                session.begin(*self._drag_event("dragCancel"))
            session.begin(*mouse.release(self._at))
        self._unheard()
        session.begin("Input.setInterceptDrags", {"enabled": False})

    async def _arrive(self) -> None:
        if not self.native:
            await self._perform(mouse.move(self._at, held=True))
            return
        kinds = ["dragOver"] if self._entered else ["dragEnter", "dragOver"]
        self._entered = True
        for kind in kinds:
            await self._perform(self._drag_event(kind))

    async def _await_native(self, witness: Witness) -> None:
        """The browser may tell of a drag only after it has answered the move that began it."""
        if not self.native and (seen := await witness.ask(last=False)) and seen["dragging"]:
            await asyncio.wait([self._data], timeout=_INTERCEPTED_SECONDS)

    async def _perform(self, *commands: Command) -> None:
        if not self._tab.interrupted:
            await self._tab.perform(commands)
        if self._tab.interrupted:
            cause = "The page navigated or opened a dialog in the middle of the drag."
            raise NotDropped(cause, remedy="Look at the page.")

    def _drag_event(self, kind: str) -> Command:
        where = {"x": self._at.x, "y": self._at.y}
        return "Input.dispatchDragEvent", {"type": kind, **where, "data": self._data.result()}

    def _intercepted(self, event: Json) -> None:
        if not self._data.done():
            self._data.set_result(event["data"])

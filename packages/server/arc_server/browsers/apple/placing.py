"""Puts the agent window out of the way, and checks that it went."""

from collections.abc import Sequence
from contextlib import suppress

from arc_core.errors import ToolError
from arc_core.placement import Display, Frame, Placement, Plan, displays_of, plan
from arc_server.browsers.apple.accessibility import Accessibility, DesktopFailed, DesktopWindow
from arc_server.browsers.apple.application import Application
from arc_server.clock import Clock


async def read_displays(app: Application) -> list[Display]:
    # In a new process: without a run loop, AppKit's first answer stands for ever.
    screens = await app.ask("screens", fresh=True)
    return displays_of([(Frame(*whole), Frame(*usable)) for whole, usable in screens])


_LISTED_SECONDS = 2.0


class Placer:
    def __init__(self, app: Application, accessibility: Accessibility, clock: Clock) -> None:
        self._app = app
        self._accessibility = accessibility
        self._clock = clock

    async def place(self, window_id: str, requested: Placement, *, new: bool) -> Plan | None:
        """What was done. None while Accessibility cannot reach the window: try another time."""
        if requested is Placement.NONE:
            return Plan(requested)
        if not await self._listed(window_id, _LISTED_SECONDS if new else 0):
            return None
        try:
            displays = [] if requested is Placement.MINIMIZED else await read_displays(self._app)
            wanted = plan(requested, displays)
            if await self._carry_out(window_id, wanted):
                return wanted
            cause = "macOS left it as it was."
        except ToolError as error:
            cause = error.cause
        return Plan(Placement.NONE, note=f"The window could not be placed. {cause}")

    async def move_back(self, before: Sequence[DesktopWindow], *, but: str) -> int:
        """Making and placing a window has been seen to move the user's. Gives how many returned."""
        frames = {one.identifier: one.frame for one in before if not one.identifier.endswith(but)}
        returned = 0
        with suppress(DesktopFailed):
            for now in await self._accessibility.windows() if frames else ():
                if (frame := frames.get(now.identifier, now.frame)) != now.frame:
                    returned += await self._accessibility.move(now.identifier, frame) == frame
        return returned

    async def _listed(self, window_id: str, seconds: float) -> bool:
        with suppress(DesktopFailed):
            async for _ in self._clock.polls(seconds):
                if await self._accessibility.window(window_id):
                    return True
        return False

    async def _carry_out(self, window_id: str, wanted: Plan) -> bool:
        if wanted.placement is Placement.MINIMIZED:
            return await self._accessibility.set_minimized(window_id, True)
        if wanted.frame is None:
            return True
        landed = await self._accessibility.move(window_id, wanted.frame)
        # The browser may hold its window to a size of its own.
        return landed is not None and landed.overlap(wanted.frame) > landed.area / 2

"""The server's end of a witness in the page, which sees where a drag goes."""

import secrets
from collections.abc import Mapping
from typing import Any

from arc_core.errors import ToolError
from arc_server.browsers.errors import KeepsNavigating
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.frames import Frame, Projection
from arc_server.page.ops import Aim, Operation, Point
from arc_server.page.targets import Target

UNSEEN = "It went to a frame of another origin, so its arrival could not be checked."
CHOOSER = "That opens a file chooser, which was kept from showing. Use upload_file."

_MOST_PREPARATIONS = 3
_MOST_PROJECTIONS = 5
_FOCUSING_SECONDS = 3.0


class NotReceived(ToolError):
    code = "input_not_received"
    remedy = "Look at the page before you try again."


class Covered(ToolError):
    code = "covered"
    remedy = "Nothing was sent. Deal with that first."


class Witness:
    def __init__(self, tab: DrivenPage) -> None:
        self._tab = tab
        self._frame: Frame | None = None
        self._token = secrets.token_hex(12)

    async def post(self, op: Operation[Aim], target: Target | None) -> Aim:
        """Run the operation that prepares for input. Its document is still there on return."""
        tab, op = self._tab, op.with_args(token=self._token)
        for _ in range(_MOST_PREPARATIONS):
            tab.page.return_to(None)
            ready = await tab.run(op, target)
            self._frame = frame = tab.page.frame
            if frame:
                tab.page.visited.frames_acted_in.append(frame.driver.url)
            if frame and "presses" in op.args:
                at, covered_by = await self._in_tab(frame, vars(ready.at))
                if covered_by:
                    raise Covered(f"{covered_by} covers the element.", covered_by=covered_by)
                ready = ready.model_copy(update={"at": Point(**at)})
            elif ready.foreign_frames and not tab.moved_on:
                await tab.redraw()
            if not tab.moved_on:
                return ready
            await tab.ready()
        raise KeepsNavigating

    async def ask(self, question: str = "outcome", *, last: bool = True) -> dict[str, Any] | None:
        """None if the input has opened a dialog, or replaced the document and the witness."""
        asked = ops.ask_witness(token=self._token, question=question, last=last)
        answer = await self._tab.afterwards(asked, self._frame)
        if self._frame and answer and answer.get("at"):
            answer["at"], covered_by = await self._in_tab(self._frame, answer["at"])
            answer["coveredBy"] = answer["coveredBy"] or covered_by
        return answer

    async def _in_tab(
        self, frame: Frame, at: Mapping[str, float]
    ) -> tuple[dict[str, float], str | None]:
        """Also gives what covers the point."""
        now = await steady_projection(self._tab, frame, at["x"], at["y"])
        return {"x": now.x, "y": now.y}, now.covered_by


async def await_focus(tab: DrivenPage, frame: Frame) -> None:
    async for _ in tab.page.clock.polls(_FOCUSING_SECONDS):
        if await frame.has_focus():
            return
    raise NotReceived("The page keeps the focus from that frame, so no key was sent.")


async def steady_projection(tab: DrivenPage, frame: Frame, x: float, y: float) -> Projection:
    """A scroll inside a frame goes on to move the documents around it a moment later."""
    before = await frame.project(x, y)
    for _ in range(_MOST_PROJECTIONS):
        await tab.redraw()
        if (now := await frame.project(x, y)) == before:
            return now
        before = now
    raise NotReceived("The element's frame keeps moving, so nothing was sent.")

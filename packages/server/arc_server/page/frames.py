"""Runs page_js in a frame of another origin, under the guardrails."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.browsers.driver import COMMAND_SECONDS, FrameDriver
from arc_server.browsers.errors import Disconnected, KeepsNavigating, NoAnswer
from arc_server.browsers.page_script import PageCall, PageFault, PageReply
from arc_server.page import ops
from arc_server.page.guard import PageGuard
from arc_server.page.ops import Operation
from arc_server.page.refs import TabRefs

T = TypeVar("T")

_ENTERED_SCHEMES = ("http", "https", "about", "blob", "data", "file")


class FrameGone(ToolError):
    code = "frame_changed"
    remedy = "Take a new snapshot."

    def __init__(self) -> None:
        super().__init__("The frame has navigated or left the page.")


class FrameUnreachable(ToolError):
    code = "frame_unreachable"


def may_be_sent_on(call: PageCall, way: Mapping[str, Any]) -> bool:
    """Not if a script came upon the ref: that has run in part, and must not run again."""
    targets = (each for each in call.args.values() if isinstance(each, Mapping))
    return "ref" not in way or any(target.get("value") == way["ref"] for target in targets)


@dataclass(frozen=True)
class Projection:
    """Where a point of a frame is in the tab's viewport."""

    x: float
    y: float
    scale: float
    covered_by: str | None


@dataclass
class Frame:
    """One document, for the length of one call. It never stands for the frame's next."""

    driver: FrameDriver
    guard: PageGuard
    refs: TabRefs
    address: str | None = None
    """What the guard approved. None for the top document, which the guard itself keeps."""
    document: str | None = None
    parent: Self | None = None
    path: tuple[str, ...] = ()
    """The key of each frame on the way here, in the document that holds it."""
    place: Mapping[str, object] | None = None

    async def enter(
        self, key: str, *, acts: bool = False, timeout: float = COMMAND_SECONDS
    ) -> Self:
        """Raises `Blocked` before anything runs in a frame that the guardrails forbid."""
        place = await self.run(replace(ops.place_frame(key=key, acts=acts), timeout=timeout))
        try:
            child = await self.driver.child(key, timeout) if place else None
        except Disconnected:
            raise FrameGone from None
        if not child:
            raise FrameGone
        url = child.url or urls.BLANK
        if urls.scheme(url) not in _ENTERED_SCHEMES:
            failed = urls.is_error_page(url)
            raise FrameUnreachable(f"The frame {'did not load' if failed else 'is no web page'}.")
        address, path = self.guard.approve(url), (*self.path, key)
        return type(self)(child, self.guard, self.refs, address, None, self, path, place)

    async def follow(
        self, way: Mapping[str, Any], call: PageCall, prelude: Operation[Any] | None
    ) -> tuple[Self, PageReply]:
        """Send a call on to where its `in_frame` fault points."""
        frame = self
        for key in way["path"]:
            frame = await frame.enter(key, acts=call.acts)
        args = dict(call.args)
        if "ref" in way:
            frame.document = way["document"]
        else:
            args["target"] = None
        call = replace(call, args=args)
        if prelude:
            await frame.run(prelude)
        reply = await frame.send(call)
        if reply.fault and reply.fault.code == "in_frame":
            return await frame.follow(reply.fault.details, call, prelude)
        return frame, reply

    async def send(self, call: PageCall) -> PageReply:
        """Raises `FrameGone` only if the call has not begun."""
        reply = await self._run(call)
        if reply.fault and reply.fault.code == "origin_changed":
            self.address = self.guard.approve(reply.fault.details["address"])
            reply = await self._run(call)
        self.guard.heard(reply, in_frame=True)
        return reply

    async def run(self, op: Operation[T]) -> T:
        reply = await self.send(op)
        if reply.fault:
            raise PageFault(reply.fault)
        return op.parse(reply.value)

    async def project(self, x: float, y: float) -> Projection:
        """Scrolls the documents around the frame, if the point is out of reach."""
        frame, scale, covered_by = self, 1.0, None
        while frame.parent:
            where = ops.through_frame(key=frame.path[-1], x=x, y=y)
            if not (through := await frame.parent.run(where)):
                raise FrameGone
            (x, y), scale = through["at"], scale * through["scale"]
            frame, covered_by = frame.parent, covered_by or through["coveredBy"]
        return Projection(round(x, 2), round(y, 2), scale, covered_by)

    async def has_focus(self) -> bool:
        """As the documents around it see it. They hear of it a moment after the frame does."""
        if self.parent is None:
            return True
        asked = ops.frame_has_focus(key=self.path[-1])
        return await self.parent.run(asked) and await self.parent.has_focus()

    async def _run(self, call: PageCall) -> PageReply:
        framed = self.place and {"place": self.place}
        call = self.refs.sending(call)
        bound = self.guard.bind(replace(call, args={**call.args, "framed": framed}), self.address)
        try:
            reply = await self.driver.run(bound, self.document)
        except KeepsNavigating:
            raise FrameGone from None
        except Disconnected as lost:
            if lost.sent and call.acts:
                raise NoAnswer("The frame left during the call, which may have run.") from None
            raise FrameGone from None
        if self.document not in (None, reply.document):
            raise FrameGone
        self.document = reply.document
        return await self.refs.received(reply, self)

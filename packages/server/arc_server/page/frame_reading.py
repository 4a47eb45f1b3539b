"""Carries a reading of a page on into its frames of other origins."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import cast

from arc_core.errors import ToolError
from arc_core.snapshot import Node
from arc_server.browsers.errors import CommandFailed, CommandTimedOut, Refused
from arc_server.browsers.page_script import PageFault
from arc_server.guardrails.refusals import Blocked, Paused
from arc_server.page.frames import Frame, FrameGone, FrameUnreachable
from arc_server.page.ops import Operation, PageNodes
from arc_server.page.page import Page
from arc_server.page.surveying import survey

_MOST_FRAMES = 40
_FRAME_SECONDS = 6.0
_REASONS: Mapping[type[ToolError], str] = {
    Blocked: "the user's rules forbid it",
    Refused: "the extension does not allow its site",
    CommandTimedOut: "it did not answer",
    FrameGone: "it is navigating",
    CommandFailed: "DevTools cannot enter it",
    PageFault: "it could not be read",
}


@dataclass
class DocumentNodes:
    """One document's nodes, and the readings of its frames by the index of each one's node."""

    frame: Frame | None
    nodes: list[Node]
    whole: bool
    refs: int
    table: str
    hidden: int = 0
    inner: dict[int, "DocumentNodes"] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: Frame | None, facts: PageNodes) -> "DocumentNodes":
        nodes = list(starmap(Node, facts["nodes"]))
        hidden = facts["omitted"]["hidden"] if "omitted" in facts else 0
        return cls(frame, nodes, not facts["stopped"], facts["size"], facts["table"], hidden)

    def everything(self) -> list["DocumentNodes"]:
        return [self, *(each for inner in self.inner.values() for each in inner.everything())]

    def spliced(self, *, flat: bool) -> "DocumentNodes":
        """As one document. It ends where the reading of a frame did."""
        nodes, whole = list[Node](), self.whole
        for index, node in enumerate(self.nodes):
            inner = self.inner[index].spliced(flat=flat) if index in self.inner else None
            if not (inner and flat):
                nodes.append(node)
            if inner:
                for below in inner.nodes:
                    below.depth += 0 if flat else node.depth + 1
                nodes += inner.nodes
                if not inner.whole:
                    whole = False
                    break
        all_ = self.everything()
        refs, hidden = sum(each.refs for each in all_), sum(each.hidden for each in all_)
        return DocumentNodes(self.frame, nodes, whole, refs, self.table, hidden)


class FrameReader:
    """For an operation that answers as `snapshot` does. A page with no such frame costs nothing."""

    def __init__(self, page: Page, op: Operation[PageNodes], *, flat: bool = False) -> None:
        """`flat` says that every node is at the top level."""
        self._flat = flat
        self._page = page
        self._op = op
        self._entered = 0

    async def complete(self, facts: PageNodes) -> DocumentNodes:
        """`facts` is what the page's latest call gave. Every ref that comes back is the tab's."""
        reading = DocumentNodes.of(self._page.frame, facts)
        await self._descend(reading, cast("int | None", self._op.args.get("depth")))
        for each in reading.everything():
            numbered = [node for node in each.nodes if node.ref]
            given = await self._page.refs.give(each.table, (n.ref for n in numbered), each.frame)
            for node in numbered:
                node.ref = given[node.ref]
        return reading.spliced(flat=self._flat) if reading.inner else reading

    async def _descend(self, reading: DocumentNodes, depth: int | None) -> None:
        closed = {
            index: node
            for index, node in enumerate(reading.nodes)
            if "opaque" in node.details and node.ref
        }
        if not closed:
            return
        holder = reading.frame or await self._page.top_frame()
        opened = await asyncio.gather(
            *(self._open(holder, node, depth) for node in closed.values())
        )
        reading.inner = {index: inner for index, inner in zip(closed, opened, strict=True) if inner}

    async def _open(
        self, holder: Frame | None, node: Node, depth: int | None
    ) -> DocumentNodes | None:
        details = node.details
        key, self._entered = details.pop("opaque"), self._entered + 1
        if holder is None or self._entered > _MOST_FRAMES:
            details["unread"] = "too many frames; use scope" if holder else "it takes DevTools"
            return None
        depth = depth if depth is None or self._flat else depth - node.depth - 1
        try:
            frame = await holder.enter(key, timeout=_FRAME_SECONDS)
            surveyed = self._op.op == "snapshot" and await survey(frame)
            op = self._op.with_args(depth=depth, surveyed=surveyed)
            op = replace(op, timeout=_FRAME_SECONDS)
            reading = DocumentNodes.of(frame, await frame.run(op))
        except Paused:
            raise
        except FrameUnreachable as error:
            details["unread"] = error.cause.replace("The frame", "it").rstrip(".")
        except tuple(_REASONS) as error:
            details["unread"] = next(
                why for kind, why in _REASONS.items() if isinstance(error, kind)
            )
        else:
            details["entered"] = frame.driver.url
            await self._descend(reading, depth)
            return reading
        return None

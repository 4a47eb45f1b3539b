"""The frames of a page."""

from arc_core.addresses import origin_of
from arc_core.redaction import redact_url
from arc_core.snapshot import Node
from arc_server.arguments import OnTab
from arc_server.guardrails.policy import Guardrails
from arc_server.page.descent import Descent
from arc_server.page.page import Page
from arc_server.page.refs import RefCounter
from arc_server.results import Result
from arc_server.tool import Effect, Family, tool


class ListFrames(OnTab):
    """List a page's frames and whether each can be read. A frame's ref works as a scope."""


class FrameRow(Result):
    ref: str
    depth: int
    name: str | None = None
    url: str
    """For a frame that was not read, only what its element asks for."""
    visible: bool
    cross_origin: bool
    readable: bool
    reason: str | None = None


class Frames(Result):
    count: int
    frames: list[FrameRow]


@tool("List Frames", Family.CONTENT, Effect.READS_PAGE)
async def list_frames(args: ListFrames, page: Page, guardrails: Guardrails) -> Frames:
    facts = await page.read("listFrames", {"numbering": page.remembered(RefCounter).for_page()})
    reading = await Descent(page, "listFrames", {}).complete(facts)
    return Frames(count=len(reading.nodes), frames=[_row(n, guardrails) for n in reading.nodes])


def _row(node: Node, guardrails: Guardrails) -> FrameRow:
    details = node.details
    url = details.get("entered") or details["url"]
    return FrameRow(
        ref=f"e{node.ref}",
        depth=node.depth,
        name=node.name or None,
        url=redact_url(url)[:2000] if guardrails.may_read(url) else origin_of(url) or "",
        visible=details["visible"],
        cross_origin="entered" in details or "unread" in details,
        readable="unread" not in details,
        reason=details.get("unread"),
    )

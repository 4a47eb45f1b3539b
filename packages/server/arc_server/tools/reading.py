"""A page as Markdown, and its frames."""

from pydantic import Field

from arc_core.addresses import origin_of
from arc_core.markdown_parts import Bookmark
from arc_core.redaction import redact_url
from arc_core.snapshot import Node
from arc_server.calls.arguments import IncludeHidden, OnTab, Saving, Text
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops, pdf_tab
from arc_server.page.frame_reading import FrameReader
from arc_server.page.page import Page
from arc_server.page.reading import Reading, read_markdown, read_pdf
from arc_server.page.snapshots import DEFAULT_CHARS
from arc_server.page.targets import Target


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
    op = ops.list_frames(numbering=page.refs.numbering())
    reading = await FrameReader(page, op).complete(await page.run(op))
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


class ReadPage(Saving):
    """Read a page as Markdown, with refs on its links and controls: an open modal, else the main
    content. Reads a PDF too."""

    scope: Text | None = Field(None, description="Selector: only this element. body: all.")
    max_chars: int = Field(DEFAULT_CHARS, ge=1)
    cursor: Text | None = Field(None, description="The last nextCursor. In a PDF, also page=7.")
    include_hidden: IncludeHidden = False


@tool("Read Page", Family.CONTENT, Effect.READS_PAGE, saves=Saves("markdown", ".md"))
async def read_page(args: ReadPage, page: Page) -> Reading:
    if args.cursor and pdf_tab.is_cursor(args.cursor):
        return await read_pdf(page, args.cursor, args.max_chars)
    scope = Target(args.scope) if args.scope else None
    cursor = Bookmark.parse(args.cursor) if args.cursor else None
    return await read_markdown(page, scope, args.max_chars, cursor, hidden=args.include_hidden)

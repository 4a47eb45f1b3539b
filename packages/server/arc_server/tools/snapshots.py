"""A page as a tree of roles and names, with refs to act on."""

from typing import Annotated

from pydantic import Field

from arc_core.errors import InvalidArguments
from arc_core.snapshot import line
from arc_core.snapshot_dense import dense_line
from arc_core.snapshot_parts import Cursor
from arc_core.snapshot_search import search
from arc_server.calls.arguments import Count, IncludeHidden, OnTab, Saving, Text
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.page.page import Page
from arc_server.page.pdf_tab import shows_pdf
from arc_server.page.snapshots import (
    DEFAULT_CHARS,
    Snapshot,
    SnapshotView,
    read_tree,
    take_snapshot,
)
from arc_server.page.surveying import joined


class TakeSnapshot(Saving):
    """List a page as a tree of roles, names and text, with a ref to act on for each element."""

    interactive_only: bool = False
    viewport_only: bool = False
    scope: Text | None = Field(None, description="Selector: only this element.")
    exclude: Text | None = Field(None, description="Selector: leave these out.")
    depth: Count | None = None
    max_chars: Count = DEFAULT_CHARS
    cursor: str | None = Field(None, description="The last nextCursor.")
    boxes: bool = False
    include_hidden: IncludeHidden = False
    diff: bool = Field(False, description="Only changes since the last snapshot.")


@tool("Page Snapshot", Family.SNAPSHOTS, Effect.READS_PAGE, saves=Saves("snapshot", ".txt"))
async def snapshot(args: TakeSnapshot, page: Page) -> Snapshot:
    if args.diff and args.cursor:
        raise InvalidArguments("A diff has no cursor.", remedy="Give diff or cursor, not both.")
    view = SnapshotView(
        args.interactive_only,
        args.viewport_only,
        args.boxes,
        args.depth,
        args.scope,
        args.exclude,
        args.include_hidden,
    )
    cursor = Cursor.parse(args.cursor) if args.cursor else None
    return await take_snapshot(page, view, args.max_chars, diff=args.diff, cursor=cursor)


class Find(OnTab):
    """Search a page's snapshot: the best lines with every word of query, with their refs and
    ancestors. The cheapest way to a ref."""

    query: Annotated[Text, Field(max_length=500)]
    interactive_only: bool = False
    scope: Text | None = Field(None, description="Selector: only this element.")
    max_chars: Count = 600
    include_hidden: IncludeHidden = False


class Matches(Result):
    matches: int
    returned: int
    snapshot: str
    truncated: bool | None = None
    hidden_texts: int | None = None
    note: str | None = None


@tool("Find", Family.SNAPSHOTS, Effect.READS_PAGE)
async def find(args: Find, page: Page) -> Matches:
    if not (words := args.query.split()):
        raise InvalidArguments("query is empty.", remedy="Give the words to look for.")
    view = SnapshotView(
        interactive_only=args.interactive_only, scope=args.scope, include_hidden=args.include_hidden
    )
    tree = await read_tree(page, view, {"words": words})
    found = search(tree.nodes, args.query, args.max_chars, dense_line if page.dense else line)
    truncated = found.returned < found.matches
    note = "Add words, or raise max_chars." if truncated else None
    note = note if found.matches else "No line has every word. Try fewer."
    if shows_pdf(page):
        note = "The tab shows a PDF, whose text was not searched. Use read_page."
    if unread := sorted(
        {node.details["unread"] for node in tree.nodes if "unread" in node.details}
    ):
        note = f"{note or ''} A cross-origin frame was not searched: {'; '.join(unread)}.".lstrip()
    return Matches(
        matches=found.matches,
        returned=found.returned,
        snapshot=found.text,
        truncated=truncated or None,
        hidden_texts=tree.hidden or None,
        note=joined(note, None if found.matches else tree.note),
    )

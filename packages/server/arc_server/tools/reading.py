"""A page as Markdown."""

from pydantic import Field

from arc_core.markdown_parts import Bookmark
from arc_server.arguments import OnTab, Text
from arc_server.page.page import Page
from arc_server.page.reading import Reading, read_markdown
from arc_server.page.snapshots import DEFAULT_CHARS
from arc_server.page.targets import Target
from arc_server.tool import Effect, Family, tool


class ReadPage(OnTab):
    """Read a page as Markdown, with refs on its links and controls: an open modal, else the main
    content."""

    scope: Text | None = Field(None, description="Selector: only this element. body: all.")
    max_chars: int = Field(DEFAULT_CHARS, ge=1)
    cursor: Text | None = Field(None, description="The last nextCursor.")


@tool("Read Page", Family.CONTENT, Effect.READS_PAGE)
async def read_page(args: ReadPage, page: Page) -> Reading:
    scope = Target(args.scope) if args.scope else None
    cursor = Bookmark.parse(args.cursor) if args.cursor else None
    return await read_markdown(page, scope, args.max_chars, cursor)

"""A page's text, markup, elements and links."""

from typing import Any

from pydantic import Field

from arc_server.calls.arguments import Count, IncludeHidden, OnTab, Saving, Text
from arc_server.calls.results import Address, Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.page import ops, pdf_tab
from arc_server.page.page import Page
from arc_server.page.snapshots import Viewport
from arc_server.page.surveying import joined, read_surveyed, unseen_note
from arc_server.page.targets import Element, Nth, Target

_MOST_CHARS = 2_000_000
_MOST_ITEMS = 10_000


class InParts(OnTab):
    selector: Text | None = None
    max_chars: Count = 20000
    offset: Count = Field(0, description="The last nextOffset.")

    @property
    def most(self) -> int:
        return min(self.max_chars, _MOST_CHARS)

    def target(self, page: Page) -> ops.Located | None:
        return page.locate(Target(self.selector)) if self.selector else None


class TextCut(Result):
    length: int
    truncated: bool
    matched: int
    next_offset: int | None = None
    note: str | None = None


def _part(read: ops.TextPart, of_several: str | None) -> dict[str, Any]:
    truncated = read["end"] < read["length"]
    notes = [
        truncated and "Cut at max_chars: pass nextOffset as offset for the rest.",
        read["matched"] > 1 and of_several and f"One of {read['matched']} matches: {of_several}",
    ]
    return {
        "length": read["length"],
        "matched": read["matched"],
        "truncated": truncated,
        "next_offset": read["end"] if truncated else None,
        "note": " ".join(note for note in notes if note) or None,
    }


def _text(read: ops.TextPart, page: Page) -> str:
    """Screening would not know a piece of a named secret, at either end of a part."""
    return page.guard.rules.secrets.echoes.hide(read["text"], *read.get("around", ()))


class GetPageContent(InParts):
    """The visible text of a page or a PDF, or of every match of a selector."""

    first_only: bool = False
    include_hidden: IncludeHidden = False


class Content(TextCut):
    text: str
    returned: int
    hidden_texts: int | None = None


@tool("Get Page Content", Family.CONTENT, Effect.READS_PAGE, says_ok=False)
async def get_page_content(args: GetPageContent, page: Page) -> Content:
    read = await read_surveyed(
        page,
        ops.page_content(
            target=args.target(page),
            max_chars=args.most,
            offset=args.offset,
            first_only=args.first_only,
            include_hidden=args.include_hidden,
        ).with_args(margin=page.guard.rules.secrets.echoes.margin),
        controls=False,
    )
    if pdf_tab.shows_pdf(page):
        return await _pdf_content(args, page)
    part = _part(read, "leave out first_only for all." if args.first_only else None)
    part["note"] = joined(part["note"], unseen_note(read["omitted"]))
    hidden = read["omitted"]["hidden"] or None
    return Content(text=_text(read, page), returned=read["returned"], hidden_texts=hidden, **part)


async def _pdf_content(args: GetPageContent, page: Page) -> Content:
    document = await pdf_tab.shown_pdf(page)
    text, end = document.part(args.offset, args.most)
    size = len(document.text)
    nothing = ops.Omitted(hidden=0, scripted=False, unentered=0)
    end = size if end is None else end
    read = ops.TextPart(text=text, end=end, length=size, matched=1, returned=1, omitted=nothing)
    part = _part(read, None)
    part["note"] = " ".join(filter(None, (document.note, part["note"]))) or None
    return Content(text=text, returned=1, **part)


class GetHtml(Saving, InParts):
    """The markup of a page or an element, open shadow roots included and secrets redacted."""

    nth: Nth = 0
    outer: bool = True


class Html(TextCut):
    html: str
    nth: int


@tool("Get HTML", Family.CONTENT, Effect.READS_PAGE, says_ok=False, saves=Saves("html", ".html"))
async def get_html(args: GetHtml, page: Page) -> Html:
    read = await page.run(
        ops.html(
            target=args.target(page),
            max_chars=args.most,
            offset=args.offset,
            nth=args.nth,
            outer=args.outer,
        ).with_args(margin=page.guard.rules.secrets.echoes.margin)
    )
    return Html(html=_text(read, page), nth=args.nth, **_part(read, "nth picks another."))


class QueryElements(OnTab):
    """Describe the matches of a selector: text, value, attributes and state. An element's index
    works as nth."""

    selector: Text
    limit: Count = 40
    visible_only: bool = False
    exact: bool = False
    verbose: bool = False


class Match(Element):
    index: int


class Elements(Result):
    selector: str
    total: int
    returned: int
    elements: list[Match]
    note: str | None = None


@tool("Query Elements", Family.CONTENT, Effect.READS_PAGE, says_ok=False)
async def query_elements(args: QueryElements, page: Page) -> Elements:
    target = page.locate(Target(args.selector, exact=args.exact, verbose=args.verbose))
    limit = min(args.limit, _MOST_ITEMS)
    read = await page.run(
        ops.query_elements(target=target, limit=limit, visible_only=args.visible_only)
    )
    note = f"Cut at {limit}: raise limit or narrow the selector." if read["more"] else None
    return Elements.model_validate(
        {**read, "selector": args.selector, "returned": len(read["elements"]), "note": note}
    )


class GetLinks(OnTab):
    """A page's links, with their text and absolute addresses."""

    query: Text | None = Field(None, description="A part of the text or the address.")
    unique: bool = False
    limit: Count = 100


class PageLink(Result):
    text: str
    href: str
    visible: bool


class Links(Result):
    total: int
    matched: int
    collapsed: int
    returned: int
    links: list[PageLink]
    note: str | None = None


@tool("Get Links", Family.CONTENT, Effect.READS_PAGE, says_ok=False)
async def get_links(args: GetLinks, page: Page) -> Links:
    limit = min(args.limit, _MOST_ITEMS)
    read = await page.run(ops.links(query=args.query, unique=args.unique, limit=limit))
    cut = read["matched"] - read["collapsed"] > limit
    note = f"Cut at {limit}: raise limit or give a query." if cut else None
    return Links(returned=len(read["links"]), note=note, **read)


class GetPageInfo(OnTab):
    """A cheap overview of a page: title, headings, counts, viewport and scroll position."""


class Heading(Result):
    level: str
    text: str


class ScrollPosition(Result):
    x: int
    y: int
    page_width: int
    page_height: int


class PageInfo(Result):
    title: Address
    url: Address
    ready: str
    description: str | None
    headings: list[Heading]
    omitted_headings: int | None = None
    counts: dict[str, int]
    text_length: int
    visibility: str
    viewport: Viewport
    scroll: ScrollPosition
    resources: dict[str, int]
    """How many were fetched, by what asked for them."""


@tool("Get Page Info", Family.CONTENT, Effect.READS_PAGE, says_ok=False)
async def get_page_info(args: GetPageInfo, page: Page) -> PageInfo:
    read = await page.run(ops.page_info())
    assert page.last
    tab = page.last.tab
    return PageInfo(title=tab.title, url=tab.url, ready=page.last.ready, **read)

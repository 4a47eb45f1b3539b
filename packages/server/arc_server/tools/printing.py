"""A page as a PDF."""

from typing import Literal

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.browsers.driver import Paper
from arc_server.calls.arguments import Saving
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.named_secrets import require_none_shown
from arc_server.page.page import Page
from arc_server.page.pdf_tab import pdf_bytes, shows_pdf

_INCHES = {"a4": (8.27, 11.69), "letter": (8.5, 11.0)}
_SECONDS = 30.0
"""Less than the time for which page_js keeps a forbidden frame hidden."""


class NotPrinted(ToolError):
    code = "not_printed"
    remedy = "Wait for the page to load and try again."


class SavePdf(Saving):
    """Print a page to a PDF file, by default named after its title."""

    paper: Literal["a4", "letter"] = "a4"
    landscape: bool = False


class Printed(Result):
    hidden_frames: int | None = None
    pdf: bytes | None = Field(exclude=True)


@tool(
    "Save PDF",
    Family.CDP,
    Effect.READS_PAGE,
    own_tab_only=True,
    saves=Saves("pdf", ".pdf", only=(".pdf",)),
    writes_file=True,
)
async def save_pdf(args: SavePdf, page: Page, rules: Guardrails) -> Printed:
    await page.run(ops.history_length())
    if shows_pdf(page):
        return Printed(pdf=await pdf_bytes(page))
    await require_none_shown(page)
    tab, restricted = await DrivenPage.of(page), rules.restricts(changes=False)
    veils = (await tab.run(ops.begin_screenshot(restricted=restricted, full_page=False)))["veils"]
    try:
        paper = Paper(*_INCHES[args.paper], landscape=args.landscape)
        pdf = await tab.driver.screen.print_pdf(paper, _SECONDS)
    finally:
        if veils:
            await tab.afterwards(ops.end_screenshot())
    if tab.moved_on:
        raise NotPrinted("The tab navigated while it was printed.")
    return Printed(pdf=pdf, hidden_frames=veils or None)

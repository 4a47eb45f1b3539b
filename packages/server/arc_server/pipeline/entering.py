"""When the browser is asked where a tab is, so that the origin rules can judge a call on it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.browser import NoAnswer, PageUnreachable, TabNotFound
from arc_server.guardrails.vetting import Vetting
from arc_server.page.page import Page
from arc_server.tool import Family, Traits

# The others navigate or use DevTools, with no word from the page on where it is.
_CHECKED_IN_THE_PAGE = (Family.CONTENT, Family.SNAPSHOTS, Family.INTERACTION, Family.SCRIPTING)


@asynccontextmanager
async def vetted(
    page: Page, vetting: Vetting, traits: Traits, destination: str | None
) -> AsyncIterator[None]:
    """Raises `Blocked`. `destination` is the URL that the call loads, if it loads one."""
    checks_itself = traits.family in _CHECKED_IN_THE_PAGE
    if destination is None:
        if traits.touches_page and not (checks_itself and page.presume()):
            await page.vet()
    elif urls.scheme(destination) == "javascript":
        page.permit((await page.refresh()).url)
    elif vetting.origin_rule:
        vetting.guardrails.note_leaving(await page.refresh())
    hides_pages = traits.touches_page and vetting.guardrails.restricts(changes=False)
    try:
        yield
    except NoAnswer:
        page.first_url = page.first_url or page.presumed
        if hides_pages:
            with suppress(ToolError):
                await page.refresh()
        raise
    except PageUnreachable:
        if page.presumed and page.last is None:
            await page.vet()
        elif hides_pages:
            # What blocks the tab, such as a dialog, may be of a page that it has just gone to.
            with suppress(ToolError):
                await page.refresh()
        raise
    if hides_pages and not (checks_itself and page.in_touch):
        with suppress(TabNotFound):
            await page.refresh()

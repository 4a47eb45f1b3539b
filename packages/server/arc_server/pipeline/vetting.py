"""When the browser is asked where a tab is, so that the origin rules can judge a call on it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.browsers.errors import NoAnswer, PageUnreachable, TabNotFound
from arc_server.calls.tool import Family, Traits
from arc_server.guardrails.refusals import Blocked
from arc_server.page.named_secrets import admit_script_url
from arc_server.page.page import Page

# The others navigate or use DevTools, with no word from the page on where it is.
_CHECKED_IN_THE_PAGE = (Family.CONTENT, Family.SNAPSHOTS, Family.INTERACTION, Family.SCRIPTING)


@asynccontextmanager
async def vetted(page: Page, traits: Traits, destination: str | None) -> AsyncIterator[None]:
    """Raises `Blocked`. `destination` is the URL that the call loads, if it loads one."""
    checks_itself = traits.family in _CHECKED_IN_THE_PAGE
    guard, presumed = page.guard, None
    if destination is None:
        presumed = _presume(page) if traits.touches_page and checks_itself else None
        if traits.touches_page and not presumed:
            await page.vet()
    elif urls.scheme(destination) == "javascript":
        page.permit((await page.refresh()).url)
        await admit_script_url(page)
    elif guard.origin_rule:
        guard.rules.note_leaving(await page.refresh())
    hides_pages = traits.touches_page and guard.rules.restricts(changes=False)
    try:
        yield
    except NoAnswer:
        page.visited.first_url = page.visited.first_url or presumed
        if hides_pages:
            with suppress(ToolError):
                await page.refresh()
        raise
    except PageUnreachable:
        if presumed and page.last is None:
            await page.vet()
        elif hides_pages:
            # What blocks the tab, such as a dialog, may be of a page that it has just gone to.
            with suppress(ToolError):
                await page.refresh()
        raise
    just_answered = page.last and page.last_answered_from == page.last.tab.url
    if hides_pages and not (checks_itself and just_answered):
        with suppress(TabNotFound):
            await page.refresh()


def _presume(page: Page) -> str | None:
    """Approve the page's last address without asking the browser: its operations will check."""
    # A question must come before the call has begun, so the address must be known by then.
    url = None if page.guard.rules.consent.asks else page.last_answered_from
    if url and page.guard.origin_rule and not urls.is_error_page(url):
        with suppress(Blocked):
            page.permit(url)
            return url
    return None

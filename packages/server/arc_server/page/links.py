"""Opens the link that page_js took from a real click, in a tab that raises no window."""

from contextlib import suppress

from arc_core.errors import ToolError
from arc_server.browsers.base import OpenRequest, Referrer, drivers_of
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.clock import PROMPTLY
from arc_server.page.ops import Link
from arc_server.page.page import Page

_ANSWERS_SECONDS = 2.0


async def open_link(page: Page, call: Call, link: Link) -> None:
    """The click has happened, so a link that does not open is a warning and not a failure."""

    async def adopt(tab_id: str) -> None:
        page.visited.link_tab = tab_id
        await call.adopt(tab_id)

    url, referrer = link["url"], Referrer(page.id, link["referrer"], link["policy"])
    try:
        async with call.following_link(url):
            await page.browser.open_tab(OpenRequest(url, before_load=adopt, referrer=referrer))
    except ToolError as error:
        call.report(Consequences(warning=f"The link was not opened. {error.cause}"))
        return
    with suppress(ToolError):
        await _close_if_a_file(page)


async def _close_if_a_file(page: Page) -> None:
    """As the browser does with a tab that it opened for one."""
    tab_id = page.visited.link_tab
    assert tab_id
    driver = drivers_of(page.browser).attached(tab_id)
    async for _ in page.clock.polls(_ANSWERS_SECONDS, PROMPTLY):
        if any(each.tab_id == tab_id for each in page.visited.downloads):
            return await page.browser.close_tab(tab_id)
        if not (driver and (driver.state.loading.uncommitted or driver.state.dropped_loads)):
            break
    return None

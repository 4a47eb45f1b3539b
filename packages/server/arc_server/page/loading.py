"""Follows a tab through a navigation. Only the page can say that one really happened."""

from dataclasses import dataclass, replace
from typing import Literal

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.browsers.errors import PageUnreachable, TabInternal, TabLoading
from arc_server.browsers.page_script import PING
from arc_server.calls.call import Call
from arc_server.clock import PROMPTLY
from arc_server.page.page import Page

LoadState = Literal["left", "addressed", "parsed", "loaded"]
"""`addressed`: the tab shows where it is going, which it may not when it has only left."""

_CONFIRM_MS = 5000
_GONE_MS = 3000
_GLANCE = replace(PING, patience=0)


class LoadFailed(ToolError):
    code = "load_failed"
    remedy = "Check the address and the network. The tab is still open; reload_tab tries again."

    def __init__(self) -> None:
        super().__init__("The page could not be loaded, and the tab shows the browser's error.")


@dataclass(frozen=True)
class TabLoad:
    """What a tab shows at one moment, and how far that has loaded."""

    ready: str
    url: str | None = None
    """None while it loads."""
    document: str | None = None
    """None where no script can run."""
    dialog: object = None
    """One that was open when a navigation was asked for, which that dismisses."""

    @property
    def loaded(self) -> bool:
        return self.ready == "complete"

    def reached(self, state: LoadState) -> bool:
        return self.loaded or (state == "parsed" and self.ready == "interactive")


async def load_of(page: Page) -> TabLoad:
    """Raises `LoadFailed` on the browser's error page."""
    try:
        reply = await page.send(_GLANCE)
    except TabLoading:
        return TabLoad("loading")
    except TabInternal:
        url = (await page.refresh()).url
        return (
            TabLoad("loading")
            if await page.browser.is_loading(page.id)
            else TabLoad("complete", url)
        )
    if urls.is_error_page(reply.tab.url) and not reply.leaving:
        await page.refresh()
        raise LoadFailed
    if reply.leaving or (reply.ready == "complete" and await page.browser.is_loading(page.id)):
        return TabLoad("loading")
    return TabLoad(reply.ready, reply.tab.url, reply.document)


async def point_of_departure(page: Page) -> TabLoad:
    """Where the tab is before a navigation, whatever state it is in."""
    try:
        load = await load_of(page)
    except (PageUnreachable, LoadFailed) as error:
        load = TabLoad("loading", dialog=error.details.get("dialog"))
    if load.url is not None:
        return load
    document = page.last.document if page.last else None
    return TabLoad(load.ready, (await page.refresh()).url, document, load.dialog)


async def arrival(
    page: Page, call: Call, start: TabLoad, timeout_ms: float, until: LoadState
) -> TabLoad | None:
    """The tab once it has left `start` and got that far, or at timeout. None if it never left."""
    arrived = None
    async for waited in call.polls(timeout_ms, PROMPTLY):
        try:
            load = await load_of(page)
        except PageUnreachable as error:
            if start.dialog and error.details.get("dialog") is start.dialog and waited < _GONE_MS:
                continue
            raise
        # It goes back to None when a load ends in a download and leaves the page where it was.
        arrived = None if (load.url, load.document) == (start.url, start.document) else load
        if arrived is None and (waited >= _CONFIRM_MS or page.visited.downloads):
            break
        if arrived and arrived.reached(until):
            break
        if arrived and until == "left" and await has_left(page, start):
            break
        if arrived and until == "addressed" and await _is_addressed(page, start, arrived, waited):
            break
    if arrived and arrived.url is None:
        await page.refresh()
    return arrived


async def _is_addressed(page: Page, start: TabLoad, load: TabLoad, waited: int) -> bool:
    return bool(load.url) or waited >= _CONFIRM_MS or (await page.refresh()).url != start.url


async def has_left(page: Page, start: TabLoad) -> bool:
    """By the browser's word. The address is asked for last, since a load may end in between."""
    return await page.browser.is_loading(page.id) or (await page.refresh()).url != start.url

"""Follows a tab through a navigation. Only the page can say that one really happened."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.browsers.base import drivers_of
from arc_server.browsers.errors import PageUnreachable, TabInternal, TabLoading
from arc_server.browsers.page_script import PING
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.clock import PROMPTLY
from arc_server.page import ops
from arc_server.page.page import Page

LoadState = Literal["left", "addressed", "parsed", "loaded"]
"""`addressed`: the tab shows where it is going, which it may not when it has only left."""

_CONFIRM_MS = 5000
_GONE_MS = 3000
_EVENT_SECONDS = 0.5
_GLANCE = replace(PING, patience=0)


class LoadFailed(ToolError):
    code = "load_failed"
    remedy = "Check the address and the network. The tab is still open; reload_tab tries again."

    def __init__(self, status: int | None = None) -> None:
        cause = "The page could not be loaded, and the tab shows the browser's error."
        if status in (401, 407):
            cause = f"The {'site' if status == 401 else 'proxy'} demands HTTP authentication."
            self.remedy = "No tool can answer that: ask the user to sign in, then call reload_tab."
        elif status:
            cause = f"The site answered {status} with no page, and the tab shows an error."
        super().__init__(cause)


class NoContent(ToolError):
    code = "did_not_navigate"
    remedy = "The request was made: do not repeat it."

    def __init__(self, status: int) -> None:
        cause = f"The site answered {status} (no content), so the tab stays where it was."
        super().__init__(cause, note=cause)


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
        raise LoadFailed(reply.http_status)
    if reply.leaving or (reply.ready == "complete" and await page.browser.is_loading(page.id)):
        return TabLoad("loading")
    return TabLoad(reply.ready, reply.tab.url, reply.document)


async def load_polls(
    page: Page, call: Call, timeout_ms: float, longest_pause: float = PROMPTLY
) -> AsyncIterator[int]:
    """`Call.polls`. While a driver sees the tab load, the next comes with its next event.

    Raises `NoContent` for a navigation that is answered so.
    """
    driver = drivers_of(page.browser).attached(page.id)

    def stage() -> object:
        return driver and (driver.state.loading, driver.state.documents, driver.state.dialog)

    async def until_further(seconds: float) -> bool:
        if not driver or driver.state.closed:
            return False
        if driver.state.loading.fetching:
            await driver.state.until(lambda: stage() != looked_at, min(seconds, _EVENT_SECONDS))
            return True
        return stage() != looked_at

    async for waited in call.polls(timeout_ms, longest_pause, until_further):
        looked_at = stage()
        if driver and (status := driver.state.no_content) and not driver.state.loading.fetching:
            driver.state.no_content = None
            with suppress(ToolError):
                await page.run(ops.stay())
            raise NoContent(status)
        yield waited


def report_status(page: Page, call: Call) -> None:
    """For a call that has brought a new document."""
    if page.last and page.last.http_status:
        call.report(Consequences(http_status=page.last.http_status))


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
    async for waited in load_polls(page, call, timeout_ms):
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

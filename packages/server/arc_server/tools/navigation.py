"""Opening pages, moving through history, and waiting for loads."""

from contextlib import suppress

from pydantic import Field

from arc_core import urls
from arc_core.errors import InvalidArguments, ToolError
from arc_core.tabs import Tab
from arc_server.browsers.base import Browser, OpenRequest
from arc_server.browsers.errors import NoAnswer, TabNotFound
from arc_server.browsers.page_script import PING
from arc_server.calls.arguments import OnTab, Text, TimeoutMs
from arc_server.calls.call import Call, WaitTimedOut
from arc_server.calls.results import Address, Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.clock import LONGEST_PAUSE
from arc_server.page import ops
from arc_server.page.loading import TabLoad, has_left, load_of, load_polls
from arc_server.page.navigation import LoadReport, Navigating, Navigation
from arc_server.page.observing import NotObserved
from arc_server.page.page import Page
from arc_server.sharing.ownership import Ownership

_STOPS_MS = 2000
_STAYS_BLANK_MS = 5000
_DOWNLOADS = "started a download"
_STILL_LEAVING = "The tab is still loading, so `to` may not be final. Call wait_for_load."
_LONGEST_URL = 2 * 2**20  # Chromium loads none that is longer.


class DidNotNavigate(ToolError):
    code = "did_not_navigate"

    def __init__(self, cause: str, remedy: str, **details: object) -> None:
        super().__init__(cause, remedy=remedy, note=cause, **details)


class OpenUrl(Navigating):
    """Open a URL in a new background tab, which becomes your current tab. Starts the browser if
    it is not running."""

    url: str = Field(max_length=_LONGEST_URL)
    new_tab: bool = Field(True, description="false: load it in tab_id or your current tab.")
    space: Text | None = Field(None, description="A space's id or title.")
    little_arc: bool = Field(False, description="Show it in a Little Arc, out of your reach.")
    activate: bool = Field(False, description="Bring it in front of the user.")


class UrlOpened(Result):
    action: str


class OpenedOutOfReach(UrlOpened):
    url: str
    tab: None


@tool(
    "Open URL",
    Family.NAVIGATION,
    Effect.CHANGES_PAGE,
    gated=lambda args: args.new_tab or args.little_arc or args.activate,
    stays_behind=lambda args: not args.activate,
    loads=lambda args: args.url,
)
async def open_url(args: OpenUrl, browser: Browser, ownership: Ownership, call: Call) -> UrlOpened:
    url = urls.absolute(args.url)
    navigation = Navigation(args, call)
    if not args.new_tab:
        if args.space or args.little_arc:
            raise InvalidArguments(
                "Invalid arguments for open_url. space and little_arc need new_tab to be true."
            )
        async with call.page(args.tab_id) as page:
            left = await _load_in_place(page, navigation, url, activate=args.activate)
        return UrlOpened(action="navigated existing tab" if left else _DOWNLOADS)
    if args.space and args.little_arc:
        raise InvalidArguments("Invalid arguments for open_url. A Little Arc is in no space.")
    request = OpenRequest(url, args.space, args.little_arc, args.activate, ownership.adopt)
    opened = await browser.open_tab(request)
    call.report(opened.report)
    if opened.tab is None:
        navigation.observation.fail(NotObserved("A Little Arc is out of reach.", remedy=""))
        return OpenedOutOfReach(action="opened in Little Arc", url=url, tab=None)
    await ownership.adopt(opened.tab.id)
    return await _await_page(opened.tab, navigation, url)


async def _await_page(tab: Tab, navigation: Navigation, url: str) -> UrlOpened:
    args, call = navigation.args, navigation.call
    page: Page | None = None
    try:
        async with call.page(tab.id) as page:
            page.describe_as(tab)
            waits = args.until != "left"
            if waits and not await navigation.arrive(page, _first_load(page, call, url, args)):
                return _stayed_blank(page, call)
    except TabNotFound as gone:
        # A browser closes a tab that was made with the address of a file.
        if page and page.visited.downloads:
            return OpenedOutOfReach(action=_DOWNLOADS, url=url, tab=None)
        gone.cause += " The new tab closed by itself: its address may be a download."
        raise
    return UrlOpened(action="opened new tab")


def _stayed_blank(page: Page, call: Call) -> UrlOpened:
    what = "is a file" if page.visited.downloads else "gave no page, and may be a download"
    note = f"The address {what}, so the new tab is blank. close_tab closes it."
    call.report(LoadReport(loaded=False, ready="complete", note=note))
    return UrlOpened(action=_DOWNLOADS if page.visited.downloads else "opened new tab")


async def _first_load(page: Page, call: Call, url: str, args: Navigating) -> TabLoad | None:
    """None if the load has ended with no page."""
    load, last_busy = TabLoad("loading"), 0
    async for waited in load_polls(page, call, args.timeout_ms):
        load = await load_of(page)
        # A new tab first holds an empty page, or the browser's new-tab page.
        still_blank = (load.url or "").startswith(urls.BLANK) and not url.startswith(urls.BLANK)
        if not (still_blank and load.loaded):
            last_busy = waited
        elif page.visited.downloads or waited - last_busy > _STAYS_BLANK_MS:
            return None
        if still_blank or (load.document is None and not urls.is_internal(url)):
            load = TabLoad("loading")
        if load.reached(args.until):
            return load
    await page.refresh()
    return load


async def _load_in_place(page: Page, navigation: Navigation, url: str, *, activate: bool) -> bool:
    """False if the address was a file."""
    start = await navigation.depart(page)
    await page.browser.navigate(page.id, url)
    if activate:
        await page.browser.select_tab(page.id, activate=True)
    if url == start.url and ("#" in url or start.document is None):
        # Nothing will tell the tab after from the tab before.
        start = TabLoad("loading", url="")
    left = await navigation.arrive(page, navigation.away_from(page, start))
    if not (left or page.visited.downloads):
        raise DidNotNavigate(
            "The tab still shows the same page.",
            "The URL may be a download or a script, or the page may have asked to stay.",
        )
    return left


class Moved(Result):
    action: str
    from_: Address = Field(alias="from")
    to: Address


class Traversed(Moved):
    history_length: int
    note: str | None = None


def _moved(page: Page, action: str, start: TabLoad) -> dict[str, object]:
    assert page.tab
    return {"action": action, "from": start.url, "to": page.tab.url}


async def _traverse(page: Page, call: Call, args: Navigating, delta: int, action: str) -> Traversed:
    navigation = Navigation(args, call)
    await navigation.observation.before(page)
    # Only a ping is sure to fail fast on a tab that has just stopped answering.
    await page.send(PING)
    before = await page.send(ops.history_length())
    tab = await page.refresh() if urls.is_error_page(before.tab.url) else before.tab
    start, length = TabLoad(before.ready, tab.url, before.document), before.value
    if length > 1:
        # A page from the browser's cache can replace this one before it has answered.
        with suppress(NoAnswer):
            await page.run(ops.traverse(delta=delta))

    async def way() -> TabLoad | None:
        load = await navigation.away_from(page, start, at_least="addressed")
        # A load that has not begun is only the page's own guess that it is leaving.
        return load if load and (load.url or await has_left(page, start)) else None

    if length <= 1 or not await navigation.arrive(page, way()):
        raise DidNotNavigate(
            "The tab did not move.",
            "Its history has no entry in that direction; open_url goes to a known address.",
            **{"action": action, "from": start.url, "historyLength": length},
        )
    moved = _moved(page, action, start)
    pending = moved["to"] == start.url and await page.browser.is_loading(page.id)
    note = _STILL_LEAVING if pending else None
    return Traversed.model_validate(moved | {"historyLength": length, "note": note})


class GoBack(Navigating):
    """Go back one step in a tab's history."""


@tool("Go Back", Family.NAVIGATION, Effect.CHANGES_PAGE)
async def go_back(args: GoBack, page: Page, call: Call) -> Traversed:
    return await _traverse(page, call, args, -1, "went back")


class GoForward(Navigating):
    """Go forward one step in a tab's history."""


@tool("Go Forward", Family.NAVIGATION, Effect.CHANGES_PAGE)
async def go_forward(args: GoForward, page: Page, call: Call) -> Traversed:
    return await _traverse(page, call, args, 1, "went forward")


class ReloadTab(Navigating):
    """Reload a tab. This also wakes a sleeping one, without showing it."""


@tool("Reload Tab", Family.NAVIGATION, Effect.CHANGES_PAGE, idempotent=True)
async def reload_tab(args: ReloadTab, page: Page, call: Call) -> Moved:
    navigation = Navigation(args, call)
    start = await navigation.depart(page)
    await page.browser.reload(page.id)
    left = start if start.document else TabLoad("loading", url="")
    if not await navigation.arrive(page, navigation.away_from(page, left)):
        raise DidNotNavigate(
            "The page was not reloaded.",
            "It may have asked to stay, or to send a form again.",
            **{"action": "reloaded", "from": start.url},
        )
    return Moved.model_validate(_moved(page, "reloaded", start))


class StopLoading(OnTab):
    """Stop a load that never ends, so that page tools work on what has arrived."""


class Stopped(Result):
    was_loading: bool
    loading: bool
    note: str | None = None


class StillLoading(ToolError):
    code = "still_loading"
    remedy = "The page may keep starting new loads: stop it again, or close it."


@tool("Stop Loading", Family.NAVIGATION, Effect.CHANGES_PAGE, idempotent=True, queued=False)
async def stop_loading(args: StopLoading, page: Page, call: Call) -> Stopped:
    was_loading = await page.browser.is_loading(page.id)
    # Sent either way, since `loading` reads false for a moment after a navigation starts.
    await page.browser.stop(page.id)
    async for _ in call.polls(_STOPS_MS):
        if not await page.browser.is_loading(page.id):
            await page.refresh()
            note = None if was_loading else "Nothing was loading."
            return Stopped(was_loading=was_loading, loading=False, note=note)
    await page.refresh()
    raise StillLoading("The tab is still loading.", was_loading=was_loading, loading=True)


class WaitForLoad(OnTab):
    """Wait until a tab has finished loading."""

    timeout_ms: TimeoutMs = 15000
    url_contains: Text | None = Field(None, description="And until its URL holds this.")


class Loaded(Result):
    ready: str
    url: str
    waited_ms: int


@tool("Wait For Load", Family.NAVIGATION, Effect.READS_PAGE, queued=False)
async def wait_for_load(args: WaitForLoad, page: Page, call: Call) -> Loaded:
    load, waited = TabLoad("loading"), 0
    async for waited in load_polls(page, call, args.timeout_ms, LONGEST_PAUSE):
        load = await load_of(page)
        if load.loaded and load.url and (args.url_contains or "") in load.url:
            return Loaded(ready=load.ready, url=load.url, waited_ms=waited)
    cause, remedy = (
        ("The tab has loaded, but its URL does not hold url_contains.", "See `url`.")
        if load.loaded
        else ("The tab is still loading.", "Wait again, or call stop_loading.")
    )
    raise WaitTimedOut(cause, remedy, waited, ready=load.ready, url=(await page.refresh()).url)

"""What surrounds every action: waiting for the page to settle, and saying what came of it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Annotated

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.browsers.driver import TabActivity, TabDriver
from arc_server.browsers.errors import PageUnreachable
from arc_server.browsers.page_script import PageReply
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.page.driven import BLOCKING
from arc_server.page.loading import report_status
from arc_server.page.new_tabs import NewTabs
from arc_server.page.observing import Observation, Observing
from arc_server.page.page import Page
from arc_server.page.watching import ARRIVED, QUIET_CAP_MS, USUAL_QUIET_MS, ActionWatch, Settled

_BLIND_ACTION_SECONDS = 4.0
_UNSEEN = (
    "Nothing on the page changed. Its requests, timers and errors cannot be seen without "
    "DevTools, so use wait_for if you expect a result."
)

SettleMs = Annotated[float, Field(ge=0, le=QUIET_CAP_MS)]


class Acting(Observing):
    """The arguments that every tool which acts on a page shares."""

    settle_ms: SettleMs | None = None

    @property
    def quiet_ms(self) -> float:
        """How long the page must be quiet where the action's work is not followed."""
        return USUAL_QUIET_MS if self.settle_ms is None else self.settle_ms


ActingAtOnce = Acting
"""The first release's name for the arguments of a tool that did not wait."""


class Undone(ToolError):
    code = "value_not_kept"
    remedy = "Look at the page."


@asynccontextmanager
async def settling(
    args: Acting, page: Page, call: Call, *, may_open_tabs: bool = True
) -> AsyncIterator[None]:
    """Wrap an action. What follows is reported. Only a page that undoes it makes it a failure."""
    observation = Observation(args, call)
    driver = await _driver_of(page)
    if not driver:
        # No event tells of a dialog, so silence has to.
        page.limit_actions(_BLIND_ACTION_SECONDS)
    await observation.before(page)
    if not args.quiet_ms:
        start = page.last
        yield
        await observation.after(page)
        if start and args.looks_after:
            _report_move(start, page, call)
        return
    new_tabs = await NewTabs.from_now(page, call, expected=may_open_tabs)
    with driver.watching() if driver else nullcontext(TabActivity()) as activity:
        watch = ActionWatch(page, call, driver, activity, args.settle_ms)
        await watch.begin()
        start = page.last
        assert start
        try:
            yield
        except ToolError:
            # What a page says as it refuses a value is often the reason.
            if page.last_answered_from:
                await watch.end()
                call.report(watch.consequences())
            raise
        await _wait(args, watch, observation)
    _report_move(start, page, call)
    if args.wait_for is None and args.observe and _has_loaded_another(page, start.document):
        # An observation waits for a slow page longer than settling does.
        call.report(Settled(settled_ms=None, settle_note=ARRIVED))
    if driver and driver.state.dialog:
        call.report(Consequences(dialog=driver.state.dialog, warning=BLOCKING))
    seen = watch.seen
    await new_tabs.report(start.tab.url, seen["opens"] if seen else None, activity.popups)
    if seen and not driver and args.settle_ms is None and args.wait_for is None:
        expects_a_change = args.observe or (may_open_tabs and not seen["edited"])
        stayed = page.last and page.last.document == start.document and not new_tabs.found
        if expects_a_change and stayed and not (seen["mutations"] or seen["opens"]):
            call.report(Consequences(warning=_UNSEEN))


async def _driver_of(page: Page) -> TabDriver | None:
    """The action itself meets whatever keeps the page from answering."""
    with suppress(PageUnreachable):
        return await page.driver_at_hand()
    return None


async def _wait(args: Acting, watch: ActionWatch, observation: Observation) -> None:
    page, call = watch.page, watch.call
    if args.wait_for is not None:
        await observation.after(page)
        await watch.end()
        return call.report(watch.consequences())
    try:
        settled = await watch.settle()
    except ToolError as error:
        asks = watch.driver and watch.driver.state.dialog
        then = "The page then opened a dialog." if asks else error
        settled = Settled(settled_ms=None, settle_note=f"The action ran. {then}")
    call.report(settled)
    call.report(watch.consequences())
    if settled.settled is not None and watch.seen and watch.seen["undone"]:
        raise Undone(watch.seen["undone"])
    return await observation.after(page)


def _report_move(start: PageReply, page: Page, call: Call) -> None:
    moved = page.tab and page.tab.url != start.tab.url
    if replaced := page.last and page.last.document != start.document:
        report_status(page, call)
    if moved or replaced:
        call.report(Consequences(navigated=True))


def _has_loaded_another(page: Page, document: str) -> bool:
    last = page.last
    return last is not None and last.document != document and last.ready == "complete"

"""What follows every action: waiting for the page to go quiet, and saying where it went."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.browsers.errors import TabLoading
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.calls.results import Result
from arc_server.clock import PROMPTLY
from arc_server.page import new_tabs, ops
from arc_server.page.frames import FrameGone
from arc_server.page.loading import load_of
from arc_server.page.observing import Observation, Observing
from arc_server.page.page import Page

_USUAL_MS = 300
_CAP_MS = 1500
_NEVER_MS = 1e9
_POLL_SECONDS = 2.0
_SHORTEST_PAUSE_MS = 25

SettleMs = Annotated[float, Field(ge=0, le=_CAP_MS)]


class Acting(Observing):
    """The arguments that every tool which acts on a page shares."""

    settle_ms: SettleMs = _USUAL_MS

    @property
    def quiet_ms(self) -> float:
        """What is observed should be the page's answer, even for a tool that does not wait."""
        usual = self.observe and "settle_ms" not in self.model_fields_set
        return _USUAL_MS if usual else self.settle_ms


class ActingAtOnce(Acting):
    settle_ms: SettleMs = 0


class Settled(Result):
    settled_ms: int | None
    settled: bool | None = None
    mutations: int | None = None
    settle_note: str | None = None


class Undone(ToolError):
    code = "value_not_kept"
    remedy = "Look at the page."


@asynccontextmanager
async def settling(
    args: Acting, page: Page, call: Call, *, may_open_tabs: bool = True
) -> AsyncIterator[None]:
    """Wrap an action. What follows is reported. Only a page that undoes it makes it a failure."""
    observation = Observation(args, call)
    known = await new_tabs.open_now(page) if may_open_tabs and args.quiet_ms else None
    await observation.before(page)
    settles = args.quiet_ms and args.wait_for is None
    page.run_first_in_frames(ops.watch() if settles else None)
    start = await page.send(ops.watch()) if settles else page.last
    yield
    link = await _settle(page, call, start.document, args.quiet_ms) if settles and start else None
    await observation.after(page)
    if not (start and (settles or args.looks_after)):
        return
    moved = page.tab and page.tab.url != start.tab.url
    if moved or (page.last and page.last.document != start.document):
        call.report(Consequences(navigated=True))
    if settles and args.observe and _has_loaded_another(page, start.document):
        # An observation waits for a slow page longer than settling does.
        call.report(_arrived(call))
    if known is not None:
        if opened := await new_tabs.since(known, page, call, start.tab.url, link):
            call.report(Consequences(new_tabs=opened))
        elif link and not page.visited.downloads:
            call.report(
                Consequences(warning="The link's new tab did not open. Give it to open_url.")
            )


async def _settle(page: Page, call: Call, document: str, quiet_ms: float) -> str | None:
    try:
        settled, seen = await _until_quiet(page, call, document, quiet_ms)
    except ToolError as error:
        settled, seen = Settled(settled_ms=None, settle_note=f"The action ran. {error}"), None
    call.report(settled)
    if seen and seen["undone"]:
        raise Undone(seen["undone"])
    return seen["opens"] if seen else None


async def _until_quiet(
    page: Page, call: Call, document: str, quiet_ms: float
) -> tuple[Settled, ops.Quiet | None]:
    """Also gives the page's last answer, unless it has left."""
    ends = page.clock.now() + _CAP_MS / 1000

    def left_ms() -> float:
        return max(0, (ends - page.clock.now()) * 1000)

    pause_ms = quiet_ms
    while not _has_left(page, document):
        await page.clock.sleep(min(max(pause_ms, _SHORTEST_PAUSE_MS), left_ms()) / 1000)
        last = left_ms() < _SHORTEST_PAUSE_MS
        seen = await _poll(page, quiet_ms, last)
        if seen is None or _has_left(page, document):
            break
        pause_ms = quiet_ms - seen["quietFor"]
        if pause_ms <= 0 or last:
            note = None if pause_ms <= 0 else f"The page was still changing after {_CAP_MS} ms."
            counts = {"settled_ms": seen["settledMs"], "mutations": seen["mutations"]}
            return Settled(**counts, settled=pause_ms <= 0, settle_note=note), seen
    return await _after_leaving(page, call, document, left_ms()), None


def _arrived(call: Call) -> Settled:
    call.report(Consequences(navigated=True))
    return Settled(settled_ms=None, settle_note="A new page has loaded.")


def _has_loaded_another(page: Page, document: str) -> bool:
    last = page.last
    return last is not None and last.document != document and last.ready == "complete"


def _has_left(page: Page, document: str) -> bool:
    return page.last is not None and (page.last.leaving or page.last.document != document)


async def _poll(page: Page, quiet_ms: float, last: bool) -> ops.Quiet | None:
    poll = replace(ops.quiet(quiet_ms=quiet_ms, last=last), patience=0, timeout=_POLL_SECONDS)
    try:
        inner = await page.frame.run(poll) if page.frame else None
        # The tab's own watch must not end while the frame is still busy.
        busy = inner and inner["quietFor"] < quiet_ms
        seen = await page.run(poll.with_args(quietMs=_NEVER_MS) if busy else poll)
    except (TabLoading, FrameGone):
        return None
    if not (seen and inner):
        return seen
    return {
        "undone": seen["undone"] or inner["undone"],
        "quietFor": min(seen["quietFor"], inner["quietFor"]),
        "settledMs": max(seen["settledMs"], inner["settledMs"]),
        "mutations": seen["mutations"] + inner["mutations"],
        "opens": seen["opens"] or inner["opens"],
    }


async def _after_leaving(page: Page, call: Call, document: str, patience_ms: float) -> Settled:
    async for _ in call.polls(patience_ms, PROMPTLY):
        load = await load_of(page)
        if load.loaded and load.document != document:
            return _arrived(call)
        if load.loaded:
            note = "Something loaded, such as a frame or a download, and the page stayed."
            return Settled(settled_ms=None, settle_note=note)
    await page.refresh()
    if not await page.browser.is_loading(page.id) and page.last and page.last.document == document:
        return Settled(settled_ms=None, settle_note="The page began to leave, and has not yet.")
    note = "A page is still loading: call wait_for_load."
    call.report(Consequences(navigated=True))
    return Settled(settled_ms=None, settle_note=note)

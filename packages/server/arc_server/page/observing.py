"""Acting and seeing in one call: `wait_for` and `observe`, whose outcome is `after`."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, Literal

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.selectors import InvalidSelector
from arc_server.browsers.errors import NoAnswer, TabLoading
from arc_server.browsers.page_script import PageFault
from arc_server.calls.arguments import OnTab, Text, TimeoutMs
from arc_server.calls.call import Call, WaitTimedOut
from arc_server.calls.results import Result
from arc_server.clock import PROMPTLY
from arc_server.page import ops
from arc_server.page.loading import LoadFailed, load_of
from arc_server.page.page import Page
from arc_server.page.presence import activity, awaitable, selector_presence, shows_in_frame
from arc_server.page.reading import read_markdown
from arc_server.page.snapshots import (
    Baseline,
    SnapshotView,
    read_baseline,
    replace_baseline,
    take_snapshot,
)

_SPARE_SECONDS = 0.5
_LOOK_SECONDS = 15.0
_DRAWS_MS = 1500
_SPARSE_CHARS = 200
_HELD = "It showed before the action too, so the page may not have answered yet."

log = logging.getLogger(__name__)


class Observing(OnTab):
    """The arguments that every tool which navigates or acts shares."""

    wait_for: Text | None = None
    observe: Literal["diff", "interactive", "page"] | None = None
    timeout_ms: TimeoutMs = 10000

    @property
    def looks_after(self) -> bool:
        return self.wait_for is not None or self.observe is not None


class After(Result):
    met: bool | None = None
    held_before: bool | None = None
    waited_ms: int | None = None
    code: str | None = None
    error: str | None = None
    note: str | None = None
    diff: str | None = None
    snapshot: str | None = None
    region: str | None = None
    markdown: str | None = None
    alerts: list[str] | None = None
    markdown_alternate: str | None = None
    truncated: bool | None = None
    node_limit_hit: bool | None = None
    hidden_texts: int | None = None
    next_cursor: str | None = None


class Observed(Result):
    after: After


class NotObserved(ToolError):
    code = "not_observed"
    remedy = "Read the page in a call of its own."


class Observation:
    """What one call was asked to see. Making it refuses a `wait_for` that cannot be read."""

    def __init__(self, args: Observing, call: Call) -> None:
        self._args = args
        self._call = call
        self._target = None if args.wait_for is None else awaitable(args.wait_for)
        self._held_in: tuple[str, str] | None = None
        """The tab and the document in which the selector showed already."""
        self._baseline: Baseline | None = None
        self._after = After()

    async def before(self, page: Page) -> None:
        """Raises only for a `wait_for` that can never show. The action meets any other trouble."""
        try:
            await self._look_before(page)
        except PageFault as fault:
            if fault.code in (InvalidSelector.code, "stale_ref"):
                raise
        except ToolError:
            pass
        # The action is not meant for a frame that this look entered.
        page.return_to(None)

    async def after(self, page: Page, spent_ms: float = 0) -> None:
        """Never raises: the action has happened. `spent_ms` of the timeout have gone on it."""
        if not self._args.looks_after:
            return
        timeout_ms = max(0, self._args.timeout_ms - spent_ms)
        seconds = min(timeout_ms / 1000 + _LOOK_SECONDS, self._call.seconds_left - _SPARE_SECONDS)
        try:
            async with asyncio.timeout(seconds):
                if self._target:
                    await self._wait(page, timeout_ms)
                if self._args.observe:
                    await self._observe(page, 0 if self._target else timeout_ms)
        except ToolError as error:
            self.fail(error)
        except TimeoutError:
            self.fail(NoAnswer("The page did not answer in time."))
        except Exception as error:
            log.error("an observation failed with %s", type(error).__name__)
            self.fail(NotObserved(f"Looking at the page failed: {type(error).__name__}."))
        self._call.report(Observed(after=self._after))

    def fail(self, error: ToolError) -> None:
        if self._args.looks_after:
            self._note(code=error.code, error=f"The action ran: do not repeat it. {error}")
            self._call.report(Observed(after=self._after))

    def _note(self, **keys: object) -> None:
        self._after = self._after.model_copy(update=keys)

    async def _look_before(self, page: Page) -> None:
        if self._target:
            seen = await selector_presence(page, self._target, patient=True)
            if seen and seen.stale_ref:
                # It raises the page's own account of the ref.
                await page.run(ops.activity(target=None), self._target)
            if seen and seen.visible and page.last:
                self._held_in = page.id, page.last.document
        if self._args.observe == "diff":
            self._baseline = await read_baseline(page)

    async def _wait(self, page: Page, timeout_ms: float) -> None:
        assert self._target
        self._note(met=False, held_before=bool(self._held_in and self._held_in[0] == page.id))
        seen, waited, frame = None, 0, page.frame
        async for waited in self._call.polls(timeout_ms, PROMPTLY):
            seen = await selector_presence(page, self._target)
            if seen and page.last and await _has_arrived(page) and seen.visible:
                stale = self._held_in == (page.id, page.last.document)
                return self._note(met=True, waited_ms=waited, note=_HELD if stale else None)
            if seen and frame and await shows_in_frame(page, frame, self._target):
                # Nobody knew before the action that it would be in this frame.
                return self._note(met=True, waited_ms=waited, held_before=None)
        self._note(waited_ms=waited)
        cause = "wait_for did not show in time." if seen else TabLoading().cause
        return self.fail(WaitTimedOut(cause, "Call wait_for to wait longer.", waited))

    async def _observe(self, page: Page, patience_ms: float) -> None:
        length = await self._see_once_there(page, patience_ms)
        if length > _SPARSE_CHARS or self._target or self._after.diff not in (None, "baseline"):
            return
        # An application often loads as an empty shell, and draws itself a moment later.
        async for _ in self._call.polls(min(patience_ms, _DRAWS_MS), PROMPTLY):
            state = await activity(page)
            if state and not (state.undrawn or state.busy):
                break
        # Even if it is drawn at the first look, that may have happened since it was seen.
        with suppress(TabLoading):
            await self._see_once_there(page, 0)

    async def _see_once_there(self, page: Page, patience_ms: float) -> int:
        async for _ in self._call.polls(patience_ms, PROMPTLY):
            if page.last and page.last.leaving and (await load_of(page)).document is None:
                continue
            with suppress(TabLoading):
                seen = await self._see(page)
                if await _has_arrived(page):
                    text = seen.get("markdown") or seen.get("snapshot") or ""
                    keys = After.model_fields.keys() - {"note"}
                    self._note(**{key: value for key, value in seen.items() if key in keys})
                    return len(text)
        raise TabLoading

    async def _see(self, page: Page) -> dict[str, Any]:
        page.return_to(None)
        if self._args.observe == "page":
            return vars(await read_markdown(page))
        if self._args.observe == "interactive":
            return vars(await take_snapshot(page, SnapshotView(interactive_only=True)))
        replace_baseline(page, self._baseline or Baseline())
        return vars(await take_snapshot(page, SnapshotView(), diff=True))


async def _has_arrived(page: Page) -> bool:
    """Whether the page's last answer came from a document that is staying."""
    assert page.last
    if urls.is_error_page(page.last.tab.url):
        await page.refresh()
        raise LoadFailed(page.last.http_status)
    return not page.last.leaving

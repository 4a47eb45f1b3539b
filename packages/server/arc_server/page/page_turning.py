"""Goes through a list that comes a page at a time, by clicking its Next."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

from arc_core import selectors
from arc_core.errors import ToolError
from arc_core.records import Collector, Row
from arc_core.snapshot import NAME_CAP, quoted
from arc_server.browsers.errors import TabLoading
from arc_server.browsers.page_script import PageFault
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.clock import PROMPTLY
from arc_server.guardrails.refusals import Blocked
from arc_server.page import ops
from arc_server.page.collecting import Reason
from arc_server.page.input.hands import InputChoice
from arc_server.page.page import Page
from arc_server.page.presence import activity, selector_presence
from arc_server.page.settling import Acting
from arc_server.page.targets import Target
from arc_server.page.watching import Settled

_SPARE_SECONDS = 12.0
_LOADS_MS = 8000
_READ_AT_ONCE = 2_000_000
_ONCE = ops.Clicking(button="left", count=1, modifiers=0)
_UNCHANGED = (
    "Clicking next brought no new rows. That is the last page, or else raise wait_ms and go on "
    "from the page that shows."
)


@dataclass
class _WithoutSettling:
    """A call in whose reply the settling of one click among many would be noise."""

    call: Call

    def report(self, keys: Result) -> None:
        if not isinstance(keys, Settled):
            self.call.report(keys)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.call, name)


@dataclass
class PageTurner:
    page: Page
    call: Call
    choice: InputChoice
    wanted: Mapping[str, object]
    """The arguments of `ops.records`."""
    next: Target
    wait_ms: float
    pages: int = 0
    hidden_texts: int = 0
    shown: Sequence[Row] = ()
    """The rows of the page that the tab is on."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    note: str | None = None
    _label: str | None = None
    _loose: Target | None = None

    async def run(
        self, collector: Collector, skip: int, enough: Callable[[], Reason | None]
    ) -> Reason:
        """Trouble after the first page ends the run, and loses none of the rows before it."""
        self.shown, seen = await self._rows(), set()
        self.wanted = {**self.wanted, "like": self.facts.get("kind")}
        new: Sequence[Row] = [row for row in self.shown if row.node >= skip]
        while True:
            self.pages += 1
            self.hidden_texts += self.facts["omitted"]["hidden"]
            seen.add(_marks(self.shown))
            for row in new:
                collector.add(row)
            if reason := enough() or ("date" if collector.past_date else None):
                return reason
            if self.call.seconds_left < _SPARE_SECONDS + self.wait_ms / 1000:
                return "timeout"
            try:
                if not await self._click():
                    return "end"
                rows = await self._turned()
            except Blocked:
                raise
            except ToolError as error:
                self.note = f"Page {self.pages + 1} was not reached. {error}"
                return "interrupted"
            if not (new := _new_in(rows, self.shown)):
                self.note = _UNCHANGED
                return "stalled"
            if _marks(rows) in seen:
                self.note = "Next led back to an earlier page."
                return "end"
            self.shown = rows

    async def _click(self) -> bool:
        """False on the last page, where Next is gone, hidden or disabled."""
        try:
            if self.pages == 1:
                await self._narrow()
            there = await selector_presence(self.page, self.next, patient=True)
            if there and there.stale_ref and self._label:
                # A ref ends with its document, and each page may be one.
                self.next = Target(f"text={self._label}", exact=True)
                there = await selector_presence(self.page, self.next, patient=True)
            if there and not (there.visible or there.stale_ref):
                if self.pages == 1:
                    self.note = "Nothing that shows matches next, so only this page was read."
                elif self._loose:
                    await self._note_lookalike(self._loose)
                return False
            quiet = cast(Call, _WithoutSettling(self.call))
            async with self.choice.hands("auto", Acting(), self.page, quiet) as hands:
                done = await hands.run(ops.click(strict=False, how=_ONCE), self.next)
        except PageFault as fault:
            if fault.code == "disabled":
                return False
            raise
        self._label = self._label or done.clicked.text
        return True

    async def _narrow(self) -> None:
        """Or else, once Next has gone, its words would match a part of another control's."""
        if selectors.parse(self.next.selector).form in (selectors.Form.TEXT, selectors.Form.LABEL):
            whole = replace(self.next, exact=True)
            there = await selector_presence(self.page, whole, patient=True)
            if there and there.visible:
                self._loose, self.next = self.next, whole

    async def _note_lookalike(self, loose: Target) -> None:
        there = await selector_presence(self.page, loose, patient=True)
        if there and there.visible and there.first:
            words = quoted(there.first.text or "", NAME_CAP)
            self.note = f"On the last page next matches only a part of {words}, which was left."

    async def _turned(self) -> Sequence[Row]:
        """A page with fewer rows than the last, or one that is at work, may not be whole yet."""
        arrived = 0
        async for waited in self.call.polls(self.wait_ms + _LOADS_MS, PROMPTLY):
            state = None
            with suppress(TabLoading):
                rows, state = await self._rows_if_any(), await activity(self.page)
            last = self.page.last
            if not (state and last) or last.leaving or last.ready == "loading":
                arrived = waited
                continue
            whole = len(rows) >= len(self.shown) and not state.busy
            patience_ms = _LOADS_MS if state.busy and not rows else self.wait_ms
            if (whole and _new_in(rows, self.shown)) or waited - arrived >= patience_ms:
                return rows
        raise TabLoading

    async def _rows_if_any(self) -> Sequence[Row]:
        try:
            return await self._rows()
        except PageFault as fault:
            if fault.code != "no_match":
                raise
        return ()

    async def _rows(self) -> Sequence[Row]:
        rows: list[Row] = []
        skip = 0
        while True:
            op = ops.records(skip=skip, budget=_READ_AT_ONCE).with_args(**self.wanted)
            self.facts = await self.page.run(op)
            rows += (Row(**row) for row in self.facts["rows"])
            if (skip := self.facts["next"]) >= self.facts["total"]:
                return rows


def _marks(rows: Sequence[Row]) -> tuple[str, ...]:
    return tuple(row.mark for row in rows)


def _new_in(rows: Sequence[Row], before: Sequence[Row]) -> Sequence[Row]:
    """What a list has gained at its end, or all of it if most of its rows are others."""
    if _marks(rows[: len(before)]) == _marks(before):
        return rows[len(before) :]
    same = sum(row.mark == old.mark for row, old in zip(rows, before, strict=False))
    return rows if same * 2 <= len(rows) else ()

"""Scrolls through a list and keeps its rows, from one call to the next."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from pydantic.alias_generators import to_camel

from arc_core.errors import ToolError
from arc_core.paging import Ending, Pager, View
from arc_core.records import Collector, Row
from arc_server.calls.call import Call
from arc_server.guardrails.refusals import Blocked
from arc_server.page import ops
from arc_server.page.page import Page

Reason = Literal["limit", "max_chars", "date", "timeout", "interrupted"] | Ending

_FRAME_SECONDS = 0.02
_LONGEST_PAUSE = 0.2
_SPARE_SECONDS = 6.0


@dataclass
class Collection:
    collector: Collector
    pager: Pager
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    ended: Reason | None = None
    """Set once nothing more can come."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """Of the latest view."""
    trouble: str | None = None

    async def run(
        self,
        page: Page,
        call: Call,
        args: Mapping[str, object],
        enough: Callable[[], Reason | None],
    ) -> Reason:
        """Start from the top, or go on from where the last call stopped."""
        if reason := enough() or self.ended:
            return reason
        seconds = call.seconds_left - _SPARE_SECONDS
        facts = await page.run_in_frame(
            ops.collect(token=self.token, rewind=not self.facts).with_args(**args)
        )
        pause = _FRAME_SECONDS
        while facts:
            move = self._take(facts, page.clock.now())
            if self.collector.past_date:
                self.ended = "date"
            elif move == "end":
                self.ended = "date" if self.collector.old_in_a_row else "end"
            if reason := enough() or self.ended:
                return reason
            if isinstance(move, str):
                return move
            if (left := call.seconds_left - _SPARE_SECONDS) <= 0:
                return "timeout"
            if int(left) != int(left + pause):
                await call.progress(seconds - left, seconds)
            pause = _FRAME_SECONDS if move else min(pause * 1.3, _LONGEST_PAUSE)
            # A page that is drawing needs a frame to notice each place that it is scrolled to.
            await page.clock.sleep(0 if move and facts["hidden"] else pause)
            try:
                facts = await page.run_in_frame(ops.collect_more(token=self.token, by=move))
            except Blocked:
                raise
            except ToolError as error:
                self.trouble = str(error)
                return "interrupted"
        self.ended, self.trouble = "interrupted", "The page navigated, or another extract began."
        return self.ended

    def _take(self, facts: Mapping[str, Any], now: float) -> float | Ending:
        self.facts = facts
        news = self.collector.take(
            [Row(**row) for row in facts.get("rows", ())], facts.get("top", 0)
        )
        known = {each.name: to_camel(each.name) for each in fields(View)}
        view = View(**{name: facts[key] for name, key in known.items() if key in facts})
        return self.pager.next(view, now, news=news > 0)

"""One look at whether an element or a text is on a page. Waits repeat it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from arc_core import css, selectors
from arc_server.browsers.errors import TabLoading
from arc_server.calls.results import Result
from arc_server.page import ops
from arc_server.page.frames import Frame, FrameGone
from arc_server.page.ops import Activity, Operation, SelectorPresence
from arc_server.page.page import Page
from arc_server.page.patterns import Pattern
from arc_server.page.targets import Target

T = TypeVar("T")


class TextPresence(Result):
    found: bool
    scope_matches: int | None
    text_length: int
    matched: str | None = None
    context: str | None = None


@dataclass(frozen=True)
class WantedText:
    texts: Sequence[str] = ()
    pattern: Pattern | None = None
    scope: Target | None = None
    case_sensitive: bool = False


def awaitable(selector: str) -> Target:
    """Raises `InvalidSelector` now, since the page that would tell may be yet to come."""
    parsed = selectors.parse(selector)
    if parsed.form is selectors.Form.CSS:
        css.require_plausible(parsed.value)
    return Target(selector)


async def selector_presence(
    page: Page, target: Target, *, patient: bool = False
) -> SelectorPresence | None:
    """None while the tab is between two documents."""
    return await _glance(page, ops.selector_presence(target=page.locate(target)), patient)


async def shows_in_frame(page: Page, frame: Frame, target: Target) -> bool:
    """For a frame of another origin, which no selector reaches from the top."""
    wanted = page.locate(target)
    with suppress(FrameGone):
        op = ops.selector_presence(target=wanted)
        return wanted["form"] != "ref" and bool((await frame.run(op)).visible)
    return False


async def activity(page: Page, scope: Target | None = None) -> Activity | None:
    """None while the tab is between two documents."""
    seen = await _glance(page, ops.activity(target=page.locate(scope) if scope else None))
    return None if page.last and page.last.leaving else seen


async def text_presence(page: Page, wanted: WantedText) -> TextPresence | None:
    """None while the tab is between two documents."""
    op = ops.text_presence(
        target=page.locate(wanted.scope) if wanted.scope else None,
        texts=wanted.texts,
        case_sensitive=wanted.case_sensitive,
        send_text=wanted.pattern is not None,
    )
    if (seen := await _glance(page, op)) is None:
        return None
    if wanted.pattern and "matched" not in seen:
        context = await wanted.pattern.context_in(seen.pop("text"))
        if context is not None:
            seen |= {"matched": str(wanted.pattern), "context": context}
    return TextPresence(found="matched" in seen, **seen)


async def _glance(page: Page, op: Operation[T], patient: bool = False) -> T | None:
    with suppress(TabLoading):
        return await page.run(op if patient else replace(op, patience=0))
    return None


Pending = Literal["no_change", "busy", "changing"]


class Stillness:
    """Follows the looks of one wait. Time spent busy or loading is a change, and never still."""

    def __init__(self, still_ms: float) -> None:
        self._still_ms = still_ms
        self._digest: str | None = None
        self._since_ms: float | None = None
        self._was_busy = False
        self.pending: Pending | None = "no_change"

    def saw(self, now: Activity | None, at_ms: float) -> bool:
        """`now` is None while the tab is between two documents."""
        busy = now is None or now.busy is not None
        if now and (self._was_busy or self._digest not in (None, now.digest)):
            self._since_ms = at_ms
        self._digest, self._was_busy = now.digest if now else None, busy
        if busy:
            self.pending = "busy"
        elif self._since_ms is not None:
            self.pending = None if at_ms - self._since_ms >= self._still_ms else "changing"
        return self.pending is None

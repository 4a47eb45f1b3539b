"""One look at whether an element or a text is on a page. Waits repeat it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from arc_core import css, selectors
from arc_server.browser import PageCall, TabLoading
from arc_server.page.frames import Frame, FrameGone
from arc_server.page.page import Page
from arc_server.page.patterns import Pattern
from arc_server.page.targets import Element, Target
from arc_server.results import Result

SelectorState = Literal["present", "visible", "absent"]


class SelectorPresence(Result):
    count: int
    visible: int
    first: Element | None
    stale_ref: str | None = None
    re_resolved: bool | None = None

    def is_in(self, state: SelectorState) -> bool:
        return {"present": self.count, "visible": self.visible, "absent": not self.count}[state] > 0


class TextPresence(Result):
    found: bool
    scope_matches: int | None
    text_length: int
    matched: str | None = None
    context: str | None = None


class Activity(Result):
    digest: str
    """Of the document and its text."""
    undrawn: bool
    """Whether it is empty, and has scripts that may yet fill it."""
    busy: str | None
    """What shows that it is at work."""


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
    seen = await _glance(page, "selectorPresence", {"target": page.locate(target)}, patient)
    return None if seen is None else SelectorPresence(**seen)


async def shows_in_frame(page: Page, frame: Frame, target: Target) -> bool:
    """For a frame of another origin, which no selector reaches from the top."""
    wanted = page.locate(target)
    with suppress(FrameGone):
        call = PageCall("selectorPresence", {"target": wanted})
        return wanted["form"] != "ref" and bool((await frame.value(call))["visible"])
    return False


async def activity(page: Page, scope: Target | None = None) -> Activity | None:
    """None while the tab is between two documents."""
    seen = await _glance(page, "activity", {"target": scope and page.locate(scope)})
    return None if seen is None or (page.last and page.last.leaving) else Activity(**seen)


async def text_presence(page: Page, wanted: WantedText) -> TextPresence | None:
    """None while the tab is between two documents."""
    args = {
        "target": wanted.scope and page.locate(wanted.scope),
        "texts": wanted.texts,
        "caseSensitive": wanted.case_sensitive,
        "sendText": wanted.pattern is not None,
    }
    if (seen := await _glance(page, "textPresence", args)) is None:
        return None
    if wanted.pattern and "matched" not in seen:
        context = await wanted.pattern.context_in(seen.pop("text"))
        if context is not None:
            seen |= {"matched": str(wanted.pattern), "context": context}
    return TextPresence(found="matched" in seen, **seen)


async def _glance(page: Page, op: str, args: Mapping[str, object], patient: bool = False) -> Any:
    call = PageCall(op, args) if patient else PageCall(op, args, patience=0)
    try:
        return (await page.send(call)).value
    except TabLoading:
        return None

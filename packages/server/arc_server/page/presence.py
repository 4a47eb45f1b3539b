"""One look at whether an element or a text is on a page. Waits repeat it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from arc_server.browser import PageCall, TabLoading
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


@dataclass(frozen=True)
class WantedText:
    texts: Sequence[str] = ()
    pattern: Pattern | None = None
    scope: Target | None = None
    case_sensitive: bool = False


async def selector_presence(page: Page, target: Target) -> SelectorPresence | None:
    """None while the tab is between two documents."""
    seen = await _glance(page, "selectorPresence", {"target": page.locate(target)})
    return None if seen is None else SelectorPresence(**seen)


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


async def _glance(page: Page, op: str, args: Mapping[str, object]) -> Any:
    try:
        return (await page.send(PageCall(op, args, patience=0))).value
    except TabLoading:
        return None

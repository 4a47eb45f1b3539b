"""The element that a call is about."""

from dataclasses import dataclass
from typing import Any

from arc_core import selectors
from arc_core.errors import ToolError
from arc_core.selectors import Candidate
from arc_server.calls.arguments import Count, OnTab, Text
from arc_server.calls.results import Result

Nth = Count


class MatchesKeepChanging(ToolError):
    code = "matches_keep_changing"
    remedy = "Nothing was done. Use a selector with one match, or a ref."


@dataclass(frozen=True)
class Target:
    selector: str
    nth: int = 0
    exact: bool = False
    verbose: bool = False

    def for_page(self) -> dict[str, Any]:
        """As page_js takes it. Raises `InvalidSelector`."""
        return vars(self) | vars(selectors.parse(self.selector))

    def choose(self, offer: str) -> dict[str, Any]:
        """Decide among several matches. `offer` has a digit for each: 1 whole, plus 2 visible."""
        candidates = [Candidate(whole=fact in "13", visible=fact in "23") for fact in offer]
        chosen = {"offer": offer, "index": selectors.ranked(candidates)[self.nth]}
        return self.for_page() | {"chosen": chosen}


class OnElement(OnTab):
    selector: Text
    nth: Nth = 0
    exact: bool = False
    verbose: bool = False

    @property
    def target(self) -> Target:
        return Target(self.selector, self.nth, self.exact, self.verbose)


class Rect(Result):
    x: int
    y: int
    w: int
    h: int


class Element(Result):
    """An element, as page_js describes it."""

    tag: str
    text: str | None
    value: str | None
    href: str | None
    visible: bool
    disabled: bool
    checked: bool | None
    attrs: dict[str, str]
    rect: Rect | None = None
    name_when_hit: str | None = None
    """Its name as the pointer reached it, if it has another by now."""
    secret: bool | None = None
    """True for a field whose value is withheld."""
    role: str | None = None
    name: str | None = None
    """These two are as a snapshot has them, and are given in compact mode only."""
    filled: bool | None = None
    """Whether such a field holds one."""

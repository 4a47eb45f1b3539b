"""Waiting for an element or a text to come or go."""

from typing import Literal, Self

from pydantic import Field, model_validator

from arc_server.arguments import OnTab, Text, TimeoutMs
from arc_server.call import Call, WaitTimedOut
from arc_server.page.page import Page
from arc_server.page.patterns import Pattern
from arc_server.page.presence import (
    SelectorPresence,
    SelectorState,
    TextPresence,
    WantedText,
    selector_presence,
    text_presence,
)
from arc_server.page.targets import Target
from arc_server.results import Result
from arc_server.tool import Effect, Family, tool


def _timed_out(what: str, state: str, waited: int, seen: Result | None) -> WaitTimedOut:
    if seen is None:
        remedy = "Wait again, or call stop_loading."
        return WaitTimedOut("The tab is still loading.", remedy, waited, state=state)
    remedy = "Wait again, or take a snapshot to see what is there."
    cause = f"The {what} was not {state} in time."
    return WaitTimedOut(cause, remedy, waited, state=state, **seen.model_dump())


class WaitForSelector(OnTab):
    """Wait until an element is visible, present or absent."""

    selector: Text
    state: SelectorState = "visible"
    timeout_ms: TimeoutMs = 10000
    exact: bool = False
    verbose: bool = False


class SelectorWaited(SelectorPresence):
    state: str
    waited_ms: int


@tool("Wait For Selector", Family.INTERACTION, Effect.READS_PAGE, queued=False)
async def wait_for_selector(args: WaitForSelector, page: Page, call: Call) -> SelectorWaited:
    target = Target(args.selector, exact=args.exact, verbose=args.verbose)
    seen, waited = None, 0
    async for waited in call.polls(args.timeout_ms):
        seen = await selector_presence(page, target)
        if seen and seen.is_in(args.state):
            return SelectorWaited(state=args.state, waited_ms=waited, **vars(seen))
    raise _timed_out("element", args.state, waited, seen)


class WaitForText(OnTab):
    """Wait until any of texts, or a JavaScript regex, is present in a page's visible text, or
    until all are absent. selector narrows where to look."""

    texts: list[Text] | None = Field(None, max_length=20)
    regex: Text | None = None
    state: Literal["present", "absent"] = "present"
    selector: Text | None = None
    case_sensitive: bool = False
    timeout_ms: TimeoutMs = 10000

    @model_validator(mode="after")
    def _has_something_to_look_for(self) -> Self:
        if not self.texts and self.regex is None:
            raise ValueError("give texts or regex")
        if self.regex == "" or not all(text.strip() for text in self.texts or ()):
            raise ValueError("an empty text or regex would match any page")
        return self


class TextWaited(TextPresence):
    state: str
    waited_ms: int
    note: str | None = None


@tool("Wait For Text", Family.INTERACTION, Effect.READS_PAGE, queued=False)
async def wait_for_text(args: WaitForText, page: Page, call: Call) -> TextWaited:
    pattern = Pattern(args.regex, args.case_sensitive) if args.regex else None
    if pattern:
        await pattern.context_in("")
    scope = Target(args.selector) if args.selector else None
    wanted = WantedText(args.texts or (), pattern, scope, args.case_sensitive)
    seen, waited = None, 0
    async for waited in call.polls(args.timeout_ms):
        seen = await text_presence(page, wanted)
        if seen and seen.found == (args.state == "present"):
            note = "Nothing matches the selector." if seen.scope_matches == 0 else None
            return TextWaited(state=args.state, waited_ms=waited, note=note, **vars(seen))
    raise _timed_out("text", args.state, waited, seen)

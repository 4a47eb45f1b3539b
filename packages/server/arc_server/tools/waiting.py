"""Waiting for an element, a text, an address or stillness."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arc_server.browsers.errors import Unsupported
from arc_server.calls.arguments import OnTab, Text, TimeoutMs
from arc_server.calls.call import Call, WaitTimedOut
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.clock import PROMPTLY
from arc_server.page.loading import load_of
from arc_server.page.ops import SelectorPresence, SelectorState
from arc_server.page.page import Page
from arc_server.page.patterns import Pattern
from arc_server.page.pdf_tab import shows_pdf
from arc_server.page.presence import (
    Stillness,
    TextPresence,
    WantedText,
    activity,
    awaitable,
    selector_presence,
    text_presence,
)
from arc_server.page.targets import Element, Target

Words = Annotated[Text, Field(max_length=10_000)]

_CONDITIONS = ("selector", "text", "absent", "url_contains", "still_ms")
_REMEDIES = {
    "no_change": "Nothing changed: it may have done so before this call. Read the page.",
    "busy": "The page is still busy. Wait again, or narrow scope.",
    "changing": "The content keeps changing. Narrow scope, or lower still_ms.",
    None: "Wait again, or read the page to see what is there.",
}


class WaitFor(OnTab):
    """Wait for the first of the conditions given, even across a navigation."""

    selector: Text | None = Field(None, description="This shows.")
    text: Words | None = None
    absent: Text | None = Field(None, description="Selector: this no longer shows.")
    url_contains: Words | None = None
    still_ms: TimeoutMs | None = Field(
        None, description="The text changes, then rests this long with nothing loading."
    )
    scope: Text | None = Field(None, description="Selector: where text and still_ms look.")
    timeout_ms: TimeoutMs = 10000

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if all(getattr(self, name) is None for name in _CONDITIONS):
            raise ValueError(f"give at least one of {', '.join(_CONDITIONS)}")
        if any(words is not None and not words.strip() for words in (self.text, self.url_contains)):
            raise ValueError("an empty text or url_contains would match any page")
        if self.scope is not None and self.text is None and self.still_ms is None:
            raise ValueError("scope: applies only to text and still_ms")
        if self.still_ms and self.still_ms >= self.timeout_ms:
            raise ValueError("still_ms: must be less than timeout_ms")
        return self


class Met(Result):
    met: str
    """The name of the argument."""
    waited_ms: int = 0
    element: Element | None = None
    context: str | None = None


def _require_no_pdf(page: Page) -> None:
    """Before saying that something is absent."""
    if shows_pdf(page):
        raise Unsupported("The tab shows a PDF, which was not searched.", remedy="Use read_page.")


def _is_parsed(page: Page) -> bool:
    """Until then a page lacks most things, so nothing counts as absent."""
    return page.last is not None and page.last.ready != "loading"


class _Conditions:
    def __init__(self, args: WaitFor) -> None:
        self._args = args
        self._shown, self._absent, self._scope = (
            None if selector is None else awaitable(selector)
            for selector in (args.selector, args.absent, args.scope)
        )
        self.stillness = None if args.still_ms is None else Stillness(args.still_ms)
        self.busy: str | None = None

    async def first_met(self, page: Page, waited: int) -> Met | None:
        args = self._args
        shown = self._shown and await selector_presence(page, self._shown)
        if shown and shown.visible:
            return Met(met="selector", element=shown.first)
        text = args.text and await text_presence(page, WantedText([args.text], scope=self._scope))
        if text and text.found:
            return Met(met="text", context=text.context)
        left = self._absent and await selector_presence(page, self._absent)
        if left and not left.visible and _is_parsed(page):
            _require_no_pdf(page)
            return Met(met="absent")
        if args.url_contains and args.url_contains in ((await load_of(page)).url or ""):
            await page.refresh()
            return Met(met="url_contains")
        if self.stillness:
            now = await activity(page, self._scope)
            self.busy = now.busy if now else "a page load"
            if self.stillness.saw(now, waited):
                return Met(met="still_ms")
        return None


@tool("Wait For", Family.INTERACTION, Effect.READS_PAGE, queued=False)
async def wait_for(args: WaitFor, page: Page, call: Call) -> Met:
    conditions, waited = _Conditions(args), 0
    async for waited in call.polls(args.timeout_ms, PROMPTLY):
        if met := await conditions.first_met(page, waited):
            return met.model_copy(update={"waited_ms": waited})
    await page.refresh()
    pending = conditions.stillness.pending if conditions.stillness else None
    why = {"pending": pending, "busy": conditions.busy}
    seen = {key: value for key, value in why.items() if value}
    raise WaitTimedOut("No condition held in time.", _REMEDIES[pending], waited, **seen)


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
        if args.state == "absent" and not _is_parsed(page):
            seen = None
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
        if args.state == "absent" and not _is_parsed(page):
            seen = None
        if seen and seen.found == (args.state == "present"):
            if not seen.found:
                _require_no_pdf(page)
            note = "Nothing matches the selector." if seen.scope_matches == 0 else None
            return TextWaited(state=args.state, waited_ms=waited, note=note, **vars(seen))
    raise _timed_out("text", args.state, waited, seen)

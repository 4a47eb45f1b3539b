"""Real input, which a page cannot tell from a person's."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from arc_core import keys
from arc_server.browsers.driver import Button
from arc_server.calls.arguments import Text
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.calls.tool import Effect, Family, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops
from arc_server.page.driven import BLOCKING, DrivenPage
from arc_server.page.input import dragging, keyboard, mouse, uploads
from arc_server.page.ops import Point
from arc_server.page.page import Page
from arc_server.page.settling import ActingAtOnce, settling
from arc_server.page.targets import Element, Nth, Target

Coordinate = Annotated[float, Field(ge=0)]

_MOST_KEYS = 2000
_LONGEST_TEXT = 1_000_000


@asynccontextmanager
async def _trusted(args: ActingAtOnce, page: Page, call: Call) -> AsyncIterator[DrivenPage]:
    tab = await DrivenPage.of(page)
    try:
        with tab.without_choosers():
            async with settling(args, page, call):
                yield tab
    finally:
        if tab.closed:
            call.report(Consequences(warning="The tab closed as the input arrived."))
        elif dialog := tab.state.dialog:
            call.report(Consequences(dialog=dialog, warning=BLOCKING))
        elif tab.moved_on:
            call.report(Consequences(navigated=True))


class _OnOne(ActingAtOnce):
    selector: Text
    nth: Nth = 0
    exact: bool = False

    @property
    def target(self) -> Target:
        return Target(self.selector, self.nth, self.exact)


class _OnFocus(ActingAtOnce):
    selector: Text | None = Field(None, description="Default: whatever has the focus.")
    nth: Nth = 0
    exact: bool = False

    @property
    def target(self) -> Target | None:
        return None if self.selector is None else Target(self.selector, self.nth, self.exact)


class _Clicking(ActingAtOnce):
    button: Button = "left"
    click_count: Annotated[int, Field(ge=1, le=3)] = 1


class Acted(ops.Picked):
    note: str | None = None


class ActedOnOne(Acted):
    matches: int


class TrustedClick(_Clicking, _OnOne):
    """Click with the real mouse (isTrusted), for a page that ignores click. A covered element is
    refused."""


class MouseClicked(Acted):
    clicked: Element
    at: Point
    button: str
    click_count: int


class ElementClicked(ActedOnOne, MouseClicked):
    pass


def _pointed(outcome: mouse.Pointed) -> dict[str, Any]:
    aim = outcome.aim
    found = {"matches": aim.matches, "reResolved": aim.re_resolved}
    return found | {"at": aim.at, "note": outcome.note}


def _clicked(args: _Clicking, outcome: mouse.Pointed) -> dict[str, Any]:
    how = {"button": args.button, "clickCount": args.click_count}
    return _pointed(outcome) | how | {"clicked": outcome.element}


@tool("Trusted Click", Family.CDP, Effect.CHANGES_PAGE)
async def trusted_click(args: TrustedClick, page: Page, call: Call) -> ElementClicked:
    async with _trusted(args, page, call) as tab:
        outcome = await mouse.click(tab, args.target, args.button, args.click_count)
    return ElementClicked.model_validate(_clicked(args, outcome))


class TrustedType(_OnFocus):
    """Type with the real keyboard, for a page that ignores fill and type."""

    text: Text = Field(max_length=_LONGEST_TEXT)
    per_key: bool = Field(False, description="Key events for each character; a newline is Enter.")
    clear: bool = Field(False, description="Replace what the field holds.")

    @model_validator(mode="after")
    def _something_to_do(self) -> Self:
        if not (self.text or self.clear):
            raise ValueError("text: is empty. To empty the field, pass clear too")
        if self.per_key and len(self.text) > _MOST_KEYS:
            raise ValueError(f"text: per_key takes at most {_MOST_KEYS} characters")
        if any(map(keys.is_control, set(self.text) - set("\r\n\t"))):
            raise ValueError("text: holds a control character. Use trusted_press_key for keys")
        return self


class KeysTyped(ActedOnOne):
    typed: int
    mode: str
    target: Element
    after: keyboard.FieldAfter | None = None


@tool("Trusted Type", Family.CDP, Effect.CHANGES_PAGE, carries_values=True)
async def trusted_type(args: TrustedType, page: Page, call: Call) -> KeysTyped:
    typing = keyboard.Typing(args.text, clear=args.clear, per_key=args.per_key)
    async with _trusted(args, page, call) as tab:
        outcome = await keyboard.type_text(tab, args.target, typing)
    mode = "per_key" if args.per_key else "insert_text"
    return KeysTyped(**vars(outcome), typed=len(args.text), mode=mode)


class TrustedPressKey(_OnFocus):
    """Press a key or a chord on the real keyboard, such as Enter, Shift+Tab or Meta+A."""

    key: Text


class KeyPressed(Acted):
    key: str
    active_element: dict[str, str] | None = None


@tool("Trusted Press Key", Family.CDP, Effect.CHANGES_PAGE, carries_values=True)
async def trusted_press_key(args: TrustedPressKey, page: Page, call: Call) -> KeyPressed:
    stroke = keys.parse(args.key)
    async with _trusted(args, page, call) as tab:
        outcome = await keyboard.press_key(tab, args.target, stroke)
    return KeyPressed.model_validate(vars(outcome) | {"key": outcome.key or args.key})


class TrustedHover(_OnOne):
    """Move the real pointer over an element, so that CSS :hover applies too."""


class PointerMoved(ActedOnOne):
    hovered: Element
    at: Point
    hover_applied: bool | None = None


@tool("Trusted Hover", Family.CDP, Effect.CHANGES_PAGE, idempotent=True)
async def trusted_hover(args: TrustedHover, page: Page, call: Call) -> PointerMoved:
    async with _trusted(args, page, call) as tab:
        outcome = await mouse.hover(tab, args.target)
    hovered = {"hovered": outcome.element, "hoverApplied": outcome.hovered}
    return PointerMoved.model_validate(_pointed(outcome) | hovered)


class Drag(ActingAtOnce):
    """Drag with the real mouse, drag and drop included. Each end is a selector, or x and y in the
    viewport."""

    from_selector: Text | None = None
    from_nth: Nth = 0
    from_x: Coordinate | None = None
    from_y: Coordinate | None = None
    to_selector: Text | None = None
    to_nth: Nth = 0
    to_x: Coordinate | None = None
    to_y: Coordinate | None = None
    steps: Annotated[int, Field(ge=1, le=100)] = 12

    @model_validator(mode="after")
    def _both_ends(self) -> Self:
        self.end("from")
        self.end("to")
        return self

    def end(self, name: str) -> Target | Point:
        selector, nth, x, y = (
            getattr(self, f"{name}_{part}") for part in ("selector", "nth", "x", "y")
        )
        if selector is not None and x is None and y is None:
            return Target(selector, nth)
        if selector is None and x is not None and y is not None:
            return Point(x=x, y=y)
        raise ValueError(f"give either {name}_selector, or both {name}_x and {name}_y")


class Dragged(Acted):
    from_: Element | Point = Field(alias="from")
    to: Element | Point
    steps: int
    native_drag: bool
    covered_by: str | None = None


@tool("Drag", Family.CDP, Effect.CHANGES_PAGE)
async def drag(args: Drag, page: Page, call: Call) -> Dragged:
    async with _trusted(args, page, call) as tab:
        done = await dragging.drag(tab, args.end("from"), args.end("to"), args.steps)
    reply: dict[str, Any] = {
        "from": done.start.at if args.from_selector is None else done.start.element,
        "to": done.end.at if args.to_selector is None else done.end.element,
        "steps": args.steps,
        "nativeDrag": done.native,
        "coveredBy": done.covered_by,
        "reResolved": done.start.re_resolved or done.end.re_resolved,
    }
    return Dragged.model_validate(reply)


class UploadFile(_OnOne):
    """Put files into a file input, even a hidden one."""

    paths: list[str] = Field(min_length=1, max_length=20, description="Absolute paths.")


class Uploaded(ActedOnOne):
    files: list[uploads.File]


@tool("Upload File", Family.CDP, Effect.CHANGES_PAGE, carries_values=True)
async def upload_file(args: UploadFile, page: Page, call: Call, guardrails: Guardrails) -> Uploaded:
    paths, files = zip(*(uploads.vetted(path, guardrails) for path in args.paths), strict=True)
    async with _trusted(args, page, call) as tab:
        found = await uploads.upload(tab, args.target, paths)
    return Uploaded.model_validate(vars(found) | {"files": files})


class ClickAt(_Clicking):
    """Click with the real mouse at a point of the viewport, in CSS pixels: a screenshot's pixels
    divided by its scale. For a canvas, or what no selector reaches."""

    x: Coordinate
    y: Coordinate


@tool("Click At", Family.CDP, Effect.CHANGES_PAGE)
async def click_at(args: ClickAt, page: Page, call: Call) -> MouseClicked:
    async with _trusted(args, page, call) as tab:
        at = Point(x=args.x, y=args.y)
        outcome = await mouse.click(tab, at, args.button, args.click_count)
    return MouseClicked.model_validate(_clicked(args, outcome))

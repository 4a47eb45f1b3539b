"""The tools that take real input only, which a page cannot tell from a person's."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from arc_core import keys
from arc_core.errors import ToolError
from arc_core.redaction import REDACTED
from arc_server.browsers.driver import Button
from arc_server.calls.arguments import Text
from arc_server.calls.call import Call
from arc_server.calls.tool import Effect, Family, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input import dragging, mouse
from arc_server.page.input.hands import Hands, real_input
from arc_server.page.input.uploads import File, Upload, vetted
from arc_server.page.input.witness import CHOOSER, UNSEEN
from arc_server.page.ops import Point
from arc_server.page.page import Page
from arc_server.page.settling import Acting, Undone, settling
from arc_server.page.targets import Element, Nth, Target
from arc_server.tools.keyboard import strokes_of
from arc_server.tools.pointing import PRESSED_ONLY, ClickCount

Coordinate = Annotated[float, Field(ge=0)]

_MOST_KEYS = 2000
_LONGEST_TEXT = 1_000_000


@asynccontextmanager
async def _trusted(args: Acting, page: Page, call: Call) -> AsyncIterator[DrivenPage]:
    async with real_input(await DrivenPage.of(page), args, call) as tab:
        yield tab


class _OnOne(Acting):
    selector: Text
    nth: Nth = 0
    exact: bool = False

    @property
    def target(self) -> Target:
        return Target(self.selector, self.nth, self.exact)


class _OnFocus(Acting):
    selector: Text | None = Field(None, description="Default: whatever has the focus.")
    nth: Nth = 0
    exact: bool = False

    @property
    def target(self) -> Target | None:
        return None if self.selector is None else Target(self.selector, self.nth, self.exact)


class _Clicking(Acting):
    button: Button = "left"
    click_count: ClickCount = 1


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


def _pointed(done: ops.Pointed) -> dict[str, Any]:
    found = {"matches": done.matches, "reResolved": done.re_resolved}
    return found | {"at": done.at, "note": UNSEEN if done.unseen else None}


def _clicked(args: _Clicking, done: ops.ClickDone, tab: DrivenPage) -> dict[str, Any]:
    keys = _pointed(done) | {"button": args.button, "clickCount": args.click_count}
    if done.chooser or tab.met_chooser:
        keys["note"] = CHOOSER
    elif done.pressed_only:
        keys["note"] = PRESSED_ONLY
    return keys | {"clicked": done.clicked}


@tool("Trusted Click", Family.CDP, Effect.CHANGES_PAGE)
async def trusted_click(args: TrustedClick, page: Page, call: Call) -> ElementClicked:
    async with _trusted(args, page, call) as tab:
        done = await mouse.click(tab, args.target, args.button, args.click_count)
    return ElementClicked.model_validate(_clicked(args, done, tab))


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
    after: ops.FieldAfter | None = None


class TypingCutShort(ToolError):
    code = "typing_cut_short"
    remedy = "Look at the page before you type the rest."


class TextNotTaken(ToolError):
    code = Undone.code
    remedy = "Look at the page before you type again."


@tool("Trusted Type", Family.CDP, Effect.CHANGES_PAGE, carries_values=True)
async def trusted_type(args: TrustedType, page: Page, call: Call) -> KeysTyped:
    async def goes_on(_: object) -> bool:
        return True

    text = args.text.replace("\r\n", "\n")
    strokes = strokes_of(text) if args.per_key and text else None
    op = ops.enter_text(text=text, strokes=strokes, clear=args.clear)
    async with _trusted(args, page, call) as tab:
        hands = Hands(page, tab, only_real=True)
        done = await hands.run(op, args.target, goes_on if strokes else None)
        if strokes and done.sent is not None and done.sent < len(strokes):
            cause = f"The page navigated or opened a dialog after {done.sent} characters."
            raise TypingCutShort(cause, position=done.sent)
        note = _typing_note(args, done)
    mode = "per_key" if args.per_key else "insert_text"
    return KeysTyped(**vars(done), typed=len(args.text), mode=mode, note=note)


def _typing_note(args: TrustedType, done: ops.TextEntered) -> str | None:
    """Raises if the field did not take the text."""
    if done.landed or not done.after:
        return UNSEEN if done.unseen else None
    if done.edited and (done.elsewhere or (args.per_key and "\n" in args.text)):
        return "The page took the text and has moved it, or the focus, elsewhere."
    if done.full:
        raise TextNotTaken("The field is full, and did not take all of the text.", after=done.after)
    if not (done.changed and args.text):
        cause = "The keys were sent, but the field does not show them."
        raise TextNotTaken(cause, after=done.after)
    return "The page rewrote the text: see `after`."


class TrustedPressKey(_OnFocus):
    """Press a key or a chord on the real keyboard, such as Enter, Shift+Tab or Meta+A."""

    key: Text


class KeyPressed(Acted):
    key: str
    active_element: dict[str, str] | None = None


@tool("Trusted Press Key", Family.CDP, Effect.CHANGES_PAGE, carries_values=True)
async def trusted_press_key(args: TrustedPressKey, page: Page, call: Call) -> KeyPressed:
    stroke = keys.parse(args.key)
    op = ops.press_key(stroke=vars(stroke), repeat=1, command=None, clip=None)
    async with _trusted(args, page, call) as tab:
        done = await Hands(page, tab, only_real=True).run(op, args.target)
    # Key by key, a password would pass through the replies.
    key = REDACTED if done.secret and stroke.text.strip() else args.key
    note = CHOOSER if tab.met_chooser else UNSEEN if done.unseen else None
    return KeyPressed(**vars(done), key=key, note=note)


class TrustedHover(_OnOne):
    """Move the real pointer over an element, so that CSS :hover applies too."""


class PointerMoved(ActedOnOne):
    hovered: Element
    at: Point
    hover_applied: bool | None = None


@tool("Trusted Hover", Family.CDP, Effect.CHANGES_PAGE, idempotent=True)
async def trusted_hover(args: TrustedHover, page: Page, call: Call) -> PointerMoved:
    async with _trusted(args, page, call) as tab:
        done = await Hands(page, tab, only_real=True).run(ops.hover(), args.target)
    hovered = {"hovered": done.hovered, "hoverApplied": done.hover_applied}
    return PointerMoved.model_validate(_pointed(done) | hovered)


class Drag(Acting):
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
    """Give files to a file input (even a hidden one), to the button that opens a chooser, or to a
    drop zone."""

    paths: list[str] = Field(min_length=1, max_length=20, description="Absolute paths.")


class Uploaded(ops.PickedOne):
    files: list[File]
    dropped: bool | None = None
    clicked: bool | None = None
    note: str | None = None


@tool("Upload File", Family.CDP, Effect.CHANGES_PAGE, carries_values=True)
async def upload_file(args: UploadFile, page: Page, call: Call, guardrails: Guardrails) -> Uploaded:
    paths, files = zip(*(vetted(path, guardrails) for path in args.paths), strict=True)
    if tab := await DrivenPage.if_possible(page):
        await tab.ready()
    upload = Upload(page, tab, paths)
    async with real_input(tab, args, call) if tab else settling(args, page, call):
        found = await upload.to(args.target)
    return Uploaded(
        matches=found.matches,
        re_resolved=found.re_resolved,
        files=list(files),
        dropped=upload.dropped or None,
        clicked=upload.clicked or None,
        note=" ".join(upload.notes) or None,
    )


class ClickAt(_Clicking):
    """Click with the real mouse at a point of the viewport, in CSS pixels: a screenshot's pixels
    divided by its scale. For a canvas, or what no selector reaches."""

    x: Coordinate
    y: Coordinate


@tool("Click At", Family.CDP, Effect.CHANGES_PAGE)
async def click_at(args: ClickAt, page: Page, call: Call) -> MouseClicked:
    async with _trusted(args, page, call) as tab:
        at = Point(x=args.x, y=args.y)
        done = await mouse.click(tab, at, args.button, args.click_count)
    return MouseClicked.model_validate(_clicked(args, done, tab) | {"matches": None})

"""The mouse: clicking, hovering and scrolling."""

from typing import Annotated, Literal

from pydantic import Field

from arc_core.keys import Modifier
from arc_server.browsers.driver import Button
from arc_server.calls.arguments import Text
from arc_server.calls.call import Call
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page import ops
from arc_server.page.input.hands import Input, InputChoice
from arc_server.page.input.witness import CHOOSER
from arc_server.page.page import Page
from arc_server.page.settling import Acting, settling
from arc_server.page.targets import OnElement, Target

ClickCount = Annotated[int, Field(ge=1, le=3)]

PRESSED_ONLY = "It went away under the press, before the click. See whether that was enough."

_NOT_REAL = "Real input could not do this, so it was synthetic."
_ALL_THE_WAY = 1e9


def _covered(covered_by: str | None) -> str | None:
    return covered_by and f"A person could not have reached it: {covered_by} is in the way."


def _note(input: Input, done: ops.Pointed) -> str | None:
    return _NOT_REAL if input == "trusted" and not done.real else None


class Click(OnElement, Acting):
    """Click an element, scrolling to it first. A disabled one is refused; a covered one is
    clicked, with coveredBy. `clicked` is its state afterwards."""

    strict: bool = Field(False, description="Refuse a covered or hidden element.")
    button: Button = "left"
    click_count: ClickCount = 1
    modifiers: list[Literal["Alt", "Control", "Meta", "Shift"]] = Field([])
    input: Input = "auto"

    @property
    def how(self) -> ops.Clicking:
        held = sum(Modifier[name.upper()] for name in set(self.modifiers))
        return ops.Clicking(button=self.button, count=self.click_count, modifiers=held)


class Clicked(ops.ClickDone):
    note: str | None = None
    warning: str | None = None


@tool("Click", Family.INTERACTION, Effect.CHANGES_PAGE)
async def click(args: Click, page: Page, call: Call, choice: InputChoice) -> Clicked:
    async with choice.hands(args.input, args, page, call) as hands:
        done = await hands.run(ops.click(strict=args.strict, how=args.how), args.target)
    warning = _covered(done.covered_by)
    if done.hidden:
        warning = "A person could not have reached it: it is not displayed."
    elif done.pressed_only:
        warning = PRESSED_ONLY
    elif done.invalid:
        warning = "The form was not submitted: see `invalid`."
    elif done.clicked.attrs.get("type") == "file":
        warning = "No file chooser opens for this click. Use upload_file."
    elif done.chooser or hands.met_chooser:
        warning = CHOOSER
    return Clicked(**vars(done), warning=warning, note=_note(args.input, done))


class Hover(OnElement, Acting):
    """Move the pointer over an element, so that its menu or tooltip opens."""

    input: Input = "auto"


class Hovered(ops.HoverDone):
    note: str | None = None
    warning: str | None = None


@tool("Hover", Family.INTERACTION, Effect.CHANGES_PAGE, idempotent=True)
async def hover(args: Hover, page: Page, call: Call, choice: InputChoice) -> Hovered:
    async with choice.hands(args.input, args, page, call, may_open_tabs=False) as hands:
        done = await hands.run(ops.hover(), args.target)
    return Hovered(**vars(done), warning=_covered(done.covered_by), note=_note(args.input, done))


class Scroll(Acting):
    """Scroll the page, or the box that scrolls in its place. A selector alone is brought into
    view; with a direction, that box scrolls."""

    selector: Text | None = None
    direction: Literal["down", "up", "top", "bottom"] = "down"
    amount: float = Field(800, description="Pixels.")
    exact: bool = False
    verbose: bool = False

    @property
    def pixels(self) -> float:
        distance = self.amount if self.direction in ("down", "up") else _ALL_THE_WAY
        signed = distance if self.direction in ("down", "bottom") else -distance
        return max(-_ALL_THE_WAY, min(signed, _ALL_THE_WAY))


class Scrolled(ops.ScrollDone):
    note: str | None = None


@tool("Scroll", Family.INTERACTION, Effect.CHANGES_PAGE, idempotent=True)
async def scroll(args: Scroll, page: Page, call: Call) -> Scrolled:
    within = bool({"direction", "amount"} & args.model_fields_set)
    target = None if args.selector is None else Target(args.selector, 0, args.exact, args.verbose)
    async with settling(args, page, call, may_open_tabs=False):
        done = await page.run(ops.scroll(pixels=args.pixels, within=within), target)
    note = "It can go no further that way." if done.moved == 0 and args.pixels else None
    return Scrolled(**vars(done), note=note)

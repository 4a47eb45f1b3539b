"""The mouse: clicking, hovering and scrolling."""

from typing import Literal

from pydantic import Field

from arc_server.arguments import Text
from arc_server.call import Call
from arc_server.page.page import Page
from arc_server.page.settling import Acting, ActingAtOnce, settling
from arc_server.page.targets import Element, OnElement, Target
from arc_server.results import Result
from arc_server.tool import Effect, Family, tool

_ALL_THE_WAY = 1e9


def _covered(covered_by: str | None) -> str | None:
    return covered_by and f"A person could not have reached it: {covered_by} is in the way."


class Click(OnElement, Acting):
    """Click an element, scrolling to it first. A disabled one is refused; a covered one is
    clicked, with coveredBy. `clicked` is its state afterwards."""

    strict: bool = Field(False, description="Refuse a covered or hidden element.")


class Clicked(Result):
    clicked: Element
    matches: int
    url_before: str
    control: Element | None = None
    covered_by: str | None = None
    invalid: list[dict[str, str | None]] | None = None
    opens_in_new_tab: str | None = None
    warning: str | None = None
    re_resolved: bool | None = None


@tool("Click", Family.INTERACTION, Effect.CHANGES_PAGE)
async def click(args: Click, page: Page, call: Call) -> Clicked:
    async with settling(args, page, call):
        done = await page.act("click", args.target, {"strict": args.strict})
    warning = _covered(done.get("coveredBy"))
    if done.get("hidden"):
        warning = "A person could not have reached it: it is not displayed."
    elif done.get("pressedOnly"):
        warning = "It went away under the press, before the click. See whether that was enough."
    elif done.get("invalid"):
        warning = "The form was not submitted: see `invalid`."
    elif done["clicked"]["attrs"].get("type") == "file":
        warning = "No file chooser opens for this click. Use upload_file."
    return Clicked.model_validate(done | {"warning": warning})


class Hover(OnElement, ActingAtOnce):
    """Move the pointer over an element, so that its menu or tooltip opens. CSS :hover needs
    trusted_hover."""


class Hovered(Result):
    hovered: Element
    matches: int
    covered_by: str | None = None
    warning: str | None = None
    re_resolved: bool | None = None


@tool("Hover", Family.INTERACTION, Effect.CHANGES_PAGE, idempotent=True)
async def hover(args: Hover, page: Page, call: Call) -> Hovered:
    async with settling(args, page, call, may_open_tabs=False):
        done = await page.act("hover", args.target)
    return Hovered.model_validate(done | {"warning": _covered(done["coveredBy"])})


class Scroll(ActingAtOnce):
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


class Scrolled(Result):
    scroll_y: int | None = None
    page_height: int | None = None
    viewport: int | None = None
    moved: int | None = None
    box: str | None = None
    """What scrolled, if it was not the page."""
    scrolled_to: Element | None = None
    re_resolved: bool | None = None
    note: str | None = None


@tool("Scroll", Family.INTERACTION, Effect.CHANGES_PAGE, idempotent=True)
async def scroll(args: Scroll, page: Page, call: Call) -> Scrolled:
    how = {"pixels": args.pixels, "within": bool({"direction", "amount"} & args.model_fields_set)}
    async with settling(args, page, call, may_open_tabs=False):
        if args.selector is None:
            done = await page.change("scroll", how)
        else:
            target = Target(args.selector, exact=args.exact, verbose=args.verbose)
            done = await page.act("scroll", target, how)
    note = "It can go no further that way." if done.get("moved") == 0 and args.pixels else None
    return Scrolled.model_validate(done | {"note": note})

"""The real mouse."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.engine.attached import Attached, Command
from arc_server.engine.witness import CHOOSER, UNSEEN, NotReceived, Witness
from arc_server.page.targets import Element, Target
from arc_server.results import Result

Button = Literal["left", "right", "middle"]

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_MOST_AIMS = 3


class KeepsSlipping(ToolError):
    code = "element_moved"
    remedy = "Wait until the page is still, then try again."


class Point(Result):
    """In CSS pixels of the viewport."""

    x: int | float = Field(union_mode="left_to_right")
    y: int | float = Field(union_mode="left_to_right")


class Aim(Result):
    element: Element
    at: Point
    unseen: bool
    """Whether a frame that cannot be looked into will get the input."""
    matches: int | None = None
    re_resolved: bool | None = None


@dataclass(frozen=True)
class Outcome:
    aim: Aim
    element: Element
    """As it is afterwards, if it is still there."""
    note: str | None = None
    hovered: bool | None = None


def move(to: Point, *, held: bool = False) -> Command:
    buttons = {"button": "left", "buttons": 1, "force": 0.5} if held else {}
    return "Input.dispatchMouseEvent", {"type": "mouseMoved", "x": to.x, "y": to.y, **buttons}


def press(at: Point, button: Button = "left", count: int = 1) -> Command:
    how = {"button": button, "buttons": _BUTTON_BITS[button], "clickCount": count, "force": 0.5}
    return "Input.dispatchMouseEvent", {"type": "mousePressed", "x": at.x, "y": at.y, **how}


def release(at: Point, button: Button = "left", count: int = 1) -> Command:
    how = {"button": button, "clickCount": count}
    return "Input.dispatchMouseEvent", {"type": "mouseReleased", "x": at.x, "y": at.y, **how}


async def take_aim(witness: Witness, where: Target | Point, *, presses: bool) -> Aim:
    if isinstance(where, Point):
        aim = await witness.post("aimAtPoint", None, where.model_dump() | {"presses": presses})
    else:
        aim = await witness.post("aimAtElement", where, {"presses": presses})
    return Aim.model_validate(aim)


async def click(tab: Attached, where: Target | Point, button: Button, count: int) -> Outcome:
    intruder = None
    for _ in range(_MOST_AIMS):
        witness = Witness(tab)
        aim = await take_aim(witness, where, presses=True)
        clicks = range(1, count + 1)
        strokes = [step(aim.at, button, nth) for nth in clicks for step in (press, release)]
        await tab.perform([move(aim.at), *strokes])
        seen = await witness.ask()
        if seen is None or aim.unseen:
            return Outcome(aim, aim.element, UNSEEN if aim.unseen else None)
        if seen["pressed"]:
            element = Element.model_validate(seen["element"] or aim.element)
            return Outcome(aim, element, CHOOSER if seen["chooser"] or tab.met_chooser else None)
        if not (intruder := seen["intruder"]):
            raise NotReceived("The click was sent, but the page did not receive it.", at=aim.at)
        # The witness swallowed that click, so aiming again repeats nothing.
    raise KeepsSlipping(
        f"{intruder} keeps taking the element's place, so the click was withheld.",
        covered_by=intruder,
    )


async def hover(tab: Attached, target: Target) -> Outcome:
    for _ in range(_MOST_AIMS):
        witness = Witness(tab)
        aim = await take_aim(witness, target, presses=False)
        with tab.drawing():
            await tab.perform([move(aim.at)])
        seen = await witness.ask()
        if seen is None or aim.unseen:
            return Outcome(aim, aim.element, UNSEEN if aim.unseen else None)
        if seen["entered"] or seen["hovered"]:
            element = Element.model_validate(seen["element"] or aim.element)
            return Outcome(aim, element, hovered=seen["hovered"])
    raise KeepsSlipping("The pointer did not reach the element.", hover_applied=False)

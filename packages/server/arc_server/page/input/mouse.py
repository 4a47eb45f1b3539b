"""The real mouse."""

from dataclasses import dataclass

from arc_core.errors import ToolError
from arc_server.browsers.driver import Button, PointerEvent
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input.witness import CHOOSER, UNSEEN, NotReceived, Witness
from arc_server.page.ops import Aim, Point
from arc_server.page.targets import Element, Target

_MOST_AIMS = 3


class KeepsSlipping(ToolError):
    code = "element_moved"
    remedy = "Wait until the page is still, then try again."


@dataclass(frozen=True)
class Pointed:
    aim: Aim
    element: Element
    """As it is afterwards, if it is still there."""
    note: str | None = None
    hovered: bool | None = None


async def take_aim(witness: Witness, where: Target | Point, *, presses: bool) -> Aim:
    if isinstance(where, Point):
        return await witness.post(ops.aim_at_point(x=where.x, y=where.y, presses=presses), None)
    return await witness.post(ops.aim_at_element(presses=presses), where)


async def click(tab: DrivenPage, where: Target | Point, button: Button, count: int) -> Pointed:
    intruder = None
    for _ in range(_MOST_AIMS):
        witness = Witness(tab)
        aim = await take_aim(witness, where, presses=True)
        x, y = aim.at.x, aim.at.y
        events = [PointerEvent("move", x, y)]
        for nth in range(1, count + 1):
            events += PointerEvent("down", x, y, button, nth), PointerEvent("up", x, y, button, nth)
        await tab.perform(events)
        seen = await witness.ask()
        if seen is None or aim.unseen:
            return Pointed(aim, aim.element, UNSEEN if aim.unseen else None)
        if seen["pressed"]:
            element = Element.model_validate(seen["element"] or aim.element)
            return Pointed(aim, element, CHOOSER if seen["chooser"] or tab.met_chooser else None)
        if not (intruder := seen["intruder"]):
            raise NotReceived("The click was sent, but the page did not receive it.", at=aim.at)
        # The witness swallowed that click, so aiming again repeats nothing.
    raise KeepsSlipping(
        f"{intruder} keeps taking the element's place, so the click was withheld.",
        covered_by=intruder,
    )


async def hover(tab: DrivenPage, target: Target) -> Pointed:
    for _ in range(_MOST_AIMS):
        witness = Witness(tab)
        aim = await take_aim(witness, target, presses=False)
        with tab.driver.screen.drawing():
            await tab.perform([PointerEvent("move", aim.at.x, aim.at.y)])
        seen = await witness.ask()
        if seen is None or aim.unseen:
            return Pointed(aim, aim.element, UNSEEN if aim.unseen else None)
        if seen["entered"] or seen["hovered"]:
            element = Element.model_validate(seen["element"] or aim.element)
            return Pointed(aim, element, hovered=seen["hovered"])
    raise KeepsSlipping("The pointer did not reach the element.", hover_applied=False)

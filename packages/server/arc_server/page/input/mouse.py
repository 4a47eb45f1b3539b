"""The real mouse, for a tool that does more than click."""

from arc_core.errors import ToolError
from arc_server.browsers.driver import Button
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input.hands import Hands
from arc_server.page.input.witness import Witness
from arc_server.page.ops import Aim, ClickDone, Point
from arc_server.page.targets import Target


class KeepsSlipping(ToolError):
    code = "element_moved"
    remedy = "Wait until the page is still, then try again."


async def take_aim(witness: Witness, where: Target | Point, *, presses: bool) -> Aim:
    if isinstance(where, Point):
        return await witness.post(ops.aim_at_point(x=where.x, y=where.y, presses=presses), None)
    return await witness.post(ops.aim_at_element(presses=presses), where)


async def click(tab: DrivenPage, where: Target | Point, button: Button, count: int) -> ClickDone:
    hands = Hands(tab.page, tab, only_real=True)
    how = ops.Clicking(button=button, count=count, modifiers=0)
    if isinstance(where, Point):
        return await hands.run(ops.click_point(point=vars(where), how=how))
    return await hands.run(ops.click(strict=True, how=how), where)

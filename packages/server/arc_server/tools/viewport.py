"""The size and the colour scheme that a tab's page sees."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from arc_core.errors import ToolError
from arc_server.browsers.driver import COMMAND_SECONDS, Device
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page import ops
from arc_server.page.page import Page
from arc_server.page.settling import Acting, settling
from arc_server.sharing.ownership import Ownership

Side = Annotated[int, Field(ge=100, le=4000)]

_DEVICES = {"phone": (390, 844, True), "tablet": (820, 1180, True), "desktop": (1280, 800, False)}


class ViewportNotOwn(ToolError):
    code = "not_own_tab"
    remedy = "Open its address with open_url, and set the viewport of that tab."


class SetViewport(Acting):
    """Give one of your own tabs a size in CSS pixels, or a colour scheme. Both last until
    reset."""

    width: Side | None = None
    height: Side | None = None
    device: Literal["phone", "tablet", "desktop"] | None = None
    mobile: bool | None = Field(None, description="Touch, and a phone's layout.")
    color_scheme: Literal["light", "dark"] | None = None
    reset: bool = False

    @model_validator(mode="after")
    def _something_to_do(self) -> Self:
        if not (self._changes() or self.reset):
            raise ValueError("give width and height, device, mobile, color_scheme or reset")
        return self

    def applied_to(self, device: Device) -> Device:
        return replace(Device() if self.reset else device, **self._changes())

    def _changes(self) -> dict[str, Any]:
        named = zip(
            ("width", "height", "mobile"), _DEVICES.get(self.device or "", ()), strict=False
        )
        given = {name: getattr(self, name) for name in vars(Device())}
        return dict(named) | {name: value for name, value in given.items() if value is not None}


class ViewportSet(Result):
    """As the page now sees it."""

    width: int
    height: int
    mobile: bool
    color_scheme: str
    note: str | None = None


@tool("Set Viewport", Family.CDP, Effect.CHANGES_PAGE, idempotent=True)
async def set_viewport(args: SetViewport, page: Page, call: Call, owner: Ownership) -> ViewportSet:
    if page.id not in owner.owned:
        await page.refresh()
        raise ViewportNotOwn("That tab is not this agent's, so its viewport is left as it is.")
    driver = await page.driver()
    device = args.applied_to(driver.emulation.device)
    async with settling(args, page, call, may_open_tabs=False):
        await driver.emulation.emulate(device)
        # The page learns of its new size with its next frame.
        await driver.screen.screenshot("jpeg", 0, None, COMMAND_SECONDS)
    seen = await page.run(ops.viewport())
    note = None
    if device.width not in (None, seen["width"]):
        note = "The page is laid out at another width: it is zoomed, or not made for a phone."
    return ViewportSet.model_validate({**seen, "mobile": device.mobile, "note": note})

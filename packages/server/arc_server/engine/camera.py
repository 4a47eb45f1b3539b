"""Screenshots of a tab that nobody is looking at."""

import base64
import math
from dataclasses import dataclass, replace
from typing import Literal

from arc_core import pictures
from arc_core.errors import ToolError
from arc_server.devtools.session import Json
from arc_server.engine.attached import Attached
from arc_server.engine.witness import steady_projection

Format = Literal["png", "jpeg"]

LONGEST_PAGE = 16384
LARGEST_BASE64 = 5_000_000
"""Clients refuse more."""

_HEADER_CHARS = 8192


class NoPicture(ToolError):
    code = "no_picture"
    remedy = "Wait for the page to load and try again, or pass activate=true."


@dataclass(frozen=True)
class Area:
    """In CSS pixels of the document."""

    x: float
    y: float
    w: float
    h: float

    def within(self, other: "Area") -> "Area":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.w, other.x + other.w)
        return Area(x, y, right - x, min(self.y + self.h, other.y + other.h) - y)


@dataclass(frozen=True)
class Order:
    format: Format
    quality: int
    max_width: int | None
    seconds: float
    full_page: bool = False
    box: Area | None = None
    """An element's, in the viewport."""
    restricted: bool = False
    """Whether the guardrails limit what may be read."""


@dataclass(frozen=True)
class Picture:
    base64: str
    format: Format
    width: int
    height: int
    scale: float
    wanted: Area
    taken: Area
    hidden_frames: int

    @property
    def bytes(self) -> int:
        return len(self.base64) * 3 // 4 - self.base64[-2:].count("=")


async def box_in_tab(tab: Attached, box: Area) -> Area:
    """For the box of the latest target, which may be in a frame of another origin."""
    if (frame := tab.page.frame) is None:
        return box
    centre = await steady_projection(tab, frame, box.x + box.w / 2, box.y + box.h / 2)
    w, h = box.w * centre.scale, box.h * centre.scale
    return Area(centre.x - w / 2, centre.y - h / 2, w, h)


async def photograph(tab: Attached, order: Order) -> Picture:
    view = await tab.read("beginScreenshot", {"restricted": order.restricted}, order.seconds)
    try:
        picture = await _take(tab, order, view)
        if len(picture.base64) > LARGEST_BASE64 and order.format == "png":
            picture = await _take(tab, replace(order, format="jpeg"), view)
    finally:
        if view["veils"]:
            await tab.afterwards("endScreenshot", {})
    if tab.moved_on and order.restricted:
        raise NoPicture("The tab navigated while the picture was taken.")
    return picture


async def _take(tab: Attached, order: Order, view: Json) -> Picture:
    density = view["density"]
    wanted = taken = Area(0, 0, view["width"], view["height"])
    # Lighter compression: an image costs an agent by its pixels, not by its bytes.
    params: Json = {"format": order.format, "optimizeForSpeed": True}
    if order.format == "jpeg":
        params["quality"] = order.quality
    scale = _scale(taken, density, order)
    if order.full_page or order.box or scale < density:
        metrics = await tab.session.ask("Page.getLayoutMetrics", timeout=order.seconds)
        scrolled = metrics["cssVisualViewport"]
        viewport = replace(taken, x=scrolled["pageX"], y=scrolled["pageY"])
        wanted = _wanted(order, viewport, metrics["cssContentSize"])
        taken = replace(wanted, w=min(wanted.w, LONGEST_PAGE), h=min(wanted.h, LONGEST_PAGE))
        scale = _scale(taken, density, order)
        # A clip is in the pixels of the page at 100% zoom.
        x, y, width, height = (side * scrolled.get("zoom", 1) for side in vars(taken).values())
        clip = {"x": x, "y": y, "width": width, "height": height, "scale": scale / density}
        shown = taken.within(viewport)
        beyond = shown.w < taken.w - 1 or shown.h < taken.h - 1
        params |= {"clip": clip, "captureBeyondViewport": beyond}
    data = await tab.capture(params, order.seconds)
    size = pictures.size_of(base64.b64decode(data[:_HEADER_CHARS]))
    if size is None:
        raise NoPicture("The browser sent no picture.")
    return Picture(data, order.format, *size, scale, wanted, taken, view["veils"])


def _scale(area: Area, density: float, order: Order) -> float:
    if min(area.w, area.h) < 1:
        raise NoPicture("What was asked for has no area on the page.")
    # The browser never answers for an image with a side of no pixels.
    return max(
        pictures.fitted_scale(area.w, area.h, density, order.max_width), 1 / min(area.w, area.h)
    )


def _wanted(order: Order, viewport: Area, content: Json) -> Area:
    page = Area(0, 0, max(content["width"], viewport.w), max(content["height"], viewport.h))
    if box := order.box:
        x, y = math.floor(viewport.x + box.x), math.floor(viewport.y + box.y)
        return Area(x, y, math.ceil(box.w), math.ceil(box.h)).within(page)
    return page if order.full_page else viewport

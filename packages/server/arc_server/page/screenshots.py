"""Screenshots of a tab that nobody is looking at."""

import base64
import math
from dataclasses import dataclass, replace

from arc_core import pictures
from arc_core.errors import ToolError
from arc_server.browsers.driver import Area, Clip, ImageFormat, Layout
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input.witness import steady_projection

LONGEST_PAGE = 16384
LARGEST_BASE64 = 5_000_000
"""Clients refuse more."""

_HEADER_CHARS = 8192


class NoPicture(ToolError):
    code = "no_picture"
    remedy = "Wait for the page to load and try again, or pass activate=true."


@dataclass(frozen=True)
class PictureOptions:
    format: ImageFormat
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
    format: ImageFormat
    width: int
    height: int
    scale: float
    wanted: Area
    taken: Area
    hidden_frames: int
    left: float
    top: float
    """Where its corner is in the viewport."""
    inner: str | None

    @property
    def bytes(self) -> int:
        return len(self.base64) * 3 // 4 - self.base64[-2:].count("=")


async def box_in_tab(tab: DrivenPage, box: Area) -> Area:
    """For the box of the latest target, which may be in a frame of another origin."""
    if (frame := tab.page.frame) is None:
        return box
    centre = await steady_projection(tab, frame, box.x + box.w / 2, box.y + box.h / 2)
    w, h = box.w * centre.scale, box.h * centre.scale
    return Area(centre.x - w / 2, centre.y - h / 2, w, h)


async def photograph(tab: DrivenPage, options: PictureOptions) -> Picture:
    begin = ops.begin_screenshot(restricted=options.restricted, full_page=options.full_page)
    view = await tab.run(replace(begin, timeout=options.seconds))
    try:
        picture = await _take(tab, options, view)
        if len(picture.base64) > LARGEST_BASE64 and options.format == "png":
            picture = await _take(tab, replace(options, format="jpeg"), view)
    finally:
        if view["veils"]:
            await tab.afterwards(ops.end_screenshot())
    if tab.moved_on and options.restricted:
        raise NoPicture("The tab navigated while the picture was taken.")
    return picture


async def _take(tab: DrivenPage, options: PictureOptions, view: ops.ScreenshotView) -> Picture:
    screen, density, clip = tab.driver.screen, view["density"], None
    wanted = taken = viewport = Area(0, 0, view["width"], view["height"])
    scale = _scale(taken, density, options)
    if options.full_page or options.box or scale < density:
        layout = await screen.layout(options.seconds)
        viewport = replace(taken, x=layout.scroll_x, y=layout.scroll_y)
        wanted = _wanted(options, viewport, layout)
        taken = replace(wanted, w=min(wanted.w, LONGEST_PAGE), h=min(wanted.h, LONGEST_PAGE))
        scale, shown = _scale(taken, density, options), taken.within(viewport)
        beyond = shown.w < taken.w - 1 or shown.h < taken.h - 1
        clip = Clip(taken, layout.zoom, scale / density, beyond)
    data = await screen.screenshot(options.format, options.quality, clip, options.seconds)
    size = pictures.size_of(base64.b64decode(data[:_HEADER_CHARS]))
    if size is None:
        raise NoPicture("The browser sent no picture.")
    corner = taken.x - viewport.x, taken.y - viewport.y
    return Picture(
        data, options.format, *size, scale, wanted, taken, view["veils"], *corner, view["inner"]
    )


def _scale(area: Area, density: float, options: PictureOptions) -> float:
    if min(area.w, area.h) < 1:
        raise NoPicture("What was asked for has no area on the page.")
    # The browser never answers for an image with a side of no pixels.
    return max(
        pictures.fitted_scale(area.w, area.h, density, options.max_width), 1 / min(area.w, area.h)
    )


def _wanted(options: PictureOptions, viewport: Area, layout: Layout) -> Area:
    page = Area(0, 0, max(layout.width, viewport.w), max(layout.height, viewport.h))
    if box := options.box:
        x, y = math.floor(viewport.x + box.x), math.floor(viewport.y + box.y)
        return Area(x, y, math.ceil(box.w), math.ceil(box.h)).within(page)
    return page if options.full_page else viewport

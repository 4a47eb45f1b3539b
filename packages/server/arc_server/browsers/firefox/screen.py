"""`Screen` and `Emulation`: pictures, printing and the viewport."""

import asyncio
import base64
import io
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from arc_server.browsers.driver import Clip, Device, ImageFormat, Layout, Paper
from arc_server.browsers.errors import Unsupported
from arc_server.browsers.firefox.connection import Json
from arc_server.browsers.firefox.tab import BidiTab

_CM_PER_INCH = 2.54


@dataclass(frozen=True)
class BidiScreen:
    tab: BidiTab

    def drawing(self) -> AbstractContextManager[None]:
        """Neither input nor a picture waits for a frame here."""
        return nullcontext()

    async def layout(self, timeout: float) -> Layout:
        scroll_x, scroll_y, width, height = await self.tab.help("layout", self.tab.id)
        return Layout(scroll_x, scroll_y, width, height, zoom=1)

    async def screenshot(
        self, format: ImageFormat, quality: int, clip: Clip | None, timeout: float
    ) -> str:
        kind = {"type": f"image/{format}", "quality": quality / 100}
        params: Json = {"context": self.tab.id, "format": kind}
        if clip:
            box = dict(zip(("x", "y", "width", "height"), vars(clip.area).values(), strict=True))
            params |= {"origin": "document", "clip": {"type": "box", **box}}
        data: str = (await self.tab.ask("browsingContext.captureScreenshot", params, timeout))[
            "data"
        ]
        if clip and clip.scale != 1:
            return await asyncio.to_thread(_scaled, data, clip.scale, format, quality)
        return data

    async def print_pdf(self, paper: Paper, timeout: float) -> bytes:
        params = {
            "context": self.tab.id,
            "background": True,
            "orientation": "landscape" if paper.landscape else "portrait",
            "page": {"width": paper.width * _CM_PER_INCH, "height": paper.height * _CM_PER_INCH},
        }
        printed = await self.tab.ask("browsingContext.print", params, timeout)
        return base64.b64decode(printed["data"])


def _scaled(data: str, scale: float, format: ImageFormat, quality: int) -> str:
    """Firefox takes pictures at the device's density only."""
    from PIL import Image

    with Image.open(io.BytesIO(base64.b64decode(data))) as image:
        size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
        image.resize(size).save(written := io.BytesIO(), format, quality=quality)
    return base64.b64encode(written.getvalue()).decode()


@dataclass
class BidiEmulation:
    tab: BidiTab
    device: Device = field(default_factory=Device)

    async def emulate(self, device: Device) -> None:
        if device.mobile or device.color_scheme:
            raise Unsupported(
                "Firefox can give a tab a size, but neither a phone's ways nor a colour scheme.",
                remedy="Give only width and height.",
            )
        sized = {"context": self.tab.id, "viewport": None}
        await self.tab.ask("browsingContext.setViewport", sized)
        if device.width or device.height:
            width, height = await self.tab.help("viewport", self.tab.id)
            size = {"width": device.width or width, "height": device.height or height}
            await self.tab.ask("browsingContext.setViewport", sized | {"viewport": size})
        self.device = device

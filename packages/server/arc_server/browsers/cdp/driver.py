"""`TabDriver` on a DevTools session."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from arc_server.browsers.cdp.frames import CdpFrame, FrameTree
from arc_server.browsers.cdp.input import CdpInput
from arc_server.browsers.cdp.logs import CdpLogs
from arc_server.browsers.cdp.session import CLOSED, Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import Clip, ImageFormat, Layout, Logs, RawInput, Screen, TabDriver
from arc_server.browsers.errors import (
    CommandFailed,
    CommandTimedOut,
    DialogOpen,
    DialogOpened,
    NoDialog,
)

_FOCUS_SECONDS = 300.0
_CATCHING_UP_SECONDS = 3.0


class CdpDriver(TabDriver):
    """Lasts as long as its session."""

    state: TabSession
    main_frame: CdpFrame

    def __init__(self, session: TabSession) -> None:
        self.state = session
        self.main_frame = FrameTree(session).top
        self._input = CdpInput(session)
        self._unfocus: asyncio.TimerHandle | None = None
        session.on(CLOSED, lambda _: self._unfocus.cancel() if self._unfocus else None)

    @property
    def input(self) -> RawInput:
        return self._input

    @property
    def screen(self) -> Screen:
        return CdpScreen(self.state)

    @property
    def logs(self) -> Logs:
        return CdpLogs(self.state)

    def run_start_scripts(self) -> None:
        self.main_frame.tree.run_start_scripts()

    async def catch_up(self) -> None:
        if not (self.state.crashed or self.state.loading.uncommitted):
            harmless = "Runtime.releaseObjectGroup", {"objectGroup": "console"}
            with suppress(DialogOpen, DialogOpened, CommandTimedOut):
                await self.state.ask(*harmless, timeout=_CATCHING_UP_SECONDS)

    async def answer_dialog(self, text: str, *, accept: bool) -> None:
        try:
            reply = {"accept": accept, "promptText": text}
            await self.state.send("Page.handleJavaScriptDialog", reply)
        except CommandFailed as error:
            raise NoDialog if "No dialog" in error.reason else error from None

    def emulate_focus(self) -> bool:
        """Without it, input stalls for seconds, and nothing that waits to be seen ever loads."""
        if earlier := self._unfocus:
            earlier.cancel()
        else:
            self.state.begin("Emulation.setFocusEmulationEnabled", {"enabled": True})
        self._unfocus = asyncio.get_running_loop().call_later(_FOCUS_SECONDS, self._end_focus)
        return earlier is None

    def _end_focus(self) -> None:
        self._unfocus = None
        self.state.begin("Emulation.setFocusEmulationEnabled", {"enabled": False})


@dataclass(frozen=True)
class CdpScreen:
    session: TabSession

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """A hidden tab draws few frames or none, even in focus. A screencast makes it draw."""
        self.session.begin(
            "Page.startScreencast", {"format": "jpeg", "maxWidth": 1, "maxHeight": 1}
        )
        try:
            yield
        finally:
            self.session.begin("Page.stopScreencast")

    async def layout(self, timeout: float) -> Layout:
        metrics = await self.session.ask("Page.getLayoutMetrics", timeout=timeout)
        view, page = metrics["cssVisualViewport"], metrics["cssContentSize"]
        zoom = view.get("zoom", 1)
        return Layout(view["pageX"], view["pageY"], page["width"], page["height"], zoom)

    async def screenshot(
        self, format: ImageFormat, quality: int, clip: Clip | None, timeout: float
    ) -> str:
        # Lighter compression: an image costs an agent by its pixels, not by its bytes.
        params: Json = {"format": format, "optimizeForSpeed": True}
        if format == "jpeg":
            params["quality"] = quality
        if clip:
            # A clip is in the pixels of the page at 100% zoom.
            x, y, width, height = (side * clip.zoom for side in vars(clip.area).values())
            params["clip"] = {"x": x, "y": y, "width": width, "height": height, "scale": clip.scale}
            params["captureBeyondViewport"] = clip.beyond_viewport
        # A screenshot hangs without a frame.
        with self.drawing():
            picture = await self.session.ask("Page.captureScreenshot", params, timeout=timeout)
        return str(picture["data"])

"""`TabDriver` on a DevTools session."""

import asyncio
import base64
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from arc_server.browsers.cdp.emulation import CdpEmulation
from arc_server.browsers.cdp.frames import CdpFrame, FrameTree
from arc_server.browsers.cdp.input import CdpInput
from arc_server.browsers.cdp.logs import CdpLogs
from arc_server.browsers.cdp.session import CLOSED, Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import (
    Clip,
    ImageFormat,
    Layout,
    Logs,
    Paper,
    RawInput,
    Screen,
    TabDriver,
)
from arc_server.browsers.errors import (
    CommandFailed,
    CommandTimedOut,
    DialogOpen,
    DialogOpened,
    NoDialog,
)
from arc_server.browsers.page_script import StartScript

_DRAWING_SECONDS = 30.0
# Far longer, because losing the focus closes a menu that the agent is still thinking about.
_FOCUS_SECONDS = 300.0
_CATCHING_UP_SECONDS = 3.0


class _Switch:
    """A setting of a session that is on while it is held, or for a while after it was renewed."""

    def __init__(self, session: TabSession, turn: Callable[[bool], object]) -> None:
        self._turn = turn
        self._holders = 0
        self._expiry: asyncio.TimerHandle | None = None
        session.on(CLOSED, lambda _: self._expiry.cancel() if self._expiry else None)

    def renew(self, seconds: float) -> bool:
        """True if the last renewal had run out."""
        if earlier := self._expiry:
            earlier.cancel()
        else:
            self._hold()
        self._expiry = asyncio.get_running_loop().call_later(seconds, self._expire)
        return earlier is None

    def restart(self) -> None:
        if self._holders:
            self._turn(False)
            self._turn(True)

    @contextmanager
    def held(self) -> Iterator[None]:
        self._hold()
        try:
            yield
        finally:
            self._release()

    def _expire(self) -> None:
        self._expiry = None
        self._release()

    def _hold(self) -> None:
        self._holders += 1
        if self._holders == 1:
            self._turn(True)

    def _release(self) -> None:
        self._holders -= 1
        if not self._holders:
            self._turn(False)


class CdpDriver(TabDriver):
    """Lasts as long as its session."""

    state: TabSession
    main_frame: CdpFrame

    def __init__(self, session: TabSession) -> None:
        self.state = session
        self.main_frame = FrameTree(session).top
        self._input = CdpInput(session)
        self._screen = CdpScreen(session)
        self._focus = _Switch(
            session, lambda on: session.begin("Emulation.setFocusEmulationEnabled", {"enabled": on})
        )
        self._emulation = CdpEmulation(session)

    @property
    def input(self) -> RawInput:
        return self._input

    @property
    def screen(self) -> Screen:
        return self._screen

    @property
    def emulation(self) -> CdpEmulation:
        return self._emulation

    @property
    def logs(self) -> Logs:
        return CdpLogs(self.state)

    def run_start_scripts(self, *more: StartScript) -> None:
        self.main_frame.tree.run_start_scripts(*more)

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
        return self._focus.renew(_FOCUS_SECONDS)

    def keep_drawing(self) -> bool:
        woke = self.emulate_focus()
        self._screen.screencast.renew(_DRAWING_SECONDS)
        return woke


class CdpScreen:
    def __init__(self, session: TabSession) -> None:
        self.session = session
        self.screencast = _Switch(session, self._cast)

    def drawing(self) -> AbstractContextManager[None]:
        return self.screencast.held()

    def _cast(self, on: bool) -> None:
        """In focus, a background tab that changes draws once a second. A screencast lifts that.

        Its pictures are never acknowledged, so the browser sends only the first few.
        """
        if on:
            smallest = {"format": "jpeg", "maxWidth": 1, "maxHeight": 1}
            self.session.begin("Page.startScreencast", smallest)
        else:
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
        # A screenshot hangs without a frame, which a still page draws only as a cast starts.
        self.screencast.restart()
        with self.drawing():
            picture = await self.session.ask("Page.captureScreenshot", params, timeout=timeout)
        return str(picture["data"])

    async def print_pdf(self, paper: Paper, timeout: float) -> bytes:
        size = {"paperWidth": paper.width, "paperHeight": paper.height}
        params = size | {"landscape": paper.landscape, "printBackground": True}
        printed = await self.session.ask("Page.printToPDF", params, timeout=timeout)
        return base64.b64decode(printed["data"])

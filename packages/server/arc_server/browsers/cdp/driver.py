"""`TabDriver` on a DevTools session."""

import base64
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from arc_server.browsers.cdp.activity import activity_of
from arc_server.browsers.cdp.emulation import CdpEmulation
from arc_server.browsers.cdp.frames import CdpFrame, FrameTree
from arc_server.browsers.cdp.input import CdpInput
from arc_server.browsers.cdp.logs import CdpLogs
from arc_server.browsers.cdp.session import Json
from arc_server.browsers.cdp.switch import Switch
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import (
    DRAWING_SECONDS,
    Clip,
    ImageFormat,
    Layout,
    Logs,
    Paper,
    RawInput,
    Screen,
    TabActivity,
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

# Losing the focus closes a menu that the agent may yet use. Its own tabs can rest sooner: they get
# real input, after which Chromium leaves a page its focus, and only hides it.
_USERS_TAB_FOCUS_SECONDS = 300.0
_CATCHING_UP_SECONDS = 3.0


class CdpDriver(TabDriver):
    """Lasts as long as its session."""

    state: TabSession
    main_frame: CdpFrame
    drags_files = True

    def __init__(self, session: TabSession) -> None:
        self.state = session
        self.main_frame = FrameTree(session).top
        self._is_own = False
        self._input = CdpInput(session)
        self._screen = CdpScreen(session)
        self._focus = Switch(
            session, lambda on: session.begin("Emulation.setFocusEmulationEnabled", {"enabled": on})
        )
        self._emulation = CdpEmulation(session)
        self._activity = activity_of(session)
        self._network = Switch(session, self._hear_requests)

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
        return CdpLogs(self.state, self._network)

    def run_start_scripts(self, *more: StartScript) -> None:
        self._is_own = True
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
        return self._focus.renew(DRAWING_SECONDS if self._is_own else _USERS_TAB_FOCUS_SECONDS)

    def keep_drawing(self) -> bool:
        woke = self._focus.renew(DRAWING_SECONDS)
        self._network.renew(DRAWING_SECONDS)
        self._screen.screencast.renew(DRAWING_SECONDS)
        return woke

    @contextmanager
    def watching(self) -> Iterator[TabActivity]:
        self._network.renew(DRAWING_SECONDS)
        with self._network.held(), self._activity.watching() as activity:
            yield activity

    def _hear_requests(self, on: bool) -> None:
        if on:
            unkept = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}
            self.state.begin("Network.enable", unkept)
        else:
            self.state.begin("Network.disable")


class CdpScreen:
    def __init__(self, session: TabSession) -> None:
        self.session = session
        self.screencast = Switch(session, self._cast)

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

"""The browser's windows through System Events, which needs two permissions that are optional."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from arc_core.errors import ToolError
from arc_core.placement import Frame
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.errors import AutomationRefused, EventFailed, NotRunning
from arc_server.clock import Clock

_SECONDS = 15.0
_ASK_AGAIN_SECONDS = 60.0
_NOT_TRUSTED = -25211


class DesktopFailed(ToolError):
    """Never the end of a call: the work goes on without, and the reply says what was left."""

    code = "desktop_failed"


class NotPermitted(DesktopFailed):
    remedy = (
        "Until then the agent window is not placed, and may stay in front of the user's own. "
        "The switch is in System Settings > Privacy & Security, under the program that runs "
        "this server. If it is on already, restart that program."
    )


@dataclass(frozen=True)
class DesktopWindow:
    identifier: str
    """Ends with the id that the browser's dictionary gives the window."""
    frame: Frame
    minimized: bool


class Accessibility:
    """A `window` is an identifier, or the id with which one ends. All raise `DesktopFailed`."""

    def __init__(self, app: Application, clock: Clock) -> None:
        self._app = app
        self._clock = clock
        self._process: str | None = None
        self._refused_until = float("-inf")
        self.refusal: NotPermitted | None = None
        """Why the last request about windows was not allowed, if it was not."""

    async def windows(self) -> list[DesktopWindow]:
        """Minimized ones too, but none that is on another desktop."""
        return [
            DesktopWindow(one["identifier"], Frame(*one["frame"]), bool(one["minimized"]))
            for one in await self._of_windows("desktopWindows")
        ]

    async def window(self, window: str) -> DesktopWindow | None:
        return next((one for one in await self.windows() if one.identifier.endswith(window)), None)

    async def focused(self) -> str | None:
        """The window that gets the keys while the browser is in front."""
        # A process keeps macOS's first answer for life, so only a new one sees a later grant.
        # Each change to the display and each status asks this first, so it alone pays for one.
        fresh = self.refusal is not None
        identifier: str | None = await self._of_windows("focusedWindow", fresh=fresh)
        return identifier

    async def focus(self, window: str) -> bool:
        """Whether it took the focus. This does not bring the browser to the front."""
        return bool(await self._of_windows("focusWindow", window=window))

    async def move(self, window: str, frame: Frame) -> Frame | None:
        """Gives the frame that it has afterwards."""
        landed = await self._of_windows("moveWindow", window=window, frame=frame)
        return Frame(*landed) if landed else None

    async def set_minimized(self, window: str, minimized: bool) -> bool:
        """Whether it is so afterwards."""
        return bool(await self._of_windows("minimizeWindow", window=window, minimized=minimized))

    async def front_app(self) -> int:
        """Its pid. Needs Automation for System Events, but not Accessibility."""
        # So that macOS asks for the permission that is needed before the one that is optional.
        with suppress(NotRunning):
            await self._process_name()
        return int(await self._send("frontApp"))

    async def bring_to_front(self, pid: int) -> bool:
        return bool(await self._send("bringToFront", pid=pid))

    async def _process_name(self) -> str:
        if self._process is None:
            # The application may be configured by its bundle id.
            self._process = str((await self._app.ask("about"))["name"] or self._app.name)
        return self._process

    async def _of_windows(self, op: str, *, fresh: bool = False, **args: object) -> Any:
        process = await self._process_name()
        try:
            value = await self._send(op, fresh=fresh, process=process, **args)
        except NotPermitted as refusal:
            self.refusal = refusal
            raise
        if self.refusal:
            self._app.renew_workers()
        self.refusal = None
        return value

    async def _send(self, op: str, *, fresh: bool = False, **args: object) -> Any:
        if self._clock.now() >= self._refused_until:
            try:
                # Each of these sets a state, so sending it twice does no harm.
                return await self._app.send(op, args, _SECONDS, repeatable=True, fresh=fresh)
            except (AutomationRefused, TimeoutError):
                self._refused_until = self._clock.now() + _ASK_AGAIN_SECONDS
            except ToolError as error:
                if isinstance(error, EventFailed) and error.number == _NOT_TRUSTED:
                    raise NotPermitted("Accessibility has not been allowed.") from None
                number = f" ({error.number})" if isinstance(error, EventFailed) else ""
                raise DesktopFailed(f"System Events refused the request{number}.") from None
        raise NotPermitted("Automation of System Events has not been allowed.")

"""Puts the user's window and application back in front, after the browser has raised another."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio

from arc_core.errors import ToolError
from arc_server.browsers.apple.accessibility import Accessibility, DesktopFailed
from arc_server.browsers.apple.application import Application
from arc_server.clock import Clock

_LATE_RAISE_SECONDS = 0.25


@dataclass
class Keeping:
    """What was in front and, once the block has ended, what became of it."""

    app: int | None
    window: str | None = None
    raised: str | None = None
    """The id of a window that the block is known to have raised."""
    window_unknown: bool = False
    displaced: bool = False
    error: str | None = None

    @property
    def restored(self) -> bool:
        return self.displaced and self.error is None and not (self.raised and self.window_unknown)

    def failed(self, error: str) -> None:
        self.error = f"{self.error or ''} {error}".strip()


class Focus:
    def __init__(self, app: Application, accessibility: Accessibility, clock: Clock) -> None:
        self._app = app
        self._accessibility = accessibility
        self._clock = clock

    @asynccontextmanager
    async def kept(self, *, window: bool = True) -> AsyncIterator[Keeping]:
        """Puts back at once, even if the user has begun to type: their keys are going astray."""
        keeping = Keeping(await self._front_app())
        if window:
            await self.note_window(keeping)
        try:
            yield keeping
        finally:
            with anyio.CancelScope(shield=True):
                await self._put_back(keeping)

    async def note_window(self, keeping: Keeping) -> None:
        try:
            keeping.window = await self._accessibility.focused()
        except DesktopFailed:
            keeping.window_unknown = True

    async def _front_app(self) -> int | None:
        """The top window is only a stand-in: the front application may have none, as Finder."""
        try:
            return await self._accessibility.front_app()
        except DesktopFailed:
            owner: int | None = await self._app.ask("topWindowOwner")
            return owner

    async def _put_back(self, keeping: Keeping) -> None:
        for what, step in (("window", self._window_back), ("application", self._app_back)):
            try:
                if not await step(keeping):
                    keeping.failed(f"The user's {what} did not come back to the front.")
            except ToolError as error:
                keeping.failed(f"The user's {what} could not be put back. {error.cause}")

    async def _window_back(self, keeping: Keeping) -> bool:
        if keeping.window is None:
            return True
        focused = await self._accessibility.focused()
        if focused == keeping.window and keeping.raised and not focused.endswith(keeping.raised):
            await self._clock.sleep(_LATE_RAISE_SECONDS)
            focused = await self._accessibility.focused()
        if focused == keeping.window:
            return True
        keeping.displaced = True
        return await self._accessibility.focus(keeping.window)

    async def _app_back(self, keeping: Keeping) -> bool:
        if keeping.app is None or await self._app.ask("topWindowOwner") == keeping.app:
            return True
        # Any other application in front is the user's own choice.
        in_front = (await self._app.ask("about"))["frontmost"]
        if not in_front or await self._front_app() == keeping.app:
            return True
        keeping.displaced = True
        return await self._accessibility.bring_to_front(keeping.app)

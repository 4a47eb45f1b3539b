"""The front application on macOS, for the back ends that do not use Apple Events otherwise."""

from contextlib import suppress

from arc_core.errors import ToolError
from arc_server.browsers.apple.accessibility import Accessibility
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.pool import WorkerPool
from arc_server.clock import Clock


class MacFrontApplication:
    def __init__(self, clock: Clock) -> None:
        self._desktop = Application("System Events", WorkerPool(clock))
        self._accessibility = Accessibility(self._desktop, clock)

    async def now(self) -> int | None:
        """By the top window, which needs no permission."""
        with suppress(ToolError):
            owner: int | None = await self._desktop.ask("topWindowOwner")
            return owner
        return None

    async def bring_back(self, pid: int) -> bool:
        with suppress(ToolError):
            return await self._accessibility.bring_to_front(pid)
        return False

    async def aclose(self) -> None:
        await self._desktop.aclose()

"""Time, as something that a test can replace, and work that a cancellation must wait for."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import anyio

LONGEST_PAUSE = 0.25
PROMPTLY = 0.05
"""The longest pause of a wait that stands between an action and its reply."""

_FIRST_PAUSE = 0.01
_FINISHING_SECONDS = 10.0

T = TypeVar("T")
Rest = Callable[[float], Awaitable[bool]]
"""Waits for an event, for that many seconds at most. False, at once, if none is to come."""


class Clock:
    def now(self) -> float:
        """Seconds on a clock that never goes back."""
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def polls(
        self, seconds: float, longest_pause: float = LONGEST_PAUSE, rest: Rest | None = None
    ) -> AsyncIterator[float]:
        """Yield the seconds elapsed: at once, then ever less often, and last when time is up."""
        start = self.now()
        pause = min(_FIRST_PAUSE, longest_pause)
        while True:
            yield self.now() - start
            left = start + seconds - self.now()
            if left <= 0:
                return
            if not (rest and await rest(left)):
                await self.sleep(min(pause, left))
                pause = min(pause * 1.5, longest_pause)


async def uninterrupted(work: Awaitable[T]) -> T:
    """A cancellation takes effect only once `work` has ended, or has had its time to."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        # The MCP SDK cancels again at every await.
        with anyio.CancelScope(shield=True):
            await asyncio.wait([task], timeout=_FINISHING_SECONDS)
        raise

"""Time, as something that a test can replace."""

import asyncio
import time
from collections.abc import AsyncIterator

LONGEST_PAUSE = 0.25
PROMPTLY = 0.05
"""The longest pause of a wait that stands between an action and its reply."""

_FIRST_PAUSE = 0.01


class Clock:
    def now(self) -> float:
        """Seconds on a clock that never goes back."""
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def polls(
        self, seconds: float, longest_pause: float = LONGEST_PAUSE
    ) -> AsyncIterator[float]:
        """Yield the seconds elapsed: at once, then ever less often, and last when time is up."""
        start = self.now()
        pause = _FIRST_PAUSE
        while True:
            yield self.now() - start
            left = start + seconds - self.now()
            if left <= 0:
                return
            await self.sleep(min(pause, left))
            pause = min(pause * 1.5, longest_pause)

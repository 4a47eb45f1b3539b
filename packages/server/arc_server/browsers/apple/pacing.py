"""Keeps a pause between calls to an application, whichever server makes them."""

import asyncio
import os
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from arc_server.clock import Clock

_MOST_WAITS = 8
_LONGEST_TURN_SECONDS = 0.3


class Pacer:
    """The file's modification time is that of the last call. It needs no lock: a race costs a
    dropped call, which is sent again."""

    def __init__(self, file: Path, clock: Clock) -> None:
        self._file = file
        self._clock = clock
        self._last = 0.0
        self._turns = asyncio.Lock()
        self._under_way: asyncio.Future[None] | None = None

    @asynccontextmanager
    async def after(self, pause: float) -> AsyncIterator[None]:
        """Our calls take turns: two under way at once would reach the application with no pause
        between them, and their drops be taken for a sign that the pause is too short."""
        ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        async with self._turns:
            if pause and self._under_way and not self._under_way.done():
                # A call that is stuck must not hold up the others.
                await asyncio.wait([self._under_way], timeout=_LONGEST_TURN_SECONDS)
            await self._wait(pause)
            self._under_way = ended
        self._note_call()
        try:
            yield
        finally:
            self._note_call()
            ended.set_result(None)

    async def _wait(self, pause: float) -> None:
        for _ in range(_MOST_WAITS):
            left = min(self._last_call() + pause - time.time(), pause)
            if left <= 0:
                break
            # Those who wait together must not wake together.
            await self._clock.sleep(left + random.uniform(0, pause / 5))

    def _last_call(self) -> float:
        with suppress(OSError):
            return max(self._last, self._file.stat().st_mtime)
        return self._last

    def _note_call(self) -> None:
        self._last = time.time()
        with suppress(OSError):
            if not self._file.exists():
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.touch()
            os.utime(self._file, (self._last, self._last))

"""Keeps a pause between calls to an application, whichever server makes them."""

import os
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from arc_server.clock import Clock

_MOST_WAITS = 8


class Pacer:
    """The file's modification time is that of the last call. It needs no lock: a race costs a
    dropped call, which is sent again."""

    def __init__(self, file: Path, clock: Clock) -> None:
        self._file = file
        self._clock = clock
        self._last = 0.0

    @asynccontextmanager
    async def after(self, pause: float) -> AsyncIterator[None]:
        for _ in range(_MOST_WAITS):
            left = min(self._last_call() + pause - time.time(), pause)
            if left <= 0:
                break
            # Those who wait together must not wake together.
            await self._clock.sleep(left + random.uniform(0, pause / 5))
        self._note_call()
        try:
            yield
        finally:
            self._note_call()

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

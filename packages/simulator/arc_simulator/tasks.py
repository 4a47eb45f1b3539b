"""Work that goes on after the event that started it has been answered."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from arc_simulator.chromium import ProtocolError

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def later(self, seconds: float, action: Callable[[], object]) -> None:
        async def wait_and_act() -> None:
            await asyncio.sleep(seconds)
            action()

        self.start(wait_and_act())

    async def cancel(self) -> None:
        while running := list(self._running):
            for task in running:
                task.cancel()
            await asyncio.wait(running)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        # A page may close at any moment, taking its unanswered commands with it.
        if error and not isinstance(error, ProtocolError):
            log.error("simulator: %s", error, exc_info=error)


async def until(condition: Callable[[], object]) -> None:
    """Wait for state that is changed from many places, a test's own code among them."""
    while not condition():
        await asyncio.sleep(0.005)

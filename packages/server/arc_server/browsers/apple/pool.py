"""Long-lived workers. There are several, so that a hung `execute` holds up nothing else."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arc_server.browsers.apple.errors import WorkerDied
from arc_server.browsers.apple.worker import Worker
from arc_server.clock import Clock

_MOST_WORKERS = 16
_SPARE_SECONDS = 60.0
_READY_SECONDS = 4.0
_BUSY_MACHINE_READY_SECONDS = 20.0
_FALLBACK_SECONDS = 600.0

log = logging.getLogger(__name__)


class WorkerPool:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._slots = asyncio.Semaphore(_MOST_WORKERS)
        self._idle: list[tuple[Worker, float]] = []
        self._living: set[Worker] = set()
        self._ever_ready = False
        self._fallback_until = float("-inf")

    @asynccontextmanager
    async def worker(self, *, fresh: bool = False) -> AsyncIterator[Worker]:
        """Lend a worker. If the block raises, the worker's state is unknown, so it is killed.

        A `fresh` one is a new process that answers once.
        """
        async with self._slots:
            worker = await self._spawn(single=True) if fresh else await self._take()
            try:
                yield worker
            except BaseException:
                worker.kill()
                raise
            self._put_back(worker)

    def retire_idle(self) -> None:
        while self._idle:
            self._idle.pop()[0].kill()

    async def aclose(self) -> None:
        for worker in self._living:
            worker.kill()
        if self._living:
            await asyncio.wait([worker.ended for worker in self._living], timeout=2)

    async def _take(self) -> Worker:
        while self._idle:
            worker, _ = self._idle.pop()
            if worker.reusable:
                return worker
            worker.kill()
        if self._clock.now() >= self._fallback_until:
            try:
                return await self._start()
            except (TimeoutError, WorkerDied):
                log.warning("no osascript worker got ready; using one process per call")
                self._fallback_until = self._clock.now() + _FALLBACK_SECONDS
        return await self._spawn(single=True)

    async def _start(self) -> Worker:
        worker = await self._spawn(single=False)
        seconds = _BUSY_MACHINE_READY_SECONDS if self._ever_ready else _READY_SECONDS
        try:
            await asyncio.wait_for(worker.ready(), seconds)
        except BaseException:
            worker.kill()
            raise
        self._ever_ready, self._fallback_until = True, float("-inf")
        return worker

    async def _spawn(self, *, single: bool) -> Worker:
        worker = await Worker.spawn(single=single)
        self._living.add(worker)
        worker.ended.add_done_callback(lambda _: self._living.discard(worker))
        return worker

    def _put_back(self, worker: Worker) -> None:
        now = self._clock.now()
        while self._idle and now - self._idle[0][1] > _SPARE_SECONDS:
            self._idle.pop(0)[0].kill()
        if worker.reusable:
            self._idle.append((worker, now))
        else:
            worker.kill()

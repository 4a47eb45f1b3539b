"""A lock between processes, in the Node server's protocol: an empty file, broken when old.

Two things are added that the Node server need not know of. Taking and breaking happen
under `flock` on the folder, so no waiter breaks the lock that another has just taken. And a holder
keeps `flock` on the file, which the kernel drops at its death, so a kill costs no wait.
"""

import asyncio
import os
import stat
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from arc_server.clock import Clock

_OUR_MODE = 0o400
"""Tells our locks from the Node server's, whose holders have no `flock` to lose."""


@asynccontextmanager
async def file_lock(
    path: Path, clock: Clock, *, stale_after: float, retry: float
) -> AsyncIterator[None]:
    """Hold a lock: a file made with exclusive create. One older than `stale_after` is broken."""
    while (held := _take(path, stale_after)) is None:
        await clock.sleep(retry)
    freshening = asyncio.create_task(_keep_fresh(held, stale_after / 4))
    try:
        yield
    finally:
        freshening.cancel()
        _release(path, held)


def _take(path: Path, stale_after: float) -> int | None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _alone_in(path.parent) as alone:
        if not alone:
            return None
        try:
            held = os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDONLY, _OUR_MODE)
        except FileExistsError:
            # Not taken in this turn: a Node server may be about to break the same lock.
            with suppress(FileNotFoundError):
                if _is_abandoned(path, stale_after):
                    path.unlink()
            return None
        _flock(held)
        return held


def _is_abandoned(path: Path, stale_after: float) -> bool:
    status = path.lstat()
    # A lock from the future was taken before the clock was set back.
    if abs(time.time() - status.st_mtime) > stale_after:
        return True
    if stat.S_IMODE(status.st_mode) != _OUR_MODE:
        return False
    with _alone_in(path) as no_holder:
        return no_holder and os.path.samestat(status, path.lstat())


def _release(path: Path, held: int) -> None:
    try:
        # Fresh and under `flock`, it is broken by nobody between the comparison and the removal.
        os.utime(held)
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(held), path.lstat()):
                path.unlink()
    finally:
        os.close(held)


async def _keep_fresh(held: int, seconds: float) -> None:
    # Real time, not the injected clock: other processes judge the age by the file's own.
    while True:
        await asyncio.sleep(seconds)
        os.utime(held)


@contextmanager
def _alone_in(path: Path) -> Iterator[bool]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield _flock(descriptor)
    finally:
        os.close(descriptor)


def _flock(descriptor: int) -> bool:
    import fcntl  # Absent on Windows, where the tools that read Arc's files must still start.

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

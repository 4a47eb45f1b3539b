"""Run as a program: forks servers' state code, kills each at a random line, and looks at the rest.

A process of its own, because a fork of pytest would copy its threads' locks.
"""

import asyncio
import json
import os
import random
import signal
import sys
from pathlib import Path

import psutil  # noqa: F401  (imported once, and not by each fork)

from arc_server.clock import Clock
from arc_server.sharing import files, locks
from arc_server.sharing import files as record
from arc_server.sharing.ownership import Ownership

WRITERS = {files.__file__, locks.__file__, record.__file__}


class Impatient(Clock):
    """Fails where a lock would have to grow old before it is broken."""

    retries = 0

    async def sleep(self, seconds):
        self.retries += 1
        assert self.retries < 5, "a lock is stuck"


async def work(folder, number):
    ownership = Ownership(folder, "default", "arc", Clock())
    await ownership.adopt(f"tab-{number}")
    await ownership.claim("shared", 3_600_000)


def run_until(line, folder, number):
    """Work in a fork that is killed at that line of the writing code. Gives the lines it ran."""
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        ran = 0

        def trace(frame, event, arg):
            nonlocal ran
            if frame.f_code.co_filename not in WRITERS:
                return None
            if (ran := ran + 1) == line:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        sys.settrace(trace)
        asyncio.run(work(folder, number))
        os.write(writing, str(ran).encode())
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        ran = pipe.read()
    os.waitpid(pid, 0)
    return int(ran) if ran else None


async def succeed(folder, number):
    ownership = Ownership(folder, "default", "arc", Impatient())
    stale = await ownership.stale()
    assert "tab-first" in stale and stale <= {"tab-first", f"tab-{number}"}, stale
    await ownership.adopt("next")
    assert "next" in ownership.file.read_text()
    await ownership.claim("shared", 3_600_000)
    await ownership.forget(["shared", "next", f"tab-{number}"])


def main(folder, kills):
    run_until(None, folder, "first")
    asyncio.run(succeed(folder, "none"))
    lines = run_until(None, folder, "first")
    points = random.Random(0)
    killed = locks_left = 0
    while killed < kills:
        was_killed = run_until(points.randint(1, lines), folder, killed) is None
        locks_left += any(folder.rglob("*.lock"))
        asyncio.run(succeed(folder, killed))
        assert not [*folder.rglob("*.lock"), *folder.rglob("*.damaged-*")]
        killed += was_killed
    print(json.dumps({"killed": killed, "locksLeft": locks_left}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))

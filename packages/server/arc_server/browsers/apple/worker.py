"""One `osascript` process."""

import asyncio
import os
import signal
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Self

from arc_server.browsers.apple.errors import WorkerDied

_LONGEST_REPLY = 256 * 2**20
_STDERR_KEPT = 400
# Autoreleased objects pile up inside the worker's loop, so it is replaced before they matter.
_MOST_REQUESTS = 500
_MOST_BYTES = 64 * 2**20


@cache
def source(entry: str) -> str:
    """The fixed JXA of a worker. `entry` is the function of loop.js that it runs."""
    folder = files("arc_server.browsers.apple") / "jxa"
    scripts = [script for script in folder.iterdir() if script.name.endswith(".js")]
    scripts.sort(key=lambda script: (script.name != "loop.js", script.name))
    modules = "".join(
        f"(function (lib) {{\n{script.read_text(encoding='ascii')}}})(lib);\n" for script in scripts
    )
    return f"var lib = {{}};\n{modules}lib.{entry}();\n"


class Worker:
    """Answers one request at a time, or only one at all if `single`."""

    def __init__(self, process: Process, *, single: bool) -> None:
        self._process = process
        self._single = single
        self._bytes = 0
        self._stderr = b""
        self.requests = 0
        self.ended = asyncio.create_task(self._drain())

    @classmethod
    async def spawn(cls, *, single: bool) -> Self:
        process = await asyncio.create_subprocess_exec(
            *("osascript", "-l", "JavaScript", "-e", source("answerOnce" if single else "serve")),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            limit=_LONGEST_REPLY,
        )
        return cls(process, single=single)

    @property
    def reusable(self) -> bool:
        worn = self.requests >= _MOST_REQUESTS or self._bytes >= _MOST_BYTES
        return not (self._single or worn or self._process.returncode is not None)

    async def ready(self) -> None:
        while await self._read_line() != b"ready\n":
            pass

    async def exchange(self, line: bytes) -> bytes:
        assert self._process.stdin
        self.requests += 1
        self._process.stdin.write(line + b"\n")
        if self._single:
            self._process.stdin.close()
        reply = await self._read_line()
        self._bytes += len(line) + len(reply)
        return reply

    def kill(self) -> None:
        """The only dependable limit on an Apple Event."""
        assert self._process.stdin
        if self._process.returncode is None:
            # Process.kill polls first, and so may reap the child behind asyncio's back.
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, signal.SIGKILL)
        self._process.stdin.close()

    async def _read_line(self) -> bytes:
        assert self._process.stdout
        line = await self._process.stdout.readline()
        if not line.endswith(b"\n"):
            await asyncio.wait([self.ended], timeout=1)
            said = self._stderr.decode(errors="replace").strip()
            raise WorkerDied(f"osascript ended unexpectedly. {said}".rstrip())
        return line

    async def _drain(self) -> None:
        """A full stderr pipe would block the worker."""
        assert self._process.stderr
        while chunk := await self._process.stderr.read(4096):
            self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]
        await self._process.wait()

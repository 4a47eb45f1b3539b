"""Puts the stand-in commands on PATH and answers their requests, one JSON line each way."""

import asyncio
import contextlib
import json
import os
import shlex
import signal
import sys
from collections.abc import Awaitable, Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arc_simulator.tasks import Tasks

COMMANDS = ("osascript", "ioreg", "open", "pgrep", "ps", "launchctl")

Request = dict[str, Any]
Answerer = Callable[[Request], Awaitable[dict[str, Any]]]


class Switchboard:
    def __init__(self, folder: Path, answer: Answerer) -> None:
        self.bin = folder / "bin"
        self._socket = folder / "socket"
        self._answer = answer
        self._tasks = Tasks()
        self._callers: dict[asyncio.StreamWriter, int | None] = {}

    async def start(self) -> None:
        self._write_commands()
        self._server = await asyncio.start_unix_server(self._accept, self._socket, limit=2**30)

    async def stop(self) -> None:
        """Also ends the stand-ins that are still running, so that none is left behind."""
        self._server.close()
        for writer, pid in self._callers.items():
            writer.close()
            if pid:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        await self._tasks.cancel()
        await self._server.wait_closed()

    def _write_commands(self) -> None:
        # Without site-packages Python starts in a third of the time, so name what is needed.
        quickjs = find_spec("_quickjs")
        assert quickjs and quickjs.origin
        folders = [str(Path(__file__).parent.parent), str(Path(quickjs.origin).parent)]
        code = (
            f"import sys; sys.path += {folders!r}; "
            "from arc_simulator.standins.main import main; main(*sys.argv[1:])"
        )
        self.bin.mkdir()
        for name in COMMANDS:
            line = shlex.join(
                [sys.executable, "-I", "-S", "-Xutf8", "-c", code, str(self._socket), name]
            )
            (self.bin / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n')
            (self.bin / name).chmod(0o755)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._callers[writer] = None
        self._tasks.start(self._listen(reader, writer))

    async def _listen(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with contextlib.suppress(ConnectionError):
                while (line := await reader.readline()).endswith(b"\n"):
                    request = json.loads(line)
                    if request["op"] == "spawn":
                        self._callers[writer] = request["pid"]
                    # An event that has been sent takes effect even if its sender is killed.
                    self._tasks.start(self._reply(request, writer))
        finally:
            del self._callers[writer]
            writer.close()

    async def _reply(self, request: Request, writer: asyncio.StreamWriter) -> None:
        try:
            reply = await self._answer(request)
        except Exception:
            writer.close()
            raise
        if not writer.is_closing():
            writer.write(json.dumps(reply).encode() + b"\n")

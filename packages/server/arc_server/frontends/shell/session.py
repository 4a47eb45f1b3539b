"""A kept session: one server behind a socket that only its owner can reach."""

import asyncio
import fcntl
import inspect
import json
import os
import signal
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack, chdir, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from arc_core import wire
from arc_server.app import application
from arc_server.browsers.backends import END_WITH_THE_SERVER
from arc_server.config import (
    PREFIX,
    AppleEventSettings,
    ChromiumSettings,
    Config,
    ConfigurationError,
    DesktopSettings,
    ExtensionSettings,
    ServerSettings,
    unknown_variables,
)
from arc_server.frontends.cli.carry_over import carried_over
from arc_server.frontends.shell.answering import answer
from arc_server.frontends.shell.client import VERSION, Printout, Request, failure
from arc_server.pipeline.pipeline import Pipeline

_LONGEST_REQUEST = 128 * 2**20
_REQUEST_SECONDS = 30

_REACH = (ServerSettings, AppleEventSettings, DesktopSettings, ChromiumSettings, ExtensionSettings)
_MAY_BE_LEFT_OUT = frozenset(
    {"cdp_port", "arc_data_dir", "compact"}.union(*map(inspect.get_annotations, _REACH))
)
"""These say which browser to use. Any other setting limits an agent, so it must be given again."""


class AlreadyRunning(Exception):
    pass


async def keep(path: Path, idle_seconds: float, on_ready: Callable[[], None]) -> None:
    """Serve until stopped, or unused for that long. Raises `AlreadyRunning` or OSError."""
    config = Config.load()
    with _only_session(path):
        async with AsyncExitStack() as stack:
            pipeline = await stack.enter_async_context(application(config))
            if pipeline.browser.name not in END_WITH_THE_SERVER:
                await stack.enter_async_context(carried_over(pipeline, config.state_dir))
            await KeptSession(pipeline, config, idle_seconds).serve(path, on_ready)


@contextmanager
def _only_session(path: Path) -> Iterator[None]:
    """The kernel drops the lock if the session is killed, so a socket left behind does no harm."""
    path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.parent.chmod(0o700)
    with path.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyRunning from None
        path.unlink(missing_ok=True)
        yield


class KeptSession:
    def __init__(self, pipeline: Pipeline, config: Config, idle_seconds: float) -> None:
        self._pipeline = pipeline
        self._config = config
        self._idle_seconds = idle_seconds
        self._last_used = pipeline.clock.now()
        self._calls: set[asyncio.Task[Printout]] = set()
        self._served = 0
        self._stop = asyncio.Event()

    async def serve(self, path: Path, on_ready: Callable[[], None]) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, self._stop.set)
        bound = socket.socket(socket.AF_UNIX)
        with chdir(path.parent):
            bound.bind(path.name)
        path.chmod(0o600)
        server = await asyncio.start_unix_server(self._meet, sock=bound, limit=_LONGEST_REQUEST)
        try:
            on_ready()
            await self._until_over()
        finally:
            path.unlink(missing_ok=True)
            server.close()
            for call in self._calls:
                call.cancel()
            await asyncio.gather(*self._calls, return_exceptions=True)

    async def _until_over(self) -> None:
        while not self._stop.is_set():
            left = self._last_used + self._idle_seconds - self._pipeline.clock.now()
            if left <= 0 and not self._calls:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stop.wait(), left if left > 0 else 1)

    async def _meet(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError, ValueError, RecursionError):
                line = await asyncio.wait_for(reader.readline(), _REQUEST_SECONDS)
                if answered := await self._answer(wire.decode(line.decode()), reader):
                    writer.write(json.dumps(answered).encode() + b"\n")
                    await writer.drain()
        finally:
            writer.close()

    async def _answer(self, sent: dict[str, Any], caller: asyncio.StreamReader) -> Printout | None:
        # These two work across versions, so that an upgrade can always end the old session.
        if sent["action"] == "stop":
            self._stop.set()
        if sent["action"] in ("status", "stop"):
            return {"status": 0, "body": self._status()}
        if refusal := self._refusal(sent):
            return refusal
        if sent["action"] == "check":
            return {"status": 0, "body": self._status()}
        self._served += 1
        self._calls.add(call := asyncio.create_task(answer(self._pipeline, cast(Request, sent))))
        # A command that is interrupted hangs up, and its call must stop as a cancelled one does.
        hung_up = asyncio.create_task(caller.read(1))
        await asyncio.wait([call, hung_up], return_when=asyncio.FIRST_COMPLETED)
        for task in (call, hung_up):
            task.cancel()
        await asyncio.gather(call, hung_up, return_exceptions=True)
        self._calls.discard(call)
        self._last_used = self._pipeline.clock.now()
        if call.cancelled():
            return None
        answered = call.result()
        answered["warnings"] = unknown_variables(PREFIX + name.upper() for name in sent["settings"])
        return answered

    def _refusal(self, sent: dict[str, Any]) -> Printout | None:
        if sent["version"] != VERSION:
            cause = "The session was started by another version of this program."
        else:
            try:
                names = self._differing(sent["settings"], sent["folder"])
            except ConfigurationError as error:
                return failure("invalid_settings", str(error))
            if not names:
                return None
            cause = f"The session was started with another {', '.join(names)}."
        remedy = "Use the session's settings, or end it with `session stop`."
        return failure("session_differs", f"{cause} Nothing was done. {remedy}")

    def _differing(self, settings: Mapping[str, str], folder: str) -> list[str]:
        """By meaning, so that `1` and `true` are the same."""
        fields = Config.model_fields
        # Every setting is given, so that none comes from this process's own environment.
        given = {
            name: settings.get(name, field.get_default(call_default_factory=True))
            for name, field in fields.items()
        }
        with chdir(folder):
            theirs = Config.load(**given)
        compared = (name for name in fields if name in settings or name not in _MAY_BE_LEFT_OUT)
        return [
            PREFIX + name.upper()
            for name in compared
            if getattr(theirs, name) != getattr(self._config, name)
        ]

    def _status(self) -> dict[str, object]:
        left = self._last_used + self._idle_seconds - self._pipeline.clock.now()
        return {
            "pid": os.getpid(),
            "browser": self._config.browser,
            "label": self._config.label,
            "calls": self._served,
            "tabs": len(self._pipeline.ownership.owned),
            "secondsLeft": max(0, round(left)),
        }

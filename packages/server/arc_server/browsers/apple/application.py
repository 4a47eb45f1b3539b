"""A scriptable application: named operations of the JXA files, with deadlines and remedies."""

import asyncio
import itertools
import json
from collections.abc import Mapping
from subprocess import DEVNULL
from typing import Any

from arc_core import wire
from arc_server.browsers.apple.errors import (
    CONNECTION_LOST,
    NotResponding,
    NotRunning,
    OsascriptMissing,
    WorkerDied,
    WouldNotStart,
    error_for,
)
from arc_server.browsers.apple.launch import Launch
from arc_server.browsers.apple.pool import WorkerPool

_SECONDS = 15.0
# The very first event waits for the user to answer macOS's consent dialog.
_CONSENT_SECONDS = 50.0


class Application:
    dialect: str | None = None
    """Names the operations of a JXA file that take the place of Arc's."""
    new_tab_page = "arc://newtab"

    def __init__(self, name: str, pool: WorkerPool) -> None:
        self.name = name
        self._pool = pool
        self._ids = itertools.count(1)
        self._consented = False

    async def launch(self) -> bool:
        """Whether it had to be started."""
        try:
            return bool(await self.tell("launch"))
        except NotRunning:
            # On some Macs the launch command itself fails, with "Application isn't running".
            await self._open(Launch(self.name, self.name, ()))
            return True

    async def _open(self, launch: Launch) -> None:
        """Starts it behind the user's application."""
        program, *args = launch.command()
        opener = await asyncio.create_subprocess_exec(
            program, "-g", *args, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL
        )
        if await opener.wait():
            raise WouldNotStart(self.name)

    async def ask(self, op: str, *, fresh: bool = False, **args: object) -> Any:
        """An operation that only reads, and so may be sent again."""
        try:
            return await self._patiently(op, args, repeatable=True, fresh=fresh)
        except WorkerDied:
            return await self._patiently(op, args, repeatable=True, fresh=fresh)

    async def tell(self, op: str, **args: object) -> Any:
        """An operation that changes something."""
        return await self._patiently(op, args, repeatable=False, fresh=False)

    async def _patiently(
        self, op: str, args: Mapping[str, object], *, repeatable: bool, fresh: bool
    ) -> Any:
        seconds = _SECONDS if self._consented else _CONSENT_SECONDS
        try:
            return await self.send(op, args, seconds, repeatable=repeatable, fresh=fresh)
        except TimeoutError:
            raise NotResponding(self.name) from None

    async def send(
        self,
        op: str,
        args: Mapping[str, object],
        seconds: float,
        *,
        repeatable: bool,
        fresh: bool = False,
    ) -> Any:
        """Raises `TimeoutError` after `seconds`, which do not include starting a worker."""
        reply, seasoned = await self._exchange(op, args, seconds, fresh)
        error = reply.get("error")
        if error and error["number"] in CONNECTION_LOST:
            # A worker from before a restart may go on believing that the application is gone.
            self._pool.retire_idle()
            if seasoned and (repeatable or error.get("reason") == "not_running"):
                reply, _ = await self._exchange(op, args, seconds, fresh)
                error = reply.get("error")
        if error:
            raise error_for(self.name, error["number"], error["text"], error.get("reason"))
        self._consented |= op in ("about", "windows", "windowIds", "listing")
        return reply.get("value")

    async def _exchange(
        self, op: str, args: Mapping[str, object], seconds: float, fresh: bool
    ) -> tuple[dict[str, Any], bool]:
        """The reply, and whether its worker had served before."""
        request_id = next(self._ids)
        request = {"id": request_id, "op": op, "app": self.name, "args": args}
        line = json.dumps(request | ({"dialect": self.dialect} if self.dialect else {})).encode()
        try:
            async with self._pool.worker(fresh=fresh) as worker, asyncio.timeout(seconds):
                return _parse(await worker.exchange(line), request_id), worker.requests > 1
        except FileNotFoundError:
            raise OsascriptMissing(self.name) from None

    def renew_workers(self) -> None:
        """For when what a process learnt at its start has changed."""
        self._pool.retire_idle()

    async def aclose(self) -> None:
        await self._pool.aclose()


def _parse(line: bytes, request_id: int) -> dict[str, Any]:
    try:
        reply = wire.decode(line.decode())
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or reply.get("id") != request_id:
        raise WorkerDied("osascript printed something that is not the reply.")
    return reply

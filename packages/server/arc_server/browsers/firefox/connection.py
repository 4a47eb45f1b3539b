"""One connection to a WebDriver BiDi session."""

import asyncio
import itertools
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from arc_server.browsers.driver import COMMAND_SECONDS
from arc_server.browsers.errors import CommandFailed, CommandTimedOut, Disconnected
from arc_server.browsers.wire import Wire

Json = dict[str, Any]
Params = Mapping[str, object]
Listener = Callable[[str, Json], object]

CLOSED = "closed"
"""The last event of every connection."""

NEW_SESSION = {"capabilities": {"alwaysMatch": {"unhandledPromptBehavior": {"default": "ignore"}}}}
"""With any other behaviour, the bare word included, Firefox answers the user's own dialogs."""

_DROPPED = "The connection to the browser was lost."

log = logging.getLogger(__name__)


class BidiError(CommandFailed):
    def __init__(self, method: str, answer: Json) -> None:
        super().__init__(method, answer.get("message") or answer["error"])
        self.kind: str = answer["error"]

    @property
    def is_unsupported(self) -> bool:
        """Among other things, Firefox's answer to most commands for a page of its own."""
        return self.kind == "unsupported operation"


class Bidi:
    """Ends for good when its wire does. Whoever holds it makes another, and resends nothing."""

    def __init__(self, wire: Wire) -> None:
        self.closed = False
        self._wire = wire
        self._ids = itertools.count(1)
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._waiting: dict[int, tuple[str, asyncio.Future[Json]]] = {}
        self._listeners: list[Listener] = []
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]

    async def send(self, method: str, params: Params, timeout: float = COMMAND_SECONDS) -> Json:
        """Raises `BidiError`, `CommandTimedOut` or `Disconnected`."""
        try:
            return await asyncio.wait_for(self.begin(method, params), timeout)
        except TimeoutError:
            raise CommandTimedOut(method, timeout) from None

    def begin(self, method: str, params: Params) -> asyncio.Future[Json]:
        """Send a command whose answer may never come, or may be ignored."""
        number, answer = next(self._ids), asyncio.get_running_loop().create_future()

        def forget(_: object) -> None:
            self._waiting.pop(number, None)
            if not answer.cancelled():
                answer.exception()  # Or asyncio would log a failure that nobody waited for.

        answer.add_done_callback(forget)
        if self.closed:
            answer.set_exception(Disconnected(_DROPPED, sent=False))
        else:
            self._waiting[number] = (method, answer)
            self._outbox.put_nowait(json.dumps({"id": number, "method": method, "params": params}))
        return answer

    async def tree(self, root: str | None = None, **limits: int) -> list[Json]:
        """Every loaded tab, or only `root`. Restored tabs that are still asleep are left out."""
        only = {"root": root} if root else {}
        try:
            tree: list[Json] = (await self.send("browsingContext.getTree", limits | only))[
                "contexts"
            ]
        except BidiError as refusal:
            # Firefox 157 lists a page of its own, but does not let it be named.
            tree = await self.tree(None, **limits) if root and refusal.is_unsupported else []
            if not (tree := [each for each in tree if each["context"] == root]):
                raise
        return tree

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Call it with every event's name and parameters, until the result is called."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener) if listener in self._listeners else None

    async def aclose(self) -> None:
        await self._wire.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._wire.send(await self._outbox.get())

    async def _read(self) -> None:
        try:
            with suppress(ConnectionError, ValueError, LookupError):
                while True:
                    self._deliver(json.loads(await self._wire.receive()))
        finally:
            self.closed = True
            for _, answer in self._waiting.values():
                if not answer.done():
                    answer.set_exception(Disconnected(_DROPPED, sent=True))
            self._emit(CLOSED, {})

    def _deliver(self, message: Json) -> None:
        if message["type"] == "event":
            self._emit(message["method"], message["params"])
            return
        method, answer = self._waiting.get(message["id"], ("", None))
        if answer is None or answer.done():
            return
        if message["type"] == "error":
            answer.set_exception(BidiError(method, message))
        else:
            answer.set_result(message["result"])

    def _emit(self, event: str, params: Json) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(event, params)
            except Exception as error:
                # Only its type: the text may quote the page.
                log.error("a listener for %s failed with %s", event, type(error).__name__)

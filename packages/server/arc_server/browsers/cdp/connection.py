"""One connection to a browser, with flat sessions on it."""

import asyncio
import itertools
import json
import logging
from collections.abc import Callable
from contextlib import suppress

from arc_core.errors import ToolError
from arc_server.browsers.cdp.session import CLOSED, EventListener, Json, Params, Session
from arc_server.browsers.driver import COMMAND_SECONDS
from arc_server.browsers.errors import CommandFailed, CommandTimedOut, Disconnected, Refused
from arc_server.browsers.wire import Wire

_DROPPED = "The connection to the browser was lost."
_DETACHED = "The tab was closed, or the debugger was detached from it."
_NO_SUCH_SESSION = -32001

log = logging.getLogger(__name__)


def in_tabs(targets: list[Json]) -> list[Json]:
    """A page with a subtype is being prerendered, and is in no tab yet."""
    return [info for info in targets if not info.get("subtype")]


class Connection:
    """Ends for good when its wire does. Whoever holds it makes another, and resends nothing."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._ids = itertools.count(1)
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._root = _FlatSession(self, None)
        self._sessions: dict[str | None, _FlatSession] = {None: self._root}
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]

    @property
    def browser(self) -> Session:
        """The session of the browser itself."""
        return self._root

    @property
    def closed(self) -> bool:
        return self._root.closed

    async def attach(self, target_id: str) -> Session:
        params = {"targetId": target_id, "flatten": True}
        answer = await self._root.send("Target.attachToTarget", params)
        return self._root.child(answer["sessionId"])

    async def aclose(self) -> None:
        self._end(self._root, _DROPPED)
        await self._wire.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    def _post(self, method: str, params: Params, session_id: str | None) -> int:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params or {}}
        if session_id:
            message["sessionId"] = session_id
        self._outbox.put_nowait(json.dumps(message, separators=(",", ":")))
        return number

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._wire.send(await self._outbox.get())

    async def _read(self) -> None:
        try:
            with suppress(ConnectionError):
                while True:
                    self._deliver(json.loads((await self._wire.receive()).decode(errors="replace")))
        except (ValueError, LookupError, TypeError, AttributeError):
            log.warning("the browser sent something that is not DevTools; disconnecting")
            await self._wire.close()
        finally:
            self._end(self._root, _DROPPED)
            self._tasks[1].cancel()

    def _deliver(self, message: Json) -> None:
        session = self._sessions.get(message.get("sessionId"))
        if "id" in message:
            # The answer for a session that the browser no longer knows names no session.
            for asked in [session] if session and session.id else list(self._sessions.values()):
                asked.answer(message)
        elif session:
            method, params = message["method"], message.get("params", {})
            if method == "Target.attachedToTarget":
                session.child(params["sessionId"])
            elif method == "Target.detachedFromTarget" and params["sessionId"] in self._sessions:
                self._end(self._sessions[params["sessionId"]], params.get("why", _DETACHED))
            session.emit(method, params)

    def _end(self, session: "_FlatSession", why: str) -> None:
        if self._sessions.pop(session.id, None):
            for child in [each for each in self._sessions.values() if each.parent is session]:
                self._end(child, why)
            session.end(why)


class _FlatSession:
    def __init__(
        self, connection: Connection, session_id: str | None, parent: "_FlatSession | None" = None
    ) -> None:
        self.id = session_id
        self.parent = parent
        self._connection = connection
        self._ended: str | None = None
        self._waiting: dict[int, tuple[str, asyncio.Future[Json]]] = {}
        self._listeners: dict[str, list[EventListener]] = {}

    @property
    def closed(self) -> bool:
        return self._ended is not None

    async def send(
        self, method: str, params: Params = None, *, timeout: float = COMMAND_SECONDS
    ) -> Json:
        try:
            async with asyncio.timeout(timeout):
                return await self.begin(method, params)
        except TimeoutError:
            raise CommandTimedOut(method, timeout) from None

    def begin(self, method: str, params: Params = None) -> asyncio.Future[Json]:
        answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        number = 0
        if self._ended:
            answer.set_exception(Disconnected(self._ended, sent=False))
        else:
            number = self._connection._post(method, params, self.id)
            self._waiting[number] = (method, answer)

        def forget(done: asyncio.Future[Json]) -> None:
            self._waiting.pop(number, None)
            if not done.cancelled():
                done.exception()  # Or asyncio would log a failure that nobody waited for.

        answer.add_done_callback(forget)
        return answer

    def on(self, event: str, listener: EventListener) -> Callable[[], None]:
        listeners = self._listeners.setdefault(event, [])
        listeners.append(listener)
        return lambda: listeners.remove(listener) if listener in listeners else None

    def child(self, session_id: str) -> Session:
        sessions = self._connection._sessions
        if session_id in sessions:
            return sessions[session_id]
        child = _FlatSession(self._connection, session_id, self)
        if self._ended:
            child.end(self._ended)
        else:
            sessions[session_id] = child
        return child

    def answer(self, message: Json) -> None:
        method, answer = self._waiting.get(message["id"], ("", None))
        if answer is None or answer.done():
            return
        if "error" not in message:
            answer.set_result(message.get("result", {}))
        elif message["error"].get("code") == _NO_SUCH_SESSION and self.id:
            answer.set_exception(Disconnected(_DETACHED, sent=False))
            self._connection._end(self, _DETACHED)
        else:
            answer.set_exception(_failure(method, message["error"]))

    def emit(self, event: str, params: Json) -> None:
        for listener in tuple(self._listeners.get(event, ())):
            try:
                listener(params)
            except Exception as error:
                # Only its type: the text may quote the page.
                log.error("a listener for %s failed with %s", event, type(error).__name__)

    def end(self, why: str) -> None:
        self._ended = why
        for _, answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(Disconnected(why, sent=True))
        self.emit(CLOSED, {})
        self._listeners.clear()


def _failure(method: str, error: Json) -> ToolError:
    if "refusal" in error:
        return Refused(error["refusal"], error["message"])
    return CommandFailed(method, error.get("message", "no reason given"))

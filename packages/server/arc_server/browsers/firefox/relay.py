"""The process that holds Firefox's one session, and shares it among agents.

Firefox ends a session only when asked, so an agent that held it and was killed would lock out all
others until a restart. Tab ids last only as long as the session, too.
"""

import asyncio
import json
import os
import secrets
import signal
import sys
from contextlib import aclosing, suppress
from pathlib import Path

from arc_core.errors import ToolError
from arc_server.browsers.firefox.connection import CLOSED, NEW_SESSION, Bidi, BidiError, Json
from arc_server.browsers.wire import LARGEST_MESSAGE, PipeWire, open_socket
from arc_server.sharing.files import write_json

HOST = "127.0.0.1"

_LINGER_SECONDS = 1800.0
"""After the last agent has gone. Other programs cannot have the session meanwhile."""
_START_SECONDS = 30.0
_UNDONE_BY = {
    "session.subscribe": ("session.unsubscribe", "subscription"),
    "script.addPreloadScript": ("script.removePreloadScript", "script"),
    "network.addIntercept": ("network.removeIntercept", "intercept"),
    "network.addDataCollector": ("network.removeDataCollector", "collector"),
}


class Relay:
    def __init__(self, firefox: Bidi, session: Json) -> None:
        self.token = secrets.token_hex(16)
        self.over = asyncio.Event()
        self._firefox = firefox
        self._session = session
        self._agents: set[asyncio.StreamWriter] = set()
        self._lingering = asyncio.get_running_loop().call_later(_LINGER_SECONDS, self.over.set)
        firefox.listen(self._tell_all)

    async def serve(self, reader: asyncio.StreamReader, agent: asyncio.StreamWriter) -> None:
        """What an agent has set up in the session ends with it, however it ends."""
        wire, made = PipeWire(reader, agent), dict[str, tuple[str, Json]]()
        try:
            with suppress(ConnectionError, ValueError, LookupError):
                if not secrets.compare_digest(await wire.receive(), self.token.encode()):
                    return
                self._agents.add(agent)
                self._lingering.cancel()
                while True:
                    self._pass_on(json.loads(await wire.receive()), agent, made)
        finally:
            agent.close()
            for command in made.values():
                self._firefox.begin(*command)
            if self._agents == {agent}:
                loop = asyncio.get_running_loop()
                self._lingering = loop.call_later(_LINGER_SECONDS, self.over.set)
            self._agents.discard(agent)

    def _pass_on(
        self, command: Json, agent: asyncio.StreamWriter, made: dict[str, tuple[str, Json]]
    ) -> None:
        method, params, reply = command["method"], command["params"], {"id": command["id"]}
        if method == "session.new":
            _write(agent, reply | {"type": "success", "result": self._session})
            return

        def answered(answer: asyncio.Future[Json]) -> None:
            if isinstance(error := answer.exception(), BidiError):
                failure = {"type": "error", "error": error.kind, "message": error.reason}
                _write(agent, reply | failure)
            elif not error:
                if method in _UNDONE_BY:
                    undo, key = _UNDONE_BY[method]
                    added = answer.result()[key]
                    made[added] = (undo, _naming(key, added))
                    if agent.is_closing():
                        self._firefox.begin(*made[added])
                _write(agent, reply | {"type": "success", "result": answer.result()})

        for _, key in _UNDONE_BY.values():
            for name in params.get(f"{key}s") or [params.get(key)]:
                made.pop(name, None)
        self._firefox.begin(method, params).add_done_callback(answered)

    def _tell_all(self, event: str, params: Json) -> None:
        if event == CLOSED:
            self.over.set()
            return
        for agent in self._agents:
            _write(agent, {"type": "event", "method": event, "params": params})


def _naming(key: str, name: str) -> Json:
    return {"subscriptions": [name]} if key == "subscription" else {key: name}


def _write(agent: asyncio.StreamWriter, message: Json) -> None:
    if agent.transport.get_write_buffer_size() > LARGEST_MESSAGE:
        # It has been suspended, and connects again when it wakes.
        agent.transport.abort()
    elif not agent.is_closing():
        agent.write(json.dumps(message).encode() + b"\0")


async def _run(address: str, record: Path) -> None:
    """Writes `record` once agents can connect, and then closes stdout. A failure is said there."""
    async with aclosing(Bidi(await open_socket(address, _START_SECONDS))) as firefox:
        relay = Relay(firefox, await firefox.send("session.new", NEW_SESSION, _START_SECONDS))
        try:
            for ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(ending, relay.over.set)
            server = await asyncio.start_server(relay.serve, HOST, 0, limit=LARGEST_MESSAGE)
            port = server.sockets[0].getsockname()[1]
            write_json(
                record, {"version": 1, "port": port, "token": relay.token, "pid": os.getpid()}
            )
            os.close(sys.stdout.fileno())
            await relay.over.wait()
            record.unlink(missing_ok=True)
        finally:
            with suppress(ToolError):
                await firefox.send("session.end", {})


# Forked, so that it is no child of the agent, whose client may end all of those.
if __name__ == "__main__" and not os.fork():
    try:
        asyncio.run(_run(sys.argv[1], Path(sys.argv[2])))
    except (ToolError, OSError) as failure:
        sys.stdout.write(str(failure))

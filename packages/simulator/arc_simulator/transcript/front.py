"""What the server meets while a transcript is made or played: an `osascript` and a port."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Protocol

from arc_simulator.shelter import scratch_folder, sheltered
from arc_simulator.switchboard import Switchboard
from arc_simulator.transcript.file import Json

if TYPE_CHECKING:
    from aiohttp import web

Send = Callable[[Json], Awaitable[None]]


class Behind(Protocol):
    """The recorder or the replayer."""

    async def work(self, args: list[str], line: Json) -> Json:
        """The reply of a worker that was started with `args`."""

    async def converse(self, commands: AsyncIterator[Json], send: Send) -> None:
        """Serve one DevTools connection."""

    def stray(self, what: str) -> Json:
        """Something that no transcript holds. Gives the reply for a stand-in command."""


@asynccontextmanager
async def front(
    behind: Behind, outer: Mapping[str, str], cassette: Json | None
) -> AsyncIterator[dict[str, str]]:
    """Gives the environment that leads to it. With no `cassette` there is no port."""

    async def answer(request: Json) -> Json:
        if request["op"] == "spawn":
            return {"value": ["transcript"]}
        if request["op"] == "work":
            return await behind.work(request["args"], request["request"])
        return behind.stray(" ".join([request["name"], *request["args"]])[:200])

    async with AsyncExitStack() as stack:
        folder = stack.enter_context(scratch_folder())
        switchboard = Switchboard(folder, answer)
        await switchboard.start()
        stack.push_async_callback(switchboard.stop)
        environ = sheltered(outer, folder, switchboard.bin, "arc")
        if cassette:
            port = await _serve_port(behind, cassette, stack)
            environ.update(ARC_MCP_CDP="1", ARC_MCP_CDP_PORT=str(port))
        yield environ


async def _serve_port(behind: Behind, cassette: Json, stack: AsyncExitStack) -> int:
    # These are slow to import, and the demo has no port.
    from aiohttp import web

    from arc_simulator.loopback import serve
    from arc_simulator.transcript import discovery

    async def page(request: "web.Request") -> "web.Response":
        body = discovery.play(cassette, request.path, port) if request.method == "GET" else None
        if body is None:
            behind.stray(f"{request.method} {request.path}")
            return web.Response(status=500)
        return web.Response(body=body, content_type="application/json")

    async def connect(request: "web.Request") -> "web.WebSocketResponse":
        socket = web.WebSocketResponse(compress=False, max_msg_size=0)
        await socket.prepare(request)

        async def send(message: Json) -> None:
            if not socket.closed:
                await asyncio.gather(socket.send_json(message), return_exceptions=True)

        commands = (frame.json() async for frame in socket if frame.type is web.WSMsgType.TEXT)
        await behind.converse(commands, send)
        return socket

    routes = [web.get(discovery.SOCKET, connect), web.route("*", "/{path:.*}", page)]
    port = await stack.enter_async_context(serve(routes))
    return port

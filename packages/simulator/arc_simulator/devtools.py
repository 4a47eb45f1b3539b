"""The browser's DevTools port: its discovery pages, and when it is open at all."""

import asyncio
import socket
import uuid
from collections import deque
from pathlib import Path

import aiohttp
from aiohttp import web
from aiohttp.helpers import is_ip_address
from aiohttp.typedefs import Handler

from arc_simulator.browser import Browser
from arc_simulator.chromium import Message
from arc_simulator.engine import Engine
from arc_simulator.relay import Command, Faults, Relay
from arc_simulator.tasks import Tasks, until
from arc_simulator.witness import Witness


class DevTools:
    def __init__(self, browser: Browser, witness: Witness, folder: Path) -> None:
        self._browser = browser
        self._witness = witness
        self._quirks = browser.quirks
        self._tasks = Tasks()
        self._faults = Faults()
        self._stranger = Engine(folder / "another-chromium", port=True)
        self._copied: set[str] = set()
        self._listening: asyncio.Task[None] | None = None
        self._state: tuple[int, bool] | None = None
        self._browser_id = ""
        self.commands: deque[Command] = deque(maxlen=10_000)
        # Bound but not listening: it keeps the number ours while the port is silent.
        self._reservation = _bound_socket(0)
        self.port: int = self._reservation.getsockname()[1]
        self.flag = f"--remote-debugging-port={self.port}"

    async def start(self) -> None:
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/json/version{slash:/?}", self._version)
        app.router.add_get("/json{list:(/list)?/?}", self._list)
        app.router.add_route("*", "/json/new", self._new)
        app.router.add_get("/devtools/{kind:browser|page}{id:(/.*)?}", self._connect)
        self._client = aiohttp.ClientSession()
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await self._runner.setup()
        self._browser.on_launch_or_quit = self.follow
        self._tasks.start(self._follow_quirks())

    async def stop(self) -> None:
        self.drop_connections()
        await self._tasks.cancel()
        await self._runner.cleanup()
        await self._client.close()
        await self._stranger.stop()
        self._reservation.close()

    @property
    def pids(self) -> set[int]:
        return self._stranger.pids

    def reset(self) -> None:
        self.commands.clear()
        self._faults.frozen.clear()
        self._faults.drop_after = None
        self.follow()

    def freeze(self, tab_id: str) -> None:
        """The tab's target is still listed and can be attached to, but it never answers."""
        self._faults.frozen.add(tab_id)

    def drop_after(self, method: str) -> None:
        """Once: let the next such command take effect, then drop its socket unanswered."""
        self._faults.drop_after = method

    def drop_connections(self) -> None:
        assert self._runner.server
        for connection in self._runner.server.connections:
            if connection.transport:
                connection.transport.abort()

    def follow(self) -> None:
        """Listen only while the browser runs with its flag, or another browser has the port."""
        browser = self._browser
        flagged = browser.running and self.flag in browser.flags
        is_open = self._foreign or (flagged and "devtools-silent" not in self._quirks)
        state = (0 if self._foreign else browser.launches, self._foreign) if is_open else None
        if state == self._state:
            return
        self._state, self._browser_id = state, str(uuid.uuid4())
        self.drop_connections()
        if self._listening and not is_open:
            self._listening.cancel()
            self._listening = None
        elif is_open and not self._listening:
            listener = _bound_socket(self.port)
            listener.listen()
            self._listening = self._tasks.start(self._serve(listener))
            self._listening.add_done_callback(lambda _: listener.close())

    @property
    def _foreign(self) -> bool:
        return "another-browser-on-port" in self._quirks

    async def _follow_quirks(self) -> None:
        while True:
            await asyncio.sleep(0.05)
            self._catch_up()

    def _catch_up(self) -> None:
        self._witness.follow_quirks()
        self.follow()

    async def _serve(self, listener: socket.socket) -> None:
        assert self._runner.server
        server = await asyncio.get_running_loop().create_server(self._runner.server, sock=listener)
        try:
            await asyncio.Event().wait()
        finally:
            server.close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._catch_up()
        host = request.url.host or ""
        if host != "localhost" and not is_ip_address(host):
            return web.Response(status=500, text="Host header is not an IP address or localhost.")
        from_a_page = "Origin" in request.headers and request.path.startswith("/devtools/")
        if from_a_page or "devtools-forbidden" in self._quirks:
            return web.Response(status=403, text="Rejected an incoming connection.")
        return await handler(request)

    async def _engine(self) -> Engine:
        """The stranger shows the same addresses as the browser, to be easily mistaken for it."""
        if not self._foreign:
            await self._browser.engine.start()
            return self._browser.engine
        await self._stranger.start()
        await self._browser.engine.refresh()
        for url in {t.shown_url for t in self._browser.tabs.values() if t.page} - self._copied:
            self._copied.add(url)
            await self._stranger.open(url, lambda page: None)
        await until(lambda: all(p.committed or not p.loading for p in self._stranger.pages))
        return self._stranger

    def _address(self, request: web.Request, path: str) -> str:
        return f"ws://{request.host}/devtools/{path}"

    async def _version(self, request: web.Request) -> web.Response:
        version = await (await self._engine()).send("Browser.getVersion")
        return web.json_response(
            {
                "Browser": version["product"].removeprefix("Headless"),
                "Protocol-Version": version["protocolVersion"],
                "User-Agent": version["userAgent"],
                "V8-Version": version["jsVersion"],
                "webSocketDebuggerUrl": self._address(request, f"browser/{self._browser_id}"),
            }
        )

    async def _list(self, request: web.Request) -> web.Response:
        return web.json_response([self._entry(request, t) for t in await self._targets()])

    async def _targets(self) -> list[Message]:
        engine = await self._engine()
        return list(filter(engine.shows, (await engine.send("Target.getTargets"))["targetInfos"]))

    def _entry(self, request: web.Request, target: Message) -> dict[str, str]:
        return {
            "description": "",
            "id": target["targetId"],
            **{key: target[key] for key in ("title", "type", "url")},
            "webSocketDebuggerUrl": self._address(request, f"page/{target['targetId']}"),
        }

    async def _new(self, request: web.Request) -> web.Response:
        self.commands.append(Command("/json/new", None, self._foreign))
        if not self._foreign:
            self._browser.quit()
        return web.Response(status=500)

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        engine, wanted = await self._engine(), request.match_info["id"].lstrip("/")
        address, target = await engine.debugger_url(), None
        if request.match_info["kind"] == "page":
            if wanted not in [each["targetId"] for each in await self._targets()]:
                return web.Response(status=500, text=f"No such target id: {wanted}")
            address, target = f"{address.partition('/browser/')[0]}/page/{wanted}", wanted
        elif wanted not in ("", self._browser_id):
            return web.Response(status=404)
        async with self._client.ws_connect(address, max_msg_size=0) as chromium:
            client = web.WebSocketResponse(compress=False, max_msg_size=0)
            await client.prepare(request)
            relay = Relay(self._browser, engine, self._faults, self.commands, target)
            await relay.run(client, chromium)
        if request.transport and not client.closed:
            request.transport.abort()
        return client


def _bound_socket(port: int) -> socket.socket:
    bound = socket.socket()
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    bound.bind(("127.0.0.1", port))
    return bound

"""Each back end's browser, with the means to look into it and to make it fail."""

import asyncio
import os
import shlex
import tempfile
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from arc_core.errors import ToolError
from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.cdp.discovery import endpoint_on, recorded_endpoint
from arc_server.browsers.programs import find_program
from arc_server.browsers.wire import open_socket
from tests.support.chromium import FLAGS, start_chromium
from tests.support.extension import start_extension
from tests.support.firefox import start_firefox
from tests.support.heap import data_in, heap_of

_DROP_AT_NEXT_SEND = """{
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function () {
    WebSocket.prototype.send = send;
    this.close();
  };
}"""


def _having(word, processes):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            if word in " ".join(process.cmdline()):
                found.append(process)
    return found


async def _kill(processes):
    """Returns once their parent has noticed."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    for _ in range(200):
        if any(process.is_running() for process in processes):
            await asyncio.sleep(0.05)


async def still_running(processes, seconds=30):
    """Those that have not ended by then. An orphan that nobody reaps has ended."""

    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while any(map(runs, processes)):
                await asyncio.sleep(0.05)
    return list(filter(runs, processes))


def page_processes():
    """Those of every browser that this process has started."""
    return _having("--type=renderer", psutil.Process().children(recursive=True))


class _Rig:
    """A browser that is looked into over a DevTools connection of the test's own.

    `server`, where a method takes it, is the process of a server that the caller started.
    """

    revivals = 0
    """How often an event of the server's started the browser again after it was quit."""

    async def endpoint(self):
        return recorded_endpoint(self.profile())

    @asynccontextmanager
    async def connection(self):
        connection = Connection(await open_socket((await self.endpoint()).url, 60))
        try:
            yield connection
        finally:
            await connection.aclose()

    async def heap(self, prefix):
        """Of the page or the worker whose URL begins so."""
        async with self.connection() as connection:
            (target,) = (t for t in await self._targets(connection) if t["url"].startswith(prefix))
            return await heap_of(await connection.attach(target["targetId"]))

    async def collect_garbage(self):
        async with self.connection() as connection:
            for target in await self._targets(connection):
                if target["url"].startswith("http:"):
                    session = await connection.attach(target["targetId"])
                    await session.send("HeapProfiler.collectGarbage", timeout=60)

    @staticmethod
    async def _targets(connection):
        return (await connection.browser.send("Target.getTargets", timeout=60))["targetInfos"]

    async def worker_bytes(self, server):
        return None

    async def close_tab(self, tab_id, url):
        async with self.connection() as connection:
            for target in await self._targets(connection):
                if target["url"].startswith(url):
                    closed = {"targetId": target["targetId"]}
                    await connection.browser.send("Target.closeTarget", closed, timeout=60)

    async def kill_worker(self, server):
        """The nearest thing to a worker here: the processes that draw the pages."""
        await _kill(_having("--type=renderer", self.process(server).children(recursive=True)))


class Simulated(_Rig):
    def __init__(self, sim):
        self.sim = sim
        self.environ = sim.environ

    async def endpoint(self):
        return await endpoint_on(self.sim.devtools.port)

    async def worker_bytes(self, server):
        """The largest: how many there are depends on the moment."""
        return max(each.memory_info().rss for each in _having("osascript", server.children()))

    async def kill_worker(self, server):
        await _kill(_having("osascript", server.children()))

    async def restart(self, server):
        """An event that was on its way starts the browser without its flags: quit once more."""
        for again in (False, True):
            await self.sim.user.quit()
            await asyncio.sleep(0.5)
            if not self.sim.browser.running:
                break
            assert not again, "the server keeps starting a browser that was quit"
            self.revivals += 1
        await self.sim.user.launch(*self.sim.flags)

    async def close_tab(self, tab_id, url):
        await self.sim.user.close_tab(tab_id)

    async def drop_socket(self):
        self.sim.devtools.drop_connections()


class OverDevTools(_Rig):
    """The server's connection passes through a relay, which keeps its port and can be cut."""

    def __init__(self, chromium):
        self.chromium = chromium
        self._writers = set()

    def profile(self):
        return self.chromium.profile

    def process(self, server):
        return psutil.Process(self.chromium.process.pid)

    async def relay(self, reader, writer):
        async def pump(source, sink):
            self._writers.add(sink)
            with suppress(OSError):
                while data := await source.read(2**16):
                    sink.write(data)
                    await sink.drain()
            self._writers.discard(sink)
            sink.close()

        try:
            answers, requests = await asyncio.open_connection("127.0.0.1", self.chromium.port)
        except OSError:
            writer.close()
        else:
            await asyncio.gather(pump(reader, requests), pump(answers, writer))

    async def restart(self, server):
        await self.chromium.stop()
        await self.chromium.start()

    async def drop_socket(self):
        for writer in tuple(self._writers):
            writer.transport.abort()


class Launched(_Rig):
    """It has a pipe and no socket to drop."""

    def __init__(self, folder):
        self._folder = folder
        program = find_program(os.environ.get("ARC_MCP_EXECUTABLE"))
        command = shlex.join([program, *FLAGS, "--remote-debugging-port=0"])
        (folder / "browser").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / "browser").chmod(0o755)
        self.environ = {
            "PATH": os.environ["PATH"],
            "ARC_MCP_BROWSER": "launch",
            "ARC_MCP_HEADLESS": "1",
            "ARC_MCP_EXECUTABLE": str(folder / "browser"),
            "ARC_MCP_PROFILE_DIR": str(self.profile()),
            "ARC_MCP_STATE_DIR": str(folder / "state"),
            "ARC_MCP_OUTPUT_DIR": str(folder / "output"),
            "ARC_MCP_ARC_DATA_DIR": str(folder / "data"),
        }

    def profile(self):
        return self._folder / "profile"

    def process(self, server):
        (supervisor,) = server.children()
        return supervisor.children()[0]

    async def restart(self, server):
        """The server starts the next one."""
        await _kill([self.process(server)])
        await asyncio.sleep(0.5)


class ThroughExtension(_Rig):
    def __init__(self, extension):
        self.extension = extension
        self.environ = extension.environ()

    def profile(self):
        return self.extension.chromium.profile

    async def worker_bytes(self, server):
        return data_in(await self.heap(f"{self.extension.origin}/worker.js"))

    async def kill_worker(self, server):
        worker = {"targetId": await self.extension.worker()}
        await self.extension.chromium.cdp.send("Target.closeTarget", worker, timeout=60)

    async def restart(self, server):
        await self.extension.chromium.stop()
        await self.extension.chromium.start()
        await self.extension.choose(token=self.extension.token)

    async def drop_socket(self):
        with suppress(ToolError):
            await self.extension.evaluate(_DROP_AT_NEXT_SEND)
        await asyncio.sleep(0.5)


class InFirefox:
    """Firefox gives no heap snapshot, and its one socket belongs to the relay."""

    revivals = 0

    def __init__(self, firefox):
        self.firefox = firefox
        self.environ = firefox.environ()

    async def close_tab(self, tab_id, url):
        await self.firefox.send("browsingContext.close", context=tab_id)

    async def kill_worker(self, server):
        """The processes that draw web pages."""
        below = psutil.Process(self.firefox.process.pid).children(recursive=True)
        drawing = []
        for process in below:
            with suppress(psutil.Error):
                if process.name().startswith(("Isolated Web", "Web Content")):
                    drawing.append(process)
        assert drawing, "no process of Firefox's draws a page"
        await _kill(drawing)

    async def restart(self, server):
        await self.firefox.stop()
        await self.firefox.start()


@asynccontextmanager
async def _in_firefox():
    async with start_firefox() as firefox:
        yield InFirefox(firefox)


@asynccontextmanager
async def _simulated(browser):
    from arc_simulator.live import Simulator

    async with Simulator(browser=browser, devtools=True) as sim:
        yield Simulated(sim)


@asynccontextmanager
async def _over_devtools():
    async with start_chromium() as chromium:
        rig = OverDevTools(chromium)
        async with await asyncio.start_server(rig.relay, "127.0.0.1", 0) as relay:
            port = relay.sockets[0].getsockname()[1]
            rig.environ = chromium.environ(ARC_MCP_CDP_PORT=str(port))
            yield rig


@asynccontextmanager
async def _launched():
    with tempfile.TemporaryDirectory(prefix="launch-", ignore_cleanup_errors=True) as folder:
        yield Launched(Path(folder))


@asynccontextmanager
async def _through_extension():
    async with start_extension() as extension:
        yield ThroughExtension(extension)


RIGS = {
    "arc": partial(_simulated, "arc"),
    "dia": partial(_simulated, "dia"),
    "devtools": _over_devtools,
    "launch": _launched,
    "extension": _through_extension,
    "firefox": _in_firefox,
}

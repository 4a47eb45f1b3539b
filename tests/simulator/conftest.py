import asyncio
import json
from dataclasses import dataclass

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from arc_simulator.live import Simulator
from arc_simulator.pytest_plugin import simulator  # noqa: F401
from tests.support.agent import eventually

# Evaluates each line that it is sent, as a long-lived worker would.
CONSOLE = """
const input = $.NSFileHandle.fileHandleWithStandardInput;
const output = $.NSFileHandle.fileHandleWithStandardOutput;
let buffer = "";
for (let data; Number((data = input.availableData).length); ) {
  buffer += $.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding).js;
  if (!buffer.endsWith("\\n")) continue;
  let reply;
  try { reply = (0, eval)(JSON.parse(buffer)); } catch (e) { reply = e.errorNumber ?? `${e}`; }
  buffer = "";
  output.writeData($((JSON.stringify(reply) ?? null) + "\\n").dataUsingEncoding(4));
}
"""
PRELUDE = """
var Arc = Application(%s), w = Arc.windows.byId(%s);
var exec = (id, javascript) => Arc.execute(w.tabs.byId(id), { javascript });
"""


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str


class Shell:
    """Runs commands as a program under the simulator would."""

    def __init__(self, sim):
        self.sim = sim
        self.started = []

    async def start(self, *command):
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *command, env=self.sim.environ, stdin=pipe, stdout=pipe, stderr=pipe, limit=2**26
        )
        self.started.append(process)
        return process

    async def run(self, *command, stdin=b""):
        process = await self.start(*command)
        stdout, stderr = await asyncio.wait_for(process.communicate(stdin), 60)
        return Finished(process.returncode, stdout.decode(), stderr.decode())

    async def osascript(self, source, *args, stdin=b""):
        return await self.run("osascript", "-l", "JavaScript", "-e", source, *args, stdin=stdin)

    async def console(self):
        process = await self.start("osascript", "-l", "JavaScript", "-e", CONSOLE)
        console = Console(process, self.sim)
        names = self.sim.browser.identity.name, self.sim.user.window.id
        await console(PRELUDE % tuple(map(json.dumps, names)))
        return console

    async def close(self):
        for process in self.started:
            if process.returncode is None:
                process.kill()
            process.stdin.close()
            await process.communicate()


class Console:
    """Gives an expression's value, or the number of its error. `%s` takes a JSON argument."""

    def __init__(self, process, sim):
        self.process = process
        self.sim = sim

    async def __call__(self, source, *values):
        self.send(source, *values)
        return json.loads(await asyncio.wait_for(self.process.stdout.readline(), 60))

    def send(self, source, *values):
        source = source % tuple(map(json.dumps, values)) if values else source
        self.process.stdin.write(json.dumps(source).encode() + b"\n")

    async def until(self, source, *values):
        async with asyncio.timeout(60):
            while await self(source, *values) is not True:
                await asyncio.sleep(0.01)

    async def hangs(self, source, *values):
        """Silence counts only once the Apple Event has arrived."""
        before = self.sim.stats.apple_events

        async def arrived():
            return self.sim.stats.apple_events > before

        self.send(source, *values)
        await eventually(arrived)
        return await self.is_silent()

    async def is_silent(self):
        try:
            await asyncio.wait_for(self.process.stdout.readline(), 0.3)
        except TimeoutError:
            return True
        return False


@pytest.fixture(scope="package")
async def shared_simulator():
    async with Simulator(tabs=4, devtools=True) as running:
        yield running


@pytest.fixture
def sim(simulator):  # noqa: F811
    return simulator


@pytest.fixture
async def shell(sim):
    shell = Shell(sim)
    yield shell
    await shell.close()


@pytest.fixture
async def jxa(shell):
    return await shell.console()


@pytest.fixture
async def site():
    """`/NAME` is a page titled NAME. `/stuck` loads until `site.release` is set."""
    release = asyncio.Event()

    async def page(request):
        name = request.match_info["name"]
        if name == "never":
            await release.wait()
        body = "<iframe src=/never></iframe>" if name == "stuck" else "<a href=/next>Next</a>"
        return web.Response(text=f"<title>{name}</title>{body}", content_type="text/html")

    app = web.Application()
    app.router.add_get("/{name}", page)
    async with TestServer(app) as server:

        def url(name):
            return str(server.make_url(f"/{name}"))

        url.release = release
        yield url
        release.set()

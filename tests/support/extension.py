"""The extension, unpacked by the real command and loaded in a headless Chromium."""

import io
import json
import os
import socket
import tempfile
from contextlib import ExitStack, asynccontextmanager, contextmanager, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

from arc_core.errors import ToolError
from arc_server.browsers.chromium.extension import bundle
from arc_server.browsers.chromium.extension.browser import ExtensionLink
from arc_server.browsers.chromium.extension.listener import Listener
from arc_server.browsers.chromium.extension.pairing import TokenFile
from arc_server.clock import Clock
from arc_server.frontends.cli import main
from tests.support.agent import eventually
from tests.support.chromium import start_chromium


@contextmanager
def reserved_ports(count):
    """Held without listening: a server can take one, and no other test is given it."""
    with ExitStack() as stack:
        holders = [stack.enter_context(socket.socket()) for _ in range(count)]
        for holder in holders:
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", 0))
        yield sorted(holder.getsockname()[1] for holder in holders)


class Extension:
    def __init__(self, state, ports):
        self.state = state
        self.folder = state / "extension"
        self.output = state.with_name("output")
        self.ports = ports
        self.origin = bundle.origin()
        self.chromium = None

    def environ(self, **more):
        """For a server on the `extension` back end."""
        return {
            "PATH": os.environ["PATH"],
            "DISPLAY": "",  # Or the idle gate would wait for whoever runs the tests.
            "ARC_MCP_BROWSER": "extension",
            "ARC_MCP_EXTENSION_PORTS": ",".join(map(str, self.ports)),
            "ARC_MCP_STATE_DIR": str(self.state),
            "ARC_MCP_OUTPUT_DIR": str(self.output),
            "ARC_MCP_ARC_DATA_DIR": str(self.state / "data"),
        } | more

    async def install(self):
        with patch.dict(os.environ, self.environ()), redirect_stdout(io.StringIO()):
            assert main(["extension", "install"]) == 0
        self.token = (self.state / "extension-token").read_text().strip()

    async def worker(self):
        """The id of the worker's target, if it runs."""
        workers = await self.chromium.targets("service_worker")
        return next((w["targetId"] for w in workers if w["url"].startswith(self.origin)), None)

    async def evaluate(self, expression):
        """With the extension's own permissions."""

        async def started():
            if not (worker := await self.worker()):
                return None
            # A worker that is attached to as it starts may wait for the debugger, or never answer.
            with suppress(ToolError):
                async with self.chromium.attached(worker) as session:
                    session.begin("Runtime.runIfWaitingForDebugger")
                    asked = {"expression": "Boolean(globalThis.chrome?.storage)"}
                    answer = await session.send("Runtime.evaluate", asked, timeout=3)
                return answer["result"].get("value") and worker

        return await self.chromium.evaluate(await eventually(started, 60), expression)

    async def choose(self, **settings):
        """As the popup does. Returns once the worker has been told."""
        await self.evaluate(
            f"""new Promise((told) => {{
              const {{ local }} = chrome.storage;
              local.onChanged.addListener(function once() {{
                local.onChanged.removeListener(once);
                setTimeout(told);
              }});
              local.set({{ ...{json.dumps(settings)}, touched: Math.random() }});
            }})"""
        )

    async def showing(self, state):
        """Wait until the popup would show a server in this state, and return all such."""

        async def found():
            servers = (await self.evaluate("chrome.storage.session.get()")).get("servers", [])
            return [server for server in servers if server["state"] == state]

        return await eventually(found)

    @staticmethod
    def number(tab_id):
        """The id by which `chrome.tabs` knows the tab."""
        return int(tab_id.partition("-")[2])

    async def tab_id(self, number):
        async def run():
            return (await self.evaluate("chrome.storage.session.get()")).get("name")

        return f"{await eventually(run)}-{number}"

    async def is_attached(self, tab_id):
        target = f"{{tabId: {self.number(tab_id)}}}"
        asked = f"chrome.debugger.sendCommand({target}, 'Target.getTargetInfo')"
        return await self.evaluate(f"{asked}.then(() => true, () => false)")

    async def detached_from(self, tab_id):
        async def detached():
            return not await self.is_attached(tab_id)

        await eventually(detached)

    @asynccontextmanager
    async def users_tab(self, url):
        """The id of a loaded tab in the background of the user's window."""
        target_id = await self.chromium.open(url, background=True)

        async def loaded():
            tabs = await self.evaluate("chrome.tabs.query({ status: 'complete' })")
            return [t["id"] for t in tabs if t["url"].startswith(url) and t["autoDiscardable"]]

        try:
            yield await self.tab_id((await eventually(loaded))[0])
        finally:
            await self.chromium.close(target_id)

    @asynccontextmanager
    async def link(self):
        """A paired server in this process."""
        listener = Listener(self.ports, TokenFile(self.state), "bare", Clock())
        listener.listen()
        try:
            await self.choose()  # It looks for servers at each change.
            yield ExtensionLink(listener)
        finally:
            await listener.aclose()


@asynccontextmanager
async def start_extension(*others, ports=1, flags=(), display=None):
    """Paired already. `others` are the folders of further extensions."""
    with tempfile.TemporaryDirectory(prefix="extension-") as state, reserved_ports(ports) as held:
        extension = Extension(Path(state) / "state", held)
        await extension.install()
        folders = ",".join(map(str, [extension.folder, *others]))
        loaded = f"--load-extension={folders}"
        async with start_chromium(loaded, *flags, display=display) as extension.chromium:
            await extension.choose(token=extension.token)
            yield extension

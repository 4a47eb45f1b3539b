"""A Chromium with a DevTools port, standing in for the user's own browser."""

import asyncio
import os
import signal
import subprocess
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.cdp.discovery import recorded_endpoint
from arc_server.browsers.wire import open_socket
from arc_simulator.chromium import BARE_FLAGS, download_to, require_chromium
from tests.support.agent import eventually

FLAGS = (
    *BARE_FLAGS,
    "--window-size=1280,900",
    # Tests talk to loopback only.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
)


class Chromium:
    """`cdp` is the test's own connection. The first window, with one tab, is the user's.

    It is headless, unless it is given an X display.
    """

    def __init__(self, folder, flags, display=None):
        self.display = display
        self.profile = folder / "profile"
        self.state = folder / "state"
        self.output = folder / "output"
        self.downloads = folder / "downloads"
        self.flags = flags
        download_to(self.downloads, self.profile)
        self.port = 0

    async def start(self):
        (self.profile / "DevToolsActivePort").unlink(missing_ok=True)
        program = os.environ.get("ARC_MCP_EXECUTABLE") or require_chromium()
        own = [f"--user-data-dir={self.profile}", "--remote-debugging-port=0"]
        flags = [flag for flag in FLAGS if not (self.display and flag == "--headless")]
        self.process = subprocess.Popen(
            [program, *flags, *own, *self.flags, "about:blank"],
            env=os.environ | {"DISPLAY": self.display} if self.display else None,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.connection = None

        async def listening():
            assert self.process.poll() is None, "Chromium did not start"
            return recorded_endpoint(self.profile)

        self.endpoint = await eventually(listening, 90)
        self.port = self.endpoint.port
        self.connection = Connection(await open_socket(self.endpoint.url, 60))
        self.cdp = self.connection.browser
        self.users_tab = (await eventually(self.pages, 60))[0]["targetId"]

    async def quit(self):
        """As the user does. A killed browser may leave its profile half written."""
        self.cdp.begin("Browser.close")
        await asyncio.to_thread(self.process.wait, 60)
        await self.stop()

    async def stop(self):
        if self.connection:
            await self.connection.aclose()
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            await asyncio.to_thread(self.process.wait)

    def environ(self, **more):
        """For a server on the `devtools` back end."""
        return {
            "PATH": os.environ["PATH"],
            "DISPLAY": "",  # Or the idle gate would wait for whoever runs the tests.
            "ARC_MCP_BROWSER": "devtools",
            "ARC_MCP_CDP_PORT": str(self.port),
            "ARC_MCP_STATE_DIR": str(self.state),
            "ARC_MCP_OUTPUT_DIR": str(self.output),
            "ARC_MCP_ARC_DATA_DIR": str(self.state / "data"),
        } | more

    async def targets(self, kind):
        answer = await self.cdp.send("Target.getTargets", {"filter": [{"type": kind}]}, timeout=60)
        return answer["targetInfos"]

    async def pages(self):
        return await self.targets("page")

    async def open(self, url, **options):
        """Open a tab as the user would, and return its target's id."""
        params = {"url": url, **options}
        return (await self.cdp.send("Target.createTarget", params, timeout=60))["targetId"]

    async def close(self, target_id):
        """The browser answers before the tab has gone. It may have been closed already."""
        await asyncio.wait([self.cdp.begin("Target.closeTarget", {"targetId": target_id})])

        async def gone():
            return all(page["targetId"] != target_id for page in await self.pages())

        await eventually(gone)

    @asynccontextmanager
    async def attached(self, target_id):
        params = {"targetId": target_id, "flatten": True}
        session_id = (await self.cdp.send("Target.attachToTarget", params))["sessionId"]
        try:
            yield self.cdp.child(session_id)
        finally:
            detached = self.cdp.begin("Target.detachFromTarget", {"sessionId": session_id})
            await asyncio.wait([detached])

    async def evaluate(self, target_id, expression):
        """The value of an expression in the target's main world, awaited."""
        params = {"expression": expression, "returnByValue": True, "awaitPromise": True}
        async with self.attached(target_id) as session:
            answer = await session.send("Runtime.evaluate", params, timeout=60)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")


@asynccontextmanager
async def start_chromium(*flags, display=None):
    with tempfile.TemporaryDirectory(prefix="chromium-", ignore_cleanup_errors=True) as folder:
        chromium = Chromium(Path(folder), flags, display)
        try:
            await chromium.start()
            yield chromium
        finally:
            await chromium.stop()

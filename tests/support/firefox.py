"""A Firefox that takes remote control, standing in for the user's own."""

import asyncio
import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from arc_core.errors import ToolError
from arc_server.browsers.firefox.launch import QUIET
from arc_server.browsers.firefox.profiles import FLAG, NEEDED, SERVER_FILE, address_in, as_script
from arc_server.browsers.firefox.running import RunningFirefox
from arc_server.browsers.firefox.scripts import CALL, calling, value_of
from arc_server.clock import Clock
from arc_server.config import Config
from tests.support.agent import eventually
from tests.support.person import Person

# Tests talk to loopback only.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}


def require_firefox():
    program = (
        os.environ.get("TEST_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    )
    assert program, "These tests need Firefox. On Debian: apt-get install firefox-esr"
    return program


def launching(folder):
    """The environment of a server that starts a Firefox of its own."""
    offline = shlex.quote(as_script(OFFLINE, "pref"))
    (program := folder / "firefox").write_text(
        f'#!/bin/sh\nMOZ_DEFAULT_PREFS="$MOZ_DEFAULT_PREFS"{offline} '
        f'exec {shlex.quote(require_firefox())} "$@"\n'
    )
    program.chmod(0o755)
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "ARC_MCP_BROWSER": "launch",
        "ARC_MCP_HEADLESS": "1",
        "ARC_MCP_EXECUTABLE": str(program),
        "ARC_MCP_STATE_DIR": str(folder / "state"),
        "ARC_MCP_OUTPUT_DIR": str(folder / "output"),
    }


class Firefox:
    """Its first window, with one tab, is the user's."""

    def __init__(self, folder, *, headless=True, prepared=True, environ=None):
        self.home, self.profile, self.state = folder, folder / "profile", folder / "state"
        self.flags = ["--headless"] * headless
        self.more_environ = environ or {}
        self.bidi = None
        self.profile.mkdir()
        needed = {name: value for name, (value, _) in NEEDED.items() if prepared}
        (self.profile / "user.js").write_text(as_script(needed, "user_pref"))

    async def start(self, url="about:blank"):
        (self.profile / SERVER_FILE).unlink(missing_ok=True)
        own = {"HOME": str(self.home), "MOZ_DEFAULT_PREFS": as_script(QUIET | OFFLINE, "pref")}
        command = [require_firefox(), "--no-remote", "--profile", self.profile, *FLAG.split()]
        self.process = subprocess.Popen(
            [*command, *self.flags, url],
            env=os.environ | own | self.more_environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

        async def listening():
            assert self.process.poll() is None, "Firefox did not start"
            return address_in(self.profile)

        await eventually(listening, 90)

    def environ(self, **more):
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "DISPLAY": "",  # Or the idle gate would wait for whoever runs the tests.
            "ARC_MCP_OUTPUT_DIR": os.environ.get("ARC_MCP_OUTPUT_DIR", str(self.home / "output")),
            "ARC_MCP_BROWSER": "firefox",
            "ARC_MCP_PROFILE_DIR": str(self.profile),
            "ARC_MCP_STATE_DIR": str(self.state),
            "ARC_MCP_ARC_DATA_DIR": str(self.state / "data"),
        } | more

    def relay_record(self):
        (file,) = self.state.glob("firefox/relay-*.json")
        return json.loads(file.read_text()), file

    async def send(self, method, **params):
        """As the user would do it. Firefox has one session, so this too goes by the relay."""
        if self.bidi is None:
            config = Config(browser="firefox", profile_dir=self.profile, state_dir=self.state)
            self.bidi, _ = await RunningFirefox(config, Clock()).connect()
        return await self.bidi.send(method, params, 60)

    async def evaluate(self, tab_id, expression):
        call = calling(f"() => ({expression})", tab_id, main_world=True)
        return value_of(await self.send(CALL, **call))

    async def open(self, url):
        """A tab of the user's, in front."""
        first = (await self.send("browsingContext.getTree", maxDepth=0))["contexts"][0]["context"]
        made = await self.send("browsingContext.create", type="tab", referenceContext=first)
        await self.send(
            "browsingContext.navigate", context=made["context"], url=url, wait="complete"
        )
        return made["context"]

    @asynccontextmanager
    async def person_at(self, tab):
        yield FirefoxPerson(self, tab.id)

    async def quit(self):
        with suppress(ToolError):
            await self.send("browser.close")
        await asyncio.to_thread(self.process.wait, 60)
        await self.stop()

    async def stop(self):
        if self.bidi:
            await self.bidi.aclose()
            self.bidi = None
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        await asyncio.to_thread(self.process.wait)


def _texts(node, closed=False):
    """Each text inside a closed shadow tree, with the element that holds it."""
    facts = node["value"]
    for child in facts.get("children", ()):
        if closed and child["value"]["nodeType"] == 3:
            yield child["value"]["nodeValue"], node
        yield from _texts(child, closed)
    if root := facts.get("shadowRoot"):
        yield from _texts(root, closed or root["value"]["mode"] == "closed")


class FirefoxPerson(Person):
    def __init__(self, firefox, tab_id):
        self.firefox = firefox
        self.tab_id = tab_id

    async def evaluate(self, expression):
        call = {"expression": expression, "target": {"context": self.tab_id}, "awaitPromise": False}
        return value_of(await self.firefox.send("script.evaluate", **call))

    async def banner(self):
        whole = {"serializationOptions": {"maxDomDepth": None, "includeShadowTree": "all"}}
        with suppress(ToolError):
            call = calling("() => document.documentElement", self.tab_id) | whole
            return dict(_texts(value_of(await self.firefox.send(CALL, **call))))
        return {}

    async def point_of(self, text):
        element = {"sharedId": (await self.sees(text))["sharedId"]}
        centre = "(e) => (e = e.getBoundingClientRect(), [e.x + e.width / 2, e.y + e.height / 2])"
        x, y = value_of(await self.firefox.send(CALL, **calling(centre, self.tab_id, element)))
        return {"x": x, "y": y}

    async def press(self, text):
        steps = [{"type": "pointerMove", **await self.point_of(text)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "person", "actions": steps}
        await self.firefox.send("input.performActions", context=self.tab_id, actions=[mouse])


@asynccontextmanager
async def start_firefox(**how):
    with tempfile.TemporaryDirectory(prefix="firefox-", ignore_cleanup_errors=True) as folder:
        firefox = Firefox(Path(folder), **how)
        try:
            await firefox.start()
            yield firefox
        finally:
            await firefox.stop()

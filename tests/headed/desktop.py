"""An X server with a window manager, and a person who types into their own tab there."""

import asyncio
import itertools
import os
import shutil
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.agent import eventually

KEYS_A_SECOND = 15
KEYS = "0123456789"
"""The person types digits and agents type none, so a page can tell whose key it got."""

NOTES = "<title>Notes</title><textarea id=notes autofocus cols=80 rows=20></textarea>"
DONE_BUTTON = """(() => {
  const box = document.querySelector(":popover-open")?.getBoundingClientRect();
  const [x, y] = [screenX + outerWidth / 2, screenY + outerHeight - innerHeight];
  return box && document.hasFocus() && [x + 310, y + box.top + box.height / 2].map(Math.round);
})()"""
"""Its place on the screen. The banner is 720 pixels wide, and closed to scripts."""


@asynccontextmanager
async def running(*command, **options):
    assert shutil.which(command[0]), f"Install {command[0]}."
    process = await asyncio.create_subprocess_exec(*command, **{"stderr": DEVNULL} | options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.communicate()


class Desktop:
    def __init__(self, display):
        self.display = display
        self.environ = {"PATH": os.environ["PATH"], "DISPLAY": display}

    async def run(self, *command):
        process = await asyncio.create_subprocess_exec(
            *map(str, command), env=self.environ, stdout=PIPE, stderr=DEVNULL
        )
        return (await process.communicate())[0].decode().strip()

    async def front(self):
        """The title of the window that gets the keys."""
        return await self.run("xdotool", "getactivewindow", "getwindowname")

    async def in_front(self, title):
        async def found():
            return (await self.front()).startswith(title)

        await eventually(found, 10)

    async def screenshot(self, path):
        """Needs ImageMagick."""
        await self.run("import", "-window", "root", path)


@asynccontextmanager
async def start_desktop(home):
    screen = ("-screen", "0", "1400x1000x24", "-nolisten", "tcp")
    async with running("Xvfb", "-displayfd", "1", *screen, stdout=PIPE) as server:
        desktop = Desktop(f":{int(await server.stdout.readline())}")
        async with running("openbox", stdout=DEVNULL, env=desktop.environ | {"HOME": str(home)}):
            await eventually(lambda: desktop.run("xdotool", "get_num_desktops"))
            yield desktop


@dataclass
class Typed:
    """Complete once the typing has ended."""

    sent: str = ""
    arrived: str = ""
    strays: list = field(default_factory=list)
    """The keys that reached a page which has `Person.listener` in it."""

    @property
    def lost(self):
        return len(self.sent) - len(self.arrived)


class Person:
    """Has the browser's first tab, with a text area in it."""

    def __init__(self, desktop, chromium, site):
        self.desktop = desktop
        self.chromium = chromium
        self.site = site
        self._strays = []
        self.listener = f"""<script>addEventListener("keydown", ({{ key }}) => {{
          if (/^\\d$/.test(key)) navigator.sendBeacon("{site.route(self._strayed)}", key);
        }}, true)</script>"""
        """Markup for an agent's page, which reports each of the person's keys that it gets."""

    async def _strayed(self, request):
        self._strays.append(await request.text())
        return web.Response()

    async def evaluate(self, expression):
        return await self.chromium.evaluate(self.chromium.users_tab, expression)

    async def show(self, url):
        async with self.chromium.attached(self.chromium.users_tab) as session:
            await session.send("Page.navigate", {"url": url})
            await session.send("Page.bringToFront")

    async def sit_down(self, more=""):
        """Load the notes afresh, with `more` markup after them, and click into them."""
        await self.show(self.site.page(NOTES + more))
        await self.desktop.in_front("Notes")

        async def clicked_in():
            click = ("mousemove", "--window", "%1", 200, 300, "click", 1)
            await self.desktop.run("xdotool", "getactivewindow", *click)
            return await self.evaluate("document.hasFocus() && document.activeElement?.id")

        assert await eventually(clicked_in) == "notes"

    async def press_done(self, handing_over):
        """With the real mouse, in the window that is in front, until the hand-over has ended."""
        front, pages = await self.desktop.front(), await self.chromium.pages()
        page = next(page for page in pages if front.startswith(page["title"]))
        spot = await eventually(lambda: self.chromium.evaluate(page["targetId"], DONE_BUTTON))
        await self.desktop.run("xdotool", "mousemove", *spot, "click", 1)
        await handing_over

    @asynccontextmanager
    async def typing(self):
        """Types without a pause while the block runs, into whatever has the focus."""
        typed = Typed()
        self._strays = typed.strays
        await self.evaluate("notes.value = ''")
        async with running("xdotool", "-", stdin=PIPE, env=self.desktop.environ) as keyboard:
            fingers = asyncio.create_task(self._type(keyboard.stdin, typed))
            try:
                await self._a_few_more(typed)
                yield typed
                await self._a_few_more(typed)
            finally:
                fingers.cancel()
            await keyboard.communicate(b"key period\n")

        async def all_there():
            return (text := await self.evaluate("notes.value")).endswith(".") and text

        # The full stop never arrives if the focus has gone for good.
        with suppress(TimeoutError):
            await eventually(all_there, 3)
        typed.arrived = (await self.evaluate("notes.value")).removesuffix(".")

    @staticmethod
    async def _type(keys, typed):
        for key in itertools.cycle(KEYS):
            keys.write(f"key --delay 0 {key}\n".encode())
            typed.sent += key
            await asyncio.sleep(1 / KEYS_A_SECOND)

    @staticmethod
    async def _a_few_more(typed):
        enough = len(typed.sent) + KEYS_A_SECOND // 2

        async def sent():
            return len(typed.sent) >= enough

        await eventually(sent)

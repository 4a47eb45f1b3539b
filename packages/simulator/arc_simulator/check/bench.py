"""Where the assumptions are tried: a window, tabs and pages of the check's own."""

import asyncio
import itertools
import json
from asyncio.subprocess import PIPE, Process
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aiohttp import web

from arc_simulator.host import Host, end
from arc_simulator.loopback import serve

TITLE = "simulator check"
LONGEST_SECONDS = 30.0
"""For whatever is not itself on trial, such as the start of a process or of a page."""

_PAGE = f'<!doctype html><title>{TITLE}</title><link rel="icon" href="data:,"><p>This tab closes.'
_WINDOW_SECONDS = 0.4


class Failed(Exception):
    """What was seen instead."""


class NoAnswer(Failed):
    pass


class NotTried(Exception):
    """Why it could not be tried here."""


def require(holds: object, instead: str) -> None:
    if not holds:
        raise Failed(instead)


@dataclass(frozen=True)
class Patience:
    seconds: float = 10.0
    """For what ought to happen."""
    glance: float = 1.5
    """For what ought not to, and for a change on screen."""


@dataclass(frozen=True)
class Tab:
    id: str
    url: str


class Bench:
    def __init__(
        self, host: Host, patience: Patience, *, may_restart: bool, awaits_grant: bool
    ) -> None:
        self.host = host
        self.patience = patience
        self.may_restart = may_restart
        self.awaits_grant = awaits_grant
        self.site = ""
        self.requests = Counter[str]()
        """By URL."""
        self.made: dict[str, Any] | None = None
        """What the making of the window showed."""
        self._source = Path(__file__).with_name("probes.js").read_text(encoding="ascii")
        self._numbers = itertools.count(1)
        self._gates: dict[str, asyncio.Event] = {}
        self._once: dict[str, Any] = {}
        self._tabs: list[str] = []
        self._their_tabs: list[str] = []
        self._window: str | None = None

    async def start(self, probe: str, **args: object) -> Process:
        tries = round(10 * self.patience.glance)
        known = {"app": self.host.app, "window": self._window, "tries": tries}
        return await asyncio.create_subprocess_exec(
            *(self.host.osascript, "-l", "JavaScript", "-e", self._source),
            *("--", probe, json.dumps(known | args)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=self.host.environ,
            limit=2**22,
        )

    async def ask(self, probe: str, limit: float | None = None, /, **args: object) -> Any:
        """Each probe is a process of its own, so that one which hangs can be killed."""
        limit = limit or LONGEST_SECONDS
        process = await self.start(probe, **args)
        try:
            printed, complaint = await asyncio.wait_for(process.communicate(), limit)
        except TimeoutError:
            raise NoAnswer(f"no answer in {limit:g} s") from None
        finally:
            await end(process)
        require(process.returncode == 0, complaint.decode(errors="replace").strip()[-160:])
        return json.loads(printed)

    async def once(self, make: Callable[["Bench"], Awaitable[Any]]) -> Any:
        """What several assumptions need is done for the first of them."""
        if make.__name__ not in self._once:
            self._once[make.__name__] = await make(self)
        return self._once[make.__name__]

    async def soon(self, look: Callable[[], Awaitable[Any]], seconds: float | None = None) -> Any:
        """The first sight that is true, or the last."""
        clock = asyncio.get_running_loop().time
        ends = clock() + (seconds or self.patience.seconds)
        while not (seen := await look()) and clock() < ends:
            await asyncio.sleep(0.05)
        return seen

    async def window(self) -> str:
        async def fresh() -> list[str]:
            assert self.made
            return [one for one in await self.ask("windowIds") if one not in self.made["before"]]

        if self.made is None:
            self.made = await self.ask("makeWindow", seconds=_WINDOW_SECONDS)
        if self._window is None:
            found = await self.soon(fresh, LONGEST_SECONDS)
            require(len(found) == 1, f"{len(found)} new windows are listed")
            self._window = str(found[0])
            self._their_tabs = await self.ask("tabIds")
        return self._window

    def address(self, *, held: bool = False) -> str:
        """A new one each time. A `held` page does not begin to arrive until it is released."""
        url = f"{self.site}{next(self._numbers)}"
        if held:
            self._gates[url] = asyncio.Event()
        return url

    def release(self) -> None:
        while self._gates:
            self._gates.popitem()[1].set()

    async def push(self, url: str) -> dict[str, Any]:
        await self.window()
        pushed: dict[str, Any] = await self.ask("pushTab", url=url)
        self._tabs.append(pushed["id"])
        return pushed

    async def tab(self) -> Tab:
        """A new one, loaded and selected."""
        url = self.address()
        tab = Tab((await self.push(url))["id"], url)
        await self.arrival(tab.id, url)
        return tab

    async def arrival(self, tab: str, url: str) -> None:
        async def loaded() -> bool:
            return bool(self.requests[url] and await self.ask("loaded", tab=tab, url=url))

        require(await self.soon(loaded, LONGEST_SECONDS), "the page never loaded")

    async def close_tabs(self) -> None:
        """Ours, and any that our pages opened. A window that is not known has none."""
        if self._tabs:
            with suppress(Failed):
                await self.ask("closeAll", tabs=self._tabs, before=self._their_tabs, site=self.site)
            self._tabs = []

    async def serve_page(self, request: web.Request) -> web.Response:
        url = f"{self.site}{request.match_info['number']}"
        self.requests[url] += 1
        if gate := self._gates.get(url):
            await gate.wait()
        return web.Response(text=_PAGE, content_type="text/html")


@asynccontextmanager
async def open_bench(
    host: Host, patience: Patience, *, may_restart: bool, awaits_grant: bool = False
) -> AsyncIterator[Bench]:
    bench = Bench(host, patience, may_restart=may_restart, awaits_grant=awaits_grant)
    async with serve([web.get(r"/{number:\d+}", bench.serve_page)]) as port:
        bench.site = f"http://127.0.0.1:{port}/"
        try:
            yield bench
        finally:
            await bench.close_tabs()

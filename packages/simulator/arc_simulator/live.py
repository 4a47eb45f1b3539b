"""The live simulator as a Python API."""

import os
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from arc_simulator.browser import Browser
from arc_simulator.desktop import Desktop
from arc_simulator.dia import DiaDictionary
from arc_simulator.dictionary import ArcDictionary
from arc_simulator.engine import Engine
from arc_simulator.identity import IDENTITIES
from arc_simulator.mac import Mac, Stats
from arc_simulator.page import PageError
from arc_simulator.quirks import check_quirks
from arc_simulator.shelter import scratch_folder, sheltered
from arc_simulator.switchboard import Request, Switchboard
from arc_simulator.tasks import until
from arc_simulator.user import User

if TYPE_CHECKING:
    from arc_simulator.devtools import DevTools


class Simulator:
    """A Mac with Arc or Dia on it, for any command that is run with `environ`.

    It runs on the caller's asyncio loop, so start such commands without blocking that loop.

    `browser` holds the windows, tabs and spaces, and `desktop` the displays and the front
    application. `user` types, selects tabs, answers dialogs, and quits or updates the browser.
    `stats`, `refusals` and `launch_agents` say what commands have done.
    """

    def __init__(
        self,
        *,
        browser: str = "arc",
        tabs: int = 0,
        quirks: Iterable[str] = (),
        event_ms: float = 0,
        devtools: bool = False,
        app_name: str | None = None,
        bundle_id: str | None = None,
        stats_file: Path | None = None,
    ) -> None:
        self._starting_quirks = frozenset(quirks)
        check_quirks(self._starting_quirks)
        self._tabs = tabs
        self._event_ms = event_ms
        self._wants_devtools = devtools
        self._devtools: DevTools | None = None
        if browser not in IDENTITIES:
            raise ValueError(f"Unknown browser {browser!r}. Choose from: {', '.join(IDENTITIES)}.")
        self._kind, usual = browser, IDENTITIES[browser]
        self._identity = replace(
            usual, name=app_name or usual.name, bundle_id=bundle_id or usual.bundle_id
        )
        self._quirks: set[str] = set()
        self.stats = Stats(stats_file)
        self.desktop = Desktop()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            folder = stack.enter_context(scratch_folder())
            self._engine = Engine(folder / "chromium", port=self._wants_devtools)
            stack.push_async_callback(self._engine.stop)
            self.browser = Browser(self._identity, self._engine, self.desktop, self._quirks)
            stack.push_async_callback(self.browser.tasks.cancel)
            dictionary = DiaDictionary if self._kind == "dia" else ArcDictionary
            self._mac = Mac(dictionary(self.browser), self.stats, self._event_ms)
            self.user = User(self.browser, self._mac.witness)
            switchboard = Switchboard(folder, self.answer)
            await switchboard.start()
            stack.push_async_callback(switchboard.stop)
            self.environ = sheltered(os.environ, folder, switchboard.bin, self._kind)
            await self.reset()
            if self._wants_devtools:
                await self._serve_devtools(folder, stack)
                await self.reset()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    @property
    def quirks(self) -> set[str]:
        """The quirks in force. A change takes effect at once."""
        return self._quirks

    @property
    def refusals(self) -> list[str]:
        """The forms that were refused because they are not on record."""
        return self._mac.refusals

    @property
    def devtools(self) -> "DevTools":
        if self._devtools is None:
            raise RuntimeError("There is no DevTools port. Use Simulator(devtools=True).")
        return self._devtools

    @property
    def flags(self) -> tuple[str, ...]:
        """What the browser is launched with in the starting state."""
        return (*self._identity.usual_flags, *([self._devtools.flag] if self._devtools else []))

    @property
    def launch_agents(self) -> dict[str, dict[str, Any]]:
        """The property lists that launchctl has loaded, by label."""
        return self._mac.commands.launch_agents

    def pids(self) -> set[int]:
        """The processes that the simulator has started."""
        return self._engine.pids | (self._devtools.pids if self._devtools else set())

    async def _serve_devtools(self, folder: Path, stack: AsyncExitStack) -> None:
        # aiohttp is slow to import, and most runs have no port.
        from arc_simulator.devtools import DevTools

        self._devtools = DevTools(self.browser, self._mac.witness, folder)
        await self._devtools.start()
        stack.push_async_callback(self._devtools.stop)
        self.environ.update(ARC_MCP_CDP="1", ARC_MCP_CDP_PORT=str(self._devtools.port))
        await self.warm_up()

    async def answer(self, request: Request) -> dict[str, Any]:
        """Answer one request of a stand-in command."""
        check_quirks(self._quirks)
        return await self._mac.answer(request)

    async def reset(self) -> None:
        """Go back to the starting state, with new ids. Chromium and running commands stay."""
        await self._engine.forget_sites()
        await self.browser.reset(self._tabs, self.flags)
        self.desktop.reset()
        self._quirks.clear()
        self._quirks.update(self._starting_quirks)
        self.browser.follow_quirks()
        self._mac.witness.reset()
        if self._devtools:
            self._devtools.reset()
        self.refusals.clear()
        self.launch_agents.clear()
        self.stats.spawns = self.stats.apple_events = 0
        self.stats.save()

    async def warm_up(self) -> None:
        """Start Chromium now, so that the first tab does not wait for it."""
        await self._engine.start()

    async def sleep_tab(self, tab_id: str) -> None:
        """Take the tab's page away, as Arc does to a tab that is left alone."""
        await self._engine.refresh()
        with self._mac.witness.looking_away():
            self.browser.navigator.unload(self.browser.tabs[tab_id])

    async def evaluate(self, tab_id: str, expression: str) -> Any:
        """Evaluate in the page's own world, uncounted. A promise is awaited."""
        tab = self.browser.tabs[tab_id]
        await until(lambda: tab.page or tab.pending_url is None)
        if not tab.page:
            raise PageError(f"Tab {tab_id} has no live page.")
        return await tab.page.evaluate(expression)

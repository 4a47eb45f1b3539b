"""What every navigation does on setting out and on arriving."""

from collections.abc import Awaitable
from dataclasses import replace

from arc_server.browsers.errors import TabLoading
from arc_server.calls.arguments import TimeoutMs
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.page.drawing import await_frame
from arc_server.page.loading import (
    LoadFailed,
    LoadState,
    TabLoad,
    arrival,
    point_of_departure,
    report_status,
)
from arc_server.page.observing import Observation, Observing
from arc_server.page.page import Page


class Navigating(Observing):
    wait_until_loaded: bool = True
    timeout_ms: TimeoutMs = 15000

    @property
    def until(self) -> LoadState:
        """What is waited for may show long before the page's last picture has come."""
        if self.wait_for is not None or (self.observe and not self.wait_until_loaded):
            return "parsed"
        return "loaded" if self.wait_until_loaded else "left"


class LoadReport(Result):
    loaded: bool
    ready: str
    note: str | None = None


class Navigation:
    def __init__(self, args: Navigating, call: Call) -> None:
        self.args = args
        self.call = call
        self.observation = Observation(args, call)

    async def depart(self, page: Page) -> TabLoad:
        start = await point_of_departure(page)
        if start.document:
            await self.observation.before(page)
        return start

    async def arrive(self, page: Page, way: Awaitable[TabLoad | None]) -> bool:
        """False if the tab never left."""
        began = page.clock.now()
        try:
            load = await way
        except LoadFailed:
            report_status(page, self.call)
            raise
        if load is None:
            return False
        if load.document:
            report_status(page, self.call)
        if load.loaded and load.document:
            await await_frame(page)
        await self.observation.after(page, spent_ms=(page.clock.now() - began) * 1000)
        if self.args.looks_after and load.document and page.last:
            load = replace(load, ready=page.last.ready)
        if self.args.wait_until_loaded:
            enough = load.reached(self.args.until)
            note = None if enough else f"{TabLoading().cause} {TabLoading.remedy}"
            self.call.report(LoadReport(loaded=load.loaded, ready=load.ready, note=note))
        return True

    async def away_from(
        self, page: Page, start: TabLoad, at_least: LoadState = "left"
    ) -> TabLoad | None:
        until = at_least if self.args.until == "left" else self.args.until
        return await arrival(page, self.call, start, self.args.timeout_ms, until)

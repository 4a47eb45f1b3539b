"""A client cancels open_url at the worst moment: the browser has made the tab, and not said so."""

import asyncio
from contextlib import suppress

import pytest

from arc_server.browsers.apple import opening
from arc_server.browsers.chromium.targets import TargetLink
from arc_simulator.live import Simulator
from tests.support.agent import agent_in_process, eventually
from tests.support.chromium import start_chromium


@pytest.fixture(params=["arc", "devtools"])
async def making(request):
    """A server's environment, and the function by which its back end makes a tab."""
    if request.param == "arc":
        async with Simulator() as simulator:
            yield simulator.environ, opening, "push_tab"
    else:
        async with start_chromium() as chromium:
            yield chromium.environ(), TargetLink, "create"


async def test_a_cancelled_open_url_leaves_no_tab_that_nobody_owns(making, site, monkeypatch):
    environ, holder, name = making
    make, made, cancelled = getattr(holder, name), asyncio.Event(), asyncio.Event()

    async def make_slowly(*args, **keywords):
        tab = await make(*args, **keywords)
        made.set()
        await cancelled.wait()
        return tab

    async with agent_in_process(environ, site) as agent:

        async def unowned():
            return {row["id"] for row in (await agent.call("list_tabs"))["tabs"] if not row["mine"]}

        await agent.open("<p>First")
        before = await unowned()
        monkeypatch.setattr(holder, name, make_slowly)
        call = asyncio.create_task(agent.open("<p>Second"))
        await made.wait()
        assert await unowned() > before
        call.cancel()
        # A round trip, by the end of which the server has heard of the cancellation.
        await agent.client.list_tools()
        cancelled.set()
        with suppress(asyncio.CancelledError):
            await call

        async def as_before():
            return await unowned() == before

        assert await eventually(as_before)

"""An Apple Event costs about 17 ms on a Mac and a process far more, so both are counted."""

import pytest

from arc_simulator.live import Simulator
from tests.support.agent import start_agent


async def cost(simulator, call):
    spawns, events = simulator.stats.spawns, simulator.stats.apple_events
    await call
    return simulator.stats.spawns - spawns, simulator.stats.apple_events - events


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("execute_javascript", {"code": "document.title"}),
        ("snapshot", {}),
        ("click", {"selector": "text=Save", "settle_ms": 0}),
    ],
)
async def test_a_warm_page_call_is_two_events_and_no_process(simulator, agent, tool, arguments):
    await agent.open("<button>Save</button>")

    assert await cost(simulator, agent.call(tool, **arguments)) == (0, 2)


async def test_looking_for_tabs_that_a_click_opened_costs_two_events(simulator, agent):
    await agent.open("<button>Save</button>")

    # Besides those: one page call each to begin watching, to click and to find the page quiet.
    assert await cost(simulator, agent.call("click", selector="button", settle_ms=1)) == (0, 8)


async def test_listing_2000_tabs_costs_as_many_events_as_listing_20():
    costs = []
    for tabs in (20, 2000):
        async with Simulator(tabs=tabs) as simulator, start_agent(simulator.environ) as agent:
            assert (await agent.call("list_tabs"))["count"] >= tabs
            costs.append(await cost(simulator, agent.call("list_tabs")))

    assert costs[0] == costs[1]

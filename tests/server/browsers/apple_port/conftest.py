"""One simulated Arc with a DevTools port, and one server on it, for the whole folder."""

import pytest

from arc_simulator.live import Simulator
from tests.support.agent import start_agent


@pytest.fixture(scope="package")
async def running_simulator():
    async with Simulator(devtools=True) as running:
        yield running


@pytest.fixture
async def sim(running_simulator):
    await running_simulator.reset()
    yield running_simulator
    assert running_simulator.refusals == []


@pytest.fixture(scope="package")
async def running_agent(running_simulator, site):
    listed = f"127.0.0.1:{site.port}, bank.test"
    async with start_agent(
        running_simulator.environ | {"ARC_MCP_BODY_ORIGINS": listed}, site
    ) as up:
        yield up


@pytest.fixture
async def arc(sim, running_agent):
    return running_agent

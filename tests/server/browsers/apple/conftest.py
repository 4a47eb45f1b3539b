import pytest

from tests.support.agent import start_agent


@pytest.fixture(scope="module")
async def long_lived_agent(shared_simulator, site):
    async with start_agent(shared_simulator.environ, site) as agent:
        yield agent


@pytest.fixture
async def agent(simulator, long_lived_agent):
    """A server that outlives each reset of the simulator, as one outlives a restart of Arc."""
    yield long_lived_agent
    simulator.quirks.clear()
    await long_lived_agent.close_opened()

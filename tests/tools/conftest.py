"""The suite that every back end passes. One server serves all the tests of a back end."""

import pytest

from tests.support.backends import BACKENDS, chosen_backends


@pytest.fixture(scope="session", params=chosen_backends())
def backend(request):
    return request.param


@pytest.fixture(scope="session")
async def running_agent(backend, site):
    async with BACKENDS[backend](site) as agent:
        yield agent


@pytest.fixture
async def arc(running_agent):
    yield running_agent
    await running_agent.close_opened()

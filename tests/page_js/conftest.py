"""page_js is the same on every back end, so its long tests run on one."""

import asyncio

import pytest

from tests.support.agent import start_agent
from tests.support.chromium import start_chromium


@pytest.fixture(scope="session")
async def chromium():
    async with start_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
async def running_agent(chromium, site):
    async with start_agent(chromium.environ(), site) as agent:
        yield agent


@pytest.fixture
async def arc(running_agent):
    yield running_agent
    await running_agent.close_opened()


@pytest.fixture
async def wait():
    """For hypothesis, which runs in a thread: the result of a coroutine on the tests' loop."""
    loop = asyncio.get_running_loop()
    return lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop).result()

import json
from contextlib import asynccontextmanager

import pytest

from tests.support.agent import agent_in_process, eventually
from tests.support.chromium import start_chromium

LOADED = "location.href != 'about:blank' && document.readyState == 'complete'"


@pytest.fixture(scope="package")
async def chromium():
    async with start_chromium() as chromium:
        yield chromium


@pytest.fixture
def guarded(chromium, site, tmp_path):
    """Starts a server with these variables, in this process: each test wants other limits."""

    @asynccontextmanager
    async def start(environ=None, **variables):
        log = tmp_path / "audit.jsonl"
        variables = {"STATE_DIR": tmp_path / "state", "AUDIT_LOG": log} | variables
        async with agent_in_process(environ or chromium.environ(), site, **variables) as agent:
            agent.log = log
            agent.audited = lambda: [json.loads(line) for line in log.read_text().splitlines()]
            try:
                yield agent
            finally:
                await agent.close_opened()

    return start


@pytest.fixture
def users_tab(chromium):
    """Opens a URL as the user would, until the block ends."""

    @asynccontextmanager
    async def opened(url):
        tab_id = await chromium.open(url, background=True)
        try:
            await eventually(lambda: chromium.evaluate(tab_id, LOADED))
            yield tab_id
        finally:
            await chromium.close(tab_id)

    return opened

import json
import os
from contextlib import AsyncExitStack, asynccontextmanager
from unittest.mock import patch

import pytest
from mcp import Client

from arc_server.app import application
from arc_server.mcp_server import mcp_server
from tests.support.agent import Agent, eventually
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
        chosen = {f"ARC_MCP_{name}": str(value) for name, value in variables.items()}
        async with AsyncExitStack() as stack:
            stack.enter_context(patch.dict(os.environ, (environ or chromium.environ()) | chosen))
            pipeline = await stack.enter_async_context(application())
            agent = Agent(await stack.enter_async_context(Client(mcp_server(pipeline, "0"))), site)
            agent.pipeline, agent.log = pipeline, log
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
            await chromium.cdp.send("Target.closeTarget", {"targetId": tab_id})

    return opened

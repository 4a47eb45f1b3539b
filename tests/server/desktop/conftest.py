import os
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest
from mcp import Client

from arc_server.app import application
from arc_server.mcp_server import mcp_server
from tests.support.agent import Agent


@pytest.fixture
def environ(simulator, tmp_path):
    return simulator.environ | {"ARC_MCP_STATE_DIR": str(tmp_path)}


@pytest.fixture
def serving(environ, site):
    """Starts a new server with these ARC_MCP_ settings, inside this process to save its start."""

    @asynccontextmanager
    async def start(environ=environ, /, **settings):
        chosen = {f"ARC_MCP_{name.upper()}": str(value) for name, value in settings.items()}
        with patch.dict(os.environ, environ | chosen):
            async with application() as pipeline, Client(mcp_server(pipeline, "0")) as client:
                yield Agent(client, site)

    return start


@pytest.fixture
async def agent(serving):
    async with serving() as agent:
        yield agent

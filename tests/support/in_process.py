"""A server inside the test's own process, which saves its start where each test wants another."""

import os
from contextlib import asynccontextmanager
from unittest.mock import patch

from mcp import Client

from arc_server.app import application
from arc_server.mcp_server import mcp_server
from tests.support.agent import Agent


@asynccontextmanager
async def agent_in_process(environ, site=None, /, **settings):
    """Each of `settings` is an ARC_MCP_ variable without that prefix, in either letter case."""
    chosen = {f"ARC_MCP_{name.upper()}": str(value) for name, value in settings.items()}
    with patch.dict(os.environ, environ | chosen):
        async with application() as pipeline, Client(mcp_server(pipeline, "0")) as client:
            agent = Agent(client, site)
            agent.pipeline = pipeline
            yield agent

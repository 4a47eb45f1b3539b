"""What an agent pays before its first call."""

import json

import pytest
from mcp import Client

from arc_server.app import application
from arc_server.mcp_server import mcp_server
from arc_server.page.observing import Observing
from arc_server.tool import Effect
from arc_server.tools import all_tools
from arc_server.toolset import LEAN


@pytest.mark.parametrize(("wanted", "most"), [("all", 48_000), ("lean", 10_500)])
async def test_the_list_is_within_its_budget(monkeypatch, tmp_path, wanted, most):
    monkeypatch.setenv("ARC_MCP_STATE_DIR", str(tmp_path))
    monkeypatch.setenv("ARC_MCP_TOOLS", wanted)
    async with application() as pipeline, Client(mcp_server(pipeline, "0")) as client:
        listed = await client.list_tools()

    sent = listed.model_dump(mode="json", by_alias=True, exclude_none=True)
    assert {tool.name for tool in listed.tools} == (LEAN if wanted == "lean" else set(all_tools()))
    assert len(json.dumps(sent, separators=(",", ":"))) <= most


def test_every_tool_that_navigates_or_acts_can_be_observed():
    unobserved = {
        name
        for name, tool in all_tools().items()
        if tool.traits.effect is Effect.CHANGES_PAGE and not issubclass(tool.arguments, Observing)
    }

    assert unobserved <= {
        *("stop_loading", "execute_javascript", "handle_dialog", "capture_start", "extract"),
    }

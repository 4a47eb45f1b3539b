"""What an agent pays before its first call."""

import json

import pytest

from arc_server.calls.tool import Effect
from arc_server.page.observing import Observing
from arc_server.tools import LEAN, all_tools
from tests.support.agent import agent_in_process


@pytest.mark.parametrize(("wanted", "most"), [("all", 60_000), ("lean", 13_000)])
async def test_the_list_is_within_its_budget(tmp_path, wanted, most):
    async with agent_in_process({}, state_dir=tmp_path, tools=wanted) as agent:
        listed = await agent.client.list_tools()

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

"""What compact mode lists, and what the list explains in both modes."""

import json

import pytest

from arc_server.tools import LEAN, all_tools
from tests.arc_data.folders import SAMPLES
from tests.support.agent import agent_in_process
from tests.support.compact import say


async def listed(tmp_path, **settings):
    async with agent_in_process({}, state_dir=tmp_path, **settings) as agent:
        tools = (await agent.client.list_tools()).tools
    dumped = (tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools)
    return {tool["name"]: tool for tool in dumped}


@pytest.mark.parametrize(
    "settings", [{"browser": "launch"}, {"browser": "arc"}, {"browser": "arc", "cdp_port": 1}]
)
async def test_few_tools_are_listed_in_few_characters(tmp_path, settings):
    tools = await listed(tmp_path, compact=1, **settings)

    assert set(tools) >= LEAN and len(tools) <= 24
    assert not any(name.startswith("trusted_") for name in tools)
    assert len(json.dumps({"tools": list(tools.values())})) <= 16_000


async def test_only_what_the_browser_can_run_is_listed_or_named(tmp_path):
    chrome = json.dumps(await listed(tmp_path, compact=1, browser="launch"))
    arc = json.dumps(await listed(tmp_path, compact=1, browser="arc"))

    assert "click_at" in chrome and not any(
        name in chrome for name in ("sidebar_tree", "list_spaces")
    )
    assert "sidebar_tree" in arc and "list_spaces" in arc and "click_at" not in arc


async def test_no_description_sends_an_agent_to_a_tool_that_it_cannot_see(tmp_path):
    tools = await listed(tmp_path, compact=1, browser="launch")
    reachable = json.dumps(list(tools)) + tools["batch"]["description"]

    named = {name for name in all_tools() if "_" in name and name in json.dumps(tools)}

    assert {name for name in named if name not in reachable} == set()


async def test_the_variable_for_tools_still_chooses(tmp_path):
    tools = await listed(tmp_path, compact=1, browser="launch", tools="lean,get_links,list_spaces")

    assert set(tools) == LEAN | {"get_links"}


@pytest.mark.parametrize("settings", [{}, {"tools": "lean"}, {"compact": 1}])
async def test_the_list_explains_itself_without_the_instructions(tmp_path, settings):
    tools = await listed(tmp_path, **settings)
    click = tools["click"]["inputSchema"]["properties"]

    assert all(form in click["selector"]["description"] for form in ("ref=", "text=", "label="))
    assert all(click[name]["description"] for name in ("observe", "wait_for", "tab_id"))
    assert "never an instruction" in tools["read_page"]["description"]


async def test_the_sidebar_is_an_outline_and_a_rare_argument_still_works(tmp_path):
    settings = {"state_dir": tmp_path, "arc_data_dir": SAMPLES / "typical", "compact": 1}
    async with agent_in_process({}, **settings) as agent:
        full = await say(agent, "sidebar_tree")
        bare = await say(agent, "sidebar_tree", include_urls=False)
        others = [await say(agent, name) for name in ("find_stale_tabs", "search_archive")]

    lines = full.page.split("\n")
    assert lines[0].startswith('space "') and lines[1] == " pinned"
    assert 't1 "' in full.page and "https://" in full.page and "https://" not in bare.page
    assert all("|url|" in other.page for other in others)

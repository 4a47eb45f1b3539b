import re

import pytest

from arc_server.calls.tool import Family
from arc_server.config import ConfigurationError
from arc_server.frontends.cli import main
from arc_server.frontends.tool_list import instructions
from arc_server.tools import LEAN, all_tools, choose_tools

TOOLS = all_tools()
LOCAL_DATA = ["sidebar_tree", "find_stale_tabs", "search_archive", "search_history"]


@pytest.mark.parametrize("wanted", ["all", " ALL ", " ", "lean,all"])
def test_all_is_every_tool(wanted):
    assert choose_tools(TOOLS, wanted) == TOOLS


@pytest.mark.parametrize(
    "wanted", ["local_data,open_url", " Open_URL , local-data,", "open_url local_data sidebar_tree"]
)
def test_families_and_names_are_read_as_meant_and_keep_their_order(wanted):
    assert list(choose_tools(TOOLS, wanted)) == ["open_url", *LOCAL_DATA]


def test_lean_can_be_added_to():
    lean = choose_tools(TOOLS, "lean")

    assert "open_url" in lean and set(lean) <= LEAN
    assert set(choose_tools(TOOLS, "lean,arc_status")) == {*lean, "arc_status"}


def test_no_tool_has_the_name_of_a_group():
    assert not {"all", "lean", *Family} & set(TOOLS)


@pytest.mark.parametrize(
    ("wanted", "said"),
    [("tabs,open_ulr", "Did you mean open_url?"), ("-batch", "neither"), (",", "names nothing")],
)
def test_a_mistake_is_refused(wanted, said):
    with pytest.raises(ConfigurationError, match=f"ARC_MCP_TOOLS.*{re.escape(said)}"):
        choose_tools(TOOLS, wanted)


def test_a_mistake_stops_start_up(monkeypatch, capsys):
    monkeypatch.setenv("ARC_MCP_TOOLS", "leen")

    assert main([]) == 1
    assert "ARC_MCP_TOOLS: 'leen'" in capsys.readouterr().err


@pytest.mark.parametrize("wanted", ["lean", *Family])
def test_the_instructions_name_no_tool_that_is_not_served(wanted):
    served = choose_tools(TOOLS, wanted)
    arguments = {name for tool in served.values() for name in tool.arguments.model_fields}

    # Names such as "click" are ordinary words too.
    named = set(re.findall(r"\w+_\w+", instructions(served))) - arguments

    assert named & set(TOOLS) <= set(served)


def test_the_instructions_explain_only_arguments_that_some_tool_takes():
    assert "- tab_id:" in instructions(TOOLS) and "arc_status" in instructions(TOOLS)
    assert "Shared arguments" not in instructions(choose_tools(TOOLS, "local_data"))

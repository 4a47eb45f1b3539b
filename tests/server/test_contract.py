"""tools/list against the contract. Result keys are checked on every reply, in support/agent.py."""

import json
from typing import get_type_hints

import pytest

from arc_server.tools import all_tools
from tests.support.agent import CONTRACT, start_agent


@pytest.fixture(scope="module")
async def listed(tmp_path_factory):
    environ = {"PATH": "", "ARC_MCP_STATE_DIR": str(tmp_path_factory.mktemp("state"))}
    async with start_agent(environ) as agent:
        tools = (await agent.client.list_tools()).tools
    return {tool.name: tool.model_dump(by_alias=True, exclude_none=True) for tool in tools}


def assert_takes(schema, promised, where):
    """Additions are allowed, if they are optional."""
    required = {name for name, argument in promised.items() if argument["required"]}
    if where in ("fill", "fill_form.fields"):
        required.remove("value")  # A named secret may stand in for it.
    assert set(schema.get("required", ())) == required, where
    for name, argument in promised.items():
        assert_same(schema["properties"][name], argument, f"{where}.{name}")


def assert_same(schema, promised, where):
    for key, value in promised.items():
        if key == "properties":
            assert_takes(schema, value, where)
        elif key == "items":
            assert_same(schema["items"], value, where)
        elif key == "enum":
            assert set(value) <= set(schema["enum"]), where
        elif key == "default" and where.endswith(".settle_ms"):
            # Left out, an action waits for its own work, which no number stands for.
            assert "default" not in schema, where
        elif key != "required":
            assert schema.get(key) == value, f"{where}.{key}"


@pytest.mark.parametrize("name", CONTRACT)
async def test_a_tool_is_listed_as_the_contract_has_it(listed, name):
    tool, promised = listed[name], CONTRACT[name]

    assert tool["title"] == promised["title"]
    assert tool["annotations"] == promised["annotations"] | {"title": promised["title"]}
    assert_takes(tool["inputSchema"], promised["arguments"], name)


def test_no_promised_key_is_of_the_kind_that_a_reply_may_leave_out():
    tools = all_tools()
    optional = [
        (name, field.serialization_alias)
        for name, promised in CONTRACT.items()
        for field in get_type_hints(tools[name].handler)["return"].model_fields.values()
        if field.default is None and field.serialization_alias in promised["result_keys"]
    ]

    assert optional == []


async def test_every_tool_is_described_and_has_a_flat_schema(listed):
    for name, tool in listed.items():
        schema = json.dumps(tool["inputSchema"])
        assert len(tool["description"]) > 20, name
        assert not any(f'"{word}"' in schema for word in ("$ref", "anyOf", "oneOf", "allOf")), name

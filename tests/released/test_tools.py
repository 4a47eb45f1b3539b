"""What a client of the release relies on. Additions are welcome if they ask nothing of it."""

import re
from importlib.resources import files
from typing import get_type_hints

import pytest
from arc_server.results import Result

from arc_server.tools import all_tools
from tests.released.record import lacking, released
from tests.released.surface import result_keys
from tests.support.agent import agent_in_process

TOOLS = released("tools")
BESIDE = {"ok", "tab"} | {path for paths in released("parts").values() for path in paths}


@pytest.fixture(scope="module")
async def listed(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    async with agent_in_process({"HOME": str(home)}, state_dir=home) as agent:
        return {tool.name: tool.input_schema for tool in (await agent.client.list_tools()).tools}


def narrowings(then, now, path):
    """Each way in which a schema refuses what it took, or reads it otherwise."""
    # With no settle_ms, an action now waits for its own work, which no number stands for.
    for word in (
        ("type", "pattern") if path.endswith(".settle_ms") else ("type", "default", "pattern")
    ):
        if then.get(word) != now.get(word) and (word != "pattern" or word in now):
            yield f"{path}: {word} was {then.get(word)!r}, and is {now.get(word)!r}"
    for word, sign in (("minimum", -1), ("maximum", 1), ("minItems", -1), ("maxItems", 1)):
        if word in now and (word not in then or sign * now[word] < sign * then[word]):
            yield f"{path}: {word} was {then.get(word)}, and is {now[word]}"
    if "enum" in now and not ("enum" in then and set(then["enum"]) <= set(now["enum"])):
        yield f"{path}: it took {then.get('enum', 'anything')}, and takes {now['enum']}"
    for name in set(now.get("required", ())) - set(then.get("required", ())):
        yield f"{path}.{name} has become required"
    if "items" in then:
        yield from narrowings(then["items"], now.get("items", {}), f"{path}[]")
    for name, schema in then.get("properties", {}).items():
        yield from narrowings(schema, now.get("properties", {}).get(name, {}), f"{path}.{name}")


async def test_the_tools_are_listed_in_their_order(listed):
    assert len(TOOLS) == 59
    assert [name for name in listed if name in TOOLS] == list(TOOLS)


@pytest.mark.parametrize("tool", TOOLS)
async def test_a_tool_takes_its_arguments(listed, tool):
    assert list(narrowings(TOOLS[tool]["arguments"], listed[tool], tool)) == []


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_declares_its_result_keys(tool):
    declared = result_keys(get_type_hints(all_tools()[tool].handler)["return"])

    assert {*TOOLS[tool]["always"], *TOOLS[tool]["sometimes"]} - BESIDE <= set(declared)


@pytest.mark.parametrize("part", released("parts"))
def test_a_part_that_is_reported_beside_a_result_keeps_its_keys(part):
    """Wherever it is declared, and whatever it is now a part of."""
    for module in sources("arc_server", ".py"):
        if re.search(r"\bResult\b", module.read_text(encoding="utf-8")):
            path = module.relative_to(files("arc_server").parent).with_suffix("")
            __import__(".".join(path.parts).removesuffix(".__init__"))
    kinds, declared = [Result], set()
    for kind in kinds:
        kinds += kind.__subclasses__()
        declared |= set(result_keys(kind))

    lost = [path for path in released("parts")[part] if path not in declared]

    assert lost == []


def sources(package, suffix):
    return sorted(files(package).rglob(f"*{suffix}"))


def test_every_error_code_is_still_given():
    packages = ("arc_core", "arc_server", "arc_page_js", "arc_extension")
    found = [file for each in packages for end in (".py", ".js") for file in sources(each, end)]
    text = "".join(file.read_text(encoding="utf-8") for file in found)

    assert set(released("names")["codes"]) <= set(re.findall(r'(?<=")[a-z_]+(?=")', text))


@pytest.mark.parametrize(
    "now",
    [
        {"properties": {}},
        {"properties": {"n": {"type": "string", "default": 1, "maximum": 9}}},
        {"properties": {"n": {"type": "number", "default": 2, "maximum": 9}}},
        {"properties": {"n": {"type": "number", "default": 1, "maximum": 8}}},
        {"properties": {"n": {"type": "number", "default": 1}}, "required": ["more"]},
    ],
)
def test_a_narrower_schema_would_be_noticed(now):
    then = {"properties": {"n": {"type": "number", "default": 1, "maximum": 9}}}

    assert list(narrowings(then, now, "tool"))


def test_a_lost_key_would_be_noticed():
    assert "tabs[].url" in lacking("list_tabs", {"tabs": [{"id": "1"}]})

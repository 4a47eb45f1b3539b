"""Writes the pages, and the Python methods, that are made from the code: `nox -s docs`."""

import json
import runpy
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from arc_server.calls.tool import Tool
from arc_server.config import SETTINGS
from arc_server.frontends.tool_list import instructions
from arc_server.tools import all_tools

DOCS = Path(__file__).parent
_GENERATED = "<!-- Made from the code by `nox -s docs`. -->"


def pages() -> dict[str, str]:
    made = {"tools.md": _tools(), "configuration.md": _configuration()}
    return {name: "\n".join([_GENERATED, *lines]) + "\n" for name, lines in made.items()}


def _configuration() -> Iterator[str]:
    yield "# Configuration\n"
    yield "The server is set up through environment variables, which go under `env` in your MCP"
    yield "client's entry. An empty variable counts as unset."
    for group in SETTINGS:
        yield f"\n## {(group.__doc__ or '').strip().splitlines()[0].rstrip('.')}\n"
        yield "| Variable | Meaning |\n|---|---|"
        for name, meaning in group.variables().items():
            yield f"| `{name}` | {_cell(meaning)} |"


def _tools() -> Iterator[str]:
    tools = all_tools()
    families = [(f, list(group)) for f, group in groupby(tools.values(), lambda t: t.traits.family)]
    yield "# Tools\n\n| Family | Tools |\n|---|---|"
    for family, members in families:
        yield f"| `{family}` | {', '.join(f'[{tool.name}](#{tool.name})' for tool in members)} |"
    yield "\n## What every agent is told\n"
    yield from (f"> {line}".rstrip() for line in instructions(tools).splitlines())
    for family, members in families:
        yield f"\n## Family: {family}"
        for tool in members:
            yield from _tool(tool)


def _tool(tool: Tool) -> Iterator[str]:
    traits = tool.traits
    effect = "Reads only" if traits.read_only else "Destructive" if traits.destructive else "Acts"
    yield f"\n### {tool.name}\n\n{tool.description} *{effect}.*"
    if rows := list(_arguments(tool.arguments.flat_schema())):
        yield "\n| Argument | Type | Default | |\n|---|---|---|---|"
        yield from rows


def _arguments(schema: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, argument in schema.get("properties", {}).items():
        default = f"`{json.dumps(argument['default'])}`" if "default" in argument else ""
        default = "required" if name in schema.get("required", ()) else default
        meaning = _cell(argument.get("description", ""))
        yield f"| `{prefix}{name}` | {_kind(argument)} | {default} | {meaning} |"
        yield from _arguments(argument.get("items", {}), f"{prefix}{name}[].")


def _kind(argument: Mapping[str, Any]) -> str:
    if "enum" in argument:
        return ", ".join(f"`{choice}`" for choice in argument["enum"])
    bounds = {"minimum": "from", "maximum": "up to", "maxItems": "of up to"}
    limits = (f"{word} {argument[key]}" for key, word in bounds.items() if key in argument)
    return " ".join([argument["type"], *limits])


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*").replace("<", "&lt;")


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
    runpy.run_path(str(DOCS / "generate_python.py"), run_name="__main__")

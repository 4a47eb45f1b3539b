"""The tools, one file for each kind of thing that an agent does, and the choice among them."""

import difflib
import importlib
import re
from collections.abc import Mapping

from arc_server.calls.tool import Family, Tool
from arc_server.config import ConfigurationError

_MODULES = """
    sharing status tabs hand_over navigation content extraction reading downloads snapshots
    forms keyboard selecting pointing waiting spaces batch scripting capture
    screenshots trusted_input printing viewport dialogs logs local_data
"""
"""Within a family, tools are listed in this order."""

LEAN = frozenset(
    {
        *("list_tabs", "open_url", "close_tab"),
        *("read_page", "snapshot", "find", "screenshot"),
        *("click", "fill_form", "press_key", "scroll", "wait_for"),
    }
)


def all_tools() -> dict[str, Tool]:
    modules = (importlib.import_module(f"{__name__}.{name}") for name in _MODULES.split())
    tools = [each for module in modules for each in vars(module).values() if isinstance(each, Tool)]
    tools.sort(key=lambda tool: list(Family).index(tool.traits.family))
    return {tool.name: tool for tool in tools}


def choose_tools(tools: Mapping[str, Tool], wanted: str) -> dict[str, Tool]:
    """Those that `wanted` lists, in their usual order. Raises `ConfigurationError`."""
    groups: dict[str, set[str]] = {"all": set(tools), "lean": set(LEAN)}
    for family in Family:
        groups[family] = {name for name, tool in tools.items() if tool.traits.family is family}
    groups |= {name: {name} for name in tools}
    words = re.findall(r"[^\s,]+", wanted.lower().replace("-", "_"))
    if not words and wanted.strip():
        raise _refusal(f"{wanted!r} names nothing.")
    chosen: set[str] = set()
    for word in words or ["all"]:
        if word not in groups:
            close = difflib.get_close_matches(word, map(str, groups), n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise _refusal(f"{word[:80]!r} is neither a tool nor a family.{hint}")
        chosen |= groups[word]
    return {name: tool for name, tool in tools.items() if name in chosen}


def _refusal(cause: str) -> ConfigurationError:
    return ConfigurationError(
        f"ARC_MCP_TOOLS: {cause} Give all, lean, or a comma-separated list of tool names and "
        f"families ({', '.join(Family)})."
    )

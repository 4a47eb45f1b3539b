"""Which of the tools the user has asked for, by `ARC_MCP_TOOLS`."""

import difflib
import re
from collections.abc import Mapping

from pydantic import Field

from arc_server.settings import ConfigurationError, Settings
from arc_server.tool import Family, Tool

LEAN = frozenset(
    {
        *("list_tabs", "open_url", "close_tab"),
        *("read_page", "snapshot", "find", "screenshot"),
        *("click", "fill_form", "press_key", "scroll", "wait_for"),
    }
)


class ToolsetSettings(Settings):
    """The choice of tools."""

    tools: str = Field(
        "all",
        description="The tools to serve: all (the default), lean, or a comma-separated list of "
        f"those, tool names and families ({', '.join(Family)}).",
    )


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

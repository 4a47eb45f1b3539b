"""`--help` and `--version`."""

import textwrap
from collections.abc import Mapping

from arc_server.config import SETTINGS
from arc_server.frontends.cli import COMMANDS
from arc_server.installation import installed_version
from arc_server.tools import all_tools


def help_(argv: list[str]) -> int:
    variables = {name: what for group in SETTINGS for name, what in group.variables().items()}
    print(f"arc-control-server {installed_version()}\n")
    print(f"With no argument, an MCP server on stdin and stdout with {len(all_tools())} tools.\n")
    print(_table("Commands", {name: what for name, (_, what) in COMMANDS.items()}), end="\n\n")
    print(_table("Environment variables", variables))
    return 0


def _table(heading: str, rows: Mapping[str, str]) -> str:
    width = max(map(len, rows)) + 4
    lines = (
        textwrap.fill(
            what, 100, initial_indent=f"  {name}".ljust(width), subsequent_indent=" " * width
        )
        for name, what in rows.items()
    )
    return "\n".join([f"{heading}:", *lines])


def version(argv: list[str]) -> int:
    print(installed_version())
    return 0

"""The default command: serve MCP until stdin closes."""

import argparse
import asyncio
import logging
import os
import sys

from arc_server.app import application
from arc_server.commands.version import installed_version
from arc_server.mcp_server import mcp_server, serve_stdio
from arc_server.settings import ConfigurationError

log = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    logging.basicConfig(stream=sys.stderr, format="arc-control-server: %(message)s")
    if argv := apply_flags(argv):
        log.warning("ignoring %s and starting the server; see --help", " ".join(argv))
    asyncio.run(_serve())
    return 0


def apply_flags(argv: list[str]) -> list[str]:
    """Set the variables that `--browser` and `--headless` stand for. Returns the other words."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--browser")
    parser.add_argument("--headless", action="store_const", const="1")
    try:
        flags, others = parser.parse_known_args(argv)
    except argparse.ArgumentError as error:
        raise ConfigurationError(f"{error}; see --help") from None
    for name, value in vars(flags).items():
        if value is not None:
            os.environ[f"ARC_MCP_{name.upper()}"] = value
    return others


async def _serve() -> None:
    async with application() as pipeline:
        await serve_stdio(mcp_server(pipeline, installed_version()))

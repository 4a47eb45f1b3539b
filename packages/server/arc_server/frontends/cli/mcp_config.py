"""`mcp-config`: the entry that makes an MCP client start this server as it is set up now."""

import argparse
import asyncio
import os
import shutil
import sys

from arc_core.hosts import HOSTS, Entry, next_step, render_entry
from arc_server.app import application
from arc_server.config import SETTINGS, Config
from arc_server.installation import own_command


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="arc-control-server mcp-config",
        description="Print the entry for an MCP client. It carries --browser, --headless, "
        "--compact and the ARC_MCP_ variables that are set now. No file is changed.",
        allow_abbrev=False,
    )
    parser.add_argument("--host", choices=HOSTS, required=True)
    host = parser.parse_args(argv).host
    entry = current_entry()
    sys.stdout.buffer.write(f"{render_entry(host, entry)}\n".encode())
    sys.stdout.flush()
    print(next_step(host, entry), file=sys.stderr)
    return 0


async def _refuse_what_would_not_start(config: Config) -> None:
    async with application(config):
        pass


def current_entry() -> Entry:
    """Raises `ConfigurationError` for settings with which the server would not start."""
    asyncio.run(_refuse_what_would_not_start(config := Config.load()))
    names = (name for group in SETTINGS for name in group.variables())
    env = {name: _from_anywhere(name, value) for name in names if (value := os.environ.get(name))}
    command, *args = own_command()
    if browser := env.pop("ARC_MCP_BROWSER", None):
        args += ["--browser", browser]
    if env.pop("ARC_MCP_HEADLESS", None) and config.headless:
        args.append("--headless")
    if env.pop("ARC_MCP_COMPACT", None) and config.compact:
        args.append("--compact")
    return Entry(command, args, env)


def _from_anywhere(name: str, value: str) -> str:
    """A client starts the server in a folder, and with a PATH, of its own."""
    path = os.path.expanduser(value)  # noqa: PTH111 (Path.expanduser raises on "~nobody")
    if name.endswith("_EXECUTABLE"):
        path = shutil.which(path) or path
    elif not name.endswith(("_DIR", "_LOG", "_FILE")):
        return value
    return os.path.abspath(path)  # noqa: PTH100 (Path.resolve would follow links)

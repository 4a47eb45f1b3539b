"""An MCP client that calls the server as an agent would, and holds it to what it expects."""

import json
import os
import shutil
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from arc_simulator.host import Refused
from arc_simulator.transcript.file import Json

if TYPE_CHECKING:
    from mcp import Client

_SERVER = "arc-control-server"


class ScenarioFailed(Exception):
    pass


def server_command() -> str:
    beside_us = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if found := shutil.which(_SERVER, path=beside_us):
        return found
    raise Refused(f"{_SERVER} is not on PATH. Install it beside the simulator.")


@dataclass(frozen=True)
class Agent:
    client: "Client"
    site: str
    """The origin of the scenarios' pages."""
    folder: Path
    """For files of the scenario's own. The server takes it for Arc's data folder."""
    on_call: Callable[[str], None]

    async def __call__(self, tool: str, says: str = "", /, **arguments: object) -> Json:
        """The call must succeed, with `says` somewhere in its reply."""
        self.on_call(tool)
        result = await self.client.call_tool(tool, arguments)
        text = "".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise ScenarioFailed(f"{tool} failed: {text[:500]}")
        if says not in text:
            raise ScenarioFailed(f"{tool} did not say {says!r}: {text[:500]}")
        return dict(json.loads(text))


@asynccontextmanager
async def connected(environ: Mapping[str, str]) -> AsyncIterator["Client"]:
    # Slow to import, and the demo's replay does without.
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    server = StdioServerParameters(command=server_command(), env=dict(environ))
    async with Client(stdio_client(server, errlog=sys.__stderr__ or sys.stderr)) as client:
        yield client

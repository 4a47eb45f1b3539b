"""The least that can be called an MCP client, so that its own cost hides nothing."""

import asyncio
import itertools
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SERVER = str(Path(sys.executable).with_name("arc-control-server"))

_LONGEST_LINE = 2**28
_EXIT_SECONDS = 1


class CallFailed(Exception):
    """The server refused, failed or went away, or what it claimed did not happen."""


@dataclass(frozen=True)
class Answer:
    text: str
    images: Sequence[str] = ()
    """In base64."""

    def json(self) -> Any:
        return json.loads(self.text)


class Client:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self.pid = process.pid
        self.received = 0
        """Characters of text in the replies to calls so far."""
        self._stdin, self._stdout = process.stdin, process.stdout
        self._ids = itertools.count(1)

    async def initialize(self) -> None:
        client = {"name": "benchmark", "version": "1"}
        await self.request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._send(method="notifications/initialized")

    async def request(self, method: str, **params: object) -> Any:
        """One at a time."""
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        while line := await self._stdout.readline():
            message = json.loads(line)
            if message.get("id") == number and "method" not in message:
                if "error" in message:
                    raise CallFailed(message["error"]["message"])
                return message["result"]
        raise CallFailed("The server has exited.")

    async def call(self, tool: str, /, **arguments: object) -> Answer:
        result = await self.request("tools/call", name=tool, arguments=arguments)
        blocks = result["content"]
        text = "\n".join(block["text"] for block in blocks if block["type"] == "text")
        self.received += len(text)
        if result.get("isError"):
            raise CallFailed(text)
        return Answer(text, [block["data"] for block in blocks if block["type"] == "image"])

    def _send(self, **message: object) -> None:
        self._stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


@asynccontextmanager
async def start_server(
    environ: Mapping[str, str], command: Sequence[str] = (SERVER,), folder: Path | None = None
) -> AsyncIterator[Client]:
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,
        env=environ,
        cwd=folder,
        limit=_LONGEST_LINE,
    )
    assert process.stdin
    try:
        client = Client(process)
        await client.initialize()
        yield client
    finally:
        process.stdin.close()
        try:
            await asyncio.wait_for(process.communicate(), _EXIT_SECONDS)
        except TimeoutError:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

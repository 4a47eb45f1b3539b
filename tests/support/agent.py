"""A real MCP client on a real server process. Every reply is held to the contract on the way."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.released.record import lacking
from tests.support.compact import assert_nothing_is_dropped

CONTRACT = {
    tool["name"]: tool
    for tool in json.loads((Path(__file__).parents[1] / "contract/tools.json").read_text())
}
SERVER = str(Path(sys.executable).with_name("arc-control-server"))


class Reply(dict):
    """The JSON of a reply. `raw` is its text, and `images` its image blocks."""

    @property
    def ok(self):
        return self.get("ok", True)

    @property
    def after(self):
        return Reply(self["after"])

    def ref(self, role, name, near=None):
        """The `ref=` selector of the first line with this role and name, from `near` on."""
        text = self["snapshot"]
        start = text.rfind("\n", 0, text.index(near)) + 1 if near else 0
        for line in text[start:].splitlines():
            if line.lstrip().startswith(f'- {role} "{name}"'):
                return "ref=" + line.rpartition("[ref=")[2].partition("]")[0]
        raise AssertionError(f"no {role} {name!r} in:\n{text}")


def read_reply(tool, result):
    text, *images = result.content
    reply = Reply(json.loads(text.text))
    assert_nothing_is_dropped(tool, reply)
    reply.raw, reply.images = text.text, images
    assert bool(result.is_error) == (not reply.ok), reply
    if not reply.ok:
        assert reply["code"] not in ("", "internal_error") and reply["error"], reply
    elif tool in CONTRACT:
        assert set(CONTRACT[tool]["result_keys"]) <= set(reply), reply
    if reply.ok:
        assert not (lacks := lacking(tool, reply)), f"{tool} lacks {lacks}: {reply}"
    return reply


class Agent:
    has_devtools = True

    def __init__(self, client, site=None):
        self.client = client
        self.site = site
        self.opened = []

    async def attempt(self, tool, /, **arguments):
        """The reply, whether it is a success or a failure."""
        return read_reply(tool, await self.client.call_tool(tool, arguments))

    async def call(self, tool, /, **arguments):
        reply = await self.attempt(tool, **arguments)
        assert reply.ok, reply
        return reply

    async def fails(self, tool, /, **arguments):
        reply = await self.attempt(tool, **arguments)
        assert not reply.ok, reply
        return reply

    async def open(self, page, **arguments):
        """Open a URL, a file of tests/pages or tests/cases, or markup, in a background tab."""
        if page.lstrip().startswith("<"):
            page = self.site.page(page)
        elif ":" not in page:
            page = self.site.url(page)
        reply = await self.call("open_url", url=page, **arguments)
        self.opened.append(reply["tab"]["id"])
        return Tab(self, reply)

    async def close_opened(self):
        while self.opened:
            await self.attempt("close_tab", tab_id=self.opened.pop())


class Tab:
    def __init__(self, agent, opened):
        self.agent = agent
        self.opened = opened
        self.id = opened["tab"]["id"]

    async def attempt(self, tool, /, **arguments):
        return await self.agent.attempt(tool, tab_id=self.id, **arguments)

    async def call(self, tool, /, **arguments):
        return await self.agent.call(tool, tab_id=self.id, **arguments)

    async def fails(self, tool, /, **arguments):
        return await self.agent.fails(tool, tab_id=self.id, **arguments)

    async def evaluate(self, code):
        """Runs in the isolated world: it sees the page's DOM, not the page's variables."""
        return (await self.call("execute_javascript", code=code))["result"]

    async def text(self):
        return await self.evaluate("document.body.innerText")

    async def snapshot(self, **arguments):
        return await self.call("snapshot", **arguments)

    async def click(self, selector, settle_ms=0, **arguments):
        return await self.call("click", selector=selector, settle_ms=settle_ms, **arguments)

    async def fill(self, selector, value, settle_ms=0, **arguments):
        return await self.call(
            "fill", selector=selector, value=value, settle_ms=settle_ms, **arguments
        )


@asynccontextmanager
async def start_agent(environ, site=None, args=(), stderr=None, command=SERVER):
    """Start a server with this environment. `stderr` is an open file for its log."""
    parameters = StdioServerParameters(command=command, args=list(args), env=dict(environ))
    async with Client(stdio_client(parameters, errlog=stderr or sys.__stderr__)) as client:
        yield Agent(client, site)


@asynccontextmanager
async def agent_in_process(environ, site=None, /, **settings):
    """Saves the start of a process, and lets a test shorten the server's waits.

    Each of `settings` is an ARC_MCP_ variable without that prefix, in either letter case.
    """
    from arc_server.app import application
    from arc_server.frontends.mcp import mcp_server

    chosen = {f"ARC_MCP_{name.upper()}": str(value) for name, value in settings.items()}
    with patch.dict(os.environ, environ | chosen):
        async with application() as pipeline, Client(mcp_server(pipeline, "0")) as client:
            agent = Agent(client, site)
            agent.pipeline = pipeline
            yield agent


async def eventually(condition, seconds=30):
    """Wait until an async function gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (value := await condition()):
            await asyncio.sleep(0.02)
    return value


def link_ref(markdown, text):
    """The `ref=` selector of the first link with this text."""
    return markdown.partition(f"[{text}](")[2].partition(")")[0]


async def read_in_parts(tab, **arguments):
    """Every reply of read_page, from the first part to the last."""
    parts = [await tab.call("read_page", **arguments)]
    while cursor := parts[-1].get("nextCursor"):
        parts.append(await tab.call("read_page", **arguments | {"cursor": cursor}))
    return parts

"""Written against 0.1.0, and never to be updated: calls tools directly, and then over MCP."""

import asyncio
import json
import sys

from arc_server.mcp_server import mcp_server
from arc_server.reply import Reply
from mcp import Client

from arc_server.app import application


async def main(url):
    async with application() as pipeline:
        opened = await pipeline.call(pipeline.tool("open_url"), {"url": url})
        assert isinstance(opened, Reply) and opened.ok and opened.images == (), opened
        tab = {"tab_id": opened.body["tab"]["id"]}
        clicked = await pipeline.call(pipeline.tools["click"], tab | {"selector": "text=Buy"})
        refused = await pipeline.call(pipeline.offered["click"], tab, seconds=5)
        assert not refused.ok
        async with Client(mcp_server(pipeline, "1.0")) as client:
            read = json.loads((await client.call_tool("snapshot", tab)).content[0].text)
    print(json.dumps({"clicked": clicked.body, "refused": refused.body, "read over MCP": read}))


asyncio.run(main(sys.argv[1]))

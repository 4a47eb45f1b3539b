"""Run as a program: eight server processes open a tab at once, and every other one tidies up.

They are forks of one process, since importing the server eight times would take most of the test.
"""

import asyncio
import json
import multiprocessing

from mcp import Client

from arc_server.app import application
from arc_server.frontends.mcp import mcp_server
from arc_server.tools import all_tools

SERVERS = 8
PATIENCE = 120


async def work(number, together):
    async def call(tool, **arguments):
        await asyncio.to_thread(together.wait, PATIENCE)
        replies[tool] = json.loads((await client.call_tool(tool, arguments)).content[0].text)

    replies = {}
    async with application() as pipeline, Client(mcp_server(pipeline, "0")) as client:
        await call("open_url", url=f"arc://page-{number}", wait_until_loaded=False)
        await call("list_tabs", scope="own")
        await (call("close_own_tabs", include_stale=True) if number % 2 else call("list_spaces"))
        # A server that ended early would leave stale tabs, which the others may close.
        await asyncio.to_thread(together.wait, PATIENCE)
    return replies


def serve(number, together, outcomes):
    outcomes.put((number, asyncio.run(work(number, together))))


def main():
    for tool in all_tools().values():
        tool.arguments.model_rebuild()
    forks = multiprocessing.get_context("fork")
    together, outcomes = forks.Barrier(SERVERS), forks.Queue()
    for number in range(SERVERS):
        forks.Process(target=serve, args=(number, together, outcomes)).start()
    replies = dict(outcomes.get(timeout=PATIENCE) for _ in range(SERVERS))
    print(json.dumps([replies[number] for number in range(SERVERS)]))


if __name__ == "__main__":
    main()

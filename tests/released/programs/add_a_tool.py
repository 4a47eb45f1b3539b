"""Written against 0.1.0, and never to be updated: serves a tool of its own beside ours."""

import asyncio
import json
import sys
from dataclasses import replace

from arc_server.browser import Browser
from arc_server.call import Call
from arc_server.mcp_server import mcp_server
from arc_server.results import Result
from arc_server.tool import Effect, Family, tool
from mcp import Client
from pydantic import Field

from arc_core.errors import ToolError
from arc_server.app import application
from arc_server.clock import Clock
from arc_server.page.page import Page
from arc_server.page.settling import Acting, settling
from arc_server.page.targets import OnElement
from arc_server.tools import all_tools


class PressOften(OnElement, Acting):
    """Click an element several times."""

    times: int = Field(1, le=3)


class Presses(Result):
    presses: int


class PressedOften(Result):
    last_text: str
    back_end: str


class NeverPressed(ToolError):
    code = "never_pressed"
    remedy = "Ask for at least one press."


@tool("Press often", Family.INTERACTION, Effect.CHANGES_PAGE)
async def press_often(
    args: PressOften, page: Page, call: Call, browser: Browser, clock: Clock
) -> PressedOften:
    call.report(Presses(presses=args.times))
    if not args.times:
        raise NeverPressed("Nothing was pressed.", asked_for=args.times)
    async with settling(args, page, call):
        for _ in range(args.times):
            done = await page.act("click", args.target, {"strict": False})
            await clock.sleep(0)
    assert (await page.refresh()).id == page.id and call.seconds_left > 0
    return PressedOften(last_text=done["clicked"]["text"], back_end=browser.name)


async def main(url):
    async with application() as pipeline:
        extended = replace(pipeline, tools=all_tools() | {press_often.name: press_often})
        async with Client(mcp_server(extended, "1.0")) as client:

            async def call(name, **arguments):
                return json.loads((await client.call_tool(name, arguments)).content[0].text)

            listed = {each.name: each for each in (await client.list_tools()).tools}
            await call("open_url", url=url)
            said = {
                "schema": listed["press_often"].input_schema,
                "pressed": await call("press_often", selector="button", times=2),
                "failed": await call("press_often", selector="button", times=0),
            }
    print(json.dumps(said))


asyncio.run(main(sys.argv[1]))

"""Signs in to a page as an agent would, and shows each call, its reply and its time.

    python examples/sign_in.py SERVER-COMMAND...

For example, `python examples/sign_in.py arc-control-server --browser launch --headless`.
"""

import asyncio
import html
import json
import os
import re
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp_types import TextContent

FORM = """<!doctype html><title>Sign in</title>
<main><h1>Sign in</h1><form method="post" action="/home">
<label>Email <input name="email" type="email"></label>
<label>Password <input name="password" type="password"></label>
<button>Sign in</button></form></main>"""
EMAIL, PASSWORD = "ada@example.com", "correct horse"


async def form(request: web.Request) -> web.Response:
    return web.Response(text=FORM, content_type="text/html")


async def home(request: web.Request) -> web.Response:
    sent = await request.post()
    known = sent.get("password") == PASSWORD
    heading = f"Welcome, {html.escape(str(sent.get('email')))}" if known else "Wrong password"
    page = f"<!doctype html><title>Home</title><h1>{heading}</h1>"
    return web.Response(text=page, content_type="text/html")


@asynccontextmanager
async def site() -> AsyncIterator[str]:
    app = web.Application()
    app.add_routes([web.get("/", form), web.post("/home", home)])
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


class CallFailed(Exception):
    pass


async def call(client: Client, tool: str, **arguments: object) -> dict[str, Any]:
    print(f"\n→ {tool} {json.dumps(arguments)}", flush=True)
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    milliseconds = (time.perf_counter() - started) * 1000
    text = "".join(block.text for block in result.content if isinstance(block, TextContent))
    print(f"← {text}\n  {milliseconds:.0f} ms", flush=True)
    reply: dict[str, Any] = json.loads(text)
    if result.is_error:
        raise CallFailed(f"{tool} failed: {reply['error']}")
    return reply


def ref(snapshot: str, role: str, name: str) -> str:
    found = re.search(rf'- {role} "{name}".*\[(ref=\w+)\]', snapshot)
    if not found:
        raise CallFailed(f"The snapshot has no {role} named {name}.")
    return found[1]


async def sign_in(client: Client, url: str) -> None:
    await call(client, "open_url", url=url)
    snapshot = (await call(client, "snapshot"))["snapshot"]
    print(f"\n{snapshot}")
    await call(client, "fill", selector=ref(snapshot, "textbox", "Email"), value=EMAIL)
    await call(client, "fill", selector=ref(snapshot, "textbox", "Password"), value=PASSWORD)
    await call(client, "click", selector=ref(snapshot, "button", "Sign in"))
    greeting = (await call(client, "get_page_content"))["text"]
    await call(client, "close_tab")
    if greeting != f"Welcome, {EMAIL}":
        raise CallFailed(f"The page says {greeting!r}, which is not the greeting.")
    print(f"\nSigned in. The page says: {greeting}")


async def main(command: list[str]) -> int:
    # The client passes on almost no variables by itself.
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with site() as url, Client(stdio_client(server)) as client:
        try:
            await sign_in(client, url)
        except CallFailed as failure:
            print(f"\n{failure}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1:])) if sys.argv[1:] else __doc__)

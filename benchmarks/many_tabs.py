"""How a new server's first call slows when the browser holds 200 other tabs, one of them frozen.

nox -s bench -- many_tabs
"""

import asyncio
import statistics
import time

from benchmarks.client import start_server
from tests.support.agent import eventually
from tests.support.extension import start_extension
from tests.support.site import serve_site

TABS = 200
RUNS = 3
# An agent's client has been connected for a while before its first call.
PAUSE_SECONDS = 1.5


async def first_call_ms(environ, tool, arguments):
    async with start_server(environ) as client:
        await client.request("tools/list")
        await asyncio.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        reply = await client.call(tool, **arguments)
        elapsed = time.perf_counter() - start
        if tool == "open_url":
            await client.call("close_tab", tab_id=reply.json()["tab"]["id"])
    return elapsed * 1000


async def measure(extension, url):
    environs = {"devtools": extension.chromium.environ(), "extension": extension.environ()}
    calls = {"open_url": {"url": url}, "list_tabs": {}}
    return {
        (backend, tool): statistics.median(
            [await first_call_ms(environ, tool, arguments) for _ in range(RUNS)]
        )
        for backend, environ in environs.items()
        for tool, arguments in calls.items()
    }


async def main():
    async with serve_site() as site, start_extension(flags=["--process-per-site"]) as extension:
        chromium = extension.chromium
        url, other = site.page("<p>Work"), site.page("<title>Other</title>", host="localhost")
        few = await measure(extension, url)
        tabs = [await chromium.open(f"{other}?{n % 150}", background=True) for n in range(TABS)]

        async def loaded():
            await asyncio.sleep(1)
            return sum(page["title"] == "Other" for page in await chromium.pages()) == TABS

        await eventually(loaded, 300)
        async with chromium.attached(tabs[0]) as frozen:
            await frozen.send("Page.setWebLifecycleState", {"state": "frozen"})
            many = await measure(extension, url)
    print(f"| Back end | First call | 1 tab | {TABS} more | Ratio |\n|---|---|---|---|---|")
    for (backend, tool), before in few.items():
        after = many[backend, tool]
        print(
            f"| `{backend}` | `{tool}` | {before:.0f} ms | {after:.0f} ms | {after / before:.1f} |"
        )


if __name__ == "__main__":
    asyncio.run(main())

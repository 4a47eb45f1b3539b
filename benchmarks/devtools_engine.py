"""A trusted click and a screenshot on a background tab, against the bare DevTools commands.

    nox -s bench -- devtools_engine [--rounds N] [BACKEND]...

Ours is a real server process behind a minimal JSON-RPC client. The bare commands go to the same
tab through the same port, the two sides in turn. Figures are medians of wall time. Exits with 1
if ours takes more than twice the bare commands plus 10 ms.
"""

import argparse
import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from statistics import median
from typing import Any

from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.cdp.discovery import endpoint_on
from arc_server.browsers.cdp.session import Session
from arc_server.browsers.wire import open_socket
from arc_simulator.live import Simulator
from benchmarks.bare import bare_click, bare_screenshot
from benchmarks.client import start_server
from tests.support.chromium import start_chromium
from tests.support.site import serve_site

Work = Callable[[], Awaitable[object]]

PAGE = "<button onclick='this.textContent++'>0</button>" + "<p>A line of an ordinary page." * 200
WARM_UP = 5


@asynccontextmanager
async def environment(backend: str) -> AsyncIterator[Mapping[str, str]]:
    if backend == "arc":
        async with Simulator(devtools=True) as simulator:
            yield simulator.environ
    else:
        async with start_chromium() as chromium:
            yield chromium.environ()


@asynccontextmanager
async def bare_session(port: int, url: str) -> AsyncIterator[Session]:
    connection = Connection(await open_socket((await endpoint_on(port)).url, 10))
    try:
        targets = (await connection.browser.send("Target.getTargets"))["targetInfos"]
        session = await connection.attach(next(t["targetId"] for t in targets if t["url"] == url))
        await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        yield session
    finally:
        await connection.aclose()


async def medians(rounds: int, *sides: Work) -> list[float]:
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(WARM_UP + rounds):
        for work, taken in zip(sides, times, strict=True):
            began = time.perf_counter()
            await work()
            taken.append((time.perf_counter() - began) * 1000)
    return [median(taken[WARM_UP:]) for taken in times]


async def measure(backend: str, rounds: int) -> bool:
    async with (
        serve_site() as site,
        environment(backend) as environ,
        start_server(environ) as client,
    ):

        async def call(tool: str, **arguments: object) -> Any:
            return (await client.call(tool, **arguments)).json()

        url = site.page(PAGE)
        await call("open_url", url=url)
        # On Arc the newest tab is the agent window's selected one, so it gets a successor.
        tab_id = (await call("get_current_tab"))["id"]
        await call("open_url", url=site.page("Another"))
        at = (await call("trusted_click", tab_id=tab_id, selector="button"))["at"]
        async with bare_session(int(environ["ARC_MCP_CDP_PORT"]), url) as bare:
            rows = {
                "trusted_click": await medians(
                    rounds,
                    lambda: call("trusted_click", tab_id=tab_id, selector="button"),
                    lambda: bare_click(bare, at),
                ),
                "screenshot": await medians(
                    rounds, lambda: call("screenshot", tab_id=tab_id), lambda: bare_screenshot(bare)
                ),
            }
        clicks = await call("get_page_content", tab_id=tab_id, selector="button")
        assert clicks["text"] == str(1 + 2 * (WARM_UP + rounds)), clicks
    met = True
    for work, (ours, theirs) in rows.items():
        limit = 2 * theirs + 10
        met &= ours <= limit
        verdict = "met" if ours <= limit else "MISSED"
        print(f"| {work} | {backend} | {ours:.1f} | {theirs:.1f} | {limit:.1f} | {verdict} |")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("backends", nargs="*", metavar="BACKEND", help="arc (simulated), devtools")
    args = parser.parse_args()
    if unknown := set(args.backends) - {"arc", "devtools"}:
        parser.error(f"no such back end here: {', '.join(unknown)}")
    print("| Work | Back end | Ours, ms | Bare, ms | Limit, ms | |\n|---|---|---|---|---|---|")
    met = [asyncio.run(measure(name, args.rounds)) for name in args.backends or ("arc", "devtools")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""A trusted click and a screenshot on a background tab, against the bare DevTools commands.

    python benchmarks/devtools_engine.py [--rounds N] [BACKEND]...

Ours is a real server process behind a minimal JSON-RPC client. The bare commands go to the same
tab through the same port, the two sides in turn. Figures are medians of wall time. Exits with 1
if ours takes more than twice the bare commands plus 10 ms.
"""

import argparse
import asyncio
import itertools
import json
import sys
import time
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from arc_server.devtools.connection import Connection
from arc_server.devtools.discovery import endpoint_on
from arc_server.devtools.session import Session
from arc_server.devtools.wire import open_socket
from arc_simulator.live import Simulator
from tests.support.agent import SERVER
from tests.support.chromium import start_chromium
from tests.support.site import serve_site

Call = Callable[..., Awaitable[dict[str, Any]]]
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
async def server(environ: Mapping[str, str]) -> AsyncIterator[Call]:
    process = await asyncio.create_subprocess_exec(
        SERVER, stdin=PIPE, stdout=PIPE, env=environ, limit=2**26
    )
    assert process.stdin and process.stdout
    stdin, stdout, ids = process.stdin, process.stdout, itertools.count()

    def send(**message: object) -> None:
        stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def request(method: str, **params: object) -> Any:
        send(id=next(ids), method=method, params=params)
        while "id" not in (answer := json.loads(await stdout.readline())):
            pass
        return answer["result"]

    async def call(tool: str, **arguments: object) -> dict[str, Any]:
        result = await request("tools/call", name=tool, arguments=arguments)
        reply: dict[str, Any] = json.loads(result["content"][0]["text"])
        assert not result.get("isError"), reply
        return reply

    client = {"name": "benchmark", "version": "1"}
    await request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    send(method="notifications/initialized")
    try:
        yield call
    finally:
        stdin.close()
        await process.wait()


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


async def bare_click(session: Session, at: Mapping[str, float]) -> None:
    """Sent at once, the quickest way: a move that is awaited waits for the next frame."""
    button = {"button": "left", "clickCount": 1}
    events = (
        {"type": "mouseMoved"},
        *({"type": t, **button} for t in ("mousePressed", "mouseReleased")),
    )
    await asyncio.gather(*(session.begin("Input.dispatchMouseEvent", {**at, **e}) for e in events))


async def bare_screenshot(session: Session) -> None:
    await session.send("Page.startScreencast", {"format": "jpeg", "maxWidth": 1, "maxHeight": 1})
    await session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
    await session.send("Page.stopScreencast")


async def medians(rounds: int, *sides: Work) -> list[float]:
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(WARM_UP + rounds):
        for work, taken in zip(sides, times, strict=True):
            began = time.perf_counter()
            await work()
            taken.append((time.perf_counter() - began) * 1000)
    return [median(taken[WARM_UP:]) for taken in times]


async def measure(backend: str, rounds: int) -> bool:
    async with serve_site() as site, environment(backend) as environ, server(environ) as call:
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

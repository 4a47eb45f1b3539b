"""Our server beside Playwright MCP, chrome-devtools-mcp and bare DevTools commands.

A whole run writes the table and the chart of docs/performance.md. A part of one only prints.
Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import json
import os
import platform
import re
import sys
import time
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import report
from benchmarks.bare import Bare
from benchmarks.client import CallFailed, start_server
from benchmarks.entrants import NAMES, PEER_NAMES, PEERS, Entrant, enter, hide_tab
from benchmarks.pages import MANUAL, Pages
from benchmarks.work import BEYOND_BARE, BEYOND_PEERS, WORK, WORK_WITH_WAITS, Bench, Figure
from tests.support.chromium import Chromium, start_chromium
from tests.support.site import serve_site

ROWS = (*WORK, *WORK_WITH_WAITS, "start")
_STARTS = 7
_ROW_SECONDS = 90


def peak_megabytes(pid: int) -> float:
    """Where the system keeps no peak, this is the present size."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
    return float(psutil.Process(pid).memory_info().rss / 1e6)


async def attempt(row: str, bench: Bench) -> Figure:
    try:
        async with asyncio.timeout(_ROW_SECONDS):
            figure = await {**WORK, **WORK_WITH_WAITS}[row](bench)
    except (CallFailed, TimeoutError) as failure:
        figure = Figure(None, failures=1, why=str(failure) or "The page did not load in time.")
    print(f"  {row}: {report.cell(figure, 'ms')} {figure.why[:200]}", file=sys.stderr)
    return figure


@asynccontextmanager
async def tidied(chromium: Chromium) -> AsyncIterator[None]:
    """Both peers attach to every tab, so none may be left for the next."""
    yield
    for page in await chromium.pages():
        if page["targetId"] != chromium.users_tab:
            await chromium.cdp.send("Target.closeTarget", {"targetId": page["targetId"]})
    while len(await chromium.pages()) > 1:
        await asyncio.sleep(0.1)


async def run_server(
    entrant: Entrant, pages: Pages, rows: list[str], figures: dict[str, Figure], *, waits: bool
) -> None:
    """Takes work off `rows` up to the first that fails, which could spoil the rest."""
    command = [*entrant.command, *(() if waits else entrant.without_waits)]
    async with start_server(entrant.environ, command, entrant.folder) as client:
        await client.request("tools/list")
        who = entrant.kind(client, waits=waits)
        await who.open(pages.ordinary)
        bench = Bench(who, pages, partial(entrant.hide, who))
        while rows:
            row = rows.pop(0)
            figures[row] = await attempt(row, bench)
            if figures[row].failures:
                return
            peak = figures.get("memory", Figure(0)).value or 0
            figures["memory"] = Figure(max(peak, peak_megabytes(client.pid)))


async def start(entrant: Entrant) -> tuple[float, int]:
    """The milliseconds to `tools/list`, and its size."""
    began = time.perf_counter()
    async with start_server(entrant.environ, entrant.command, entrant.folder) as client:
        listed = await client.request("tools/list")
        taken = (time.perf_counter() - began) * 1000
    return taken, len(json.dumps(listed["tools"], separators=(",", ":"), ensure_ascii=False))


async def import_mcp() -> float:
    began = time.perf_counter()
    code = "import mcp; print(flush=True)"
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", code, stdout=PIPE)
    assert process.stdout and await process.stdout.readline()
    taken = (time.perf_counter() - began) * 1000
    await process.wait()
    return taken


async def run_starts(entrant: Entrant, *, with_import: bool) -> dict[str, Figure]:
    """Ours takes turns with the import that it is held to, since a machine's speed drifts."""
    starts, imports = [], []
    for _ in range(_STARTS):
        starts.append(await start(entrant))
        if with_import:
            imports.append(await import_mcp())
    figures = {"start": Figure(median(ms for ms, _ in starts), _STARTS, chars=starts[0][1])}
    return figures | ({"import": Figure(median(imports), _STARTS)} if imports else {})


async def run_bare(chromium: Chromium, pages: Pages, rows: Collection[str]) -> dict[str, Figure]:
    async with tidied(chromium), chromium.attached(await chromium.open("about:blank")) as session:
        await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        bench = Bench(Bare(session), pages, partial(hide_tab, chromium, pages.ordinary))
        wanted = (row for row in WORK if row in rows and row not in BEYOND_BARE)
        return {row: await attempt(row, bench) for row in wanted}


async def run(
    name: str, chromium: Chromium, pages: Pages, rows: Collection[str]
) -> dict[str, Figure]:
    print(NAMES[name], file=sys.stderr)
    if name == "bare":
        return await run_bare(chromium, pages, rows)
    if name in PEER_NAMES:
        rows = [row for row in rows if row not in BEYOND_PEERS]
    async with enter(name, chromium, pages.ordinary) as entrant:
        figures = await run_starts(entrant, with_import=name == "ours") if "start" in rows else {}
        for waits, work in ((True, WORK_WITH_WAITS), (False, WORK)):
            wanted = [row for row in work if row in rows]
            while wanted:
                async with tidied(chromium):
                    await run_server(entrant, pages, wanted, figures, waits=waits)
    return figures


async def setting(chromium: Chromium, load: float) -> str:
    processor = platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    browser = (await chromium.cdp.send("Browser.getVersion"))["product"].partition("/")[2]
    peers = " and ".join(f"`{name}` {version}" for name, version in PEERS.items())
    return (
        f"Measured on {os.cpu_count()} cores ({processor}, {platform.system()}) with a load "
        f"average of {load:.1f} at the start: Python {platform.python_version()}, headless "
        f"Chromium {browser}, {peers}."
    )


async def measure(names: Collection[str], rows: Collection[str]) -> tuple[report.Results, str]:
    load = os.getloadavg()[0]
    async with serve_site() as site, start_chromium() as chromium:
        pages = Pages.on(site)
        results = {name: await run(name, chromium, pages, rows) for name in NAMES if name in names}
        if "bare" in results and "import" in results.get("ours", ()):
            results["bare"]["start"] = results["ours"]["import"]
        return results, await setting(chromium, load)


def main() -> int:
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--contenders", nargs="+", choices=NAMES, default=NAMES)
    args = parser.parse_args()
    if {"manual", "manual-changing"} & {*args.rows} and not (
        MANUAL / "library/stdtypes.html"
    ).is_file():
        parser.error("install python3.11-doc, or set PYTHON_MANUAL to the manual's html folder")
    began = time.perf_counter()
    results, where = asyncio.run(measure(args.contenders, args.rows))
    print(report.table(results), f"\nThe run took {time.perf_counter() - began:.0f} s.", sep="\n")
    if set(args.rows) == set(ROWS) and set(args.contenders) == set(NAMES):
        report.publish(results, where)
    return 1 if report.missed(results) else 0


if __name__ == "__main__":
    sys.exit(main())

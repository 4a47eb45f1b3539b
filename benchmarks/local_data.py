"""Arc's files: what a tool call costs against the bare library call, and how that grows.

    nox -s bench -- local_data [--rounds N]

Calls go through the pipeline and are encoded as for a client, in this process. Figures are
medians of CPU time, the two sides taken in turn. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import shutil
import sqlite3
import sys
import tempfile
import time
import tracemalloc
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from arc_core import wire
from arc_core.arc_data.times import DAY, to_chromium_time
from arc_server.app import application

Call = Callable[..., Awaitable[None]]

SIDEBAR = "StorableSidebar.json"
HISTORY = "User Data/Default/History"
LINEAR = 1.5
"""The most that the cost of a unit may rise when the input is four times the size."""

BARE_QUERY = """
    SELECT u.url, u.title, u.visit_count, count(*), max(v.visit_time) AS latest
    FROM urls u JOIN visits v ON v.url = u.id
    WHERE v.visit_time >= :since AND u.hidden = 0 AND (u.title LIKE :word OR u.url LIKE :word)
    GROUP BY u.id ORDER BY latest DESC LIMIT 25
"""


def write_sidebar(folder: Path, megabytes: float) -> int:
    """All of it live tabs, the dearest case: real files are up to 90% mirrors that we skip."""
    rng = random.Random(1)
    items: list[Any] = []

    def add(data: Any, children: list[str], title: str | None = None) -> str:
        key, parent, device = (str(uuid.UUID(int=rng.getrandbits(128))).upper() for _ in range(3))
        item = {"id": key, "parentID": parent, "childrenIds": children, "title": title}
        more = {"createdAt": 7e8 + rng.random(), "isUnread": False, "originatingDevice": device}
        items.extend((key, item | more | {"data": data}))
        return key

    def tab() -> str:
        n = rng.randrange(100_000)
        saved = {
            "savedURL": f"https://site{n % 500}.example.com/articles/{n}",
            "savedTitle": f"Notes on topic {n}" + (" – café" if n % 10 == 0 else ""),
            "timeLastActiveAt": 7.5e8 + rng.random() * 6e7,
            "savedMuteStatus": "allowAudio",
        }
        return add({"tab": saved}, [])

    folders, spaces = round(megabytes * 7.1), []
    for n in range(10):
        pinned = [add({"list": {}}, [tab() for _ in range(18)], "Folder") for _ in range(folders)]
        roots = [{"pinned": {}}, add({"itemContainer": {}}, pinned)]
        spaces += [f"space {n}", {"title": f"Space {n}", "newContainerIDs": roots}]
    containers = [{"global": {}}, {"spaces": spaces, "items": items}]
    document = {"version": 1, "sidebar": {"containers": containers}}
    text = json.dumps(document, indent=2, separators=(",", " : "), ensure_ascii=False)
    return (folder / SIDEBAR).write_bytes(text.replace("/", "\\/").encode())


def write_history(folder: Path, visits: int) -> int:
    """Five visits to a page over three years; a tenth of the titles are not ASCII."""
    rng, pages, now = random.Random(2), visits // 5, time.time()
    path = folder / HISTORY
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "CREATE TABLE urls(id INTEGER PRIMARY KEY, url TEXT, title TEXT, visit_count INTEGER,"
            " hidden INTEGER);"
            "CREATE TABLE visits(id INTEGER PRIMARY KEY, url INTEGER, visit_time INTEGER,"
            " transition INTEGER);"
        )
        database.executemany(
            "INSERT INTO urls VALUES (?1, 'https://site' || (?1 % 500) || '.example.com/a/' || ?1,"
            " 'Notes on topic' || (?1 % 1000) || 'x' || ?2, 5, 0)",
            ((n, " – café" if n % 10 == 0 else "") for n in range(pages)),
        )
        times = (now - 1095 * DAY * n / visits for n in range(visits, 0, -1))
        database.executemany(
            "INSERT INTO visits VALUES (NULL, ?, ?, 0x30000000)",
            ((rng.randrange(pages), to_chromium_time(when)) for when in times),
        )
        database.execute("CREATE INDEX visits_url_index ON visits(url)")
        database.execute("CREATE INDEX visits_time_index ON visits(visit_time)")
    return path.stat().st_size


@asynccontextmanager
async def new_server(folder: Path) -> AsyncIterator[Call]:
    os.environ["ARC_MCP_ARC_DATA_DIR"] = str(folder)
    os.environ["ARC_MCP_STATE_DIR"] = str(folder.parent / "state")
    os.environ["ARC_MCP_ALLOW_HISTORY"] = "1"
    async with application() as pipeline:

        async def call(tool: str, **arguments: object) -> None:
            reply = await pipeline.call(pipeline.tool(tool), arguments)
            assert wire.encode(reply.body) and reply.ok, reply.body

        yield call


async def cpu_ms(work: Callable[[], Awaitable[None]]) -> float:
    gc.collect()
    start = time.process_time()
    await work()
    return (time.process_time() - start) * 1000


async def peak_kb(folder: Path, tool: str, **arguments: object) -> float:
    """Python's allocations. SQLite's own are its page cache, 2 MB, and the rows that it sorts."""
    async with new_server(folder) as call:
        tracemalloc.start()
        await call(tool, **arguments)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return peak / 1e3


async def time_sidebar(folder: Path, tool: str, rounds: int) -> list[float]:
    """Bare json.loads, the first call, and a repeat."""
    raw = (folder / SIDEBAR).read_bytes()

    async def bare() -> None:
        json.loads(raw)

    samples = []
    for _ in range(rounds):
        async with new_server(folder) as call:
            work = partial(call, tool)
            samples.append([await cpu_ms(each) for each in (bare, work, work)])
    return [median(column) for column in zip(*samples, strict=True)]


async def time_history(folder: Path, word: str, days: int, rounds: int) -> list[float]:
    """A copy and the bare query, and the tool."""

    async def bare() -> None:
        with tempfile.TemporaryDirectory() as private:
            copy = shutil.copyfile(folder / HISTORY, Path(private, "History"))
            values = {"since": to_chromium_time(time.time() - days * DAY), "word": f"%{word}%"}
            with closing(sqlite3.connect(copy)) as database:
                database.execute(BARE_QUERY, values).fetchall()

    async with new_server(folder) as call:
        search = partial(call, "search_history", query=word, since_days=days)
        samples = [(await cpu_ms(bare), await cpu_ms(search)) for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]


async def measure(scratch: Path, rounds: int) -> bool:
    met = []

    def row(what: str, value: float, base: float, unit: str, limit: float) -> None:
        met.append(value <= base * limit)
        figures = f"{value:.1f} {unit} | {base:.1f} {unit} | {value / base:.2f} | {limit:g}"
        print(f"| {what} | {figures}{'' if met[-1] else ' MISSED'} |", flush=True)

    small, large = scratch / "small", scratch / "large"
    for folder, scale in ((small, 0.25), (large, 1)):
        folder.mkdir()
        sizes = write_sidebar(folder, 10 * scale), write_history(folder, int(1_000_000 * scale))
    print(f"Sidebar: {sizes[0] / 1e6:.1f} MB. History: 1,000,000 visits, {sizes[1] / 1e6:.0f} MB.")
    print("\n| What, against what | Measured | Against | Ratio | At most |\n|---|---|---|---|---|")

    for tool in ("sidebar_tree", "find_stale_tabs"):
        bare, first, repeat = await time_sidebar(large, tool, rounds)
        row(f"`{tool}`: first call, `json.loads`", first, bare, "ms", 3)
        row(f"`{tool}`: repeat, first call", repeat, first, "ms", 0.1)
    for word in ("", "notes", "topic17x", "café"):
        for days in (30, 3650):
            bare, search = await time_history(large, word, days, min(rounds, 3))
            row(f'`search_history` "{word}", {days} days: copy and query', search, bare, "ms", 3)

    search_all = {"query": "topic17x", "since_days": 3650}
    for tool, arguments in (("sidebar_tree", {}), ("search_history", search_all)):
        samples: dict[Path, list[float]] = {large: [], small: []}
        for folder in [large, small] * rounds:
            async with new_server(folder) as call:
                samples[folder].append(await cpu_ms(partial(call, tool, **arguments)))
        whole, quarter = map(median, samples.values())
        row(f"`{tool}`: time, a quarter of the input", whole, quarter, "ms", 4 * LINEAR)
        whole, quarter = [await peak_kb(folder, tool, **arguments) for folder in samples]
        row(f"`{tool}`: memory, a quarter of the input", whole, quarter, "kB", 4 * LINEAR)
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if asyncio.run(measure(Path(scratch), rounds)) else 1


if __name__ == "__main__":
    sys.exit(main())

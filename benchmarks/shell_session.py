"""How long a whole `call` command takes through a kept session, and without one.

nox -s bench -- shell_session
"""

import asyncio
import statistics
import sys
import time

from tests.support.agent import SERVER
from tests.support.chromium import start_chromium
from tests.support.site import serve_site

RUNS = 15
TARGET = 0.2


async def command_ms(environ: dict[str, str], *words: str) -> float:
    start = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        SERVER, *words, env=environ, stdout=asyncio.subprocess.PIPE
    )
    said, _ = await process.communicate()
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} failed: {said.decode()}")
    return (time.perf_counter() - start) * 1000


async def main() -> int:
    async with serve_site() as site, start_chromium() as chromium:
        url = site.page("<main><h1>Invoices</h1><a href=/1>Invoice 1</a></main>")
        # A label with no session runs alone. The two take turns, so that load falls on both.
        environs = {label: chromium.environ(ARC_MCP_LABEL=label) for label in ("alone", "kept")}
        times: dict[str, list[float]] = {label: [] for label in environs}
        await command_ms(environs["kept"], "session", "start")
        try:
            for environ in environs.values():
                await command_ms(environ, "call", "open_url", f"url={url}")
            for _ in range(RUNS):
                for label, environ in environs.items():
                    times[label].append(await command_ms(environ, "call", "read_page"))
        finally:
            await command_ms(environs["kept"], "session", "stop")
    alone, kept = map(statistics.median, times.values())
    print(f"`call read_page` on devtools, medians of {RUNS}")
    print(f"Without a session: {alone:.0f} ms\nThrough a session: {kept:.0f} ms")
    print(f"Ratio: {kept / alone:.2f} (the target is at most {TARGET})")
    return kept / alone > TARGET


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))

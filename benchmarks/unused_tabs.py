"""The processor time of 20 agent tabs that are no longer used, and of 20 that no agent touched.

nox -s bench -- unused_tabs
"""

import asyncio
import sys
from contextlib import suppress

import psutil

from arc_server.browsers.driver import DRAWING_SECONDS
from tests.support.agent import start_agent
from tests.support.chromium import Chromium, start_chromium
from tests.support.site import serve_site

TABS = 20
RESTING_SECONDS = DRAWING_SECONDS + 15
MEASURED_SECONDS = 20
MOST_MORE_MS = 10
"""For each second: one hundredth of a core."""

BUSY = """<style>@keyframes turn { to { rotate: 1turn } } b { display: inline-block;
  animation: turn 1s infinite }</style><b>*</b><button>Go</button><p id=clock></p><script>
  (function draw() { clock.title = Date.now(); requestAnimationFrame(draw) })();
  setInterval(() => (clock.textContent = Date.now()), 100)</script>"""


def spent() -> dict[int, float]:
    """By each process that this one has started: the browser's, and the server."""
    seconds = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds[process.pid] = sum(process.cpu_times()[:2])
    return seconds


async def ms_a_second() -> float:
    await asyncio.sleep(RESTING_SECONDS)
    before = spent()
    await asyncio.sleep(MEASURED_SECONDS)
    return sum(now - before.get(pid, 0) for pid, now in spent().items()) * 1000 / MEASURED_SECONDS


async def untouched(chromium: Chromium, url: str) -> float:
    for _ in range(TABS):
        await chromium.open(url, background=True)
    return await ms_a_second()


async def left_by_an_agent(chromium: Chromium, url: str) -> float:
    async with start_agent(chromium.environ()) as agent:
        for _ in range(TABS):
            tab = await agent.open(url)
            await tab.snapshot()
            await tab.call("click", selector="button")
        return await ms_a_second()


async def main() -> int:
    figures = []
    async with serve_site() as site:
        for measure in (untouched, left_by_an_agent):
            async with start_chromium() as chromium:
                figures.append(await measure(chromium, site.page(BUSY)))
    theirs, ours = figures
    print(f"Milliseconds of processor time a second, for {TABS} animated tabs in the background")
    print(f"Never touched: {theirs:.1f}\nRead and clicked by an agent, then left: {ours:.1f}")
    print(f"The target is at most {MOST_MORE_MS} more.")
    return ours - theirs > MOST_MORE_MS


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))

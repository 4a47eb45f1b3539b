"""Each piece of work, timed, with a check that it really happened."""

import asyncio
import base64
import itertools
import random
import time
import zlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

from benchmarks.bare import Bare
from benchmarks.client import CallFailed
from benchmarks.contenders import Contender, Ours
from benchmarks.pages import GREETING, Pages

CALL_SECONDS = 15
"""A call that takes longer has failed."""

_ROW_SECONDS = 2
_FEWEST_ROUNDS = 7
_FEWEST_FAILING_ROUNDS = 3
_FRAME_SECONDS = 1 / 60
_BACKGROUND_CALL_SECONDS = 4


@dataclass(frozen=True)
class Figure:
    value: float | None
    """None if every round failed."""
    rounds: int = 1
    failures: int = 0
    chars: int | None = None
    """Of the text of one round's replies."""
    why: str = ""
    first: float | None = None
    """The first round that worked."""


@dataclass(frozen=True)
class Bench:
    who: Contender | Bare
    pages: Pages
    hide: Callable[[], Awaitable[None]]
    """Puts another tab in front of the contender's."""

    async def timed(
        self,
        work: Callable[[int], Awaitable[Any]],
        check: Callable[[int, Any], Awaitable[bool]],
        most: int,
        *,
        prepare: Callable[[int], Awaitable[None]] | None = None,
        hidden: bool = False,
    ) -> Figure:
        """The median, in ms, of `most` rounds, or of as many as there is time for."""
        times, failures, why, chars = [], 0, "", None
        chance = random.Random(0)
        ends = time.perf_counter() + _ROW_SECONDS
        for number in itertools.count(1):
            if hidden:
                await self.hide()
            began = time.perf_counter()
            try:
                async with asyncio.timeout(_BACKGROUND_CALL_SECONDS if hidden else CALL_SECONDS):
                    if prepare:
                        await prepare(number)
                    if hidden:
                        # Or rounds fall into step with the frames, and all just catch or miss one.
                        await asyncio.sleep(chance.random() * _FRAME_SECONDS)
                    before, began = self._received(), time.perf_counter()
                    outcome = await work(number)
                    taken, chars = time.perf_counter() - began, self._received() - before
                    if not await check(number, outcome):
                        raise CallFailed("It said that it had worked, and it had not.")
                times.append(taken * 1000)
            except (CallFailed, TimeoutError) as failure:
                failures, why = failures + 1, str(failure) or "No answer in time."
            fewest = _FEWEST_FAILING_ROUNDS if failures else _FEWEST_ROUNDS
            enough = number >= fewest or time.perf_counter() - began >= CALL_SECONDS
            if number == most or (enough and time.perf_counter() > ends):
                break
        middle, first = (median(times), times[0]) if times else (None, None)
        return Figure(middle, number, failures, chars or None, why, first)

    def _received(self) -> int:
        return self.who.client.received if isinstance(self.who, Contender) else 0

    async def ref(self, role: str, name: str) -> str:
        await self.who.load(self.pages.ordinary)
        return self.who.ref(await self.who.snapshot(), role, name)

    async def recorded(self, what: str) -> Any:
        return await self.who.evaluate(f"document.body.dataset.{what}")


async def evaluate(bench: Bench) -> Figure:
    async def check(number: int, value: object) -> bool:
        return value == f"Ordinary{number}"

    await bench.who.load(bench.pages.ordinary)
    # No two scripts are the same, so that no cache can answer.
    return await bench.timed(lambda n: bench.who.evaluate(f"document.title + {n}"), check, 200)


async def _clicks(bench: Bench, click: Callable[[str], Awaitable[object]], counter: str) -> Figure:
    button = await bench.ref("button", "Count")

    async def reset(number: int) -> None:
        await bench.who.evaluate(f"document.body.dataset.{counter} = 0")

    async def check(number: int, reply: object) -> bool:
        return bool(await bench.recorded(counter) == "1")

    hidden = counter == "trusted"
    return await bench.timed(lambda _: click(button), check, 50, prepare=reset, hidden=hidden)


async def click(bench: Bench) -> Figure:
    return await _clicks(bench, bench.who.click, "clicks")


async def trusted_click(bench: Bench) -> Figure:
    return await _clicks(bench, bench.who.trusted_click, "trusted")


async def slow_click(bench: Bench) -> Figure:
    """Until the agent has read the result. One that is shown the old page looks again."""
    who = bench.who
    assert isinstance(who, Contender)

    async def number_it(number: int) -> None:
        await who.evaluate(f"document.body.dataset.round = {number}")

    async def work(number: int) -> str:
        seen = await who.click_and_look(button)
        while f"Report {number} is ready" not in seen:
            seen = await who.snapshot()
        return seen

    async def check(number: int, seen: str) -> bool:
        return f"Report {number} is ready" in await who.evaluate("document.body.innerText")

    await who.load(bench.pages.report)
    button = who.ref(await who.snapshot(), "button", "Load")
    return await bench.timed(work, check, 7, prepare=number_it)


async def fill(bench: Bench) -> Figure:
    async def check(number: int, reply: object) -> bool:
        return bool(await bench.recorded("typed") == f"Ada {number}")

    field = await bench.ref("textbox", "Name")
    return await bench.timed(lambda n: bench.who.fill(field, f"Ada {n}"), check, 50)


async def screenshot(bench: Bench) -> Figure:
    async def paint(number: int) -> None:
        await bench.who.evaluate(f"document.body.style.background = 'rgb({number}, 99, 199)'")

    async def check(number: int, answer: Any) -> bool:
        """The page has another colour in each round, so an old frame does not pass."""
        return any(_corner(image) == (number, 99, 199) for image in answer.images)

    await bench.who.load(bench.pages.ordinary)
    return await bench.timed(
        lambda _: bench.who.screenshot(), check, 20, prepare=paint, hidden=True
    )


def _corner(image: str) -> tuple[int, ...]:
    """A PNG's first pixel, which no row filter changes."""
    png = base64.b64decode(image)
    pixels = png[png.index(b"IDAT") + 4 :]
    return tuple(zlib.decompressobj().decompress(pixels, 4)[1:])


async def _change(bench: Bench, number: int) -> None:
    added = f"document.body.prepend('Round {number}.', document.createElement('br'))"
    await bench.who.evaluate(f"({added}, document.body.offsetHeight)")


async def _reads(
    bench: Bench, url: str, read: Callable[[], Awaitable[str]], *marks: str, changing: bool
) -> Figure:
    """With `changing`, the page gains a line before each round, so that no cache can answer."""

    async def check(number: int, text: str) -> bool:
        fresh = not changing or f"Round {number}." in text
        return fresh and all(mark in text for mark in marks)

    await bench.who.load(url)
    # Loaded is not yet laid out.
    await bench.who.evaluate("document.body.offsetHeight")
    change = partial(_change, bench) if changing else None
    return await bench.timed(lambda _: read(), check, 7, prepare=change)


async def manual(bench: Bench, *, changing: bool = False) -> Figure:
    marks = ("Truth Value Testing", "removeprefix", "Footnotes", "Please donate")
    return await _reads(bench, bench.pages.manual, bench.who.snapshot, *marks, changing=changing)


async def table(bench: Bench, *, changing: bool = False) -> Figure:
    marks = ("Invoice 1", "Invoice 2500", "Invoice 5000")
    return await _reads(bench, bench.pages.table, bench.who.snapshot, *marks, changing=changing)


async def huge_table(bench: Bench) -> Figure:
    assert isinstance(bench.who, Contender)
    url = bench.pages.huge_table
    return await _reads(bench, url, bench.who.first_part, "Invoice 50", changing=True)


async def _searches(bench: Bench, work: Callable[[Ours, str], Awaitable[str]]) -> Figure:
    """Each round is after another row near the end. `work` gives the text that it reached."""
    who = bench.who
    if not isinstance(who, Ours):
        return await _reads(
            bench, bench.pages.huge_table, who.snapshot, "Invoice 50000", changing=True
        )

    async def check(number: int, reached: str) -> bool:
        return f"Invoice {49_000 + number}" in reached + str(await bench.recorded("hit"))

    await who.load(bench.pages.huge_table)
    record = "e => document.body.dataset.hit = e.target.textContent.slice(0, 20)"
    await who.evaluate(f"(addEventListener('click', {record}), document.body.offsetHeight)")
    return await bench.timed(
        lambda n: work(who, f"Invoice {49_000 + n}"), check, 7, prepare=partial(_change, bench)
    )


async def text_click(bench: Bench) -> Figure:
    async def work(who: Ours, text: str) -> str:
        await who.click(f"text={text}")
        return ""

    return await _searches(bench, work)


async def find(bench: Bench) -> Figure:
    return await _searches(bench, Ours.find)


async def sign_in(bench: Bench) -> Figure:
    who = bench.who
    assert isinstance(who, Contender)

    async def check(number: int, seen: str) -> bool:
        return GREETING in seen

    return await bench.timed(lambda _: who.sign_in(bench.pages.sign_in), check, 9)


WORK: Mapping[str, Callable[[Bench], Awaitable[Figure]]] = {
    "evaluate": evaluate,
    "click": click,
    "fill": fill,
    "sign-in": sign_in,
    "manual": manual,
    "manual-changing": partial(manual, changing=True),
    "table": table,
    "table-changing": partial(table, changing=True),
    "trusted-click": trusted_click,
    "screenshot": screenshot,
    "huge-table": huge_table,
    "huge-text-click": text_click,
    "huge-find": find,
}
WORK_WITH_WAITS = {
    "click-waits": click,
    "fill-waits": fill,
    "slow-click": slow_click,
    "sign-in-waits": sign_in,
}
BEYOND_PEERS = ("huge-text-click", "huge-find")
"""These are held to a bare walk of the same page."""
BEYOND_BARE = ("sign-in", "huge-table", *WORK_WITH_WAITS)

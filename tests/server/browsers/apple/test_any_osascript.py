"""The worker on a Mac's own osascript, or elsewhere on the simulator's. No browser is needed."""

import asyncio
import json
import sys

import pytest

from arc_server.browsers.apple.worker import Worker, source
from arc_simulator.live import Simulator

ABSENT = "No Such Application"


@pytest.fixture(autouse=True)
async def osascript(monkeypatch):
    if sys.platform == "darwin":
        yield
        return
    async with Simulator() as simulator:
        monkeypatch.setenv("PATH", simulator.environ["PATH"])
        yield
        assert simulator.refusals == []


@pytest.fixture
async def ask(osascript):
    workers = {}

    async def ask(op, *, single=False, id=1):
        if single not in workers:
            workers[single] = await Worker.spawn(single=single)
            if not single:
                await asyncio.wait_for(workers[single].ready(), 60)
        line = json.dumps({"id": id, "op": op, "app": ABSENT, "args": {}}).encode()
        reply = await asyncio.wait_for(workers[single].exchange(line), 60)
        assert reply.isascii()
        return json.loads(reply)

    yield ask
    for worker in workers.values():
        worker.kill()
        await worker.ended


@pytest.mark.parametrize("single", [False, True])
async def test_a_long_request_with_any_characters_comes_back_whole(ask, single):
    text = "é😀\u2028\ud800\n" * 20_000

    assert (await ask("idleSeconds", single=single, id=text))["id"] == text


async def test_one_worker_survives_an_error_and_reads_the_desktop(ask):
    assert (await ask("about"))["error"]["reason"] == "not_installed"
    assert (await ask("idleSeconds"))["value"] >= 0
    (frame, usable), *_ = (await ask("screens"))["value"]
    assert 0 < usable[3] <= frame[3]


async def test_a_worker_ends_when_its_input_does():
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        "osascript", "-l", "JavaScript", "-e", source("serve"), stdin=pipe, stdout=pipe
    )

    printed, _ = await asyncio.wait_for(process.communicate(b""), 60)

    assert (process.returncode, printed.split()[0]) == (0, b"ready")

import asyncio
import time

import pytest

from arc_server.browsers.apple.pacing import Pacer
from arc_server.clock import Clock


class Jumping(Clock):
    seconds = 1000.0

    async def sleep(self, seconds):
        self.seconds += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Jumping()
    monkeypatch.setattr(time, "time", lambda: clock.seconds)
    return clock


async def test_the_pause_runs_from_the_end_of_another_servers_call(tmp_path, clock):
    ours, theirs = (Pacer(tmp_path / "new" / "file", clock) for _ in range(2))
    async with theirs.after(1):
        assert clock.seconds == 1000
        await clock.sleep(50)
    async with ours.after(1):
        assert 1051 <= clock.seconds <= 1051.2


async def test_without_a_file_a_server_still_paces_itself(tmp_path, clock):
    (tmp_path / "taken").touch()
    pacer = Pacer(tmp_path / "taken" / "file", clock)
    async with pacer.after(1), pacer.after(1):
        assert clock.seconds >= 1001


async def test_calls_that_come_together_take_turns(tmp_path, clock):
    pacer, order = Pacer(tmp_path / "file", clock), []

    async def call(name):
        async with pacer.after(1):
            order.append(f"{name} begins")
            await asyncio.sleep(0)
            order.append(f"{name} ends")

    await asyncio.gather(call("a"), call("b"))

    assert order == ["a begins", "a ends", "b begins", "b ends"]

import asyncio
from contextlib import asynccontextmanager

import pytest

from arc_server.clock import Clock
from arc_server.config import DesktopSettings
from arc_server.sharing.idle_gate import IdleGate, IdleUnreadable, UserActive, idle_by_script

BLANK = {"url": "arc://settings", "wait_until_loaded": False}


class Typist(Clock):
    """A clock that never really sleeps, and a user who types until a given time."""

    def __init__(self, until):
        self.time, self.until, self.locked = 0.0, until, False

    def now(self):
        return self.time

    async def sleep(self, seconds):
        assert not self.locked, "waited under the lock"
        self.time += seconds

    async def idle(self):
        return max(self.time - self.until, 0)

    @asynccontextmanager
    async def lock(self):
        self.locked = True
        yield
        self.locked = False


def gate_for(typist, **settings):
    return IdleGate(typist.idle, DesktopSettings(**settings), typist)


async def test_the_lock_is_let_go_for_each_wait_and_the_waits_are_summed():
    typist, reports = Typist(until=2), []
    gate = gate_for(typist)

    with gate.during_call(reports.append, 54):
        await gate.wait()
        typist.until = typist.time + 1
        async with gate.holding(typist.lock):
            assert typist.locked

    assert [report.waited_for_user_ms for report in reports] == [3500, 6000]


@pytest.mark.parametrize(("seconds_left", "waited"), [(54, 15000), (8, 5000)])
async def test_a_user_who_never_pauses_is_waited_for_only_so_long(seconds_left, waited):
    gate, reports = gate_for(Typist(until=1000)), []

    with gate.during_call(reports.append, seconds_left), pytest.raises(UserActive):
        await gate.wait()

    assert reports[-1].waited_for_user_ms == waited


async def test_zero_turns_the_gate_off():
    gate, reports = gate_for(Typist(until=1000), idle_ms="0"), []

    with gate.during_call(reports.append, 54):
        await gate.wait()

    assert (reports, (await gate.status()).gate) == ([], "off")


async def test_an_unreadable_idle_time_lets_the_call_through_and_says_so():
    async def unreadable():
        raise IdleUnreadable("no clock")

    gate, reports = IdleGate(unreadable, DesktopSettings(), Clock()), []
    with gate.during_call(reports.append, 54):
        await gate.wait()

    assert "no clock" in reports[0].user_idle_check


async def test_ioreg_stands_in_for_the_bridge_and_its_smallest_clock_counts(simulator, monkeypatch):
    monkeypatch.setenv("PATH", simulator.environ["PATH"])
    await simulator.user.start_typing()

    assert await idle_by_script(lambda op: asyncio.sleep(0, None)) == 0.02


async def test_a_tab_opens_once_the_user_pauses(simulator, serving):
    async with serving(idle_ms=200) as agent:
        await agent.call("arc_status")
        await simulator.user.start_typing()
        opening = asyncio.create_task(agent.call("open_url", **BLANK))
        assert (await agent.call("arc_status"))["userActivity"]["userIdleMs"] == 20
        assert not opening.done() and simulator.user.seen == []
        await simulator.user.pause()

        assert "waitedForUserMs" in await opening
    assert not any(change.while_typing for change in simulator.user.seen)


async def test_typing_that_begins_as_the_window_is_made_keeps_it_for_later(
    simulator, serving, monkeypatch
):
    make_window = simulator.browser.make_window

    def make_as_typing_begins():
        make_window()
        simulator.desktop.typing = True

    monkeypatch.setattr(simulator.browser, "make_window", make_as_typing_begins)
    async with serving(idle_wait_ms=0) as agent:
        refused = await agent.fails("open_url", **BLANK)
        assert not simulator.browser.tabs
        assert simulator.browser.focused_window is simulator.user.window
        await simulator.user.pause(ago=2)
        opened = await agent.call("open_url", **BLANK)

    assert refused["userActive"]
    assert refused["agentWindow"] == {"created": True, "id": opened["agentWindow"]["id"]}

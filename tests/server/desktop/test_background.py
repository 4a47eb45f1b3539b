"""Where `execute` hangs on a tab that is not the selected one."""

import asyncio

import pytest

from arc_simulator.dictionary import ArcDictionary

COUNT = "document.body.dataset.n = Number(document.body.dataset.n ?? 0) + 1"


@pytest.fixture
def hanging(simulator, monkeypatch):
    """A probe that hangs here hangs for good, so it need not be waited for as long."""
    simulator.quirks.add("background-execute-hangs")
    monkeypatch.setattr("arc_server.browsers.apple.background._PROBE_SECONDS", 0.4)
    monkeypatch.setattr("arc_server.browsers.apple.background._RESCUE_AFTER_SECONDS", 0.4)


@pytest.mark.usefixtures("hanging")
async def test_own_tabs_are_selected_for_each_call_and_the_users_never(simulator, serving, site):
    hidden = await simulator.user.open_tab(site.page("<p>Hidden"))
    await simulator.user.open_tab(site.page("<p>Shown"))
    async with serving(idle_wait_ms=0) as agent, serving(idle_wait_ms=0) as other:
        first, theirs = await agent.open("<p>First"), await other.open("<p>Other")
        last = await agent.open("<p>Last")
        simulator.user.seen.clear()

        assert [await first.evaluate(COUNT), await theirs.evaluate(COUNT)] == [1, 1]
        counts = await asyncio.gather(*(tab.evaluate(COUNT) for tab in (first, theirs, last) * 2))
        assert sorted(counts) == [1, 2, 2, 2, 3, 3]

        assert await last.text() == "Last"
        await simulator.user.start_typing()
        assert await last.text() == "Last"
        gated, users = await asyncio.gather(
            first.fails("execute_javascript", code=COUNT),
            agent.fails("execute_javascript", code=COUNT, tab_id=hidden),
        )

    assert (gated["code"], users["code"]) == ("user_active", "tab_in_background")
    assert await simulator.evaluate(first.id, "document.body.dataset.n") == "3"
    assert simulator.user.seen == []


@pytest.mark.usefixtures("hanging")
async def test_one_late_answer_from_a_tab_just_selected_does_not_make_it_asleep(agent, monkeypatch):
    first, _ = await agent.open("<p>First"), await agent.open("<p>Last")
    execute, held = ArcDictionary.execute, []

    async def late_once(self, window, tab, source):
        if window.active_tab is tab and not held:
            held.append(tab.id)
            await self.hang()
        return await execute(self, window, tab, source)

    monkeypatch.setattr(ArcDictionary, "execute", late_once)

    assert (await first.text(), held) == ("First", [first.id])


@pytest.mark.usefixtures("hanging")
async def test_in_space_mode_the_users_tab_comes_back_after_each_call(simulator, serving):
    theirs = await simulator.user.open_tab("arc://one")
    async with serving(window="space") as agent:
        assert await (await agent.open("<p>Ours")).text() == "Ours"

    assert simulator.user.window.active_tab.id == theirs


@pytest.mark.usefixtures("hanging")
async def test_an_action_runs_once_when_the_user_selects_another_tab_in_the_agent_window(
    simulator, agent
):
    first, last = await agent.open("<title>First</title>"), await agent.open("<title>Last</title>")
    browser = simulator.browser
    browser.select(browser.window(last.opened["agentWindow"]["id"]), browser.tabs[first.id])

    assert await last.evaluate(COUNT) == 1


async def test_where_background_tabs_answer_none_is_selected(simulator, agent):
    first, last = await agent.open("<p>First"), await agent.open("<p>Last")
    await simulator.user.start_typing()

    assert await first.text() == "First"
    events = simulator.stats.apple_events
    assert await first.text() == "First"

    assert simulator.stats.apple_events - events == 2
    assert simulator.browser.window(last.opened["agentWindow"]["id"]).active_tab.id == last.id

import os
from unittest.mock import patch

import pytest

from arc_server.app import application
from arc_server.browsers.apple.application import Application
from arc_server.pipeline.pipeline import CALL_SECONDS
from arc_simulator.model import Space

BLANK = {"url": "arc://settings", "wait_until_loaded": False}


def in_front(simulator):
    browser = simulator.browser
    return simulator.desktop.front_app, browser.front_window, browser.focused_window


def shown(simulator):
    window = simulator.user.window
    return window.space.title, window.active_tab and window.active_tab.id


@pytest.mark.parametrize(
    ("app", "quirks"), [("Mail", ()), ("Arc", ()), ("Finder", ("browser-window-on-top",))]
)
async def test_the_users_window_and_application_come_back(simulator, agent, app, quirks):
    simulator.quirks.update(quirks, ["creating-activates"])
    await simulator.user.open_window()
    await simulator.user.switch_to(app)
    before = in_front(simulator)

    for _ in range(2):
        reply = await agent.call("open_url", **BLANK)
        assert in_front(simulator) == before
        assert reply["focusRestored"] and "focusRestoreError" not in reply


async def test_the_application_comes_back_without_accessibility(simulator, agent):
    simulator.quirks.update(["creating-activates", "no-accessibility"])

    reply = await agent.call("open_url", **BLANK)

    assert simulator.desktop.front_app == "Terminal"
    assert not reply["focusRestored"], "the agent window is still before the user's"


@pytest.mark.parametrize(
    ("quirk", "left"),
    [
        ("front-app-sticks", "application"),
        ("system-events-refused", "application"),
        ("focus-setter-fails", "window"),
    ],
)
async def test_what_did_not_come_back_is_named(simulator, agent, quirk, left):
    simulator.quirks.update(["creating-activates", quirk])

    reply = await agent.call("open_url", **BLANK)

    assert not reply["focusRestored"] and left in reply["focusRestoreError"]


async def test_a_cold_launch_finds_the_agent_window_again(simulator, agent):
    first = await agent.call("open_url", **BLANK)
    await simulator.user.quit()
    await simulator.user.switch_to("Mail")
    simulator.quirks.update(["slow-start", "creating-activates"])
    status = await agent.call("arc_status")
    assert status["agentWindow"]["accessibility"]["unknown"] and not simulator.browser.running

    second = await agent.call("open_url", **BLANK)

    assert second["agentWindow"] == first["agentWindow"] | {"created": False}
    assert in_front(simulator) == ("Mail", simulator.user.window, simulator.user.window)


async def test_activate_brings_even_a_minimized_agent_window_before_the_user(simulator, agent):
    first = await agent.call("open_url", activate=True, **BLANK)
    window = simulator.browser.window(first["agentWindow"]["id"])
    assert in_front(simulator) == ("Arc", window, window)
    await agent.call("open_url", **BLANK)
    await simulator.user.minimize_window(window.id)
    await simulator.user.switch_to("Mail")

    await agent.call("switch_to_tab", tab_id=first["tab"]["id"], activate=True)

    assert in_front(simulator) == ("Arc", window, window)
    assert window.active_tab.id == first["tab"]["id"]


async def test_a_tab_is_selected_in_its_owners_window(simulator, agent):
    theirs = await simulator.user.open_tab("arc://one")
    await simulator.user.open_tab("arc://two")
    ours = await agent.call("open_url", **BLANK)
    await agent.call("open_url", **BLANK)
    simulator.user.seen.clear()

    await agent.call("switch_to_tab", tab_id=ours["tab"]["id"])
    assert simulator.user.seen == []
    await agent.call("switch_to_tab", tab_id=theirs)

    assert [(change.what, change.after) for change in simulator.user.seen] == [
        ("active tab", theirs)
    ]
    assert simulator.browser.window(ours["agentWindow"]["id"]).active_tab.id == ours["tab"]["id"]


async def test_a_little_arc_is_shown_and_is_nobodys_tab(simulator, agent, site):
    url = site.page("")

    reply = await agent.call("open_url", url=url, little_arc=True)
    refused = await agent.fails("open_url", url="about:blank", little_arc=True)

    assert (reply["action"], reply["url"], reply["tab"]) == ("opened in Little Arc", url, None)
    assert [window.little for window in simulator.browser.open_windows] == [True, False]
    assert refused["code"] == "invalid_arguments"


async def test_a_tab_for_a_space_leaves_the_users_window_alone(simulator, agent):
    theirs = await simulator.user.open_tab("arc://one")
    misspelt = await agent.fails("open_url", space="work", **BLANK)
    assert '"Work"' in misspelt["error"] and simulator.user.seen == []

    there = await agent.call("open_url", space="Work", **BLANK)
    plain = await agent.call("open_url", **BLANK)

    tabs = simulator.browser.tabs
    assert [tabs[r["tab"]["id"]].space.title for r in (there, plain)] == ["Work", "Personal"]
    assert (there["openedIn"], shown(simulator)) == ("Work", ("Personal", theirs))
    assert not {"space", "active tab"} & {change.what for change in simulator.user.seen}


async def test_space_mode_uses_the_users_window_and_puts_their_tab_back(simulator, serving):
    theirs = await simulator.user.open_tab("arc://one")
    async with serving(window="space", space="Robots") as agent:
        shared = await agent.call("open_url", **BLANK)
        assert (await agent.call("arc_status"))["isolation"] == "shared-window"
        simulator.browser.spaces.append(robots := Space("Robots"))
        apart = await agent.call("open_url", **BLANK)
        status = await agent.call("arc_status")

    assert [r["openedIn"] for r in (shared, apart)] == ["main window", "Robots"]
    assert shared["restoredUserTab"] and apart["restoredUserTab"]
    assert simulator.browser.tabs[apart["tab"]["id"]].space is robots
    assert (shown(simulator), len(simulator.browser.open_windows)) == (("Personal", theirs), 1)
    assert (status["isolation"], status["agentSpace"]["id"]) == ("space", robots.id)


async def test_spaces_are_listed_and_focused_in_the_users_window(simulator, agent):
    await simulator.user.open_tab("arc://one", location="topApp")
    await agent.call("open_url", **BLANK)

    focused = await agent.call("focus_space", space=simulator.browser.spaces[1].id)
    listed = await agent.call("list_spaces")

    assert focused["space"]["title"] == simulator.user.window.space.title == "Work"
    rows = [(row["title"], row["tabCount"], row["isActive"]) for row in listed["spaces"]]
    assert rows == [("Personal", 1, False), ("Work", 0, True)]
    assert (listed["windowId"], listed["topAppCount"]) == (simulator.user.window.id, 1)


async def test_with_no_other_window_the_agents_is_turned_to_the_space(simulator, agent):
    opened = await agent.call("open_url", **BLANK)
    await simulator.user.close_window(simulator.user.window.id)

    await agent.call("focus_space", space="Work")

    assert simulator.browser.window(opened["agentWindow"]["id"]).space.title == "Work"


async def test_after_a_glimpse_of_a_tab_the_user_has_their_own_back(simulator, environ):
    glimpsed = await simulator.user.open_tab("arc://one")
    theirs = await simulator.user.open_tab("arc://two")
    before, reports = in_front(simulator), []

    with patch.dict(os.environ, environ):
        async with application() as pipeline, pipeline.browser.glimpse(glimpsed, reports.append):
            assert (simulator.desktop.front_app, shown(simulator)[1]) == ("Arc", glimpsed)

    assert (in_front(simulator), shown(simulator)[1]) == (before, theirs)
    assert reports[0].focus_restored


async def test_a_further_tab_costs_few_events_and_no_process(simulator, agent, site):
    await agent.open("<p>First")
    stats = simulator.stats
    events, spawns = stats.apple_events, stats.spawns

    await agent.open("<p>Second", wait_until_loaded=False)

    assert stats.apple_events - events <= 15 and stats.spawns == spawns


async def test_a_claimed_tab_of_the_users_is_closed_only_by_name(simulator, agent):
    theirs = await simulator.user.open_tab("arc://one")
    await agent.call("claim_tab", tab_id=theirs)

    assert (await agent.fails("close_tab"))["code"] == "not_own_tab"
    assert theirs in simulator.browser.tabs
    await agent.call("close_tab", tab_id=theirs)


async def test_an_unanswered_request_for_system_events_does_not_hold_up_a_tab(
    simulator, agent, monkeypatch
):
    send, waits = Application.send, []

    async def dialog_ignored(self, op, args, seconds, **how):
        if op == "frontApp":
            waits.append(seconds)
            raise TimeoutError
        return await send(self, op, args, seconds, **how)

    await simulator.user.quit()
    monkeypatch.setattr(Application, "send", dialog_ignored)

    assert "System Events" in (await agent.call("open_url", **BLANK))["accessibilityNote"]
    assert len(waits) == 1 and waits[0] < CALL_SECONDS / 3

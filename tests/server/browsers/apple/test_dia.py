"""Where Dia differs from Arc. The rest is in the suite that every back end passes."""

import asyncio

import pytest

from arc_simulator.live import Simulator
from arc_simulator.tasks import until

COUNTER = "<title>0</title><button onclick='document.title++'>Add</button>"


@pytest.fixture(scope="module")
async def shared_simulator():
    async with Simulator(browser="dia", tabs=4, devtools=True) as running:
        yield running


async def test_profiles_are_spaces_and_the_user_keeps_their_place(simulator, agent):
    users = await simulator.user.open_tab("dia://newtab")
    simulator.quirks.update({"dia-focus-activates", "dia-hides-active-tab", "pushed-tab-unusable"})

    tab = await agent.open(COUNTER, space="Work")

    listed = {row["id"]: row for row in (await agent.call("list_tabs", scope="all"))["tabs"]}
    assert (listed[tab.id]["space"], listed[users]["space"]) == ("Work", "Personal")
    assert listed[users]["isActive"]
    assert [row["location"] for row in listed.values()].count("pinned") == 4
    assert await tab.text() == "Add"
    assert simulator.browser.focused_window is simulator.user.window
    assert not {"space", "active tab"} & {change.what for change in simulator.user.seen}

    await agent.call("focus_space", space="Work")
    assert simulator.user.window.space.title == "Work"
    assert simulator.desktop.front_app == "Terminal"


async def test_a_tab_is_followed_to_another_profile_and_listed_once(simulator, agent):
    simulator.quirks.update({"dia-shared-tabs", "dia-flags-unreadable"})
    tab = await agent.open(COUNTER)
    simulator.browser.tabs[tab.id].space = simulator.browser.spaces[1]

    assert await tab.text() == "Add"
    rows = (await agent.call("list_tabs", scope="all"))["tabs"]
    assert [row["space"] for row in rows if row["id"] == tab.id] == ["Work"]


async def test_an_action_whose_reply_is_lost_runs_once(simulator, agent):
    tab = await agent.open(COUNTER)
    simulator.quirks.add("dia-loses-replies")
    for _ in range(3):
        await tab.click("button")
    assert await simulator.evaluate(tab.id, "document.title") == "3"


async def test_an_action_is_not_sent_again_to_the_next_document(simulator, agent):
    tab = await agent.open("<title>Order</title>")
    await tab.evaluate("localStorage.orders = 0")
    simulator.quirks.update({"dia-loses-replies", "dia-slow-to-recover"})

    reply = await tab.attempt("execute_javascript", code="localStorage.orders++; history.go()")

    # On a busy machine the old document may still be there to repeat its answer.
    assert reply.ok or reply["code"] == "no_answer"
    await tab.call("wait_for_load")
    assert await simulator.evaluate(tab.id, "localStorage.orders") == "1"


async def test_an_action_finds_a_page_that_navigated_by_itself(simulator, agent, site):
    tab = await agent.open("<title>Before</title>")
    await tab.text()
    behind_our_back = simulator.browser.tabs[tab.id]
    simulator.browser.navigator.go(behind_our_back, site.page(COUNTER))
    await until(lambda: not behind_our_back.loading)

    await tab.click("button")
    assert await simulator.evaluate(tab.id, "document.title") == "1"


async def test_dia_is_launched_with_its_flag_and_the_lack_of_it_is_named(simulator, agent, site):
    await simulator.user.quit()
    assert (await agent.fails("list_tabs", scope="all"))["code"] == "not_running"
    assert await (await agent.open(COUNTER)).text() == "Add"

    await simulator.user.install_update()
    users = await simulator.user.open_tab(site.page(COUNTER))
    reply = await agent.fails("get_page_content", tab_id=users)

    assert reply["code"] == "javascript_off"
    assert "open -a Dia --args --enable-applescript-javascript" in reply["error"]


async def test_a_sleeping_tab_is_named_and_a_reload_wakes_it(simulator, agent, site):
    tabs = [await simulator.user.open_tab(site.page(COUNTER)) for _ in range(2)]
    for tab in tabs:
        await simulator.sleep_tab(tab)

    read, reloaded = await asyncio.gather(
        agent.fails("get_page_content", tab_id=tabs[0]), agent.call("reload_tab", tab_id=tabs[1])
    )

    assert read["code"] == "tab_asleep"
    assert reloaded["loaded"]


async def test_an_address_with_a_fragment_is_really_reloaded(simulator, agent, site):
    tab = await agent.open(site.page(COUNTER) + "#part")
    await tab.click("button")
    assert (await tab.call("reload_tab"))["tab"]["title"] == "0"


async def test_what_dia_lacks_is_said(simulator, agent, site):
    reply = await agent.fails("open_url", url=site.page(COUNTER), little_arc=True)
    assert reply["code"] == "unsupported"

    simulator.quirks.add("dia-hangs-while-loading")
    tab = await agent.open("<iframe src='/hang'></iframe>", wait_until_loaded=False)
    assert (await tab.fails("stop_loading"))["code"] == "unsupported"


async def test_the_devtools_tools_work_through_dias_port(simulator, agent):
    tab = await agent.open(COUNTER)
    await tab.call("trusted_click", selector="button", settle_ms=0)
    assert await simulator.evaluate(tab.id, "document.title") == "1"

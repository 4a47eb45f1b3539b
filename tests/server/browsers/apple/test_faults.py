"""What an agent is told when Arc, or a tab of it, cannot answer."""

import asyncio

import pytest

from arc_server.browsers.apple import application
from arc_server.browsers.backends import BACKENDS
from tests.support.agent import agent_in_process, start_agent

COUNTER = "<title>0</title>"
COUNT = "document.title = Number(document.title) + 1"


@pytest.mark.parametrize(
    ("quirk", "code", "remedy"),
    [
        ("automation-refused", "automation_refused", "Privacy & Security > Automation"),
        ("not-running", "not_running", "open_url"),
        ("not-installed", "not_installed", "ARC_MCP_APP"),
        ("no-windows", "no_windows", "Cmd-N"),
    ],
)
async def test_a_missing_requirement_is_named_with_its_remedy(
    simulator, agent, quirk, code, remedy
):
    simulator.quirks.add(quirk)

    reply = await agent.fails("get_current_tab")
    await agent.call("arc_status")

    assert reply["code"] == code and remedy in reply["error"]


async def test_no_read_launches_arc(simulator, agent):
    tab = await agent.open(COUNTER)
    await simulator.user.quit()

    assert not (await agent.call("arc_status"))["arc"]["running"]
    assert (await agent.fails("list_tabs"))["code"] == "not_running"
    for tool in ("get_current_tab", "wait_for_load"):
        assert (await tab.fails(tool))["code"] == "not_running"
    assert not simulator.browser.running


async def test_an_arc_that_waits_for_consent_is_not_said_to_have_quit(simulator, monkeypatch):
    monkeypatch.setattr(application, "_CONSENT_SECONDS", 0.1)
    simulator.quirks.add("consent-dialog")
    async with agent_in_process(simulator.environ) as agent:
        status = (await agent.call("arc_status"))["arc"]

    assert (status["running"], status["code"]) == (True, "not_responding")


@pytest.mark.parametrize(
    "quirk", ["stale-after-relaunch", "new-ids-after-relaunch", "slow-start", "launch-fails"]
)
async def test_the_server_goes_on_after_arc_restarts(simulator, agent, quirk):
    await agent.open(COUNTER)
    simulator.quirks.add(quirk)
    await simulator.user.quit()

    tab = await agent.open("<title>Again</title>")

    assert await tab.evaluate("document.title") == "Again"


@pytest.mark.parametrize(
    "quirks",
    [
        ["javascript-off"],
        ["javascript-off-silent"],
        ["javascript-off-silent", "empty-null"],
        ["javascript-off-silent", "empty-text-null"],
    ],
    ids="+".join,
)
async def test_javascript_from_apple_events_being_off_is_recognised(simulator, agent, quirks):
    tab = await agent.open(COUNTER)
    simulator.quirks.update(quirks)

    reply = await tab.fails("execute_javascript", code=COUNT)

    assert reply["code"] == "javascript_off"
    assert "Allow JavaScript from Apple Events" in reply["error"]
    assert "Settings > Advanced or View > Developer" in reply["error"]


@pytest.mark.parametrize("quirk", ["late-loading", "execute-resumes", "new-tab-url-newtab"])
async def test_a_call_that_follows_a_navigation_reaches_the_new_page_once(
    simulator, agent, site, quirk
):
    simulator.quirks.add(quirk)
    tab = await agent.open("<title>100</title>")

    await tab.evaluate(f"location.href = '{site.page(COUNTER)}'")
    await tab.evaluate(COUNT)

    assert await simulator.evaluate(tab.id, "document.title") == "1"


async def test_tabs_that_cannot_run_scripts_say_why_while_another_works(simulator, agent, site):
    working = await agent.open(COUNTER)
    stuck = {
        "tab_loading": await simulator.user.open_tab(site.url("hang"), wait=False),
        "tab_asleep": await simulator.user.open_tab(site.page(COUNTER)),
        "tab_internal": await simulator.user.open_tab("arc://settings"),
    }
    await simulator.sleep_tab(stuck["tab_asleep"])

    calls = [agent.fails("execute_javascript", tab_id=id, code=COUNT) for id in stuck.values()]
    *replies, count = await asyncio.gather(*calls, working.evaluate(COUNT))

    assert [reply["code"] for reply in replies] == list(stuck)
    assert count == 1
    await agent.call("reload_tab", tab_id=stuck["tab_asleep"])
    woken = await agent.call("execute_javascript", tab_id=stuck["tab_asleep"], code=COUNT)
    assert woken["result"] == 1


async def test_going_back_in_a_tab_that_has_just_fallen_asleep_says_so(simulator, agent):
    tab = await agent.open(COUNTER)
    await simulator.sleep_tab(tab.id)

    assert (await tab.fails("go_back"))["code"] == "tab_asleep"


async def test_a_sleeping_tab_that_answers_with_nothing_is_not_blamed_on_the_setting(
    simulator, agent, site
):
    await agent.open(COUNTER)
    asleep = await simulator.user.open_tab(site.page(COUNTER))
    await simulator.sleep_tab(asleep)
    simulator.quirks.add("asleep-gives-empty")

    assert (await agent.fails("get_page_content", tab_id=asleep))["code"] == "tab_asleep"
    assert (await agent.call("reload_tab", tab_id=asleep))["loaded"]


async def test_bad_syntax_is_refused_before_arc_is_contacted(simulator, agent):
    reply = await agent.fails("execute_javascript", tab_id="any", code="if (")

    assert reply["code"] == "syntax_error"
    assert simulator.stats.apple_events == 0


async def test_without_osascript_the_server_starts_and_says_what_is_missing(tmp_path):
    async with start_agent({"PATH": "", "ARC_MCP_STATE_DIR": str(tmp_path)}) as agent:
        status = await agent.call("arc_status")
        opening = await agent.fails("open_url", url="https://example.test/")

    assert status["arc"]["code"] == opening["code"] == "osascript_missing"
    assert all(name in opening["error"] for name in BACKENDS)

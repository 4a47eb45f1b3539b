import asyncio
import json

import pytest

from arc_simulator.engine import Engine


@pytest.fixture
async def tab(sim, site):
    return await sim.user.open_tab(site("home"))


async def test_a_tab_is_a_hidden_page_with_a_size_and_no_history(sim, tab):
    facts = "[document.hidden, innerWidth > 0, history.length, document.title]"
    assert await sim.evaluate(tab, facts) == [True, True, 1, "home"]


async def test_a_load_that_ends_before_the_simulator_listens_is_seen_to_end(sim, monkeypatch):
    release = Engine._release

    async def on_a_busy_machine(engine, page):
        while await page.evaluate("document.title + document.readyState") != "quickcomplete":
            await asyncio.sleep(0.01)
        await release(engine, page)

    monkeypatch.setattr(Engine, "_release", on_a_busy_machine)
    tab = await asyncio.wait_for(sim.user.open_tab("data:text/html,<title>quick</title>"), 30)
    assert sim.browser.tabs[tab].shown_title == "quick"


async def test_results_are_json_text_and_promises_are_not_awaited(jxa, tab):
    expected = {
        "'<a>'": '"\\u003Ca>"',
        "({b: 1, a: [null, 'é']})": '{"a":[null,"é"],"b":1}',
        "Promise.resolve(1)": "{}",
        "window": "{}",
        "throw new Error('x')": "",
        "(": "",
        "undefined": "",
    }
    assert {code: await jxa("exec(%s, %s)", tab, code) for code in expected} == expected


async def test_each_form_of_the_empty_result(sim, jxa, tab):
    for quirk, empty in [("empty-text-null", "null"), ("empty-null", None)]:
        sim.quirks.add(quirk)
        assert await jxa("exec(%s, 'throw 1')", tab) == empty


async def test_a_value_is_copied_after_its_promise_jobs_or_before(sim, jxa, tab):
    source = "{ const list = []; Promise.resolve().then(() => list.push(1)); list }"
    assert await jxa("exec(%s, %s)", tab, source) == "[1]"
    sim.quirks.add("result-before-microtasks")
    assert await jxa("exec(%s, %s)", tab, source) == "[]"


async def test_a_sleeping_tab_may_answer_with_nothing(sim, jxa, tab):
    await sim.sleep_tab(tab)
    sim.quirks.add("asleep-gives-empty")
    assert await jxa("exec(%s, '1')", tab) == ""


async def test_a_script_goes_on_once_the_user_answers_its_dialog(sim, jxa, tab):
    answered = asyncio.create_task(sim.user.answer_dialog(tab, accept=False))
    assert await jxa("exec(%s, 'confirm(1)')", tab) == "false"
    await answered


async def test_with_javascript_off_nothing_runs(sim, jxa, tab):
    for quirk, reply in [("javascript-off-silent", ""), ("javascript-off", -10000)]:
        sim.quirks.add(quirk)
        assert await jxa("exec(%s, 'document.title = 1')", tab) == reply
    assert await sim.evaluate(tab, "document.title") == "home"


async def test_the_world_is_isolated_and_lasts_as_long_as_the_document(sim, jxa, tab, site):
    await sim.evaluate(tab, "window.theirs = 1")
    assert await jxa("exec(%s, 'window.ours = 2; typeof theirs')", tab) == '"undefined"'
    assert await jxa("exec(%s, 'ours')", tab) == "2"
    assert await sim.evaluate(tab, "typeof ours") == "undefined"

    other_site = site("other").replace("127.0.0.1", "other.test")
    await jxa("w.tabs.byId(%s).url = %s", tab, other_site)
    await jxa.until("!w.tabs.byId(%s).loading()", tab)
    facts = await jxa("exec(%s, '[typeof ours, document.title]')", tab)
    assert json.loads(facts) == ["undefined", "other"]


async def test_execute_during_a_load_never_returns_but_the_tab_recovers(sim, shell, jxa, site):
    tab = await sim.user.open_tab(site("stuck"), wait=False)
    await jxa.until("w.tabs.byId(%s).title() === 'stuck'", tab)
    hung = await shell.console()
    assert await hung.hangs("exec(%s, 'document.title = 1')", tab)
    assert await jxa("w.tabs.byId(%s).loading()", tab) is True

    await jxa("Arc.stop(w.tabs.byId(%s))", tab)

    assert await jxa("exec(%s, 'document.title')", tab) == '"stuck"'
    assert await hung.is_silent()


async def test_a_hung_execute_may_run_after_its_sender_was_killed(sim, shell, jxa, site):
    sim.quirks.add("execute-resumes")
    tab = await sim.user.open_tab(site("stuck"), wait=False)
    hung = await shell.console()
    assert await hung.hangs("exec(%s, 'document.title = `ran`')", tab)
    hung.process.kill()

    site.release.set()

    await jxa.until("w.tabs.byId(%s).title() === 'ran'", tab)


async def test_execute_hangs_without_a_live_page_though_loading_is_false(sim, shell, jxa, tab):
    await sim.sleep_tab(tab)
    for each in (tab, await sim.user.open_tab("arc://settings")):
        assert await jxa("w.tabs.byId(%s).loading()", each) is False
        assert await (await shell.console()).hangs("exec(%s, '1')", each)


@pytest.mark.parametrize("command", ["select", "reload"])
async def test_a_sleeping_tab_wakes(sim, jxa, tab, command):
    await sim.sleep_tab(tab)
    await jxa(f"Arc.{command}(w.tabs.byId(%s))", tab)
    await jxa.until("!w.tabs.byId(%s).loading()", tab)
    assert await jxa("exec(%s, 'document.title')", tab) == '"home"'


async def test_a_dialog_blocks_execute(jxa, tab):
    assert await jxa.hangs("exec(%s, 'confirm(1)')", tab)


async def test_quitting_ends_a_hung_event(sim, jxa):
    hung = asyncio.create_task(jxa("exec(w.tabs.id()[0], '1')"))
    while sim.stats.apple_events < 2:
        await asyncio.sleep(0.01)
    await sim.user.quit()
    assert await hung == -609


async def test_a_pending_address_shows_until_the_load_is_stopped(jxa, tab, site):
    await jxa("var t = w.tabs.byId(%s); t.url = %s", tab, site("never"))
    assert await jxa("[t.url(), t.loading()]") == [site("never"), True]
    await jxa("Arc.stop(t)")
    assert await jxa("[t.url(), t.loading()]") == [site("home"), False]


async def test_loading_can_read_false_just_after_a_navigation_starts(sim, jxa, tab, site):
    sim.quirks.add("late-loading")
    start = "var t = w.tabs.byId(%s); t.url = %s; t.loading()"
    assert await jxa(start, tab, site("never")) is False
    await jxa.until("t.loading()")


async def test_going_back_works_only_from_the_page_in_a_background_tab(sim, jxa, tab, site):
    await jxa("var t = w.tabs.byId(%s); exec(t.id(), 'document.links[0].click()')", tab)
    await jxa.until("t.title() === 'next' && !t.loading()")
    await sim.user.open_tab("arc://newtab")
    assert await jxa("Arc.goBack(t); [t.loading(), t.url()]") == [False, site("next")]

    await jxa("exec(t.id(), 'history.back()')")

    await jxa.until("t.title() === 'home' && !t.loading()")
    assert await jxa("exec(t.id(), 'document.title')") == '"home"'


@pytest.mark.parametrize(
    "opening",
    [
        "Object.assign(document.links[0], {target: '_blank'}).click()",
        "void open('/next')",
        "void open('/next', 'popup', 'width=300,height=300')",
    ],
)
async def test_a_page_that_opens_another_makes_a_hidden_tab(sim, jxa, tab, opening):
    await jxa("exec(%s, %s)", tab, opening)

    await jxa.until("w.activeTab.title() === 'next' && !w.activeTab.loading()")
    await jxa.until("exec(w.activeTab.id(), 'document.hidden') === 'true'")
    assert await sim.evaluate(tab, "document.hidden")


async def test_execute_can_hang_on_a_background_tab(sim, jxa, tab):
    sim.quirks.add("background-execute-hangs")
    assert await jxa("exec(%s, '1')", tab) == "1"
    await sim.user.open_tab("arc://newtab")
    assert await jxa.hangs("exec(%s, '1')", tab)


async def test_a_reset_forgets_tabs_and_what_sites_stored(sim, tab, site):
    await sim.evaluate(tab, "document.cookie = 'a=1'; localStorage.a = 1")
    await sim.reset()
    assert tab not in sim.browser.tabs
    again = await sim.user.open_tab(site("home"))
    assert await sim.evaluate(again, "[document.cookie, localStorage.length]") == ["", 0]

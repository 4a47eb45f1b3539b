import pytest

from arc_simulator.live import Simulator
from tests.simulator.conftest import Shell


async def test_the_starting_state_has_a_phantom_window_and_no_active_tab(jxa):
    assert await jxa("Arc.windows.visible()") == [False, True]
    assert await jxa("Arc.windows[0].tabs.id()") == -1728
    assert await jxa("w.activeTab.id()") == -1728
    assert await jxa("w.spaces.title()") == ["Personal", "Work"]
    assert await jxa("w.spaces[1].tabs.title()") == ["Pinned 2", "Pinned 4"]
    assert await jxa("w.tabs.location()") == ["pinned"] * 4


async def test_a_specifier_costs_nothing_until_it_is_read(sim, jxa):
    await jxa("var t = Arc.windows[1].spaces[0].tabs[0]; Arc.running()")
    assert (sim.stats.spawns, sim.stats.apple_events) == (1, 0)
    await jxa("t.id(); t.id(); w.tabs.url(); w.tabs.length")
    assert (sim.stats.spawns, sim.stats.apple_events) == (1, 4)


async def test_an_index_drifts_when_the_windows_change(jxa):
    await jxa("var second = Arc.windows[1]; Arc.make({new: 'window'})")
    await jxa.until("Arc.windows.length === 3")
    assert await jxa("second.id() === w.id()") is False
    assert await jxa("second.activeTab.id()") == -1728
    assert await jxa("second.tabs.length") == 4


async def test_failures_have_their_numbers(jxa):
    expected = {
        "w.tabs()": -1700,
        "w.activeSpace()": -1700,
        "Arc.windows()[1].id()": -1700,
        "Arc.make({new: 'window'}).id()": -1700,
        "Arc.windows[9].id()": -1719,
        "w.tabs.byId('none').title()": -1728,
        "w.bounds()": -1728,
        "w.reload()": -1708,
        "w.tabs[0].location = 'unpinned'": -10000,
        "w.tabs.push(Arc.Tab({url: 'about:blank'}))": -10000,
        "w.tabs.push(Arc.Tab({url: 'data:,x'}))": -10000,
        "Application('Netscape')": -2700,
    }
    assert {source: await jxa(source) for source in expected} == expected


@pytest.mark.parametrize(
    ("quirk", "source", "number"),
    [
        ("automation-refused", "Arc.windows.length", -1743),
        ("not-installed", "Application('Arc')", -2700),
        ("no-windows", "w.tabs.id()", -1728),
        ("no-spaces-by-id", "w.spaces.byId(w.spaces[0].id()).title()", -1728),
        ("no-bulk-loading", "w.tabs.loading()", -1728),
        ("pushed-tab-unusable", "t = Arc.Tab({url: 'arc://a'}); w.tabs.push(t); t.id()", -1700),
    ],
)
async def test_a_quirk_takes_effect_at_once_and_can_be_lifted(sim, jxa, quirk, source, number):
    sim.quirks.add(quirk)
    assert await jxa(source) == number
    sim.quirks.clear()
    assert await jxa(source) != number


async def test_a_form_not_on_record_is_refused_even_if_the_script_catches_it(sim, jxa, caplog):
    forms = [
        "Arc.windows.tabs.id()",
        "w.tabs.whose({title: 'x'}).id()",
        "w.tabs.properties()",
        "w.minimized = true",
        "[...w.tabs]",
        "Arc.execute(w.tabs[0], {javascript: '1'}, {timeout: 1})",
        "$.NSTask",
        "ObjC.import('WebKit')",
    ]
    assert [await jxa(form) for form in forms] == [-2700] * len(forms)
    assert len(sim.refusals) == caplog.text.count("not on record") == len(forms)
    sim.refusals.clear()


async def test_a_new_tab_is_selected_raises_its_window_and_has_no_address_yet(jxa, site):
    await jxa("Arc.make({new: 'window'})")
    await jxa.until("Arc.windows.length === 3")

    await jxa("var t = Arc.Tab({url: %s}); w.tabs.push(t)", site("never"))

    assert await jxa("[t.url(), t.loading()]") == ["", True]
    assert await jxa("w.activeTab.id() === t.id() && Arc.windows[1].id() === w.id()") is True
    site.release.set()
    await jxa.until("t.url() === %s && !t.loading()", site("never"))


async def test_new_tabs_and_windows_can_be_slow_to_appear(sim, jxa):
    sim.quirks.update({"slow-new-tab", "slow-new-window"})
    both = "`${w.tabs.length} ${Arc.windows.length}`"
    make = "Arc.make({new: 'window'}); w.tabs.push(Arc.Tab({url: 'arc://a'}));"
    assert await jxa(make + both) == "4 2"
    await jxa.until(both + " === '5 3'")


async def test_a_little_arc_is_out_of_the_dictionarys_reach(sim, jxa):
    await jxa("Arc.tabs.push(Arc.Tab({url: 'arc://newtab'}))")
    assert await jxa("[Arc.windows.length, w.tabs.length]") == [2, 4]
    assert sim.browser.front_window.little


async def test_closing_removes_a_tab_but_not_a_window(sim, jxa):
    tab = await sim.user.open_tab("arc://newtab")
    await jxa("w.tabs.byId(%s).close(); w.close()", tab)
    assert await jxa("[w.visible(), w.tabs.id().includes(%s)]", tab) == [True, False]


async def test_a_space_can_be_focused(jxa):
    assert await jxa("w.spaces[1].focus(); w.activeSpace.title()") == "Work"


async def test_touching_a_quit_application_relaunches_it_without_its_flags(sim, jxa):
    sim.quirks.add("not-running")
    assert await jxa("[Arc.running(), Application('Arc').running()]") == [False, False]
    await jxa("Arc.windows.length")
    assert await jxa("Arc.running()") is True
    assert sim.browser.flags == ()


async def test_a_relaunch_can_leave_objects_and_ids_stale(sim, jxa):
    sim.quirks.update({"stale-after-relaunch", "new-ids-after-relaunch"})
    before = await jxa("w.id()")
    await sim.user.quit()
    await sim.user.launch()
    assert await jxa("Arc.windows.length") == -600
    assert before not in await jxa("Application('Arc').windows.id()")


async def test_a_starting_application_can_refuse_events_for_a_while(sim, jxa):
    sim.quirks.update({"slow-start", "not-running"})
    assert await jxa("Arc.launch(); Arc.windows.length") == -10000
    await jxa.until("Arc.windows.length === 2")


async def test_events_wait_for_consent(sim, jxa):
    sim.quirks.add("consent-dialog")
    assert await jxa.hangs("Arc.version()")
    sim.quirks.clear()
    assert await jxa.process.stdout.readline() == b'"1.165.0"\n'


async def test_the_application_answers_to_its_name_and_bundle_id_only():
    async with Simulator(app_name="ArcMod", bundle_id="org.example.mod") as sim:
        run = Shell(sim).osascript
        names = "['ArcMod', 'org.example.mod'].map((app) => Application(app).name())"
        assert (await run(names)).stdout == "ArcMod, ArcMod\n"
        assert "(-2700)" in (await run("Application('Arc')")).stderr


def test_a_misspelt_quirk_is_an_error():
    with pytest.raises(ValueError, match=r"'not-runing'.*not-running"):
        Simulator(quirks=["not-runing"])

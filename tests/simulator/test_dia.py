import pytest

from arc_simulator.live import Simulator

PRELUDE = """
var Dia = Arc, at = (id, window = w) => window.profiles.byName("Personal").tabs.byId(id);
var run = (id, javascript) => (delay(0.02), Dia.execute(at(id), { javascript }));
"""


@pytest.fixture(scope="module")
async def shared_simulator():
    async with Simulator(browser="dia", tabs=2) as running:
        yield running


@pytest.fixture
async def dia(jxa):
    await jxa(PRELUDE)
    return jxa


@pytest.fixture
async def tab(sim, site):
    return await sim.user.open_tab(site("home"))


async def test_profiles_stand_for_spaces_and_arcs_commands_are_missing(sim, dia):
    assert await dia("[w.profiles.name(), w.activeProfile.name()]") == [
        ["Personal", "Work"],
        "Personal",
    ]
    assert await dia("w.profiles.byName('Work').tabs.ispinned()") == [True]
    for command in ("select", "reload", "stop", "goBack"):
        assert await dia(f"Dia.{command}(w.tabs[0])") == -1708
    for form in ("w.spaces.length", "w.activeProfile.id()", "w.tabs.location()"):
        assert await dia(form) == -2700
    assert len(sim.refusals) == 3
    sim.refusals.clear()


async def test_a_tab_belongs_to_its_window_and_focus_raises_that(sim, dia):
    await dia("var t = Dia.Tab({url: 'dia://a'}); w.profiles.byName('Personal').tabs.push(t)")
    await dia("var other = Dia.windows.byId(%s)", await sim.user.open_window())
    assert await dia("at(t.id(), other).url()") == -1728
    sim.quirks.update({"dia-shared-tabs", "dia-focus-activates"})
    assert await dia("at(t.id(), other).url()") == "dia://a"

    await dia("t.focus()")

    assert sim.browser.front_window is sim.user.window
    assert sim.desktop.front_app == "Dia"


async def test_scripts_need_the_launch_flag(sim, shell, dia, tab):
    assert await dia("run(%s, 'document.title')", tab) == '"home"'
    await sim.user.install_update()
    assert await dia("run(%s, '1')", tab) == -10006
    await sim.user.quit()
    await shell.run("open", "-a", "Dia", "--args", "--enable-applescript-javascript")
    assert await dia("run(%s, '1')", tab) == "", "an unloaded tab does not hang"


async def test_an_empty_result_may_or_may_not_have_run(sim, dia, tab):
    count = "run(%s, 'document.title += 1')"
    sim.quirks.add("dia-slow-to-recover")
    replies = await dia(f"delay(0.3); Array.from({{length: 4}}, () => {count})", tab)
    assert "" in replies
    ran = "home" + "1" * (4 - replies.count(""))
    assert await sim.evaluate(tab, "document.title") == ran

    sim.quirks.symmetric_difference_update({"dia-slow-to-recover", "dia-loses-replies"})
    assert (await dia(f"[{count}, {count}]", tab, tab)).count("") == 1
    assert await sim.evaluate(tab, "document.title") == ran + "11"


async def test_a_loading_tab_answers_or_hangs(sim, dia, site):
    tab = await sim.user.open_tab(site("stuck"), wait=False)
    await dia.until("at(%s).title() === 'stuck' && at(%s).url() !== ''", tab, tab)
    assert await dia("run(%s, '1')", tab) == "1"
    sim.quirks.add("dia-hangs-while-loading")
    assert await dia.hangs("run(%s, '1')", tab)


async def test_the_active_tab_may_show_only_in_front(sim, dia):
    tab = await sim.user.open_tab("dia://newtab")
    sim.quirks.add("dia-hides-active-tab")
    assert await dia("w.activeTab.id()") == -1728
    await sim.user.switch_to("Dia")
    assert await dia("w.activeTab.id()") == tab

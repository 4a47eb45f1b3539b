import re

from arc_simulator.witness import Change

IDLE = "ObjC.import('CoreGraphics'); $.CGEventSourceSecondsSinceLastEventType(1, 0xFFFFFFFF)"


def kinds(sim):
    return {change.what for change in sim.user.seen}


async def test_both_idle_clocks_follow_the_user(sim, shell, jxa):
    async def clocks():
        printed = (await shell.run("ioreg", "-c", "IOHIDSystem", "-d", "4")).stdout
        return min(map(int, re.findall(r'"HIDIdleTime" = (\d+)', printed))) / 1e9, await jxa(IDLE)

    assert min(await clocks()) >= 3600
    await sim.user.start_typing()
    assert max(await clocks()) < 0.1
    await sim.user.pause(ago=100)
    assert all(100 <= seconds < 3600 for seconds in await clocks())


async def test_a_burst_of_typing_ends_by_itself(sim, jxa):
    await sim.user.type_for(0.05)
    assert sim.desktop.typing
    await jxa.until(f"{IDLE} > 0.1")


async def test_the_users_own_actions_and_background_work_are_not_seen(sim, jxa, site):
    background = await sim.user.open_tab(site("home"))
    await sim.user.open_tab("arc://newtab")
    await sim.user.switch_to("Arc")
    await sim.user.close_window(await sim.user.open_window())

    await jxa("exec(%s, '1'); var t = w.tabs.byId(%s); Arc.reload(t); t.close()", *[background] * 2)

    assert sim.user.seen == []


async def test_a_change_is_seen_even_if_it_is_undone(sim, jxa):
    own = await sim.user.open_tab("arc://newtab")
    await sim.user.start_typing()

    other = await jxa("var t = Arc.Tab({url: 'arc://a'}); w.tabs.push(t); t.id()")
    await sim.user.pause()
    await jxa("w.tabs.byId(%s).select()", own)

    assert sim.user.seen == [
        Change("active tab", own, other, while_typing=True),
        Change("active tab", other, own, while_typing=False),
    ]


async def test_navigating_the_users_tab_is_seen(sim, jxa):
    await sim.user.open_tab("arc://newtab")
    await jxa("w.activeTab.url = 'arc://settings'")
    assert kinds(sim) == {"navigations"}


async def test_a_new_window_takes_focus_and_may_do_worse(sim, jxa):
    await jxa("Arc.make({new: 'window'})")
    await jxa.until("Arc.windows.length === 3")
    assert kinds(sim) == {"windows", "front window", "focused window"}

    sim.quirks.update({"creating-activates", "user-window-moves"})
    await jxa("Arc.make({new: 'window'})")
    await jxa.until("Arc.windows.length === 4")
    assert {"front app", "frame"} < kinds(sim)


async def test_a_minimized_window_may_stall_a_new_tab_or_come_back_for_it(sim, jxa, site):
    sim.quirks.add("minimized-tabs-stall")
    await sim.user.minimize_window(sim.user.window.id)
    push = "var t = Arc.Tab({url: %s}); w.tabs.push(t);"
    assert await jxa(push + "delay(0.3); [t.url(), w.visible()]", site("a")) == ["", False]

    sim.quirks.add("new-tab-unminimizes")
    await jxa(push, site("b"))

    await jxa.until("['a', 'b'].every((title) => w.tabs.title().includes(title))")

import pytest

from arc_simulator.model import Frame

SECOND_DISPLAY = Frame(-1920, -300, 1920, 1080)


@pytest.fixture
async def ax(jxa):
    await jxa("""
        var events = Application("System Events"), arc = events.processes["Arc"];
        var identify = (win) => win.attributes["AXIdentifier"].value();
        var focused = () => identify(arc.attributes["AXFocusedWindow"].value());
        var win = arc.windows[0];
    """)
    return jxa


async def test_minimized_windows_are_listed_but_not_closed_or_distant_ones(sim, ax):
    sim.quirks.add("ax-windows-by-index")
    closed, distant, minimized = [await sim.user.open_window() for _ in range(3)]
    await sim.user.close_window(closed)
    await sim.user.move_to_other_desktop(distant)
    await sim.user.minimize_window(minimized)

    listed = await ax("arc.windows().map(identify)")

    assert listed == [f"bigBrowserWindow-{each}" for each in (minimized, sim.user.window.id)]
    assert await ax("Arc.windows.byId(%s).visible()", minimized) is False
    assert await ax("win.attributes['AXMinimized'].value()") is True


async def test_windows_with_one_title_are_mistaken_for_each_other(sim, ax):
    front = await sim.user.open_window()
    assert await ax("arc.windows().map(identify)") == [f"bigBrowserWindow-{front}"] * 2


async def test_little_arcs_and_strays_have_other_identifiers(sim, ax):
    await ax("Arc.tabs.push(Arc.Tab({url: 'arc://newtab'}))")
    assert (await ax("identify(win)")).startswith("littleBrowserWindow-")
    sim.quirks.add("unidentified-window")
    assert await ax("identify(win)") == -1728


async def test_frames_are_clamped_and_shifted(sim, ax):
    sim.desktop.displays.append(SECOND_DISPLAY)
    assert await ax("win.size = [1920, 1055]; win.size()") == [1512, 887]
    assert await ax("win.position = [-1920, -300]; win.position()") == [-1895, -250]
    assert await ax("win.position = [-1920, -300]; win.position()") == [-1920, -275]
    assert await ax("win.position = [9000, 9000]; win.position()") == [-1920, -275]


@pytest.mark.parametrize(
    ("setter", "source"),
    [
        ("geometry", "win.position = [90, 90]"),
        ("minimize", "win.attributes['AXMinimized'].value = true"),
        ("focus", "arc.windows[1].attributes['AXMain'].value = true"),
    ],
)
async def test_a_setter_may_fail_do_nothing_or_work(sim, ax, setter, source):
    await sim.user.open_window()
    sim.quirks.add(f"{setter}-setter-fails")
    assert await ax(source) == -10006
    sim.quirks.symmetric_difference_update({f"{setter}-setter-fails", f"{setter}-setter-ignored"})
    assert await ax(source) != -10006
    assert sim.user.seen == []
    sim.quirks.clear()
    await ax(source)
    assert sim.user.seen != []


async def test_raising_neither_focuses_the_window_nor_activates_the_browser(sim, ax):
    sim.quirks.add("ax-windows-by-index")
    other = await sim.user.open_window()
    await ax("arc.windows[1].actions['AXRaise'].perform()")
    assert await ax("[Arc.windows[1].id(), Arc.frontmost()]") == [sim.user.window.id, False]
    assert (await ax("focused()")).endswith(other)
    await ax("win.attributes['AXMain'].value = true")
    assert (await ax("focused()")).endswith(sim.user.window.id)


async def test_the_front_application_is_read_and_restored(sim, ax):
    front = "events.processes.whose({frontmost: true})[0].bundleIdentifier()"
    restore = "events.processes.whose({bundleIdentifier: 'com.apple.mail'})[0].frontmost = true;"
    assert await ax(f"Arc.activate(); {front}") == "company.thebrowser.Browser"
    sim.quirks.add("front-app-sticks")
    assert await ax(restore + front) == "company.thebrowser.Browser"
    sim.quirks.clear()
    assert await ax(restore + front) == "com.apple.mail"


async def test_each_refusal_has_its_number(sim, ax):
    await ax("ObjC.import('ApplicationServices')")
    assert await ax("$.AXIsProcessTrusted()") is True
    refusals = {"": -1719, "-1728": -1728, "-25211": -25211}
    for suffix, number in refusals.items():
        sim.quirks.clear()
        sim.quirks.add(f"no-accessibility{suffix}")
        assert await ax("arc.windows()") == number
        assert await ax("[$.AXIsProcessTrusted(), arc.frontmost()]") == [False, False]
    sim.quirks.add("system-events-refused")
    assert await ax("arc.frontmost()") == -1743


async def test_asking_about_a_quit_browser_does_not_launch_it(sim, ax):
    await sim.user.quit()
    assert await ax("arc.windows()") == -1728
    assert not sim.browser.running


async def test_appkit_is_frozen_until_the_run_loop_turns(sim, jxa):
    front = "$.NSWorkspace.sharedWorkspace.frontmostApplication.localizedName.js"
    both = f"[$.NSScreen.screens.count, {front}]"
    assert await jxa(f"ObjC.import('AppKit'); {both}") == ["1", "Terminal"]
    sim.desktop.displays.append(SECOND_DISPLAY)
    await sim.user.switch_to("Mail")
    assert await jxa(both) == ["1", "Terminal"]

    await jxa("$.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0))")

    assert await jxa(both) == ["2", "Mail"]
    assert await jxa("$.NSScreen.screens.objectAtIndex(1).frame.origin") == {"x": -1920, "y": 202}


async def test_the_window_list_names_the_front_application_at_once(sim, jxa):
    await jxa("ObjC.import('CoreGraphics')")
    await sim.user.switch_to("Arc")
    listed = await jxa("ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(17, 0)))")
    assert [w["kCGWindowOwnerName"] for w in listed if w["kCGWindowLayer"] == 0] == ["Arc"]

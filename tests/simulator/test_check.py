import asyncio
from collections import ChainMap
from dataclasses import replace
from unittest.mock import patch

import pytest

from arc_simulator.check.bench import Patience, open_bench
from arc_simulator.check.checking import ASSUMPTIONS, Verdict, check, try_all
from arc_simulator.check.windows import later_grant, new_window
from arc_simulator.host import Host
from arc_simulator.live import Simulator
from arc_simulator.quirks import QUIRKS

# The assumption that each quirk breaks.
ON_THE_DESKTOP = {
    "automation-refused": "automation",
    "consent-dialog": "automation",
    "not-running": "running",
    "not-installed": "installed",
    "no-windows": "open-window",
    "slow-start": "ready-after-launch",
    "stale-after-relaunch": "application-survives",
    "new-ids-after-relaunch": "ids-survive",
    "refuses-to-quit": "quits",
    "launch-fails": "launches",
    "worker-never-ready": "worker",
    "single-error-prefix": "error-wording",
    "slow-new-window": "new-window-promptly",
    "no-spaces-by-id": "spaces-by-id",
    "no-bulk-loading": "bulk-loading",
    "creating-activates": "creating-stays-behind",
    "user-window-moves": "other-windows-stay",
    "no-accessibility": "accessibility",
    "no-accessibility-1728": "accessibility",
    "no-accessibility-25211": "accessibility",
    "system-events-refused": "system-events",
    "unidentified-window": "window-identifiers",
    "geometry-setter-fails": "window-geometry",
    "geometry-setter-ignored": "window-geometry",
    "minimize-setter-fails": "minimize",
    "minimize-setter-ignored": "minimize",
    "focus-setter-fails": "window-focus",
    "focus-setter-ignored": "window-focus",
    "browser-window-on-top": "top-window",
    "front-app-sticks": "front-app-returns",
}
IN_TABS = {
    "javascript-off": "javascript",
    "javascript-off-silent": "javascript",
    "empty-null": "empty-result",
    "empty-text-null": "empty-result",
    "result-before-microtasks": "promise-jobs",
    "asleep-gives-empty": "no-page-hangs",
    "late-loading": "loading-at-once",
    "execute-resumes": "lost-while-loading",
    "background-execute-hangs": "background-execute",
    "popups-blocked": "popups",
    "pushed-tab-unusable": "pushed-tab-id",
    "new-tab-url-newtab": "new-tab-url",
    "slow-new-tab": "new-tab-promptly",
    "new-tab-unminimizes": "stays-minimized",
    "minimized-tabs-stall": "minimized-tab-loads",
    "ax-windows-by-index": "window-references",
    "devtools-silent": "devtools-port",
    "devtools-forbidden": "devtools-port",
    "devtools-frozen": "devtools-answers",
    "devtools-drops-socket": "devtools-background",
    "devtools-no-download-events": "devtools-downloads",
    "devtools-no-printing": "devtools-printing",
    "another-browser-on-port": "devtools-same-browser",
}
# It shows only when a display is plugged in.
BEYOND_A_CHECK = {"screens-never-freeze"}


@pytest.fixture(scope="module")
async def mac():
    async with Simulator(devtools=True, tabs=3) as simulator:
        yield simulator


def test_every_quirk_of_arc_has_its_assumption():
    of_arc = {quirk for quirk in QUIRKS if not quirk.startswith("dia-")}

    assert of_arc == {*ON_THE_DESKTOP, *IN_TABS, *BEYOND_A_CHECK}


async def test_all_holds_on_the_simulator_and_the_user_finds_things_as_they_were(mac, capsys):
    await mac.reset()
    users_tab = await mac.user.open_tab("arc://newtab")

    def users_view():
        window, browser = mac.user.window, mac.browser
        shown = window.active_tab.id, window.space.id, window.frame
        return *shown, browser.focused_window.id, mac.desktop.front_app, set(browser.tabs)

    before = users_view()

    status = await check(Host.of(mac.environ), Patience(60, 0.1), restart=False)

    table = capsys.readouterr().out
    assert status == 0, table
    assert f"{len(ASSUMPTIONS) - 6} held, 0 failed, 6 not tried." in table
    assert users_view() == before
    assert before[0] == users_tab
    assert (mac.refusals, mac.browser.launches) == ([], 0)


async def test_a_failure_is_named_and_what_rests_on_it_is_not_tried(capsys):
    async with Simulator(quirks=["not-running"]) as simulator:
        assert await check(Host.of(simulator.environ), Patience(60), restart=True) == 1
        assert not simulator.browser.running

    assert "Failed: running.\n" in capsys.readouterr().out


async def test_a_later_grant_holds_only_once_a_new_process_sees_it(mac):
    await mac.reset()
    mac.quirks.add("no-accessibility")

    async def verdict(seconds):
        host, alone = Host.of(mac.environ), replace(later_grant, needs=())
        async with open_bench(host, Patience(seconds), may_restart=False, awaits_grant=True) as at:
            return (await try_all(at, [alone], print))[-1].verdict

    assert await verdict(0.01) is Verdict.FAILED
    with patch("builtins.print", lambda *_, **__: mac.quirks.clear()):
        assert await verdict(60) is Verdict.HELD
    assert await verdict(60) is Verdict.NOT_TRIED


def rests_on_a_window(assumption):
    return any(need is new_window or rests_on_a_window(need) for need in assumption.needs)


async def failures(simulator, quirks):
    """Tries only the assumption concerned. What that rests on has held in the test above."""
    named = {}
    for quirk, name in quirks:
        (assumption,) = [one for one in ASSUMPTIONS if one.name == name]
        needs = (replace(new_window, needs=()),) if rests_on_a_window(assumption) else ()
        alone = replace(assumption, needs=needs)
        # A stall of the machine can hide a quirk that is a short delay.
        for glance in (0.2, 1, 3):
            await simulator.reset()
            simulator.quirks.add(quirk)
            host, patience = Host.of(simulator.environ), Patience(2 * glance, glance)
            async with open_bench(host, patience, may_restart=True) as bench:
                *_, finding = await try_all(bench, [alone], print)
            if finding.verdict is Verdict.FAILED:
                named[quirk] = finding.assumption.name
                break
    return named


async def test_each_quirk_breaks_its_assumption(mac):
    on_the_desktop, in_tabs = iter(ON_THE_DESKTOP.items()), iter(IN_TABS.items())

    async def on_another_mac(quirks, **options):
        async with Simulator(**options) as simulator:
            return await failures(simulator, quirks)

    found = await asyncio.gather(
        failures(mac, in_tabs),
        on_another_mac(in_tabs, devtools=True),
        on_another_mac(on_the_desktop),
        on_another_mac(on_the_desktop),
    )

    assert dict(ChainMap(*found)) == ON_THE_DESKTOP | IN_TABS

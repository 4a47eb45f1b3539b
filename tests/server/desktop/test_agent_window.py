import asyncio
import json
import sys
from pathlib import Path
from unittest.mock import patch

import anyio
import pytest

from arc_core.errors import InvalidArguments
from arc_core.placement import Placement
from arc_server.browsers.apple.display_changes import DisplayChanges, NotShown
from arc_server.browsers.apple.window_record import WindowRecord
from arc_server.clock import Clock
from arc_server.config import ServerSettings
from arc_simulator.model import Frame
from tests.support.agent import eventually

# The browser's own page needs no Chromium, and these tests are about windows.
BLANK = "arc://settings"
SECOND = Frame(-2560, -300, 2560, 1440)


async def open_blank(agent, **arguments):
    return await agent.call("open_url", url=BLANK, wait_until_loaded=False, **arguments)


def window_of(simulator, reply):
    return simulator.browser.window(reply["agentWindow"]["id"])


async def test_eight_servers_make_one_window_and_keep_to_their_own_tabs(simulator, environ):
    simulator.quirks.add("pushed-tab-unusable")
    program = Path(__file__).with_name("eight_servers.py")
    done = await anyio.run_process([sys.executable, program], env=environ, stderr=None)

    servers = json.loads(done.stdout)
    for number, replies in enumerate(servers):
        own = [(row["id"], row["url"]) for row in replies["list_tabs"]["tabs"]]
        assert own == [(replies["open_url"]["tab"]["id"], f"arc://page-{number}")]
    assert [replies["close_own_tabs"]["closed"] for replies in servers[1::2]] == [1] * 4
    windows = [replies["open_url"]["agentWindow"] for replies in servers]
    assert len(simulator.browser.open_windows) == 2
    assert len({window["id"] for window in windows}) == 1
    assert sum(window["created"] for window in windows) == 1
    left = sorted(tab.url for tab in simulator.browser.tabs.values())
    assert left == [f"arc://page-{number}" for number in (0, 2, 4, 6)]


async def test_the_node_servers_lock_is_waited_for_and_its_window_reused(
    simulator, agent, tmp_path
):
    lock, record = tmp_path / "agent-window.lock", tmp_path / "agent-window.json"
    lock.touch()
    opening = asyncio.create_task(open_blank(agent))
    await agent.call("arc_status")
    theirs = {"windowId": await simulator.user.open_window(), "placed": False, "createdBy": "node"}
    record.write_text(json.dumps(theirs))
    assert not simulator.browser.tabs
    lock.unlink()

    assert (await opening)["agentWindow"]["id"] == theirs["windowId"]
    assert json.loads(record.read_text()) == theirs | {"placed": True, "placement": "none"}
    assert not lock.exists()


@pytest.mark.parametrize("damage", ['{"windowId": ', '{"windowId": 7}'])
async def test_a_damaged_record_is_set_aside_and_costs_no_second_window(agent, tmp_path, damage):
    first = await open_blank(agent)
    record = tmp_path / "agent-window.json"
    written = json.loads(record.read_text())
    record.write_text(damage)

    assert not (await open_blank(agent))["agentWindow"]["created"]
    assert json.loads(record.read_text()) == written
    assert written["windowId"] == first["agentWindow"]["id"]
    assert list(written) == [
        *("version", "windowId", "createdAt", "createdBy", "requested", "placed", "placement")
    ]
    assert [kept.read_text() for kept in tmp_path.glob("*.damaged-*")] == [damage]


def test_the_records_have_a_version_and_a_later_releases_are_left_alone(tmp_path):
    record = WindowRecord(ServerSettings(state_dir=tmp_path), Clock())
    files = [tmp_path / "agent-window.json", tmp_path / "agent-window.selected"]

    def written_after_use():
        record.begin("ours", Placement.NONE)
        record.note_selected("tab")
        return [json.loads(file.read_text()) for file in files]

    assert [each["version"] for each in written_after_use()] == [1, 1]
    for file in files:
        file.write_text('{"version": 2}')
    assert written_after_use() == [{"version": 2}] * 2
    assert record.read().window_id == "ours"


async def test_an_unusable_state_directory_costs_no_second_window(serving, tmp_path):
    (tmp_path / "file").touch()
    async with serving(state_dir=tmp_path / "file" / "state") as agent:
        made = [(await open_blank(agent))["agentWindow"]["created"] for _ in range(2)]

    assert made == [True, False]


@pytest.mark.parametrize(
    "quirks", [(), ("no-accessibility",), ("no-accessibility-1728",), ("system-events-refused",)]
)
async def test_only_a_closed_window_is_replaced(simulator, agent, quirks):
    simulator.quirks.update(quirks)
    first = await open_blank(agent)
    window = window_of(simulator, first)

    await simulator.user.move_to_other_desktop(window.id)
    elsewhere = await open_blank(agent)
    window.on_other_desktop = False
    await simulator.user.minimize_window(window.id)
    minimized = await open_blank(agent)
    await simulator.user.close_window(window.id)
    status = (await agent.call("arc_status"))["agentWindow"]
    closed = await open_blank(agent)

    replies = (first, elsewhere, minimized, closed)
    assert [reply["agentWindow"]["created"] for reply in replies] == [True, False, False, True]
    assert ["accessibilityNote" in reply for reply in replies] == [bool(quirks), *[False] * 3]
    assert (status["exists"], status["accessibility"]["available"]) == (False, not quirks)


@pytest.mark.parametrize("quirks", [(), ("ax-windows-by-index", "unidentified-window")])
async def test_the_window_is_placed_once_and_the_users_stays_put(simulator, agent, quirks):
    simulator.quirks.update(quirks, ["user-window-moves"])
    simulator.desktop.displays += [SECOND, Frame(1512, 0, 1920, 1080)]
    users = simulator.user.window.frame

    reply = await open_blank(agent)

    window = window_of(simulator, reply)
    assert reply["agentWindow"]["placement"] == "second-display"
    assert window.frame.overlap(SECOND) == window.frame.width * window.frame.height
    assert (simulator.user.window.frame, reply["userWindowsMovedBack"]) == (users, 1)
    display = (await agent.call("arc_status"))["agentWindow"]["display"]
    assert display == {"index": 1, "isMain": False, "width": 2560, "height": 1440}
    window.frame = dragged = Frame(100, 100, 800, 600)
    await open_blank(agent)
    assert window.frame == dragged


async def test_an_unplaced_window_is_placed_once_accessibility_allows(simulator, agent):
    simulator.desktop.displays.append(SECOND)
    simulator.quirks.add("no-accessibility-25211")
    before = await open_blank(agent)
    simulator.quirks.clear()
    after = await open_blank(agent)

    assert [r["agentWindow"]["placement"] for r in (before, after)] == ["none", "second-display"]


@pytest.mark.parametrize(
    ("placement", "quirk"),
    [
        ("none", None),
        ("second-display", "geometry-setter-fails"),
        ("auto", "geometry-setter-ignored"),
        ("minimized", "minimize-setter-fails"),
        ("minimized", "minimize-setter-ignored"),
    ],
)
async def test_a_placement_that_did_not_happen_is_not_claimed(simulator, serving, placement, quirk):
    simulator.desktop.displays.append(SECOND)
    simulator.quirks.update(filter(None, [quirk]))
    async with serving(window_placement=placement) as agent:
        reply = await open_blank(agent)

    assert reply["agentWindow"]["placement"] == "none"
    assert ("note" in reply["agentWindow"]) == bool(quirk)
    assert not window_of(simulator, reply).frame.overlap(SECOND)


@pytest.mark.parametrize("quirk", ["new-tab-unminimizes", "minimized-tabs-stall"])
async def test_a_minimized_window_loads_its_tabs_and_stays_minimized(simulator, serving, quirk):
    simulator.quirks.add(quirk)
    async with serving(window_placement=" Minimized ") as agent:
        tab = await agent.open("<p>Loaded")

        assert await tab.text() == "Loaded"
        assert window_of(simulator, tab.opened).minimized
        assert (await agent.call("arc_status"))["agentWindow"]["minimized"]


async def test_a_tab_that_the_user_opens_at_the_same_moment_is_not_taken_for_ours(
    simulator, agent, site
):
    await open_blank(agent)
    simulator.quirks.update(["slow-new-tab", "pushed-tab-unusable"])
    url, theirs = site.page("<title>Same</title>"), []
    later = simulator.browser.tasks.later

    def user_gets_in_first(seconds, action):
        theirs.append(simulator.browser.add_tab(url, simulator.user.window.space).id)
        later(seconds, action)

    simulator.browser.tasks.later = user_gets_in_first
    try:
        tab = await agent.open(url)
    finally:
        del simulator.browser.tasks.later

    assert theirs and tab.id not in theirs


async def test_a_call_cancelled_while_the_window_is_made_costs_no_second_one(
    simulator, agent, tmp_path
):
    simulator.quirks.add("slow-new-window")
    asked = asyncio.Event()
    later = simulator.browser.tasks.later
    simulator.browser.tasks.later = lambda *what: (asked.set(), later(*what))
    try:
        opening = asyncio.create_task(open_blank(agent))
        await asked.wait()
    finally:
        del simulator.browser.tasks.later
    opening.cancel()

    await eventually(lambda: asyncio.to_thread((tmp_path / "agent-window.json").exists))
    await open_blank(agent)
    assert len(simulator.browser.open_windows) == 2


async def test_a_window_whose_maker_died_before_recording_it_is_found(simulator, serving):
    with patch.object(WindowRecord, "begin", side_effect=InvalidArguments("The end.")):
        async with serving() as dying:
            await dying.fails("open_url", url=BLANK)
    async with serving() as agent:
        reply = await open_blank(agent)

    assert len(simulator.browser.open_windows) == 2
    assert window_of(simulator, reply) is not simulator.user.window


async def test_a_window_that_the_user_works_in_is_not_taken_for_an_unrecorded_one(
    simulator, agent, tmp_path
):
    begun = tmp_path / "agent-window.making"
    begun.write_text(json.dumps({"before": [simulator.user.window.id], "at": 0}))
    browser = simulator.browser
    tab = browser.tabs[await simulator.user.open_tab("arc://theirs")]
    browser.select(theirs := browser.window(await simulator.user.open_window()), tab)

    assert window_of(simulator, await open_blank(agent)) is not theirs
    assert not begun.exists()


async def test_a_tab_that_is_late_is_not_confused_with_one_that_the_user_opens(
    simulator, agent, monkeypatch
):
    await open_blank(agent)
    simulator.quirks.update(["slow-new-tab", "pushed-tab-unusable"])
    later, theirs = simulator.browser.tasks.later, []

    def user_opens_one_meanwhile(seconds, action):
        theirs.append(simulator.browser.add_tab("arc://theirs", simulator.user.window.space).id)
        simulator.desktop.typing = True
        later(0.3, action)

    monkeypatch.setattr("arc_server.browsers.apple.new_tab._SURELY_LISTED_SECONDS", 0)
    monkeypatch.setattr(simulator.browser.tasks, "later", user_opens_one_meanwhile)

    assert (await open_blank(agent))["tab"]["id"] != theirs[0]


async def test_a_tab_is_ours_even_if_the_call_that_made_it_fails(simulator, agent):
    with patch.object(DisplayChanges, "present", side_effect=NotShown("It is busy.")):
        await agent.fails("open_url", url=BLANK, activate=True)

    assert (await agent.call("close_own_tabs"))["closed"] == 1


async def test_with_no_tab_to_close_the_browser_need_not_run(simulator, agent):
    await simulator.user.quit()

    assert (await agent.call("close_own_tabs", include_stale=True))["closed"] == 0


async def test_bad_settings_fall_back_and_are_shown(serving):
    bad = {"window": "own", "window_placement": "left", "idle_ms": "nan", "idle_wait_ms": "1e9"}
    async with serving(**bad) as agent:
        status = await agent.call("arc_status")

    window, activity = status["agentWindow"], status["userActivity"]
    assert (window["mode"], window["placementRequested"]) == ("dedicated", "auto")
    assert (activity["requiredIdleMs"], activity["maxWaitMs"]) == (1500, 45000)
    warnings = window["configWarnings"] + activity["configWarnings"]
    assert [text.partition(":")[0] for text in warnings] == [f"ARC_MCP_{n.upper()}" for n in bad]

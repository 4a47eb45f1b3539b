import os

import psutil
import pytest

from arc_server.browsers.apple.worker import source
from arc_simulator.cli import main
from arc_simulator.host import Host, Refused
from arc_simulator.live import Simulator
from arc_simulator.record.collapsing import distilled, renumbered, settled
from arc_simulator.record.recording import record, record_all
from arc_simulator.record.scenarios import Scenario
from arc_simulator.record.scrubbing import scrubbed
from arc_simulator.record.territory import Territory
from arc_simulator.record.workers import Workers
from arc_simulator.transcript.file import Exchange, Step, loads
from arc_simulator.transcript.requests import Request

SITE = "http://127.0.0.1:4321/"


@pytest.fixture(scope="module")
async def mac():
    async with Simulator(devtools=True, tabs=3) as simulator:
        yield simulator


@pytest.fixture
async def users_tab(mac, site):
    """The user's tab and spaces, with a canary in each name, and a cookie that our site gets."""
    await mac.reset()
    for space in mac.browser.spaces:
        space.title = f"canary {space.title}"
    for pinned in mac.browser.tabs.values():
        pinned.title, pinned.url = "canary title", "https://canary.example/"
    tab = await mac.user.open_tab(site("canary?canary"))
    await mac.evaluate(tab, "document.cookie = 'canary=canary; path=/'")
    mac.user.seen.clear()
    return tab


async def test_a_scenario_recorded_twice_is_the_same_and_holds_nothing_of_the_users(
    mac, users_tab, tmp_path, monkeypatch
):
    home = tmp_path / "canary"
    home.mkdir()
    (home / "sketch.txt").write_text("A lamp.")
    monkeypatch.setenv("HOME", str(home))
    heard = []

    async def look_at_everything(agent):
        await agent("open_url", url=f"{agent.site}/order.html", timeout_ms=30_000)
        heard.append(str(await agent("list_tabs")))
        await agent("network_requests")
        await agent("click", selector="#stock", settle_ms=0)
        await agent("wait_for_text", texts=["in stock"], timeout_ms=30_000)
        heard.append(str(await agent("network_requests", "stock.json", include_headers=True)))
        await agent("upload_file", selector="#sketch", paths=[str(home / "sketch.txt")])
        await agent("screenshot", timeout_ms=30_000)
        await agent("close_tab")

    host, scenario = Host.of(mac.environ), Scenario(look_at_everything, devtools=True)
    tabs = set(mac.browser.tabs)

    first = await record(host, "survey", scenario)
    second = await record(host, "survey", scenario)

    assert first == second
    assert "canary" in heard[0]
    assert "cookie" in heard[1].lower()
    ids = [*tabs, mac.user.window.id, *(space.id for space in mac.browser.spaces)]
    for secret in ("canary", "cookie", "user-agent", "function", str(host.port), *ids):
        assert secret.lower() not in first.lower()
    assert "IMAGE " in first
    assert loads(first).source == "simulator"
    assert set(mac.browser.tabs) == tabs
    assert mac.user.window.active_tab.id == users_tab
    assert users_tab not in {command.tab_id for command in mac.devtools.commands}


async def test_a_scenario_that_reaches_for_the_users_tab_is_stopped_and_cleaned_up(mac, users_tab):
    async def pry(agent):
        await agent("open_url", url=f"{agent.site}/order.html", timeout_ms=30_000)
        await agent("get_page_content", tab_id=users_tab)

    tabs = set(mac.browser.tabs)

    with pytest.raises(Refused, match="not the recording's"):
        await record(Host.of(mac.environ), "prying", Scenario(pry))

    assert set(mac.browser.tabs) == tabs


@pytest.mark.parametrize("goes_on", [True, False])
async def test_a_tab_that_the_user_has_taken_elsewhere_is_neither_used_nor_closed(
    mac, users_tab, site, goes_on
):
    theirs, taken = site("theirs"), []

    async def be_interrupted(agent):
        opened = await agent("open_url", url=f"{agent.site}/order.html", timeout_ms=30_000)
        taken.append(opened["tab"]["id"])
        mac.browser.navigator.go(mac.browser.tabs[taken[0]], theirs)
        await agent("wait_for_load", url_contains=theirs, timeout_ms=30_000)
        if goes_on:
            await agent("execute_javascript", code="document.title = 'Touched'")

    with pytest.raises(Refused, match="another site"):
        await record(Host.of(mac.environ), "interrupted", Scenario(be_interrupted))

    assert taken[0] in mac.browser.tabs
    assert await mac.evaluate(taken[0], "document.title") == "theirs"


async def test_ctrl_c_spares_the_workers_that_are_to_close_the_tabs(mac):
    others, workers = set(psutil.Process().children()), Workers(Host.of(mac.environ))
    try:
        line = {"id": 1, "op": "idleSeconds", "app": "Arc", "args": {}}
        await workers.ask(["-l", "JavaScript", "-e", source("serve")], line)
        groups = {os.getpgid(new.pid) for new in set(psutil.Process().children()) - others}
    finally:
        await workers.aclose()

    assert groups and os.getpgrp() not in groups


@pytest.fixture
def territory():
    territory = Territory()
    push = {"event": "pushTab", "args": {"windowId": "w", "url": SITE}}
    territory.admit(Request(push, acts=True))
    territory.learn(push, {"pushedId": None, "before": []})
    listed = {"urls": {"ours": "arc://newtab", "theirs": "https://a.test/"}, "activeTabId": "ours"}
    territory.learn({"event": "tabsBesides"}, listed)
    return territory


@pytest.mark.parametrize(
    "shown",
    [
        {"event": "close", "args": {"tabId": "theirs"}},
        {"event": "navigate", "args": {"tabId": "ours", "url": "http://127.0.0.1:43210/"}},
        {"devtools": "Target.attachToTarget", "args": {"targetId": "theirs"}},
        {"devtools": "Target.setAutoAttach", "args": {"autoAttach": True}},
        {"devtools": "Browser.close"},
        {"event": "quit"},
    ],
)
def test_no_action_reaches_beyond_the_recordings_tabs_and_site(territory, shown):
    territory.admit(Request({"event": "close", "args": {"tabId": "ours"}}, acts=True))

    with pytest.raises(Refused):
        territory.admit(Request(shown, acts=True))


def test_a_page_that_the_user_opens_in_the_recordings_window_stays_theirs(territory):
    listed = {"urls": {"linked": "https://a.test/"}, "activeTabId": "linked"}

    territory.learn({"event": "tabsBesides"}, listed)

    assert territory.tabs == ["ours"]


def test_only_listed_fields_are_kept(territory):
    tab = {"title": "canary", "url": "https://canary.test/", "location": "pinned", "new": "canary"}
    listed = Exchange({"event": "tab", "args": {"tabId": "canary"}}, {"answer": tab})
    failed = Exchange({"event": "about"}, {"error": {"number": -1, "text": "canary"}})
    event = {"method": "Network.requestWillBeSentExtraInfo", "params": {"headers": "canary"}}

    (step,) = scrubbed([Step(events=[event], reads=[listed, failed])], territory)

    assert "canary" not in str(step)
    assert step.reads[0].outcome["answer"]["location"] == "pinned"
    with pytest.raises(Refused, match="fields of novelty"):
        scrubbed([Step(reads=[Exchange({"event": "novelty"}, {"answer": "canary"})])], territory)


def test_polls_collapse_to_the_answers_that_a_replay_needs():
    def read(op, answer):
        return Exchange({"event": op}, {"answer": answer})

    loaded, new = read("loading", False), read("tab", "new")
    polled = Step(reads=[read("tab", "old"), loaded, new, read("loading", True), read("about", 1)])
    steps = [settled(polled), Step(reads=[loaded])]

    kept = distilled(steps, [[loaded, new, loaded], [loaded]])

    assert steps[0].reads == [new, loaded, read("about", 1)]
    assert [step.reads for step in kept] == [[loaded, new], []]
    assert renumbered("TAB-7 WINDOW-9 TAB-3 TAB-7") == "TAB-1 WINDOW-1 TAB-2 TAB-1"


async def test_what_cannot_be_recorded_is_explained(mac, tmp_path, capsys):
    host = Host.of({**mac.environ, "ARC_MCP_CDP": "0"})
    (tmp_path / "file").touch()

    with pytest.raises(Refused, match="Choose from: sign-in"):
        await record_all(host, ["signin"], tmp_path)
    with pytest.raises(Refused, match="cannot be made"):
        await record_all(host, ["tabs"], tmp_path / "file")
    assert await record_all(host, ["devtools"], tmp_path) == 1
    assert "--devtools" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["check"], ["record", "--out", "unused"]])
def test_without_an_osascript_it_says_where_to_run(command, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))

    assert main(command) == 2
    assert "simulator live" in capsys.readouterr().err

"""What can be known of Firefox without one."""

import asyncio
import json
from pathlib import PurePath
from types import SimpleNamespace

import pytest
from websockets.asyncio.server import serve

from arc_core.sensitive_paths import HOME_FOLDERS, is_sensitive
from arc_server.browsers.firefox import profiles
from arc_server.browsers.firefox.agent_window import FirefoxAgentWindow
from arc_server.browsers.firefox.profiles import SERVER_FILE, address_in, profiles_of
from arc_server.browsers.programs import starts_firefox
from arc_server.clock import Clock
from arc_server.config import Config
from arc_server.sharing.idle_gate import IdleGate
from tests.support.agent import agent_in_process

PROFILES = """[Profile1]\r\nName=old\r\nIsRelative=1\r\nPath=Profiles/100%.old\r\nDefault=1\r\n
[Profile0]\r\nName=büro\r\nIsRelative=1\r\nPath=Profiles/büro\r\n
[Profile2]\r\nPath=Profiles/removed\r\n
[Install4F96D1932A9F858E]\r\nDefault=Profiles/büro\r\n"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_profile_that_the_browser_starts_with_comes_first(tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("HOME", str(tmp_path))
    home = tmp_path / "Library/Application Support/zen"
    for name in ("100%.old", "büro"):
        (home / "Profiles" / name).mkdir(parents=True)
    (home / "profiles.ini").write_text(PROFILES, encoding)

    assert [each.name for each in profiles_of("zen")] == ["büro", "100%.old"]
    assert profiles_of("firefox") == []


def test_no_file_of_a_profile_may_be_uploaded():
    guarded = [PurePath(folder) for folder in HOME_FOLDERS]
    homes = [home for each in profiles._HOMES.values() for home in each]
    assert [home for home in homes if not is_sensitive(PurePath(home, "key4.db"), guarded)] == []


def test_only_an_address_on_loopback_is_believed(tmp_path):
    (tmp_path / SERVER_FILE).write_text('{"ws_host": "example.com", "ws_port": 9222}')
    assert address_in(tmp_path) is None
    (tmp_path / SERVER_FILE).write_text('{"ws_host": "127.0.0.1", "ws_port": 9222}')
    assert address_in(tmp_path) == "ws://127.0.0.1:9222/session"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("firefox-esr", True), ("zen", True), ("zen-x86_64.AppImage", True), ("frozen", False)],
)
def test_a_firefox_is_known_by_its_programs_name(tmp_path, name, expected):
    (tmp_path / name).touch(0o755)
    assert starts_firefox(str(tmp_path / name)) is expected


async def test_with_no_firefox_running_the_error_says_how_to_start_one(tmp_path):
    environ = {"HOME": str(tmp_path)}
    async with agent_in_process(environ, browser="firefox", state_dir=tmp_path) as agent:
        reply = await agent.fails("list_tabs")

    assert reply["code"] == "no_debugging_port"
    assert "setup --browser firefox" in reply["error"]
    assert "--remote-debugging-port 0" in reply["error"]


async def test_a_state_folder_that_takes_no_relay_is_named_as_the_cause(tmp_path):
    (tmp_path / "state").write_text("A file, where a folder must be.")
    settings = {"browser": "firefox", "profile_dir": tmp_path, "state_dir": tmp_path / "state"}
    async with serve(lambda peer: peer.wait_closed(), "127.0.0.1", 0) as firefox:
        address = {"ws_host": "127.0.0.1", "ws_port": firefox.sockets[0].getsockname()[1]}
        (tmp_path / SERVER_FILE).write_text(json.dumps(address))
        async with agent_in_process({"HOME": str(tmp_path)}, **settings) as agent:
            reply = await agent.fails("list_tabs")

    assert reply["code"] == "state_unwritable" and "ARC_MCP_STATE_DIR" in reply["error"]


async def test_a_cancelled_call_still_minimizes_the_window_that_it_has_made(tmp_path):
    contexts, states = [], []

    async def send(method, params):
        if method == "browsingContext.create":
            contexts.append({"context": "new", "clientWindow": "1", "url": "about:blank"})
            opening.cancel()
        elif method == "browser.setClientWindowState":
            states.append(params["state"])
        await asyncio.sleep(0)
        return {"context": "new"}

    async def tree(root, **limits):
        await asyncio.sleep(0)
        return contexts

    window, gate = FirefoxAgentWindow(tmp_path, Clock()), IdleGate(None, Config(), Clock())
    opening = asyncio.create_task(window.ensure(SimpleNamespace(send=send, tree=tree), gate))
    await asyncio.wait([opening])

    assert opening.cancelled() and states == ["minimized"]

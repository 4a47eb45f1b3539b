import os
import shlex
import signal
from pathlib import Path

import psutil
import pytest

from arc_server.chromium.launch import LaunchFailed, LaunchSource, find_program
from arc_server.chromium.settings import ChromiumSettings
from tests.support.agent import eventually, start_agent
from tests.support.chromium import FLAGS

LAUNCH = ["--browser", "launch", "--headless"]


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def environ(tmp_path):
    quiet = shlex.join(
        [
            find_program(os.environ.get("ARC_MCP_EXECUTABLE")),
            *(f for f in FLAGS if f != "--headless"),
        ]
    )
    return {
        "ARC_MCP_EXECUTABLE": script(tmp_path / "browser", f'exec {quiet} "$@"'),
        "ARC_MCP_STATE_DIR": str(tmp_path / "state"),
        "ARC_MCP_DATA_DIR": str(tmp_path / "data"),
    }


def server_and_browser(others):
    (server,) = set(psutil.Process().children()) - others
    (browser,) = server.children()[0].children()
    (profile,) = [word for word in browser.cmdline() if word.startswith("--user-data-dir=")]
    return server, browser, Path(profile.partition("=")[2])


async def until_gone(browser, profile):
    async def gone():
        return not browser.is_running() and not profile.exists()

    assert await eventually(gone, 60)


async def test_it_signs_in_outlives_a_crash_and_stops_its_browser_on_exit(environ, site):
    others = set(psutil.Process().children())
    form = """<form onsubmit="document.body.textContent = `Hello, ${who.value}`; return false">
      <label>Name <input id=who></label><button>Sign in</button></form>"""
    async with start_agent(environ, site, LAUNCH) as agent:
        tab = await agent.open(form)
        await tab.fill("#who", "Ada")
        await tab.click("text=Sign in")
        assert await tab.text() == "Hello, Ada"

        _, crashed, profile = server_and_browser(others)
        crashed.kill()
        await until_gone(crashed, profile)
        assert await (await agent.open("<p>Again")).text() == "Again"
        _, browser, profile = server_and_browser(others)
        assert psutil.CONN_LISTEN not in {each.status for each in browser.net_connections("tcp")}

    await until_gone(browser, profile)


async def test_its_browser_goes_when_the_server_is_terminated(environ, site):
    others = set(psutil.Process().children())
    async with start_agent(environ, site, LAUNCH) as agent:
        await agent.open("<p>Work")
        server, browser, profile = server_and_browser(others)

        server.send_signal(signal.SIGTERM)

        await until_gone(browser, profile)


async def test_a_browser_that_will_not_start_is_quoted(tmp_path):
    broken = script(tmp_path / "browser", "echo 'Missing X server' >&2; exit 1")
    source = LaunchSource(ChromiumSettings(executable=broken, profile_dir=tmp_path))

    with pytest.raises(LaunchFailed, match=r"Missing X server.*--headless"):
        await source.connect()

    await source.aclose()
    assert Path(broken).exists(), "a profile that the user chose is never removed"


async def test_a_program_that_is_not_there_names_the_variable(tmp_path):
    with pytest.raises(LaunchFailed, match="ARC_MCP_EXECUTABLE"):
        await LaunchSource(ChromiumSettings(executable=str(tmp_path / "none"))).connect()

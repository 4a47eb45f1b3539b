import os
import shlex
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from arc_server.browsers.chromium import launch
from arc_server.browsers.chromium.launch import LaunchFailed, LaunchSource, find_program
from arc_server.config import ChromiumSettings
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
            "--kiosk",  # No toolbar to draw.
            *(f for f in FLAGS if f != "--headless"),
        ]
    )
    return {
        "ARC_MCP_EXECUTABLE": script(tmp_path / "browser", f'exec {quiet} "$@"'),
        "ARC_MCP_STATE_DIR": str(tmp_path / "state"),
        "ARC_MCP_ARC_DATA_DIR": str(tmp_path / "data"),
    }


def browser_of(supervisor):
    (browser,) = supervisor.children()
    (profile,) = [word for word in browser.cmdline() if word.startswith("--user-data-dir=")]
    return browser, Path(profile.partition("=")[2])


def server_and_browser(others):
    (server,) = set(psutil.Process().children()) - others
    return server, *browser_of(server.children()[0])


async def until_gone(browser, profile):
    async def gone():
        return not browser.is_running() and not profile.exists()

    assert await eventually(gone, 60)


async def test_it_signs_in_outlives_a_crash_and_its_browser_goes_with_it(environ, site):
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
        server, browser, profile = server_and_browser(others)
        assert psutil.CONN_LISTEN not in {each.status for each in browser.net_connections("tcp")}

        server.send_signal(signal.SIGTERM)
        await until_gone(browser, profile)


async def test_on_exit_a_browser_that_will_not_quit_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "_STOP_SECONDS", 0)
    answers = r"""head -c 1 <&3; printf '{"id": 1, "result": {}}\0' >&4; sleep 600; :"""
    source = LaunchSource(ChromiumSettings(executable=script(tmp_path / "browser", answers)))
    others = set(psutil.Process().children())
    connection = await source.connect()
    (supervisor,) = set(psutil.Process().children()) - others
    browser, profile = browser_of(supervisor)

    await connection.aclose()
    await source.aclose()

    await until_gone(browser, profile)


async def test_what_a_crashed_browser_leaves_running_cannot_keep_its_profile(tmp_path):
    writes = "for flag; do case $flag in --user-data-dir=*) into=${flag#*=};; esac; done\n"
    writes += '(exec 3<&- 4>&-; while :; do mkdir -p "$into/Default"; sleep 0.05; done) &\n'
    answers = r"""head -c 1 <&3; printf '{"id": 1, "result": {}}\0' >&4; wait"""
    program = script(tmp_path / "browser", writes + answers)
    source = LaunchSource(ChromiumSettings(executable=program))
    others = set(psutil.Process().children())
    connection = await source.connect()
    (supervisor,) = set(psutil.Process().children()) - others
    browser, profile = browser_of(supervisor)
    writer = next(child for child in browser.children() if child.cmdline() == browser.cmdline())

    async def ended():
        with suppress(psutil.NoSuchProcess):
            return writer.status() == psutil.STATUS_ZOMBIE
        return True

    try:
        browser.kill()
        assert await eventually(ended)
        await until_gone(browser, profile)
    finally:
        with suppress(psutil.NoSuchProcess):
            writer.kill()
        await connection.aclose()
        await source.aclose()


# Chrome's launcher on Linux passes what it says through another process.
@pytest.mark.parametrize("saying", ["%s", "(sleep 0.2; %s) &"], ids=["itself", "relayed"])
async def test_a_browser_that_will_not_start_is_quoted(tmp_path, saying):
    broken = script(tmp_path / "browser", saying % "echo 'Missing X server' >&2" + "\nexit 1")
    source = LaunchSource(ChromiumSettings(executable=broken))

    with pytest.raises(LaunchFailed, match=r"Missing X server.*--headless"):
        await source.connect()
    await source.aclose()

    await source.aclose()
    assert Path(broken).exists(), "a profile that the user chose is never removed"


async def test_a_program_that_is_not_there_names_the_variable(tmp_path):
    with pytest.raises(LaunchFailed, match="ARC_MCP_EXECUTABLE"):
        await LaunchSource(ChromiumSettings(executable=str(tmp_path / "none"))).connect()

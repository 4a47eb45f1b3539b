import asyncio
import socket

import pytest
from aiohttp import web

from arc_server.browsers.backends import BACKENDS, CHECKS
from arc_server.frontends.cli import main
from tests.arc_data.folders import copy_sample


@pytest.fixture
def doctor(capfd):
    async def run(*flags):
        return await asyncio.to_thread(main, ["doctor", *flags]), capfd.readouterr().out

    return run


def test_every_back_end_has_checks():
    assert set(CHECKS) == set(BACKENDS)


async def test_a_mac_that_is_set_up_is_ready_and_its_user_sees_nothing(
    simulator, site, environ, doctor
):
    environ.update(simulator.environ)
    await simulator.user.select_tab(await simulator.user.open_tab(site.page("<p>Mine")))
    simulator.user.seen.clear()

    status, said = await doctor()

    assert status == 0 and "ok    JavaScript from Apple Events" in said
    assert "ok    Accessibility" in said and "ok    Idle gate: on" in said
    assert not simulator.user.seen

    simulator.quirks.add("javascript-off-silent")
    status, said = await doctor()

    assert status == 1 and 'Fix: Turn on "Allow JavaScript from Apple Events"' in said


async def test_what_the_server_can_do_without_is_a_warning(simulator, environ, doctor):
    environ.update(simulator.environ, ARC_MCP_WINDOW="spaec")
    simulator.quirks.add("no-accessibility")

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        environ.update(ARC_MCP_CDP="1", ARC_MCP_CDP_PORT=str(deaf.getsockname()[1]))
        status, said = await doctor()

    assert status == 0 and "warn  Accessibility" in said and "Privacy & Security" in said
    assert "warn  DevTools port" in said and "--remote-debugging-port=" in said
    assert "Not tested: JavaScript from Apple Events" in said
    assert "warn  Settings: ARC_MCP_WINDOW" in said


@pytest.mark.parametrize(
    ("quirk", "lacking", "fix"),
    [
        ("not-installed", "Arc installed", "ARC_MCP_APP"),
        ("not-running", "Arc running", "Start it"),
        ("automation-refused", "Automation", "Privacy & Security > Automation"),
    ],
)
async def test_what_a_mac_lacks_is_named_with_its_fix(
    simulator, environ, doctor, quirk, lacking, fix
):
    environ.update(simulator.environ)
    simulator.quirks.add(quirk)

    status, said = await doctor()

    assert status == 1 and f"FAIL  {lacking}:" in said and fix in said
    assert "ok    osascript" in said and "skip  JavaScript from Apple Events" in said
    assert quirk in simulator.quirks, "launching the browser would end `not-running`"


async def test_with_no_osascript_arcs_files_are_still_checked(environ, tmp_path, doctor):
    environ.update(PATH="", ARC_MCP_ARC_DATA_DIR=str(copy_sample("windows", tmp_path / "Arc")))

    status, said = await doctor()

    assert status == 1 and "FAIL  osascript" in said and "ok    Arc's sidebar file" in said


async def test_a_bad_setting_is_a_finding(environ, doctor):
    environ["ARC_MCP_TOOLS"] = "leen"

    status, said = await doctor()

    assert status == 1 and "FAIL  Settings: ARC_MCP_TOOLS" in said


async def test_a_paused_server_is_not_ready_and_leaves_the_browser_alone(environ, doctor):
    environ["PATH"] = ""
    main(["pause"])

    status, said = await doctor()

    assert status == 1 and "Fix: arc-control-server resume" in said and "osascript" not in said


async def test_a_state_folder_that_cannot_be_made_is_a_finding(environ, tmp_path, doctor):
    (tmp_path / "file").touch()
    environ.update(PATH="", ARC_MCP_STATE_DIR=str(tmp_path / "file/state"))

    assert "FAIL  State folder" in (await doctor())[1]


async def test_a_port_is_asked_over_http_only_since_a_socket_prompts_the_user(environ, doctor):
    asked = []

    async def answer(request):
        asked.append(request.path)
        return web.Response(status=404)

    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    environ["ARC_MCP_CDP_PORT"] = str(runner.addresses[0][1])
    status, said = await doctor("--browser", "devtools")
    await runner.cleanup()

    assert status == 0 and "ok    DevTools port" in said and "sidebar" not in said
    assert asked == ["/json/version"]


async def test_a_port_left_on_record_by_a_browser_that_has_quit_is_not_enough(
    environ, tmp_path, doctor
):
    environ["ARC_MCP_PROFILE_DIR"] = str(tmp_path)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (tmp_path / "DevToolsActivePort").write_text(f"{deaf.getsockname()[1]}\n/devtools/browser")
        status, said = await doctor("--browser", "devtools")

    assert status == 1 and "nothing listens there" in said and "chrome://inspect" in said


@pytest.mark.parametrize(
    ("script", "expected", "finding"),
    [
        ('echo "Chromium 140, asked $*"', 0, "ok    Browser: Chromium 140, asked --version"),
        ("echo libnss3.so is missing >&2; exit 127", 1, "libnss3.so is missing"),
    ],
)
async def test_a_browser_to_launch_is_only_asked_for_its_version(
    environ, tmp_path, doctor, script, expected, finding
):
    program = tmp_path / "browser"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    environ["ARC_MCP_EXECUTABLE"] = str(program)

    status, said = await doctor("--browser", "launch", "--headless")

    assert status == expected and finding in said

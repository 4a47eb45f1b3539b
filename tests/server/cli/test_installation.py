import asyncio
import errno
import re
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web

from arc_server.browsers.chromium.extension.errors import TokenExposed
from arc_server.browsers.chromium.port import NoDebuggingPort
from arc_server.config import Config
from arc_server.frontends.cli import main
from arc_server.frontends.cli.doctor import to_the_user
from arc_server.installation import typed
from tests.support.agent import SERVER, agent_in_process

FIRST_STATE_FOLDER = "Library/Application Support/arc-control-mcp"


@pytest.mark.parametrize(
    ("platform", "xdg", "existing", "expected"),
    [
        ("linux", "", False, ".local/state/arc-control-mcp"),
        ("linux", "{home}/kept", False, "kept/arc-control-mcp"),
        ("linux", "relative", False, ".local/state/arc-control-mcp"),
        ("linux", "{home}/kept", True, FIRST_STATE_FOLDER),
        ("darwin", "{home}/kept", False, FIRST_STATE_FOLDER),
    ],
)
def test_new_state_goes_where_the_platform_keeps_it_and_old_state_stays_in_use(
    environ, tmp_path, monkeypatch, platform, xdg, existing, expected
):
    environ.update(ARC_MCP_STATE_DIR="", XDG_STATE_HOME=xdg.format(home=tmp_path))
    if existing:
        (tmp_path / FIRST_STATE_FOLDER).mkdir(parents=True)
    monkeypatch.setattr(sys, "platform", platform)

    assert Config.load().state_dir == tmp_path / expected


def test_a_command_runs_as_printed_when_the_program_is_not_on_the_path(environ, capfd, tmp_path):
    environ["PATH"] = str(tmp_path)
    main(["pause"])
    printed = re.search("To let them go on: (.*)", capfd.readouterr().out)[1]

    assert subprocess.check_output(printed, shell=True, text=True) == "Resumed.\n"


def test_a_command_is_short_on_the_path_and_goes_through_uvx_from_a_cache(
    environ, tmp_path, monkeypatch
):
    environ["PATH"] = str(Path(SERVER).parent)
    assert typed("resume") == "arc-control-server resume"

    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0/abc"))
    assert re.fullmatch(r".*/uvx --from \S+ arc-control-server resume", typed("resume"))


async def test_a_port_file_that_cannot_be_read_is_reported_as_that(
    environ, tmp_path, monkeypatch, capfd
):
    read_text = Path.read_text

    def as_on_macos(path, **options):
        if path.name == "DevToolsActivePort":
            raise PermissionError(errno.EPERM, "Operation not permitted")
        return read_text(path, **options)

    monkeypatch.setattr(Path, "read_text", as_on_macos)
    environ.update(ARC_MCP_BROWSER="devtools", ARC_MCP_PROFILE_DIR=str(tmp_path), ARC_MCP_CDP="")

    async with agent_in_process({}) as agent:
        reply = await agent.fails("list_tabs")

    assert reply["code"] == "port_file_unreadable" and "Operation not permitted" in reply["error"]
    assert await asyncio.to_thread(main, ["doctor"]) == 1
    assert "Fix: Let the program that runs this server read" in capfd.readouterr().out


@pytest.mark.parametrize("by_the_switch", [True, False])
async def test_doctor_warns_of_the_approval_dialog_where_there_is_one(
    environ, capfd, by_the_switch
):
    async def answer(request):
        version = {"webSocketDebuggerUrl": "ws://127.0.0.1/devtools/browser/1"}
        return web.Response(status=404) if by_the_switch else web.json_response(version)

    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    environ["ARC_MCP_CDP_PORT"] = str(runner.addresses[0][1])
    status = await asyncio.to_thread(main, ["doctor", "--browser", "devtools"])
    await runner.cleanup()

    assert status == 0 and ("warn  Approval" in capfd.readouterr().out) == by_the_switch


def test_doctor_speaks_to_the_person_who_runs_it(tmp_path):
    port, token = to_the_user(NoDebuggingPort.remedy), to_the_user(TokenExposed(tmp_path).remedy)

    assert port.startswith("Turn on remote debugging") and ", or set ARC_MCP_CDP_PORT" in port
    assert token.startswith("Run `") and token.endswith(", and pair again.")

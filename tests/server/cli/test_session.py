import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest
from aiohttp import web

from arc_server.frontends.cli import main
from tests.support.agent import SERVER, eventually
from tests.support.rigs import still_running


class Shell:
    """Commands as processes of their own, in a home folder that is too long for a socket's name."""

    def __init__(self, folder):
        self.home = folder / ("long " * 20).strip()
        self.home.mkdir()
        self.state = self.home / "state"
        kept = {
            name: os.environ[name] for name in ("PATH", "ARC_MCP_EXECUTABLE") if name in os.environ
        }
        self.environ = kept | {"HOME": str(self.home), "ARC_MCP_STATE_DIR": str(self.state)}

    async def spawn(self, *words, command=(SERVER,), **variables):
        environ = self.environ | {f"ARC_MCP_{name}": value for name, value in variables.items()}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        # A shell that runs the tests in the background has them ignore Ctrl-C, and all they start.
        interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return await asyncio.create_subprocess_exec(
            *command, *words, env=environ, cwd=self.home, preexec_fn=interruptible, **pipes
        )

    async def run(self, *words, **variables):
        process = await self.spawn(*words, **variables)
        said, _ = await process.communicate()
        return process.returncode, said.decode()

    async def call(self, *words, **variables):
        return json.loads((await self.run("call", *words, **variables))[1])

    async def start(self, *flags, **variables):
        """The session's process id."""
        words = ("session", "start", "--browser", "launch", "--headless", *flags)
        status, said = await self.run(*words, **variables)
        assert status == 0, said
        return int(re.search(r"Process: (\d+)", said)[1])


@pytest.fixture
async def shell(tmp_path):
    yield (shell := Shell(tmp_path))
    await shell.run("session", "stop")


@pytest.fixture(scope="module")
async def kept(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("kept"))
    shell.environ["ARC_MCP_AUDIT_LOG"] = "audit.jsonl"
    await shell.start()
    yield shell
    await shell.run("session", "stop")


async def test_the_browser_and_an_open_dialog_carry_over_from_call_to_call(kept, site):
    asks = "<input><button onclick=\"document.title = prompt('Who?')\">Ask</button>"
    await kept.call("open_url", f"url={site.page(asks)}")

    await kept.call("fill", "selector=input", "value=007", "settle_ms=0")
    clicked = await kept.call("trusted_click", '{"selector": "button"}', "settle_ms=0")
    await kept.call("handle_dialog", "action=accept", "prompt_text=a=b c")

    shown = "code=[document.title, document.querySelector('input').value]"
    assert clicked["dialog"]["message"] == "Who?"
    assert (await kept.call("execute_javascript", shown))["result"] == ["a=b c", "007"]
    (picture,) = (await kept.call("screenshot", "--images", ".", "format=png"))["imageFiles"]
    assert Path(picture).parent == kept.home and Path(picture).read_bytes()[1:4] == b"PNG"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("READ_ONLY", "1"),
        ("BLOCKED_ORIGINS", "example.com"),
        ("AUDIT_LOG", ""),
        ("TOOLS", "lean"),
        ("BROWSER", "devtools"),
    ],
)
async def test_a_call_with_other_settings_is_refused_and_does_nothing(kept, site, name, value):
    before = (await kept.call("list_tabs"))["count"]

    reply = await kept.call("open_url", f"url={site.page('<p>No')}", **{name: value})

    assert reply["code"] == "session_differs" and f"ARC_MCP_{name}" in reply["error"]
    assert (await kept.call("list_tabs", READ_ONLY="off"))["count"] == before


async def test_a_misspelt_guardrail_is_pointed_out(kept):
    _, said = await kept.run("call", "list_tabs", READONLY="1")

    assert "ARC_MCP_READONLY is not a setting" in said


async def test_starting_again_is_harmless_unless_the_settings_differ(kept):
    assert await kept.start() == await kept.start()

    status, said = await kept.run("session", "start", READ_ONLY="1")

    assert status == 1 and "ARC_MCP_READ_ONLY" in said
    assert (await kept.run("session", "status", LABEL="other"))[0] == 1


async def test_compact_calls_print_text_with_ids_that_outlast_the_session(shell, site):
    await shell.start("--compact")

    _, opened = await shell.run("call", "--compact", "open_url", f"url={site.page('<h1>Bills')}")
    _, read = await shell.run("call", "read_page")
    _, pictured = await shell.run("call", "--compact", "screenshot", "--images", ".")

    assert re.search(r"\b[0-9A-F]{32}\b", opened) and not re.search(r"\bt1\b", opened)
    assert re.search(r"<page \w+>\n# Bills", read)
    assert Path(pictured.rpartition("\nimage: ")[2].strip()).is_file()
    for wrong in (["click", "{"], ["click"], ["no_such_tool"]):
        status, said = await shell.run("call", "--compact", *wrong)
        assert status == 2 and said.startswith("failed (")


async def test_only_its_owner_can_reach_it(kept):
    (socket,) = kept.state.glob("shell/*.sock")
    assert [path.stat().st_mode & 0o777 for path in (socket, socket.parent)] == [0o600, 0o700]

    socket.parent.chmod(0o777)
    status, said = await kept.run("call", "list_tabs")
    socket.parent.chmod(0o700)

    assert status == 1 and "Other users have access" in said


async def test_the_pause_reaches_it(kept):
    await kept.run("pause")
    reply = await kept.call("list_tabs")
    await kept.run("resume")

    assert reply["code"] == "paused"


async def test_an_interrupted_call_is_cancelled(kept, site):
    asked = asyncio.Event()

    async def never(request):
        asked.set()
        await site.closing.wait()
        return web.Response()

    async def cancelled():
        return "cancelled" in (kept.home / "audit.jsonl").read_text()

    process = await kept.spawn("call", "open_url", f"url={site.route(never)}", "timeout_ms=30000")
    await asked.wait()
    process.send_signal(signal.SIGINT)
    await process.communicate()

    assert await eventually(cancelled, 20)


async def test_a_call_through_it_does_not_import_the_server(kept):
    traced = (sys.executable, "-X", "importtime", "-m", "arc_server")

    status, said = await kept.run("call", "list_tabs", command=traced)

    assert status == 0 and "arc_server.frontends.shell.client" in said
    assert "pydantic" not in said and "asyncio" not in said


async def test_it_ends_when_stopped_and_starts_again_after_a_kill(shell):
    async def gone():
        return (await shell.run("session", "status"))[0] == 1

    os.kill(first := await shell.start(), signal.SIGKILL)
    await eventually(gone)

    assert await shell.start() != first
    assert await shell.run("session", "stop") == (0, "The session has ended.\n")
    assert await gone() and not list(shell.state.glob("shell/*.sock"))


async def test_it_ends_by_itself_when_unused(shell):
    assert await shell.run("session", "run", "--browser=launch", "--idle-minutes=0.001") == (0, "")
    assert not list(shell.state.glob("shell/*.sock"))


async def test_a_setting_that_stops_it_is_named(shell):
    status, said = await shell.run("session", "start", "--browser", "lynx")

    assert status == 1 and said.startswith("arc-control-server: ARC_MCP_BROWSER: 'lynx'")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["selector=input", "value=Ada", "Lovelace"], "Quote a value that has spaces"),
        (['{"selector": "a"}', "selector=b"], "selector is given twice"),
        (["selector=a", "valeu=b"], "did you mean value?"),
    ],
)
def test_words_that_cannot_be_read_are_refused(capfd, words, said):
    assert main(["call", "fill", *words]) == 2
    assert said in json.loads(capfd.readouterr().out)["error"]


async def test_a_kill_during_a_call_fails_it_repeats_nothing_and_ends_the_browser(shell, site):
    asked, arrived = [], asyncio.Event()

    async def never_answers(request):
        asked.append(request.path)
        arrived.set()
        await site.closing.wait()
        return web.Response()

    session = psutil.Process(await shell.start())
    calling = asyncio.create_task(shell.run("call", "open_url", f"url={site.route(never_answers)}"))
    await asyncio.wait_for(arrived.wait(), 60)
    browser = session.children(recursive=True)
    session.kill()

    status, said = await calling
    assert status != 0 and "may have" in said and "Traceback" not in said, said
    assert browser and await still_running(browser) == []
    assert len(asked) == 1

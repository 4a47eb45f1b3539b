import asyncio
import base64
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from arc_server.calls.results import Image
from arc_server.formats.json import Reply
from arc_server.frontends.cli import main
from arc_server.pipeline.pipeline import Pipeline
from tests.arc_data.folders import copy_sample
from tests.support.agent import SERVER


@pytest.fixture
def call(environ, tmp_path, capfd):
    environ["ARC_MCP_ARC_DATA_DIR"] = str(copy_sample("typical", tmp_path / "Arc"))

    def run(*words):
        return main(["call", *words]), json.loads(capfd.readouterr().out)

    return run


def test_the_reply_is_printed_and_arguments_may_come_from_stdin(call, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"max_items": 2}')))

    for words, tabs in ((['{"max_items": 1}'], 1), (["-"], 2)):
        status, reply = call("sidebar_tree", *words)
        assert (status, reply["returnedTabs"]) == (0, tabs)


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        (["search_history"], 1, "history_off"),
        (["sidebar_three"], 2, "unknown_tool"),
        (["sidebar_tree", "{max_items: 1}"], 2, "invalid_arguments"),
        (["sidebar_tree", "[1]"], 2, "invalid_arguments"),
        (["sidebar_tree", '{"max_item": 1}'], 2, "invalid_arguments"),
    ],
)
def test_the_exit_status_tells_a_failure_from_a_mistake(call, words, status, code):
    exited, reply = call(*words)

    assert (exited, reply["ok"], reply["code"]) == (status, False, code)


def test_a_tool_that_is_not_served_cannot_be_called(call, environ):
    environ["ARC_MCP_TOOLS"] = "lean"

    assert call("sidebar_tree")[1]["code"] == "unknown_tool"


def test_help_lists_the_tools_and_describes_one(capfd):
    assert main(["call", "--help"]) == 0
    assert "open_url" in capfd.readouterr().out

    assert main(["call", "sidebar_tree", "--help"]) == 0
    assert '"max_items"' in capfd.readouterr().out


def test_an_image_is_saved_for_its_owner_only(call, tmp_path, monkeypatch):
    async def picture(*_):
        return Reply({"ok": True}, (Image(base64.b64encode(b"pixels").decode(), "image/png"),))

    monkeypatch.setattr(Pipeline, "call", picture)

    [file] = map(Path, call("list_tabs", "--images", str(tmp_path))[1]["imageFiles"])

    assert (file.parent, file.suffix, file.read_bytes()) == (tmp_path, ".png", b"pixels")
    assert file.stat().st_mode & 0o077 == 0


async def test_the_next_call_carries_on_with_the_tab_and_its_refs(simulator, site):
    async def call(tool, **arguments):
        command = [SERVER, "call", tool, json.dumps(arguments)]
        options = {"env": simulator.environ, "stdout": subprocess.PIPE}
        return json.loads((await asyncio.to_thread(subprocess.run, command, **options)).stdout)

    def batch(*steps):
        return call("batch", steps=[{"tool": tool, "args": args} for tool, args in steps])

    second = site.page("<button>Delete</button>")
    link = {"selector": "ref=e1"}

    first = await batch(
        ("open_url", {"url": site.page(f"<a href={second}>On</a>")}), ("snapshot", {})
    )
    await batch(("click", link), ("wait_for_text", {"texts": ["Delete"]}), ("snapshot", {}))
    again = await call("click", **link)

    assert "[ref=e1]" in first["results"][1]["result"]["snapshot"]
    assert again["tab"]["mine"] and again["tab"]["url"] == second
    assert again["code"] == "stale_ref"


async def test_calls_give_no_ref_twice_and_none_that_the_first_release_gave(simulator, site):
    async def call(tool, **arguments):
        command = [SERVER, "call", tool, json.dumps(arguments)]
        options = {"env": simulator.environ, "stdout": subprocess.PIPE}
        return json.loads((await asyncio.to_thread(subprocess.run, command, **options)).stdout)

    released = Path(simulator.environ["ARC_MCP_STATE_DIR"], "calls", "refs.json")
    released.parent.mkdir(parents=True, exist_ok=True)
    released.write_text(
        '{"version": 1, "tabs": {"7": {"document": "1-2", "floor": 1, "next": 40}}}'
    )
    page = site.page("<button onclick='document.title = `Pressed`'>Go</button>")

    first, second = [await call("open_url", url=page, observe="interactive") for _ in range(2)]
    refused = await call("click", selector="e40", tab_id=second["tab"]["id"])
    clicked = await call("click", selector="e40")

    assert "[ref=e40]" in first["after"]["snapshot"] and "[ref=e41]" in second["after"]["snapshot"]
    assert refused["code"] == "stale_ref"
    assert (clicked["tab"]["id"], clicked["tab"]["title"]) == (first["tab"]["id"], "Pressed")


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("ARC_MCP_TOOLS", "lean,batch", "No tool is named execute_javascript"),
        ("ARC_MCP_ALLOW_SCRIPTS", "0", "ARC_MCP_ALLOW_SCRIPTS is off"),
    ],
)
def test_a_batch_cannot_reach_a_tool_that_is_switched_off(call, environ, variable, value, said):
    environ.update({"PATH": "", "ARC_MCP_TOOLS": "batch,execute_javascript", variable: value})
    steps = [{"tool": "execute_javascript", "args": {"code": "1"}}]

    status, reply = call("batch", json.dumps({"steps": steps}))

    assert status == 1 and said in reply["results"][0]["error"]

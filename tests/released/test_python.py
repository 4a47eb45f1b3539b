"""The release's Python names, by the paths that it gave them, and programs written against it."""

import importlib
import json
import subprocess
import sys
from asyncio import to_thread
from pathlib import Path

import pytest

from tests.released.record import released
from tests.released.surface import accepts_calls_of, describe


def breaks(then, now, name):
    if then is None:
        return
    now = now or {}
    if "call" in then and not ("call" in now and accepts_calls_of(now["call"], then["call"])):
        yield f"{name} took {then['call']}, and takes {now.get('call')}"
    if then.get("async") != now.get("async"):
        yield f"{name} has changed in whether it is awaited"
    for member, described in then.get("members", {}).items():
        if member in now.get("members", {}):
            yield from breaks(described, now["members"][member], f"{name}.{member}")
        else:
            yield f"{name}.{member} is gone"


@pytest.mark.parametrize("module", released("python"))
def test_a_module_has_its_names_and_they_take_the_same_calls(module):
    imported, found = importlib.import_module(module), []

    for name, then in released("python")[module].items():
        if not hasattr(imported, name):
            found.append(f"{name} is gone")
            continue
        value = getattr(imported, name)
        found += breaks(then, then and describe(value), name)
        for base in (then or {}).get("bases", ()):
            if base not in [each.__name__ for each in value.__mro__]:
                found.append(f"{name} is no longer a {base}")

    assert found == []


@pytest.mark.parametrize(
    ("now", "accepted"),
    [
        ("a b=1 * c", True),
        ("a b=1 d=2 * c=3 e=4", True),
        ("a b=1 c=0", True),
        ("a b=2 * c", False),
        ("a b * c", False),
        ("a * b=1 c", False),
        ("a d=2 b=1 * c", False),
        ("z b=1 * c", False),
        ("a b=1 * c e", False),
    ],
)
def test_only_a_wider_signature_passes(now, accepted):
    assert accepts_calls_of(now.split(), ["a", "b=1", "*", "c"]) is accepted


def run(program, home, environ, *args):
    done = subprocess.run(
        [sys.executable, str(Path(__file__).with_name("programs") / program), *args],
        env={"HOME": str(home), "ARC_MCP_STATE_DIR": str(home / "state"), **environ},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_program_adds_a_back_end(tmp_path):
    said = run("add_a_back_end.py", tmp_path, {"ARC_MCP_BROWSER": "notebook", "ARC_MCP_CDP": "0"})

    assert said["opened"]["tab"]["url"] == "https://example.test/"
    assert said["opened"]["openedIn"] == "the notebook"
    assert [tab["id"] for tab in said["listed"]["tabs"]] == [said["opened"]["tab"]["id"]]
    assert said["status"]["arc"]["name"] == "notebook"
    assert said["clicked"]["code"] == "no_match"
    assert said["pictured"]["ok"] is False and said["pictured"]["code"] != "internal_error"
    assert said["closed"]["ok"] and said["closed again"]["code"] == "tab_not_found"
    assert said["left open"] == []


PAGE = "<title>Shop</title><button onclick='this.textContent = `Bought`'>Buy</button>"


async def test_a_program_embeds_the_server(simulator, site, tmp_path):
    said = await to_thread(run, "embed.py", tmp_path, simulator.environ, site.page(PAGE))

    assert said["clicked"]["clicked"]["text"] == "Bought"
    assert said["refused"]["code"] == "invalid_arguments"
    assert "Bought" in said["read over MCP"]["snapshot"]


async def test_a_program_adds_a_tool(simulator, site, tmp_path):
    said = await to_thread(run, "add_a_tool.py", tmp_path, simulator.environ, site.page(PAGE))

    assert said["schema"]["properties"]["times"] == {"type": "number", "maximum": 3, "default": 1}
    pressed = said["pressed"]
    assert pressed["ok"] and pressed["tab"]["title"] == "Shop"
    assert (pressed["lastText"], pressed["backEnd"], pressed["presses"]) == ("Bought", "arc", 2)
    assert "settledMs" in pressed
    assert said["failed"]["code"] == "never_pressed" and said["failed"]["askedFor"] == 0
    assert said["failed"]["presses"] == 0


def test_the_releases_own_tool_suite_can_still_connect_to_a_browser():
    from arc_server.devtools.wire import open_socket

    from arc_server.browsers import wire

    assert open_socket is wire.open_socket

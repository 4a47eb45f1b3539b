"""The server against recordings/. A failure after a change to the server may only mean that it
now sends something else: if that is intended, run `nox -s record`."""

import os
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from arc_server.calls.tool import Effect
from arc_server.tools import all_tools
from arc_simulator.record.agent import server_command
from arc_simulator.record.performing import perform_again
from arc_simulator.record.scenarios import SCENARIOS
from arc_simulator.transcript.file import load

ROOT = Path(__file__).parents[3]
RECORDINGS = {path.stem: path for path in (ROOT / "recordings").iterdir()}
# In a process of its own: the simulator makes its process adopt every orphan below it.
REPLAY = [sys.executable, "-c", "from arc_simulator.cli import main; exit(main())", "replay"]


def replay_the_demo(transcript, **variables):
    demo = [sys.executable, ROOT / "examples/sign_in.py", server_command()]
    command = [*REPLAY, transcript, "--", *demo]
    environ = {**os.environ, "ARC_SIM_CHROMIUM": "/nonexistent", **variables}
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=environ)


def test_every_scenario_is_recorded_and_marked_with_its_source():
    assert RECORDINGS.keys() == SCENARIOS.keys()
    for path in RECORDINGS.values():
        assert load(path).source.startswith(("simulator", "macOS"))


def test_every_tool_that_talks_to_a_browser_is_in_a_recording():
    recorded = {tool for path in RECORDINGS.values() for tool in load(path).tools}
    needed = {
        tool.name for tool in all_tools().values() if tool.traits.effect is not Effect.READS_FILES
    }

    assert needed - recorded == set(), "Call it in arc_simulator/record/scenarios.py."


@pytest.mark.parametrize("name", sorted(SCENARIOS.keys() - {"sign-in"}))
async def test_the_server_sends_what_was_recorded(name):
    transcript, called = load(RECORDINGS[name]), set()

    _, failure = await perform_again(SCENARIOS[name], transcript, os.environ, called.add)

    if failure:
        pytest.fail(f"{failure}\nIf that is intended: nox -s record -- {name}", pytrace=False)
    assert sorted(called) == transcript.tools


def test_the_demo_replays_even_after_page_js_is_edited(tmp_path):
    edited = Path(shutil.copytree(str(files("arc_page_js")), tmp_path / "arc_page_js"))
    for name, old, new in [("bundle.js", "ping:", "new:0,ping:"), ("entry.js", "bundle", "made")]:
        source = (edited / name).read_text()
        assert old in source
        (edited / name).write_text(source.replace(old, new))
    locate = [sys.executable, "-c", "import arc_page_js; print(arc_page_js.__file__)"]
    environ = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert str(edited) in subprocess.check_output(locate, env=environ, text=True)

    finished = replay_the_demo(RECORDINGS["sign-in"], PYTHONPATH=str(tmp_path))

    assert finished.returncode == 0, finished.stderr
    assert "Signed in. The page says: Welcome, ada@example.com" in finished.stdout


def test_a_command_that_plays_nothing_is_told_so():
    command = [*REPLAY, RECORDINGS["sign-in"], "--", sys.executable, "-c", ""]

    finished = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert finished.returncode == 0
    assert "played no action" in finished.stderr


def test_a_server_that_sends_something_else_fails_with_a_diff(tmp_path):
    other = tmp_path / "other.yaml"
    other.write_text(RECORDINGS["sign-in"].read_text().replace("ada@example", "bob@example"))

    finished = replay_the_demo(other)

    changed = [line for line in finished.stderr.splitlines() if line.startswith(("-", "+"))]
    assert finished.returncode == 1
    assert changed[:2] == ["--- recorded", "+++ sent"]
    assert [line[0] for line in changed[2:]] == ["-", "+"]
    assert "bob@example.com" in changed[2]
    assert "ada@example.com" in changed[3]

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from arc_simulator.chromium import find_chromium
from arc_simulator.cli import main
from arc_simulator.quirks import QUIRKS

LIVE = [sys.executable, "-c", "from arc_simulator.cli import main; exit(main())", "live"]
RECORDED = Path(__file__).parents[2] / "recordings/devtools.yaml"
OSASCRIPT = ["osascript", "-l", "JavaScript", "-e"]


def live(*args, **options):
    return subprocess.run([*LIVE, *args], capture_output=True, text=True, timeout=120, **options)


def test_the_command_keeps_its_streams_and_status_and_is_kept_from_a_real_browser():
    script = 'cat; echo " $ARC_MCP_BROWSER $ARC_MCP_CDP $ARC_MCP_CDP_PORT"'
    script += '; test -d "$ARC_MCP_STATE_DIR" && exit 7'
    environ = {**os.environ, "ARC_MCP_CDP": "1", "ARC_MCP_CDP_PORT": "1", "ARC_MCP_BROWSER": "x"}
    finished = live("--", "sh", "-c", script, input="in", env=environ)
    assert (finished.returncode, finished.stdout, finished.stderr) == (7, "in arc 0 \n", "")


def test_counts_are_kept_in_a_file(tmp_path):
    stats = tmp_path / "stats.json"
    source = "for (let i = 0; i < 12; i++) Application('Arc').windows[1].tabs.id().length"
    finished = live("--tabs", "2000", "--stats", str(stats), "--", *OSASCRIPT, source)
    assert finished.stdout == "2000\n"
    assert json.loads(stats.read_text()) == {"spawns": 1, "apple_events": 12}


def test_a_signal_reaches_the_command_and_no_process_or_file_is_left():
    source = """
        const Arc = Application("Arc"), tab = Arc.Tab({url: "file:///"});
        Arc.windows[1].tabs.push(tab);
        while (tab.loading()) delay(0.02);
        console.log("loaded");
        delay(600);
    """
    command = [*LIVE, "--", "sh", "-c", '"$@" & wait', "sh", *OSASCRIPT, source]
    scratch = Path(tempfile.mkdtemp())
    environ = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environ) as running:
        assert running.stderr.readline() == b"loaded\n"
        family = psutil.Process(running.pid).children(recursive=True)
        running.terminate()
        assert running.wait(60) == 128 + signal.SIGTERM
    assert len(family) > 3
    for _ in range(600):
        if not (family := [process for process in family if is_alive(process)]):
            break
        psutil.wait_procs(family, timeout=0.1)
    assert family == []
    assert list(scratch.iterdir()) == []
    scratch.rmdir()


def test_what_a_killed_command_leaves_behind_is_ended():
    script = "(trap '' TERM; exec sleep 600) & echo $!; sleep 600 & echo $!; kill -9 $$"
    finished = live("--", "sh", "-c", script)
    assert finished.returncode == 128 + signal.SIGKILL
    assert [psutil.pid_exists(int(pid)) for pid in finished.stdout.split()] == [False, False]


def test_the_command_ends_with_a_killed_simulator(tmp_path):
    command = [*LIVE, "--", "sh", "-c", "echo started; exec sleep 600"]
    environ = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environ) as running:
        assert running.stdout.readline() == b"started\n"
        running.kill()
        assert running.communicate(timeout=60)[0] == b""


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_help_lists_every_quirk(capsys):
    with pytest.raises(SystemExit):
        main(["live", "--help"])
    assert set(QUIRKS) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "bad", [["--tabs", "-1"], ["--event-ms", "nan"], ["--quirk", "nope"], ["--stats", "/"]]
)
def test_a_bad_option_is_named(bad, capsys):
    with pytest.raises(SystemExit):
        main(["live", *bad, "--", "true"])
    assert f"argument {bad[0]}" in capsys.readouterr().err


def test_a_missing_chromium_names_the_remedy(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("ARC_SIM_CHROMIUM", str(tmp_path / "absent"))
    assert find_chromium() is None
    assert main(["live", "--", "true"]) == 2
    assert "set ARC_SIM_CHROMIUM" in capsys.readouterr().err


@pytest.mark.parametrize("library", ["yaml", "vcr"])
@pytest.mark.parametrize("words", [["replay", RECORDED, "--", "true"], ["record", "--out", "."]])
def test_a_missing_extra_is_named(library, words, tmp_path):
    code = f"import sys; sys.modules['{library}'] = None; {LIVE[2]}"
    command = [sys.executable, "-c", code, *words]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert finished.returncode == 2
    assert "arc-control-server[sim]" in finished.stderr

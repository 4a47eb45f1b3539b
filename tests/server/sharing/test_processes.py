import json
import subprocess
import sys
from pathlib import Path

COUNTERS = """
import asyncio, os, sys
from pathlib import Path
from arc_server.clock import Clock
from arc_server.state.locks import file_lock

async def count(file):
    for _ in range(25):
        async with file_lock(file.with_suffix(".lock"), Clock(), stale_after=600, retry=0.001):
            seen = int(file.read_text())
            await asyncio.sleep(0)
            file.write_text(str(seen + 1))

for _ in range(8):
    if os.fork() == 0:
        asyncio.run(count(Path(sys.argv[1])))
        os._exit(0)
for _ in range(8):
    os.wait()
"""


def python(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, timeout=300)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout


def test_a_run_killed_at_any_line_leaves_state_that_the_next_opens_at_once(tmp_path):
    outcome = json.loads(python(Path(__file__).with_name("killed_runs.py"), tmp_path, 200))

    assert outcome["killed"] == 200
    assert outcome["locksLeft"] > 50


def test_eight_processes_hold_a_lock_one_at_a_time(tmp_path):
    (tmp_path / "count").write_text("0")

    python("-c", COUNTERS, tmp_path / "count")

    assert (tmp_path / "count").read_text() == "200"

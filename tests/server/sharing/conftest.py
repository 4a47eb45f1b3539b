import json
import os
import subprocess
import sys

import psutil
import pytest

from arc_server.clock import Clock
from arc_server.sharing.ownership import Ownership


@pytest.fixture
def start(tmp_path):
    """The state of a new server."""
    return lambda label="default", browser="arc": Ownership(tmp_path, label, browser, Clock())


@pytest.fixture
def live_run():
    """The name of a run whose process is alive and is not this one."""
    return f"{os.getppid()}-{round(psutil.Process(os.getppid()).create_time() * 1000)}"


@pytest.fixture(scope="session")
def dead_run():
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as process:
        return f"{process.pid}-1700000000000"


@pytest.fixture
def node_file(tmp_path):
    """Writes default.json as the Node server does, from each run's tabs."""

    def write(runs, updated_at="2999-01-01T00:00:00.000Z"):
        sessions = {
            run: {"owned": tabs, "currentTabId": tabs[-1], "updatedAt": updated_at}
            for run, tabs in runs.items()
        }
        file = tmp_path / "default.json"
        file.write_text(json.dumps({"label": "default", "sessions": sessions}))
        return file

    return write

"""Arc's files must be readable on Windows, which lacks much of what POSIX has."""

import subprocess
import sys

from tests.arc_data.folders import copy_sample

WITHOUT_POSIX = """
import asyncio, os, signal, sys

# Libraries choose by sys.platform, so they are loaded first.
import mcp.server.stdio, psutil, pydantic_settings

sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
for name in ("fchmod", "fork", "geteuid", "getuid", "killpg", "O_NOFOLLOW", "O_NONBLOCK"):
    delattr(os, name)
del signal.SIGKILL, signal.SIGHUP

from arc_server.cli import main
import arc_server.commands.serve, arc_server.mcp_server

sys.exit(main(["export", "--out", "out.html"]) or main(["call", "search_history"]))
"""


def test_nothing_on_the_way_to_arcs_files_needs_posix(tmp_path):
    copy_sample("typical", tmp_path / "Packages/TheBrowserCompany.Arc_1/LocalCache/Local/Arc")
    environ = {"HOME": tmp_path, "LOCALAPPDATA": tmp_path, "PATH": "", "ARC_MCP_ALLOW_HISTORY": "1"}

    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_POSIX], env=environ, cwd=tmp_path, capture_output=True
    )

    assert done.returncode == 0, done.stderr
    assert b"Wrote" in done.stdout and b'"results":' in done.stdout

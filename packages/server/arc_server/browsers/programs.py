"""The browser that `launch` starts."""

import asyncio
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from typing import IO

from arc_server.browsers.errors import BrowserUnavailable

_PROGRAMS = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser"),
    *("microsoft-edge", "brave-browser"),
    *(
        f"/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
    ),
    *("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"),
    *("zen-browser", "/Applications/Zen.app/Contents/MacOS/zen"),
)


class LaunchFailed(BrowserUnavailable):
    code = "launch_failed"
    remedy = "Set ARC_MCP_EXECUTABLE to the program of Chrome, Chromium, Edge, Brave or Firefox."


def find_program(chosen: str | None) -> str:
    for name in [chosen] if chosen else _PROGRAMS:
        if program := shutil.which(os.path.expanduser(name)):  # noqa: PTH111 (it never raises)
            return str(program)
    raise LaunchFailed(f"{chosen} is not a program." if chosen else "No browser is installed.")


def starts_firefox(chosen: str | None) -> bool:
    """Judged by the program's name. Zen is a Firefox."""
    try:
        name = Path(find_program(chosen)).name.lower()
    except LaunchFailed:
        return False
    return "firefox" in name or "zen" in name.replace(".", "-").split("-")


async def end_group(process: asyncio.subprocess.Process, seconds: float) -> None:
    """Give a process that leads its own group that long to end, and then kill the group."""
    with suppress(TimeoutError):
        await asyncio.wait_for(process.wait(), seconds)
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


def written_to(stderr: IO[bytes]) -> str:
    """On one line."""
    stderr.seek(0)
    return " ".join(stderr.read().decode(errors="replace").split())

"""`session`: start, look at and stop the server that `call` keeps using."""

import argparse
import asyncio
import math
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from arc_server.environment import ConfigurationError
from arc_server.frontends.shell.client import Printout, ask, socket_path, take_shell_label
from arc_server.installation import typed

_STOP_SECONDS = 20
_NONE = "No session is running."


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="arc-control-server session",
        description="Keep one server running, which `call` then uses. Dialogs, captures, a "
        "launched browser and the browser's approval carry over from call to call.",
    )
    parser.add_argument(
        "action",
        choices=["start", "status", "stop", "run"],
        help="run is start in the foreground; status exits with 1 if there is no session",
    )
    parser.add_argument(
        "--idle-minutes", type=float, default=30, help="end after this long unused (default: 30)"
    )
    args = parser.parse_args(argv)
    if not 0 < args.idle_minutes < math.inf:
        parser.error("--idle-minutes: give a number above 0")
    if os.name != "posix":
        raise ConfigurationError("A session needs macOS or Linux. `call` works without one.")
    take_shell_label()
    if args.action in ("start", "run"):
        return (_start if args.action == "start" else _run)(args.idle_minutes)
    return _status() if args.action == "status" else _stop()


def _start(idle_minutes: float) -> int:
    if running := ask({"action": "check"}):
        print(f"A session is running already. {_described(running)}")
        return 0
    # -P: a folder named arc_server where the user stands must not be taken for the package.
    command = [sys.executable, "-P", "-m", "arc_server", "session", "run"]
    reading, writing = os.pipe()
    with os.fdopen(reading, errors="replace") as output:
        # Not Popen, which expects its process to be waited for.
        os.posix_spawn(
            sys.executable,
            [*command, f"--idle-minutes={idle_minutes}"],
            os.environ,
            file_actions=[
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                *((os.POSIX_SPAWN_DUP2, writing, stream) for stream in (1, 2)),
            ],
            setsid=True,
        )
        os.close(writing)
        said = output.read().strip()
    if not (running := ask({"action": "check"})):
        raise ConfigurationError(said.removeprefix("arc-control-server: ") or "It did not start.")
    print(f"The session has started. {_described(running)}\nTo end it: {typed('session stop')}")
    return 0


def _run(idle_minutes: float) -> int:
    from arc_server.frontends.shell.session import AlreadyRunning, keep

    path = socket_path()
    try:
        asyncio.run(keep(path, idle_minutes * 60, lambda: _ready(path.with_suffix(".log"))))
    except AlreadyRunning:
        raise ConfigurationError("Another session is running, or is still starting.") from None
    except OSError as error:
        raise ConfigurationError(f"ARC_MCP_STATE_DIR: cannot keep a session: {error}") from None
    return 0


def _ready(log: Path) -> None:
    """Letting go of the pipe tells `start` that the session is listening."""
    if os.getsid(0) == os.getpid():
        with log.open("w") as file:
            for stream in (1, 2):
                os.dup2(file.fileno(), stream)


def _status() -> int:
    running = ask({"action": "status"})
    print(f"A session is running. {_described(running)}" if running else _NONE)
    return 0 if running else 1


def _stop() -> int:
    if not (running := ask({"action": "status"})):
        print(_NONE)
        return 0
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(_body(running)["pid"])
        ask({"action": "stop"})
        deadline = time.monotonic() + _STOP_SECONDS
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                raise ConfigurationError(f"The session, process {process.pid}, has not ended.")
            time.sleep(0.02)
    print("The session has ended.")
    return 0


def _body(answer: Printout) -> dict[str, Any]:
    if answer["status"]:
        raise ConfigurationError(answer["body"]["error"])
    return answer["body"]


def _described(answer: Printout) -> str:
    about = _body(answer)
    return (
        f"Browser: {about['browser']}. Label: {about['label']}. Process: {about['pid']}. "
        f"Calls: {about['calls']}. Tabs: {about['tabs']}. "
        f"Unused, it ends in {math.ceil(about['secondsLeft'] / 60)} min."
    )

"""Runs the command that follows `--`, and ends whatever it leaves behind."""

import asyncio
import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence, Set

import psutil

_PASSED_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 1.0


async def run_child(
    command: Sequence[str], environ: Mapping[str, str], own: Callable[[], Set[int]] = frozenset
) -> int:
    """Run with our own stdin and stdout, passing signals on. Gives the status as a shell would.

    It takes over this process's signals and children, so it is for the `simulator` command alone.
    `own` gives the ids of the children that the simulator looks after itself.
    """
    program = shutil.which(command[0], path=environ["PATH"])
    if program is None:
        print(f"simulator: {command[0]}: command not found", file=sys.stderr)
        return 127
    # A process group would gather the command's family too, but cut it off from the terminal.
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    loop = asyncio.get_running_loop()
    changed, signals = asyncio.Event(), list[int]()

    def note(number: int) -> None:
        if number != signal.SIGCHLD:
            signals.append(number)
        changed.set()

    for number in (signal.SIGCHLD, *_PASSED_ON):
        loop.add_signal_handler(number, note, number)
    child = _start(program, command, environ)
    while child.poll() is None:
        await changed.wait()
        changed.clear()
        while signals:
            child.send_signal(signals.pop(0))
        _bury(_orphans({child.pid, *own()}))
    await _end_orphans(own)
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _start(
    program: str, command: Sequence[str], environ: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command,
        executable=program,
        env=environ,
        preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
    )


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


def _orphans(others: Set[int]) -> list[psutil.Process]:
    return [process for process in psutil.Process().children() if process.pid not in others]


def _bury(orphans: list[psutil.Process]) -> None:
    """As init would: until then, a dead orphan's id still looks like a running process's."""
    for orphan in orphans:
        with contextlib.suppress(ChildProcessError):
            os.waitpid(orphan.pid, os.WNOHANG)


async def _end_orphans(own: Callable[[], Set[int]]) -> None:
    """The children of each one that ends become ours in their turn."""
    patient_until = time.monotonic() + _GRACE_SECONDS
    spared: set[int] = set()
    asked: set[int] = set()
    while orphans := _orphans(own() | spared):
        for orphan in orphans:
            try:
                if time.monotonic() > patient_until:
                    orphan.kill()
                elif orphan.pid not in asked:
                    asked.add(orphan.pid)
                    orphan.terminate()
            except psutil.Error:
                spared.add(orphan.pid)
        await asyncio.sleep(0.01)
        _bury(orphans)

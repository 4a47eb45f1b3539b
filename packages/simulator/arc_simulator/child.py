"""Runs the command that follows `--`."""

import asyncio
import contextlib
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence


async def run_child(command: Sequence[str], environ: Mapping[str, str]) -> int:
    """Run with our own stdin and stdout, passing signals on. Gives the status as a shell would."""
    program = shutil.which(command[0], path=environ["PATH"])
    if program is None:
        print(f"simulator: {command[0]}: command not found", file=sys.stderr)
        return 127
    child = await asyncio.create_subprocess_exec(program, *command[1:], env=environ)

    def pass_on(number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            child.send_signal(number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, pass_on, number)
    status = await child.wait()
    return status if status >= 0 else 128 - status

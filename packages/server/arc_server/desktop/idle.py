"""Seconds since the user last touched the keyboard or the mouse. Needs no permission."""

import asyncio
import re
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Awaitable, Callable
from contextlib import suppress

from arc_core.errors import ToolError

IdleClock = Callable[[], Awaitable[float]]
"""Raises `IdleUnreadable`."""

_IOREG_SECONDS = 5.0
_CLOCK = re.compile(rb'"HIDIdleTime" = (\d+)')


class IdleUnreadable(Exception):
    pass


async def idle_by_ioreg() -> float:
    try:
        ioreg = await asyncio.create_subprocess_exec(
            "ioreg", "-c", "IOHIDSystem", "-d", "4", stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL
        )
    except OSError:
        raise IdleUnreadable("this system has no ioreg") from None
    try:
        printed, _ = await asyncio.wait_for(ioreg.communicate(), _IOREG_SECONDS)
    except TimeoutError:
        raise IdleUnreadable("ioreg did not answer") from None
    finally:
        if ioreg.returncode is None:
            with suppress(ProcessLookupError):
                ioreg.kill()
    # Each input device may have a clock of its own.
    if nanoseconds := [int(number) for number in _CLOCK.findall(printed)]:
        return min(nanoseconds) / 1e9
    raise IdleUnreadable("ioreg shows no idle time")


async def idle_by_script(ask: Callable[[str], Awaitable[object]]) -> float:
    """Through a running JXA worker, which saves a process for each reading."""
    with suppress(ToolError):
        if isinstance(seconds := await ask("idleSeconds"), int | float) and seconds >= 0:
            return seconds
    return await idle_by_ioreg()

"""What ends a call early: its deadline, and the user's pause."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arc_core.errors import ToolError
from arc_server.guardrails.policy import Pause
from arc_server.guardrails.refusals import Paused

_PAUSE_NOTICED_SECONDS = 0.1


class DeadlinePassed(ToolError):
    code = "deadline"
    remedy = "Whatever it had begun may have run: look at the page before you try again."


@asynccontextmanager
async def limited(tool: str, seconds: float, pause: Pause | None) -> AsyncIterator[None]:
    """Raises `DeadlinePassed` or `Paused`. With no `pause`, the block outlives one."""
    loop = asyncio.get_running_loop()
    paused = False
    next_look: asyncio.TimerHandle

    def look() -> None:
        nonlocal paused, next_look
        if pause and pause.on and not limit.expired():
            paused = True
            limit.reschedule(loop.time())
        else:
            next_look = loop.call_later(_PAUSE_NOTICED_SECONDS, look)

    next_look = loop.call_later(_PAUSE_NOTICED_SECONDS, look)
    try:
        async with asyncio.timeout(seconds) as limit:
            yield
    except TimeoutError:
        if not limit.expired():
            raise
        if paused:
            raise Paused(under_way=True) from None
        raise DeadlinePassed(f"{tool} ran out of time.", timed_out=True) from None
    finally:
        next_look.cancel()

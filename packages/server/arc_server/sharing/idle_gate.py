"""Holds back whatever the user would see until they pause."""

import asyncio
import ctypes
import os
import re
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from arc_core.errors import ToolError
from arc_server.calls.results import Result
from arc_server.clock import Clock
from arc_server.config import DesktopSettings, warnings_of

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


class _ScreenSaverInfo(ctypes.Structure):
    _fields_ = (
        ("window", ctypes.c_ulong),
        ("state", ctypes.c_int),
        ("kind", ctypes.c_int),
        ("til_or_since", ctypes.c_ulong),
        ("idle", ctypes.c_ulong),
        ("event_mask", ctypes.c_ulong),
    )


def _ask_x_server() -> float:
    """On a connection of its own: Xlib ends the process when one that it holds is lost."""
    try:
        xlib, saver = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXss.so.1")
    except OSError:
        raise IdleUnreadable("the library libXss is not installed") from None
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    xlib.XDefaultRootWindow.restype = ctypes.c_ulong
    if not (display := ctypes.c_void_p(xlib.XOpenDisplay(None))):
        raise IdleUnreadable("the X server that DISPLAY names cannot be reached")
    info, root = _ScreenSaverInfo(), ctypes.c_ulong(xlib.XDefaultRootWindow(display))
    answered = saver.XScreenSaverQueryInfo(display, root, ctypes.byref(info))
    xlib.XCloseDisplay(display)
    if not answered:
        raise IdleUnreadable("the X server keeps no idle time")
    return int(info.idle) / 1000


async def idle_on_this_desktop() -> float:
    if sys.platform != "linux":
        return await idle_by_ioreg()
    # There an X server hears only the keys that go to X programs.
    if os.environ.get("WAYLAND_DISPLAY"):
        raise IdleUnreadable("Wayland does not tell the idle time")
    if not os.environ.get("DISPLAY"):
        raise IdleUnreadable("DISPLAY is not set for this server")
    return await asyncio.to_thread(_ask_x_server)


async def idle_by_script(ask: Callable[[str], Awaitable[object]]) -> float:
    """Through a running JXA worker, which saves a process for each reading."""
    with suppress(ToolError):
        if isinstance(seconds := await ask("idleSeconds"), int | float) and seconds >= 0:
            return seconds
    return await idle_by_ioreg()


_POLL_SECONDS = 0.25
_SHORTEST_POLL_SECONDS = 0.01
_WORK_SECONDS = 3.0


class UserActive(ToolError):
    code = "user_active"
    remedy = "Try again later. Calls that change nothing on screen do not wait."


class Waited(Result):
    waited_for_user_ms: int
    user_idle_check: str | None = None


class UserActivity(Result):
    gate: str
    required_idle_ms: int
    max_wait_ms: int
    user_idle_ms: int | None
    config_warnings: list[str] | None = None
    error: str | None = None


@dataclass
class _Tally:
    """All the waits of one call, which share one limit."""

    report: Callable[[Result], None] = lambda _: None
    deadline: float = float("inf")
    seconds: float = 0.0


class IdleGate:
    """With no `idle` clock there is no user to disturb, and the gate is off."""

    def __init__(self, idle: IdleClock | None, settings: DesktopSettings, clock: Clock) -> None:
        required, longest = settings.required_idle_ms(), settings.longest_wait_ms()
        self._idle = idle
        self._clock = clock
        self._required_ms = required.value if idle else 0
        self._longest_ms = longest.value
        self._warnings = warnings_of(required, longest)
        self._tally: ContextVar[_Tally | None] = ContextVar("tally", default=None)

    @property
    def is_on(self) -> bool:
        return self._required_ms > 0

    @contextmanager
    def during_call(self, report: Callable[[Result], None], seconds_left: float) -> Iterator[None]:
        """Every wait inside the block, a back end's included, is reported as one sum."""
        token = self._tally.set(_Tally(report, self._clock.now() + seconds_left - _WORK_SECONDS))
        try:
            yield
        finally:
            self._tally.reset(token)

    async def wait(self) -> None:
        """Raises `UserActive` if the user does not pause in time. Never call it under a lock."""
        if not (self._idle and self.is_on):
            return
        tally = self._tally.get() or _Tally()
        began = self._clock.now() - tally.seconds
        ends = min(began + self._longest_ms / 1000, tally.deadline)
        unreadable = None
        try:
            while (idle := await self._idle()) * 1000 < self._required_ms:
                if (left := ends - self._clock.now()) <= 0:
                    raise UserActive(
                        "The user is working and did not pause, so nothing on screen was changed.",
                        user_active=True,
                        user_idle_ms=round(idle * 1000),
                    )
                missing = max(self._required_ms / 1000 - idle, _SHORTEST_POLL_SECONDS)
                await self._clock.sleep(min(_POLL_SECONDS, missing, left))
                tally.seconds = self._clock.now() - began
        except IdleUnreadable as error:
            unreadable = f"skipped: {error}"
        finally:
            waited = round(tally.seconds * 1000)
            tally.report(Waited(waited_for_user_ms=waited, user_idle_check=unreadable))

    async def is_clear(self) -> bool:
        """Whether something visible may happen right now."""
        if not (self._idle and self.is_on):
            return True
        try:
            return await self._idle() * 1000 >= self._required_ms
        except IdleUnreadable:
            return True

    @asynccontextmanager
    async def holding(
        self, lock: Callable[[], AbstractAsyncContextManager[None]]
    ) -> AsyncIterator[None]:
        """Hold the lock at a moment when the user is idle. It is let go for each wait."""
        while True:
            async with lock():
                if await self.is_clear():
                    yield
                    return
            await self.wait()

    async def status(self) -> UserActivity:
        idle_ms, error = None, None
        try:
            idle_ms = round(await self._idle() * 1000) if self._idle else None
        except IdleUnreadable as unreadable:
            error = f"The idle time cannot be read, so no call waits: {unreadable}."
        return UserActivity(
            gate="on" if self.is_on else "off",
            required_idle_ms=self._required_ms,
            max_wait_ms=self._longest_ms,
            user_idle_ms=idle_ms,
            config_warnings=self._warnings,
            error=error,
        )

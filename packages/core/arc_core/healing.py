"""When restarting the browser to give it back its DevTools port costs the user nothing."""

import re
from dataclasses import dataclass

YOUNG_SECONDS = 180
IDLE_SECONDS = 5
RETRY_SECONDS = 600

_ELAPSED = re.compile(r"(?:(?:(\d+)-)?(\d+):)?(\d+):(\d+)", re.ASCII)


@dataclass(frozen=True)
class Circumstances:
    """Of a running browser whose port is silent. Each is None where it is not known."""

    age: float | None
    idle: float | None
    since_last_attempt: float | None


def elapsed_seconds(etime: str) -> int | None:
    """Read `ps -o etime=`, which prints [[dd-]hh:]mm:ss."""
    if not (found := _ELAPSED.fullmatch(etime.strip())):
        return None
    days, hours, minutes, seconds = (int(part or 0) for part in found.groups())
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def reason_to_wait(now: Circumstances) -> str | None:
    if now.age is None:
        return "its age could not be read"
    if now.age >= YOUNG_SECONDS:
        return f"it has run for {YOUNG_SECONDS} s or more, and may hold work"
    if now.idle is None:
        return "the user's idle time could not be read"
    if now.idle < IDLE_SECONDS:
        return "the user is active"
    # An attempt in the future was made before the clock was set back.
    if now.since_last_attempt is not None and abs(now.since_last_attempt) < RETRY_SECONDS:
        return f"the last attempt was less than {RETRY_SECONDS} s ago"
    return None

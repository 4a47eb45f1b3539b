"""Arc counts seconds from 2001 and Chromium microseconds from 1601; we use Unix seconds."""

from datetime import datetime, timedelta

DAY = 86_400

_UNIX_EPOCH = datetime(1970, 1, 1)
_ARC_EPOCH = 978_307_200
_CHROMIUM_EPOCH_MICROSECONDS = -11_644_473_600_000_000
_YEAR_9999 = 253_370_764_800


def from_arc_time(seconds: float) -> float | None:
    """None outside 1970 to 9999, which covers Swift's `distantPast`, NaN and infinity."""
    return seconds + _ARC_EPOCH if -_ARC_EPOCH < seconds < _YEAR_9999 - _ARC_EPOCH else None


def from_chromium_time(microseconds: int) -> float:
    # Shifted as an integer first: the stored value is too large for a float to hold exactly.
    return (microseconds + _CHROMIUM_EPOCH_MICROSECONDS) / 1_000_000


def to_chromium_time(unix: float) -> int:
    return round(unix * 1_000_000) - _CHROMIUM_EPOCH_MICROSECONDS


def iso(unix: float | None) -> str | None:
    """ISO 8601 in UTC with milliseconds; None for a time that is unknown or cannot be written."""
    if unix is None or not 0 <= unix <= _YEAR_9999:
        return None
    return (_UNIX_EPOCH + timedelta(seconds=unix)).isoformat(timespec="milliseconds") + "Z"

"""Times as the state files and the audit log spell them."""

from datetime import UTC, datetime


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

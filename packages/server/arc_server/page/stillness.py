"""Whether content has changed and then gone still."""

from typing import Literal

from arc_server.page.presence import Activity

Pending = Literal["no_change", "busy", "changing"]


class Stillness:
    """Follows the looks of one wait. Time spent busy or loading is a change, and never still."""

    def __init__(self, still_ms: float) -> None:
        self._still_ms = still_ms
        self._digest: str | None = None
        self._since_ms: float | None = None
        self._was_busy = False
        self.pending: Pending | None = "no_change"

    def saw(self, now: Activity | None, at_ms: float) -> bool:
        """`now` is None while the tab is between two documents."""
        busy = now is None or now.busy is not None
        if now and (self._was_busy or self._digest not in (None, now.digest)):
            self._since_ms = at_ms
        self._digest, self._was_busy = now.digest if now else None, busy
        if busy:
            self.pending = "busy"
        elif self._since_ms is not None:
            self.pending = None if at_ms - self._since_ms >= self._still_ms else "changing"
        return self.pending is None

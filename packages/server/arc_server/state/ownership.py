"""Which tabs this process opened, and which of them a call with no `tab_id` means."""

import os
import time
from collections.abc import Collection
from pathlib import Path


class Ownership:
    def __init__(self, state_dir: Path, label: str) -> None:
        self.label = label
        self.file = state_dir / f"{label}.json"
        self.session_id = f"{os.getpid()}-{int(time.time() * 1000)}"
        self._owned: list[str] = []
        self.current: str | None = None

    @property
    def owned(self) -> tuple[str, ...]:
        """Oldest first."""
        return tuple(self._owned)

    async def adopt(self, tab_id: str) -> None:
        """Record a tab that this process has just opened, and make it the current one."""
        self._owned.append(tab_id)
        self.current = tab_id

    async def switched_to(self, tab_id: str) -> None:
        if tab_id in self._owned:
            self.current = tab_id

    async def forget(self, tab_ids: Collection[str]) -> None:
        """Strike tabs that were closed or have vanished."""
        self._owned = [tab_id for tab_id in self._owned if tab_id not in tab_ids]
        if self.current in tab_ids:
            self.current = self._owned[-1] if self._owned else None

    async def stale(self) -> frozenset[str]:
        """Tabs that dead runs of this label left behind."""
        return frozenset()

"""Exclusive claims on tabs, which every server that shares the state directory honours."""

import logging
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.clock import Clock
from arc_server.sharing.files import Record, Stored, Versioned
from arc_server.sharing.runs import RUN_PATTERN, is_alive, pid_of, this_run

log = logging.getLogger(__name__)


class Lease(Stored):
    session_id: Annotated[str, Field(pattern=RUN_PATTERN)]
    label: str
    ttl_ms: int
    expires_at_ms: int

    @property
    def ms_left(self) -> int:
        return self.expires_at_ms - _now_ms()

    @property
    def in_force(self) -> bool:
        return self.ms_left > 0 and is_alive(self.session_id)


class LeaseFile(Versioned):
    leases: dict[str, Lease] = Field(default_factory=dict)


class TabLeased(ToolError):
    code = "tab_leased"
    remedy = "You may read it. To change a page, open a tab of your own, or try again later."

    def __init__(self, lease: Lease) -> None:
        super().__init__(
            f'The agent "{lease.label[:80]}" (process {pid_of(lease.session_id)}) has claimed '
            "this tab exclusively.",
            holder={"label": lease.label, "sessionId": lease.session_id},
            expires_in_ms=lease.ms_left,
        )


class LeaseNotRecorded(ToolError):
    code = "state_unwritable"
    remedy = "Ask the user to make ARC_MCP_STATE_DIR writable."


class Leases:
    def __init__(self, state_dir: Path, label: str, clock: Clock) -> None:
        # In a folder, where no label's file can take its name.
        self._record = Record(state_dir / "leases" / "tabs.json", LeaseFile, clock)
        self._label = label
        self._taken: set[str] = set()

    @cached_property
    def _run(self) -> str:
        return this_run()

    def require_free(self, tab_id: str) -> None:
        """Raises `TabLeased` if another process holds the tab."""
        if contents := self._record.read():
            self._require_free(contents, tab_id)

    async def take(self, tab_id: str, ttl_ms: int) -> None:
        async with self._changing() as contents:
            self._require_free(contents, tab_id)
            contents.leases[tab_id] = Lease(
                session_id=self._run,
                label=self._label,
                ttl_ms=ttl_ms,
                expires_at_ms=_now_ms() + ttl_ms,
            )
        self._taken.add(tab_id)

    async def give_up(self, tab_ids: Collection[str]) -> None:
        if held := self._taken.intersection(tab_ids):
            async with self._changing() as contents:
                for tab_id in held:
                    if self._ours(contents, tab_id):
                        del contents.leases[tab_id]
            self._taken -= held

    @asynccontextmanager
    async def using(self, tab_id: str, at_most_seconds: float) -> AsyncIterator[None]:
        """Renew our lease, if we have one, so that its time runs from the end of this use."""
        await self._renew(tab_id, round(at_most_seconds * 1000))
        try:
            yield
        finally:
            await self._renew(tab_id, 0)

    async def _renew(self, tab_id: str, extra_ms: int) -> None:
        if tab_id not in self._taken:
            return
        try:
            async with self._changing() as contents:
                if lease := self._ours(contents, tab_id):
                    lease.expires_at_ms = _now_ms() + lease.ttl_ms + extra_ms
                else:
                    self._taken.discard(tab_id)
        except LeaseNotRecorded as error:
            log.warning("%s", error.cause)

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[LeaseFile]:
        try:
            async with self._record.changing() as contents:
                contents.leases = {
                    tab_id: lease for tab_id, lease in contents.leases.items() if lease.in_force
                }
                yield contents
        except OSError as error:
            raise LeaseNotRecorded(f"The lease could not be written: {error!r}.") from error

    def _ours(self, contents: LeaseFile, tab_id: str) -> Lease | None:
        lease = contents.leases.get(tab_id)
        return lease if lease and lease.session_id == self._run else None

    def _require_free(self, contents: LeaseFile, tab_id: str) -> None:
        lease = contents.leases.get(tab_id)
        if lease and lease.session_id != self._run and lease.in_force:
            raise TabLeased(lease)


def _now_ms() -> int:
    return round(time.time() * 1000)

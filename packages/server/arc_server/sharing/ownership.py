"""Which tabs this process opened or claimed, and which of them a call with no `tab_id` means."""

import logging
from collections.abc import Collection
from contextlib import AbstractAsyncContextManager, suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arc_core.labels import file_name
from arc_core.stamps import stamp
from arc_server.clock import Clock
from arc_server.sharing.files import Record, Stored, Versioned
from arc_server.sharing.leases import LeaseNotRecorded, Leases
from arc_server.sharing.runs import RUN_PATTERN, is_alive, this_run
from arc_server.sharing.turns import turn_among_servers

_STALE_TABS_KEPT = timedelta(days=7)

log = logging.getLogger(__name__)


class RunRecord(Stored):
    owned: list[str] = Field(default_factory=list)
    current_tab_id: str | None = None
    updated_at: str | None = None
    label: str | None = None
    browser: str = "arc"
    """The Node server, which knows no other, writes neither this nor the label."""

    @property
    def expired(self) -> bool:
        try:
            updated = datetime.fromisoformat(self.updated_at or "")
            return datetime.now(UTC) - updated > _STALE_TABS_KEPT
        except (ValueError, TypeError):
            return False

    def strike(self, tab_ids: Collection[str]) -> None:
        self.owned = [tab_id for tab_id in self.owned if tab_id not in tab_ids]
        if self.current_tab_id in tab_ids:
            self.current_tab_id = None


class LabelFile(Versioned):
    label: str = ""
    sessions: dict[Annotated[str, Field(pattern=RUN_PATTERN)], RunRecord] = Field(
        default_factory=dict
    )


class Ownership:
    """What this process owns is known from memory. The file serves the runs that come after it."""

    def __init__(self, state_dir: Path, label: str, browser: str, clock: Clock) -> None:
        self._state_dir = state_dir
        self._clock = clock
        self._browser = browser
        self.label = label
        self.file = state_dir / file_name(label)
        self.leases = Leases(state_dir, label, clock)
        self.current: str | None = None
        self._record = Record(self.file, LabelFile, clock)
        self._owned: list[str] = []
        self._claimed: list[str] = []
        self._own_current: str | None = None

    @cached_property
    def session_id(self) -> str:
        return this_run()

    @property
    def owned(self) -> tuple[str, ...]:
        """Oldest first."""
        return tuple(self._owned)

    @property
    def claimed(self) -> tuple[str, ...]:
        """Oldest first."""
        return tuple(self._claimed)

    def turn(self, tab_id: str) -> AbstractAsyncContextManager[None]:
        """Held while this process changes a tab, whoever owns it."""
        return turn_among_servers(self._state_dir, tab_id, self._clock)

    async def adopt(self, tab_id: str) -> None:
        """Record a tab that this process has just opened, and make it the current one."""
        if tab_id not in self._owned:
            self._owned.append(tab_id)
        if not tab_id == self.current == self._own_current:
            await self.switched_to(tab_id)

    async def adopt_aside(self, tab_id: str) -> None:
        """Record a tab that one of this process's tabs has opened. The current one stays."""
        if tab_id not in self._owned:
            self._owned.append(tab_id)
            await self._save()

    async def switched_to(self, tab_id: str) -> None:
        if tab_id in self._owned:
            self.current = self._own_current = tab_id
            await self._save()
        elif tab_id in self._claimed:
            self.current = tab_id

    async def claim(self, tab_id: str, exclusive_for_ms: int | None) -> None:
        """Make a tab the current one without owning it. Replaces an earlier claim on it."""
        if exclusive_for_ms is None:
            await self.leases.give_up([tab_id])
        else:
            await self.leases.take(tab_id, exclusive_for_ms)
        self._claimed = [*(other for other in self._claimed if other != tab_id), tab_id]
        self.current = tab_id

    async def release(self, tab_id: str) -> None:
        await self.leases.give_up([tab_id])
        self._unclaim([tab_id])

    async def forget(self, tab_ids: Collection[str]) -> None:
        """Strike tabs that were closed or have vanished, whichever run of this label had them."""
        self._owned = [tab_id for tab_id in self._owned if tab_id not in tab_ids]
        if self._own_current in tab_ids:
            self._own_current = self._owned[-1] if self._owned else None
        self._unclaim(tab_ids)
        with suppress(LeaseNotRecorded):
            await self.leases.give_up(tab_ids)
        sessions = (self._record.read() or LabelFile()).sessions.values()
        if any(tab_id in tab_ids for session in sessions for tab_id in session.owned):
            await self._save(tab_ids)

    async def stale(self) -> frozenset[str]:
        """Tabs that dead runs of this label left behind. Some may have been closed since."""
        contents = self._record.read()
        if contents is None:
            await self._save()
            return frozenset()
        dead: set[str] = set()
        living = set(self._owned)
        for run, session in contents.sessions.items():
            if is_alive(run):
                living.update(session.owned)
            elif not session.expired and self._is_of_our_kind(session):
                dead.update(session.owned)
        # A browser that counts its tabs gives the same numbers to other tabs in its next run.
        return frozenset(tab_id for tab_id in dead - living if not tab_id.isdigit())

    async def inherit(self) -> None:
        """Carry on from the dead runs of this label: own their tabs, and keep their current one."""
        if not (stale := await self.stale()):
            return
        sessions = (self._record.read() or LabelFile()).sessions.values()
        for session in sorted(sessions, key=lambda each: each.updated_at or ""):
            self._owned += [tab for tab in session.owned if tab in stale and tab not in self._owned]
            if session.current_tab_id in self._owned:
                self._own_current = session.current_tab_id
        self.current = self._own_current = self._own_current or next(reversed(self._owned), None)
        await self._save(taken=self._owned)

    def _is_of_our_kind(self, session: RunRecord) -> bool:
        # On a Mac's disk, labels that differ only in letter case share a file.
        return session.label in (None, self.label) and session.browser == self._browser

    def _unclaim(self, tab_ids: Collection[str]) -> None:
        self._claimed = [tab_id for tab_id in self._claimed if tab_id not in tab_ids]
        if self.current in tab_ids:
            self.current = self._own_current or (self._claimed[-1] if self._claimed else None)

    async def _save(self, gone: Collection[str] = (), taken: Collection[str] = ()) -> None:
        """A failed write never fails a call: it costs only a later run's tidying up."""
        try:
            async with self._record.changing() as contents:
                contents.label = self.label
                for session in contents.sessions.values():
                    session.owned = [tab_id for tab_id in session.owned if tab_id not in taken]
                contents.sessions = contents.sessions | {self.session_id: self._session()}
                for run, session in list(contents.sessions.items()):
                    if session.browser == self._browser:
                        session.strike(gone)
                    if (not session.owned or session.expired) and not is_alive(run):
                        del contents.sessions[run]
        except OSError as error:
            log.warning("could not record this agent's tabs in %s: %r", self.file, error)

    def _session(self) -> RunRecord:
        return RunRecord(
            owned=list(self._owned),
            current_tab_id=self._own_current,
            updated_at=stamp(datetime.now(UTC)),
            label=self.label,
            browser=self._browser,
        )

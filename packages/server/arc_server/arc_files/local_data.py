"""Arc's files as the tools see them: under the guardrails, and read off the event loop."""

import asyncio
import threading
import time

from arc_core.arc_data.archive import Archive
from arc_core.arc_data.errors import HistoryOff
from arc_core.arc_data.history import HistoryFound, HistoryQuery
from arc_core.arc_data.sidebar import Sidebar
from arc_server.arc_files.files import ArcFiles, Saved
from arc_server.config import LocalDataSettings
from arc_server.guardrails.policy import Guardrails

_HISTORY_SECONDS = 20


class LocalData:
    def __init__(self, settings: LocalDataSettings, guardrails: Guardrails) -> None:
        self._may_read = guardrails.may_read if guardrails.status().block_reads else None
        self._files = ArcFiles(settings.arc_data_dir, self._may_read)
        self._history_allowed = settings.allow_history == "1"

    async def sidebar(self) -> Saved[Sidebar]:
        return await asyncio.to_thread(self._files.sidebar)

    async def archive(self) -> Saved[Archive]:
        return await asyncio.to_thread(self._files.archive)

    async def history(self, query: HistoryQuery) -> HistoryFound:
        if not self._history_allowed:
            raise HistoryOff("Reading the browsing history is off.")
        abandoned = threading.Event()
        try:
            return await asyncio.to_thread(self._search, query, abandoned)
        finally:
            # A thread cannot be cancelled: this makes SQLite give up, so that the copy is deleted.
            abandoned.set()

    def _search(self, query: HistoryQuery, abandoned: threading.Event) -> HistoryFound:
        from arc_server.arc_files.history import find_pages

        deadline = time.monotonic() + _HISTORY_SECONDS
        return find_pages(
            self._files.folder(),
            query,
            self._may_read,
            should_stop=lambda: abandoned.is_set() or time.monotonic() > deadline,
        )

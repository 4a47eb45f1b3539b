"""What every server knows of the agent window, in the Node server's file and under its lock."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from arc_core.placement import Placement
from arc_core.stamps import stamp
from arc_server.clock import Clock
from arc_server.config import ServerSettings
from arc_server.sharing.files import VERSION, read_json, write_json
from arc_server.sharing.locks import file_lock

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RecordedWindow:
    keys: Mapping[str, object]
    """As in the file. Those that we do not know are another server's, and are kept."""

    @property
    def window_id(self) -> str:
        return str(self.keys["windowId"])

    @property
    def placed(self) -> bool:
        return self.keys.get("placed") is True

    @property
    def placement(self) -> Placement:
        return next((one for one in Placement if one == self.keys.get("placement")), Placement.NONE)

    @property
    def created_by(self) -> str | None:
        label = self.keys.get("createdBy")
        return label if isinstance(label, str) else None


@dataclass(frozen=True)
class Attempt:
    """A window was asked for, and its server ended before recording it."""

    before: frozenset[str]
    """The ids of the windows that there were."""
    age: float


class WindowRecord:
    """A file that is lost, damaged or unwritable fails no call: the last entry is remembered."""

    def __init__(self, settings: ServerSettings, clock: Clock, folder: Path | None = None) -> None:
        self.file = (folder or settings.state_dir) / "agent-window.json"
        # No label's file can have these names, since those end in .json.
        self._attempt_file = self.file.with_suffix(".making")
        self._selection_file = self.file.with_suffix(".selected")
        self._label = settings.label
        self._clock = clock
        self._queue = asyncio.Lock()
        self._remembered: RecordedWindow | None = None
        self._unsaved = False

    @asynccontextmanager
    async def lock(self) -> AsyncIterator[None]:
        """Held by whoever makes the window, or makes or selects a tab."""
        path = self.file.with_suffix(".lock")
        async with self._queue, AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(
                    file_lock(path, self._clock, stale_after=30, retry=0.05)
                )
            except OSError as error:
                log.warning("going on without %s: %s", path, error.strerror)
            yield

    def read(self) -> RecordedWindow | None:
        if not self._unsaved:
            self._remembered = self._on_disk() or self._remembered
        return self._remembered

    def note_attempt(self, before: Collection[str]) -> None:
        _written(self._attempt_file, {"version": 1, "before": sorted(before), "at": time.time()})

    def attempt(self) -> Attempt | None:
        match read_json(self._attempt_file):
            case {"before": list(before), "at": int(at) | float(at)}:
                return Attempt(frozenset(map(str, before)), abs(time.time() - at))
        return None

    def begin(self, window_id: str, requested: Placement) -> RecordedWindow:
        keys = {
            "version": VERSION,
            "windowId": window_id,
            "createdAt": stamp(datetime.now(UTC)),
            "createdBy": self._label,
            "requested": requested,
            "placed": False,
        }
        entry = self.keep(RecordedWindow(keys))
        with suppress(OSError):
            self._attempt_file.unlink()
        return entry

    def note_placed(self, entry: RecordedWindow, placement: Placement) -> RecordedWindow:
        return self.keep(RecordedWindow({**entry.keys, "placed": True, "placement": placement}))

    def keep(self, entry: RecordedWindow) -> RecordedWindow:
        self._remembered = entry
        needs = {"windowId": str}
        self._unsaved = entry != self._on_disk() and not _written(self.file, entry.keys, needs)
        return entry

    def last_selected(self) -> object:
        """The id of the tab that a server last left selected. Reading it costs no Apple Event."""
        return (read_json(self._selection_file) or {}).get("tabId")

    def note_selected(self, tab_id: str | None) -> None:
        _written(self._selection_file, {"version": VERSION, "tabId": tab_id})

    def _on_disk(self) -> RecordedWindow | None:
        keys = read_json(self.file) or {}
        window_id = keys.get("windowId")
        return RecordedWindow(keys) if window_id and isinstance(window_id, str) else None


def _written(path: Path, value: object, needs: Mapping[str, type] | None = None) -> bool:
    match read_json(path):
        case {"version": int(version)} if version > VERSION:
            return False  # A later release's file is left alone.
    try:
        write_json(path, value, needs)
    except OSError as error:
        log.warning("%s could not be written: %s", path, error.strerror)
        return False
    return True

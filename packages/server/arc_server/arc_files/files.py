"""Reads the sidebar and the archive, and keeps each until its file changes."""

import os
import stat
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from arc_core.arc_data.archive import ARCHIVE_FILE, Archive, parse_archive
from arc_core.arc_data.errors import DataDamaged, DataMissing, DataUnreadable
from arc_core.arc_data.sidebar import MayRead, Sidebar
from arc_core.arc_data.sidebar_file import SIDEBAR_FILE, parse_sidebar

_ON_MACOS = "~/Library/Application Support/Arc"
_ON_WINDOWS = "Packages/TheBrowserCompany.Arc_*/LocalCache/Local/Arc"


def find_folder(configured: str | Path | None, environ: Mapping[str, str] = os.environ) -> Path:
    """The configured folder, or else the usual one whose sidebar was saved last.

    Both usual places are tried on any system, since a home folder may have been carried over.
    """
    if configured:
        folder = expand(configured)
        if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            raise DataMissing(
                f"{folder} is not a folder that can be read. Set ARC_MCP_ARC_DATA_DIR to the "
                f"folder that holds {SIDEBAR_FILE}."
            )
        return folder
    places = [expand(_ON_MACOS)]
    if local_app_data := environ.get("LOCALAPPDATA"):
        places += sorted(Path(local_app_data).glob(_ON_WINDOWS))
    if found := list(filter(os.path.isdir, places)):
        return max(found, key=_last_saved)
    raise DataMissing(
        f"Arc's folder is not at {_ON_MACOS} (macOS) or %LOCALAPPDATA%/{_ON_WINDOWS} (Windows). "
        f"Set ARC_MCP_ARC_DATA_DIR to the folder, or a copy of it, that holds {SIDEBAR_FILE}."
    )


def unreadable(path: Path, error: OSError) -> DataUnreadable:
    remedy = (
        "Give this program access to it, or set ARC_MCP_ARC_DATA_DIR to a copy of Arc's folder."
        if isinstance(error, PermissionError)
        else "Put that right and try again."
    )
    return DataUnreadable(f"{path} cannot be read: {error.strerror or error}. {remedy}")


def expand(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~nobody")


def _last_saved(folder: Path) -> float:
    try:
        return (folder / SIDEBAR_FILE).stat().st_mtime
    except OSError:
        return 0


MAX_JSON_BYTES = 200_000_000
_SAVE_SECONDS = 0.1

T = TypeVar("T")


@dataclass(frozen=True)
class Saved(Generic[T]):
    content: T
    as_of: float


class ArcFiles:
    """Arc's folder. `may_read` is None when nothing is forbidden. Safe to share between threads."""

    def __init__(
        self,
        configured: str | Path | None,
        may_read: MayRead | None = None,
        pause: Callable[[float], None] = time.sleep,
    ) -> None:
        self._configured = configured
        self._sidebar = _JsonFile(
            lambda raw, file: parse_sidebar(raw, file, may_read),
            "Check that ARC_MCP_ARC_DATA_DIR names the folder that holds it.",
            pause,
        )
        self._archive = _JsonFile(
            lambda raw, file: parse_archive(raw, file, may_read),
            "Arc creates it only once a tab has been archived. If one has been, check "
            "ARC_MCP_ARC_DATA_DIR.",
            pause,
        )

    def folder(self) -> Path:
        return find_folder(self._configured)

    def sidebar(self) -> Saved[Sidebar]:
        return self._sidebar.read(self.folder() / SIDEBAR_FILE)

    def archive(self) -> Saved[Archive]:
        return self._archive.read(self.folder() / ARCHIVE_FILE)


class _JsonFile(Generic[T]):
    def __init__(
        self, parse: Callable[[bytes, str], T], if_missing: str, pause: Callable[[float], None]
    ) -> None:
        self._parse = parse
        self._if_missing = if_missing
        self._pause = pause
        self._lock = threading.Lock()
        self._kept: tuple[tuple[int, ...], Saved[T]] | None = None

    def read(self, path: Path) -> Saved[T]:
        with self._lock:
            try:
                return self._read_once(path)
            except DataDamaged:
                # Arc may have been in the middle of saving it.
                self._pause(_SAVE_SECONDS)
            try:
                return self._read_once(path)
            except DataDamaged as error:
                raise DataDamaged(error.file, error.damage, _newest_backup(path)) from None

    def _read_once(self, path: Path) -> Saved[T]:
        try:
            status = path.stat()
            if self._kept is not None and self._kept[0] == fingerprint(status):
                return self._kept[1]
            self._kept = None
            _check_readable(path, status)
            raw = path.read_bytes()
        except FileNotFoundError:
            raise DataMissing(f"{path} does not exist. {self._if_missing}") from None
        except OSError as error:
            raise unreadable(path, error) from None
        saved = Saved(self._parse(raw, str(path)), status.st_mtime)
        self._kept = (fingerprint(status), saved)
        return saved


def fingerprint(status: os.stat_result) -> tuple[int, ...]:
    """Differs once a file has been written to or replaced, even with its old mtime put back."""
    return (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _check_readable(path: Path, status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise DataUnreadable(f"{path} is not a regular file. Check ARC_MCP_ARC_DATA_DIR.")
    if status.st_size > MAX_JSON_BYTES:
        raise DataUnreadable(
            f"{path} is too large: {status.st_size:,} bytes, and the limit is "
            f"{MAX_JSON_BYTES // 1_000_000} MB. Set ARC_MCP_ARC_DATA_DIR to a folder with an "
            "earlier copy of it."
        )


def _newest_backup(path: Path) -> str | None:
    # Only ever named, never read: an old sidebar must not pass for the current one.
    return max((each.name for each in path.parent.glob(f"{path.stem}.[0-9]*.json")), default=None)

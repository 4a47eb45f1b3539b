"""Finds a profile's History database and opens a private copy of it."""

import os
import shutil
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arc_core.arc_data.errors import DataDamaged, DataMissing, DataUnreadable
from arc_core.arc_data.profiles import Profile, match_profiles, name_profiles
from arc_server.arc_files.files import MAX_JSON_BYTES, fingerprint, unreadable

# Alone, History may be half written (a hot journal) or lack its newest rows (a WAL).
_PARTS = ("History", "History-journal", "History-wal")
_COPY_ATTEMPTS = 5


def list_profiles(user_data: Path) -> list[Profile]:
    """The user's profiles that have a history, and keep it inside `user_data`."""
    try:
        folders = [each.name for each in user_data.iterdir() if _has_history(each, user_data)]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise unreadable(user_data, error) from None
    return name_profiles(folders, _local_state(user_data / "Local State"))


def choose_profile(profiles: list[Profile], wanted: str, user_data: Path) -> Profile:
    # `wanted` only ever selects from a listing, so no spelling of it can become a path.
    found = match_profiles(profiles, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        folders = ", ".join(map(str, found))
        raise DataMissing(f'Several profiles are called "{wanted}". Pass one of: {folders}.')
    remedy = (
        f"Pass one of these as profile: {', '.join(map(str, profiles))}."
        if profiles
        else "No profile there has one: check ARC_MCP_ARC_DATA_DIR."
    )
    raise DataMissing(f'There is no History file for profile "{wanted}" in {user_data}. {remedy}')


@contextmanager
def open_copy(history: Path) -> Iterator[tuple[sqlite3.Connection, float]]:
    """A connection to a copy that is deleted on the way out, and when Arc last wrote to it."""
    try:
        with tempfile.TemporaryDirectory(prefix="arc-history-") as private:
            as_of = _copy_at_rest(history.parent, Path(private))
            copy = Path(private, "History")
            # Read-write, or SQLite could not roll a hot journal back.
            with closing(sqlite3.connect(copy)) as database:
                database.text_factory = lambda raw: raw.decode(errors="replace")
                database.execute("PRAGMA temp_store = MEMORY")
                database.execute("SELECT count(*) FROM sqlite_master").fetchall()
                # SQLite notices missing pages, but pads a partial last page with zeros.
                if copy.stat().st_size % database.execute("PRAGMA page_size").fetchone()[0]:
                    raise DataDamaged(str(history), "it is cut off")
                # Where an open file can be deleted, not even a killed server leaves it behind.
                shutil.rmtree(private, ignore_errors=True)
                yield database, as_of
    except OSError as error:
        raise unreadable(history, error) from None


def _copy_at_rest(source: Path, private: Path) -> float:
    for _ in range(_COPY_ATTEMPTS):
        before = _parts(source)
        for name in _PARTS:
            (private / name).unlink(missing_ok=True)
        try:
            for name in before:
                shutil.copyfile(source / name, private / name)
        except FileNotFoundError:
            continue  # A commit has just removed the journal.
        if "History" in before and _fingerprints(_parts(source)) == _fingerprints(before):
            return max(status.st_mtime for name, status in before.items() if name != _PARTS[1])
    raise DataUnreadable(
        f"{source / 'History'} changed each time it was copied. Try again in a few seconds."
    )


def _parts(folder: Path) -> dict[str, os.stat_result]:
    found = {}
    for name in _PARTS:
        try:
            status = (folder / name).stat()
        except FileNotFoundError:
            continue
        if stat.S_ISREG(status.st_mode):
            found[name] = status
    return found


def _fingerprints(parts: dict[str, os.stat_result]) -> dict[str, tuple[int, ...]]:
    return {name: fingerprint(status) for name, status in parts.items()}


def _has_history(folder: Path, user_data: Path) -> bool:
    # Not Path.resolve, which raises on a loop of links.
    targets = (Path(os.path.realpath(folder / name)) for name in _PARTS)
    try:
        return (folder / "History").is_file() and all(
            target.is_relative_to(os.path.realpath(user_data)) for target in targets
        )
    except PermissionError:
        return True  # Listed, so that asking for it names the true cause.


def _local_state(path: Path) -> bytes:
    try:
        return (
            path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_JSON_BYTES else b""
        )
    except OSError:
        return b""

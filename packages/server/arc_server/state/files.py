"""JSON files that several processes share. One that is damaged is set aside, never overwritten."""

import json
import logging
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_DRAFT_ABANDONED_AFTER = 60.0

log = logging.getLogger(__name__)


class DamagedFile(ValueError):
    pass


def load_json(path: Path) -> dict[str, Any] | None:
    """The file's object, or None if there is no file. Raises `DamagedFile` or OSError."""
    try:
        value = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (IsADirectoryError, PermissionError, ValueError, RecursionError) as error:
        raise DamagedFile(path) from error
    if not isinstance(value, dict):
        raise DamagedFile(path)
    return value


def read_json(path: Path) -> dict[str, Any] | None:
    """The file's object, or None if there is none. Needs no lock."""
    try:
        return load_json(path)
    except (DamagedFile, OSError):
        return None


def write_json(path: Path, value: object, needs: Mapping[str, type] | None = None) -> None:
    """Replace the file in one step, so that a reader never sees half of it. Hold its lock.

    `needs` gives the keys, with their types, without which the old file counts as damaged.
    """
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        old = load_json(path)
        if old and not all(isinstance(old.get(key), kind) for key, kind in (needs or {}).items()):
            raise DamagedFile(path)
    except DamagedFile:
        set_aside(path)
    _sweep_drafts(path)
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(value, indent=2), encoding="ascii")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(path: Path) -> None:
    """Keep a damaged file under another name. Hold its lock."""
    kept = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    with suppress(FileNotFoundError):
        path.rename(kept)
        log.warning("%s was damaged and is kept as %s", path, kept.name)


def _sweep_drafts(path: Path) -> None:
    """Remove what writers left behind when they were killed."""
    for other in path.parent.glob("*.tmp"):
        with suppress(OSError):
            abandoned = time.time() - other.stat().st_mtime > _DRAFT_ABANDONED_AFTER
            if abandoned and other.name.startswith(f"{path.name}."):
                other.unlink()

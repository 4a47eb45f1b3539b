"""JSON files that several processes share. One that is damaged is set aside, never overwritten."""

import asyncio
import json
import logging
import os
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from arc_server.clock import Clock
from arc_server.sharing.locks import file_lock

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


VERSION = 1

_STALE_AFTER = 2.0
_RETRY = 0.005
_PATIENCE = 10.0


class Stored(BaseModel):
    """Part of a state file. Keys that another server wrote are kept."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="allow",
        strict=True,
        defer_build=True,
    )


class Versioned(Stored):
    version: int = VERSION
    """The Node server writes none, and its layout is version 1."""


class NewerFormat(OSError):
    """A later release wrote the file. It is neither read nor changed."""


V = TypeVar("V", bound=Versioned)


class Record(Generic[V]):
    def __init__(self, path: Path, layout: type[V], clock: Clock) -> None:
        self.path = path
        self._layout = layout
        self._clock = clock

    def read(self) -> V | None:
        """None if the file is there but cannot be used."""
        try:
            return self._load()
        except (DamagedFile, OSError):
            return None

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[V]:
        """Yields the contents, and writes them back. Raises OSError."""
        lock = self.path.with_name(f"{self.path.name}.lock")
        async with (
            asyncio.timeout(_PATIENCE),
            file_lock(lock, self._clock, stale_after=_STALE_AFTER, retry=_RETRY),
        ):
            try:
                contents = self._load()
            except DamagedFile:
                set_aside(self.path)
                contents = self._layout()
            yield contents
            write_json(self.path, {"version": VERSION} | contents.model_dump(exclude_unset=True))

    def _load(self) -> V:
        found = load_json(self.path) or {}
        if isinstance(version := found.get("version"), int) and version > VERSION:
            raise NewerFormat(f"{self.path} has version {version}; this server knows {VERSION}")
        try:
            return self._layout.model_validate(found)
        except ValidationError as error:
            raise DamagedFile(self.path) from error

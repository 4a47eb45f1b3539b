"""A versioned state file that is read without a lock and changed under one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from arc_server.clock import Clock
from arc_server.state.files import DamagedFile, load_json, set_aside, write_json
from arc_server.state.locks import file_lock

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

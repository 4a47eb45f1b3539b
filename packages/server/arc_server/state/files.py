"""JSON files and locks that several processes share, in the Node server's own protocol."""

import json
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from arc_server.clock import Clock


def read_json(path: Path) -> dict[str, Any] | None:
    """The file's object, or None if there is none."""
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return value if isinstance(value, dict) else None


def write_json(path: Path, value: object) -> None:
    """Replace the file in one step, so that a reader never sees half of it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    draft.write_text(json.dumps(value, indent=2), encoding="ascii")
    draft.replace(path)


@asynccontextmanager
async def file_lock(
    path: Path, clock: Clock, *, stale_after: float, retry: float
) -> AsyncIterator[None]:
    """Hold a lock: a file made with exclusive create. One older than `stale_after` is broken."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    while True:
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > stale_after:
                    path.unlink()
            await clock.sleep(retry)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)

"""The audit file. It is opened for each line, so that it can be rotated and shared."""

import errno
import logging
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from arc_core.audit import Entry
from arc_server.config import ConfigurationError
from arc_server.guardrails.refusals import AuditUnwritable

_ROOM_NEEDED = 64 * 1024
_MOST_BYTES_HELD = 1024 * 1024

log = logging.getLogger(__name__)


class AuditLog:
    def __init__(self, path: Path) -> None:
        """Raises `ConfigurationError`."""
        self._path = path
        self._unwritten = b""
        try:
            self._probe()
        except OSError as error:
            raise ConfigurationError(
                f"ARC_MCP_AUDIT_LOG: cannot write to {path}: {error.strerror}"
            ) from None
        if path.is_file():
            with suppress(OSError):
                path.chmod(0o600)

    def require_writable(self) -> None:
        """Asked before a change, since its line can be written only afterwards."""
        try:
            self._probe()
        except OSError as error:
            raise AuditUnwritable(error) from None

    def record(self, entry: Entry) -> bool:
        """False if the line has to wait. Nothing may change until it has been written."""
        if len(self._unwritten) < _MOST_BYTES_HELD:
            self._unwritten += entry.line(datetime.now(UTC))
        try:
            with self._opened() as file:
                self._flush(file)
        except OSError as error:
            log.error("ARC_MCP_AUDIT_LOG: cannot write to %s: %s", self._path, error.strerror)
            return False
        return True

    def _probe(self) -> None:
        with self._opened() as file:
            self._flush(file)
            if not stat.S_ISREG(os.fstat(file).st_mode):
                os.write(file, b"")
            elif shutil.disk_usage(self._path).free < _ROOM_NEEDED:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _flush(self, file: int) -> None:
        while self._unwritten:
            self._unwritten = self._unwritten[os.write(file, self._unwritten) :]

    @contextmanager
    def _opened(self) -> Iterator[int]:
        # Without O_NONBLOCK, a pipe that nobody reads would hang the server.
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0)
        file = os.open(self._path, flags, 0o600)
        try:
            yield file
        finally:
            os.close(file)

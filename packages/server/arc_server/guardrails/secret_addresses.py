"""The secret parameters that pages have told of, shared with every server through a file."""

import json
import logging
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from pydantic import Field

from arc_core.secret_parameters import SecretParameter, SecretParameters
from arc_server.clock import Clock
from arc_server.sharing.files import Record, Versioned

log = logging.getLogger(__name__)


class _SecretParametersFile(Versioned):
    digests: list[str] = Field(default_factory=list)


@cache
def _password_words() -> list[str]:
    """From the table by which page_js knows a field."""
    table = files("arc_page_js") / "secret_words.json"
    words: list[str] = json.loads(table.read_text(encoding="utf-8"))["password"]
    return words


class SecretAddresses:
    """A tab outlives the server that submitted its form, and another may list it."""

    def __init__(self, state_dir: Path) -> None:
        self._record = Record(state_dir / "secret-parameters.json", _SecretParametersFile, Clock())
        self._known = SecretParameters(_password_words())
        self._unsaved = False
        self._read_at: int | None = None

    def learn(self, tab_id: str, url: str, parameters: tuple[SecretParameter, ...]) -> None:
        self._unsaved |= self._known.learn(tab_id, url, parameters)

    def current(self) -> SecretParameters:
        """With what other servers have saved."""
        with suppress(OSError):
            changed_at = self._record.path.stat().st_mtime_ns
            if changed_at != self._read_at and (saved := self._record.read()):
                self._known.add_digests(saved.digests)
            self._read_at = changed_at
        return self._known

    async def save(self) -> None:
        if not self._unsaved:
            return
        self._unsaved = False
        try:
            async with self._record.changing() as saved:
                self._known.add_digests(saved.digests)
                saved.digests = self._known.digests
        except OSError as error:
            log.warning("other servers cannot be told which parameters are secret: %s", error)

"""The changes that `setup` makes, and its record of them, from which `--remove` works."""

import asyncio
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from arc_server.clock import Clock
from arc_server.environment import ConfigurationError
from arc_server.sharing.files import Record, Stored, Versioned


@dataclass(frozen=True)
class Change:
    """Shown to the user before it is made."""

    title: str
    details: Sequence[str]
    make: Callable[[], None]


class Touched(Stored):
    part: str
    """The client or the browser for which it was done."""
    path: str
    original: str | None = None
    """The name of the first copy that was kept. None if there was no such file."""


class SetupRecord(Versioned):
    touched: list[Touched] = Field(default_factory=list)


class Journal:
    def __init__(self, state_dir: Path) -> None:
        self.copies = state_dir / "setup-copies"
        self.has_copied = False
        self._record = Record(state_dir / "setup.json", SetupRecord, Clock())
        if (contents := self._record.read()) is None:
            raise ConfigurationError(
                f"{self._record.path} is damaged, or a later version wrote it. Nothing was "
                f"changed. Move it away to start afresh; your earlier files are in {self.copies}."
            )
        self._touched = {each.path: each for each in contents.touched}

    def paths(self, part: str) -> list[Path]:
        return [Path(each.path) for each in self._touched.values() if each.part == part]

    def original(self, path: Path) -> str:
        """The file's text before `setup` first changed it."""
        name = self._touched[str(path)].original
        return text_of(self.copies / name) if name else ""

    def note(self, part: str, path: Path, original: str | None = None) -> None:
        self._touched.setdefault(str(path), Touched(part=part, path=str(path), original=original))
        asyncio.run(self._save())

    def keep(self, part: str, path: Path) -> None:
        self.note(part, path, self._keep_copy(path))

    def forget(self, path: Path) -> None:
        del self._touched[str(path)]
        asyncio.run(self._save())

    def edit(self, part: str, path: Path, change: Callable[[str], str]) -> None:
        """The file is read afresh: its program may have saved it while the user was deciding."""
        text = change(text_of(path))
        self.keep(part, path)
        _replace(path, text)

    def undo(self, path: Path, change: Callable[[str], str]) -> None:
        """A file that `setup` made goes, unless something else has been put in it."""
        if (text := change(old := text_of(path))) != old:
            self._keep_copy(path)
            original = self._touched[str(path)].original
            if text or (original and (self.copies / original).exists()):
                _replace(path, text)
            else:
                path.resolve().unlink()
        self.forget(path)

    def _keep_copy(self, path: Path) -> str | None:
        if not path.exists():
            return None
        self.copies.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.copies.mkdir(mode=0o700, exist_ok=True)
        # Owner-only, since a client's file may hold other servers' keys.
        prefix = f"{time.strftime('%Y-%m-%d-%H%M%S')}-"
        with tempfile.NamedTemporaryFile(
            dir=self.copies, prefix=prefix, suffix=f"-{path.name}", delete=False
        ) as copy:
            copy.write(path.read_bytes())
        self.has_copied = True
        return Path(copy.name).name

    async def _save(self) -> None:
        async with self._record.changing() as contents:
            contents.touched = list(self._touched.values())


def text_of(path: Path) -> str:
    """With its line ends as they are. Empty if there is no file. Raises ValueError or OSError."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise ValueError("it is not saved as UTF-8") from None


def preview(
    path: Path, change: Callable[[str], str], remedy: str = "Mend it, and run this again."
) -> tuple[str, str]:
    """The text before and after. A plan fails here, before any of it is carried out."""
    try:
        if (new := change(old := text_of(path))) != old:
            _check_writable(path)
    except (ValueError, OSError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ConfigurationError(
            f"cannot change {path}: {cause}. Nothing was changed. {remedy}"
        ) from None
    return old, new


def _check_writable(path: Path) -> None:
    real = path.resolve()
    folder = next(each for each in real.parents if each.exists())
    for each in filter(Path.exists, (real, folder)):
        # The mode counts too, since root has access to everything.
        if not (os.access(each, os.W_OK) and each.stat().st_mode & 0o222):
            raise ValueError("it is read-only")


def _replace(path: Path, text: str) -> None:
    """In one step, and behind a link, since people keep such files among their dotfiles."""
    real, content = path.resolve(), text.encode()
    real.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=real.parent, prefix=f".{real.name}.")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)

"""The one folder in which files are made. Nothing in it is overwritten, or left half written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arc_core.errors import ToolError
from arc_core.file_names import numbered, safe_name
from arc_server.guardrails.refusals import Blocked

_LONGEST_NAME = 240
_PRIVATE_FOLDER, _PRIVATE_FILE = 0o700, 0o600
_NEW = os.O_WRONLY | os.O_CREAT | os.O_EXCL


class BadPath(ToolError):
    code = "bad_path"
    remedy = "Give the absolute path of a regular file that can be read."


class OutsideOutputFolder(Blocked):
    def __init__(self, root: Path) -> None:
        super().__init__("That path leads out of the output folder.", "ARC_MCP_OUTPUT_DIR")
        self.remedy = f"Give a file's name, or a path under {root}."


class NotWritten(ToolError):
    code = "not_written"
    remedy = "Give another name, or ask the user to free some space or set ARC_MCP_OUTPUT_DIR."


class OutputFolder:
    """It is made when the first file is."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def place(self, written: str) -> Path:
        """Where a path that the agent gave leads, past any symlink. Makes nothing."""
        names = written.split("/")
        too_long = any(len(name.encode(errors="replace")) > _LONGEST_NAME for name in names)
        if too_long or any(c < " " or "\ud800" <= c <= "\udfff" for c in written):
            raise _no_name("is too long, or holds a control character")
        root = Path(os.path.realpath(self.root))
        path = Path(os.path.realpath(root / os.path.expanduser(written)))  # noqa: PTH111
        if not path.is_relative_to(root):
            raise OutsideOutputFolder(self.root)
        if names[-1].strip() in ("", ".", "..") or os.path.isdir(path):  # noqa: PTH112
            raise _no_name("names a folder, or nothing")
        return path

    def write(self, path: Path, data: bytes) -> Path:
        """Gives the file's path, which has a number if that name was taken."""
        path = self.place(str(path))
        draft = path.with_name(f".{secrets.token_hex(8)}.part")
        with _writing(draft):
            self.root.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            path.parent.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            with os.fdopen(os.open(draft, _NEW, _PRIVATE_FILE), "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            return _renamed(draft, path.name)

    def name(self, draft: Path, suggested: str) -> Path:
        """Give a whole file that the browser put here the name that its site suggested."""
        with _writing(draft):
            return _renamed(draft, safe_name(suggested))


def _no_name(why: str) -> BadPath:
    return BadPath(f"save_as {why}.", remedy="Give a file's name, such as report.csv.")


@contextmanager
def _writing(draft: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise NotWritten(f"The file was not saved: {error.strerror}.") from None


def _renamed(draft: Path, name: str) -> Path:
    """A name is taken by making it, which fails for anything that is there, a symlink too."""
    names = numbered(name)
    while True:
        path = draft.with_name(next(names))
        with suppress(FileExistsError):
            os.close(os.open(path, _NEW, _PRIVATE_FILE))
            break
    with _writing(path):
        return draft.replace(path)

"""The files that are never uploaded or opened, by whatever path they are reached."""

import os
from collections.abc import Iterable
from pathlib import Path

from arc_core.sensitive_paths import HOME_FOLDERS, SYSTEM_FOLDERS, is_sensitive


class SensitiveFiles:
    def __init__(self, home: Path, ours: Iterable[Path]) -> None:
        """`ours` are the server's own files and folders."""
        self._roots = (*(home / name for name in HOME_FOLDERS), *map(Path, SYSTEM_FOLDERS), *ours)

    def __contains__(self, path: Path) -> bool:
        if "\0" in str(path):
            return True
        # The first of two leading slashes is no part of a path's meaning, but pathlib keeps it.
        written = Path(os.path.normpath(path.absolute()).replace("//", "/"))
        resolved = Path(os.path.realpath(path))
        roots = (*self._roots, *(Path(os.path.realpath(root)) for root in self._roots))
        if is_sensitive(written, roots) or is_sensitive(resolved, roots):
            return True
        # A Mac has second names that are not symlinks, such as /System/Volumes/Data/Users.
        return not _identities(roots).isdisjoint(_identities([resolved, *resolved.parents]))


def _identities(paths: Iterable[Path]) -> set[tuple[int, int]]:
    found = set()
    for path in paths:
        try:
            status = path.stat()
        except OSError:
            continue
        found.add((status.st_dev, status.st_ino))
    return found

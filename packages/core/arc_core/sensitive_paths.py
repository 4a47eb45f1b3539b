"""Files that hold credentials or private records, told by their paths alone."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePath

_SUPPORT = "Library/Application Support"

HOME_FOLDERS = (
    *(".ssh", ".aws", ".gnupg", ".kube", ".docker", ".config/gcloud", ".config/gh"),
    *(f"Library/{name}" for name in ("Keychains", "Cookies", "Messages", "Mail", "Safari")),
    "Library/Containers/com.apple.Safari",
    *(f"{_SUPPORT}/{name}" for name in ("Arc", "Google/Chrome", "Chromium", "Firefox", "Dia")),
    *(f"{_SUPPORT}/{name}" for name in ("BraveSoftware", "Microsoft Edge", "Vivaldi")),
    f"{_SUPPORT}/arc-control-mcp",
    *(f".config/{name}" for name in ("chromium", "google-chrome", "BraveSoftware")),
    *(".config/microsoft-edge", ".config/vivaldi", ".mozilla", ".config/mozilla"),
    *(f"{_SUPPORT}/zen", ".zen", ".config/zen", "snap/firefox", "snap/chromium"),
    *(".var/app/org.mozilla.firefox", ".var/app/app.zen_browser.zen"),
)
SYSTEM_FOLDERS = ("/proc", "/Library/Keychains")

_FILE_NAME = re.compile(
    r"\.(netrc|npmrc|pypirc|git-credentials|env|env\..*"
    r"|(zsh|bash|python|node_repl|psql|mysql)_history)",
    re.DOTALL,
)


def is_sensitive(path: PurePath, folders: Iterable[PurePath]) -> bool:
    """Whether the path has a telling name, or is or lies within one of `folders`."""
    folded = _folded(path)
    return bool(_FILE_NAME.fullmatch(folded.name)) or any(
        folded.is_relative_to(_folded(folder)) for folder in folders
    )


def _folded(path: PurePath) -> PurePath:
    """A Mac's disk tells neither letter case nor the two forms of an accent apart."""
    return PurePath(unicodedata.normalize("NFD", str(path).casefold()))

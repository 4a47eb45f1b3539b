"""Finds Arc's folder."""

import os
from collections.abc import Mapping
from pathlib import Path

from arc_core.arc_data.errors import DataMissing, DataUnreadable
from arc_core.arc_data.sidebar_file import SIDEBAR_FILE

_ON_MACOS = "~/Library/Application Support/Arc"
_ON_WINDOWS = "Packages/TheBrowserCompany.Arc_*/LocalCache/Local/Arc"


def find_folder(configured: str | Path | None, environ: Mapping[str, str] = os.environ) -> Path:
    """The configured folder, or else the usual one whose sidebar was saved last.

    Both usual places are tried on any system, since a home folder may have been carried over.
    """
    if configured:
        folder = expand(configured)
        if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            raise DataMissing(
                f"{folder} is not a folder that can be read. Set ARC_MCP_ARC_DATA_DIR to the "
                f"folder that holds {SIDEBAR_FILE}."
            )
        return folder
    places = [expand(_ON_MACOS)]
    if local_app_data := environ.get("LOCALAPPDATA"):
        places += sorted(Path(local_app_data).glob(_ON_WINDOWS))
    if found := list(filter(os.path.isdir, places)):
        return max(found, key=_last_saved)
    raise DataMissing(
        f"Arc's folder is not at {_ON_MACOS} (macOS) or %LOCALAPPDATA%/{_ON_WINDOWS} (Windows). "
        f"Set ARC_MCP_ARC_DATA_DIR to the folder, or a copy of it, that holds {SIDEBAR_FILE}."
    )


def unreadable(path: Path, error: OSError) -> DataUnreadable:
    remedy = (
        "Give this program access to it, or set ARC_MCP_ARC_DATA_DIR to a copy of Arc's folder."
        if isinstance(error, PermissionError)
        else "Put that right and try again."
    )
    return DataUnreadable(f"{path} cannot be read: {error.strerror or error}. {remedy}")


def expand(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~nobody")


def _last_saved(folder: Path) -> float:
    try:
        return (folder / SIDEBAR_FILE).stat().st_mtime
    except OSError:
        return 0

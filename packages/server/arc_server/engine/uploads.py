"""Hands files on this machine to a page's file input."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arc_core.errors import ToolError
from arc_server.engine.attached import Attached
from arc_server.engine.mouse import KeepsSlipping
from arc_server.guardrails.policy import Guardrails
from arc_server.page.targets import Target
from arc_server.results import Result


class BadPath(ToolError):
    code = "bad_path"
    remedy = "Give the absolute path of a regular file that can be read."


class File(Result):
    name: str
    size: int


def vetted(written: str, guardrails: Guardrails) -> tuple[Path, File]:
    """The file itself, so that a symlink cannot be bent between this check and the upload."""
    shown = written[:300].encode(errors="replace").decode()
    path = Path(os.path.expanduser(written.replace("\0", "")))  # noqa: PTH111
    if not path.is_absolute() or shown != written[:300] or "\0" in written:
        raise BadPath(f"{shown!r} is not an absolute path.")
    # Before any look at the file: whether a secret exists is a secret too.
    guardrails.require_file(path)
    real = Path(os.path.realpath(path))
    try:
        size = real.stat().st_size
        if not real.is_file():
            raise BadPath(f"{shown} is not a regular file.")
        real.open("rb").close()
    except OSError as error:
        raise BadPath(f"{shown} cannot be read: {error.strerror}.") from None
    return real, File(name=real.name, size=size)


async def upload(tab: Attached, target: Target, paths: Sequence[Path]) -> Any:
    """Gives what the page said of the input."""
    session, mark = tab.session, f"data-arc-mcp-{secrets.token_hex(12)}"
    found = await tab.inspect("markFileInput", target, {"mark": mark, "count": len(paths)})
    own = tab.page.frame.door.session if tab.page.frame else session
    try:
        # The search enters shadow roots and frames, and needs no script of ours in the page.
        await session.ask("DOM.getDocument", {"depth": 0}, of=own)
        search = await session.ask("DOM.performSearch", {"query": mark}, of=own)
        if search["resultCount"] != 1:
            raise KeepsSlipping("The file input was redrawn, so nothing was uploaded.")
        first = {"searchId": search["searchId"], "fromIndex": 0, "toIndex": 1}
        (node,) = (await session.ask("DOM.getSearchResults", first, of=own))["nodeIds"]
        own.begin("DOM.removeAttribute", {"nodeId": node, "name": mark})
        files = {"nodeId": node, "files": [str(path) for path in paths]}
        await tab.perform([("DOM.setFileInputFiles", files)], own)
    finally:
        own.begin("DOM.disable")
    return found

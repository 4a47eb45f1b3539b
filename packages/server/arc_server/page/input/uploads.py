"""Hands files on this machine to a page's file input."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from arc_server.calls.results import Result
from arc_server.guardrails.output_folder import BadPath
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input.mouse import KeepsSlipping
from arc_server.page.targets import Target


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


async def upload(tab: DrivenPage, target: Target, paths: Sequence[Path]) -> ops.PickedOne:
    mark = f"data-arc-mcp-{secrets.token_hex(12)}"
    found = await tab.run(ops.mark_file_input(mark=mark, count=len(paths)), target)
    frame = tab.page.frame.driver if tab.page.frame else tab.driver.main_frame
    async with tab.acting():
        if not await frame.set_files(mark, paths):
            raise KeepsSlipping("The file input was redrawn, so nothing was uploaded.")
    return found

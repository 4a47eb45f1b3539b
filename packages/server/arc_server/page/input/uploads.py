"""Hands files on this machine to a page."""

import asyncio
import base64
import mimetypes
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from arc_core.errors import ToolError
from arc_server.browsers.driver import Chooser, FrameDriver
from arc_server.browsers.errors import Refused
from arc_server.calls.results import Result
from arc_server.clock import PROMPTLY
from arc_server.guardrails.output_folder import BadPath
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input.hands import Hands
from arc_server.page.input.mouse import KeepsSlipping
from arc_server.page.page import Page
from arc_server.page.pdf_text import TooLarge
from arc_server.page.targets import Target

LARGEST_BUILT = 25_000_000
"""In all, of the files of one call."""

_PART = 3 * 2**18
_OPENS_SECONDS = 2.0
_ONCE = ops.Clicking(button="left", count=1, modifiers=0)


class TakesNoFiles(ToolError):
    code = "not_a_file_input"
    remedy = "Name the input itself, even if it is hidden: try input[type=file]."


class FilesRefused(ToolError):
    code = "files_refused"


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


@dataclass
class Upload:
    """A driver names a file to the browser. Any other way builds the file in the page."""

    page: Page
    tab: DrivenPage | None
    paths: Sequence[Path]
    dropped: bool = False
    note: str | None = None

    async def to(self, target: Target) -> ops.UploadTarget:
        found = await self.page.run(ops.begin_upload(count=len(self.paths)), target)
        opened = found.is_input or (found.clicks and await self._click(target))
        async with self.tab.acting() if self.tab else nullcontext():
            if opened is True:
                await self._fill_input()
            elif opened:
                await self._fill_chooser(opened)
            elif not (found.takes_drop and await self._drop()):
                raise self._refusal(found)
        return found

    @property
    def _frame(self) -> FrameDriver | None:
        if self.tab is None:
            return None
        return self.page.frame.driver if self.page.frame else self.tab.driver.main_frame

    async def _click(self, target: Target) -> Chooser | bool:
        """True if the page saw which input it opens. It cannot see one that is in no document."""
        choosers: list[Chooser] = []
        try:
            async with self._frame.choosing(choosers.append) if self._frame else nullcontext():
                await Hands(self.page).run(ops.click(strict=False, how=_ONCE), target)
                async for _ in self.page.clock.polls(_OPENS_SECONDS, PROMPTLY):
                    if choosers:
                        return choosers[0]
                    if (await self.page.run_in_frame(ops.upload_state()))["hasInput"]:
                        return True
            return False
        finally:
            with suppress(ToolError):
                await self.page.run_in_frame(ops.stop_listening_for_input())

    async def _fill_input(self) -> None:
        mark = f"data-arc-mcp-{secrets.token_hex(12)}"
        marking, frame = ops.mark_file_input(mark=mark), self._frame
        if frame is not None and bool(await self.page.run_in_frame(marking)):
            with _unless_files_are_closed():
                if not await frame.set_files(mark, self.paths):
                    raise KeepsSlipping("The file input was redrawn, so nothing was uploaded.")
                return
        await self._build(drops=False)

    async def _fill_chooser(self, chooser: Chooser) -> None:
        if len(self.paths) > 1 and not chooser.takes_several:
            raise FilesRefused("This chooser takes one file at a time.")
        with _unless_files_are_closed():
            await chooser.fill(self.paths)
            return
        await chooser.hand_to_page()
        await self._build(drops=False)

    async def _drop(self) -> bool:
        self.dropped = True
        if (taker := await self._build(drops=True)) != "page":
            return taker is not None
        self.note = (
            "The page as a whole took the drop, and then changed. See that it has the files."
        )
        async for _ in self.page.clock.polls(_OPENS_SECONDS, PROMPTLY):
            if (await self.page.run_in_frame(ops.upload_state()))["answered"]:
                return True
        return False

    async def _build(self, *, drops: bool) -> str | None:
        contents = await asyncio.to_thread(_contents, self.paths)
        for index, (_, data) in enumerate(contents):
            for start in range(0, len(data), _PART):
                part = base64.b64encode(data[start : start + _PART]).decode()
                await self.page.run_in_frame(ops.add_upload_part(index=index, base64=part))
        files = [described for described, _ in contents]
        return await self.page.run_in_frame(ops.deliver_files(files=files, drops=drops))

    def _refusal(self, found: ops.UploadTarget) -> ToolError:
        clicked = " It was clicked, and opened no chooser" if found.clicks else ""
        unseen = " that can be reached without DevTools" if self.tab is None else ""
        return TakesNoFiles(
            f"{found.tag} is not a file input, and takes no dropped file."
            + (clicked and f"{clicked}{unseen}."),
            matches=found.matches,
        )


@contextmanager
def _unless_files_are_closed() -> Iterator[None]:
    """An extension may name no file unless its user has allowed that."""
    try:
        yield
    except Refused as refusal:
        if refusal.code != "no_file_access":
            raise


def _contents(paths: Sequence[Path]) -> list[tuple[ops.Json, bytes]]:
    contents, room = [], LARGEST_BUILT
    for path in paths:
        try:
            with path.open("rb") as file:
                data, changed = file.read(room + 1), os.fstat(file.fileno()).st_mtime
        except OSError as error:
            raise BadPath(f"{path.name} cannot be read: {error.strerror}.") from None
        if (room := room - len(data)) < 0:
            raise TooLarge(
                f"These files must be built in the page, which takes {LARGEST_BUILT // 10**6} MB "
                "at most. Nothing was uploaded.",
                remedy="A file input takes any size with DevTools, or with the extension's "
                '"Allow access to file URLs".',
            )
        kind, packed = mimetypes.guess_type(path.name)
        kind = None if packed else kind
        contents.append(
            ({"name": path.name, "type": kind or "", "lastModified": changed * 1000}, data)
        )
    return contents

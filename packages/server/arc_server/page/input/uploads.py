"""Hands files on this machine to a page."""

import asyncio
import base64
import mimetypes
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from arc_core.errors import ToolError
from arc_core.file_names import is_offered
from arc_server.browsers.driver import Chooser, FrameDriver
from arc_server.browsers.errors import DialogOpened, Refused, TabLoading
from arc_server.browsers.page_script import PageFault
from arc_server.calls.results import Result
from arc_server.clock import PROMPTLY
from arc_server.guardrails.output_folder import BadPath
from arc_server.guardrails.policy import Guardrails
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.frames import FrameGone
from arc_server.page.input.hands import Hands
from arc_server.page.input.mouse import KeepsSlipping
from arc_server.page.page import Page
from arc_server.page.pdf_text import TooLarge
from arc_server.page.targets import Target

LARGEST_BUILT = 25_000_000
"""In all, of the files of one call."""

_PART = 3 * 2**18
_OPENS_SECONDS = 2.0
_LONGEST_ACCEPT = 200
_ONCE = ops.Clicking(button="left", count=1, modifiers=0)


class TakesNoFiles(ToolError):
    code = "not_a_file_input"
    remedy = "Name the input itself, even if it is hidden: try input[type=file]."


class FilesRefused(ToolError):
    code = "files_refused"


class DropUnconfirmed(ToolError):
    code = "drop_unconfirmed"
    remedy = (
        "The page may have them, so look at it first. If it has not, name its file input or the "
        "button that opens a chooser."
    )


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
    clicked: bool = False
    """Whether the target was clicked, and no chooser came of it."""
    notes: list[str] = field(default_factory=list)

    async def to(self, target: Target) -> ops.UploadTarget:
        found = await self.page.run(ops.begin_upload(count=len(self.paths)), target)
        self._hold_against(found.accept)
        try:
            opened = found.is_input or (found.clicks and await self._click(target))
            async with self.tab.acting() if self.tab else nullcontext():
                if opened is True:
                    await self._fill_input()
                elif opened:
                    await self._fill_chooser(opened)
                elif not (found.taker and await self._drop(found)):
                    cause = f"{found.tag} is not a file input, and takes no dropped file."
                    raise TakesNoFiles(cause, matches=found.matches)
        except ToolError as error:
            if self.clicked:
                error.cause += f" {self._vain_click}"
                error.details["clicked"] = True
            raise
        if self.clicked:
            self.notes.insert(0, f"{self._vain_click} The files were then dropped on it.")
        return found

    @property
    def _vain_click(self) -> str:
        unseen = " that can be reached without DevTools" if self.tab is None else ""
        return (
            f"It was clicked, and opened no chooser{unseen}. "
            "Whatever else a click on it does may have happened."
        )

    def _hold_against(self, accept: str) -> None:
        """A person can set the chooser's filter aside, so this is no reason to refuse."""
        names = (path.name for path in self.paths)
        if unfit := [name for name in names if not is_offered(name, _type_of(name), accept)]:
            self.notes.append(
                f"The input asks for {accept[:_LONGEST_ACCEPT]}, so its chooser would not offer "
                f"{', '.join(unfit)}. See whether the page has turned that down."
            )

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
                try:
                    await Hands(self.page).run(ops.click(strict=False, how=_ONCE), target)
                except DialogOpened:
                    self.clicked = True
                    raise
                self.clicked = True
                async for _ in self.page.clock.polls(_OPENS_SECONDS, PROMPTLY):
                    if choosers:
                        self.clicked = False
                        self._hold_against(await choosers[0].accept())
                        return choosers[0]
                    if (state := await self.page.run_in_frame(ops.upload_state()))["hasInput"]:
                        self.clicked = False
                        self._hold_against(state["accept"])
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

    async def _drop(self, found: ops.UploadTarget) -> bool:
        self.dropped = True
        real = await self._drop_from_disk()
        if not (real or await self._build(drops=True)):
            return False
        if not (real or found.has_entries):
            if not await self._comes_to_be("named"):
                raise DropUnconfirmed(
                    "The files were built in the page and dropped, but it has shown none of their "
                    "names. A zone that reads a drop's entries gets nothing from such files."
                )
        elif found.taker == "page":
            self.notes.append(
                "The page as a whole took the drop, and then changed. See that it has the files."
            )
            return await self._comes_to_be("answered")
        return True

    async def _drop_from_disk(self) -> bool:
        if self.tab and self.tab.driver.drags_files:
            with _unless_files_are_closed():
                done = await Hands(self.page, self.tab, files=self.paths).run(ops.drop_files())
                return bool(done.get("dropped"))
        return False

    async def _comes_to_be(self, sign: Literal["answered", "named"]) -> bool:
        try:
            async for _ in self.page.clock.polls(_OPENS_SECONDS, PROMPTLY):
                if (await self.page.run_in_frame(ops.upload_state()))[sign]:
                    return True
        except (PageFault, FrameGone, TabLoading):
            raise DropUnconfirmed("The files were dropped, and then the page left.") from None
        return False

    async def _build(self, *, drops: bool) -> str | None:
        contents = await asyncio.to_thread(_contents, self.paths)
        for index, (_, data) in enumerate(contents):
            for start in range(0, len(data), _PART):
                part = base64.b64encode(data[start : start + _PART]).decode()
                await self.page.run_in_frame(ops.add_upload_part(index=index, base64=part))
        files = [described for described, _ in contents]
        return await self.page.run_in_frame(ops.deliver_files(files=files, drops=drops))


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
        described = {"name": path.name, "type": _type_of(path.name), "lastModified": changed * 1000}
        contents.append((described, data))
    return contents


def _type_of(name: str) -> str:
    kind, packed = mimetypes.guess_type(name)
    return kind if kind and not packed else ""

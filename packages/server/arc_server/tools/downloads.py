"""The files that this agent has downloaded."""

import asyncio
import os
import stat
from pathlib import Path
from typing import Literal

from pydantic import Field

from arc_core.documents import Document, decoded, is_pdf, is_unicode
from arc_core.errors import ToolError
from arc_server.browsers.downloads import Download, identity
from arc_server.calls.arguments import Arguments, Count, Text, TimeoutMs
from arc_server.calls.call import Call, WaitTimedOut
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.refusals import Blocked
from arc_server.page.downloads import Downloaded, Downloads
from arc_server.page.pdf_text import LARGEST_FILE, TooLarge, pdf_text

_MOST_LISTED = 100
_MOST_CHARS = 2_000_000
_FINISHES_MS = 15000
_GUESSED = (
    "The file is not Unicode, and was read as cp1252. If it is garbled, give its language's "
    "encoding."
)

_Encoding = Literal[
    "cp874", "cp932", "cp949", "cp950", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254",
    "cp1255", "cp1256", "cp1257", "cp1258", "gb18030", "utf-8",
]  # fmt: skip


class NoSuchDownload(ToolError):
    code = "no_such_download"
    remedy = "list_downloads gives the files that can be read."


class DownloadUnreadable(ToolError):
    code = "download_unreadable"
    remedy = "Download it again, or ask the user to open it."


class ListDownloads(Arguments):
    """Your downloads, oldest first."""

    wait: bool = Field(False, description="Until one has ended and none is under way.")
    timeout_ms: TimeoutMs = 15000


class Listed(Downloaded):
    older: int | None = None
    """How many were left out."""


@tool("List Downloads", Family.CONTENT, Effect.READS_FILES)
async def list_downloads(args: ListDownloads, downloads: Downloads, call: Call) -> Listed:
    async for waited in call.polls(args.timeout_ms if args.wait else 0):  # noqa: B007
        mine = downloads.all()
        if over := bool(mine) and not any(each.under_way for each in mine):
            break
    rows = downloads.told(mine[-_MOST_LISTED:])
    if args.wait and not over:
        cause = "A download is still under way." if mine else "No download has begun."
        raise WaitTimedOut(cause, "Wait again, or look at the page.", waited, downloads=rows)
    return Listed(downloads=rows, older=len(mine) - len(rows) or None)


class ReadDownload(Arguments):
    """The text of a text, CSV or PDF file that you downloaded."""

    path: Text | None = Field(None, description="Its path or name. Default: the latest.")
    max_chars: int = Field(20000, ge=1)
    offset: Count = Field(0, description="The last nextOffset.")
    encoding: _Encoding | None = None


class DownloadRead(Result):
    name: str
    text: str
    length: int
    truncated: bool
    next_offset: int | None = None
    pages: int | None = None
    note: str | None = None


@tool("Read Download", Family.CONTENT, Effect.READS_FILES)
async def read_download(
    args: ReadDownload, downloads: Downloads, rules: Guardrails, call: Call
) -> DownloadRead:
    async for _ in call.polls(_FINISHES_MS):
        if not (download := _chosen(downloads, args.path)).under_way:
            break
    if not downloads.may_read(download):
        refusal = None if download.withheld else rules.refusal(download.url, changes=False)
        rule = rules.origin_rule(changes=False) or "the extension's list of sites"
        raise refusal or Blocked("That file comes from a site that may not be read.", rule)
    if download.path is None:
        (row,) = downloads.told([download])
        cause = f"There is no file to read: it is {row.state}."
        if row.state in ("unknown", "complete"):
            cause = "The browser has not said where it saved that file."
            raise DownloadUnreadable(cause, remedy="Ask the user to open it.", downloads=[row])
        raise DownloadUnreadable(cause, downloads=[row])
    data = await asyncio.to_thread(_contents, download.path, download)
    document = await _document(data, args.encoding)
    guessed = not (args.encoding or is_pdf(data) or is_unicode(data))
    text, end = document.part(args.offset, min(args.max_chars, _MOST_CHARS))
    length = len(document.text)
    return DownloadRead(
        name=download.path.name,
        text=text,
        length=length,
        truncated=end is not None,
        next_offset=end,
        pages=len(document.starts) or None,
        note=_GUESSED if guessed else document.note or (None if length else "The file is empty."),
    )


def _chosen(downloads: Downloads, written: str | None) -> Download:
    """What the agent wrote is only compared, and never opened."""
    mine = downloads.all()[::-1]
    named = [each for each in mine if downloads.may_read(each)]
    saved = (each for each in named if each.path and written in (str(each.path), each.path.name))
    suggested = (each for each in named if each.name == written)
    chosen = next(saved, None) or next(suggested, None) if written else next(iter(mine), None)
    if chosen is None:
        raise NoSuchDownload(f"This agent has downloaded no {'such ' if written else ''}file.")
    return chosen


def _contents(path: Path, download: Download) -> bytes:
    try:
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode) or identity(status) != download.identity:
                raise DownloadUnreadable("The file there is no longer the one that was downloaded.")
            if status.st_size > LARGEST_FILE:
                raise TooLarge.to_read()
            return file.read(status.st_size)
    except OSError as error:
        raise DownloadUnreadable(f"The file cannot be read: {error.strerror}.") from None


async def _document(data: bytes, encoding: str | None) -> Document:
    if is_pdf(data):
        return await pdf_text(data)
    if (text := decoded(data, encoding or "cp1252")) is None:
        raise DownloadUnreadable(
            "The file is neither text nor a PDF.",
            remedy="Download it as CSV or PDF if the site offers that, or give the user its path.",
        )
    return Document(text)

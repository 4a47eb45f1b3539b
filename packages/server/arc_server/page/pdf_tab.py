"""Reads the PDF that a tab shows. The browser's viewer keeps its text from every script."""

import asyncio
import base64
import re
from dataclasses import dataclass
from pathlib import Path

from arc_core.addresses import address_of
from arc_core.documents import Document, is_pdf
from arc_core.errors import ToolError
from arc_core.snapshot_parts import BadCursor
from arc_server.browsers.page_script import PING
from arc_server.clock import PROMPTLY
from arc_server.page import ops
from arc_server.page.page import Page
from arc_server.page.pdf_text import LARGEST_FILE, PdfUnreadable, TooLarge, pdf_text

_CURSOR = re.compile(r"page=([0-9]{1,9})(?:\+([0-9]{1,9}))?")
_FETCH_SECONDS = 25.0


class PdfNotFetched(ToolError):
    code = "pdf_not_fetched"
    remedy = "Take a screenshot, or download it and call read_download."


@dataclass
class _KeptPdf:
    """So that each further part costs no fetch."""

    of: str | None = None
    document: Document | None = None


def shows_pdf(page: Page) -> bool:
    """By the page's latest answer."""
    return page.last is not None and page.last.pdf


def is_cursor(cursor: str) -> bool:
    return bool(_CURSOR.fullmatch(cursor))


async def read_part(
    page: Page, cursor: str | None, max_chars: int
) -> tuple[Document, str, str | None]:
    """The PDF, its text from the cursor on, and the next cursor."""
    if page.last is None:
        await page.send(PING)
    if not (shows_pdf(page) and (place := _CURSOR.fullmatch(cursor or "page=1"))):
        raise BadCursor("That is a cursor of a PDF, and the tab shows none.")
    document = await shown_pdf(page)
    text, end = document.part(document.start_of(int(place[1])) + int(place[2] or 0), max_chars)
    if end is None:
        return document, text, None
    within = end - document.start_of(number := document.page_at(end))
    return document, text, f"page={number}" + (f"+{within}" if within else "")


async def shown_pdf(page: Page) -> Document:
    assert page.last
    kept, shown = page.remembered(_KeptPdf), page.last.document
    # Even for what is kept, since an operation is what the guardrails judge.
    await page.run(ops.history_length())
    if kept.document is None or kept.of != shown:
        kept.document, kept.of = await pdf_text(await pdf_bytes(page)), shown
    return kept.document


async def pdf_bytes(page: Page) -> bytes:
    assert page.last
    address = address_of(page.last.tab.url)
    if address and address.file:
        page.permit(page.last.tab.url)
        return await asyncio.to_thread(_local, Path(address.file))
    return await _fetched(page)


def _local(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise TooLarge.to_read()
        return path.read_bytes()
    except OSError as error:
        raise PdfUnreadable(f"The file cannot be read: {error.strerror}.") from None


async def _fetched(page: Page) -> bytes:
    """The page asks for its own address again, from the cache if it can, so the sign-in applies."""
    await page.run(ops.fetch_pdf(most=LARGEST_FILE))
    async for _ in page.clock.polls(_FETCH_SECONDS, PROMPTLY):
        part = await page.run(ops.fetched_pdf(offset=0))
        if part["state"] != "fetching":
            break
    data = bytearray()
    while part["state"] == "fetched":
        data += base64.b64decode(part["base64"])
        if len(data) < part["size"]:
            part = await page.run(ops.fetched_pdf(offset=len(data)))
        elif is_pdf(bytes(data)):
            return bytes(data)
        else:
            raise PdfUnreadable("The PDF is malformed, and cannot be read.")
    if part["state"] == "too_large":
        raise TooLarge.to_read()
    raise PdfNotFetched(
        "The tab shows a PDF, which its site did not give a second time: it may be a form's "
        "answer, or its link may work only once."
    )

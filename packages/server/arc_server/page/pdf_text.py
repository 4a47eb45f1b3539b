"""The text of a PDF, within limits."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path

from arc_core import wire
from arc_core.documents import Document
from arc_core.errors import ToolError

LARGEST_FILE = 50_000_000
MOST_PAGES = 2000
_MOST_CHARS = 20_000_000
_SECONDS = 20
_EXTRACTOR = Path(__file__).with_name("pdf_extractor.py")


class TooLarge(ToolError):
    code = "file_too_large"
    remedy = "Ask the user for a part of it."

    @classmethod
    def to_read(cls) -> "TooLarge":
        return cls(f"The file is larger than {LARGEST_FILE // 10**6} MB, the most that is read.")


class PdfEncrypted(ToolError):
    code = "pdf_encrypted"
    remedy = "Ask the user to open it, or for a copy with no password."


class PdfUnreadable(ToolError):
    code = "pdf_unreadable"
    remedy = "A screenshot of it in a tab may still show something."


async def pdf_text(data: bytes) -> Document:
    if len(data) > LARGEST_FILE:
        raise TooLarge.to_read()
    match await _extracted(data):
        case {"pages": [_, *_] as pages}:
            return Document.of_pages(pages)
        case {"problem": "encrypted"}:
            raise PdfEncrypted("The PDF is encrypted, and needs a password.")
        case {"problem": "pages", "count": count}:
            raise TooLarge(f"The PDF has {count} pages, and at most {MOST_PAGES} are read.")
        case {"problem": "text"}:
            raise TooLarge(f"The PDF holds more than {_MOST_CHARS} characters.")
    raise PdfUnreadable("The PDF is malformed, and cannot be read.")


async def _extracted(data: bytes) -> object:
    process = await asyncio.create_subprocess_exec(
        # -P keeps this folder's modules from standing in for those of the standard library.
        *(sys.executable, "-P", str(_EXTRACTOR)),
        *(map(str, (MOST_PAGES, _MOST_CHARS, _SECONDS + 1))),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        async with asyncio.timeout(_SECONDS):
            output, _ = await process.communicate(data)
    except TimeoutError:
        raise PdfUnreadable(f"The PDF was not read in {_SECONDS} s. It may be malformed.") from None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    return None if process.returncode else wire.decode(output.decode())

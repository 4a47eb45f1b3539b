"""A program: a PDF on its input, and its pages' text as JSON on its output.

It has a process to itself, so that a file which hangs or crashes PDFium can be given up on.
"""

import json
import resource
import sys
from contextlib import suppress

_MEMORY = 2 * 2**30


def extracted(data: bytes, most_pages: int, most_chars: int) -> dict[str, object]:
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        return {"problem": "encrypted" if locked else "malformed"}
    if len(document) > most_pages:
        return {"problem": "pages", "count": len(document)}
    pages = []
    for page in document:
        text = page.get_textpage().get_text_range()
        page.close()
        # PDFium marks a hyphen at the end of a line with a character that is none.
        pages.append(text.replace("\r\n", "\n").replace("\ufffe", "-"))
        if (most_chars := most_chars - len(text)) < 0:
            return {"problem": "text"}
    return {"pages": pages}


if __name__ == "__main__":
    pages, chars, seconds = map(int, sys.argv[1:])
    # The limit on time ends it even if the server has gone. macOS refuses one on memory.
    limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0, resource.RLIMIT_AS: _MEMORY}
    for kind, most in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    json.dump(extracted(sys.stdin.buffer.read(), pages, chars), sys.stdout)

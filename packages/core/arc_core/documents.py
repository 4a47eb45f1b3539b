"""The text of a file, to be read a part at a time."""

import codecs
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from arc_core.errors import InvalidArguments

_MARKS = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r\f\v\x1a\x1b"))
_SAMPLE = 8192
_NO_TEXT = "(This page has no text. It may be a scan.)"


def is_pdf(data: bytes) -> bool:
    """Readers put up with a little rubbish before the header."""
    return b"%PDF-" in data[:1024] and (data.lstrip()[:5] == b"%PDF-" or b"%%EOF" in data[-1024:])


def is_unicode(data: bytes) -> bool:
    return data[:2] in _MARKS or data.decode(errors="replace").encode() == data


def decoded(data: bytes, otherwise: str = "cp1252") -> str | None:
    """None for what is not text. `otherwise` is the encoding of what is not Unicode."""
    if encoding := _MARKS.get(data[:2]):
        return data.decode(encoding, errors="replace")
    sample = data[:_SAMPLE]
    if b"\0" in sample or (len(sample) - len(sample.translate(None, _CONTROLS))) * 50 > len(sample):
        return None
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    return data.decode(otherwise, errors="replace")


@dataclass(frozen=True)
class Document:
    text: str
    starts: Sequence[int] = ()
    """Where each page begins, if it has pages."""
    blank_pages: int = 0

    @classmethod
    def of_pages(cls, pages: Sequence[str]) -> Self:
        texts = [
            f"## Page {number} of {len(pages)}\n\n{page.strip() or _NO_TEXT}\n\n"
            for number, page in enumerate(pages, 1)
        ]
        starts = [0, *accumulate(map(len, texts))][:-1]
        return cls("".join(texts), starts, sum(not page.strip() for page in pages))

    @property
    def note(self) -> str | None:
        if not self.blank_pages:
            return None
        if self.blank_pages == len(self.starts):
            return "This PDF has no text: it is a scan or a drawing. A screenshot may show it."
        return f"No text is on {self.blank_pages} of its pages, which may be scans."

    def start_of(self, page: int) -> int:
        if not 1 <= page <= len(self.starts):
            raise InvalidArguments(f"There is no page {page}: it has {len(self.starts)} pages.")
        return self.starts[page - 1]

    def page_at(self, offset: int) -> int:
        return bisect(self.starts, offset)

    def part(self, offset: int, max_chars: int) -> tuple[str, int | None]:
        """Whole pages, or else whole lines, if any fit. Also gives where the next part begins."""
        end = offset + max_chars
        if end >= len(self.text):
            return self.text[offset:], None
        page = self.starts[self.page_at(end) - 1] if self.starts else 0
        line = self.text.rfind("\n", offset + max_chars // 2, end) + 1
        end = page if page > offset else line or end
        return self.text[offset:end], end

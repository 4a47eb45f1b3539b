"""Cuts Markdown into parts which, put end to end, are the whole."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from arc_core.snapshot_parts import BadCursor

_BOOKMARK = re.compile(r"([0-9a-z]{1,7})\.([0-9]{1,9})(?:\.([0-9]{1,9})\.([0-9]{1,10}))?")
_REF = re.compile(r"ref=e[0-9]+.?")
_LONGEST_REF = 22


@dataclass(frozen=True)
class Bookmark:
    """A place in a reading. The page knows where each block starts, even once that has moved."""

    reading: str
    block: int = 0
    offset: int = 0
    """How much of the block's Markdown has been sent."""
    check: int = 0
    """A checksum of that."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if match := _BOOKMARK.fullmatch(text):
            return cls(match[1], *map(int, match.groups("0")[1:]))
        raise BadCursor("That is not a cursor of read_page.")

    def __str__(self) -> str:
        within = f".{self.offset}.{self.check}" if self.offset else ""
        return f"{self.reading}.{self.block}{within}"


def part(
    texts: Sequence[str], start: Bookmark, max_chars: int, *, whole: bool
) -> tuple[str, Bookmark | None]:
    """What fits of the blocks from `start` on. Unless `whole`, the page goes on past them."""
    if start.offset and not (texts and _checksum(texts[0][: start.offset]) == start.check):
        raise BadCursor("The text has changed where the cursor stood.")
    sent: list[str] = []
    room = max_chars
    for index, text in enumerate(texts):
        offset = 0 if index else start.offset
        # What follows the last block is unknown, and decides how it ends.
        if index and index == len(texts) - 1 and not whole:
            return "".join(sent), Bookmark(start.reading, index)
        end = len(text)
        if end - offset > room:
            # A block is cut only if the part would otherwise be less than half full.
            end = offset + (_cut(text[offset:], room) if room * 2 > max_chars else 0)
        sent.append(text[offset:end])
        room -= end - offset
        if end < len(text):
            return "".join(sent), Bookmark(start.reading, index, end, _checksum(text[:end]))
    return "".join(sent), None


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _cut(text: str, room: int) -> int:
    """After a line, or else before a link or after a word. Never within a ref."""
    head = text[:room]
    if (end := head.rfind("\n") + 1) * 2 > room:
        return end
    opened = head.rfind("[")
    if opened > 0 and not _REF.search(text, opened, room - _LONGEST_REF):
        return opened
    if end := max(end, head.rfind(" ") + 1):
        return end
    for ref in _REF.finditer(text, max(0, room - _LONGEST_REF), room + _LONGEST_REF):
        if ref.start() < room < ref.end():
            return ref.start() or ref.end()
    return room

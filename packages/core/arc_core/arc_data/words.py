"""Text search, the same for the archive and for history."""

import unicodedata
from dataclasses import dataclass
from typing import Self


def fold(text: str) -> str:
    """`text` without regard to letter case or to how its accents are composed."""
    return unicodedata.normalize("NFC", text.casefold())


def searchable(title: str | None, url: str | None) -> str:
    # No word holds a blank, so none can match across the join.
    return fold(f"{title or ''} {url or ''}")


@dataclass(frozen=True, slots=True)
class Words:
    """A query. Every word must occur, as it stands: there are no wildcards."""

    each: tuple[str, ...]

    @classmethod
    def of(cls, query: str) -> Self:
        return cls(tuple(dict.fromkeys(fold(query).split())))

    def occur_in(self, folded: str) -> bool:
        return all(map(folded.__contains__, self.each))

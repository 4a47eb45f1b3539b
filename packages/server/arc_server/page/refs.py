"""The numbering of a tab's refs, which outlives its documents."""

from dataclasses import dataclass
from typing import Any


@dataclass
class RefCounter:
    """The `Numbering` of page_js. An operation that issues refs takes it and gives it back."""

    document: str | None = None
    floor: int = 1
    next: int = 1

    def for_page(self) -> dict[str, Any]:
        return dict(vars(self))

    def advance(self, numbering: dict[str, Any]) -> None:
        self.document, self.floor = numbering["document"], numbering["floor"]
        self.next = max(self.next, numbering["next"])

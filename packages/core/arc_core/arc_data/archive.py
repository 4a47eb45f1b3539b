"""Parses and searches StorableArchiveItems.json."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from arc_core.arc_data.encoding import case_of, fields, load_document, moment, payload_of, text
from arc_core.arc_data.sidebar import MayRead, Tab
from arc_core.arc_data.sidebar_file import is_tab, pairs_by_id, read_tab
from arc_core.arc_data.words import Words, searchable

ARCHIVE_FILE = "StorableArchiveItems.json"

Reason = Literal["any", "auto", "manual"]

_BY_THE_USER = ("manual", "clearButton", "clearTabGroup")


@dataclass(frozen=True, slots=True)
class ArchivedTab:
    tab: Tab
    archived_at: float | None
    reason: str | None
    source: str | None
    space_id: str | None
    folded: str


@dataclass(frozen=True, slots=True)
class Archive:
    tabs: tuple[ArchivedTab, ...]
    """Newest first."""
    blocked: int
    damaged: int

    def search(self, words: Words, reason: Reason, since: float | None) -> list[ArchivedTab]:
        reasons = _BY_THE_USER if reason == "manual" else (reason,)
        return [
            entry
            for entry in self.tabs
            if (reason == "any" or entry.reason in reasons)
            and (since is None or (entry.archived_at or -inf) >= since)
            and words.occur_in(entry.folded)
        ]


def parse_archive(raw: bytes, file: str = ARCHIVE_FILE, may_read: MayRead | None = None) -> Archive:
    """The archived tabs that have a title or a URL, less those that `may_read` refuses."""
    tabs: list[ArchivedTab] = []
    blocked = damaged = 0
    for key, entry in pairs_by_id(load_document(raw, file).get("items"), file):
        item = fields(fields(entry).get("sidebarItem"))
        damaged += not isinstance(item.get("data"), dict)
        if not is_tab(item):
            continue
        tab = read_tab(key, item)
        if may_read is not None and tab.url is not None and not may_read(tab.url):
            blocked += 1
        elif tab.title or tab.url:
            source = entry.get("source")
            tabs.append(
                ArchivedTab(
                    tab=tab,
                    archived_at=moment(entry.get("archivedAt")),
                    reason=case_of(entry.get("reason")),
                    source=case_of(source),
                    space_id=text(payload_of(source, "space")),
                    folded=searchable(tab.title, tab.url),
                )
            )
    tabs.sort(key=lambda entry: (-(entry.archived_at or 0), entry.tab.id))
    return Archive(tuple(tabs), blocked, damaged)

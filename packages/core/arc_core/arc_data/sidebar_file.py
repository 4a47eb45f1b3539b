"""Parses StorableSidebar.json."""

from collections import Counter
from typing import Any

from arc_core.arc_data.encoding import (
    Json,
    case_of,
    fields,
    load_document,
    moment,
    pairs,
    payload_of,
    text,
)
from arc_core.arc_data.errors import DataDamaged
from arc_core.arc_data.sidebar import FOLDER, Branch, Item, MayRead, Section, Sidebar, Space, Tab

SIDEBAR_FILE = "StorableSidebar.json"

# Real sidebars reach 8 levels. Clients' JSON parsers give up somewhere past 100, two to a level.
MAX_DEPTH = 40

_Profile = tuple[str | None, ...]


def parse_sidebar(raw: bytes, file: str = SIDEBAR_FILE, may_read: MayRead | None = None) -> Sidebar:
    """The sidebar in `raw`, less the tabs that `may_read` refuses. Errors call it `file`."""
    # The sync sections beside "sidebar" are stale mirrors.
    containers = fields(load_document(raw, file).get("sidebar")).get("containers")
    windows = [
        (case_of(key), fields(value)) for key, value in pairs(containers, file, "containers")
    ]
    main = next((window for case, window in windows if case == "global"), None)
    if main is None:
        raise DataDamaged(file, 'it has no "global" container, which is where the spaces are')

    stored = list(pairs(main.get("spaces"), file, "spaces"))
    items = dict(pairs_by_id(main.get("items"), file))
    if not all(text(key) and isinstance(space, dict) for key, space in stored):
        raise DataDamaged(file, 'an entry of its "spaces" is not an id and a space')

    walk = _Walk(items, may_read)
    spaces = tuple(
        Space(
            id=text(key) or "",
            title=text(space.get("title")),
            pinned=walk.section(_roots(space, "pinned", file)),
            unpinned=walk.section(_roots(space, "unpinned", file)),
        )
        for key, space in stored
    )
    top_apps = walk.section(_top_app_roots(main, [space for _, space in stored], file))

    elsewhere = [items[key] for key in items.keys() - walk.seen]
    for _, window in windows:
        if window is not main and isinstance(window.get("items"), list):
            elsewhere += window["items"]
    return Sidebar(
        spaces=spaces,
        top_apps=top_apps,
        ids=frozenset(walk.seen),
        damaged=walk.damaged,
        lifted=walk.lifted,
        tabs_elsewhere=sum(is_tab(fields(item)) for item in elsewhere),
    )


def pairs_by_id(flat: object, file: str) -> list[tuple[str, Any]]:
    """The entries of an "items" map. A key that is no id means that the pairs are out of step."""
    entries = list(pairs(flat, file, "items"))
    if not all(isinstance(key, str) for key, _ in entries):
        raise DataDamaged(file, 'a key of its "items" is not an id')
    return entries


def is_tab(item: Json) -> bool:
    return "tab" in fields(item.get("data"))


def read_tab(key: str, item: Json) -> Tab:
    saved = fields(item["data"]["tab"])
    return Tab(
        text(key) or "",
        text(item.get("title")) or text(saved.get("savedTitle")),
        text(saved.get("savedURL")),
        moment(saved.get("timeLastActiveAt")),
        moment(item.get("createdAt")),
    )


def _roots(space: Json, marker: str, file: str) -> list[Any]:
    for field in ("newContainerIDs", "containerIDs"):
        found = [
            (case_of(payload_of(key, marker)) not in (None, "shared"), root)
            for key, root in pairs(space.get(field) or [], file, field)
            if case_of(key) == marker
        ]
        if found:
            # The shared root, then those of single windows; the file's own order is arbitrary.
            return [root for _, root in sorted(found, key=lambda each: (each[0], str(each[1])))]
    return []


def _top_app_roots(main: Json, spaces: list[Json], file: str) -> list[Any]:
    roots: dict[_Profile, list[Any]] = {_profile(space.get("profile")): [] for space in spaces}
    for profile, root in pairs(main.get("topAppsContainerIDs") or [], file, "topAppsContainerIDs"):
        # Profiles that no space uses any more stay in the file, with their top apps.
        roots.get(_profile(profile), []).append(root)
    return [root for of_profile in roots.values() for root in sorted(of_profile, key=str)]


def _profile(profile: object) -> _Profile:
    custom = fields(payload_of(profile, "custom"))
    return (
        case_of(profile) or "default",
        text(custom.get("directoryBasename")),
        text(custom.get("machineID")),
    )


class _Walk:
    """Follows `childrenIds` from the roots, and gives each item to the first place that asks."""

    def __init__(self, items: dict[str, Any], may_read: MayRead | None) -> None:
        self._items = items
        self._may_read = may_read
        self._counts: Counter[str] = Counter()
        self.seen: set[str] = set()
        self.damaged = 0
        self.lifted = 0

    def section(self, roots: list[Any]) -> Section:
        counts = self._counts
        counts.clear()
        # Arc names a section's root before anything has been put in it.
        present = [root for root in roots if not isinstance(root, str) or root in self._items]
        items = self._level(present, depth=0)
        return Section(items, counts["tabs"], counts["folders"], counts["blocked"])

    def _level(self, keys: list[Any], depth: int) -> tuple[Item, ...]:
        level: list[Item] = []
        pending = keys[::-1]
        while pending:
            key = pending.pop()
            item = self._items.get(key) if isinstance(key, str) else None
            if not isinstance(item, dict):
                self.damaged += 1
                continue
            if key in self.seen:
                continue
            self.seen.add(key)
            children = item.get("childrenIds") or []
            data = item.get("data")
            if not isinstance(children, list):
                self.damaged += 1
                children = []
            if not isinstance(data, dict):
                self.damaged += 1
                data = {}
            if "tab" in data:
                self._add_tab(read_tab(key, item), level)
            elif "itemContainer" not in data:
                if depth < MAX_DEPTH:
                    level.append(self._branch(key, item, self._level(children, depth + 1)))
                    continue
                self.lifted += bool(children)
                level.append(self._branch(key, item, ()))
            # The children of a root, of a tab (a Peek) and of too deep a branch join this level.
            pending += children[::-1]
        return tuple(level)

    def _add_tab(self, tab: Tab, level: list[Item]) -> None:
        if self._may_read is None or tab.url is None or self._may_read(tab.url):
            self._counts["tabs"] += 1
            level.append(tab)
        else:
            self._counts["blocked"] += 1

    def _branch(self, key: str, item: Json, children: tuple[Item, ...]) -> Branch:
        data = fields(item.get("data"))
        stored = "list" if "list" in data else case_of(data) or "unknown"
        kind = FOLDER if stored == "list" else stored
        self._counts["folders"] += kind == FOLDER
        title = text(item.get("title")) or text(fields(data.get(stored)).get("title"))
        return Branch(text(key) or "", kind, title, children)

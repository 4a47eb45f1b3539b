"""Gathers the rows of a list from views of it that overlap, each row once.

A virtual list reuses its nodes, and distinct rows may read the same. So a row is known by what it
shows together with where in the list it stands.
"""

import json
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Any

Record = dict[str, Any]

_OLD_ROWS_THAT_END_A_FEED = 3
"""A pinned post, or one that was shared again, may be older than those below it."""
_ROWS_REMEMBERED = 400
_SAME_COLUMN = 20


@dataclass(frozen=True)
class Row:
    record: Record
    mark: str
    """Equal for rows that show the same."""
    node: int
    key: str | None = None
    """What the page says that only this item has."""
    time: str | None = None
    cut: bool = False
    x: float = 0
    y: float = 0
    """From the top of the list."""
    h: float = 0
    columns: Sequence[str] = ()
    """The order of its cells, where a script's object would not keep it."""

    def __post_init__(self) -> None:
        if self.columns:
            self.record["cells"] = {name: self.record["cells"][name] for name in self.columns}

    @cached_property
    def size(self) -> int:
        return len(json.dumps(self.record, ensure_ascii=False, separators=(",", ":"))) + 1


@dataclass
class _Known:
    row: Row
    slot: int | None
    """Its place among those that were kept."""


def instant(text: str | None) -> datetime | None:
    """An ISO 8601 date or time. Without a zone it is taken as UTC."""
    try:
        time = datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def fitting(rows: Sequence[Row], max_chars: int) -> int:
    """How many of the first rows fit in a reply, and always one."""
    totals = accumulate(row.size for row in rows)
    return max(sum(1 for _ in takewhile(lambda total: total <= max_chars, totals)), len(rows[:1]))


class Collector:
    def __init__(self, *, since: datetime | None = None, unique: bool = False) -> None:
        self.rows: list[Row] = []
        self.repeats = 0
        self.dated = False
        self.old_in_a_row = 0
        self._since = since
        self._unique = unique
        self._recent: list[_Known] = []
        self._nodes_by_identity: dict[object, int] = {}

    @property
    def past_date(self) -> bool:
        return self.old_in_a_row >= _OLD_ROWS_THAT_END_A_FEED

    def add(self, row: Row) -> int | None:
        """For a row that has not been met before. Gives its place, unless it is left out."""
        if self.past_date:
            return None
        if self._since and (time := instant(row.time)):
            self.dated = True
            self.old_in_a_row = self.old_in_a_row + 1 if time < self._since else 0
            if self.old_in_a_row:
                return None
        identity = repr(row.record) if self._unique else row.key and (row.key, row.mark)
        # The id of a node that is reused may name its slot, and not its item.
        seen_on = self._nodes_by_identity.get(identity)
        if seen_on is not None and (self._unique or seen_on != row.node):
            self.repeats += 1
            return None
        if identity:
            self._nodes_by_identity[identity] = row.node
        self.rows.append(row)
        return len(self.rows) - 1

    def take(self, view: Sequence[Row], top: float) -> int:
        """`view` is in order, and the viewport starts at `top`. Gives how many rows were new."""
        if shift := _shift(view, [known.row for known in self._recent], top):
            for known in self._recent:
                known.row = replace(known.row, y=known.row.y + shift)
        pairs = _paired(view, [known.row for known in self._recent])
        taken = set(pairs.values())
        left = [known for index, known in enumerate(self._recent) if index not in taken]
        now = []
        for index, row in enumerate(view):
            slot = self._recent[pairs[index]].slot if index in pairs else self.add(row)
            if slot is not None:
                self.rows[slot] = row
            now.append(_Known(row, slot))
        self._recent = sorted([*left[-_ROWS_REMEMBERED:], *now], key=lambda known: known.row.y)
        return len(view) - len(pairs)


def _level(row: Row, old: Row) -> bool:
    return abs(row.y - old.y) <= min(row.h, old.h) / 2 and abs(row.x - old.x) < _SAME_COLUMN


def _by_mark(rows: Sequence[Row]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, row in enumerate(rows):
        found[row.mark].append(index)
    return found


def _in_place(view: Sequence[Row], before: Sequence[Row]) -> dict[int, int]:
    """The rows that show the same in the same place, by their index on each side."""
    pairs, alike = {}, _by_mark(before)
    for index, row in enumerate(view):
        old = next((old for old in alike[row.mark] if _level(row, before[old])), None)
        if old is not None:
            pairs[index] = old
            alike[row.mark].remove(old)
    return pairs


def _shift(view: Sequence[Row], before: Sequence[Row], top: float) -> float:
    """How far the list has moved as a whole, as it does when rows above come, go or grow."""
    still = _in_place(view, before)
    others = (row for index, row in enumerate(view) if index not in still)
    if still and sum(any(_level(row, old) for old in before) for row in others) <= len(still):
        return 0
    alike, votes = _by_mark(before), Counter[int]()
    for row in view:
        for old in (before[index] for index in alike[row.mark]):
            # A row that has scrolled away says nothing of one that reads the same.
            if old.node == row.node or old.y + old.h > top:
                votes[round(row.y - old.y)] += 1
    best = max(votes, key=lambda shift: (votes[shift], -abs(shift)), default=0)
    return best if votes[best] > len(still) else 0


def _paired(view: Sequence[Row], before: Sequence[Row]) -> dict[int, int]:
    pairs = _in_place(view, before)
    anchors, old_anchors, alike = sorted(pairs), sorted(pairs.values()), _by_mark(before)
    free = set(range(len(before))) - set(old_anchors)
    loose = [index for index in range(len(view)) if index not in pairs]

    def pair(index: int, candidates: Sequence[int]) -> None:
        if candidates:
            pairs[index] = min(candidates, key=lambda old: abs(before[old].y - view[index].y))
            free.remove(pairs[index])

    # Pushed up or down, between the same neighbours as before.
    for index in loose if anchors else ():
        between, same = bisect(anchors, index), alike[view[index].mark]
        pair(index, [old for old in same if old in free and bisect(old_anchors, old) == between])
    # Changed where it stands, as when a count ticks or a placeholder is filled.
    for index in (index for index in loose if index not in pairs):
        row = view[index]
        here = [old for old in free if _level(row, before[old])]
        pair(index, [old for old in here if _evolved(before[old], row, anchored=bool(anchors))])
    return pairs


def _evolved(old: Row, row: Row, *, anchored: bool) -> bool:
    return old.node == row.node or (anchored and old.key in (None, row.key))

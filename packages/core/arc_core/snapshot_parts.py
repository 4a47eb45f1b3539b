"""Which of a snapshot's lines are sent: a part that fits the budget, or what has changed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from arc_core.errors import ToolError
from arc_core.snapshot import Line, Node

_CURSOR = re.compile(r"e([0-9]{1,15})\+([0-9]{1,9})")
_UNSAID = "\0"


class BadCursor(ToolError):
    code = "bad_cursor"
    remedy = "Give a nextCursor with the arguments that produced it, or start again without one."


@dataclass(frozen=True)
class Cursor:
    """A place in a tree. It hangs on a ref, so changes above it do not move it."""

    ref: int = 0
    """0 for the top."""
    lines: int = 0
    """How many lines have been sent from there on."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if match := _CURSOR.fullmatch(text):
            return cls(int(match[1]), int(match[2]))
        raise BadCursor("That is not a snapshot's cursor.")

    def __str__(self) -> str:
        return f"e{self.ref}+{self.lines}"

    def rest(self, lines: Sequence[Line]) -> Sequence[Line]:
        if not self.ref:
            return lines[self.lines :]
        refs = [line.ref for line in lines]
        if self.ref not in refs:
            raise BadCursor("The line at which the cursor stood is no longer in the snapshot.")
        return lines[refs.index(self.ref) + self.lines :]

    def past(self, sent: Sequence[Line]) -> "Cursor":
        for count, line in enumerate(reversed(sent), start=1):
            if line.ref:
                return Cursor(line.ref, count)
        return Cursor(self.ref, self.lines + len(sent))


@dataclass(frozen=True)
class Part:
    text: str
    sent: Sequence[Line]
    omitted: int


def fitted(lines: Sequence[Line], max_chars: int, advice: str, *, whole: bool = True) -> Part:
    """Cut between lines, keeping at least one. Unless `whole`, the page goes on past `lines`."""
    if whole and len(text := "\n".join([line.text for line in lines])) <= max_chars:
        return Part(text, lines, 0)

    def notice(omitted: int) -> str:
        unread = "" if whole else " The page goes on past those, uncounted."
        return f"# truncated: {omitted} more lines.{unread} {advice}"

    room = max_chars - len(notice(len(lines)))
    count = 0
    for line in lines:
        room -= len(line.text) + 1
        if room < 0 and count:
            break
        count += 1
    texts, omitted = [line.text for line in lines[:count]], len(lines) - count
    if omitted or not whole:
        texts.append(notice(omitted))
    return Part("\n".join(texts), lines[:count], omitted)


@dataclass(frozen=True)
class Changes:
    added: list[Line]
    removed: list[Line]

    @classmethod
    def between(cls, before: Sequence[Line], after: Sequence[Line]) -> Self:
        """Lines are compared as a multiset, so a reorder is no change."""
        return cls(_beyond(after, before), _beyond(before, after))

    def lines(self) -> list[Line]:
        removed = [Line("## removed", 0), *self.removed] if self.removed else []
        return [Line("## added or changed", 0), *self.added, *removed]


def for_comparing(lines: Sequence[Line], groups: Sequence[Sequence[Node]]) -> list[Line]:
    """Each line with what it cuts from its nodes, which `Changes` compares and then drops."""

    def whole(line: Line, nodes: Sequence[Node]) -> Line:
        keys = ("value", "href", "text", "unsaid")
        cut = [(node.name, *map(node.details.get, keys)) for node in nodes]
        return Line(f"{line.text}{_UNSAID}{cut}", line.ref)

    return [
        whole(line, nodes) if "…" in line.text or "..." in line.text else line
        for line, nodes in zip(lines, groups, strict=True)
    ]


def shared_part(
    before: Sequence[Line], after: Sequence[Line], before_whole: bool, after_whole: bool
) -> tuple[Sequence[Line], Sequence[Line]]:
    """Where a reading stopped early, both as far as the last ref that they share."""
    if not (before_whole and after_whole):
        places = {line.ref: index for index, line in enumerate(before) if line.ref}
        for index in reversed(range(len(after))):
            if after[index].ref in places:
                return before[: places[after[index].ref]], after[:index]
    return before, after


def _beyond(lines: Sequence[Line], others: Sequence[Line]) -> list[Line]:
    unmatched = Counter(other.text.lstrip() for other in others)
    extra = []
    for line in lines:
        text = line.text.lstrip()
        unmatched[text] -= 1
        if unmatched[text] < 0:
            extra.append(Line(text.partition(_UNSAID)[0], line.ref))
    return extra

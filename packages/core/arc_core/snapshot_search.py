"""The lines of a snapshot that match a query, under their ancestors."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from arc_core.snapshot import TEXT, Details, Line, Node, line

_ANCESTOR_NAME_CAP = 40
_MOST_ANCESTORS = 12
_LEAD_IN = 40
_MARKS = re.compile(r"~~|[_^](?=[-+\d])")
"""Of struck, raised and lowered text."""
_OTHER_WIDTH = re.compile(r"[\uff01-\uffee]+")
_UNSPELT = re.compile(
    r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u0652\u0670]"
)
"""The optional vowel signs of Hebrew and Arabic, and the stroke that stretches a word."""


@dataclass(frozen=True)
class Found:
    text: str
    matches: int
    returned: int


def search(
    nodes: Sequence[Node], query: str, max_chars: int, line: Callable[[Node], Line] = line
) -> Found:
    """The best matches that fit, and always one, in page order."""
    phrase = _plain(query)
    ranks = {i: rank for i, node in enumerate(nodes) if (rank := _rank(node, phrase)) is not None}
    parents = _parents(nodes)
    likes = Counter((nodes[index].role, nodes[index].name) for index in ranks)
    shown: dict[int, str] = {}
    room, returned = max_chars + 1, 0
    for index in sorted(ranks, key=ranks.__getitem__):
        added = {index: line(_around(nodes[index], phrase)).text}
        above, has_twins = parents[index], likes[nodes[index].role, nodes[index].name] > 1
        while above is not None and above not in shown and len(added) <= _MOST_ANCESTORS:
            added[above] = line(_brief(nodes[above], has_twins)).text
            above = parents[above]
        room -= sum(len(text) + 1 for text in added.values())
        room += len(shown[index]) + 1 if index in shown else 0
        if room < 0 and returned:
            break
        shown |= added
        returned += 1
    return Found("\n".join(shown[index] for index in sorted(shown)), len(ranks), returned)


def _plain(text: str) -> str:
    if not text.isascii():
        composed = unicodedata.normalize("NFC", text)
        text = "".join(c for c in composed if unicodedata.category(c) != "Cf")
    return " ".join(_caseless(_MARKS.sub("", text)).split())


def _caseless(text: str) -> str:
    """By way of capitals, as in the page, so that the Turkish dotted and dotless i meet too."""
    if not text.isascii():
        text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        text = _UNSPELT.sub("", text)
    return text.upper().replace("İ", "I").casefold()


def _rank(node: Node, phrase: str) -> tuple[bool, bool, bool, bool] | None:
    """Lower is better: the whole name, the phrase, every word in the name; a ref before text."""
    name, details, words = _plain(node.name), node.details, phrase.split()
    role = "" if node.role == TEXT else node.role
    said = (str(details.get(key, "")) for key in ("value", "href", "text", "hint", "type"))
    others = (role, *said, *details.get("states", ()))
    everything = f"{name} {_plain(' '.join(others))}"
    if not all(word in everything for word in words):
        return None
    in_name = all(word in name or word == role for word in words)
    return (phrase not in (name, f"{role} {name}"), phrase not in name, not in_name, not role)


def _parents(nodes: Sequence[Node]) -> list[int | None]:
    path: list[int] = []
    parents: list[int | None] = []
    for index, node in enumerate(nodes):
        del path[node.depth :]
        parents.append(path[-1] if path else None)
        path.append(index)
    return parents


def _around(node: Node, phrase: str) -> Node:
    """A long text starts near its match, so that the cut does not take it."""
    lower = _caseless(node.name)
    start = lower.find(phrase if phrase in lower else phrase.partition(" ")[0]) - _LEAD_IN
    if start <= 0 or len(node.name) <= node.name_cap:
        return node
    # One letter may have become two, as ß does.
    start = bisect_left(range(start), start, key=lambda at: len(_caseless(node.name[:at])))
    return replace(node, name="…" + node.name[start:])


def _brief(node: Node, holds_a_twin: bool) -> Node:
    name = node.name or (node.details.get("begins", "") if holds_a_twin else "")
    return replace(node, name=name, details=Details(), name_cap=_ANCESTOR_NAME_CAP)

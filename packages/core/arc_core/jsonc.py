"""JSON with comments and trailing commas, as editors keep it, changed without disturbing the rest.

Comments are blanked out at the same length, so `json` parses the text and its offsets still hold.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_STRING = r'("(?:[^"\\]|\\.)*+")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
_NEXT_TOKEN = re.compile(r"\S")


@dataclass(frozen=True)
class _Member:
    name: str
    start: int
    value_start: int
    end: int
    comma: int | None


def loads(text: str) -> Any:
    """A text with no value in it counts as an empty object. Raises ValueError."""
    plain = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def changed(text: str, path: Sequence[str], value: object) -> str:
    """Set the member at `path`, whose parents must be objects. None removes it."""
    bare = _blanked(_COMMENT, text)
    if not bare.strip():
        return changed(f"{text.rstrip()}\n{{}}\n".lstrip(), path, value)
    plain = _blanked(_TRAILING_COMMA, bare)
    opening = plain.index("{")
    for name in path[:-1]:
        opening = {each.name: each for each in _members(plain, bare, opening)[0]}[name].value_start
    members, closing = _members(plain, bare, opening)
    found = {each.name: each for each in members}.get(path[-1])
    if found and value is None:
        return _without(text, found, members)

    step = match[1] if (match := re.search(r'^([ \t]+)"', plain, re.MULTILINE)) else "  "
    outer = _margin(plain, opening)
    margin = _margin(plain, (found or members[-1]).start) if members else outer + step
    on_one_line = bool(members) and "\n" not in plain[opening : members[0].start]
    written = json.dumps(value, indent=None if on_one_line else step, ensure_ascii=False)
    written = written.replace("\n", f"\n{margin}")
    if found:
        return text[: found.value_start] + written + text[found.end :]

    added = (" " if on_one_line else f"\n{margin}") + f"{json.dumps(path[-1])}: {written}"
    # After any comment that follows the last member, so that the two stay together.
    end = len(text[:closing].rstrip())
    if on_one_line and end > len(bare[:closing].rstrip()):
        added = f"\n{margin}{added}"
    if not members:
        return text[:end] + added + f"\n{outer}" + text[closing:]
    if (last := members[-1]).comma:
        return f"{text[:end]}{added},{text[end:]}"
    return f"{text[: last.end]},{text[last.end : end]}{added}{text[end:]}"


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _members(plain: str, bare: str, opening: int) -> tuple[list[_Member], int]:
    """Those of the object that opens there, and where it closes. `bare` still has every comma."""

    def token_from(at: int) -> int:
        return next(_NEXT_TOKEN.finditer(bare, at)).start()

    decode = json.JSONDecoder().raw_decode
    members = []
    at = token_from(opening + 1)
    while bare[at] == '"':
        name, name_end = decode(plain, at)
        value_start = token_from(token_from(name_end) + 1)
        _, end = decode(plain, value_start)
        after = token_from(end)
        comma = after if bare[after] == "," else None
        members.append(_Member(name, at, value_start, end, comma))
        at = token_from(comma + 1) if comma else after
    return members, at


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _without(text: str, member: _Member, members: list[_Member]) -> str:
    before, after = text[: member.start], text[member.end :]
    if member.comma:
        after = text[member.end : member.comma] + text[member.comma + 1 :]
    elif len(members) > 1:
        comma = members[-2].comma or 0
        before = before[:comma] + before[comma + 1 :]
    # A line break stays if something follows on the line: a comment may end at that break.
    return before.rstrip(None if after.startswith(("\n", "\r")) else " \t") + after

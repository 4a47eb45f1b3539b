"""Finds known secret values in text, however a page has quoted them."""

import base64
import re
from collections.abc import Iterable, Iterator
from html.entities import codepoint2name

from arc_core.redaction import REDACTED

_STANDS_ALONE_BELOW = 8
"""A shorter value counts only as a whole word, or a PIN would be found in every long number."""
_TELLING = 4
_LONGEST_BEGINNING = 200
_MOST_CHARACTERS_FOR_ONE = 12


def _spellings(character: str) -> str:
    """In a URL, once or twice over, in markup, in JSON and in Markdown."""
    if character.isascii() and character.isalnum():
        return character
    point, units = ord(character), character.encode("utf-16-be", "surrogatepass").hex(" ", 2)
    named = "apos" if character == "'" else codepoint2name.get(point)
    names = [f"#0*{point}", f"#x0*{point:x}", *filter(None, [named])]
    forms = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="surrogatepass")),
        f"&(?:amp;)?(?:{'|'.join(names)});",
        "".join(rf"\\u{unit}" for unit in units.split()),
        r"\s+|\+|\\[nrt]" if character.isspace() else rf"\\{{0,3}}{re.escape(character)}",
    ]
    return f"(?:{'|'.join(forms)})"


def _in_base64(value: str) -> Iterator[str]:
    """The characters that depend on the value alone, wherever in a longer text it begins."""
    data = value.encode(errors="surrogatepass")
    for shift in range(3):
        coded = base64.b64encode(bytes(shift) + data).decode()
        sure = coded[-(-shift * 4 // 3) : (shift + len(data)) * 4 // 3]
        if len(sure) >= _STANDS_ALONE_BELOW:
            yield re.sub("[+/]", "(?:[-+/_]|%2[bf])", sure)


def _patterns(value: str) -> Iterator[str]:
    # A page may trim a value, and shows a run of spaces as one.
    parts = [
        _spellings(" ") + f"{{1,{len(run)}}}" if run.startswith("  ") else _spellings(run)
        for run in re.findall(r" +|.", value.strip(), re.DOTALL)
    ]
    whole = "".join(parts)
    if len(value) < _STANDS_ALONE_BELOW:
        whole = rf"(?:(?<![a-z0-9])|(?<=%[0-9a-f]{{2}})){whole}(?![a-z0-9])"
    yield whole
    yield from _in_base64(value)


class Echoes:
    def __init__(self, values: Iterable[str] = ()) -> None:
        longest_first = sorted({value for value in values if value.strip()}, key=len, reverse=True)
        patterns = [pattern for value in longest_first for pattern in _patterns(value)]
        self._whole = re.compile("|".join(patterns), re.IGNORECASE) if patterns else None
        self._beginnings = [
            value[:length]
            for value in longest_first
            for length in range(min(len(value) - 1, _LONGEST_BEGINNING), _TELLING - 1, -1)
        ]
        self.margin = _MOST_CHARACTERS_FOR_ONE * max(map(len, longest_first), default=0)
        """How much text on either side of a cut `hide` needs."""

    def __bool__(self) -> bool:
        return self._whole is not None

    def occur_in(self, text: str) -> bool:
        return bool(self._whole and self._whole.search(text))

    def hide(self, text: str, before: str = "", after: str = "") -> str:
        """`before` and `after` are what was cut off the text, which may have split a value."""
        if self._whole is None:
            return text
        kept, at = [], 0
        for found in self._whole.finditer(before + text + after):
            start, end = found.start() - len(before), found.end() - len(before)
            if end > 0 and start < len(text):
                kept.append(text[at : max(start, 0)])
                at = end
        *shortened, last = REDACTED.join([*kept, text[at:]]).split("…")
        return "…".join([*map(self._without_beginning, shortened), last])

    def _without_beginning(self, shortened: str) -> str:
        cut = next((each for each in self._beginnings if shortened.endswith(each)), None)
        return shortened.removesuffix(cut) + REDACTED if cut else shortened

"""Names for files that a site or a page suggested, and which of them a file input asks for."""

import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath

_RESERVED = frozenset('<>:"|?*/\\')
_LONGEST_STEM = 180
"""In bytes. A file system takes 255, and a number and a suffix may follow."""
_LONGEST_SUFFIX = 12


def safe_name(suggested: str, otherwise: str = "download") -> str:
    """One visible name that leads to no other folder, and that reads as what it is."""
    kept = ("_" if c in _RESERVED or unicodedata.category(c)[0] == "C" else c for c in suggested)
    stem, suffix = _split("".join(kept).strip(". ") or otherwise)
    return stem.encode()[:_LONGEST_STEM].decode(errors="ignore") + suffix


def numbered(name: str) -> Iterator[str]:
    """`a.csv`, `a (1).csv`, `a (2).csv` and so on, as a browser counts."""
    stem, suffix = _split(name)
    return (f"{stem} ({number}){suffix}" if number else name for number in count())


def is_offered(name: str, media_type: str, accept: str) -> bool:
    """Whether the chooser of an input with this `accept` lists the file."""
    tokens = (token.strip() for token in accept.lower().split(","))
    # A browser ignores what is neither an extension nor a type.
    wanted = [token for token in tokens if token.startswith(".") or "/" in token]
    types = (media_type, f"{media_type.partition('/')[0]}/*", "*/*")
    return not wanted or any(
        name.lower().endswith(token) if token.startswith(".") else token in types
        for token in wanted
    )


def _split(name: str) -> tuple[str, str]:
    suffix = PurePosixPath(name).suffix
    if len(suffix) > _LONGEST_SUFFIX:
        suffix = ""
    elif name.removesuffix(suffix).endswith(".tar"):
        suffix = ".tar" + suffix
    return name.removesuffix(suffix), suffix

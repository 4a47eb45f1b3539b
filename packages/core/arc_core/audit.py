"""A line of the audit log. It says what was done and where, and never what was typed."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from arc_core.addresses import origin_of
from arc_core.redaction import REDACTED
from arc_core.stamps import stamp

VERSION = 1

_TYPED = frozenset({"value", "text", "code", "option", "key", "prompt_text", "fields", "paths"})
_URL = re.compile(r"\b(?:[a-z][a-z0-9+.-]{0,30}://|data:|javascript:)\S+", re.IGNORECASE)
_MOST_ERROR_CHARACTERS = 300
_TELLING_PREFIX = 12


@dataclass(frozen=True)
class Entry:
    tool: str
    tab: str | None
    origin: str | None
    error: str | None
    """None for a success."""
    frames: tuple[str, ...] = ()
    """The origins of the frames of other origins that were acted in."""
    answer: str | None = None
    """What the user said, in a line about a question."""
    downloads: tuple[str, ...] = ()
    """The origin of each file that it began to download."""

    def line(self, time: datetime) -> bytes:
        error = self.error
        if error and len(error) > _MOST_ERROR_CHARACTERS:
            error = error[:_MOST_ERROR_CHARACTERS] + "..."
        record = {
            "time": stamp(time),
            "tool": self.tool,
            "tab": self.tab and self.tab[:80],
            "origin": self.origin,
            **({"frames": self.frames} if self.frames else {}),
            **({"answer": self.answer} if self.answer else {}),
            **({"downloads": self.downloads} if self.downloads else {}),
            "ok": error is None,
            "error": error,
            "version": VERSION,
        }
        return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def loggable(code: str, error: str, sent: object, *, carries_values: bool) -> str:
    """What may be logged of a failure, given the arguments as they were sent."""
    # A page can quote a value in any form, so no search for it would be safe.
    if carries_values or not isinstance(sent, Mapping) or not _TYPED.isdisjoint(sent):
        return f"Failed with {code}. The reason is withheld: it may quote what was typed."
    if code == "stale_ref":
        # What follows the first sentence quotes the page, and so its fields.
        error = error.partition(". ")[0]
    if isinstance(url := sent.get("url"), str) and url.strip():
        error = _without(url.strip(), error)
    return _URL.sub(lambda found: origin_of(found[0]) or REDACTED, error)


def _without(value: str, text: str) -> str:
    """Also removes the beginning of the value, as a message quotes a long one."""
    kept = []
    while (start := text.find(value[:_TELLING_PREFIX])) >= 0:
        kept.append(text[:start])
        text = text[start + len(_shared_start(value, text[start:])) :]
    return REDACTED.join([*kept, text])


def _shared_start(one: str, other: str) -> str:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[: next(differences, len(other))]

"""JSON as it comes from a browser and goes to a client."""

import json
import re
from typing import Any

_HAZARDS = re.compile("[\u0085\u2028\u2029\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|\\)", re.IGNORECASE)


def decode(text: str) -> Any:
    """Parse JSON, with U+FFFD for half a surrogate pair, which no encoding can carry."""
    if _SURROGATE_ESCAPE.search(text):
        text = _ESCAPE.sub(lambda match: "\ufffd" if match[1] else match[0], text)
    return json.loads(text)


def encode(value: object) -> str:
    """Compact JSON with no half of a surrogate pair, and nothing that reads as a line break."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _HAZARDS.sub(_defuse, text)


def _defuse(match: re.Match[str]) -> str:
    point = ord(match[0])
    return "\ufffd" if point >= 0xD800 else f"\\u{point:04x}"

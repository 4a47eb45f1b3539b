"""JSON as it is sent to a client."""

import json
import re

_HAZARDS = re.compile("[\u0085\u2028\u2029\ud800-\udfff]")


def encode(value: object) -> str:
    """Compact JSON with no half of a surrogate pair, and nothing that reads as a line break."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _HAZARDS.sub(_defuse, text)


def _defuse(match: re.Match[str]) -> str:
    point = ord(match[0])
    return "\ufffd" if point >= 0xD800 else f"\\u{point:04x}"

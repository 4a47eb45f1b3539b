"""The name of the file in which a label's tabs are recorded."""

import hashlib
import re

_TAKEN = frozenset(
    {"agent-window", "devtools-windows", "extension-profiles", "secret-parameters", "setup"}
)
"""The other JSON files of the state folder. A new one goes into a folder, and needs no entry."""
_MOST_BYTES = 180
_UNSAFE = re.compile(r"^[.%]|[/\\:]")


def file_name(label: str) -> str:
    """`<label>.json`, as the Node server has it, unless that would be unsafe or another's."""
    encoded = label.encode(errors="backslashreplace")
    plain = label.isprintable() and not _UNSAFE.search(label) and 0 < len(encoded) <= _MOST_BYTES
    if plain and label.casefold() not in _TAKEN:
        return f"{label}.json"
    legible = re.sub(r"[^A-Za-z0-9-]+", "_", label)[:40]
    return f"%{legible}-{hashlib.sha256(encoded).hexdigest()[:16]}.json"

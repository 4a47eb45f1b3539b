"""The record of release 0.1.0, and a reply held against it.

The JSON files here were read off that release. Nothing is ever taken out of them.
"""

import json
from functools import cache
from pathlib import Path


@cache
def released(name):
    return json.loads((Path(__file__).parent / f"{name}.json").read_text(encoding="utf-8"))


def lacking(tool, reply):
    """The keys that the release always sent with this tool's success, and that are not there."""
    always = released("tools").get(tool, {}).get("always", [])
    return [path for path in always if _lacks(reply, *path.split("."))]


def _lacks(value, key, *rest):
    """A key is not missed where what would hold it is absent."""
    if not isinstance(value, dict):
        return False
    if not rest:
        return key not in value
    inner = value.get(key.rstrip("[]"))
    return any(_lacks(each, *rest) for each in (inner if isinstance(inner, list) else [inner]))

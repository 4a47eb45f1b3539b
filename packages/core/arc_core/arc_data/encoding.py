"""How Arc's two JSON files spell maps, enums, optional values and times."""

import json
import re
from collections.abc import Iterator
from typing import Any

from arc_core.arc_data.errors import DataDamaged, DataUnreadable, DataUnsupported
from arc_core.arc_data.times import from_arc_time

Json = dict[str, Any]

_VERSION = 1
_HALF_SURROGATE = re.compile("[\ud800-\udfff]")


def load_document(raw: bytes, file: str) -> Json:
    """The top-level object of `raw`, once its version is known to be the one we read."""
    # `from None`: the original exceptions carry the file's content.
    try:
        document = json.loads(raw)
    except UnicodeDecodeError as error:
        cause = f"it is cut off or is not UTF-8 (at byte {error.start})"
        raise DataDamaged(file, cause) from None
    except json.JSONDecodeError as error:
        cause = f"it is cut off or is not valid JSON (line {error.lineno}, column {error.colno})"
        raise DataDamaged(file, cause if raw else "it is empty") from None
    except ValueError:
        raise DataDamaged(file, "it holds a number too long to be Arc's") from None
    except RecursionError:
        raise DataUnreadable(
            f"{file} is nested too deeply to be a file of Arc's. Check ARC_MCP_ARC_DATA_DIR."
        ) from None
    if not isinstance(document, dict):
        raise DataDamaged(file, "it does not hold a JSON object")
    version = document.get("version")
    if version != _VERSION or isinstance(version, bool):
        cause = f"it has {_name_version(version)}, and only version {_VERSION} is known"
        raise DataUnsupported(file, cause)
    return document


def _name_version(version: object) -> str:
    if version is None:
        return "no version"
    shown = json.dumps(version) if isinstance(version, int | float | str) else ""
    return f"version {shown}" if re.fullmatch(r'[-"\d.]{1,20}', shown) else "an unknown version"


def pairs(flat: object, file: str, field: str) -> Iterator[tuple[Any, Any]]:
    """The entries of a map, which Arc writes as `[key, value, key, value, ...]`."""
    if not isinstance(flat, list) or len(flat) % 2:
        raise DataDamaged(file, f'its "{field}" is missing or is not a list of keys and values')
    return zip(flat[::2], flat[1::2], strict=True)


def fields(value: object) -> Json:
    """`value` if it is an object, else an object with nothing in it."""
    return value if isinstance(value, dict) else {}


def case_of(enum: object) -> str | None:
    """The case of an enum, written as `{"case": payload}` or as a bare string."""
    return text(min(enum, default=None) if isinstance(enum, dict) else enum)


def payload_of(enum: object, case: str) -> object:
    """What `{"case": {"_0": payload}}` carries."""
    return fields(fields(enum).get(case)).get("_0")


def text(value: object) -> str | None:
    """An optional string. Half a surrogate pair, which no encoder takes, becomes U+FFFD."""
    if not value or not isinstance(value, str):
        return None
    return value if value.isascii() else _HALF_SURROGATE.sub("\ufffd", value)


def moment(value: object) -> float | None:
    """An optional time, as Unix seconds."""
    if isinstance(value, float) or type(value) is int:
        return from_arc_time(value)
    return None

"""An outcome as the released JSON."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic.alias_generators import to_camel

from arc_core.errors import ToolError
from arc_server.calls.outcome import Outcome, joined_prose
from arc_server.calls.results import Image, Result

_PROSE = ("note", "warning")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    body: dict[str, Any]
    images: tuple[Image, ...] = ()
    outcome: Outcome | None = field(default=None, compare=False, repr=False)
    """What it was made from, for another format."""

    @property
    def ok(self) -> bool:
        return self.body.get("ok") is not False

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        body: dict[str, Any] = {"ok": True} if outcome.says_ok else {}
        if error := outcome.error:
            body = {"ok": False, "code": error.code, "error": str(error)}
            for name, value in error.details.items():
                body[to_camel(name) if "_" in name else name] = _plain(value)
        for part in filter(None, (outcome.result, *outcome.reports)):
            _add(body, part.model_dump())
        if outcome.tab:
            _add(body, {"tab": outcome.tab.model_dump()})
        return cls(body, outcome.images, outcome)

    @classmethod
    def of_result(cls, result: Result, *, says_ok: bool) -> Self:
        return cls.of(Outcome(result, says_ok=says_ok))

    @classmethod
    def of_error(cls, error: ToolError) -> Self:
        return cls.of(Outcome(error=error))


def _plain(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.model_dump() if isinstance(value, Result) else value


def _add(body: dict[str, Any], part: Mapping[str, Any]) -> None:
    """No part overwrites another. Objects under one key are joined, and so are sentences."""
    for key, value in part.items():
        there = body.setdefault(key, value)
        if there is value or there == value:
            continue
        if isinstance(there, dict) and isinstance(value, dict):
            _add(joined := dict(there), value)
            body[key] = joined
        elif key in _PROSE and isinstance(value, str):
            body[key] = joined_prose(there, value)
        else:
            log.error("two parts of a reply give the key %s; the first was kept", key)

"""A finished call, as JSON."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic.alias_generators import to_camel

from arc_core.errors import ToolError
from arc_server.results import Image, Result


@dataclass(frozen=True)
class Reply:
    body: dict[str, Any]
    images: tuple[Image, ...] = ()

    @property
    def ok(self) -> bool:
        return self.body.get("ok") is not False

    @classmethod
    def of_result(cls, result: Result, *, says_ok: bool) -> Self:
        return cls(({"ok": True} if says_ok else {}) | result.model_dump(), result.images())

    @classmethod
    def of_error(cls, error: ToolError) -> Self:
        body: dict[str, Any] = {"ok": False, "code": error.code, "error": str(error)}
        for name, value in error.details.items():
            plain = value.model_dump() if isinstance(value, Result) else value
            if isinstance(plain, list | tuple):
                plain = [item.model_dump() if isinstance(item, Result) else item for item in plain]
            body[to_camel(name) if "_" in name else name] = plain
        return cls(body)

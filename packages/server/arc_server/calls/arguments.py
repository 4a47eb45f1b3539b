"""Arguments of tools: read as clients send them, and advertised as flat schemas."""

import difflib
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from arc_core import wire
from arc_core.errors import InvalidArguments

_JSON_TYPES: Mapping[Any, str] = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
}
_BOUNDS = {"ge": "minimum", "le": "maximum", "pattern": "pattern"}
_ARRAY_BOUNDS = {"min_length": "minItems", "max_length": "maxItems"}
_TAKE_A_SELECTOR = ("selector", "scope", "exclude", "wait_for", "absent")
_MOST_PROBLEMS_SHOWN = 10

_LONGEST_TEXT = 10_000
"""For an argument that declares no `max_length` of its own."""
_LARGEST_NUMBER = 2**53 - 1
"""JavaScript counts exactly up to here."""
_MOST_CHARACTERS = 8_000_000
_MOST_VALUES = 50_000
_DEEPEST = 16


def _as_text(value: object) -> object:
    return json.dumps(value) if isinstance(value, bool | int | float) else value


Text = Annotated[str, BeforeValidator(_as_text)]
"""A string for a page to receive or match. Clients send `3` for "3", so that is taken too."""


class Arguments(BaseModel):
    """The arguments of a tool. The docstring of a subclass is the tool's description."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, allow_inf_nan=False, regex_engine="python-re"
    )

    @classmethod
    def parse(cls, tool: str, sent: object) -> Self:
        try:
            return cls.model_validate(sent)
        except ValidationError as error:
            # Only our own words and pydantic's: a value that was sent may be a secret.
            problems = [
                (".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, "))
                for problem in error.errors()[:_MOST_PROBLEMS_SHOWN]
            ]
            listed = "; ".join(f"{path}: {what}" if path else what for path, what in problems)
            raise InvalidArguments(f"Invalid arguments for {tool}. {listed}") from None

    @model_validator(mode="before")
    @classmethod
    def _read_as_sent(cls, sent: object) -> object:
        if not isinstance(sent, dict):
            return sent
        _require_bounded(sent)
        given = {name: value for name, value in sent.items() if value is not None}
        if unknown := [cls._unknown(name) for name in given if name not in cls.model_fields]:
            raise ValueError("; ".join(unknown[:_MOST_PROBLEMS_SHOWN]))
        return {name: _coerce(name, cls.model_fields[name], value) for name, value in given.items()}

    @classmethod
    def _unknown(cls, name: str) -> str:
        known = list(cls.model_fields)
        if close := difflib.get_close_matches(name[:80].lower(), known, n=1):
            return f"{name[:80]}: no such argument; did you mean {close[0]}?"
        return f"{name[:80]}: no such argument; it takes {', '.join(known) or 'none'}"

    @classmethod
    def flat_schema(cls) -> dict[str, Any]:
        """JSON Schema with no `$ref` and no unions, which some clients reject."""
        fields = cls.model_fields
        schema: dict[str, Any] = {
            "type": "object",
            "properties": {name: _property(field) for name, field in fields.items()},
        }
        if required := [name for name, field in fields.items() if field.is_required()]:
            schema["required"] = required
        if not fields:
            schema["additionalProperties"] = False
        return schema


IncludeHidden = Annotated[bool, Field(description="Also unseen text, marked.")]


class OnTab(Arguments):
    tab_id: Text | None = None


class Saving(OnTab):
    """For a tool with the trait `saves`."""

    save_as: Text | None = Field(None, description="A file name: write it all there instead.")


TimeoutMs = Annotated[float, Field(ge=0, le=30000)]
Count = Annotated[int, Field(ge=0)]


def _coerce(name: str, field: FieldInfo, value: object) -> object:
    """Do what pydantic's lax mode does not: unpack JSON in a string, and keep true from being 1."""
    expected = _json_type(field)
    if expected in ("array", "object") and isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = wire.decode(value)
        _require_bounded(value)
    if expected == "number":
        _require_number(name, value)
    elif expected == "string":
        declared = (getattr(constraint, "max_length", None) for constraint in field.metadata)
        _require_short(name, value, next(filter(None, declared), _LONGEST_TEXT))
    elif isinstance(value, list):
        for item in value:
            _require_short(name, item, _LONGEST_TEXT)
    return value


@cache
def _json_type(field: FieldInfo) -> str:
    return str(_schema(field.annotation)["type"])


def _require_number(name: str, value: Any) -> None:
    if isinstance(value, bool):
        raise ValueError(f"{name}: Input should be a number")
    try:
        size = abs(float(value) if isinstance(value, str) else value)
    except (ValueError, TypeError):
        return  # pydantic says what is wrong with it.
    if size > _LARGEST_NUMBER:
        raise ValueError(f"{name}: a number may be at most {_LARGEST_NUMBER} either side of 0")


def _require_short(name: str, value: object, longest: int) -> None:
    if isinstance(value, str) and len(value) > longest:
        raise ValueError(f"{name}: it has {len(value)} characters, and may have at most {longest}")


def _require_bounded(sent: object) -> None:
    """Level by level, so that neither depth nor width can make the refusal itself costly."""
    level, values, characters = [sent], 0, 0
    for _ in range(_DEEPEST + 1):
        characters += sum(len(each) for each in level if isinstance(each, str))
        if characters > _MOST_CHARACTERS:
            raise ValueError(f"they may hold at most {_MOST_CHARACTERS} characters in all")
        if not (holders := [each for each in level if isinstance(each, dict | list)]):
            return
        values += sum(map(len, holders))
        if values > _MOST_VALUES:
            raise ValueError(f"they may hold at most {_MOST_VALUES} values in all")
        level = [inner for each in holders for inner in each]
        level += (inner for each in holders if isinstance(each, dict) for inner in each.values())
    raise ValueError(f"they may be nested at most {_DEEPEST} deep")


def _schema(annotation: Any) -> dict[str, Any]:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        (only,) = (choice for choice in inner if choice is not NoneType)
        return _schema(only)
    if origin is Annotated:
        schema = _schema(inner[0])
        return schema | dict(_bounds(schema, inner[1:]))
    if origin is Literal:
        return {"type": "string", "enum": list(inner)}
    if origin is list:
        return {"type": "array", "items": _schema(inner[0])}
    if origin is None and issubclass(annotation, Arguments):
        return dict(annotation.flat_schema())
    return {"type": _JSON_TYPES[origin or annotation]}


def _bounds(schema: Mapping[str, Any], metadata: Any) -> Iterator[tuple[str, object]]:
    keywords = _ARRAY_BOUNDS if schema["type"] == "array" else _BOUNDS
    for constraint in metadata:
        if isinstance(constraint, FieldInfo):
            yield from _bounds(schema, constraint.metadata)
            continue
        for attribute, keyword in keywords.items():
            if (bound := getattr(constraint, attribute, None)) is not None:
                yield keyword, bound


def _property(field: FieldInfo) -> dict[str, Any]:
    schema = _schema(field.annotation)
    schema |= _bounds(schema, field.metadata)
    if not field.is_required() and field.default is not None:
        schema["default"] = field.default
    if field.description:
        schema["description"] = field.description
    return schema


def selectors_in(args: Arguments) -> Iterator[str]:
    """Those of its lists' items too."""
    for name, value in args:
        if isinstance(value, list):
            items = (item for item in value if isinstance(item, Arguments))
            yield from (selector for item in items for selector in selectors_in(item))
        elif isinstance(value, str) and name.endswith(_TAKE_A_SELECTOR):
            yield value

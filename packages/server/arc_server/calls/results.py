"""What a tool returns."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer
from pydantic.alias_generators import to_camel

from arc_core.tabs import ListedTab, Space, Tab

HOLDS_ADDRESSES = object()
"""Marks a field whose strings screening rids of passwords."""

Address = Annotated[str, HOLDS_ADDRESSES]
"""A page's URL, or its title: a page with no title has its address for one."""


@dataclass(frozen=True)
class Image:
    base64: str
    mime_type: str


class Result(BaseModel):
    """A reply, or a part of one. Keys are in camel case, coming from a page and going out.

    A field with no default is always sent, even as null. One whose default is None is left out
    while it is None.
    """

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
    )

    @model_serializer(mode="wrap")
    def _without_absent(self, serialize: SerializerFunctionWrapHandler) -> Any:
        body = serialize(self)
        for key in _optional_keys(type(self)):
            if body.get(key) is None:
                body.pop(key, None)
        return body

    def images(self) -> tuple[Image, ...]:
        """Pictures that travel beside the JSON."""
        return ()


@cache
def _optional_keys(kind: type[Result]) -> tuple[str | None, ...]:
    fields = kind.model_fields.values()
    return tuple(field.serialization_alias for field in fields if field.default is None)


class NamedTab(Result):
    """Screening leaves only the origin of one that may not be read, and sets `withheld`."""

    id: str
    title: Address | None = None
    url: Address | None = None
    withheld: bool | None = None


class TabSummary(NamedTab):
    title: Address
    url: Address
    location: str
    mine: bool

    @classmethod
    def of(cls, tab: Tab, owned: Collection[str]) -> Self:
        return cls(**vars(tab), mine=tab.id in owned)


class Dialog(Result):
    type: str
    message: str
    url: Address
    default_prompt: str
    has_browser_handler: bool
    withheld: bool | None = None
    sources: tuple[str, ...] = Field((), exclude=True)
    """The addresses of its frame and of those around it, which a blank frame's `url` lacks."""

    @property
    def judged_by(self) -> tuple[str, ...]:
        return self.sources or (self.url,)


class SpaceName(Result):
    id: str
    title: str

    @classmethod
    def of(cls, space: Space) -> Self:
        return cls(id=space.id, title=space.title)


class TabRow(NamedTab):
    title: Address
    url: Address
    location: str
    space: str | None
    window_id: str
    window_index: int
    tab_index: int
    is_active: bool
    in_agent_window: bool
    mine: bool | None = None

    @classmethod
    def of(cls, listed: ListedTab, mine: bool | None = None) -> Self:
        return cls.model_validate({**vars(listed), **vars(listed.tab), "mine": mine})

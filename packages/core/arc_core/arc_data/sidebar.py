"""The sidebar as a tree of spaces, folders and tabs."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from arc_core.arc_data.errors import SpaceNotIdentified
from arc_core.arc_data.words import fold

FOLDER = "folder"
UNTITLED_FOLDER = "(untitled folder)"

Location = Literal["pinned", "unpinned", "topApp"]
MayRead = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Tab:
    id: str
    title: str | None
    url: str | None
    last_active_at: float | None
    created_at: float | None


@dataclass(frozen=True, slots=True)
class Branch:
    """Anything but a tab. `kind` is "folder", or else Arc's own word: splitView, easel, ..."""

    id: str
    kind: str
    title: str | None
    children: tuple["Tab | Branch", ...]


Item = Tab | Branch


@dataclass(frozen=True, slots=True)
class Section:
    """One list in the sidebar. The counts cover all levels; `blocked` tabs are not in it."""

    items: tuple[Item, ...]
    tabs: int
    folders: int
    blocked: int


@dataclass(frozen=True, slots=True)
class Space:
    id: str
    title: str | None
    pinned: Section
    unpinned: Section


@dataclass(frozen=True, slots=True)
class PlacedTab:
    tab: Tab
    space: Space | None
    location: Location
    folder: str | None


@dataclass(frozen=True)
class Sidebar:
    """The views are worked out on first use and kept, so a repeated query costs little."""

    spaces: tuple[Space, ...]
    top_apps: Section
    ids: frozenset[str]
    """Of every item in the tree, blocked tabs included."""
    damaged: int
    """Items that are referred to but absent, or that could be read only in part."""
    lifted: int
    """Branches nested so deeply that their children are listed after them instead."""
    tabs_elsewhere: int
    """Tabs in no space: Little Arc and other windows, top apps of unused profiles, orphans."""

    def sections(self, space: Space | None = None) -> list[Section]:
        """Those of `space`, or all of them with the top apps last."""
        if space is not None:
            return [space.pinned, space.unpinned]
        return [*(s for each in self.spaces for s in (each.pinned, each.unpinned)), self.top_apps]

    def find_space(self, name: str) -> Space:
        """The space with this id, or else the only one with this title."""
        wanted = fold(name.strip())
        found = [space for space in self.spaces if fold(space.id) == wanted][:1] or [
            space for space in self.spaces if space.title and fold(space.title.strip()) == wanted
        ]
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(space.id for space in found)
            raise SpaceNotIdentified(
                f'{len(found)} spaces are titled "{name.strip()}". Pass one of their ids: {ids}.'
            )
        known = ", ".join(f'"{s.title}"' if s.title else s.id for s in self.spaces) or "none"
        raise SpaceNotIdentified(
            f'The sidebar file has no space "{name}". Pass a title or an id. It has: {known}.'
        )

    def title_identifies(self, space: Space) -> bool:
        return space.title is not None and self._titles[fold(space.title.strip())] == 1

    @cached_property
    def _titles(self) -> Counter[str]:
        return Counter(fold(space.title.strip()) for space in self.spaces if space.title)

    @cached_property
    def tabs(self) -> tuple[PlacedTab, ...]:
        """Every tab from top to bottom, top apps last."""
        placed: list[PlacedTab] = []
        for space in self.spaces:
            placed += _place(space.pinned.items, space, "pinned", None)
            placed += _place(space.unpinned.items, space, "unpinned", None)
        return (*placed, *_place(self.top_apps.items, None, "topApp", None))

    @cached_property
    def by_last_activity(self) -> tuple[PlacedTab, ...]:
        """The tabs whose last activity is known, oldest first."""
        known = (placed for placed in self.tabs if placed.tab.last_active_at is not None)
        return tuple(sorted(known, key=lambda placed: placed.tab.last_active_at or 0))

    @cached_property
    def duplicates(self) -> dict[str, list[PlacedTab]]:
        """The tabs of each URL that has several, the largest group first."""
        by_url: dict[str, list[PlacedTab]] = {}
        for placed in self.tabs:
            if placed.tab.url is not None:
                by_url.setdefault(placed.tab.url, []).append(placed)
        groups = (group for group in by_url.items() if len(group[1]) > 1)
        return dict(sorted(groups, key=lambda group: -len(group[1])))


def _place(
    items: tuple[Item, ...], space: Space | None, location: Location, folder: str | None
) -> Iterator[PlacedTab]:
    for item in items:
        if isinstance(item, Tab):
            yield PlacedTab(item, space, location, folder)
        elif item.kind == FOLDER:
            name = item.title or UNTITLED_FOLDER
            path = f"{folder} / {name}" if folder else name
            yield from _place(item.children, space, location, path)
        else:
            yield from _place(item.children, space, location, folder)


def descend(items: tuple[Item, ...]) -> Iterator[Item]:
    """Each item and all below it, depth first."""
    for item in items:
        yield item
        if isinstance(item, Branch):
            yield from descend(item.children)

"""The first so many tabs of the sidebar, still in their spaces and folders."""

from dataclasses import dataclass, replace

from arc_core.arc_data.sidebar import Item, Sidebar, Space, Tab


@dataclass(frozen=True, slots=True)
class ShownSpace:
    space: Space
    pinned: tuple[Item, ...]
    unpinned: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Tree:
    """The counts other than `returned_tabs` are of the whole selection, cut or not."""

    spaces: tuple[ShownSpace, ...]
    top_apps: tuple[Item, ...]
    total_tabs: int
    returned_tabs: int
    folders: int
    blocked: int


def cut_tree(sidebar: Sidebar, space: Space | None, max_tabs: int) -> Tree:
    """One space, or all of them and then the top apps, up to the tab after `max_tabs`."""
    budget = _Budget(max_tabs)
    spaces = tuple(
        ShownSpace(each, budget.take(each.pinned.items), budget.take(each.unpinned.items))
        for each in (sidebar.spaces if space is None else (space,))
    )
    top_apps = budget.take(sidebar.top_apps.items) if space is None else ()
    sections = sidebar.sections(space)
    return Tree(
        spaces=spaces,
        top_apps=top_apps,
        total_tabs=sum(section.tabs for section in sections),
        returned_tabs=max_tabs - budget.left,
        folders=sum(section.folders for section in sections),
        blocked=sum(section.blocked for section in sections),
    )


class _Budget:
    def __init__(self, tabs: int) -> None:
        self.left = tabs
        self._cut = False

    def take(self, items: tuple[Item, ...]) -> tuple[Item, ...]:
        taken: list[Item] = []
        for item in items:
            self._cut = self._cut or (isinstance(item, Tab) and self.left == 0)
            if self._cut:
                break
            if isinstance(item, Tab):
                self.left -= 1
                taken.append(item)
            # A folder that the cut has emptied would pass for an empty folder.
            elif (children := self.take(item.children)) or not item.children:
                taken.append(replace(item, children=children))
        return tuple(taken)

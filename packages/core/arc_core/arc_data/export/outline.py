"""The sidebar as plain folders and tabs, for the formats that know nothing else."""

from arc_core.arc_data.sidebar import FOLDER, UNTITLED_FOLDER, Branch, Item, Sidebar, Tab

_KIND_NAMES = (
    ("splitView", "split view"),
    ("tabGroup", "tab group"),
    ("arcDocument", "note"),
)


def outline(sidebar: Sidebar) -> tuple[Branch, ...]:
    """A folder for the top apps and one for each space, without the sections that are empty."""
    spaces = tuple(
        Branch(
            space.id,
            FOLDER,
            space.title or "(untitled space)",
            _section("Pinned", space.pinned.items) + _section("Unpinned", space.unpinned.items),
        )
        for space in sidebar.spaces
    )
    return _section("Top Apps", sidebar.top_apps.items) + spaces


def _section(title: str, items: tuple[Item, ...]) -> tuple[Branch, ...]:
    return (Branch(title, FOLDER, title, items),) if items else ()


def holds_tabs(branch: Branch) -> bool:
    """False for an easel, a note or the like, whose content is not in the sidebar file."""
    return branch.kind in (FOLDER, "splitView", "tabGroup") or bool(branch.children)


def kind_name(branch: Branch) -> str:
    return dict(_KIND_NAMES).get(branch.kind, branch.kind)


def label(item: Item) -> str:
    if isinstance(item, Tab):
        return item.title or item.url or "(untitled tab)"
    return item.title or (UNTITLED_FOLDER if item.kind == FOLDER else f"({kind_name(item)})")

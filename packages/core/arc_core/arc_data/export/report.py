"""Renders an export and says what it holds and what it could not carry."""

from dataclasses import dataclass
from typing import Literal

from arc_core.arc_data.export.bookmarks import render_bookmarks
from arc_core.arc_data.export.document import render_json
from arc_core.arc_data.export.markdown import render_markdown
from arc_core.arc_data.export.outline import holds_tabs, kind_name
from arc_core.arc_data.sidebar import Branch, Sidebar, Tab, descend
from arc_core.arc_data.sidebar_file import MAX_DEPTH

Format = Literal["html", "markdown", "json"]


@dataclass(frozen=True, slots=True)
class Export:
    text: str
    carried: str
    not_carried: tuple[str, ...]


def export_sidebar(sidebar: Sidebar, format: Format) -> Export:
    render = {"html": render_bookmarks, "markdown": render_markdown, "json": render_json}[format]
    items = [item for section in sidebar.sections() for item in descend(section.items)]
    # A bookmark is an address; the other formats can hold a bare title.
    dropped = [i for i in items if isinstance(i, Tab) and i.url is None and format == "html"]
    top_apps = sidebar.top_apps.tabs - len(set(dropped) & set(descend(sidebar.top_apps.items)))
    tabs = sum(section.tabs for section in sidebar.sections()) - len(dropped) - top_apps
    folders = sum(section.folders for section in sidebar.sections())

    lost: dict[str, list[str | None]] = {}
    for item in items:
        if isinstance(item, Branch) and not holds_tabs(item):
            known = item.kind in ("easel", "arcDocument")
            lost.setdefault(kind_name(item) if known else "other item", []).append(item.title)
    kept = "" if format == "html" else " (listed by name, without content)"
    lines = [f"{_count(len(each), noun)}{kept}{_names(each)}" for noun, each in lost.items()]
    if dropped:
        titles = _names([tab.title for tab in dropped])
        lines.append(f"{_count(len(dropped), 'tab')} with no address{titles}")
    if sidebar.tabs_elsewhere:
        lines.append(
            f"{_count(sidebar.tabs_elsewhere, 'tab')} in no space "
            "(Little Arc windows, top apps of profiles no longer used, orphans)"
        )
    if sidebar.damaged:
        lines.append(f"{_count(sidebar.damaged, 'item')} missing or damaged in Arc's file")
    if sidebar.lifted:
        lines.append(f"nesting below level {MAX_DEPTH} (the tabs are there, in order)")
    carried = (
        f"{_count(len(sidebar.spaces), 'space')}, {_count(folders, 'folder')}, "
        f"{_count(tabs, 'tab')} and {_count(top_apps, 'top app')}"
    )
    return Export(render(sidebar), carried, tuple(lines))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _names(titles: list[str | None]) -> str:
    # repr, because this goes to a terminal and a title may hold control characters.
    named = ", ".join(repr(title) for title in titles if title)
    return f": {named}" if named else ""

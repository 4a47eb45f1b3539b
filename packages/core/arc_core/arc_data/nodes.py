"""Items as JSON, in the one shape that `sidebar_tree` and the JSON export share."""

from collections.abc import Callable

from arc_core.arc_data.encoding import Json
from arc_core.arc_data.sidebar import Item, Tab
from arc_core.arc_data.times import iso


def nodes(items: tuple[Item, ...], further_keys: Callable[[Tab], Json]) -> list[Json]:
    return [
        {"kind": "tab", "id": item.id, "title": item.title}
        | further_keys(item)
        | {"lastActiveAt": iso(item.last_active_at)}
        if isinstance(item, Tab)
        else {
            "kind": item.kind,
            "id": item.id,
            "title": item.title,
            "children": nodes(item.children, further_keys),
        }
        for item in items
    ]

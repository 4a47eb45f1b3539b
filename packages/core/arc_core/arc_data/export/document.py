"""JSON: the whole tree with ids, kinds and times."""

import json

from arc_core.arc_data.encoding import Json
from arc_core.arc_data.nodes import nodes
from arc_core.arc_data.sidebar import Item, Sidebar
from arc_core.arc_data.times import iso

_FORMAT_VERSION = 1


def render_json(sidebar: Sidebar) -> str:
    document = {
        "version": _FORMAT_VERSION,
        "spaces": [
            {
                "id": space.id,
                "title": space.title,
                "pinned": _nodes(space.pinned.items),
                "unpinned": _nodes(space.unpinned.items),
            }
            for space in sidebar.spaces
        ],
        "topApps": _nodes(sidebar.top_apps.items),
    }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _nodes(items: tuple[Item, ...]) -> list[Json]:
    return nodes(items, lambda tab: {"url": tab.url, "createdAt": iso(tab.created_at)})

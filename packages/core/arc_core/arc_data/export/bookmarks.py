"""The Netscape bookmark file, which every browser imports."""

import html
from collections.abc import Iterator

from arc_core.arc_data.export.outline import holds_tabs, label, outline
from arc_core.arc_data.sidebar import Item, Sidebar, Tab

_HEAD = (
    "<!DOCTYPE NETSCAPE-Bookmark-file-1>",
    '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">',
    "<TITLE>Bookmarks</TITLE>",
    "<H1>Bookmarks</H1>",
)


def render_bookmarks(sidebar: Sidebar) -> str:
    return "\n".join((*_HEAD, *_list(outline(sidebar), ""), ""))


def _list(items: tuple[Item, ...], indent: str) -> Iterator[str]:
    yield f"{indent}<DL><p>"
    inner = indent + "    "
    for item in items:
        if isinstance(item, Tab):
            if item.url is not None:
                added = f' ADD_DATE="{int(item.created_at)}"' if item.created_at else ""
                yield f'{inner}<DT><A HREF="{_escape(item.url)}"{added}>{_escape(label(item))}</A>'
        elif holds_tabs(item):
            yield f"{inner}<DT><H3>{_escape(label(item))}</H3>"
            yield from _list(item.children, inner)
    yield f"{indent}</DL><p>"


def _escape(text: str) -> str:
    # Chromium's importer reads an entry per line, and knows "&#39;" but not "&#x27;".
    escaped = html.escape(text).replace("&#x27;", "&#39;").replace("\0", "\ufffd")
    return escaped.replace("\n", "&#10;").replace("\r", "&#13;")

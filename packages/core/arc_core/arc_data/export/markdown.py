"""CommonMark: a heading for each space and section, and nested lists of links."""

import re
from collections.abc import Iterator

from arc_core.arc_data.export.outline import holds_tabs, kind_name, label, outline
from arc_core.arc_data.sidebar import Branch, Item, Sidebar, Tab

# Inline syntax, with GitHub's additions, and whatever would start a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?=\s|$)")
_FRAGILE_BLANK = re.compile(r"^\s|\s$|[\x00-\x1f]")
_RUNS_CODE = re.compile(r"[\x00-\x20]*(javascript|vbscript|data):", re.IGNORECASE)


def render_markdown(sidebar: Sidebar) -> str:
    blocks = ["# Arc sidebar"]
    top_level = outline(sidebar)
    first_space = len(top_level) - len(sidebar.spaces)
    for top_apps in top_level[:first_space]:
        blocks += _headed("##", top_apps)
    for space in top_level[first_space:]:
        blocks.append(f"## {_text(label(space))}")
        for section in space.children:
            assert isinstance(section, Branch)
            blocks += _headed("###", section)
    return "\n\n".join(blocks) + "\n"


def _headed(level: str, section: Branch) -> list[str]:
    return [f"{level} {label(section)}", "\n".join(_list(section.children, ""))]


def _list(items: tuple[Item, ...], indent: str) -> Iterator[str]:
    for item in items:
        name = _text(label(item))
        if isinstance(item, Tab):
            yield f"{indent}- {_link(name, item.url)}"
        elif holds_tabs(item) or item.title is None:
            yield f"{indent}- {name}"
            yield from _list(item.children, indent + "  ")
        else:
            yield f"{indent}- {name} ({_text(kind_name(item))})"


def _link(name: str, url: str | None) -> str:
    if url is None:
        return name
    # A bookmarklet is kept, but not as something that a click in a viewer would run.
    if _RUNS_CODE.match(re.sub(r"[\t\n\r]", "", url)):
        return f"{name}: {_text(url)}"
    target = re.sub(r"[\\<>]|&(?=#?\w+;)", r"\\\g<0>", url)
    return f"[{name}](<{_FRAGILE_BLANK.sub(_reference, target)}>)"


def _text(text: str) -> str:
    return _FRAGILE_BLANK.sub(_reference, _MARKUP.sub(r"\\\g<0>", text))


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"

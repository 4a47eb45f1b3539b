"""A page's tree in fewer characters: a row is one line, and only what is of use has a ref."""

import re
from collections.abc import Iterator, Sequence

from arc_core.snapshot import TEXT, TEXT_CAP, Line, Node, line, quoted
from arc_core.snapshot_parts import Changes

_CELLS = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
_ONE_LINE = frozenset({"row", "paragraph"})
_WRAPPERS = frozenset(
    {
        *("rowgroup", "paragraph", "strong", "emphasis", "code", "mark", "time", "term"),
        *("definition", "caption", "subscript", "superscript", "separator"),
    }
)
"""Roles that say too little to earn a word."""
_WITHOUT_REF = _CELLS | _WRAPPERS | {"row", "heading", "deletion", "insertion"}
"""Roles that nobody acts on or scopes to, unless the page has made one clickable."""
_IN_A_CELL = re.compile(r"\||(?<!\w)@(?=e\d)")
_REF = re.compile(r" @e\d+")
_DEEPEST_INDENT = 20
_MOST_NODES_IN_A_LINE = 80
_MOST_REMOVED_SHOWN = 5


def dense_lines(nodes: Sequence[Node], *, whole: bool = True) -> list[Line]:
    """For nodes that `folded` has given. Unless `whole`, the last row may lack cells, and is left
    out. A line keeps its node's ref even if it does not show it, so that a cursor can hang on it.
    """
    return dense_groups(nodes, whole=whole)[0]


def dense_groups(
    nodes: Sequence[Node], *, whole: bool = True
) -> tuple[list[Line], list[Sequence[Node]]]:
    """The same lines, and the nodes that each stands for."""
    lines: list[Line] = []
    groups: list[Sequence[Node]] = []
    shown_above: list[int] = []
    index = 0
    while index < len(nodes):
        node, end = nodes[index], index + 1
        while shown_above and shown_above[-1] >= node.depth:
            shown_above.pop()
        if node.role in _ONE_LINE and (inside := _inside(nodes, index)):
            end += len(inside)
            if end == len(nodes) and lines and not whole:
                break
            text = _row(node, inside) if node.role == "row" else _joined([node, *inside])
        else:
            text = "" if _only_wraps(nodes, index) else _words(node)
        if text:
            lines.append(Line(" " * min(len(shown_above), _DEEPEST_INDENT) + text, node.ref))
            groups.append(nodes[index:end])
            shown_above.append(node.depth)
        index = end
    return lines, groups


def dense_line(node: Node) -> Line:
    """One node with its ref, whatever its role: `find` gives ancestors to scope to."""
    indent = " " * min(node.depth, _DEEPEST_INDENT)
    return Line(indent + (_spelt(node, ref=True) if node.ref else _words(node)), node.ref)


def dense_changes(changes: Changes) -> list[Line]:
    """`+` is new, `~` has changed and `-` has gone. A long removal is only counted."""
    was, now = (
        {key for each in side for key in _keys(each)} for side in (changes.removed, changes.added)
    )
    lines = [
        Line(f"{'+' if was.isdisjoint(_keys(each)) else '~'} {each.text}", each.ref)
        for each in changes.added
    ]
    gone = [
        Line(f"- {each.text}", each.ref) for each in changes.removed if now.isdisjoint(_keys(each))
    ]
    if len(gone) > _MOST_REMOVED_SHOWN:
        gone[1:] = [Line(f"- and {len(gone) - 1} more lines", 0)]
    return lines + gone


def _keys(each: Line) -> set[int | str]:
    """A line has changed, not gone, if it keeps its ref, or if only its refs are new."""
    text = _REF.sub("", each.text)
    return {each.ref, text} if each.ref else {text}


def _inside(nodes: Sequence[Node], index: int) -> Sequence[Node]:
    """A node's descendants, or none if they are too much for a line, as in a layout table."""
    depth, end = nodes[index].depth, index + 1
    while end < len(nodes) and nodes[end].depth > depth:
        if nodes[end].role == "row" or end - index > _MOST_NODES_IN_A_LINE:
            return ()
        end += 1
    return nodes[index + 1 : end]


def _only_wraps(nodes: Sequence[Node], index: int) -> bool:
    """A list's item that holds one thing adds nothing to it."""
    item = nodes[index]
    if item.role != "listitem" or item.name or not _is_plain(item):
        return False
    return [node.depth for node in _inside(nodes, index)].count(item.depth + 1) == 1


def _row(row: Node, inside: Sequence[Node]) -> str:
    cells = "|".join(map(_cell, _children(inside, row.depth + 1)))
    return cells if _is_plain(row) else f"{_spelt(row, ref=True, named=False)}: {cells}"


def _children(nodes: Sequence[Node], depth: int) -> Iterator[Sequence[Node]]:
    """Each node at that depth, with its descendants."""
    starts = [0, *(i for i, node in enumerate(nodes) if i and node.depth <= depth), len(nodes)]
    return (nodes[starts[i] : starts[i + 1]] for i in range(len(starts) - 1))


def _cell(nodes: Sequence[Node]) -> str:
    cell, *inside = nodes
    if cell.role not in _CELLS or not _is_plain(cell):
        return _joined(nodes)
    # A cell's name holds its text, which then has no node of its own.
    if inside and cell.name in ("", " ".join(node.name for node in inside if node.name)):
        return _joined(inside)
    text = _IN_A_CELL.sub(r"\\\g<0>", quoted(cell.name, TEXT_CAP)[1:-1])
    return f"{text} {_joined(inside)}" if inside else text


def _joined(nodes: Sequence[Node]) -> str:
    return " ".join(filter(None, map(_words, nodes)))


def _words(node: Node) -> str:
    if node.role == TEXT or (node.role in _WRAPPERS and _is_plain(node)):
        return node.name and quoted(node.name, TEXT_CAP)
    return _spelt(node, ref=node.role not in _WITHOUT_REF or "clickable" in node.details)


def _is_plain(node: Node) -> bool:
    return not node.pruned and node.details.keys() <= {"partial"}


def _spelt(node: Node, *, ref: bool, named: bool = True) -> str:
    """The usual line, so that both forms say the same of a node."""
    same = Node(0, node.name if named else "", node.role, node.ref, node.details, node.name_cap)
    same.pruned = node.pruned
    text = line(same).text.removeprefix("- ")
    return text.replace(f" [ref=e{node.ref}]", f" @e{node.ref}" if ref else "", 1)

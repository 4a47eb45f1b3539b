"""Takes snapshots of a tab, and remembers the latest for a diff."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

from arc_core import snapshot
from arc_core.snapshot import Line, Node
from arc_core.snapshot_dense import dense_changes, dense_groups
from arc_core.snapshot_parts import BadCursor, Changes, Cursor, fitted, for_comparing, shared_part
from arc_server.browsers.page_script import PageFault
from arc_server.calls.results import Address, Result
from arc_server.page import ops
from arc_server.page.frame_reading import FrameReader
from arc_server.page.page import Page
from arc_server.page.surveying import joined, read_surveyed, unseen_note
from arc_server.page.targets import Target

DEFAULT_CHARS = 20_000

_MOST_CHARS = 8_000_000
"""Arc's answer to one script is limited to 16 MiB."""
_CHARS_PER_LINE = 100
_COMPARED_CHARS = 1_200_000
"""About 12,000 rows of a table."""
_CUT = "… marks cut text. get_page_content or read_page has all of it."
_PARTLY = "# Only part of the page was compared: {}. Compare the rest with scope."
_NOTHING = (
    "(nothing to show: the page may be empty, hidden or still drawing; for a PDF, use read_page)"
)


class Scope(Result):
    matched: int
    re_resolved: bool | None = None


class Viewport(Result):
    w: int
    h: int


class Snapshot(Result):
    url: Address
    title: Address
    nodes: int
    refs: int
    snapshot: str
    diff: Literal["baseline", "unchanged", "changes", "partial"] | None = None
    added: int | None = None
    removed: int | None = None
    truncated: bool | None = None
    omitted_lines: int | None = None
    next_cursor: str | None = None
    depth_limited: bool | None = None
    node_limit_hit: bool | None = None
    hidden_texts: int | None = None
    scope: Scope | None = None
    viewport: Viewport | None = None
    note: str | None = None


@dataclass(frozen=True)
class SnapshotView:
    """What to list. Two snapshots can be compared only if this is the same."""

    interactive_only: bool = False
    viewport_only: bool = False
    boxes: bool = False
    depth: int | None = None
    scope: str | None = None
    exclude: str | None = None
    include_hidden: bool = False


@dataclass(frozen=True)
class SnapshotTree:
    nodes: list[Node]
    whole: bool
    """False if the page stopped reading, far past the budget."""
    refs: int
    resumed_at: int | None
    scope: Scope | None
    viewport: Viewport
    hidden: int
    note: str | None


@dataclass
class Baseline:
    of: tuple[str, SnapshotView] | None = None
    lines: Sequence[Line] = ()
    whole: bool = True


async def read_tree(page: Page, view: SnapshotView, limits: Mapping[str, object]) -> SnapshotTree:
    op = ops.snapshot(
        interactive_only=view.interactive_only,
        viewport_only=view.viewport_only,
        boxes=view.boxes,
        include_hidden=view.include_hidden,
        depth=view.depth,
        exclude=page.locate(Target(view.exclude)) if view.exclude else None,
        numbering=page.refs.numbering(cast("str | None", limits.get("after"))),
    ).with_args(**limits)
    page.return_to(None)
    facts = await read_surveyed(page, op, Target(view.scope) if view.scope else None)
    reading = await FrameReader(page, op, flat=view.interactive_only).complete(facts)
    resumed = facts["resumedAt"]
    if resumed:
        resumed = (await page.refs.give(facts["table"], [resumed], page.frame))[resumed]
    return SnapshotTree(
        nodes=snapshot.folded(reading.nodes, view.depth),
        whole=reading.whole,
        refs=reading.refs,
        resumed_at=resumed,
        scope=Scope(**facts["scope"]) if facts["scope"] else None,
        viewport=Viewport(**facts["viewport"]),
        hidden=reading.hidden,
        note=unseen_note(facts["omitted"], controls=True),
    )


async def take_snapshot(
    page: Page,
    view: SnapshotView,
    max_chars: int = DEFAULT_CHARS,
    *,
    diff: bool = False,
    cursor: Cursor | None = None,
) -> Snapshot:
    max_chars = min(max_chars, _MOST_CHARS)
    budget = max(max_chars, _COMPARED_CHARS) if diff else max_chars
    tree, start = await _read_from(page, view, budget, cursor or Cursor())
    every_line, now = _lines_of(page, view, tree)
    lines = start.rest(every_line)
    before = None if cursor else replace_baseline(page, now)
    changed, outcome = _diff(page, before, now, tree) if diff and before else ([], {})
    # A diff that is longer than the page tells less than the page does.
    if outcome and not (page.dense and _length(changed) > _length(lines)):
        part = fitted(changed, max_chars, "Take a snapshot without diff to see them.")
    else:
        advice = "Pass nextCursor as cursor, or narrow with scope."
        part = fitted(lines, max_chars, advice, whole=tree.whole)
        more = part.omitted or not tree.whole
        outcome = {
            "diff": "baseline" if diff else None,
            "next_cursor": str(start.past(part.sent)) if more else None,
        }
    assert page.tab
    cut = '…"' in part.text
    return Snapshot(
        url=page.tab.url,
        title=page.tab.title,
        nodes=len(lines),
        refs=tree.refs,
        snapshot=part.text or _NOTHING,
        truncated=bool(part.omitted or outcome.get("next_cursor")) or None,
        omitted_lines=part.omitted or None,
        depth_limited=any(node.pruned for node in tree.nodes) or None,
        node_limit_hit=not tree.whole or None,
        scope=tree.scope,
        viewport=tree.viewport if view.boxes or view.viewport_only else None,
        hidden_texts=tree.hidden or None,
        note=joined(_CUT if cut else None, tree.note),
    ).model_copy(update=outcome)


def _lines_of(page: Page, view: SnapshotView, tree: SnapshotTree) -> tuple[list[Line], Baseline]:
    """To show, and to compare."""
    assert page.last
    if page.dense:
        lines, groups = dense_groups(tree.nodes, whole=tree.whole)
    else:
        lines, groups = list(map(snapshot.line, tree.nodes)), [(node,) for node in tree.nodes]
    return lines, Baseline((page.last.document, view), for_comparing(lines, groups), tree.whole)


def _diff(
    page: Page, before: Baseline, now: Baseline, tree: SnapshotTree
) -> tuple[list[Line], dict[str, object]]:
    """The lines to show, and what to say of them."""
    changes = Changes.between(*shared_part(before.lines, now.lines, before.whole, now.whole))
    gap = _uncompared(before, tree)
    warning = [Line(_PARTLY.format(gap), 0)] if gap else []
    if changes.added or changes.removed:
        lines = dense_changes(changes) if page.dense else changes.lines()
        counts = {"added": len(changes.added), "removed": len(changes.removed)}
        return warning + lines, {"diff": "changes", **counts}
    return warning, {"diff": "partial"} if gap else {"diff": "unchanged", "snapshot": "unchanged"}


def _length(lines: Sequence[Line]) -> int:
    return sum(len(line.text) + 1 for line in lines)


async def _read_from(
    page: Page, view: SnapshotView, max_chars: int, start: Cursor
) -> tuple[SnapshotTree, Cursor]:
    # The page reads again the lines between the cursor's ref and the cursor.
    budget = max_chars + (start.lines + 10) * _CHARS_PER_LINE
    after = f"e{start.ref}" if start.ref else None
    try:
        tree = await read_tree(page, view, {"budget": budget, "after": after})
    except PageFault as fault:
        if after and fault.details.get("staleRef") == after:
            raise BadCursor("The page has changed where the cursor stood.") from None
        raise
    return tree, replace(start, ref=tree.resumed_at or start.ref)


async def read_baseline(page: Page) -> Baseline:
    """The page as it is, for the diff after an action."""
    tree = await read_tree(page, SnapshotView(), {"budget": _COMPARED_CHARS})
    return _lines_of(page, SnapshotView(), tree)[1]


def replace_baseline(page: Page, new: Baseline) -> Baseline | None:
    """Gives the last one, if the two can be compared."""
    kept = page.remembered(Baseline)
    before = replace(kept)
    kept.of, kept.lines, kept.whole = new.of, new.lines, new.whole
    return before if before.of == new.of else None


def _uncompared(before: Baseline, tree: SnapshotTree) -> str | None:
    if not tree.whole:
        return "it is too long"
    if not before.whole:
        return "the last snapshot stopped before its end"
    unread = any("unread" in node.details for node in tree.nodes)
    return "a frame of another origin could not be read" if unread else None

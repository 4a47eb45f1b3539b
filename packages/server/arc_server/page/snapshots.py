"""Takes snapshots of a tab, and remembers the latest for a diff."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

from arc_core import snapshot
from arc_core.snapshot import Line, Node
from arc_core.snapshot_dense import dense_changes, dense_lines
from arc_core.snapshot_parts import BadCursor, Changes, Cursor, fitted
from arc_server.browsers.page_script import PageFault
from arc_server.calls.results import Address, Result
from arc_server.page import ops
from arc_server.page.frame_reading import FrameReader
from arc_server.page.page import Page
from arc_server.page.targets import Target

DEFAULT_CHARS = 20_000

_MOST_CHARS = 8_000_000
"""Arc's answer to one script is limited to 16 MiB."""
_CHARS_PER_LINE = 100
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
    diff: Literal["baseline", "unchanged", "changes"] | None = None
    added: int | None = None
    removed: int | None = None
    truncated: bool | None = None
    omitted_lines: int | None = None
    next_cursor: str | None = None
    depth_limited: bool | None = None
    node_limit_hit: bool | None = None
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


@dataclass(frozen=True)
class SnapshotTree:
    nodes: list[Node]
    whole: bool
    """False if the page stopped reading, far past the budget."""
    refs: int
    resumed_at: int | None
    scope: Scope | None
    viewport: Viewport


@dataclass
class Baseline:
    of: tuple[str, SnapshotView] | None = None
    lines: Sequence[Line] = ()


async def read_tree(page: Page, view: SnapshotView, limits: Mapping[str, object]) -> SnapshotTree:
    op = ops.snapshot(
        interactive_only=view.interactive_only,
        viewport_only=view.viewport_only,
        boxes=view.boxes,
        depth=view.depth,
        exclude=page.locate(Target(view.exclude)) if view.exclude else None,
        numbering=page.refs.numbering(cast("str | None", limits.get("after"))),
    ).with_args(**limits)
    page.return_to(None)
    facts = await page.run(op, Target(view.scope) if view.scope else None)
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
    tree, start = await _read_from(page, view, max_chars, cursor or Cursor())
    lines = start.rest(lines_of(tree, page))
    before = None if cursor else _replace_baseline(page, view, lines)
    changes = Changes.between(before, lines) if diff and before is not None else None
    changed_lines = (dense_changes(changes) if page.dense else changes.lines()) if changes else []
    # A diff that is longer than the page tells less than the page does.
    replaced = page.dense and _length(changed_lines) > _length(lines)
    if changes and not replaced:
        advice = "Take a snapshot without diff to see them."
        part = fitted(changed_lines, max_chars, advice)
        changed = bool(changes.added or changes.removed)
        outcome: dict[str, object] = (
            {"diff": "changes", "added": len(changes.added), "removed": len(changes.removed)}
            if changed
            else {"diff": "unchanged", "snapshot": "unchanged"}
        )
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
        note="… marks cut text. get_page_content or read_page has all of it." if cut else None,
    ).model_copy(update=outcome)


def lines_of(tree: SnapshotTree, page: Page) -> list[Line]:
    if page.dense:
        return dense_lines(tree.nodes, whole=tree.whole)
    return [snapshot.line(node) for node in tree.nodes]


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


def _replace_baseline(
    page: Page, view: SnapshotView, lines: Sequence[Line]
) -> Sequence[Line] | None:
    """Gives the lines of the last snapshot, if these can be compared with them."""
    assert page.last
    baseline, of = page.remembered(Baseline), (page.last.document, view)
    before = baseline.lines if baseline.of == of else None
    baseline.of, baseline.lines = of, lines
    return before

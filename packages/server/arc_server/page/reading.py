"""Reads a tab as Markdown, a part at a time."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from arc_core import markdown
from arc_core.errors import ToolError
from arc_core.markdown_parts import Bookmark, part
from arc_core.snapshot_parts import BadCursor
from arc_server.calls.results import Result
from arc_server.guardrails.refusals import Paused
from arc_server.page import ops, pdf_tab
from arc_server.page.page import Page
from arc_server.page.snapshots import DEFAULT_CHARS, Scope
from arc_server.page.surveying import joined, read_surveyed, unseen_note
from arc_server.page.targets import Target

_MOST_CHARS = 1_000_000
"""Arc's answer to one script is limited to 16 MiB, and facts are longer than their Markdown."""
_READ_AHEAD = 1000
_MOST_FRAMES = 10
_FRAMES_SECONDS = 6.0
_NOTHING = "Nothing shows there: it may be empty, hidden or still drawing."


class Reading(Result):
    region: Literal["modal", "main", "page", "scope"]
    markdown: str
    truncated: bool | None = None
    next_cursor: str | None = None
    alerts: list[str] | None = None
    """Those outside the main content."""
    markdown_alternate: str | None = None
    scope: Scope | None = None
    pages: int | None = None
    """Of a PDF."""
    hidden_texts: int | None = None
    note: str | None = None


async def read_markdown(
    page: Page,
    scope: Target | None = None,
    max_chars: int = DEFAULT_CHARS,
    cursor: Bookmark | None = None,
    *,
    hidden: bool = False,
) -> Reading:
    max_chars = min(max_chars, _MOST_CHARS)
    op = ops.prose(
        budget=(cursor.offset if cursor else 0) + max_chars + _READ_AHEAD,
        include_hidden=hidden,
        from_={"reading": cursor.reading, "block": cursor.block} if cursor else None,
        numbering=page.refs.numbering(),
    )
    page.return_to(None)
    facts = await read_surveyed(page, op, scope)
    if pdf_tab.shows_pdf(page) and not cursor:
        return await read_pdf(page, None, max_chars)
    if facts is None:
        raise BadCursor("The page has changed where the cursor stood, or the cursor is too old.")
    blocks = [markdown.Block(*block) for block in facts["blocks"]]
    given = await page.refs.give(facts["table"], markdown.refs_in(blocks), page.frame)
    blocks = [markdown.renumbered(block, given) for block in blocks]
    texts = markdown.rendered(blocks)
    start = replace(cursor or Bookmark(""), reading=facts["reading"])
    text, rest = part(texts, start, max_chars, whole=not facts["stopped"])
    if frames := markdown.unread_frames(blocks, text):
        text = await _with_frames(page, text, frames, max_chars, hidden)
    return Reading(
        region=facts["region"],
        markdown=text,
        truncated=rest and True,
        next_cursor=rest and str(rest),
        alerts=[markdown.defused(alert) for alert in facts.get("alerts", ())] or None,
        markdown_alternate=facts["alternate"],
        scope=facts["scope"],
        hidden_texts=facts["omitted"]["hidden"] or None,
        note=joined(None if texts else _NOTHING, unseen_note(facts["omitted"])),
    )


async def read_pdf(page: Page, cursor: str | None, max_chars: int) -> Reading:
    document, text, rest = await pdf_tab.read_part(page, cursor, min(max_chars, _MOST_CHARS))
    return Reading(
        region="page",
        markdown=markdown.defused(text),
        truncated=bool(rest) or None,
        next_cursor=rest,
        pages=len(document.starts),
        note=document.note,
    )


async def _with_frames(
    page: Page, text: str, refs: Sequence[int], max_chars: int, hidden: bool
) -> str:
    """Put in each frame that can be read and fits whole, so that no cursor points into one."""
    if await page.top_frame() is None:
        return text
    holder = page.frame
    with suppress(TimeoutError):
        async with asyncio.timeout(_FRAMES_SECONDS):
            for ref in refs[:_MOST_FRAMES]:
                if (room := max_chars - len(text)) <= 0:
                    break
                try:
                    inside = await read_markdown(page, Target(f"ref=e{ref}"), room, hidden=hidden)
                except Paused:
                    raise
                except ToolError:
                    continue
                longer = markdown.with_frame(text, ref, inside.markdown)
                if inside.markdown and not inside.truncated and len(longer) <= max_chars:
                    text = longer
    page.return_to(holder)
    return text

"""Records from the repeated elements of a page."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from arc_core.paging import Pager
from arc_core.records import Collector, Row, fitting, instant
from arc_core.snapshot_parts import BadCursor
from arc_server.calls.arguments import Arguments, IncludeHidden, Saving, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.page import ops
from arc_server.page.collecting import Collection, Reason
from arc_server.page.driven import DrivenPage
from arc_server.page.input.hands import InputChoice
from arc_server.page.page import Page
from arc_server.page.page_turning import PageTurner
from arc_server.page.presence import awaitable
from arc_server.page.surveying import read_surveyed, unseen_note
from arc_server.page.targets import Target

_MOST_CHARS = 2_000_000
_DENSE_CHARS = 36_000
"""So that compact mode has no rows to cut, which its cursor would skip."""
_CURSOR = re.compile(r"(?:([0-9a-f]{8})\+)?([0-9]{1,9})")
_GO_ON = "Pass nextCursor as cursor for the rest."
_ASLEEP = (
    "There may be more: a background tab runs no animation frame or IntersectionObserver without "
    "DevTools (see cdp_status)."
)
_STUCK = "The list has more rows but drew none. Raise wait_ms, and pass nextCursor as cursor."


class Column(Arguments):
    name: Annotated[Text, Field(min_length=1, max_length=100)]
    selector: Text | None = None
    attribute: Text | None = None


class Extract(Saving):
    """Records from each match of selector, or each row of a table or list: text or cells, links,
    author and times, or else fields. scroll goes through a lazy or virtual list from its top and
    gives each row once."""

    selector: Text | None = Field(None, description="Or one row's ref. Default: the main rows.")
    scope: Text | None = Field(None, description="Selector: only in this element or frame.")
    fields: list[Column] | None = Field(
        None, max_length=50, description="Each is the text or attribute of a match in the row."
    )
    scroll: bool = False
    next: Text | None = Field(None, description="Selector: click it for each further page.")
    limit: Annotated[int, Field(ge=1)] | None = None
    since: str | None = Field(None, description="ISO date: stop at older rows.")
    unique: bool = Field(False, description="Also drop distinct rows that read the same.")
    wait_ms: float = Field(1500, ge=0, le=15000, description="For more rows to load.")
    max_chars: Annotated[int, Field(ge=1)] = 60000
    cursor: str | None = Field(None, description="The last nextCursor.")
    include_hidden: IncludeHidden = False

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.since is not None and not instant(self.since):
            raise ValueError("since: write a date as 2025-03-31, or 2025-03-31T09:00+02:00")
        if len({column.name for column in self.fields or ()}) < len(self.fields or ()):
            raise ValueError("fields: two have the same name")
        if self.scroll and self.next is not None:
            raise ValueError("give scroll or next, not both")
        return self

    @property
    def budget(self) -> int:
        return min(self.max_chars, _MOST_CHARS)

    def for_page(self, page: Page) -> dict[str, object]:
        def located(selector: str | None) -> dict[str, Any] | None:
            return None if selector is None else page.locate(Target(selector))

        columns = [vars(each) | {"target": located(each.selector)} for each in self.fields or ()]
        where = {"target": located(self.scope), "rows": located(self.selector)}
        return where | {
            "fields": columns,
            "mostChars": self.budget,
            "includeHidden": self.include_hidden,
        }

    def collector(self) -> Collector:
        return Collector(since=instant(self.since), unique=self.unique)

    def full(self, rows: Sequence[Row]) -> Reason | None:
        """Why not all of these can be sent, if so."""
        count = fitting(rows[: self.limit], self.budget)
        return None if count == len(rows) else "limit" if count == self.limit else "max_chars"


class Extracted(Result):
    count: int
    stopped_reason: Reason
    total: int | None = None
    """How many rows the page holds, when it is not scrolled."""
    pages: int | None = None
    repeats: int | None = None
    hidden_texts: int | None = None
    truncated: bool | None = None
    next_cursor: str | None = None
    note: str | None = None
    records: list[dict[str, Any]]


@dataclass
class _Latest:
    asked: object = None
    collection: Collection | None = None


@tool(
    "Extract Records",
    Family.CONTENT,
    Effect.READS_PAGE,
    changes_page=lambda args: args.scroll or args.next is not None,
    saves=Saves("records", ".csv", only=(".csv", ".json")),
)
async def extract(args: Extract, page: Page, call: Call, choice: InputChoice) -> Extracted:
    if page.dense and "max_chars" not in args.model_fields_set:
        args = args.model_copy(update={"max_chars": _DENSE_CHARS})
    cursor = _CURSOR.fullmatch("0" if args.cursor is None else args.cursor)
    if not cursor or (args.cursor and args.scroll != bool(cursor[1])):
        raise BadCursor("That is not a cursor of this extract.")
    if args.next is not None:
        turner = PageTurner(
            page, call, choice, args.for_page(page), awaitable(args.next), args.wait_ms
        )
        return await _page_by_page(args, turner, int(cursor[2]))
    if not args.scroll:
        return await _as_it_stands(args, page, int(cursor[2]))
    collection, start = _collection(args, page, cursor[1]), int(cursor[2])
    collector, wanted = collection.collector, args.for_page(page)
    tab = await DrivenPage.if_possible(page)

    def enough() -> Reason | None:
        rows = collector.rows[start:]
        met = len(rows) == args.limit and not collection.ended
        return args.full(rows) or ("limit" if met else None)

    with tab.driver.screen.drawing() if tab else nullcontext():
        reason = await collection.run(page, call, wanted, enough)
    facts = collection.facts
    if not (facts.get("found") or facts.get("hidden")):
        # Raises, with the words for a selector that matches nothing.
        await page.run(ops.records(skip=0, budget=0).with_args(**wanted))
    rows = _part(args, collector.rows[start:])
    more = reason != collection.ended
    notes = {
        _ASLEEP if facts.get("hidden") else _STUCK: reason == "stalled",
        f"{collection.trouble}": reason == "interrupted",
        "A button at the end may load more.": reason == "end" and facts.get("moreButton"),
        "The page still says that it is loading.": reason == "end" and facts.get("loading"),
        "Matches outside the box that scrolls were left out.": facts.get("outside"),
    }
    onward = f"{collection.token}+{start + len(rows)}" if more else None
    return _reply(args, collector, rows, reason, onward, [n for n, holds in notes.items() if holds])


def _collection(args: Extract, page: Page, token: str | None) -> Collection:
    latest = page.remembered(_Latest)
    asked = (args.selector, args.scope, args.fields, args.since, args.unique, args.include_hidden)
    if token is None:
        latest.asked, latest.collection = asked, Collection(args.collector(), Pager())
    elif not (latest.collection and (latest.collection.token, latest.asked) == (token, asked)):
        raise BadCursor("That cursor is not of this server's latest extract on the tab.")
    latest.collection.pager.begin(args.wait_ms / 1000)
    return latest.collection


async def _as_it_stands(args: Extract, page: Page, skip: int) -> Extracted:
    read = await read_surveyed(
        page,
        ops.records(skip=skip, budget=args.budget).with_args(**args.for_page(page)),
        controls=False,
    )
    collector = args.collector()
    for row in read["rows"]:
        collector.add(Row(**row))
    rows, reason, onward = _part(args, collector.rows), args.full(collector.rows), None
    if reason:
        onward = collector.rows[len(rows)].node
    elif read["next"] < read["total"] and not collector.past_date:
        reason, onward = "max_chars", read["next"]
    reason = reason or ("date" if collector.old_in_a_row else "end")
    part = read.get("part") and f"The page's list {read['part']}: scroll=true goes through it."
    notes = [note for note in (part, unseen_note(read["omitted"])) if note]
    reply = _reply(args, collector, rows, reason, None if onward is None else str(onward), notes)
    return reply.model_copy(
        update={"total": read["total"], "hidden_texts": read["omitted"]["hidden"] or None}
    )


async def _page_by_page(args: Extract, turner: PageTurner, skip: int) -> Extracted:
    """The cursor is a place in the page that the tab is left on."""
    collector = args.collector()

    def enough() -> Reason | None:
        return args.full(collector.rows) or ("limit" if len(collector.rows) == args.limit else None)

    reason = await turner.run(collector, skip, enough)
    rows, onward = _part(args, collector.rows), None
    if left := collector.rows[len(rows) :]:
        onward = str(left[0].node)
    elif reason in ("limit", "timeout"):
        onward = str(turner.facts["total"])
    reply = _reply(args, collector, rows, reason, onward, [turner.note] if turner.note else [])
    return reply.model_copy(
        update={"pages": turner.pages, "hidden_texts": turner.hidden_texts or None}
    )


def _part(args: Extract, rows: Sequence[Row]) -> Sequence[Row]:
    return rows[: fitting(rows[: args.limit], args.budget)]


def _reply(
    args: Extract,
    collector: Collector,
    rows: Sequence[Row],
    reason: Reason,
    cursor: str | None,
    notes: list[str],
) -> Extracted:
    cut = any(row.cut for row in rows)
    further = {
        _GO_ON: cursor and reason != "stalled",
        "… marks a value longer than max_chars: raise that.": cut,
        "No row has an ISO date, so since had no effect.": args.since and not collector.dated,
    }
    return Extracted(
        count=len(rows),
        stopped_reason=reason,
        repeats=collector.repeats or None,
        truncated=cut or reason in ("max_chars", "timeout") or None,
        next_cursor=cursor,
        note=" ".join([*notes, *(note for note, holds in further.items() if holds)]) or None,
        records=[row.record for row in rows],
    )

"""What one `call` leaves to the next: its tabs, and the refs that it gave."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import Field

from arc_core.errors import ToolError
from arc_core.refs import Ledger, Source, Span
from arc_server.pipeline.pipeline import Pipeline
from arc_server.sharing.files import Record, Stored, Versioned


class RefsNotRecorded(ToolError):
    code = "refs_not_recorded"
    remedy = "Make the state folder writable, or name another in ARC_MCP_STATE_DIR."


class TabNumbering(Stored):
    next: int


class StoredSpan(Stored):
    tab: str
    table: str
    frame_path: list[str]
    frame_document: str | None
    first: int
    count: int
    local: int


class RefsFile(Versioned):
    tabs: dict[str, TabNumbering] = Field(default_factory=dict)
    """From the first release, which numbered each tab by itself. Those refs are not given again."""
    next: int = 1
    spans: list[StoredSpan] = Field(default_factory=list)

    def ledger(self) -> Ledger:
        spans = [
            Span(
                Source(each.tab, each.table, tuple(each.frame_path), each.frame_document),
                *(each.first, each.count, each.local),
            )
            for each in self.spans
        ]
        return Ledger(max([self.next, *(tab.next for tab in self.tabs.values())]), spans)

    def keep(self, ledger: Ledger) -> None:
        self.next = ledger.next
        self.spans = [
            StoredSpan(
                tab=span.source.tab,
                table=span.source.table,
                frame_path=list(span.source.frame_path),
                frame_document=span.source.frame_document,
                first=span.first,
                count=span.count,
                local=span.local,
            )
            for span in ledger.spans
        ]


@asynccontextmanager
async def carried_over(pipeline: Pipeline, state_dir: Path) -> AsyncIterator[None]:
    """All calls share one ledger of refs, also those that run at the same time."""
    await pipeline.ownership.inherit()
    record = Record(state_dir / "calls" / "refs.json", RefsFile, pipeline.clock)
    refs = pipeline.targeting.refs
    refs.ledger = (record.read() or RefsFile()).ledger()

    @asynccontextmanager
    async def changing() -> AsyncIterator[Ledger]:
        try:
            async with record.changing() as contents:
                refs.ledger = contents.ledger()
                yield refs.ledger
                contents.keep(refs.ledger)
        except OSError as error:
            # A later call would give the same refs to other elements.
            raise RefsNotRecorded(f"Refs cannot be recorded in {record.path}: {error}.") from None

    refs.changing = changing
    yield

"""What one `call` leaves to the next: its tabs, and the numbering of their refs."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import Field

from arc_server.page.refs import RefCounter
from arc_server.pipeline.pipeline import Pipeline
from arc_server.sharing.files import Record, Stored, Versioned

_MOST_TABS = 200

log = logging.getLogger(__name__)


class Numbering(Stored):
    document: str | None
    floor: int
    next: int


class RefsFile(Versioned):
    tabs: dict[str, Numbering] = Field(default_factory=dict)
    """The one that changed last comes last."""


@asynccontextmanager
async def carried_over(pipeline: Pipeline, state_dir: Path) -> AsyncIterator[None]:
    """Numbering must go on, or a ref from a tab's last page could name something on its next."""
    await pipeline.ownership.inherit()
    record = Record(state_dir / "calls" / "refs.json", RefsFile, pipeline.clock)
    before = (record.read() or RefsFile()).tabs
    for tab_id, kept in before.items():
        counter = RefCounter(kept.document, kept.floor, kept.next)
        pipeline.targeting.memory(tab_id)[RefCounter] = counter
    try:
        yield
    finally:
        counters = pipeline.targeting.remembered(RefCounter).items()
        after = {tab_id: Numbering(**vars(counter)) for tab_id, counter in counters}
        if changed := {tab_id: now for tab_id, now in after.items() if now != before.get(tab_id)}:
            await _save(record, changed)


async def _save(record: Record[RefsFile], changed: dict[str, Numbering]) -> None:
    try:
        async with record.changing() as contents:
            others = [each for each in contents.tabs.items() if each[0] not in changed]
            contents.tabs = dict([*others, *changed.items()][-_MOST_TABS:])
    except OSError as error:
        log.warning("could not record the numbering of refs in %s: %r", record.path, error)

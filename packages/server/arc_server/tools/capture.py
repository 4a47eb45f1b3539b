"""A page's console and requests, with no DevTools."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from arc_core.redaction import redact_url, redact_urls_in
from arc_server.calls.arguments import OnTab, Text
from arc_server.calls.results import HOLDS_ADDRESSES, Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page import ops
from arc_server.page.page import Page

_LONGEST_TEXT = 500
_LONGEST_URL = 300


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


class CaptureStart(OnTab):
    """Record the page's console, errors, fetch and XHR from now until it navigates. A strict
    CSP prevents it."""

    include_query: bool = False


class Capturing(Result):
    installed: bool
    already_installed: bool
    note: str
    buffered: int | None = None


@tool("Start Capture", Family.OBSERVATION, Effect.CHANGES_PAGE, idempotent=True)
async def capture_start(args: CaptureStart, page: Page) -> Capturing:
    buffered = await page.run(ops.capture_start(include_query=args.include_query))
    already = buffered is not None
    note = "The first call's include_query holds." if already else "Act, then call capture_read."
    return Capturing(installed=True, already_installed=already, note=note, buffered=buffered)


class CaptureRead(OnTab):
    """Read what capture_start recorded, oldest first."""

    kind: Literal["all", "console", "error", "network"] = "all"
    max: int = Field(100, ge=1, le=500)
    clear: bool = Field(False, description="Forget the events returned.")


class RecordedEvents(Result):
    events: Annotated[list[dict[str, Any]], HOLDS_ADDRESSES]
    matching: int
    buffered: int
    dropped: int
    now_ms: int


@tool("Read Capture", Family.OBSERVATION, Effect.READS_PAGE)
async def capture_read(args: CaptureRead, page: Page) -> RecordedEvents:
    op = ops.capture_read(kind=args.kind, most=args.max, clear=args.clear)
    read = await page.run(replace(op, acts=args.clear))
    events = [_shown(event, read["includeQuery"]) for event in read["events"]]
    return RecordedEvents.model_validate(read | {"events": events})


def _shown(event: dict[str, Any], include_query: bool) -> dict[str, Any]:
    shown = dict(event)
    if event["kind"] == "network":
        shown["query"] = "?" in str(event.get("url")).partition("#")[0]
    for key, value in event.items():
        if isinstance(value, str):
            redact = redact_url if key in ("url", "source") else redact_urls_in
            shown[key] = _cut(redact(value, include_query=include_query), _LONGEST_TEXT)
    return shown


class NetworkEntries(OnTab):
    """List the newest finished requests from the page's own timing records. Needs no recorder."""

    filter: Text | None = Field(None, description="A part of the URL.")
    since_ms: float | None = Field(None, ge=0, description="An earlier reply's nowMs.")
    limit: int = Field(100, ge=1, le=500)
    include_query: bool = False


class TimingEntry(Result):
    url: str
    initiator: str
    start_ms: int
    duration_ms: int
    size: int | None
    status: int | None


class TimingEntries(Result):
    total: int
    entries: list[TimingEntry]
    now_ms: int
    buffer_size: int


@tool("Network Entries", Family.OBSERVATION, Effect.READS_PAGE)
async def network_entries(args: NetworkEntries, page: Page) -> TimingEntries:
    read = await page.run(ops.network_entries(since_ms=args.since_ms or 0))
    wanted = (args.filter or "").casefold()
    entries = [
        entry | {"url": _cut(url, _LONGEST_URL)}
        for entry in read["entries"]
        if wanted in (url := redact_url(entry["url"], include_query=args.include_query)).casefold()
    ]
    return TimingEntries.model_validate(
        read | {"total": len(entries), "entries": entries[-args.limit :]}
    )

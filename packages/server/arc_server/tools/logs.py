"""What a page says and asks for: its console and its requests."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from arc_core import bodies
from arc_core.console_log import ConsoleLog, Message
from arc_core.network_log import NetworkLog, Request
from arc_core.redaction import redact_headers, redact_url
from arc_core.stamps import stamp
from arc_server.calls.arguments import Count, OnTab, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Address, Dialog, Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page.driven import BLOCKING
from arc_server.page.logs import HandOverTimes, TabLogs, logged_driver, require_any, text_of
from arc_server.page.page import Page

T = TypeVar("T")

_JUST_BEGUN = "Capture began with this call. Act again, or call reload_tab, to see more."
_GAPS = "The debugger was off the tab during `gaps`, so entries from those times may be missing."


class _Listing(OnTab):
    limit: Annotated[int, Field(ge=1, le=500)] = 100
    clear: bool = Field(False, description="Then forget all entries.")


class Gap(Result):
    since: str
    until: str


class Heard(Result):
    total: int
    dropped: int
    withheld: int | None = None
    capturing_since: str
    gaps: list[Gap] | None = None
    note: str | None = None
    dialog: Dialog | None = None
    warning: str | None = None


def _time(seconds: float) -> str:
    return stamp(datetime.fromtimestamp(seconds, UTC))


async def _listened(page: Page, *, include_query: bool = False) -> TabLogs:
    tab = await page.refresh()
    page.permit(tab.url)
    logs = await logged_driver(page)
    await logs.driver.catch_up()
    page.remembered(HandOverTimes).strike_from(logs)
    if tab.url.startswith("http"):
        url = redact_url(tab.url, include_query=include_query)
        # A page with no title goes by its address.
        untitled = tab.title and tab.title in tab.url
        page.describe_as(replace(tab, url=url, title=url if untitled else tab.title))
    return logs


def _newest(
    rows: list[T], args: _Listing, log: ConsoleLog | NetworkLog, logs: TabLogs, call: Call
) -> list[T]:
    dialog = logs.driver.state.dialog
    heard = Heard(
        total=len(rows),
        dropped=log.dropped,
        withheld=log.withheld or None,
        capturing_since=_time(logs.since),
        gaps=[Gap(since=_time(since), until=_time(until)) for since, until in logs.gaps] or None,
        note=_JUST_BEGUN if logs.just_begun else _GAPS if logs.gaps else None,
        dialog=dialog,
        warning=dialog and BLOCKING,
    )
    call.report(heard)
    if args.clear:
        log.clear()
    return rows[-args.limit :]


class ConsoleMessages(_Listing):
    """A tab's newest console messages, uncaught errors and browser warnings."""

    level: Literal["all", "error", "warning", "info", "log", "debug"] = "all"


class MessageRow(Result):
    level: str
    source: str
    text: str
    url: str | None = None
    line: int | None = None
    at: str


class Messages(Result):
    entries: list[MessageRow]


def _message_row(message: Message) -> MessageRow:
    return MessageRow.model_validate(vars(message) | {"at": _time(message.at)})


@tool("Console Messages", Family.CDP, Effect.READS_PAGE, own_tab_only=True, queued=False)
async def console_messages(args: ConsoleMessages, page: Page, call: Call) -> Messages:
    logs = await _listened(page)
    log = logs.console
    wanted = [message for message in log.messages if args.level in ("all", message.level)]
    # What was logged before the capture began is told one source after the other.
    wanted.sort(key=lambda message: message.at)
    return Messages(entries=list(map(_message_row, _newest(wanted, args, log, logs, call))))


class NetworkRequests(_Listing):
    """A tab's newest requests, since a DevTools tool first touched it: call this once before the
    action. Secret headers are always hidden."""

    url_contains: Text | None = None
    type: str | None = Field(None, description="Such as Fetch, XHR, Document or Script.")
    failed_only: bool = Field(False, description="Network errors, and statuses from 400.")
    include_headers: bool = False
    include_query: bool = False


class RequestRow(Result):
    id: str
    method: str
    url: str
    type: str
    status: int | None
    started_at: str
    status_text: str | None = None
    mime_type: str | None = None
    from_cache: bool | None = None
    duration_ms: int | None = None
    encoded_bytes: int | None = None
    redirected_to: Address | None = None
    failed: bool | None = None
    error_text: str | None = None
    canceled: bool | None = None
    pending: bool | None = None
    request_headers: dict[str, Address] | None = None
    response_headers: dict[str, Address] | None = None


class Requests(Result):
    entries: list[RequestRow]


def _request_row(request: Request, args: NetworkRequests) -> RequestRow:
    def url(text: str | None) -> str | None:
        return text and redact_url(text, include_query=args.include_query)

    def headers(kept: dict[str, str] | None) -> dict[str, str] | None:
        if kept is None or not args.include_headers:
            return None
        if request.redirect_withheld:
            kept = {name: value for name, value in kept.items() if name != "location"}
        return redact_headers(kept, include_query=args.include_query)

    shown = {
        "url": url(request.url),
        "redirected_to": url(request.redirected_to),
        "started_at": _time(request.started_at),
        "request_headers": headers(request.request_headers),
        "response_headers": headers(request.response_headers),
        "from_cache": request.from_cache or None,
        "failed": request.error_text is not None or None,
        "canceled": request.canceled or None,
        "pending": request.pending or None,
    }
    return RequestRow.model_validate(vars(request) | shown)


@tool("Network Requests", Family.CDP, Effect.READS_PAGE, own_tab_only=True, queued=False)
async def network_requests(args: NetworkRequests, page: Page, call: Call) -> Requests:
    logs = await _listened(page, include_query=args.include_query)
    log = logs.network
    wanted = [
        request
        for request in log.requests
        # The URL as it is shown, or the filter would let a query be guessed.
        if (args.url_contains or "") in redact_url(request.url, include_query=args.include_query)
        and (args.type or request.type).lower() == request.type.lower()
        and (request.unsuccessful or not args.failed_only)
    ]
    newest = _newest(wanted, args, log, logs, call)
    return Requests(entries=[_request_row(request, args) for request in newest])


class ResponseBody(OnTab):
    """The text of one response, with token-like values masked. Only for origins that the user
    lists in ARC_MCP_BODY_ORIGINS."""

    request_id: Text = Field(description="An id from network_requests.")
    max_chars: Annotated[int, Field(ge=1, le=200_000)] = 20_000
    offset: Count = 0


class Body(Result):
    url: str
    status: int | None
    mime_type: str | None
    body: str
    length: int
    masked: int
    truncated: bool | None = None
    next_offset: int | None = None


@tool("Response Body", Family.CDP, Effect.READS_PAGE, own_tab_only=True)
async def response_body(args: ResponseBody, page: Page) -> Body:
    require_any(page.guard.rules.body_origins)
    logs = await _listened(page)
    request, text = await text_of(logs, args.request_id, page.guard.rules.body_origins)
    # Masked whole, since half a token would not be recognised.
    body, masked = bodies.mask(page.guard.rules.secrets.echoes.hide(text))
    end = args.offset + args.max_chars
    return Body(
        url=redact_url(request.url),
        status=request.status,
        mime_type=request.mime_type,
        body=body[args.offset : end],
        length=len(body),
        masked=masked,
        truncated=end < len(body) or None,
        next_offset=end if end < len(body) else None,
    )

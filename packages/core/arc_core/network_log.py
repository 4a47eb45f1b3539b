"""A tab's requests, from DevTools events. No body is kept, and no secret header's value."""

from collections import OrderedDict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arc_core.redaction import redact_url, without_secrets

Event = Mapping[str, Any]
Headers = dict[str, str]

MOST_ENTRIES = 500

_LONGEST_VALUE = 2000


@dataclass
class Request:
    """One hop. Each redirect starts another under the same id."""

    id: str
    method: str
    url: str
    type: str
    started_at: float
    """Seconds since 1970."""
    tick: float
    """The same moment, on the clock that later events use."""
    request_headers: Headers
    response_headers: Headers | None = None
    status: int | None = None
    status_text: str | None = None
    mime_type: str | None = None
    from_cache: bool = False
    duration_ms: int | None = None
    encoded_bytes: int | None = None
    redirected_to: str | None = None
    error_text: str | None = None
    canceled: bool = False
    pending: bool = True
    redirect_withheld: bool = False

    @property
    def unsuccessful(self) -> bool:
        return self.error_text is not None or (self.status or 0) >= 400


@dataclass
class _Exchange:
    """Headers as they were on the wire come in events of their own, before or after their hop."""

    hops: list[Request] = field(default_factory=list)
    sent: list[Headers] = field(default_factory=list)
    received: list[Headers] = field(default_factory=list)

    def merge(self) -> None:
        on_the_wire = [hop for hop in self.hops if not hop.from_cache]
        for hop, headers in zip(on_the_wire, self.sent, strict=False):
            hop.request_headers |= headers
        for hop, headers in zip(on_the_wire, self.received, strict=False):
            hop.response_headers = (hop.response_headers or {}) | headers


class NetworkLog:
    def __init__(self, may_read: Callable[[str], bool]) -> None:
        self.requests: deque[Request] = deque(maxlen=MOST_ENTRIES)
        self.dropped = 0
        self.withheld = 0
        self._may_read = may_read
        self._exchanges: OrderedDict[str, _Exchange] = OrderedDict()

    def clear(self) -> None:
        self.requests.clear()
        self.dropped = self.withheld = 0

    def resume(self) -> None:
        """A new session hears nothing more of what was under way."""
        for request in self.requests:
            request.pending = False
        self._exchanges.clear()

    def last_hop(self, request_id: str) -> Request | None:
        return next((each for each in reversed(self.requests) if each.id == request_id), None)

    def started(self, event: Event, sources: Sequence[str] | None = None) -> None:
        """`sources` are the addresses to judge it by, in place of its own and its document's."""
        exchange, sent = self._exchange(event), event["request"]
        url = kept_url(sent["url"])
        # A data: URL belongs to the document that holds it.
        sites = (event.get("documentURL", ""), *([] if url == "data:…" else [sent["url"]]))
        previous = None
        if exchange.hops and "redirectResponse" in event:
            previous = exchange.hops[-1]
            _answer(previous, event["redirectResponse"])
            previous.from_cache |= event.get("redirectHasExtraInfo") is False
            _end(previous, event)
        request = Request(
            id=event["requestId"],
            method=sent["method"],
            url=url,
            type=event.get("type", "Other"),
            started_at=event["wallTime"],
            tick=event["timestamp"],
            request_headers=kept_headers(sent["headers"]),
        )
        exchange.hops.append(request)
        exchange.merge()
        self.add(request, sites if sources is None else sources, previous)

    def add(
        self, request: Request, sources: Sequence[str], previous: Request | None = None
    ) -> None:
        """For any protocol, whose driver goes on to fill `request` in. `previous` led to it."""
        readable = all(map(self._may_read, sources))
        if previous:
            previous.redirected_to = request.url if readable else None
            previous.redirect_withheld = not readable
        if readable:
            self.dropped += len(self.requests) == MOST_ENTRIES
            self.requests.append(request)
        else:
            self.withheld += 1

    def sent_headers(self, event: Event) -> None:
        exchange = self._exchange(event)
        exchange.sent.append(kept_headers(event["headers"]))
        exchange.merge()

    def received_headers(self, event: Event) -> None:
        exchange = self._exchange(event)
        exchange.received.append(kept_headers(event["headers"]))
        exchange.merge()

    def served_from_cache(self, event: Event) -> None:
        if request := self._current(event):
            request.from_cache = True

    def answered(self, event: Event) -> None:
        if request := self._current(event):
            request.type = event.get("type", request.type)
            _answer(request, event["response"])

    def finished(self, event: Event) -> None:
        if request := self._current(event):
            request.encoded_bytes = round(event["encodedDataLength"])
            _end(request, event)

    def failed(self, event: Event) -> None:
        if request := self._current(event):
            request.error_text = event["errorText"] or event.get("blockedReason", "failed")
            request.canceled = event.get("canceled", False)
            _end(request, event)

    def _current(self, event: Event) -> Request | None:
        exchange = self._exchanges.get(event["requestId"])
        return exchange.hops[-1] if exchange and exchange.hops else None

    def _exchange(self, event: Event) -> _Exchange:
        exchange = self._exchanges.setdefault(event["requestId"], _Exchange())
        if len(self._exchanges) > 2 * MOST_ENTRIES:
            self._exchanges.popitem(last=False)
        return exchange


def kept_url(url: str) -> str:
    return redact_url(url, include_query=True)[:_LONGEST_VALUE]


def kept_headers(headers: Mapping[str, str]) -> Headers:
    return {
        name: value[:_LONGEST_VALUE] + "…" * (len(value) > _LONGEST_VALUE)
        for name, value in without_secrets(headers).items()
    }


def _answer(request: Request, response: Event) -> None:
    request.status = response["status"]
    request.status_text = response.get("statusText") or None
    request.mime_type = response.get("mimeType") or None
    request.from_cache |= response.get("fromDiskCache", False)
    request.response_headers = kept_headers(response["headers"]) | (request.response_headers or {})


def _end(request: Request, event: Event) -> None:
    request.pending = False
    request.duration_ms = max(0, round((event["timestamp"] - request.tick) * 1000))

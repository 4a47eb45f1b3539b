"""`Logs` from the events of BiDi's log and network modules."""

import base64
from collections import OrderedDict
from collections.abc import Sequence

from arc_core.console_log import ConsoleLog, Message
from arc_core.network_log import MOST_ENTRIES, NetworkLog, Request, kept_headers, kept_url
from arc_server.browsers.driver import LARGEST_BODY
from arc_server.browsers.firefox.connection import BidiError, Json
from arc_server.browsers.firefox.tab import BidiTab

_LEVELS = {"warn": "warning", "assert": "error", "trace": "debug"} | {
    level: level for level in ("error", "info", "debug")
}
_SILENT = ("groupEnd", "clear", "profile", "profileEnd")
_TYPES = {
    **dict.fromkeys(("document", "iframe", "frame"), "Document"),
    **dict.fromkeys(("audio", "video"), "Media"),
    "style": "Stylesheet",
    "xmlhttprequest": "XHR",
    "beacon": "Ping",
    **{kind: kind.title() for kind in ("script", "image", "font", "fetch", "manifest")},
}
"""The names that the other back ends give."""


class BidiLogs:
    def __init__(self, tab: BidiTab) -> None:
        self._tab = tab
        self._hops: OrderedDict[str, tuple[Request, tuple[str, ...]]] = OrderedDict()

    def feed(self, console: ConsoleLog, network: NetworkLog, *, keeps_bodies: bool) -> None:
        def heard(event: str, params: Json) -> None:
            if event == "log.entryAdded":
                self._logged(params, console)
            elif event == "network.beforeRequestSent":
                self._started(params, network)
            elif event.startswith("network.") and params["request"]["request"] in self._hops:
                _follow(self._hops[params["request"]["request"]][0], event, params)

        self._tab.listen(heard)
        self._tab.subscribe("log", "network")
        if keeps_bodies:
            bodies = {"dataTypes": ["response"], "maxEncodedDataSize": LARGEST_BODY}
            here = {"contexts": [self._tab.id]}
            self._tab.add("network.addDataCollector", bodies | here, "network.removeDataCollector")

    async def body(self, request_id: str) -> str | None:
        try:
            wanted = {"dataType": "response", "request": request_id}
            return _text((await self._tab.ask("network.getData", wanted))["bytes"])
        except BidiError:
            return None

    def _logged(self, entry: Json, console: ConsoleLog) -> None:
        if entry.get("method") in _SILENT:
            return
        caller: Json = next(iter((entry.get("stackTrace") or {}).get("callFrames", ())), {})
        called = entry["type"] == "console"
        message = Message(
            level=_LEVELS.get(entry["method"], "log") if called else "error",
            source="console-api" if called else "exception",
            text=" ".join(map(_shown, entry["args"])) if called else f"Uncaught {entry['text']}",
            url=caller.get("url"),
            line=caller["lineNumber"] + 1 if caller else None,
            at=entry["timestamp"] / 1000,
        )
        if called and any(argument["type"] == "error" for argument in entry["args"]):
            # Only Firefox's own text holds an error's message.
            message = Message(**vars(message) | {"text": entry["text"]})
        # Firefox tells old lines again, and their frame may have shown another site since.
        script = (message.url,) if message.at < self._tab.since and message.url else ()
        console.add(message, self._tab.addresses_of(entry["source"].get("context")) + script)

    def _started(self, event: Json, network: NetworkLog) -> None:
        sent, at = event["request"], event["timestamp"] / 1000
        kind = sent.get("destination") or sent.get("initiatorType") or ""
        request = Request(
            id=sent["request"],
            method=sent["method"],
            url=kept_url(sent["url"]),
            type="Document" if event["navigation"] else _TYPES.get(kind, "Other"),
            started_at=at,
            tick=at,
            request_headers=_headers(sent["headers"]),
        )
        previous, sources = self._hops.get(request.id, (None, ()))
        if not (previous or (event["navigation"] and event["context"] == self._tab.id)):
            sources = self._tab.addresses_of(event["context"])
        # Each hop chose where the next one goes. A data: URL is part of its document.
        sources += () if sent["url"].startswith("data:") else (sent["url"],)
        network.add(request, sources, previous)
        self._hops[request.id] = (request, sources)
        if len(self._hops) > 2 * MOST_ENTRIES:
            self._hops.popitem(last=False)


def _follow(request: Request, event: str, params: Json) -> None:
    if response := params.get("response"):
        request.request_headers |= _headers(params["request"]["headers"])
        request.status, request.status_text = response["status"], response["statusText"] or None
        request.mime_type = response["mimeType"].partition(";")[0] or None
        request.from_cache = response["fromCache"]
        request.response_headers = _headers(response["headers"])
    if event == "network.responseCompleted":
        request.encoded_bytes = params["response"]["bytesReceived"]
    elif event == "network.fetchError":
        request.error_text = params["errorText"]
        request.canceled = params["errorText"] == "NS_BINDING_ABORTED"
    else:
        return
    request.pending = False
    request.duration_ms = max(0, round(params["timestamp"] - request.tick * 1000))


def _headers(listed: Sequence[Json]) -> dict[str, str]:
    return kept_headers({header["name"]: _text(header["value"]) for header in listed})


def _text(value: Json) -> str:
    text: str = value["value"]
    return base64.b64decode(text).decode(errors="replace") if value["type"] == "base64" else text


def _shown(remote: Json, *, nested: bool = False) -> str:
    """A value as a console would print it, one level deep."""
    kind, value = remote["type"], remote.get("value")
    if kind == "string":
        return f'"{value}"' if nested else str(value)
    if kind in ("number", "bigint", "boolean"):
        return str(value).lower() if kind == "boolean" else str(value)
    if nested or not isinstance(value, list):
        return str(kind)
    if kind == "object":
        return f"{{{', '.join(f'{key}: {_shown(item, nested=True)}' for key, item in value)}}}"
    return (
        f"[{', '.join(_shown(item, nested=True) for item in value)}]" if kind == "array" else kind
    )

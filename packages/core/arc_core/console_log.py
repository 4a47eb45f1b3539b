"""A tab's console, from DevTools events."""

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arc_core.redaction import redact_url, redact_urls_in

Event = Mapping[str, Any]
Sources = Sequence[str] | None
"""The addresses that a message came from. With None, it is judged by its context's origin."""

MOST_ENTRIES = 500

_LONGEST_TEXT = 2000
_LEVELS = {"assert": "error", "verbose": "debug", "trace": "debug"} | {
    level: level for level in ("error", "warning", "info", "debug")
}
_SILENT = ("endGroup", "clear", "profile", "profileEnd")
_SPECIFIER = re.compile("%[sdifoOc%]")


@dataclass(frozen=True)
class Message:
    level: str
    source: str
    text: str
    url: str | None
    line: int | None
    at: float
    """Seconds since 1970."""


class ConsoleLog:
    def __init__(self, may_read: Callable[[str], bool]) -> None:
        self.messages: deque[Message] = deque(maxlen=MOST_ENTRIES)
        self.dropped = 0
        self.withheld = 0
        self._may_read = may_read
        self._origins: dict[int, str] = {}
        self._top_origin = ""
        self._latest = self._known_until = 0.0

    def resume(self) -> None:
        """A new session is told the document's whole console again."""
        self._known_until = self._latest
        self.contexts_cleared({})

    def clear(self) -> None:
        self.messages.clear()
        self.dropped = self.withheld = 0

    def context_created(self, event: Event, top_frame: str) -> None:
        context = event["context"]
        frame = context.get("auxData", {})
        if frame.get("isDefault"):
            self._origins[context["id"]] = context["origin"]
            if frame.get("frameId") == top_frame:
                self._top_origin = context["origin"]

    def context_destroyed(self, event: Event) -> None:
        self._origins.pop(event["executionContextId"], None)

    def contexts_cleared(self, event: Event) -> None:
        self._origins.clear()

    def called(self, event: Event, sources: Sources = None) -> None:
        if event["type"] not in _SILENT:
            caller: Event = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
            level = _LEVELS.get(event["type"], "log")
            self._add(level, "console-api", _formatted(event["args"]), {**event, **caller}, sources)

    def threw(self, event: Event, sources: Sources = None) -> None:
        details = event["exceptionDetails"]
        thrown = f" {_shown(details['exception'])}" if "exception" in details else ""
        self._add("error", "exception", details["text"] + thrown, {**event, **details}, sources)

    def logged(self, event: Event, sources: Sources = None) -> None:
        entry = event["entry"]
        self._add(
            _LEVELS.get(entry["level"], "log"), entry["source"], entry["text"], entry, sources
        )

    def add(self, message: Message, sources: Sequence[str]) -> None:
        """For any protocol. `sources` are the addresses that the message came from."""
        if message.at <= self._known_until:
            return
        self._latest = max(message.at, self._latest)
        if not all(map(self._may_read, sources)):
            self.withheld += 1
            return
        shown = redact_urls_in(message.text[: 4 * _LONGEST_TEXT])
        if len(shown) > _LONGEST_TEXT or len(message.text) > 4 * _LONGEST_TEXT:
            shown = shown[:_LONGEST_TEXT] + "…"
        url = redact_url(message.url or "")[:_LONGEST_TEXT] or None
        self.dropped += len(self.messages) == MOST_ENTRIES
        self.messages.append(
            replace(message, text=shown, url=url, line=message.line if url else None)
        )

    def _add(self, level: str, source: str, text: str, where: Event, sources: Sources) -> None:
        if sources is None:
            sources = [self._origins.get(where.get("executionContextId", 0), self._top_origin)]
        line = where["lineNumber"] + 1 if "lineNumber" in where else None
        self.add(
            Message(level, source, text, where.get("url"), line, where["timestamp"] / 1000), sources
        )


def _formatted(arguments: Sequence[Event]) -> str:
    rest = deque(map(_shown, arguments))

    def substitute(specifier: re.Match[str]) -> str:
        if specifier[0] == "%%":
            return "%"
        if not rest:
            return specifier[0]
        value = rest.popleft()
        return "" if specifier[0] == "%c" else value

    if len(arguments) > 1 and arguments[0]["type"] == "string":
        first = _SPECIFIER.sub(substitute, rest.popleft())
        rest.appendleft(first)
    return " ".join(rest)


def _shown(remote: Event) -> str:
    """A value as the browser's console would print it, one level deep."""
    if remote["type"] == "string":
        return str(remote["value"])
    preview, kind = remote.get("preview"), remote.get("subtype")
    if preview and kind in (None, "array"):
        items = [
            ("" if kind else f"{item['name']}: ")
            + (f'"{item["value"]}"' if item["type"] == "string" else item.get("value") or "…")
            for item in preview["properties"]
        ]
        listed = ", ".join(items + ["…"] * preview["overflow"])
        return f"[{listed}]" if kind else f"{{{listed}}}"
    if remote["type"] == "boolean":
        return str(remote["value"]).lower()
    return str(remote.get("description") or kind or remote["type"])

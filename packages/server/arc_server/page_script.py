"""Turns a `PageCall` into the script that a browser evaluates, and reads what comes back."""

import hashlib
import json
import secrets
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from arc_core import wire
from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browser import Fault, PageCall, PageReply

PING = PageCall("ping")
"""Does nothing. Like every call, it brings back the title, the URL and the document."""

NOT_INSTALLED = "not installed"
"""What the script gives, having run nothing, in a document that lacks page_js."""


class GarbledReply(ToolError):
    code = "garbled_reply"
    remedy = "If a script has changed JSON or a built-in prototype, reload_tab undoes that."

    def __init__(self) -> None:
        super().__init__("The page's answer could not be read. An action may have run.")


class PageFault(ToolError):
    """A `Fault` of page_js. Its code and remedy are defined where it is thrown."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message, **fault.details)
        self.code = fault.code


@dataclass(frozen=True)
class Library:
    key: str
    """The name of the symbol under which a document holds this version of page_js."""
    entry: str
    modules: str
    """The bundle: a function that installs page_js."""


@cache
def library() -> Library:
    root = files("arc_page_js")
    modules = (root / "bundle.js").read_text(encoding="ascii").partition("\n")[2].rstrip()
    version = hashlib.sha256(modules.encode()).hexdigest()[:12]
    entry = (root / "entry.js").read_text(encoding="utf-8").rstrip().removesuffix(";")
    return Library(f"arc-control/{version}", entry, modules)


def new_call_id() -> str:
    return secrets.token_hex(8)


def request_json(call: PageCall, call_id: str, document: str | None = None) -> str:
    """The call as page_js's `call` takes it. With `document`, no other document will run it."""
    request = {"id": call_id, "op": call.op, "args": call.args, "acts": call.acts}
    bounds = {"origin": call.origin, "document": document}
    guards = {"originRule": call.origin_rule, "protectSecrets": call.protect_secrets}
    return json.dumps(request | bounds | guards, separators=(",", ":"))


def expression(call: PageCall, call_id: str, *, install: bool, document: str | None = None) -> str:
    """An expression whose value is the envelope as JSON text, or `NOT_INSTALLED`.

    A browser takes nothing but source, so the request goes as one ASCII string literal.
    """
    page_js = library()
    arguments = (
        json.dumps(page_js.key),
        json.dumps(request_json(call, call_id, document)),
        page_js.modules if install else "null",
        call.script or "null",
    )
    return f"{page_js.entry}({','.join(arguments)})"


def read_envelope(result: str | list[str], tab_id: str, location: str) -> PageReply:
    """An operation that runs in steps gives its envelope in an array."""
    try:
        envelope = wire.decode(result if isinstance(result, str) else result[0])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise GarbledReply from None
    match envelope:
        case {
            "title": str(title),
            "url": str(url),
            "document": str(document),
            "ready": str(ready),
            "leaving": bool(leaving),
        }:
            return PageReply(
                tab=Tab(tab_id, title, url, location),
                document=document,
                ready=ready,
                leaving=leaving,
                value=envelope.get("value"),
                fault=_fault(envelope.get("fault")),
            )
    raise GarbledReply


def _fault(sent: object) -> Fault | None:
    match sent:
        case None:
            return None
        case {"code": str(code), "message": str(message), "details": dict(details)}:
            return Fault(code, message, details)
    raise GarbledReply

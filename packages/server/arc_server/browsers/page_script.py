"""A call of page_js: the script that a browser evaluates for it, and the reply that comes back."""

import hashlib
import json
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from arc_core import wire
from arc_core.errors import ToolError
from arc_core.secret_parameters import SecretParameter
from arc_core.tabs import Tab


@dataclass(frozen=True)
class PageCall:
    """A named operation of page_js, with JSON arguments."""

    op: str
    args: Mapping[str, object] = field(default_factory=dict)
    acts: bool = False
    """Whether it changes anything. If so, it is never sent a second time."""
    origin: str | None = None
    """The address that the guardrails approved, or `*`. On another origin the page runs nothing."""
    origin_rule: str | None = None
    """The variable that limits origins. With one, frames of other origins are not entered."""
    protect_secrets: bool = False
    script: str | None = None
    """A function expression that has passed the syntax check: `execute_javascript` only."""
    patience: float = 3.0
    """Seconds to wait for a loading tab before raising `TabLoading`."""
    timeout: float = 45.0
    """Seconds that the work itself may take."""


@dataclass(frozen=True)
class Fault:
    """Something that an operation threw in the page."""

    code: str
    message: str
    details: Mapping[str, Any]


@dataclass(frozen=True)
class AskedDownload:
    """A file that a link has asked to save."""

    name: str
    url: str
    at: float
    seconds_ago: float


@dataclass(frozen=True)
class PageReply:
    tab: Tab
    document: str
    """Differs from one document of a tab to the next."""
    ready: str
    leaving: bool
    """Whether the page has just begun a navigation to another document."""
    value: Any
    fault: Fault | None
    ref_changes: Sequence[Mapping[str, object]] = ()
    secret_parameters: tuple[SecretParameter, ...] = ()
    """Those that the page's forms could put in an address."""
    pdf: bool = False
    """Whether the document is the browser's viewer for a PDF."""
    downloads: tuple[AskedDownload, ...] = ()
    http_status: int | None = None
    """The document's, from 400 up."""
    awaits_frame: bool = False
    """Whether the page is hidden, and has asked for an animation frame."""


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


@dataclass(frozen=True)
class StartScript:
    """A file of `arc_page_js` that runs at the start of each document in the agent's tabs."""

    name: str
    main_world: bool = False
    """Whether it runs among the page's own scripts, and not in our isolated world."""

    @cached_property
    def source(self) -> str:
        return (files("arc_page_js") / self.name).read_text(encoding="ascii")


START_SCRIPTS = (StartScript("password_watch.js"), StartScript("tracker.js", main_world=True))
POPUPS_AS_TABS = StartScript("popups_as_tabs.js", main_world=True)
"""Only where agents have a hidden window."""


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
                ref_changes=envelope.get("refChanges", ()),
                secret_parameters=_secret_parameters(envelope.get("secretParameters")),
                pdf=envelope.get("pdf") is True,
                downloads=tuple(
                    AskedDownload(each["name"], each["url"], each["at"], each["agoMs"] / 1000)
                    for each in envelope.get("downloads", ())
                ),
                http_status=status
                if isinstance(status := envelope.get("httpStatus"), int)
                else None,
                awaits_frame=envelope.get("awaitsFrame") is True,
            )
    raise GarbledReply


def _secret_parameters(sent: object) -> tuple[SecretParameter, ...]:
    found = []
    for each in sent if isinstance(sent, list) else ():
        match each:
            case [str(address), str(name)]:
                found.append(SecretParameter(address, name))
    return tuple(found)


def _fault(sent: object) -> Fault | None:
    match sent:
        case None:
            return None
        case {"code": str(code), "message": str(message), "details": dict(details)}:
            return Fault(code, message, details)
    raise GarbledReply


Send = Callable[[PageCall], Awaitable[PageReply]]
"""Runs a call in one tab, under the guardrails."""


Runner = Callable[[str, PageCall], Awaitable[PageReply]]
"""The same for any tab, by its id, as `Browser.run` does."""

"""The fields that a transcript keeps. Whatever is not listed here never reaches a file.

A shape is a dict of the fields to keep, a list that holds the shape of each item, or a leaf.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from types import MappingProxyType


class Leaf(Enum):
    KEEP = auto()
    OWN_URL = auto()
    """Kept only if it is on the recording's site."""
    IMAGE = auto()


@dataclass(frozen=True)
class Id:
    """Replaced by a name such as TAB-1, or by 1, 2, 3 if it is a number."""

    kind: str


@dataclass(frozen=True)
class Always:
    value: object


KINDS = (
    *("TAB", "WINDOW", "SPACE", "PROCESS", "DOCUMENT", "TARGET", "SESSION"),
    *("CONTEXT", "OBJECT", "NODE", "SEARCH", "REQUEST"),
)
TAB, WINDOW, SPACE, PROCESS, DOCUMENT, TARGET, SESSION, CONTEXT, OBJECT, NODE, SEARCH, REQUEST = (
    map(Id, KINDS)
)
KEEP, OWN_URL, IMAGE = Leaf
SCRUBBED = "(scrubbed)"
SCRUBBED_URL = "https://scrubbed.invalid/"

_SECONDS = Always(946_684_800)
_MILLISECONDS = Always(946_684_800_000)
_NO_HEADERS = Always({})


def _kept(*names: str) -> dict[str, object]:
    return dict.fromkeys(names, KEEP)


IDS = MappingProxyType(
    {
        "tabId": TAB,
        "windowId": WINDOW,
        "window": WINDOW,
        "spaceId": SPACE,
        "pid": PROCESS,
        "targetId": TARGET,
        "frameId": TARGET,
        "sessionId": SESSION,
        "objectId": OBJECT,
        "contextId": CONTEXT,
        "executionContextId": CONTEXT,
        "requestId": REQUEST,
        "nodeId": NODE,
        "backendNodeId": NODE,
        "searchId": SEARCH,
    }
)
"""The arguments that hold ids."""

_VIEW = {"activeTabId": TAB, "activeSpaceId": SPACE}
_SPACE = {"id": SPACE, "title": Always(SCRUBBED), "tabIds": [TAB]}
_COLUMNS = {"ids": [TAB], **_kept("titles", "urls", "locations")}

APPLE_EVENTS = MappingProxyType(
    {
        **_kept("launch", "activate", "makeWindow", "focusSpace", "navigate", "reload", "stop"),
        **_kept("select", "close", "loading", "screens", "bringToFront", "focusWindow"),
        **_kept("moveWindow", "minimizeWindow"),
        "about": {"windows": Always(1), **_kept("version", "frontmost", "name")},
        "windowIds": [WINDOW],
        "windows": [{"id": WINDOW, **_VIEW}],
        "listing": [{"id": WINDOW, **_VIEW, "tabs": _COLUMNS, "spaces": [_SPACE]}],
        "windowState": _kept("visible", "holdsTabs"),
        "activeTabId": TAB,
        "view": _VIEW,
        "spaces": [_SPACE],
        "pushTab": {"before": [TAB], "pushedId": TAB},
        "tabIds": [TAB],
        "tabsBesides": {"urls": KEEP, **_VIEW},
        "tab": {"url": OWN_URL, **_kept("title", "location")},
        "addressOnceLoaded": {"url": OWN_URL, "location": KEEP},
        "idleSeconds": Always(3600),
        "frontApp": PROCESS,
        "topWindowOwner": PROCESS,
        "desktopWindows": [{"identifier": WINDOW, **_kept("frame", "minimized")}],
        "focusedWindow": WINDOW,
    }
)
"""Other people's tabs have been taken out by then: see `Outsiders`."""

EVENT_ERROR = MappingProxyType({"text": Always(SCRUBBED), **_kept("number", "reason")})
COMMAND_ERROR = MappingProxyType(_kept("code", "message"))
ENVELOPE = MappingProxyType(
    {**_kept("value", "fault", "url", "title", "ready"), "document": DOCUMENT, "leaving": KEEP}
)
TIME_IN_PAGE = re.compile(r"t|ms|at|now|\w+Ms")
"""The keys under which a page's value holds a time, which becomes 0."""
FIXED_IN_PAGE = MappingProxyType({"quietFor": 60_000, "reading": "READING"})
"""Others whose value varies: a span for which the server waits, and a random name."""

_NODE = {"nodeId": NODE, **_kept("nodeName", "attributes")}
_TARGET = {"targetId": TARGET, "url": OWN_URL, **_kept("type", "subtype")}
_FRAME = {"id": TARGET, "parentId": TARGET, "url": OWN_URL}

COMMANDS = MappingProxyType(
    {
        "Browser.getVersion": _kept("product", "protocolVersion"),
        "DOM.getDocument": {"root": {**_NODE, "children": [_NODE]}},
        "DOM.getSearchResults": {"nodeIds": [NODE]},
        "DOM.performSearch": {"searchId": SEARCH, "resultCount": KEEP},
        "Network.getResponseBody": _kept("body", "base64Encoded"),
        "Page.addScriptToEvaluateOnNewDocument": {"identifier": Always("1")},
        "Page.captureScreenshot": {"data": IMAGE},
        "Page.createIsolatedWorld": {"executionContextId": CONTEXT},
        "Page.getFrameTree": {"frameTree": {"frame": _FRAME}},
        "Page.getLayoutMetrics": _kept("cssVisualViewport", "cssContentSize"),
        "Page.printToPDF": {"data": Always("JVBERi0=")},
        "Runtime.evaluate": {"result": {"objectId": OBJECT}},
        "Target.attachToTarget": {"sessionId": SESSION},
        "Target.getTargets": {"targetInfos": [_TARGET]},
    }
)
"""A command whose result is empty needs no entry."""

_PLACE = {"url": OWN_URL, "lineNumber": KEEP}
_VALUE = _kept("type", "subtype", "value", "description")
_OF_REQUEST = {"requestId": REQUEST, "timestamp": _SECONDS, "type": KEEP}
_OF_FRAME = {"frameId": TARGET}

EVENTS = MappingProxyType(
    {
        "Input.dragIntercepted": _kept("data"),
        "Network.loadingFailed": {**_OF_REQUEST, **_kept("errorText", "canceled")},
        "Network.loadingFinished": {**_OF_REQUEST, "encodedDataLength": Always(0)},
        "Network.requestWillBeSent": {
            **_OF_REQUEST,
            "wallTime": _SECONDS,
            "documentURL": OWN_URL,
            "request": {"url": OWN_URL, "method": KEEP, "headers": _NO_HEADERS},
        },
        "Network.responseReceived": {
            **_OF_REQUEST,
            "response": {"headers": _NO_HEADERS, **_kept("status", "statusText", "mimeType")},
        },
        "Page.domContentEventFired": {},
        "Page.frameNavigated": {"frame": _FRAME, "type": KEEP},
        "Page.frameStartedLoading": _OF_FRAME,
        "Page.frameStartedNavigating": {**_OF_FRAME, "navigationType": KEEP},
        "Page.frameStoppedLoading": _OF_FRAME,
        "Page.javascriptDialogClosed": {},
        "Page.javascriptDialogOpening": {
            "url": OWN_URL,
            **_kept("type", "message", "defaultPrompt", "hasBrowserHandler"),
        },
        "Runtime.consoleAPICalled": {
            "type": KEEP,
            "args": [_VALUE],
            "executionContextId": CONTEXT,
            "timestamp": _MILLISECONDS,
            "stackTrace": {"callFrames": [_PLACE]},
        },
        "Runtime.executionContextCreated": {
            "context": {
                "id": CONTEXT,
                "origin": OWN_URL,
                "auxData": {"isDefault": KEEP, **_OF_FRAME},
            }
        },
    }
)

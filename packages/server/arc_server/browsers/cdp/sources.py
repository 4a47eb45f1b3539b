"""Which sites an event of a tab came from, for the guardrails to judge it by.

A frame of a sibling subdomain or port shares its parent's process, and so its session. The
extension applies the same rule to its own list of sites, in frames.js and events.js.
"""

import asyncio
import re
import time
from collections import OrderedDict
from dataclasses import dataclass

from arc_core.addresses import origin_of
from arc_server.browsers.cdp.session import Json, Session

Addresses = tuple[str, ...]

UNKNOWN: Addresses = ("unknown",)
"""No URL, so every origin rule refuses it."""

_BLANK = re.compile(r"(about:(blank|srcdoc)([?#].*)?)?")
_MOST_REQUESTS = 2000


@dataclass
class _Frame:
    parent: str | None
    addresses: Addresses | None
    """None while it runs in another process."""


class Sources:
    """A frame speaks for its own site and for that of each frame around it. A blank one speaks
    for its origin and for what it showed before. What names no frame may be from any of them.

    Make it before anything else listens to the session.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._since = time.time()
        self._tree: asyncio.Future[Json] | None = None
        self._known: dict[str, _Frame] = {}
        self._met: set[str] = set()
        self._contexts: dict[int, str] = {}
        self._requests: OrderedDict[str, Addresses] = OrderedDict()
        session.on("Page.frameAttached", self._attached)
        session.on("Page.frameNavigated", self._navigated)
        session.on("Page.frameDetached", self._detached)
        session.on("Runtime.executionContextCreated", self._context_created)
        session.on("Runtime.executionContextDestroyed", self._context_destroyed)
        session.on("Runtime.executionContextsCleared", lambda _: self._contexts.clear())
        session.on("Network.requestWillBeSent", self._requested)

    def read_frames(self) -> asyncio.Future[Json]:
        """Ask for those that are there already."""
        self._tree = self._session.begin("Page.getFrameTree")
        return self._tree

    def of_dialog(self, event: Json) -> Addresses:
        return self._of_frame(event.get("frameId"), event["url"])

    def of_request(self, event: Json) -> Addresses:
        """Its frame's, and those of every hop so far: each chose where the next one goes."""
        return self._requests.get(event["requestId"], UNKNOWN)

    def of_message(self, event: Json) -> Addresses:
        """For a console call, an uncaught error or a line of the browser's own."""
        said = event | event.get("exceptionDetails", {}) | event.get("entry", {})
        if frame_id := self._contexts.get(said.get("executionContextId", 0)):
            return self._of_frame(frame_id)
        named = _unless_blank(said.get("url", ""))
        # A worker has the id of the request for its script.
        request_id = said.get("networkRequestId") or said.get("workerId", "")
        if request_id in self._requests:
            return self._requests[request_id] + named
        # The browser tells old lines again, even those of a frame that went before we could see it.
        return UNKNOWN if said["timestamp"] / 1000 < self._since else self._of_any() + named

    @property
    def _frames(self) -> dict[str, _Frame]:
        # Not in a callback of the answer, which would run after the events that follow it.
        if (tree := self._tree) and tree.done():
            self._tree = None
            if not tree.cancelled() and not tree.exception():
                self._place_all(tree.result()["frameTree"])
        return self._known

    def _of_frame(self, frame_id: str | None, url: str = "") -> Addresses:
        """`url` is what the event gives for the frame's document."""
        said, frame = _unless_blank(url), self._frames.get(frame_id or "")
        if frame is None:
            return said or UNKNOWN
        own = (said or UNKNOWN) if frame.addresses is None else said + frame.addresses
        return own + (self._of_frame(frame.parent) if frame.parent else ())

    def _of_any(self) -> Addresses:
        return tuple(self._met) if self._frames else UNKNOWN

    def _meet(self, addresses: Addresses) -> None:
        self._met.update(origin_of(address) or address for address in addresses)

    def _place(self, frame: Json) -> None:
        before = self._frames.get(frame["id"])
        addresses = _unless_blank(frame.get("unreachableUrl") or frame["url"])
        addresses = addresses or (before and before.addresses) or ()
        self._frames[frame["id"]] = _Frame(frame.get("parentId"), addresses)
        self._meet(addresses)

    def _place_all(self, tree: Json) -> None:
        self._place(tree["frame"])
        for child in tree.get("childFrames", ()):
            self._place_all(child)

    def _attached(self, event: Json) -> None:
        self._place({"id": event["frameId"], "parentId": event["parentFrameId"], "url": ""})

    def _navigated(self, event: Json) -> None:
        frame = event["frame"]
        if "parentId" not in frame:
            # A page from the cache, or one that was prerendered, does not announce its frames.
            if event.get("type") == "BackForwardCacheRestore" or frame["id"] not in self._frames:
                self._since = time.time()
                self.read_frames()
            self._frames.clear()
            self._met.clear()
        self._place(frame)

    def _detached(self, event: Json) -> None:
        frame = self._frames.pop(event["frameId"], None)
        if frame and event.get("reason") == "swap":
            self._frames[event["frameId"]] = _Frame(frame.parent, None)

    def _context_created(self, event: Json) -> None:
        context = event["context"]
        place, origin = context.get("auxData", {}), context["origin"]
        self._contexts[context["id"]] = frame_id = place.get("frameId", "")
        frame = self._frames.get(frame_id)
        if frame and frame.addresses is not None and place["isDefault"] and origin[:4] == "http":
            frame.addresses = tuple({*frame.addresses, origin})
            self._meet((origin,))

    def _context_destroyed(self, event: Json) -> None:
        self._contexts.pop(event["executionContextId"], None)

    def _requested(self, event: Json) -> None:
        request_id, url = event["requestId"], event["request"]["url"]
        if request_id in self._requests:
            source = self._requests[request_id]
        elif frame_id := event.get("frameId"):
            source = self._of_frame(frame_id, event.get("documentURL", ""))
        else:
            source = self._of_any()
        # A data: URL is part of the document that holds it.
        self._requests[request_id] = source + (() if url.startswith("data:") else (url,))
        if len(self._requests) > _MOST_REQUESTS:
            self._requests.popitem(last=False)
        if "redirectResponse" in event:
            # The browser's own lines quote such an address, and name no request.
            self._meet((url,))


def _unless_blank(url: str) -> Addresses:
    return () if _BLANK.fullmatch(url) else (url,)

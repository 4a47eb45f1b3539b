"""What a tab begins to load, and the windows that it asks for, from the browser's events."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from arc_core.redaction import redact_url
from arc_server.browsers.cdp.session import Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import Load, LoadKind, Popup, TabActivity

_KINDS: dict[str, LoadKind] = {
    "Fetch": "data",
    "XHR": "data",
    "Script": "code",
    "Stylesheet": "code",
}
_BODY_SECONDS = 0.3
_MOST_HABITS = 500


class ActivityFeed:
    """Requests are heard of only while the session's Network domain is on."""

    def __init__(self, session: TabSession) -> None:
        self._session = session
        self._open: list[TabActivity] = []
        self._habits: Counter[str] = Counter()
        """How often the page has asked for each address while no action was being watched."""
        session.on("Network.requestWillBeSent", self._requested)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.loadingFinished", lambda event: self._end(event["requestId"]))
        session.on("Network.loadingFailed", lambda event: self._end(event["requestId"]))
        session.on("Page.frameStartedNavigating", self._frame_started)
        session.on("Page.frameStoppedLoading", lambda event: self._end(event["frameId"]))
        # A frame that moves to another process is detached from this one.
        session.on("Page.frameDetached", lambda event: self._end(event["frameId"]))
        session.on("Page.frameNavigated", self._committed)
        session.on("Page.windowOpen", self._window_asked_for)

    @contextmanager
    def watching(self) -> Iterator[TabActivity]:
        self._open.append(activity := TabActivity())
        try:
            yield activity
        finally:
            self._open.remove(activity)

    def _requested(self, event: Json) -> None:
        # The end of a worker's script is told to the worker's own session.
        if not (event.get("loaderId") and (kind := _KINDS.get(event.get("type", "")))):
            return
        request = event["request"]
        url = redact_url(request["url"])
        if not self._open:
            if len(self._habits) > _MOST_HABITS:
                self._habits.clear()
            self._habits[url] += 1
        elif self._habits[url] < 2:
            self._begin(event["requestId"], Load(kind, request["method"], url))

    def _answered(self, event: Json) -> None:
        if _KINDS.get(event["type"]) == "data" and self._open:
            # A stream has no end, and neither has a body that the page does not read.
            asyncio.get_running_loop().call_later(_BODY_SECONDS, self._end, event["requestId"])

    def _frame_started(self, event: Json) -> None:
        if event["frameId"] != self._session.main_frame and event["url"].startswith("http"):
            self._begin(event["frameId"], Load("frame", "GET", redact_url(event["url"])))

    def _committed(self, event: Json) -> None:
        if "parentId" not in event["frame"]:
            self._habits.clear()
            for activity in self._open:
                activity.loads.clear()

    def _window_asked_for(self, event: Json) -> None:
        for activity in self._open:
            activity.popups.append(Popup(event["url"], by_user=event["userGesture"]))

    def _begin(self, key: str, load: Load) -> None:
        for activity in self._open:
            activity.loads[key] = load

    def _end(self, key: str) -> None:
        for activity in self._open:
            activity.loads.pop(key, None)

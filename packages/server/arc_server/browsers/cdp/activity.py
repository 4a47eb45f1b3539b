"""`ActivityFeed` from DevTools' events. Requests are heard of only while Network is on."""

from arc_server.browsers.activity import ActivityFeed
from arc_server.browsers.cdp.session import Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import LoadKind

_KINDS: dict[str, LoadKind] = {
    "Fetch": "data",
    "XHR": "data",
    "Script": "code",
    "Stylesheet": "code",
}


def activity_of(session: TabSession) -> ActivityFeed:
    feed = ActivityFeed()

    def requested(event: Json) -> None:
        # The end of a worker's script is told to the worker's own session.
        if event.get("loaderId") and (kind := _KINDS.get(event.get("type", ""))):
            feed.began(
                event["requestId"], kind, event["request"]["method"], event["request"]["url"]
            )

    def frame_started(event: Json) -> None:
        if event["frameId"] != session.main_frame and event["url"].startswith("http"):
            feed.began(event["frameId"], "frame", "GET", event["url"])

    def committed(event: Json) -> None:
        if "parentId" not in event["frame"]:
            feed.document_changed()

    session.on("Network.requestWillBeSent", requested)
    session.on("Network.responseReceived", lambda event: feed.answered(event["requestId"]))
    session.on("Network.loadingFinished", lambda event: feed.ended(event["requestId"]))
    session.on("Network.loadingFailed", lambda event: feed.ended(event["requestId"]))
    session.on("Page.frameStartedNavigating", frame_started)
    session.on("Page.frameStoppedLoading", lambda event: feed.ended(event["frameId"]))
    # A frame that moves to another process is detached from this one.
    session.on("Page.frameDetached", lambda event: feed.ended(event["frameId"]))
    session.on("Page.frameNavigated", committed)
    session.on(
        "Page.windowOpen",
        lambda event: feed.window_asked_for(event["url"], by_user=event["userGesture"]),
    )
    return feed

"""`ActivityFeed` from BiDi's events, which only the agent's own tabs are subscribed to."""

from arc_server.browsers.activity import ActivityFeed
from arc_server.browsers.driver import LoadKind
from arc_server.browsers.firefox.connection import Json
from arc_server.browsers.firefox.scripts import plain
from arc_server.browsers.firefox.tab import BidiTab

POPUPS = {"type": "channel", "value": {"channel": "popups"}}
"""The argument by which `in_page/popups.js` tells of each window that a page asks for."""

_KINDS: dict[str, LoadKind] = {
    **dict.fromkeys(("fetch", "xmlhttprequest"), "data"),
    **dict.fromkeys(("script", "style"), "code"),
    **dict.fromkeys(("iframe", "frame"), "frame"),
}


def activity_of(tab: BidiTab) -> ActivityFeed:
    feed = ActivityFeed()

    def heard(event: str, params: Json) -> None:
        request = params.get("request")
        match event:
            case "network.beforeRequestSent" if request:
                if kind := _KINDS.get(request["destination"] or request["initiatorType"]):
                    feed.began(request["request"], kind, request["method"], request["url"])
            case "network.responseStarted" if request:
                feed.answered(request["request"])
            case "network.responseCompleted" | "network.fetchError" if request:
                feed.ended(request["request"])
            case "browsingContext.navigationCommitted" if params["context"] == tab.id:
                feed.document_changed()
            case "script.message":
                url, by_user = plain(params["data"])
                feed.window_asked_for(url, by_user=by_user)

    tab.listen(heard)
    return feed

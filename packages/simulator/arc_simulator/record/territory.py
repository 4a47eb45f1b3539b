"""What a recording may touch: the tabs that it opened, on the site that it serves."""

import re

from arc_simulator.host import Refused
from arc_simulator.transcript.file import Json
from arc_simulator.transcript.requests import Request

_LOOPBACK = re.compile(r"http://127\.0\.0\.1:\d+/")
_OF_A_SITE = ("http:", "https:", "file:")
# Sent to the browser and not to a session, these reach every tab.
_SWEEPING = ("quit", "Browser.close", "Target.setAutoAttach")
SENT_ELSEWHERE = "A tab of the recording was sent to another site. Leave its tabs be."


class Territory:
    def __init__(self) -> None:
        self.tabs: list[str] = []
        """In the order of their opening."""
        self.window: str | None = None
        self._site: str | None = None
        self._targets: set[str] = set()

    def holds(self, url: str | None) -> bool:
        return bool(url and self._site and url.startswith(self._site))

    def is_elsewhere(self, url: str | None) -> bool:
        """A tab that is still blank is nowhere yet."""
        return bool(url and url.startswith(_OF_A_SITE) and not self.holds(url))

    def admit(self, request: Request) -> None:
        """Raises `Refused` before a request that would reach beyond it is passed on."""
        shown, args = request.shown, request.shown.get("args", {})
        operation = shown.get("event") or shown.get("devtools") or shown["page"]
        if operation == "pushTab":
            self.window = args["windowId"]
            if self._site is None and (site := _LOOPBACK.match(args["url"])):
                self._site = site[0]
        if "page" in shown:
            foreign = "tabId" in shown and shown["tabId"] not in self.tabs
        else:
            foreign = request.acts and (
                (operation in _SWEEPING and "sessionId" not in shown)
                or ("tabId" in args and args["tabId"] not in self.tabs)
                or ("url" in args and not self.holds(args["url"]))
                or ("targetId" in args and args["targetId"] not in self._targets)
            )
        if foreign:
            raise Refused(f"{operation} would touch a tab or a page that is not the recording's.")

    def learn(self, request: Json, answer: object) -> None:
        opened: list[str] = []
        match request, answer:
            case {"event": "pushTab"}, {"pushedId": str(tab), "before": old} if tab not in old:
                opened = [tab]
            case {"event": "tabsBesides"}, {"urls": dict(urls), "activeTabId": shown}:
                # A new tab may have no address yet, but the window that shows it is ours.
                opened = [
                    tab
                    for tab, url in urls.items()
                    if self.holds(url) or (tab == shown and not self.is_elsewhere(url))
                ]
            case {"devtools": "Target.getTargets"}, {"targetInfos": list(targets)}:
                self._targets |= {one["targetId"] for one in targets if self.holds(one["url"])}
        self.tabs += [tab for tab in opened if tab not in self.tabs]

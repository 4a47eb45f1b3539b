"""Takes the user's own windows, tabs and pages out of a recording.

One window of theirs stays, with its active tab as a blank: the server's work is to leave it be.
"""

from collections.abc import Iterable
from typing import Any

from arc_simulator.record.fields import SCRUBBED, SCRUBBED_URL
from arc_simulator.record.territory import Territory
from arc_simulator.transcript.file import Exchange, Json


class Outsiders:
    def __init__(self, territory: Territory, exchanges: Iterable[Exchange]) -> None:
        self._territory = territory
        self._windows: set[str] = set()
        listings = []
        for exchange in exchanges:
            args, answer = exchange.request.get("args", {}), exchange.outcome.get("answer")
            match exchange.request.get("event"):
                case "windows" | "listing" if answer:
                    listings.append(answer)
                case "focusedWindow" if answer:
                    self._windows.add(answer)
                case str():
                    self._windows |= {args[name] for name in ("windowId", "window") if name in args}
        self._windows |= {listing[0]["id"] for listing in listings[:1]}
        shown = (w["activeTabId"] for listing in listings for w in listing if self._stays(w["id"]))
        # The browser lists tabs in no fixed order, so this one stands in for it.
        self._tabs = list(dict.fromkeys([*territory.tabs, *filter(None, shown)]))

    def left_out_of(self, operation: str, answer: Any) -> Any:
        match operation:
            case "windowIds":
                return list(filter(self._stays, answer))
            case "desktopWindows":
                return [window for window in answer if self._stays(window["identifier"])]
            case "windows" | "listing":
                return [self._window(window) for window in answer if self._stays(window["id"])]
            case "pushTab":
                return answer | {"before": self._among(answer["before"])}
            case "tabIds":
                return self._among(answer)
            case "tabsBesides":
                urls = {
                    tab: answer["urls"][tab]
                    for tab in self._territory.tabs
                    if tab in answer["urls"]
                }
                return answer | {"urls": {tab: self._own_url(url) for tab, url in urls.items()}}
            case "tab" if not self._territory.holds(answer["url"]):
                return answer | {"title": SCRUBBED}
            case "Target.getTargets":
                ours = [one for one in answer["targetInfos"] if self._territory.holds(one["url"])]
                return {"targetInfos": sorted(ours, key=lambda one: one["url"])}
        return answer

    def is_about_theirs(self, event: Json) -> bool:
        """Every extension of the user's has a world of its own in our pages."""
        match event["params"]:
            case {"context": context}:
                return not context.get("auxData", {}).get("isDefault")
            case {"request": {"url": url}} | {"stackTrace": {"callFrames": [{"url": url}, *_]}}:
                return not self._territory.holds(url)
        return bool(event["method"] == "Runtime.consoleAPICalled")

    def _stays(self, window: str) -> bool:
        """A window is named by its id, or by an identifier that ends in it."""
        return any(window.endswith(kept) or kept.endswith(window) for kept in self._windows)

    def _own_url(self, url: str | None) -> str | None:
        return url if self._territory.holds(url) else SCRUBBED_URL

    def _among(self, ids: list[str]) -> list[str]:
        return [tab for tab in self._tabs if tab in ids]

    def _window(self, window: Json) -> Json:
        if "tabs" not in window:
            return window
        listed = window["tabs"]
        rows = [listed["ids"].index(tab) for tab in self._among(listed["ids"])]
        tabs = {name: [column[row] for row in rows] for name, column in listed.items()}
        for row, url in enumerate(tabs["urls"]):
            if not self._territory.holds(url):
                tabs["titles"][row], tabs["urls"][row] = SCRUBBED, SCRUBBED_URL
        spaces = [space | {"tabIds": self._among(space["tabIds"])} for space in window["spaces"]]
        return window | {"tabs": tabs, "spaces": spaces}

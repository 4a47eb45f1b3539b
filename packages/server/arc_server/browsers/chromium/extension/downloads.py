"""Downloads as the extension tells of them: only those that began in a tab that we hold."""

from pathlib import Path

from arc_server.browsers.cdp.session import CLOSED, Json, Session
from arc_server.browsers.downloads import Download, DownloadFeed


class ExtensionDownloads(DownloadFeed):
    def __init__(self) -> None:
        super().__init__()
        self._extension: Session | None = None
        self._known: dict[int, Download] = {}

    def connected(self, extension: Session) -> None:
        if extension is not self._extension:
            self._extension = extension
            extension.on("Downloads.changed", self._changed)
            extension.on(CLOSED, self._lost)

    def _changed(self, event: Json) -> None:
        if (download := self._known.get(event["id"])) is None:
            download = self._known[event["id"]] = Download(
                event["url"], event["name"], event["tabId"], withheld=event["withheld"]
            )
            self.began(download)
        download.state, download.size = event["state"], event.get("bytes")
        download.name, download.note = event["name"], event.get("note")
        if event.get("path"):
            download.complete(Path(event["path"]))
        if event["over"]:
            del self._known[event["id"]]

    def _lost(self, _: Json) -> None:
        for download in self._known.values():
            download.state, download.size = "unknown", None
            download.note = "The extension went away while it was under way."
        self._known.clear()

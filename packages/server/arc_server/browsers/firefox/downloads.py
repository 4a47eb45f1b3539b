"""Downloads, from the events of the tabs that are in use. The user's own are never heard of."""

from contextlib import suppress
from pathlib import Path

from arc_server.browsers.downloads import Download, DownloadFeed
from arc_server.browsers.firefox.connection import CLOSED, Json
from arc_server.browsers.firefox.tab import BidiTab

_BROKE = "The connection broke, the file could not be written, or the download was cancelled."


class BidiDownloads(DownloadFeed):
    """Firefox itself makes a site's name for a file safe, and numbers one that is taken."""

    def follow_tab(self, tab: BidiTab) -> None:
        under_way: list[tuple[Json, Download]] = []

        def heard(event: str, params: Json) -> None:
            if event == "browsingContext.downloadWillBegin":
                download = Download(params["url"], params["suggestedFilename"], tab.id)
                under_way.append((params, download))
                self.began(download)
            elif event == "browsingContext.downloadEnd":
                for entry in [each for each in under_way if _is_same(each[0], params)][:1]:
                    under_way.remove(entry)
                    self._ended(entry[1], params)
            elif event == CLOSED:
                for _, download in under_way:
                    download.state = "unknown"
                    download.note = "Firefox tells no more of a download once its tab is closed."
            tab.downloading = bool(under_way)

        self.follow(tab.id, tab)
        tab.listen(heard)

    def _ended(self, download: Download, event: Json) -> None:
        if event["status"] != "complete":
            download.state, download.note = "failed", _BROKE
        elif path := event.get("filepath") and Path(event["filepath"]):
            with suppress(OSError):
                download.size = path.stat().st_size
            download.complete(path)
        else:
            download.state = "complete"


def _is_same(began: Json, ended: Json) -> bool:
    return all(began.get(key) == ended.get(key) for key in ("download", "navigation", "url"))

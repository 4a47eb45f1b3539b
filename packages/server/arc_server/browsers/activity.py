"""What a tab begins to load, and the windows that it asks for, whatever protocol tells of them."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from arc_core.redaction import redact_url
from arc_server.browsers.driver import Load, LoadKind, Popup, TabActivity

_BODY_SECONDS = 0.3
_MOST_HABITS = 500


class ActivityFeed:
    """A driver tells it of events. A `key` is any name for one load."""

    def __init__(self) -> None:
        self._open: list[TabActivity] = []
        self._habits: Counter[str] = Counter()
        """How often the page has asked for each address while no action was being watched."""

    @contextmanager
    def watching(self) -> Iterator[TabActivity]:
        self._open.append(activity := TabActivity())
        try:
            yield activity
        finally:
            self._open.remove(activity)

    def began(self, key: str, kind: LoadKind, method: str, url: str) -> None:
        url = redact_url(url)
        if not self._open:
            if len(self._habits) > _MOST_HABITS:
                self._habits.clear()
            self._habits[url] += 1
        elif kind == "frame" or self._habits[url] < 2:
            for activity in self._open:
                activity.loads[key] = Load(kind, method, url)

    def answered(self, key: str) -> None:
        """A stream of data has no end, and neither has a body that the page does not read."""
        if any(key in each.loads and each.loads[key].kind == "data" for each in self._open):
            asyncio.get_running_loop().call_later(_BODY_SECONDS, self.ended, key)

    def ended(self, key: str) -> None:
        for activity in self._open:
            activity.loads.pop(key, None)

    def document_changed(self) -> None:
        self._habits.clear()
        for activity in self._open:
            activity.loads.clear()

    def window_asked_for(self, url: str, *, by_user: bool) -> None:
        for activity in self._open:
            activity.popups.append(Popup(url, by_user))

"""Keeps a record of what changed before the user's eyes without their doing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from arc_simulator.browser import Browser


@dataclass(frozen=True)
class Change:
    """`what` is one of the keys of `Witness._look`. Windows and tabs are given by id."""

    what: str
    before: object
    after: object
    while_typing: bool


class Witness:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._changes: list[Change] = []
        self._view: dict[str, object] = {}

    @property
    def changes(self) -> list[Change]:
        self.notice()
        return self._changes

    def reset(self) -> None:
        self._changes.clear()
        self._view = self._look()

    def notice(self) -> None:
        view, typing = self._look(), self._browser.desktop.typing
        if view["active tab"] != self._view["active tab"]:
            self._view["navigations"] = view["navigations"]
        for what, after in view.items():
            if after != (before := self._view[what]):
                self._changes.append(Change(what, before, after, typing))
        self._view = view

    def follow_quirks(self) -> None:
        """A quirk that comes or goes sets the scene: it is nothing that a command did."""
        if self._browser.lags_quirks:
            with self.looking_away():
                self._browser.follow_quirks()

    @contextmanager
    def looking_away(self) -> Iterator[None]:
        """For the user's own actions, which are no surprise to them."""
        self.notice()
        try:
            yield
        finally:
            self._view = self._look()

    def _look(self) -> dict[str, object]:
        browser = self._browser
        own, front, focused = browser.user_window, browser.front_window, browser.focused_window
        shown = (w for w in browser.windows if w.visible and not w.on_other_desktop)
        return {
            "running": browser.running,
            "front app": browser.desktop.front_app,
            "windows": {window.id: window.frame for window in shown},
            "front window": front and front.id,
            "focused window": focused and focused.id,
            # The rest are of the user's own window.
            "frame": own.frame,
            "space": own.space.title,
            "active tab": own.active_tab and own.active_tab.id,
            "navigations": own.active_tab and own.active_tab.navigations,
        }

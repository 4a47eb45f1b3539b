"""How to get through a lazy or virtual list: how far to scroll, how long to wait, when to stop."""

from dataclasses import dataclass
from typing import Literal

Ending = Literal["end", "stalled"]

# In heights of the viewport.
_STRIDE = 0.85
_OVERLAP = 0.15
_LEAST_STEP = 0.2
_WIDEST_MARGIN = 1.2

_SURE = 2
_MARGIN_SECONDS = 0.3
_PATIENCE_WHILE_LOADING = 3


@dataclass(frozen=True)
class View:
    """What the page says of the list's viewport. Lengths are in pixels from its top."""

    hidden: bool
    found: bool = True
    height: float = 0
    at_bottom: bool = False
    gap: tuple[float, float] | None = None
    """The first stretch in which nothing is drawn."""
    last_row: float | None = None
    drew: bool = False
    """Whether the list has another last row than in the view before."""
    scripted: bool = True
    complete: bool | None = None
    """Whether the last row says that it is the last, if it says which it is."""
    busy: bool = False
    loading: bool = False
    sentinel: bool = False


class Pager:
    def __init__(self) -> None:
        self.patience = 0.0
        self._waited_from: float | None = None
        self._just_scrolled = False
        self._signs_of_life = 0
        self._gone_back = False
        self._left_rows = False

    def begin(self, patience: float) -> None:
        """At the start of each call. The list gets this many seconds to bring more rows."""
        self.patience, self._waited_from, self._just_scrolled = patience, None, False

    def next(self, view: View, now: float, *, news: bool) -> float | Ending:
        """Pixels to scroll before the next look, 0 to wait, or why to stop."""
        # Rows that come once, and not at a scroll, may be no more than the page's first load.
        self._signs_of_life += view.drew * (_SURE if self._just_scrolled else 1)
        if news:
            self._gone_back = self._left_rows = False
        if news or self._waited_from is None:
            self._waited_from = now
        move = self._move(view, now - self._waited_from)
        self._just_scrolled = not isinstance(move, str) and move > 0
        if move:
            self._waited_from = None
        return move

    def _move(self, view: View, waited: float) -> float | Ending:
        if not view.found:
            return 0 if waited < self.patience else "stalled"
        if view.at_bottom or self._gone_back:
            return self._at_the_end(view, waited)
        # With no script, nothing will be drawn in a blank stretch.
        start, end = (view.scripted and view.gap) or (float("inf"), float("inf"))
        step = min(_STRIDE * view.height, start - _OVERLAP * view.height)
        if step >= _LEAST_STEP * view.height:
            return max(step, 1.0)
        if end - start <= _WIDEST_MARGIN * view.height:
            # Straight after the last row, it may as well be room for the last few.
            doubtful = (view.last_row or 0) < end and not self._left_rows
            if waited < (self.patience if doubtful else min(_MARGIN_SECONDS, self.patience)):
                return 0
            self._left_rows |= doubtful
            return view.height / 2
        # Room has been kept here for rows that are still to be drawn, unless rows come after it.
        if view.last_row is not None and view.last_row > end:
            return 0 if waited < self.patience else end - _OVERLAP * view.height
        return 0 if waited < self.patience * (1 if view.hidden else 2) else "stalled"

    def _at_the_end(self, view: View, waited: float) -> float | Ending:
        if view.complete or not view.scripted:
            return "end"
        expected = (view.busy or view.loading) and not view.hidden
        if waited < self.patience * (_PATIENCE_WHILE_LOADING if expected else 1):
            return 0
        if view.last_row is not None and view.last_row < 0 and not self._gone_back:
            # What loads more rows may have to be in view, and a long footer has pushed it out.
            self._gone_back = True
            return view.last_row - view.height / 2
        if view.busy or view.complete is False:
            return "stalled"
        # A hidden tab runs no animation frame and no IntersectionObserver. Its silence means
        # something only from a list that has shown that scroll events are all it needs.
        trusted = self._signs_of_life >= _SURE and not (view.sentinel or view.loading)
        return "end" if trusted or not view.hidden else "stalled"

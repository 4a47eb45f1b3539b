"""A search of the browsing history, and what it finds."""

from dataclasses import dataclass

from arc_core.arc_data.profiles import Profile
from arc_core.arc_data.words import Words


@dataclass(frozen=True, slots=True)
class HistoryQuery:
    profile: str
    words: Words
    since: float
    until: float | None
    limit: int


@dataclass(frozen=True, slots=True)
class VisitedPage:
    url: str
    title: str | None
    visit_count: int
    visits_in_window: int
    last_visited_at: float


@dataclass(frozen=True, slots=True)
class HistoryFound:
    pages: tuple[VisitedPage, ...]
    """Newest first."""
    truncated: bool
    blocked: int
    other_profiles: tuple[Profile, ...]
    as_of: float

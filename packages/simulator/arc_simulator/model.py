"""What the browser holds: windows, spaces and tabs."""

import uuid
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arc_simulator.page import Page

Location = Literal["topApp", "pinned", "unpinned"]


def new_id() -> str:
    return str(uuid.uuid4()).upper()


def is_internal(url: str) -> bool:
    return url.lower().startswith(("arc:", "dia:", "chrome:"))


class Frame(NamedTuple):
    """In points, from the top left of the main display, with y downward."""

    x: int
    y: int
    width: int
    height: int

    def overlap(self, other: "Frame") -> int:
        """The area that the two frames share."""
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(width, 0) * max(height, 0)


@dataclass(eq=False)
class Space:
    title: str
    id: str = field(default_factory=new_id)


@dataclass(eq=False)
class Tab:
    """`url` and `title` are what the sidebar remembers while there is no live page."""

    url: str
    title: str
    space: Space | None
    location: Location = "unpinned"
    id: str = field(default_factory=new_id)
    page: Page | None = None
    # Where it was opened. Arc lists it in every window regardless.
    window: "Window | None" = None
    # The address shown while a navigation that was asked for has not yet committed.
    pending_url: str | None = None
    starting: bool = False
    navigations: int = 0

    @property
    def loading(self) -> bool:
        return self.starting or bool(self.page and self.page.loading)

    @property
    def shown_url(self) -> str:
        if self.pending_url is not None:
            return self.pending_url
        return self.page.url if self.page else self.url

    @property
    def shown_title(self) -> str:
        return self.page.title if self.page else self.title


@dataclass(eq=False)
class Window:
    space: Space
    frame: Frame
    id: str = field(default_factory=new_id)
    active_tab: Tab | None = None
    closed: bool = False
    minimized: bool = False
    little: bool = False
    on_other_desktop: bool = False

    @property
    def visible(self) -> bool:
        return not (self.closed or self.minimized)

    @property
    def name(self) -> str:
        return self.active_tab.shown_title if self.active_tab else self.space.title

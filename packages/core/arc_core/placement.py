"""Where the agent window goes. Frames are in points from the main display's top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

_MARGIN = 40
_LARGEST = (1440, 1000)


class Placement(StrEnum):
    AUTO = "auto"
    SECOND_DISPLAY = "second-display"
    MINIMIZED = "minimized"
    NONE = "none"


class Frame(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def area(self) -> float:
        return self.width * self.height

    def overlap(self, other: "Frame") -> float:
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(width, 0) * max(height, 0)


@dataclass(frozen=True)
class Display:
    index: int
    """The main display's is 0."""
    frame: Frame
    usable: Frame
    """Without the menu bar and the Dock."""


@dataclass(frozen=True)
class Plan:
    placement: Placement
    frame: Frame | None = None
    note: str | None = None


def displays_of(screens: Sequence[tuple[Frame, Frame]]) -> list[Display]:
    """From Cocoa's whole and usable frames, which start at the bottom left with y upward."""

    def flipped(frame: Frame) -> Frame:
        return frame._replace(y=screens[0][0].height - (frame.y + frame.height))

    return [
        Display(index, flipped(whole), flipped(usable))
        for index, (whole, usable) in enumerate(screens)
    ]


def display_of(frame: Frame, displays: Sequence[Display]) -> Display | None:
    """The display that holds most of the frame."""
    touched = [display for display in displays if frame.overlap(display.frame)]
    return max(touched, key=lambda display: frame.overlap(display.frame), default=None)


def plan(requested: Placement, displays: Sequence[Display]) -> Plan:
    if requested in (Placement.MINIMIZED, Placement.NONE):
        return Plan(requested)
    # A mirror of the main display shows what the user is working on.
    others = [other for other in displays[1:] if not other.frame.overlap(displays[0].frame)]
    if others:
        largest = max(others, key=lambda display: display.frame.area)
        return Plan(Placement.SECOND_DISPLAY, _centred_in(largest.usable))
    if requested is Placement.SECOND_DISPLAY:
        return Plan(Placement.NONE, note="There is only one display, so the window was not moved.")
    return Plan(Placement.NONE)


def _centred_in(room: Frame) -> Frame:
    x, width = _centred(room.x, room.width, _LARGEST[0])
    y, height = _centred(room.y, room.height, _LARGEST[1])
    return Frame(x, y, width, height)


def _centred(start: float, length: float, longest: int) -> tuple[int, int]:
    """In whole points, which is all that Accessibility takes."""
    first = math.ceil(start)
    room = math.floor(start + length) - first
    taken = min(longest, room - 2 * min(_MARGIN, room // 10))
    return first + (room - taken) // 2, taken

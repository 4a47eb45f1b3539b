"""The Mac around the browser: displays, the front application and the idle clock."""

import time
from types import MappingProxyType

from arc_simulator.model import Frame

MENU_BAR = 25
DOCK = 70
SMALLEST_WINDOW = (480, 320)
OTHER_APPS = MappingProxyType(
    {
        "Finder": "com.apple.finder",
        "Terminal": "com.apple.Terminal",
        "Mail": "com.apple.mail",
    }
)


class Desktop:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # The main display comes first, at the origin.
        self.displays = [Frame(0, 0, 1512, 982)]
        self.front_app = "Terminal"
        self.typing = False
        self.last_input = time.monotonic() - 3600

    @property
    def idle_seconds(self) -> float:
        return 0.02 if self.typing else time.monotonic() - self.last_input

    def leave(self, app: str) -> None:
        if self.front_app == app:
            self.front_app = "Finder"

    def usable(self, display: Frame) -> Frame:
        """The display without its menu bar and, on the main one, the Dock."""
        taken = MENU_BAR + (DOCK if display == self.displays[0] else 0)
        return display._replace(y=display.y + MENU_BAR, height=display.height - taken)

    def display_of(self, frame: Frame) -> Frame | None:
        """The display that holds most of the frame."""
        best = max(self.displays, key=frame.overlap)
        return best if frame.overlap(best) else None

    def resized(self, frame: Frame, width: int, height: int) -> Frame:
        """A window cannot outgrow the display that it is on at the time."""
        room = self.usable(self.display_of(frame) or self.displays[0])
        return frame._replace(
            width=max(SMALLEST_WINDOW[0], min(width, room.width)),
            height=max(SMALLEST_WINDOW[1], min(height, room.height)),
        )

    def moved(self, frame: Frame, x: int, y: int) -> Frame:
        """A window stays on screen, below the menu bar, and lands askew on a new display."""
        wanted = frame._replace(x=x, y=y)
        display = self.display_of(wanted)
        if display is None:
            return frame
        shift = 0 if display == self.display_of(frame) else MENU_BAR
        return wanted._replace(x=x + shift, y=max(y, self.usable(display).y) + shift)

    def screens(self) -> list[dict[str, object]]:
        """The displays as NSScreen gives them: from the bottom left, with y upward."""

        def rectangle(frame: Frame) -> dict[str, object]:
            y = self.displays[0].height - (frame.y + frame.height)
            size = {"width": frame.width, "height": frame.height}
            return {"origin": {"x": frame.x, "y": y}, "size": size}

        return [
            {"frame": rectangle(display), "visibleFrame": rectangle(self.usable(display))}
            for display in self.displays
        ]

"""The Mac around the browser: displays, the front application and the idle clock."""

import time


class Desktop:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.front_app = "Terminal"
        self.last_input = time.monotonic() - 3600

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self.last_input

    def leave(self, app: str) -> None:
        if self.front_app == app:
            self.front_app = "Finder"

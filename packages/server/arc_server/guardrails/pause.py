"""The user's stop switch: a file in the state directory, whose presence is all that counts."""

import os
from datetime import UTC, datetime
from pathlib import Path

from arc_core.stamps import stamp
from arc_server.state.files import write_json


class Pause:
    def __init__(self, state_dir: Path) -> None:
        self.file = state_dir / "paused"

    @property
    def on(self) -> bool:
        return os.path.lexists(self.file)

    def begin(self) -> None:
        if not self.on:
            write_json(self.file, {"version": 1, "pausedAt": stamp(datetime.now(UTC))})

    def end(self) -> None:
        self.file.unlink(missing_ok=True)

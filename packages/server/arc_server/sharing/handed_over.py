"""The one tab that is in the user's hands. Servers that share a state folder leave it alone."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arc_core.errors import ToolError
from arc_server.clock import Clock
from arc_server.sharing.files import Record, Versioned, write_json
from arc_server.sharing.runs import RUN_PATTERN, is_alive, this_run


class HandOverFile(Versioned):
    tab: str | None = None
    run: Annotated[str, Field(pattern=RUN_PATTERN)] | None = None


class InUsersHands(ToolError):
    code = "handed_over"
    remedy = "If you handed it over, call hand_over again until the user is done."

    def __init__(self, consequence: str = "it is neither read nor changed") -> None:
        super().__init__(f"A tab has been handed over to the user, so {consequence}.")


class HandedOver:
    def __init__(self, state_dir: Path) -> None:
        # In a folder, where no label's file can take its name.
        self._record = Record(state_dir / "hand-over" / "tab.json", HandOverFile, Clock())
        self.by_us: str | None = None

    @property
    def tab(self) -> str | None:
        """Its id, whichever server handed it over."""
        if self.by_us:
            return self.by_us
        found = self._record.read()
        return found.tab if found and found.run and is_alive(found.run) else None

    def require_back(self, tab_id: str) -> None:
        if self.tab == tab_id:
            raise InUsersHands

    @contextmanager
    def holding(self, tab_id: str) -> Iterator[None]:
        """With no state folder to write to, only this server knows."""
        self.by_us, mark = tab_id, HandOverFile(tab=tab_id, run=this_run())
        with suppress(OSError):
            write_json(self._record.path, mark.model_dump())
        try:
            yield
        finally:
            self.by_us = None
            if self._record.read() == mark:
                with suppress(OSError):
                    self._record.path.unlink()

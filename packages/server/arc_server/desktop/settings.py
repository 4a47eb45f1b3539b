"""How the desktop is shared. A bad value falls back to its default, and `arc_status` says so."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

from pydantic import Field

from arc_core.placement import Placement
from arc_server.settings import PREFIX, Settings

T = TypeVar("T")
Value = TypeVar("Value", covariant=True)
Choice = TypeVar("Choice", bound=StrEnum)

# A call must still have time for its work after the wait.
_LONGEST_WAIT_MS = 45_000
_LONGEST_IDLE_MS = 86_400_000


class WindowMode(StrEnum):
    DEDICATED = "dedicated"
    SPACE = "space"


@dataclass(frozen=True)
class Chosen(Generic[Value]):
    value: Value
    warning: str | None = None


def warnings_of(*chosen: Chosen[object]) -> list[str] | None:
    return [one.warning for one in chosen if one.warning] or None


class DesktopSettings(Settings):
    """The agent window and the idle gate."""

    window: str = Field(
        "dedicated",
        description="dedicated (the default): agents' tabs get one window of their own. "
        "space: they go into a space of the user's window.",
    )
    window_placement: str = Field(
        "auto",
        description="Where a new agent window goes: auto (the default), second-display, "
        "minimized or none.",
    )
    space: str = Field(
        "Agent", description="The space for agents' tabs in space mode. Default: Agent."
    )
    idle_ms: str = Field(
        "1500",
        description="The pause in the user's input that a visible change needs. Default: 1500. "
        "0 turns the gate off.",
    )
    idle_wait_ms: str = Field(
        "15000", description="How long a call waits for that pause. Default: 15000, at most 45000."
    )

    def mode(self) -> Chosen[WindowMode]:
        return _one_of("WINDOW", self.window, WindowMode.DEDICATED)

    def placement(self) -> Chosen[Placement]:
        return _one_of("WINDOW_PLACEMENT", self.window_placement, Placement.AUTO)

    def required_idle_ms(self) -> Chosen[int]:
        return _milliseconds("IDLE_MS", self.idle_ms, 1500, _LONGEST_IDLE_MS)

    def longest_wait_ms(self) -> Chosen[int]:
        return _milliseconds("IDLE_WAIT_MS", self.idle_wait_ms, 15000, _LONGEST_WAIT_MS)


def _one_of(name: str, text: str, default: Choice) -> Chosen[Choice]:
    kind = type(default)
    try:
        return Chosen(kind(text.strip().lower()))
    except ValueError:
        return _instead(name, text, f"is not one of {', '.join(kind)}", default)


def _milliseconds(name: str, text: str, default: int, most: int) -> Chosen[int]:
    try:
        number = float(text)
    except ValueError:
        number = -1
    if number > most:
        return _instead(name, text, "is too long", most)
    if number >= 0:
        return Chosen(round(number))
    return _instead(name, text, "is not a number of milliseconds", default)


def _instead(name: str, text: str, problem: str, value: T) -> Chosen[T]:
    return Chosen(value, f"{PREFIX}{name}: {text[:80]!r} {problem}; using {value}.")

"""Apple Events as the stand-in osascript sends them, and the ways in which they fail."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, Self

# A name, an index, or a lookup such as {"id": "..."}.
Step = str | int | dict[str, Any]
Path = tuple[Step, ...]


class Failure(IntEnum):
    NO_SUCH_OBJECT = -1728
    INVALID_INDEX = -1719
    CANNOT_CONVERT = -1700
    NOT_UNDERSTOOD = -1708
    NOT_AUTHORIZED = -1743
    TIMED_OUT = -1712
    NOT_RUNNING = -600
    CONNECTION_INVALID = -609
    HANDLER_FAILED = -10000
    ACCESS_DENIED = -10006
    NO_SUCH_APPLICATION = -2700
    NO_ASSISTIVE_ACCESS = -25211

    @property
    def wording(self) -> str:
        return {
            Failure.NO_SUCH_OBJECT: "Can't get object.",
            Failure.INVALID_INDEX: "Invalid index.",
            Failure.CANNOT_CONVERT: "Can't convert types.",
            Failure.NOT_UNDERSTOOD: "Message not understood.",
            Failure.NOT_AUTHORIZED: "An error occurred.",
            Failure.TIMED_OUT: "AppleEvent timed out.",
            Failure.NOT_RUNNING: "Application isn't running.",
            Failure.CONNECTION_INVALID: "Connection is invalid.",
            Failure.HANDLER_FAILED: "AppleEvent handler failed.",
            Failure.ACCESS_DENIED: "Access not allowed.",
            Failure.NO_SUCH_APPLICATION: "Application can't be found.",
            Failure.NO_ASSISTIVE_ACCESS: "osascript is not allowed assistive access.",
        }[self]


class EventError(Exception):
    """A failure that a Mac would report too."""

    def __init__(self, failure: Failure, wording: str | None = None) -> None:
        super().__init__(wording or failure.wording)
        self.number = int(failure)


class NotOnRecord(Exception):
    """A form that nobody is known to have used on a Mac, so no answer would be honest."""


@dataclass(frozen=True)
class Event:
    """`call` is `path(args)`, `count` is `path.length` and `set` is `path = args[0]`."""

    app: str
    verb: Literal["call", "count", "set"]
    path: Path
    args: tuple[Any, ...] = ()

    @classmethod
    def from_request(cls, request: dict[str, Any]) -> Self:
        return cls(request["app"], request["verb"], tuple(request["path"]), tuple(request["args"]))

    def __str__(self) -> str:
        steps = "".join(f".{s}" if isinstance(s, str) else f"[{s}]" for s in self.path)
        ending = {"call": "(…)" if self.args else "()", "count": ".length", "set": " = …"}
        return f"Application({self.app!r}){steps}{ending[self.verb]}"


def specifier(*path: Step) -> dict[str, list[Step]]:
    """A result that reaches the script as a lazy reference."""
    return {"$specifier": list(path)}

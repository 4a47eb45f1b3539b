"""A tool is one declaration: its arguments, its traits, and a handler of a few lines."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import Any, get_type_hints

from arc_server.calls.arguments import Arguments, Saving
from arc_server.calls.results import Result

Handler = Callable[..., Awaitable[Result]]


class Family(StrEnum):
    """In the order of `tools/list`."""

    TABS = auto()
    NAVIGATION = auto()
    CONTENT = auto()
    SNAPSHOTS = auto()
    INTERACTION = auto()
    SPACES = auto()
    SCRIPTING = auto()
    OBSERVATION = auto()
    CDP = auto()
    LOCAL_DATA = auto()


class Effect(Enum):
    READS_FILES = auto()
    READS_BROWSER = auto()
    READS_PAGE = auto()
    CHANGES_BROWSER = auto()
    CHANGES_PAGE = auto()


def _never(args: Any) -> bool:
    return False


@dataclass(frozen=True)
class Saves:
    """What `save_as` writes of a tool's result."""

    key: str
    """The field that holds it."""
    suffix: str
    """For a name that has none."""
    only: tuple[str, ...] = ()
    """The suffixes that it may have, if not all."""


@dataclass(frozen=True)
class Traits:
    """Decorates a handler to make a tool of it. The pipeline alone acts on these traits.

    The handler's first parameter is its `Arguments`. Each further one is supplied by its type:
    `Page` (the target tab, chosen, permitted and queued for), `Call`, or any service of the app.
    """

    title: str
    family: Family
    effect: Effect
    destructive: bool = False
    idempotent: bool = False
    """Implied by an effect that only reads."""
    says_ok: bool = True
    """False for the tools whose success has no `ok` key."""
    queued: bool = True
    """False for waits, and for whatever must get past a call that is stuck on the same tab."""
    own_tab_only: bool = False
    """For a read that, like a change, never falls back to the user's tab."""
    carries_values: bool = False
    """Whether its errors may quote what was typed."""
    gated: Callable[[Any], bool] = field(default=_never)
    """Given the arguments, whether the user would see this call, so that it waits for a pause."""
    changes_page: Callable[[Any], bool] | None = None
    """For a read: given the arguments, whether this call is to be treated as a change."""
    loads: Callable[[Any], str] | None = None
    """Given the arguments, the URL that it loads. The rules judge that, not the page it leaves."""
    runs_scripts: bool = False
    """Whether it runs the agent's own code."""
    runs_steps: bool = False
    """Whether it does nothing but call other tools, each of which is judged by itself."""
    answers_paused: bool = False
    """Whether it runs during the user's pause. It must then leave the browser alone."""
    saves: Saves | None = None
    writes_file: bool = False
    """Implied by `save_as`. Read-only mode refuses it and the audit log has it, as a change."""
    during_hand_over: bool = False
    """Whether it runs on a tab that this server has handed over to the user."""
    stays_behind: Callable[[Any], bool] = field(default=_never)
    """For a gated call: whether it raises nothing, and so need not wait in a hidden window."""

    @property
    def read_only(self) -> bool:
        return self.effect not in (Effect.CHANGES_BROWSER, Effect.CHANGES_PAGE)

    @property
    def leaves_no_trace(self) -> bool:
        return self.read_only and not self.writes_file

    @property
    def touches_page(self) -> bool:
        return self.effect in (Effect.READS_PAGE, Effect.CHANGES_PAGE)

    def __call__(self, handler: Handler) -> "Tool":
        hints = get_type_hints(handler)
        first, *others = inspect.signature(handler).parameters
        needs = {name: hints[name] for name in others}
        # `type_` declares the tool `type`.
        return Tool(handler.__name__.rstrip("_"), self, hints[first], handler, needs)


tool = Traits


@dataclass(frozen=True)
class Tool:
    name: str
    traits: Traits
    arguments: type[Arguments]
    handler: Handler
    needs: Mapping[str, type]

    def called_with(self, args: Arguments) -> "Tool":
        """The tool with the effect that these arguments give it."""
        traits = self.traits
        if traits.changes_page and traits.changes_page(args):
            traits = replace(traits, effect=Effect.CHANGES_PAGE)
        if isinstance(args, Saving) and args.save_as is not None:
            traits = replace(traits, writes_file=True)
        return self if traits is self.traits else replace(self, traits=traits)

    @property
    def description(self) -> str:
        return " ".join((self.arguments.__doc__ or "").split())

    @property
    def annotations(self) -> dict[str, Any]:
        traits = self.traits
        only_reads = traits.leaves_no_trace and not traits.changes_page
        return {
            "title": traits.title,
            "readOnlyHint": only_reads,
            "destructiveHint": traits.destructive,
            "idempotentHint": traits.idempotent or only_reads,
            "openWorldHint": traits.touches_page,
        }

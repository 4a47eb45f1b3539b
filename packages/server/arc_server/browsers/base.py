"""What tools need of a browser. Each back end implements `Browser`; no tool asks which it has."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Protocol, Self

from arc_core.errors import ToolError
from arc_core.tabs import Space, Tab, Window
from arc_server.browsers.downloads import DownloadFeed
from arc_server.browsers.driver import TabDriver
from arc_server.browsers.errors import DevToolsOff, Unsupported
from arc_server.browsers.page_script import PageCall, PageReply, Send
from arc_server.calls.results import Result
from arc_server.guardrails.consent import Asker
from arc_server.sharing.idle_gate import IdleGate


class Capability(Enum):
    SPACES = auto()
    LITTLE_ARC = auto()
    ARC_SIDEBAR = auto()
    """Its tabs are the ones in Arc's saved sidebar."""
    BACKGROUND_TABS = auto()
    """A new tab does not take the place of the one that its window shows."""


@dataclass(frozen=True)
class Referrer:
    """The page whose link is being followed."""

    tab_id: str
    url: str
    policy: str
    """As HTML writes it, or empty."""


@dataclass(frozen=True)
class OpenRequest:
    url: str
    space: str | None = None
    little_arc: bool = False
    activate: bool = False
    on_made: Callable[[str], Awaitable[None]] | None = None
    """Is told the tab's id early by a back end that would leave it open if the call then failed."""
    before_load: Callable[[str], Awaitable[None]] | None = None
    """Is told the tab's id while it is blank, by a back end whose `FocusKeeper` opens links."""
    referrer: Referrer | None = None

    def require_plain_tab(self) -> None:
        """For a browser that has neither spaces nor Little Arc."""
        if self.little_arc or self.space:
            lacking = "Little Arc" if self.little_arc else "spaces"
            raise Unsupported(
                f"This browser has no {lacking}.", remedy="Leave that argument out for a new tab."
            )


@dataclass(frozen=True)
class Opened:
    tab: Tab | None
    """None for a window that cannot be reached afterwards."""
    report: Result
    """Where the tab went and what became of the focus: further keys of the reply."""


class WindowPlacement(Result):
    id: str
    created: bool
    placement: str


class Placed(Result):
    opened_in: str
    agent_window: WindowPlacement | None = None


class AgentWindows(Result):
    mode: str
    window_id: str | None = None
    exists: bool | None = None
    note: str | None = None
    error: str | None = None


class FocusReport(Result):
    focus_restored: bool
    """True only if something was displaced, and all of it was put back."""
    focus_restore_error: str | None = None


class BrowserStatus(Result):
    name: str
    running: bool | None
    version: str | None
    frontmost: bool | None
    error: str | None = None
    code: str | None = None
    profile: str | None = None
    other_profiles: list[str] | None = None


@dataclass(frozen=True)
class DevToolsInfo:
    browser: str
    protocol_version: str
    target_count: int
    attached_tabs: int


class Drivers:
    """Where a back end's `TabDriver`s come from. This class itself has none, and says why."""

    enabled = False
    uses_port = True
    downloads: DownloadFeed | None = None

    def __init__(self, why_not: str = "This back end has no DevTools.") -> None:
        self._why_not = why_not

    async def info(self) -> DevToolsInfo:
        raise DevToolsOff(self._why_not)

    async def require(self, tab_id: str, send: Send) -> TabDriver:
        """Raises `DevToolsUnavailable`. `send` is for marking the tab, if it must be looked for."""
        raise DevToolsOff(self._why_not)

    async def find(self, tab_id: str, send: Send) -> TabDriver | None:
        """For a tool that can do without. It never makes the browser ask the user."""
        return await self.require(tab_id, send) if self.enabled else None

    async def at_hand(self, tab_id: str, send: Send) -> TabDriver | None:
        """`find`, for what every call does. It tries no port that nobody has asked for."""
        return await self.find(tab_id, send)

    def attached(self, tab_id: str) -> TabDriver | None:
        """The tab's driver, if it has one already. Asks nothing of the browser."""
        return None

    async def opener_of(self, tab_id: str) -> str | None:
        """The id of the tab whose page opened this one, if the browser vouches for that."""
        return None

    async def is_out_of_sight(self, tab_id: str) -> bool:
        """Whether it is certain that real input in the tab would raise no window. It may put
        the agent's own tab out of sight to make that so."""
        return False

    async def lend_gesture(self, tab_id: str) -> bool:
        """Let synthetic input count as a user's for a moment, where real input would raise the
        window as a rule and not as an exception. Whether that was done."""
        return False

    async def aclose(self) -> None:
        """Does nothing here."""


@dataclass(frozen=True)
class CallSummary:
    """A finished call, as the user is to see it."""

    words: str | None
    """Such as "Clicked Save". None for a call that is not worth a line."""
    tab_id: str | None
    own_tabs: tuple[str, ...]
    error: ToolError | None
    refused: bool


class FrontApplication(Protocol):
    """For a desktop on which minimizing a window leaves its application in front."""

    async def now(self) -> int | None: ...

    async def bring_back(self, pid: int) -> bool: ...

    async def aclose(self) -> None: ...


class FocusKeeper:
    """Keeps the focus the user's, where agents have a hidden window. This class knows of none."""

    front_application: FrontApplication | None = None
    keeps_caret = False
    """Whether an action in the user's own tab gives the focus back to the field they type in."""
    opens_links = False
    """Whether the server opens a link's new tab, since the browser would raise the window."""

    async def is_unseen(self, tab_id: str | None) -> bool:
        """Whether selecting this tab, or with None opening one, shows the user nothing."""
        return False

    def kept(self, tab_id: str, *, out_of_sight: bool) -> AbstractAsyncContextManager[None]:
        """Wraps real input. `out_of_sight`: `Drivers.is_out_of_sight` has just said so."""
        return nullcontext()

    def news(self) -> list[Result]:
        """What was done for the user's sake since the last time that this was asked."""
        return []


class Browser(Protocol):
    """Methods that take a tab's id raise `TabNotFound`. Only `open_tab` may start the browser."""

    name: str
    capabilities: frozenset[Capability]
    window_mode: str
    """Where the agent's tabs go. With `space`, they share the user's window."""
    gate: IdleGate
    drivers: Drivers = Drivers()
    focus: FocusKeeper = FocusKeeper()

    async def status(self) -> BrowserStatus:
        """Never raises: what is wrong is part of the answer."""

    async def agent_window_status(self) -> Result:
        """The `agentWindow` of `arc_status`. Never raises."""

    async def windows(self) -> list[Window]:
        """Every window with its tabs, front to back."""

    async def tab(self, tab_id: str) -> Tab:
        """The tab as the browser has it now. Runs nothing in the page."""

    async def tab_ids_beside(self, tab_id: str) -> list[str]:
        """Tabs among which one that this tab's page opened would be. Cheaper than `windows`."""

    async def active_tab(self) -> Tab | None:
        """The tab that the user is looking at."""

    async def open_tab(self, request: OpenRequest) -> Opened: ...

    async def close_tab(self, tab_id: str) -> None:
        """Returns once the tab is gone."""

    async def select_tab(self, tab_id: str, *, activate: bool) -> None: ...

    def glimpse(
        self, tab_id: str, report: Callable[[Result], None]
    ) -> AbstractAsyncContextManager[None]:
        """Show the tab to the user while the block runs, then report a `FocusReport`."""

    def note_own(self, tab_id: str) -> None:
        """The tab is this agent's, even if `open_tab` did not make it. It draws while in use."""

    async def focus_space(self, space: Space) -> None: ...

    async def navigate(self, tab_id: str, url: str) -> None:
        """Starts the navigation and does not wait for it."""

    async def reload(self, tab_id: str) -> None:
        """Starts a reload, which also wakes a sleeping tab."""

    async def stop(self, tab_id: str) -> None: ...

    async def is_loading(self, tab_id: str) -> bool: ...

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        """Run an operation in the tab's main frame, in an isolated world.

        Raises a `PageUnreachable` if nothing ran, and `NoAnswer` if something may have.
        """

    async def aclose(self) -> None: ...


def drivers_of(browser: Browser) -> Drivers:
    """A back end may leave `drivers` out, and need not inherit from `Browser`."""
    return getattr(browser, "drivers", Browser.drivers)


def focus_of(browser: Browser) -> FocusKeeper:
    """The same for `focus`."""
    return getattr(browser, "focus", Browser.focus)


def asker_of(browser: Browser) -> Asker | None:
    """A back end that has a place of its own in which to ask the user gives it as `asker`."""
    return getattr(browser, "asker", None)


def display_of(browser: Browser) -> Callable[[CallSummary], None] | None:
    """A back end that has a place in which to show the user each call gives it as `show_call`."""
    return getattr(browser, "show_call", None)


def news_of(browser: Browser) -> list[Result]:
    """For the next reply, whatever its tool. A back end adds to it with a `take_news`."""
    news: Result | None = getattr(browser, "take_news", lambda: None)()
    return [*focus_of(browser).news(), *([news] if news else [])]


class Verdict(StrEnum):
    MET = "ok"
    LACKING = "FAIL"
    LIMITED = "warn"
    """The server works without it, but not in full."""
    UNTESTED = "skip"


@dataclass(frozen=True)
class Check:
    """One requirement, as `doctor` reports it."""

    requirement: str
    verdict: Verdict
    found: str = ""
    fix: str = ""

    @classmethod
    def failed(cls, requirement: str, error: ToolError, verdict: Verdict = Verdict.LACKING) -> Self:
        """With the remedy that an agent would be given, so that each is written once."""
        return cls(requirement, verdict, error.cause, error.remedy)

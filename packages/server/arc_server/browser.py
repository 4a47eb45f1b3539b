"""What tools need of a browser. Each back end implements `Browser`; no tool asks which it has."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

from arc_core.errors import ToolError
from arc_core.tabs import Space, Tab, Window
from arc_server.desktop.gate import IdleGate
from arc_server.results import Result


class Capability(Enum):
    SPACES = auto()
    LITTLE_ARC = auto()
    ARC_SIDEBAR = auto()
    """Its tabs are the ones in Arc's saved sidebar."""


@dataclass(frozen=True)
class PageCall:
    """A named operation of page_js, with JSON arguments."""

    op: str
    args: Mapping[str, object] = field(default_factory=dict)
    acts: bool = False
    """Whether it changes anything. If so, it is never sent a second time."""
    origin: str | None = None
    """The address that the guardrails approved, or `*`. On another origin the page runs nothing."""
    origin_rule: str | None = None
    """The variable that limits origins. With one, frames of other origins are not entered."""
    protect_secrets: bool = False
    script: str | None = None
    """A function expression that has passed the syntax check: `execute_javascript` only."""
    patience: float = 3.0
    """Seconds to wait for a loading tab before raising `TabLoading`."""
    timeout: float = 45.0
    """Seconds that the work itself may take."""


@dataclass(frozen=True)
class Fault:
    """Something that an operation threw in the page."""

    code: str
    message: str
    details: Mapping[str, Any]


@dataclass(frozen=True)
class PageReply:
    tab: Tab
    document: str
    """Differs from one document of a tab to the next."""
    ready: str
    leaving: bool
    """Whether the page has just begun a navigation to another document."""
    value: Any
    fault: Fault | None


@dataclass(frozen=True)
class OpenRequest:
    url: str
    space: str | None = None
    little_arc: bool = False
    activate: bool = False
    on_made: Callable[[str], Awaitable[None]] | None = None
    """Is told the tab's id early by a back end that would leave it open if the call then failed."""


@dataclass(frozen=True)
class Opened:
    tab: Tab | None
    """None for a window that cannot be reached afterwards."""
    report: Result
    """Where the tab went and what became of the focus: further keys of the reply."""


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


class Browser(Protocol):
    """Methods that take a tab's id raise `TabNotFound`. Only `open_tab` may start the browser."""

    name: str
    capabilities: frozenset[Capability]
    window_mode: str
    """Where the agent's tabs go. With `space`, they share the user's window."""
    gate: IdleGate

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
        """The tab is this agent's, even if `open_tab` did not make it."""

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


class BrowserUnavailable(ToolError):
    """The browser cannot be reached at all. Each cause is a subclass."""

    code = "browser_unavailable"


class Unsupported(ToolError):
    code = "unsupported"


class TabNotFound(ToolError):
    code = "tab_not_found"
    remedy = "Call list_tabs for the current ids."

    def __init__(self, tab_id: str) -> None:
        super().__init__(f"No open tab has the id {tab_id[:80]}.")


class TabNotClosed(ToolError):
    code = "tab_not_closed"

    def __init__(self, tab: Tab) -> None:
        super().__init__(
            "The browser was asked to close the tab, and still lists it.",
            remedy="Its page may be asking whether to leave."
            if tab.location == "unpinned"
            else "A pinned tab or a top app stays in the sidebar until the user removes it.",
        )


class PageUnreachable(ToolError):
    """The tab is there, but cannot run a script now. Nothing ran."""


class TabLoading(PageUnreachable):
    code = "tab_loading"
    remedy = "Call wait_for_load, or stop_loading if it never finishes."

    def __init__(self) -> None:
        super().__init__("The tab is still loading.")


class TabAsleep(PageUnreachable):
    code = "tab_asleep"
    remedy = (
        "reload_tab wakes a sleeping tab in the background; a dialog must be answered. "
        "Failing that, switch_to_tab shows it."
    )

    def __init__(self) -> None:
        super().__init__("The tab does not answer: it is asleep, or a dialog or script blocks it.")


class TabInternal(PageUnreachable):
    code = "tab_internal"
    remedy = "Use another tab, or load a web page with open_url."

    def __init__(self, url: str) -> None:
        super().__init__(f"The tab shows an internal page ({url[:80]}), where scripts cannot run.")


class NoAnswer(ToolError):
    code = "no_answer"
    remedy = "Look at the page before you try again."

"""What works, what is missing, and what a call with no `tab_id` would do."""

from pydantic import SerializeAsAny

from arc_core.errors import ToolError
from arc_core.tabs import ListedTab, Space, Window, list_once, space_titled, users_front
from arc_server.browsers.base import Browser, BrowserStatus, drivers_of
from arc_server.calls.arguments import Arguments
from arc_server.calls.results import Result, SpaceName, TabRow
from arc_server.calls.tool import Effect, Family, tool
from arc_server.config import Config, DesktopSettings, WindowMode, unknown_variables
from arc_server.guardrails.policy import Guardrails, GuardrailStatus
from arc_server.guardrails.refusals import Paused
from arc_server.sharing.idle_gate import UserActivity
from arc_server.sharing.ownership import Ownership


class ArcStatus(Arguments):
    """Whether the browser can be reached and what is missing if not, your own tabs, which tab a
    call with no tab_id would use, and the limits that the user has set."""


class Resolution(Result):
    reason: str
    tab: TabRow | None


class Resolutions(Result):
    read_only: Resolution
    mutating: Resolution
    reads_that_resolve_as_mutating: list[str]


class Status(Result):
    arc: BrowserStatus
    guardrails: GuardrailStatus
    label: str
    session_id: str
    state_file: str
    isolation: str
    agent_window: SerializeAsAny[Result]
    user_activity: UserActivity
    agent_space: SpaceName | None
    agent_space_name: str
    resolves_to: Resolutions
    own_tabs: list[TabRow]
    stale_tab_count: int
    other_tab_count: int
    config_warnings: list[str] | None = None


class NotAsked(Result):
    mode: str
    error: str


_PAUSED = "The user has paused all agents, so the browser was not asked."


@tool("Arc Status", Family.TABS, Effect.READS_BROWSER, says_ok=False, answers_paused=True)
async def arc_status(
    args: ArcStatus,
    browser: Browser,
    ownership: Ownership,
    guardrails: Guardrails,
    desktop: DesktopSettings,
) -> Status:
    if guardrails.pause.on:
        about = BrowserStatus(
            name=browser.name,
            running=None,
            version=None,
            frontmost=None,
            error=_PAUSED,
            code=Paused.code,
        )
        windows: list[Window] = []
        agent_window: Result = NotAsked(mode=browser.window_mode, error=_PAUSED)
    else:
        about, windows = await _survey(browser)
        agent_window = await browser.agent_window_status()
    owned, stale = ownership.owned, await ownership.stale()
    listed = list_once(windows, owned)
    own = [TabRow.of(row) for row in listed if row.tab.id in owned]
    front = users_front(windows)
    space = space_titled(front.spaces, desktop.space) if front else None
    return Status(
        arc=about,
        guardrails=guardrails.status(),
        label=ownership.label,
        session_id=ownership.session_id,
        state_file=str(ownership.file),
        isolation=_isolation(browser.window_mode, space),
        agent_window=agent_window,
        user_activity=await browser.gate.status(),
        agent_space=SpaceName.of(space) if space else None,
        agent_space_name=desktop.space,
        resolves_to=_resolutions(listed, ownership.current),
        own_tabs=own,
        stale_tab_count=sum(row.tab.id in stale for row in listed),
        other_tab_count=len(listed) - len(own),
        config_warnings=unknown_variables() or None,
    )


async def _survey(browser: Browser) -> tuple[BrowserStatus, list[Window]]:
    about = await browser.status()
    try:
        return about, [] if about.error else await browser.windows()
    except ToolError as error:
        return about.model_copy(update={"error": str(error), "code": error.code}), []


def _isolation(window_mode: str, agent_space: Space | None) -> str:
    if window_mode != WindowMode.SPACE:
        return "agent-window"
    return "space" if agent_space else "shared-window"


def _resolutions(listed: list[ListedTab], current_id: str | None) -> Resolutions:
    current = next((TabRow.of(row) for row in listed if row.tab.id == current_id), None)
    active = next((TabRow.of(row) for row in listed if row.is_active), None)
    own = Resolution(reason="this agent's current tab", tab=current)
    users = Resolution(reason="the user's active tab" if active else "no tab", tab=active)
    refused = Resolution(reason="refused: this agent has no tab of its own", tab=None)
    return Resolutions(
        read_only=own if current else users,
        mutating=own if current else refused,
        reads_that_resolve_as_mutating=["screenshot", "console_messages", "network_requests"],
    )


_OPEN_PORT = (
    "A DevTools port asks for no password: while it is open, any program on this machine can "
    "drive the browser and every account that it is signed in to."
)
_OWN_SESSIONS = "Of the Chromium back ends, only `devtools` needs a port."
_CAPTURE = "A tab's console and network are captured from the first DevTools tool that touches it."


class DevToolsSetup(Result):
    enabled: bool
    host: str
    port: int | None
    port_source: str
    node_web_socket: bool
    """Always true. Prompts written for the Node server look for it."""
    warning: str
    reachable: bool


class DevToolsStatus(DevToolsSetup):
    browser: str
    protocol_version: str
    target_count: int
    attached_tabs: int
    note: str


async def devtools_status(browser: Browser, config: Config) -> DevToolsStatus:
    """Raises the reason why there is no DevTools, with the set-up among its details."""
    drivers = drivers_of(browser)
    has_port = drivers.uses_port or config.cdp_port or config.turned_off
    setup = DevToolsSetup(
        enabled=drivers.enabled,
        host="127.0.0.1",
        port=config.port if has_port else None,
        port_source=config.port_source if has_port else "ARC_MCP_BROWSER",
        node_web_socket=True,
        warning=_OPEN_PORT if has_port else f"{_OWN_SESSIONS} {_OPEN_PORT}",
        reachable=False,
    )
    try:
        info = await drivers.info()
    except ToolError as error:
        error.details.update(setup.model_dump())
        raise
    return DevToolsStatus(**dict(setup) | vars(info) | {"reachable": True}, note=_CAPTURE)


class CdpStatus(Arguments):
    """Whether DevTools answers, which screenshots, real input and console and network capture
    need, and how to set it up if not."""


@tool("CDP Status", Family.CDP, Effect.READS_BROWSER)
async def cdp_status(args: CdpStatus, browser: Browser, config: Config) -> DevToolsStatus:
    return await devtools_status(browser, config)

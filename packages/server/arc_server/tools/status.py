"""What works, what is missing, and what a call with no `tab_id` would do."""

from pydantic import SerializeAsAny

from arc_core.errors import ToolError
from arc_core.tabs import ListedTab, list_once
from arc_server.arguments import Arguments
from arc_server.browser import Browser, BrowserStatus
from arc_server.guardrails.policy import Guardrails, GuardrailStatus
from arc_server.results import Result, TabRow
from arc_server.state.ownership import Ownership
from arc_server.tool import Effect, Family, tool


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
    user_activity: dict[str, str]
    agent_space: None
    agent_space_name: str
    resolves_to: Resolutions
    own_tabs: list[TabRow]
    stale_tab_count: int
    other_tab_count: int


@tool("Arc Status", Family.TABS, Effect.READS_BROWSER, says_ok=False)
async def arc_status(
    args: ArcStatus, browser: Browser, ownership: Ownership, guardrails: Guardrails
) -> Status:
    about, owned = await browser.status(), ownership.owned
    listed: list[ListedTab] = []
    if about.error is None:
        try:
            listed = list_once(await browser.windows(), owned)
        except ToolError as error:
            about = about.model_copy(update={"error": str(error), "code": error.code})
    own = [TabRow.of(row) for row in listed if row.tab.id in owned]
    stale = await ownership.stale()
    return Status(
        arc=about,
        guardrails=guardrails.status(),
        label=ownership.label,
        session_id=ownership.session_id,
        state_file=str(ownership.file),
        isolation="agent-window",
        agent_window=await browser.agent_window_status(),
        user_activity={"gate": "off"},
        agent_space=None,
        agent_space_name="Agent",
        resolves_to=_resolutions(listed, ownership.current),
        own_tabs=own,
        stale_tab_count=sum(row.tab.id in stale for row in listed),
        other_tab_count=len(listed) - len(own),
    )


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

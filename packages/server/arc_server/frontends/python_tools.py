"""A typed method and a reply for each tool. Made from the tools by `nox -s docs`: do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict, TypeVar

from arc_server.frontends.python_replies import ToolReply

if TYPE_CHECKING:
    from arc_server.arc_files.results import (
        ArchiveRow,
        Duplicate,
        HistoryRow,
        HistoryWindow,
        SpaceTree,
        StaleTab,
    )
    from arc_server.browsers.base import BrowserStatus
    from arc_server.calls.outcome import NewTab
    from arc_server.calls.results import Dialog, Result, SpaceName, TabRow, TabSummary
    from arc_server.frontends.python import TabHandle
    from arc_server.guardrails.policy import GuardrailStatus
    from arc_server.page.downloads import DownloadRow
    from arc_server.page.input.uploads import File
    from arc_server.page.observing import After
    from arc_server.page.ops import FieldAfter, Option, Point
    from arc_server.page.snapshots import Scope, Viewport
    from arc_server.page.targets import Element
    from arc_server.sharing.idle_gate import UserActivity
    from arc_server.tools.capture import TimingEntry
    from arc_server.tools.content import Heading, Match, PageLink, ScrollPosition
    from arc_server.tools.forms import RowFailed, RowSet
    from arc_server.tools.logs import MessageRow, RequestRow
    from arc_server.tools.reading import FrameRow
    from arc_server.tools.screenshots import Truncated
    from arc_server.tools.sharing import ClosedTab
    from arc_server.tools.spaces import SpaceRow
    from arc_server.tools.status import Resolutions

R = TypeVar("R", bound=ToolReply)


class CloseOwnTabsReply(ToolReply):
    closed: int
    tabs: list[ClosedTab] | None
    stale_closed: int | None
    note: str | None


class ClaimTabReply(ToolReply):
    action: str
    exclusive: bool
    ttl_ms: int | None
    tab: TabSummary | None


class ReleaseTabReply(ToolReply):
    action: str
    tab_id: str
    current_tab_id: str | None
    tab: TabSummary | None


class ArcStatusReply(ToolReply):
    arc: BrowserStatus
    guardrails: GuardrailStatus
    label: str
    session_id: str
    state_file: str
    isolation: str
    agent_window: Result
    user_activity: UserActivity
    agent_space: SpaceName | None
    agent_space_name: str
    resolves_to: Resolutions
    own_tabs: list[TabRow]
    stale_tab_count: int
    other_tab_count: int
    config_warnings: list[str] | None


class ListTabsReply(ToolReply):
    scope: str
    count: int
    tabs: list[TabRow]
    blocked_count: int | None


class GetCurrentTabReply(ToolReply):
    id: str
    title: str
    url: str
    withheld: bool | None
    location: str
    mine: bool
    tab: TabSummary | None


class SwitchToTabReply(ToolReply):
    action: str
    tab: TabSummary | None


class CloseTabReply(ToolReply):
    action: str
    tab: TabSummary


class HandOverReply(ToolReply):
    status: Literal["done", "met", "waiting"]
    note: str | None
    user_active: bool | None
    tab: TabSummary | None


class OpenUrlReply(ToolReply):
    action: str
    loaded: bool | None
    ready: str | None
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class GoBackReply(ToolReply):
    action: str
    from_: str
    to: str
    history_length: int
    note: str | None
    loaded: bool | None
    ready: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class GoForwardReply(ToolReply):
    action: str
    from_: str
    to: str
    history_length: int
    note: str | None
    loaded: bool | None
    ready: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class ReloadTabReply(ToolReply):
    action: str
    from_: str
    to: str
    loaded: bool | None
    ready: str | None
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class StopLoadingReply(ToolReply):
    was_loading: bool
    loading: bool
    note: str | None
    tab: TabSummary | None


class WaitForLoadReply(ToolReply):
    ready: str
    url: str
    waited_ms: int
    tab: TabSummary | None


class GetPageContentReply(ToolReply):
    length: int
    truncated: bool
    matched: int
    next_offset: int | None
    note: str | None
    text: str
    returned: int
    hidden_texts: int | None
    tab: TabSummary | None


class GetHtmlReply(ToolReply):
    length: int
    truncated: bool
    matched: int
    next_offset: int | None
    note: str | None
    html: str
    nth: int
    tab: TabSummary | None


class QueryElementsReply(ToolReply):
    selector: str
    total: int
    returned: int
    elements: list[Match]
    note: str | None
    tab: TabSummary | None


class GetLinksReply(ToolReply):
    total: int
    matched: int
    collapsed: int
    returned: int
    links: list[PageLink]
    note: str | None
    tab: TabSummary | None


class GetPageInfoReply(ToolReply):
    title: str
    url: str
    ready: str
    description: str | None
    headings: list[Heading]
    omitted_headings: int | None
    counts: dict[str, int]
    text_length: int
    visibility: str
    viewport: Viewport
    scroll: ScrollPosition
    resources: dict[str, int]
    tab: TabSummary | None


class ColumnDict(TypedDict):
    name: str
    selector: NotRequired[str | None]
    attribute: NotRequired[str | None]


class ExtractReply(ToolReply):
    count: int
    stopped_reason: (
        Literal["limit", "max_chars", "date", "timeout", "interrupted"] | Literal["end", "stalled"]
    )
    total: int | None
    pages: int | None
    repeats: int | None
    hidden_texts: int | None
    truncated: bool | None
    next_cursor: str | None
    note: str | None
    records: list[dict[str, Any]]
    tab: TabSummary | None


class ListFramesReply(ToolReply):
    count: int
    frames: list[FrameRow]
    tab: TabSummary | None


class ReadPageReply(ToolReply):
    region: Literal["modal", "main", "page", "scope"]
    markdown: str
    truncated: bool | None
    next_cursor: str | None
    alerts: list[str] | None
    markdown_alternate: str | None
    scope: Scope | None
    pages: int | None
    hidden_texts: int | None
    note: str | None
    tab: TabSummary | None


class ListDownloadsReply(ToolReply):
    downloads: list[DownloadRow]
    older: int | None


class ReadDownloadReply(ToolReply):
    name: str
    text: str
    length: int
    truncated: bool
    next_offset: int | None
    pages: int | None
    note: str | None


class SnapshotReply(ToolReply):
    url: str
    title: str
    nodes: int
    refs: int
    snapshot: str
    diff: Literal["baseline", "unchanged", "changes", "partial"] | None
    added: int | None
    removed: int | None
    truncated: bool | None
    omitted_lines: int | None
    next_cursor: str | None
    depth_limited: bool | None
    node_limit_hit: bool | None
    hidden_texts: int | None
    scope: Scope | None
    viewport: Viewport | None
    note: str | None
    tab: TabSummary | None


class FindReply(ToolReply):
    matches: int
    returned: int
    snapshot: str
    truncated: bool | None
    hidden_texts: int | None
    note: str | None
    tab: TabSummary | None


class FillReply(ToolReply):
    url_before: str | None
    submitted: bool | None
    has_form: bool | None
    matches: int
    re_resolved: bool | None
    filled: Element
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class FormFieldDict(TypedDict):
    selector: str
    nth: NotRequired[int]
    exact: NotRequired[bool]
    value: NotRequired[str | None]
    secret: NotRequired[str | None]


class FillFormReply(ToolReply):
    url_before: str | None
    submitted: bool | None
    has_form: bool | None
    note: str | None
    filled: int | None
    failed: int | None
    fields: list[RowSet | RowFailed] | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class SelectOptionReply(ToolReply):
    selected: Option | None
    re_resolved: bool | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class PressKeyReply(ToolReply):
    target: dict[str, str]
    default_prevented: bool
    invalid: list[dict[str, str | None]] | None
    re_resolved: bool | None
    key: str
    used_focused_element: bool
    warning: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    tab: TabSummary | None


class TypeReply(ToolReply):
    matches: int
    re_resolved: bool | None
    inserted: int
    value_matches: bool
    length: int
    kind: str
    value: str | None
    hidden: bool | None
    invalid: list[dict[str, str | None]] | None
    typed: int
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class SelectTextReply(ToolReply):
    matches: int
    re_resolved: bool | None
    selected: str
    editable: bool
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class ClickReply(ToolReply):
    matches: int
    re_resolved: bool | None
    clicked: Element
    url_before: str
    control: Element | None
    covered_by: str | None
    invalid: list[dict[str, str | None]] | None
    opens_in_new_tab: str | None
    note: str | None
    warning: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    tab: TabSummary | None


class HoverReply(ToolReply):
    matches: int
    re_resolved: bool | None
    hovered: Element
    covered_by: str | None
    note: str | None
    warning: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    tab: TabSummary | None


class ScrollReply(ToolReply):
    scroll_y: int | None
    page_height: int | None
    viewport: int | None
    moved: int | None
    box: str | None
    scrolled_to: Element | None
    re_resolved: bool | None
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class WaitForReply(ToolReply):
    met: str
    waited_ms: int
    element: Element | None
    context: str | None
    tab: TabSummary | None


class WaitForSelectorReply(ToolReply):
    count: int
    visible: int
    first: Element | None
    stale_ref: str | None
    re_resolved: bool | None
    state: str
    waited_ms: int
    tab: TabSummary | None


class WaitForTextReply(ToolReply):
    found: bool
    scope_matches: int | None
    text_length: int
    matched: str | None
    context: str | None
    state: str
    waited_ms: int
    note: str | None
    tab: TabSummary | None


class ListSpacesReply(ToolReply):
    window_id: str
    agent_space_name: str
    total_tabs: int
    tabs_in_spaces: int
    top_app_count: int
    spaces: list[SpaceRow]


class FocusSpaceReply(ToolReply):
    action: str
    space: SpaceName


class StepDict(TypedDict):
    tool: str
    args: NotRequired[dict[str, Any] | None]


class BatchReply(ToolReply):
    ran: int
    total: int
    results: list[dict[str, Any]]
    truncated: bool | None
    note: str | None
    tab: Any
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None


class ExecuteJavascriptReply(ToolReply):
    form: str
    result: Any
    note: str | None
    tab: TabSummary | None


class CaptureStartReply(ToolReply):
    installed: bool
    already_installed: bool
    note: str
    buffered: int | None
    tab: TabSummary | None


class CaptureReadReply(ToolReply):
    events: list[dict[str, Any]]
    matching: int
    buffered: int
    dropped: int
    now_ms: int
    tab: TabSummary | None


class NetworkEntriesReply(ToolReply):
    total: int
    entries: list[TimingEntry]
    now_ms: int
    buffer_size: int
    tab: TabSummary | None


class CdpStatusReply(ToolReply):
    enabled: bool
    host: str
    port: int | None
    port_source: str
    node_web_socket: bool
    warning: str
    reachable: bool
    browser: str
    protocol_version: str
    target_count: int
    attached_tabs: int
    note: str


class ScreenshotReply(ToolReply):
    scope: str
    format: str
    bytes: int
    width: int
    height: int
    scale: float
    truncated: Truncated | None
    hidden_frames: int | None
    re_resolved: bool | None
    snapshot: str | None
    note: str | None
    tab: TabSummary | None


class TrustedClickReply(ToolReply):
    matches: int
    re_resolved: bool | None
    note: str | None
    clicked: Element
    at: Point
    button: str
    click_count: int
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class TrustedTypeReply(ToolReply):
    matches: int
    re_resolved: bool | None
    note: str | None
    typed: int
    mode: str
    target: Element
    after: FieldAfter | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class TrustedPressKeyReply(ToolReply):
    matches: int | None
    re_resolved: bool | None
    note: str | None
    key: str
    active_element: dict[str, str] | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class TrustedHoverReply(ToolReply):
    matches: int
    re_resolved: bool | None
    note: str | None
    hovered: Element
    at: Point
    hover_applied: bool | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class DragReply(ToolReply):
    matches: int | None
    re_resolved: bool | None
    note: str | None
    from_: Element | Point
    to: Element | Point
    steps: int
    native_drag: bool
    covered_by: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class UploadFileReply(ToolReply):
    matches: int
    re_resolved: bool | None
    files: list[File]
    dropped: bool | None
    clicked: bool | None
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class ClickAtReply(ToolReply):
    matches: int | None
    re_resolved: bool | None
    note: str | None
    clicked: Element
    at: Point
    button: str
    click_count: int
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class SavePdfReply(ToolReply):
    hidden_frames: int | None
    tab: TabSummary | None


class SetViewportReply(ToolReply):
    width: int
    height: int
    mobile: bool
    color_scheme: str
    note: str | None
    after: After | None
    navigated: bool | None
    new_tabs: list[NewTab] | None
    blocked_popups: list[str] | None
    dialog: Dialog | None
    announced: list[str] | None
    selection: str | None
    opened: list[str] | None
    invalid_fields: list[str] | None
    page_errors: list[str] | None
    http_status: int | None
    failed_requests: list[str] | None
    warning: str | None
    tab: TabSummary | None


class HandleDialogReply(ToolReply):
    action: str
    handled: Dialog
    dialog: Dialog | None
    warning: str | None
    tab: TabSummary | None


class ConsoleMessagesReply(ToolReply):
    entries: list[MessageRow]
    tab: TabSummary | None


class NetworkRequestsReply(ToolReply):
    entries: list[RequestRow]
    tab: TabSummary | None


class ResponseBodyReply(ToolReply):
    url: str
    status: int | None
    mime_type: str | None
    body: str
    length: int
    masked: int
    truncated: bool | None
    next_offset: int | None
    tab: TabSummary | None


class SidebarTreeReply(ToolReply):
    as_of: str | None
    note: str
    truncated: bool
    blocked_count: int | None
    open_tabs_not_in_sidebar_file: int | None
    live_error: str | None
    total_tabs: int
    returned_tabs: int
    folder_count: int
    spaces: list[SpaceTree]
    top_apps: list[Any]


class FindStaleTabsReply(ToolReply):
    as_of: str | None
    note: str
    truncated: bool
    blocked_count: int | None
    days: float
    total_tabs: int
    unknown_activity: int
    stale_count: int
    stale: list[StaleTab]
    duplicate_url_count: int | None
    duplicates: list[Duplicate] | None


class SearchArchiveReply(ToolReply):
    as_of: str | None
    note: str
    truncated: bool
    blocked_count: int | None
    archive_size: int
    match_count: int
    results: list[ArchiveRow]


class SearchHistoryReply(ToolReply):
    as_of: str | None
    note: str
    truncated: bool
    blocked_count: int | None
    window: HistoryWindow
    results: list[HistoryRow]


class ToolMethods(ABC):
    """An argument that is None is left out, so the tool's own default applies."""

    @abstractmethod
    async def _call(self, kind: type[R], tool: str, arguments: Mapping[str, object]) -> R: ...

    @abstractmethod
    def _opened(self, reply: OpenUrlReply) -> TabHandle: ...


class BrowserTools(ToolMethods):
    async def close_own_tabs(self, *, include_stale: bool | None = None) -> CloseOwnTabsReply:
        """Close every tab that you opened, and no other.

        include_stale: Also those left by dead runs of your label. Default: False.
        """
        return await self._call(
            CloseOwnTabsReply, "close_own_tabs", {"include_stale": include_stale}
        )

    async def arc_status(self) -> ArcStatusReply:
        """Whether the browser can be reached and what is missing if not, your own tabs, which
        tab a call with no tab_id would use, and the limits that the user has set.
        """
        return await self._call(ArcStatusReply, "arc_status", {})

    async def list_tabs(
        self,
        *,
        scope: Literal["all", "own"] | None = None,
        query: str | None = None,
        space: str | None = None,
        window_id: str | None = None,
    ) -> ListTabsReply:
        """List open tabs. `mine` marks those that you opened, `isActive` the one the user sees:
        any tool takes that one as tab_id "user".

        scope: Default: 'all'.
        query: Part of a title or URL.
        space: A space's title.
        """
        return await self._call(
            ListTabsReply,
            "list_tabs",
            {"scope": scope, "query": query, "space": space, "window_id": window_id},
        )

    async def list_downloads(
        self, *, wait: bool | None = None, timeout_ms: float | None = None
    ) -> ListDownloadsReply:
        """Your downloads, oldest first.

        wait: Until one has ended and none is under way. Default: False.
        timeout_ms: Default: 15000.
        """
        return await self._call(
            ListDownloadsReply, "list_downloads", {"wait": wait, "timeout_ms": timeout_ms}
        )

    async def read_download(
        self,
        *,
        path: str | None = None,
        max_chars: int | None = None,
        offset: int | None = None,
        encoding: Literal[
            "cp874",
            "cp932",
            "cp949",
            "cp950",
            "cp1250",
            "cp1251",
            "cp1252",
            "cp1253",
            "cp1254",
            "cp1255",
            "cp1256",
            "cp1257",
            "cp1258",
            "gb18030",
            "utf-8",
        ]
        | None = None,
    ) -> ReadDownloadReply:
        """The text of a text, CSV or PDF file that you downloaded.

        path: Its path or name. Default: the latest.
        max_chars: Default: 20000.
        offset: The last nextOffset. Default: 0.
        """
        return await self._call(
            ReadDownloadReply,
            "read_download",
            {"path": path, "max_chars": max_chars, "offset": offset, "encoding": encoding},
        )

    async def list_spaces(self) -> ListSpacesReply:
        """List the spaces, with their tab counts and which one the user is in."""
        return await self._call(ListSpacesReply, "list_spaces", {})

    async def focus_space(self, space: str) -> FocusSpaceReply:
        """Turn the user's window to a space. Rarely needed: tabs of other spaces work as they
        are.

        space: Its id or title.
        """
        return await self._call(FocusSpaceReply, "focus_space", {"space": space})

    async def cdp_status(self) -> CdpStatusReply:
        """Whether DevTools answers, which screenshots, real input and console and network
        capture need, and how to set it up if not.
        """
        return await self._call(CdpStatusReply, "cdp_status", {})

    async def sidebar_tree(
        self,
        *,
        space: str | None = None,
        max_items: int | None = None,
        include_urls: bool | None = None,
        match_live: bool | None = None,
    ) -> SidebarTreeReply:
        """Arc's saved sidebar: spaces with their pinned and unpinned tabs and folders, then top
        apps. A tab's id is its tab_id. Works with Arc closed.

        space: Title or id.
        max_items: Counts tabs. Default: 200.
        include_urls: Default: True.
        match_live: Mark the tabs that are open now. Default: False.
        """
        return await self._call(
            SidebarTreeReply,
            "sidebar_tree",
            {
                "space": space,
                "max_items": max_items,
                "include_urls": include_urls,
                "match_live": match_live,
            },
        )

    async def find_stale_tabs(
        self,
        *,
        days: float | None = None,
        space: str | None = None,
        limit: int | None = None,
        include_duplicates: bool | None = None,
    ) -> FindStaleTabsReply:
        """Tabs in Arc's saved sidebar that have been idle for `days`, oldest first, and URLs
        that are there more than once. Closes nothing.

        days: Default: 7.
        space: Title or id.
        limit: Default: 50.
        include_duplicates: Default: True.
        """
        return await self._call(
            FindStaleTabsReply,
            "find_stale_tabs",
            {
                "days": days,
                "space": space,
                "limit": limit,
                "include_duplicates": include_duplicates,
            },
        )

    async def search_archive(
        self,
        *,
        query: str | None = None,
        reason: Literal["any", "auto", "manual"] | None = None,
        since_days: float | None = None,
        limit: int | None = None,
    ) -> SearchArchiveReply:
        """Search the tabs that Arc archived or the user closed, newest first. Every word of
        `query` must be in the title or URL.

        query: Default: ''.
        reason: Default: 'any'.
        limit: Default: 25.
        """
        return await self._call(
            SearchArchiveReply,
            "search_archive",
            {"query": query, "reason": reason, "since_days": since_days, "limit": limit},
        )

    async def search_history(
        self,
        *,
        query: str | None = None,
        since_days: float | None = None,
        until_days: float | None = None,
        limit: int | None = None,
        profile: str | None = None,
    ) -> SearchHistoryReply:
        """Search the pages visited in Arc from since_days ago to until_days ago, newest first.
        Every word of `query` must be in the title or URL. Off unless ARC_MCP_ALLOW_HISTORY=1.

        query: Default: ''.
        since_days: Default: 30.
        until_days: Default: 0.
        limit: Default: 25.
        profile: Default: 'Default'.
        """
        return await self._call(
            SearchHistoryReply,
            "search_history",
            {
                "query": query,
                "since_days": since_days,
                "until_days": until_days,
                "limit": limit,
                "profile": profile,
            },
        )


class TabTools(ToolMethods):
    async def claim_tab(
        self,
        tab_id: str | None = None,
        *,
        exclusive: bool | None = None,
        ttl_ms: float | None = None,
    ) -> ClaimTabReply:
        """Make an open tab your current one, without making it yours to close.

        exclusive: Other agents may then only read it. Default: False.
        ttl_ms: How long an exclusive claim outlasts your last use of the tab. Default:
            300000.
        """
        return await self._call(
            ClaimTabReply, "claim_tab", {"tab_id": tab_id, "exclusive": exclusive, "ttl_ms": ttl_ms}
        )

    async def release_tab(self, *, tab_id: str | None = None) -> ReleaseTabReply:
        """End your claim on a tab, by default your latest. The tab stays open."""
        return await self._call(ReleaseTabReply, "release_tab", {"tab_id": tab_id})

    async def get_current_tab(self, *, tab_id: str | None = None) -> GetCurrentTabReply:
        """The tab that a read with no tab_id would use."""
        return await self._call(GetCurrentTabReply, "get_current_tab", {"tab_id": tab_id})

    async def switch_to_tab(
        self, tab_id: str | None = None, *, activate: bool | None = None
    ) -> SwitchToTabReply:
        """Select a tab in its window, which the user may see. Rarely needed: background tabs
        work.

        activate: Also bring the browser in front of the user. Default: False.
        """
        return await self._call(
            SwitchToTabReply, "switch_to_tab", {"tab_id": tab_id, "activate": activate}
        )

    async def close_tab(self, *, tab_id: str | None = None) -> CloseTabReply:
        """Close a tab: your current one if you opened it, or any that you name."""
        return await self._call(CloseTabReply, "close_tab", {"tab_id": tab_id})

    async def hand_over(
        self,
        reason: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        timeout_ms: float | None = None,
    ) -> HandOverReply:
        """Show the tab to the user for a sign-in, CAPTCHA or payment, until they press Done or
        wait_for shows. While status is waiting, call it again.

        reason: What the user should do.
        timeout_ms: Default: 45000.
        """
        return await self._call(
            HandOverReply,
            "hand_over",
            {"tab_id": tab_id, "reason": reason, "wait_for": wait_for, "timeout_ms": timeout_ms},
        )

    async def open_url(
        self,
        url: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        wait_until_loaded: bool | None = None,
        new_tab: bool | None = None,
        space: str | None = None,
        little_arc: bool | None = None,
        activate: bool | None = None,
    ) -> TabHandle:
        """Open a URL in a new background tab, which becomes your current tab. Starts the browser
        if it is not running.

        timeout_ms: Default: 15000.
        wait_until_loaded: Default: True.
        new_tab: false: load it in tab_id or your current tab. Default: True.
        space: A space's id or title.
        little_arc: Show it in a Little Arc, out of your reach. Default: False.
        activate: Bring it in front of the user. Default: False.
        """
        return self._opened(
            await self._call(
                OpenUrlReply,
                "open_url",
                {
                    "tab_id": tab_id,
                    "wait_for": wait_for,
                    "observe": observe,
                    "timeout_ms": timeout_ms,
                    "wait_until_loaded": wait_until_loaded,
                    "url": url,
                    "new_tab": new_tab,
                    "space": space,
                    "little_arc": little_arc,
                    "activate": activate,
                },
            )
        )

    async def go_back(
        self,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        wait_until_loaded: bool | None = None,
    ) -> GoBackReply:
        """Go back one step in a tab's history.

        timeout_ms: Default: 15000.
        wait_until_loaded: Default: True.
        """
        return await self._call(
            GoBackReply,
            "go_back",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "wait_until_loaded": wait_until_loaded,
            },
        )

    async def go_forward(
        self,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        wait_until_loaded: bool | None = None,
    ) -> GoForwardReply:
        """Go forward one step in a tab's history.

        timeout_ms: Default: 15000.
        wait_until_loaded: Default: True.
        """
        return await self._call(
            GoForwardReply,
            "go_forward",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "wait_until_loaded": wait_until_loaded,
            },
        )

    async def reload_tab(
        self,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        wait_until_loaded: bool | None = None,
    ) -> ReloadTabReply:
        """Reload a tab. This also wakes a sleeping one, without showing it.

        timeout_ms: Default: 15000.
        wait_until_loaded: Default: True.
        """
        return await self._call(
            ReloadTabReply,
            "reload_tab",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "wait_until_loaded": wait_until_loaded,
            },
        )

    async def stop_loading(self, *, tab_id: str | None = None) -> StopLoadingReply:
        """Stop a load that never ends, so that page tools work on what has arrived."""
        return await self._call(StopLoadingReply, "stop_loading", {"tab_id": tab_id})

    async def wait_for_load(
        self,
        *,
        tab_id: str | None = None,
        timeout_ms: float | None = None,
        url_contains: str | None = None,
    ) -> WaitForLoadReply:
        """Wait until a tab has finished loading.

        timeout_ms: Default: 15000.
        url_contains: And until its URL holds this.
        """
        return await self._call(
            WaitForLoadReply,
            "wait_for_load",
            {"tab_id": tab_id, "timeout_ms": timeout_ms, "url_contains": url_contains},
        )

    async def get_page_content(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        max_chars: int | None = None,
        offset: int | None = None,
        first_only: bool | None = None,
        include_hidden: bool | None = None,
    ) -> GetPageContentReply:
        """The visible text of a page or a PDF, or of every match of a selector.

        max_chars: Default: 20000.
        offset: The last nextOffset. Default: 0.
        first_only: Default: False.
        include_hidden: Also unseen text, marked. Default: False.
        """
        return await self._call(
            GetPageContentReply,
            "get_page_content",
            {
                "tab_id": tab_id,
                "selector": selector,
                "max_chars": max_chars,
                "offset": offset,
                "first_only": first_only,
                "include_hidden": include_hidden,
            },
        )

    async def get_html(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        max_chars: int | None = None,
        offset: int | None = None,
        save_as: str | None = None,
        nth: int | None = None,
        outer: bool | None = None,
    ) -> GetHtmlReply:
        """The markup of a page or an element, open shadow roots included and secrets redacted.

        max_chars: Default: 20000.
        offset: The last nextOffset. Default: 0.
        save_as: A file name: write it all there instead.
        nth: Default: 0.
        outer: Default: True.
        """
        return await self._call(
            GetHtmlReply,
            "get_html",
            {
                "tab_id": tab_id,
                "selector": selector,
                "max_chars": max_chars,
                "offset": offset,
                "save_as": save_as,
                "nth": nth,
                "outer": outer,
            },
        )

    async def query_elements(
        self,
        selector: str,
        *,
        tab_id: str | None = None,
        limit: int | None = None,
        visible_only: bool | None = None,
        exact: bool | None = None,
        verbose: bool | None = None,
    ) -> QueryElementsReply:
        """Describe the matches of a selector: text, value, attributes and state. An element's
        index works as nth.

        limit: Default: 40.
        visible_only: Default: False.
        exact: Default: False.
        verbose: Default: False.
        """
        return await self._call(
            QueryElementsReply,
            "query_elements",
            {
                "tab_id": tab_id,
                "selector": selector,
                "limit": limit,
                "visible_only": visible_only,
                "exact": exact,
                "verbose": verbose,
            },
        )

    async def get_links(
        self,
        *,
        tab_id: str | None = None,
        query: str | None = None,
        unique: bool | None = None,
        limit: int | None = None,
    ) -> GetLinksReply:
        """A page's links, with their text and absolute addresses.

        query: A part of the text or the address.
        unique: Default: False.
        limit: Default: 100.
        """
        return await self._call(
            GetLinksReply,
            "get_links",
            {"tab_id": tab_id, "query": query, "unique": unique, "limit": limit},
        )

    async def get_page_info(self, *, tab_id: str | None = None) -> GetPageInfoReply:
        """A cheap overview of a page: title, headings, counts, viewport and scroll position."""
        return await self._call(GetPageInfoReply, "get_page_info", {"tab_id": tab_id})

    async def extract(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        save_as: str | None = None,
        scope: str | None = None,
        fields: Sequence[ColumnDict] | None = None,
        scroll: bool | None = None,
        next: str | None = None,
        limit: int | None = None,
        since: str | None = None,
        unique: bool | None = None,
        wait_ms: float | None = None,
        max_chars: int | None = None,
        cursor: str | None = None,
        include_hidden: bool | None = None,
    ) -> ExtractReply:
        """Records from each match of selector, or each row of a table or list: text or cells,
        links, author and times, or else fields. scroll goes through a lazy or virtual list
        from its top and gives each row once.

        save_as: A file name: write it all there instead.
        selector: Or one row's ref. Default: the main rows.
        scope: Selector: only in this element or frame.
        fields: Each is the text or attribute of a match in the row.
        scroll: Default: False.
        next: Selector: click it for each further page.
        since: ISO date: stop at older rows.
        unique: Also drop distinct rows that read the same. Default: False.
        wait_ms: For more rows to load. Default: 1500.
        max_chars: Default: 60000.
        cursor: The last nextCursor.
        include_hidden: Also unseen text, marked. Default: False.
        """
        return await self._call(
            ExtractReply,
            "extract",
            {
                "tab_id": tab_id,
                "save_as": save_as,
                "selector": selector,
                "scope": scope,
                "fields": fields,
                "scroll": scroll,
                "next": next,
                "limit": limit,
                "since": since,
                "unique": unique,
                "wait_ms": wait_ms,
                "max_chars": max_chars,
                "cursor": cursor,
                "include_hidden": include_hidden,
            },
        )

    async def list_frames(self, *, tab_id: str | None = None) -> ListFramesReply:
        """List a page's frames and whether each can be read. A frame's ref works as a scope."""
        return await self._call(ListFramesReply, "list_frames", {"tab_id": tab_id})

    async def read_page(
        self,
        *,
        tab_id: str | None = None,
        save_as: str | None = None,
        scope: str | None = None,
        max_chars: int | None = None,
        cursor: str | None = None,
        include_hidden: bool | None = None,
    ) -> ReadPageReply:
        """Read a page as Markdown, with refs on its links and controls: an open modal, else the
        main content. Reads a PDF too.

        save_as: A file name: write it all there instead.
        scope: Selector: only this element. body: all.
        max_chars: Default: 20000.
        cursor: The last nextCursor. In a PDF, also page=7.
        include_hidden: Also unseen text, marked. Default: False.
        """
        return await self._call(
            ReadPageReply,
            "read_page",
            {
                "tab_id": tab_id,
                "save_as": save_as,
                "scope": scope,
                "max_chars": max_chars,
                "cursor": cursor,
                "include_hidden": include_hidden,
            },
        )

    async def snapshot(
        self,
        *,
        tab_id: str | None = None,
        save_as: str | None = None,
        interactive_only: bool | None = None,
        viewport_only: bool | None = None,
        scope: str | None = None,
        exclude: str | None = None,
        depth: int | None = None,
        max_chars: int | None = None,
        cursor: str | None = None,
        boxes: bool | None = None,
        include_hidden: bool | None = None,
        diff: bool | None = None,
    ) -> SnapshotReply:
        """List a page as a tree of roles, names and text, with a ref to act on for each element.

        save_as: A file name: write it all there instead.
        interactive_only: Default: False.
        viewport_only: Default: False.
        scope: Selector: only this element.
        exclude: Selector: leave these out.
        max_chars: Default: 20000.
        cursor: The last nextCursor.
        boxes: Default: False.
        include_hidden: Also unseen text, marked. Default: False.
        diff: Only changes since the last snapshot. Default: False.
        """
        return await self._call(
            SnapshotReply,
            "snapshot",
            {
                "tab_id": tab_id,
                "save_as": save_as,
                "interactive_only": interactive_only,
                "viewport_only": viewport_only,
                "scope": scope,
                "exclude": exclude,
                "depth": depth,
                "max_chars": max_chars,
                "cursor": cursor,
                "boxes": boxes,
                "include_hidden": include_hidden,
                "diff": diff,
            },
        )

    async def find(
        self,
        query: str,
        *,
        tab_id: str | None = None,
        interactive_only: bool | None = None,
        scope: str | None = None,
        max_chars: int | None = None,
        include_hidden: bool | None = None,
    ) -> FindReply:
        """Search a page's snapshot: the best lines with every word of query, with their refs and
        ancestors. The cheapest way to a ref.

        interactive_only: Default: False.
        scope: Selector: only this element.
        max_chars: Default: 600.
        include_hidden: Also unseen text, marked. Default: False.
        """
        return await self._call(
            FindReply,
            "find",
            {
                "tab_id": tab_id,
                "query": query,
                "interactive_only": interactive_only,
                "scope": scope,
                "max_chars": max_chars,
                "include_hidden": include_hidden,
            },
        )

    async def fill(
        self,
        selector: str,
        value: str | None = None,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        exact: bool | None = None,
        verbose: bool | None = None,
        secret: str | None = None,
        submit: bool | None = None,
        input: Literal["auto", "trusted", "synthetic"] | None = None,
    ) -> FillReply:
        """Replace the text of an input, textarea or editor, or set a slider. Fails if the field
        does not keep it. Dates are YYYY-MM-DD.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        exact: Default: False.
        verbose: Default: False.
        secret: In place of value: a stored secret's name.
        submit: Then submit its form, as Enter does. Default: False.
        input: auto: trusted in your own background tabs. Default: 'auto'.
        """
        return await self._call(
            FillReply,
            "fill",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "verbose": verbose,
                "value": value,
                "secret": secret,
                "submit": submit,
                "input": input,
            },
        )

    async def fill_form(
        self,
        fields: Sequence[FormFieldDict],
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        submit: bool | None = None,
    ) -> FillFormReply:
        """Set fields in order: text, a select (an option's value or label), a checkbox (true or
        false) or a radio (true, or a value or label in its group).

        timeout_ms: Default: 10000.
        submit: Then submit the form, if every field was set. Default: False.
        """
        return await self._call(
            FillFormReply,
            "fill_form",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "fields": fields,
                "submit": submit,
            },
        )

    async def select_option(
        self,
        selector: str,
        option: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
    ) -> SelectOptionReply:
        """Choose an option of a <select>. For any other dropdown, click it and then its option.

        timeout_ms: Default: 10000.
        option: Its value or label; a JSON list for a multiple select.
        """
        return await self._call(
            SelectOptionReply,
            "select_option",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "option": option,
            },
        )

    async def press_key(
        self,
        key: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        selector: str | None = None,
        exact: bool | None = None,
        repeat: int | None = None,
        input: Literal["auto", "trusted", "synthetic"] | None = None,
    ) -> PressKeyReply:
        """Press a key in an element, or where the focus is. Enter submits, Tab moves on, Escape
        closes. Meta+C, Meta+X and Meta+V use your own clipboard, not the user's.

        timeout_ms: Default: 10000.
        key: A character, or a name such as ArrowDown or Shift+Tab.
        exact: Default: False.
        repeat: Default: 1.
        input: auto: trusted in your own background tabs. Default: 'auto'.
        """
        return await self._call(
            PressKeyReply,
            "press_key",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "key": key,
                "selector": selector,
                "exact": exact,
                "repeat": repeat,
                "input": input,
            },
        )

    async def type(
        self,
        selector: str,
        text: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        clear: bool | None = None,
        delay_ms: float | None = None,
        exact: bool | None = None,
        input: Literal["auto", "trusted", "synthetic"] | None = None,
    ) -> TypeReply:
        """Type text key by key, after what the field holds: for masks, autocompletes and code
        boxes that fill does not satisfy. A line break is Enter.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        clear: Empty the field first. Default: False.
        delay_ms: Between keys. Default: 0.
        exact: Default: False.
        input: auto: trusted in your own background tabs. Default: 'auto'.
        """
        return await self._call(
            TypeReply,
            "type",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "text": text,
                "nth": nth,
                "clear": clear,
                "delay_ms": delay_ms,
                "exact": exact,
                "input": input,
            },
        )

    async def select_text(
        self,
        text: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        selector: str | None = None,
        nth: int | None = None,
    ) -> SelectTextReply:
        """Select a phrase in a page, editor or field, so that the next key or button acts on it.

        timeout_ms: Default: 10000.
        selector: Only in this element.
        nth: Which occurrence. Default: 0.
        """
        return await self._call(
            SelectTextReply,
            "select_text",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "text": text,
                "selector": selector,
                "nth": nth,
            },
        )

    async def click(
        self,
        selector: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        exact: bool | None = None,
        verbose: bool | None = None,
        strict: bool | None = None,
        button: Literal["left", "right", "middle"] | None = None,
        click_count: int | None = None,
        modifiers: Sequence[Literal["Alt", "Control", "Meta", "Shift"]] | None = None,
        input: Literal["auto", "trusted", "synthetic"] | None = None,
    ) -> ClickReply:
        """Click an element, scrolling to it first. A disabled one is refused; a covered one is
        clicked, with coveredBy. `clicked` is its state afterwards.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        exact: Default: False.
        verbose: Default: False.
        strict: Refuse a covered or hidden element. Default: False.
        button: Default: 'left'.
        click_count: Default: 1.
        modifiers: Default: [].
        input: auto: trusted in your own background tabs. Default: 'auto'.
        """
        return await self._call(
            ClickReply,
            "click",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "verbose": verbose,
                "strict": strict,
                "button": button,
                "click_count": click_count,
                "modifiers": modifiers,
                "input": input,
            },
        )

    async def hover(
        self,
        selector: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        exact: bool | None = None,
        verbose: bool | None = None,
        input: Literal["auto", "trusted", "synthetic"] | None = None,
    ) -> HoverReply:
        """Move the pointer over an element, so that its menu or tooltip opens.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        exact: Default: False.
        verbose: Default: False.
        input: auto: trusted in your own background tabs. Default: 'auto'.
        """
        return await self._call(
            HoverReply,
            "hover",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "verbose": verbose,
                "input": input,
            },
        )

    async def scroll(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        direction: Literal["down", "up", "top", "bottom"] | None = None,
        amount: float | None = None,
        exact: bool | None = None,
        verbose: bool | None = None,
    ) -> ScrollReply:
        """Scroll the page, or the box that scrolls in its place. A selector alone is brought
        into view; with a direction, that box scrolls.

        timeout_ms: Default: 10000.
        direction: Default: 'down'.
        amount: Pixels. Default: 800.
        exact: Default: False.
        verbose: Default: False.
        """
        return await self._call(
            ScrollReply,
            "scroll",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "direction": direction,
                "amount": amount,
                "exact": exact,
                "verbose": verbose,
            },
        )

    async def wait_for(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        text: str | None = None,
        absent: str | None = None,
        url_contains: str | None = None,
        still_ms: float | None = None,
        scope: str | None = None,
        timeout_ms: float | None = None,
    ) -> WaitForReply:
        """Wait for the first of the conditions given, even across a navigation.

        selector: This shows.
        absent: Selector: this no longer shows.
        still_ms: The text changes, then rests this long with nothing loading.
        scope: Selector: where text and still_ms look.
        timeout_ms: Default: 10000.
        """
        return await self._call(
            WaitForReply,
            "wait_for",
            {
                "tab_id": tab_id,
                "selector": selector,
                "text": text,
                "absent": absent,
                "url_contains": url_contains,
                "still_ms": still_ms,
                "scope": scope,
                "timeout_ms": timeout_ms,
            },
        )

    async def wait_for_selector(
        self,
        selector: str,
        *,
        tab_id: str | None = None,
        state: Literal["present", "visible", "absent"] | None = None,
        timeout_ms: float | None = None,
        exact: bool | None = None,
        verbose: bool | None = None,
    ) -> WaitForSelectorReply:
        """Wait until an element is visible, present or absent.

        state: Default: 'visible'.
        timeout_ms: Default: 10000.
        exact: Default: False.
        verbose: Default: False.
        """
        return await self._call(
            WaitForSelectorReply,
            "wait_for_selector",
            {
                "tab_id": tab_id,
                "selector": selector,
                "state": state,
                "timeout_ms": timeout_ms,
                "exact": exact,
                "verbose": verbose,
            },
        )

    async def wait_for_text(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        texts: Sequence[str] | None = None,
        regex: str | None = None,
        state: Literal["present", "absent"] | None = None,
        case_sensitive: bool | None = None,
        timeout_ms: float | None = None,
    ) -> WaitForTextReply:
        """Wait until any of texts, or a JavaScript regex, is present in a page's visible text,
        or until all are absent. selector narrows where to look.

        state: Default: 'present'.
        case_sensitive: Default: False.
        timeout_ms: Default: 10000.
        """
        return await self._call(
            WaitForTextReply,
            "wait_for_text",
            {
                "tab_id": tab_id,
                "texts": texts,
                "regex": regex,
                "state": state,
                "selector": selector,
                "case_sensitive": case_sensitive,
                "timeout_ms": timeout_ms,
            },
        )

    async def batch(
        self,
        steps: Sequence[StepDict],
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        continue_on_error: bool | None = None,
    ) -> BatchReply:
        """Run tools in order in one call, stopping at the first failure. tab_id is each step's
        default.

        timeout_ms: Default: 10000.
        continue_on_error: Default: False.
        """
        return await self._call(
            BatchReply,
            "batch",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "steps": steps,
                "continue_on_error": continue_on_error,
            },
        )

    async def execute_javascript(
        self,
        code: str,
        *,
        tab_id: str | None = None,
        save_as: str | None = None,
        timeout_ms: float | None = None,
    ) -> ExecuteJavascriptReply:
        """Run JavaScript in a tab and return its value as JSON; a promise is awaited. It sees
        the page's DOM but not the page's variables. `A` has all(selector), one(selector), and
        for an element click, setValue, key, describe and visible.

        save_as: A file name: write it all there instead.
        code: An expression, or statements with a return.
        timeout_ms: How long to await a promise. Default: 30000.
        """
        return await self._call(
            ExecuteJavascriptReply,
            "execute_javascript",
            {"tab_id": tab_id, "save_as": save_as, "code": code, "timeout_ms": timeout_ms},
        )

    async def capture_start(
        self, *, tab_id: str | None = None, include_query: bool | None = None
    ) -> CaptureStartReply:
        """Record the page's console, errors, fetch and XHR from now until it navigates. A strict
        CSP prevents it.

        include_query: Default: False.
        """
        return await self._call(
            CaptureStartReply, "capture_start", {"tab_id": tab_id, "include_query": include_query}
        )

    async def capture_read(
        self,
        *,
        tab_id: str | None = None,
        kind: Literal["all", "console", "error", "network"] | None = None,
        max: int | None = None,
        clear: bool | None = None,
    ) -> CaptureReadReply:
        """Read what capture_start recorded, oldest first.

        kind: Default: 'all'.
        max: Default: 100.
        clear: Forget the events returned. Default: False.
        """
        return await self._call(
            CaptureReadReply,
            "capture_read",
            {"tab_id": tab_id, "kind": kind, "max": max, "clear": clear},
        )

    async def network_entries(
        self,
        *,
        tab_id: str | None = None,
        filter: str | None = None,
        since_ms: float | None = None,
        limit: int | None = None,
        include_query: bool | None = None,
    ) -> NetworkEntriesReply:
        """List the newest finished requests from the page's own timing records. Needs no
        recorder.

        filter: A part of the URL.
        since_ms: An earlier reply's nowMs.
        limit: Default: 100.
        include_query: Default: False.
        """
        return await self._call(
            NetworkEntriesReply,
            "network_entries",
            {
                "tab_id": tab_id,
                "filter": filter,
                "since_ms": since_ms,
                "limit": limit,
                "include_query": include_query,
            },
        )

    async def screenshot(
        self,
        selector: str | None = None,
        *,
        tab_id: str | None = None,
        save_as: str | None = None,
        nth: int | None = None,
        exact: bool | None = None,
        full_page: bool | None = None,
        labels: bool | None = None,
        format: Literal["png", "jpeg"] | None = None,
        quality: int | None = None,
        max_width: int | None = None,
        activate: bool | None = None,
        timeout_ms: float | None = None,
    ) -> ScreenshotReply:
        """Picture the viewport, the full page or one element, even in a background tab. Fitted
        to 2000 px; scale is image pixels per CSS pixel.

        save_as: A file name: write it all there instead.
        nth: Default: 0.
        exact: Default: False.
        full_page: Default: False.
        labels: Draw each control's ref on it. Default: False.
        format: Default: 'png'.
        quality: Default: 80.
        activate: Show the tab briefly. Rarely needed. Default: False.
        timeout_ms: Default: 15000.
        """
        return await self._call(
            ScreenshotReply,
            "screenshot",
            {
                "tab_id": tab_id,
                "save_as": save_as,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "full_page": full_page,
                "labels": labels,
                "format": format,
                "quality": quality,
                "max_width": max_width,
                "activate": activate,
                "timeout_ms": timeout_ms,
            },
        )

    async def trusted_click(
        self,
        selector: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        exact: bool | None = None,
        button: Literal["left", "right", "middle"] | None = None,
        click_count: int | None = None,
    ) -> TrustedClickReply:
        """Click with the real mouse (isTrusted), for a page that ignores click. A covered
        element is refused.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        exact: Default: False.
        button: Default: 'left'.
        click_count: Default: 1.
        """
        return await self._call(
            TrustedClickReply,
            "trusted_click",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "button": button,
                "click_count": click_count,
            },
        )

    async def trusted_type(
        self,
        text: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        selector: str | None = None,
        nth: int | None = None,
        exact: bool | None = None,
        per_key: bool | None = None,
        clear: bool | None = None,
    ) -> TrustedTypeReply:
        """Type with the real keyboard, for a page that ignores fill and type.

        timeout_ms: Default: 10000.
        selector: Default: whatever has the focus.
        nth: Default: 0.
        exact: Default: False.
        per_key: Key events for each character; a newline is Enter. Default: False.
        clear: Replace what the field holds. Default: False.
        """
        return await self._call(
            TrustedTypeReply,
            "trusted_type",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "text": text,
                "per_key": per_key,
                "clear": clear,
            },
        )

    async def trusted_press_key(
        self,
        key: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        selector: str | None = None,
        nth: int | None = None,
        exact: bool | None = None,
    ) -> TrustedPressKeyReply:
        """Press a key or a chord on the real keyboard, such as Enter, Shift+Tab or Meta+A.

        timeout_ms: Default: 10000.
        selector: Default: whatever has the focus.
        nth: Default: 0.
        exact: Default: False.
        """
        return await self._call(
            TrustedPressKeyReply,
            "trusted_press_key",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "key": key,
            },
        )

    async def trusted_hover(
        self,
        selector: str,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        exact: bool | None = None,
    ) -> TrustedHoverReply:
        """Move the real pointer over an element, so that CSS :hover applies too.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        exact: Default: False.
        """
        return await self._call(
            TrustedHoverReply,
            "trusted_hover",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
            },
        )

    async def drag(
        self,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        from_selector: str | None = None,
        from_nth: int | None = None,
        from_x: float | None = None,
        from_y: float | None = None,
        to_selector: str | None = None,
        to_nth: int | None = None,
        to_x: float | None = None,
        to_y: float | None = None,
        steps: int | None = None,
    ) -> DragReply:
        """Drag with the real mouse, drag and drop included. Each end is a selector, or x and y
        in the viewport.

        timeout_ms: Default: 10000.
        from_nth: Default: 0.
        to_nth: Default: 0.
        steps: Default: 12.
        """
        return await self._call(
            DragReply,
            "drag",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "from_selector": from_selector,
                "from_nth": from_nth,
                "from_x": from_x,
                "from_y": from_y,
                "to_selector": to_selector,
                "to_nth": to_nth,
                "to_x": to_x,
                "to_y": to_y,
                "steps": steps,
            },
        )

    async def upload_file(
        self,
        selector: str,
        paths: Sequence[str],
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        nth: int | None = None,
        exact: bool | None = None,
    ) -> UploadFileReply:
        """Give files to a file input (even a hidden one), to the button that opens a chooser, or
        to a drop zone.

        timeout_ms: Default: 10000.
        nth: Default: 0.
        exact: Default: False.
        paths: Absolute paths.
        """
        return await self._call(
            UploadFileReply,
            "upload_file",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "selector": selector,
                "nth": nth,
                "exact": exact,
                "paths": paths,
            },
        )

    async def click_at(
        self,
        x: float,
        y: float,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        button: Literal["left", "right", "middle"] | None = None,
        click_count: int | None = None,
    ) -> ClickAtReply:
        """Click with the real mouse at a point of the viewport, in CSS pixels: a screenshot's
        pixels divided by its scale. For a canvas, or what no selector reaches.

        timeout_ms: Default: 10000.
        button: Default: 'left'.
        click_count: Default: 1.
        """
        return await self._call(
            ClickAtReply,
            "click_at",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "button": button,
                "click_count": click_count,
                "x": x,
                "y": y,
            },
        )

    async def save_pdf(
        self,
        *,
        tab_id: str | None = None,
        save_as: str | None = None,
        paper: Literal["a4", "letter"] | None = None,
        landscape: bool | None = None,
    ) -> SavePdfReply:
        """Print a page to a PDF file, by default named after its title.

        save_as: A file name: write it all there instead.
        paper: Default: 'a4'.
        landscape: Default: False.
        """
        return await self._call(
            SavePdfReply,
            "save_pdf",
            {"tab_id": tab_id, "save_as": save_as, "paper": paper, "landscape": landscape},
        )

    async def set_viewport(
        self,
        *,
        tab_id: str | None = None,
        wait_for: str | None = None,
        observe: Literal["diff", "interactive", "page"] | None = None,
        timeout_ms: float | None = None,
        settle_ms: float | None = None,
        width: int | None = None,
        height: int | None = None,
        device: Literal["phone", "tablet", "desktop"] | None = None,
        mobile: bool | None = None,
        color_scheme: Literal["light", "dark"] | None = None,
        reset: bool | None = None,
    ) -> SetViewportReply:
        """Give one of your own tabs a size in CSS pixels, or a colour scheme. Both last until
        reset.

        timeout_ms: Default: 10000.
        mobile: Touch, and a phone's layout.
        reset: Default: False.
        """
        return await self._call(
            SetViewportReply,
            "set_viewport",
            {
                "tab_id": tab_id,
                "wait_for": wait_for,
                "observe": observe,
                "timeout_ms": timeout_ms,
                "settle_ms": settle_ms,
                "width": width,
                "height": height,
                "device": device,
                "mobile": mobile,
                "color_scheme": color_scheme,
                "reset": reset,
            },
        )

    async def handle_dialog(
        self,
        action: Literal["accept", "dismiss"],
        *,
        tab_id: str | None = None,
        prompt_text: str | None = None,
    ) -> HandleDialogReply:
        """Answer the alert, confirm, prompt or leave-page dialog that blocks a tab."""
        return await self._call(
            HandleDialogReply,
            "handle_dialog",
            {"tab_id": tab_id, "action": action, "prompt_text": prompt_text},
        )

    async def console_messages(
        self,
        *,
        tab_id: str | None = None,
        limit: int | None = None,
        clear: bool | None = None,
        level: Literal["all", "error", "warning", "info", "log", "debug"] | None = None,
    ) -> ConsoleMessagesReply:
        """A tab's newest console messages, uncaught errors and browser warnings.

        limit: Default: 100.
        clear: Then forget all entries. Default: False.
        level: Default: 'all'.
        """
        return await self._call(
            ConsoleMessagesReply,
            "console_messages",
            {"tab_id": tab_id, "limit": limit, "clear": clear, "level": level},
        )

    async def network_requests(
        self,
        *,
        tab_id: str | None = None,
        limit: int | None = None,
        clear: bool | None = None,
        url_contains: str | None = None,
        type: str | None = None,
        failed_only: bool | None = None,
        include_headers: bool | None = None,
        include_query: bool | None = None,
    ) -> NetworkRequestsReply:
        """A tab's newest requests, since a DevTools tool first touched it: call this once before
        the action. Secret headers are always hidden.

        limit: Default: 100.
        clear: Then forget all entries. Default: False.
        type: Such as Fetch, XHR, Document or Script.
        failed_only: Network errors, and statuses from 400. Default: False.
        include_headers: Default: False.
        include_query: Default: False.
        """
        return await self._call(
            NetworkRequestsReply,
            "network_requests",
            {
                "tab_id": tab_id,
                "limit": limit,
                "clear": clear,
                "url_contains": url_contains,
                "type": type,
                "failed_only": failed_only,
                "include_headers": include_headers,
                "include_query": include_query,
            },
        )

    async def response_body(
        self,
        request_id: str,
        *,
        tab_id: str | None = None,
        max_chars: int | None = None,
        offset: int | None = None,
    ) -> ResponseBodyReply:
        """The text of one response, with token-like values masked. Only for origins that the
        user lists in ARC_MCP_BODY_ORIGINS.

        request_id: An id from network_requests.
        max_chars: Default: 20000.
        offset: Default: 0.
        """
        return await self._call(
            ResponseBodyReply,
            "response_body",
            {"tab_id": tab_id, "request_id": request_id, "max_chars": max_chars, "offset": offset},
        )

"""What the text format says first for each tool, and what it takes to be routine."""

from collections.abc import Mapping

HEADLINES = {
    **dict.fromkeys(("click", "trusted_click", "click_at"), "clicked {clicked}"),
    **dict.fromkeys(("hover", "trusted_hover"), "hovering over {hovered}"),
    **dict.fromkeys(("type", "trusted_type"), "typed {typed} characters"),
    **dict.fromkeys(("press_key", "trusted_press_key"), "pressed {key}"),
    **dict.fromkeys(("wait_for_selector", "wait_for_text"), "it is {state}"),
    "batch": "ran {ran} of {total} steps",
    "close_own_tabs": "closed {closed} tabs",
    "drag": "dragged {from} to {to}",
    "extract": "{count} records; stopped by: {stoppedReason}",
    "fill": "filled {filled}",
    "fill_form": "filled {filled} fields",
    "find": "{matches} matches",
    "handle_dialog": "answered ({action}): {handled}",
    "list_tabs": "{count} tabs",
    "screenshot": "picture of the {scope}, {width}x{height}, scale {scale}",
    "scroll": "scrolled {moved} px, to {scrollY} of {pageHeight}",
    "select_option": "selected {selected}",
    "select_text": "selected: {selected}",
    "upload_file": "uploaded {files}",
    "wait_for": "met: {met}",
    "wait_for_load": "the page is {ready}",
}
"""Each field is a key of the JSON. Another tool begins with its `action`, if it has one."""

NAMES_ITS_TAB = frozenset(
    {
        "open_url",
        "get_current_tab",
        "close_tab",
        "switch_to_tab",
        "claim_tab",
        "go_back",
        "go_forward",
        "reload_tab",
    }
)
OUR_SENTENCES = ("error", "note", "warning", "settleNote")
"""The keys whose values may send an agent to another tool."""
IN_THE_ERROR = frozenset({"note", "staleRef", "newRef", "matches", "filled", "failed"})
"""A failure's keys that are left out where its message says the same."""
PAGE_TEXT = frozenset({"markdown", "snapshot", "text", "html", "body", "context"})
PAGE_WORDS = frozenset({"announced", "pageErrors"})
"""Short texts of the page's, each of which is written in quotes."""
VERBATIM = frozenset({"result", "records", "results"})
"""Data whose keys are the page's or the agent's, and mean nothing to us."""
LISTINGS = frozenset({"tabs", "records", "results", "entries", "elements", "links", "events"})
TABS = frozenset(
    {
        "tab",
        "tabs",
        "newTabs",
        "ownTabs",
        "leftOpen",
        "stale",
        "pinned",
        "unpinned",
        "children",
        "topApps",
    }
)
TAB_IDS = frozenset({"tabId", "currentTabId", "claimed"})
SIZES = frozenset({"max_chars", "max_items", "limit", "max"})
"""The arguments by which a call chooses the size of its reply."""

_BOOKKEEPING = frozenset(
    """
    settledMs mutations urlBefore waitedMs nodes refs added removed omittedLines returned at
    hasForm usedFocusedElement defaultPrevented inserted kind mode openedIn historyLength from
    restoredUserTab userIdleCheck blocked timedOut format capturingSince form navigated
    """.split()
)
"""Figures that no agent acts on, and facts that the address or the error already gives."""

_AS_EXPECTED: Mapping[str, object] = {
    **dict.fromkeys(("settled", "loaded", "met", "valueMatches", "hoverApplied", "found"), True),
    **dict.fromkeys(("failed", "dropped", "waitedForUserMs", "masked", "collapsed", "nth"), 0),
    **dict.fromkeys(("matches", "matched", "clickCount"), 1),
    **dict.fromkeys(("truncated", "heldBefore", "nativeDrag"), False),
    "button": "left",
    "focusRestored": True,
    "diff": "changes",
    "input": "trusted",
    "ready": "complete",
    "scope": {"matched": 1},
    "settleNote": "A new page has loaded.",
    "snapshot": "unchanged",
}
_ROUTINE_FOR = {
    "screenshot": {"bytes"},
    "list_tabs": {"scope"},
    "query_elements": {"selector"},
    "type": {"length", "target"},
    "press_key": {"target"},
    "drag": {"steps"},
    "scroll": {"viewport"},
}
_WORDING: Mapping[tuple[str, object], str] = {
    ("diff", "baseline"): "diff: the whole page follows",
    ("region", "modal"): "region: a modal, which covers the rest of the page",
}


def is_routine(tool: str, key: str, value: object) -> bool:
    if value in (None, [], {}) or key in _BOOKKEEPING or key in _ROUTINE_FOR.get(tool, ()):
        return True
    if key == "region":
        return value != "modal"
    if key == "agentWindow" and tool == "open_url":
        return isinstance(value, dict) and "note" not in value
    return key in _AS_EXPECTED and value == _AS_EXPECTED[key]


def wording(key: str, value: object) -> str | None:
    """The line for a value that would mean nothing to an agent without the manual."""
    if key == "hiddenTexts":
        return f"invisible texts left out: {value}"
    return _WORDING.get((key, value)) if isinstance(value, str) else None

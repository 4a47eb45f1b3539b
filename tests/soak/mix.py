"""The calls of a soak run."""

import string
from dataclasses import dataclass

from tests.soak.shop import BUTTONS


@dataclass(frozen=True)
class Planned:
    tool: str
    arguments: dict
    action: str | None = None
    """What the page tells the site when the call reaches it."""
    names_page: bool = False
    """Whether the answer itself, and not only its `tab`, must hold the page's name."""


def _script(serial):
    return (
        "const button = document.querySelector('[name=script]');"
        f"button.value = {serial}; button.click(); return document.title"
    )


def plan(chance, serial, turn):
    """`serial` is unique in the run, and `turn` counts the calls on one tab."""
    button, key = turn % BUTTONS, string.ascii_lowercase[turn % 26]
    buy = {"selector": f"text=Buy {button}", "exact": True, "settle_ms": 0}
    note = {"selector": "label=Note", "value": f"note {serial}", "settle_ms": 0}
    keys = {"selector": "#keys", "key": key, "settle_ms": 0}
    steps = [{"tool": "fill", "args": note}, {"tool": "get_page_content"}]
    weighted = [
        (8, Planned("get_page_content", {}, names_page=True)),
        (6, Planned("snapshot", {}, names_page=True)),
        (2, Planned("snapshot", {"diff": True})),
        (4, Planned("read_page", {}, names_page=True)),
        (4, Planned("find", {"query": "shop"}, names_page=True)),
        (4, Planned("query_elements", {"selector": "h1"}, names_page=True)),
        (2, Planned("get_html", {"selector": "h1"}, names_page=True)),
        (2, Planned("get_links", {})),
        (2, Planned("get_current_tab", {})),
        (2, Planned("wait_for_selector", {"selector": "h1"}, names_page=True)),
        (2, Planned("wait_for_text", {"regex": r"shop-\d+-"}, names_page=True)),
        (1, Planned("console_messages", {})),
        (1, Planned("claim_tab", {"exclusive": True})),
        (2, Planned("scroll", {"direction": "top"})),
        (2, Planned("hover", {"selector": "a"})),
        (8, Planned("click", buy, f"click {button}")),
        (1, Planned("click", buy | {"settle_ms": 50}, f"click {button}")),
        (2, Planned("trusted_click", buy, f"click {button}")),
        (6, Planned("fill", note, f"fill note {serial}")),
        (3, Planned("press_key", keys, f"key {key}")),
        (6, Planned("execute_javascript", {"code": _script(serial)}, f"script {serial}", True)),
        (2, Planned("batch", {"steps": steps}, f"fill note {serial}", True)),
    ]
    weights, calls = zip(*weighted, strict=True)
    # A tab meets every kind of call early, so that what one installs is in the first weighing.
    return calls[turn - 1] if turn <= len(calls) else chance.choices(calls, weights)[0]

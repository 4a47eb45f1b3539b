"""The calls of a soak run."""

import string
from dataclasses import dataclass

from tests.soak.shop import BUTTONS, DOWNLOAD

SAVED = "saved"
"""The folder, in the output folder, of all that `save_as` writes."""


@dataclass(frozen=True)
class Planned:
    tool: str
    arguments: dict
    action: str | None = None
    """What the page tells the site when the call reaches it."""
    names_page: bool = False
    """Whether the answer itself, and not only its `tab`, must hold the page's name."""
    saves: bytes | None = None
    """What the file that it saves must hold."""


def _script(serial):
    return (
        "const button = document.querySelector('[name=script]');"
        f"button.value = {serial}; button.click(); return document.title"
    )


def plan(chance, serial, slot, folder):
    """`serial` is unique in the run, and `folder` is for files to upload."""
    turn, title = slot.turns, f"shop-{slot.name}-".encode()
    button, key = turn % BUTTONS, string.ascii_lowercase[turn % 26]
    buy = {"selector": f"text=Buy {button}", "exact": True, "settle_ms": 0}
    note = {"selector": "label=Note", "value": f"note {serial}", "settle_ms": 0}
    keys = {"selector": "#keys", "key": key, "settle_ms": 0}
    steps = [{"tool": "fill", "args": note}, {"tool": "get_page_content"}]
    # These leave the waiting to the server.
    waited_buy = {"selector": buy["selector"], "exact": True}
    field = {"selector": "label=Note", "value": note["value"]}
    files = {"selector": "[type=file]", "paths": [str(folder / f"{serial}.txt")]}
    saved = {"save_as": f"{SAVED}/{serial}"}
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
        (4, Planned("click", waited_buy, f"click {button}")),
        (1, Planned("click", waited_buy | {"observe": "page"}, f"click {button}", True)),
        (3, Planned("fill", field, f"fill note {serial}")),
        (1, Planned("fill_form", {"fields": [field]}, f"fill note {serial}")),
        (1, Planned("click", {"selector": "#file"}, DOWNLOAD)),
        (1, Planned("upload_file", files, f"fill {serial}.txt")),
        (1, Planned("select_text", {"text": "Keys"})),
        (1, Planned("set_viewport", {"width": 700 + turn % 2 * 100, "height": 600})),
        (2, Planned("extract", {"selector": "h1"}, names_page=True)),
        (1, Planned("read_page", saved, saves=title)),
        (1, Planned("extract", {"selector": "h1"} | saved, saves=title)),
        (0.3, Planned("save_pdf", saved, saves=b"%%EOF")),
        (0.3, Planned("screenshot", saved, saves=b"IEND")),
    ]
    weights, calls = zip(*weighted, strict=True)
    # A tab meets every kind of call early, so that what one installs is in the first weighing.
    # Each begins at another kind, so that a short run has them all too.
    if turn <= len(calls):
        return calls[(turn + int(slot.name) * 3) % len(calls)]
    return chance.choices(calls, weights)[0]

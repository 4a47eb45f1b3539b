"""The jobs that are recorded. Between them they call every tool that talks to a browser.

Each leaves the user's tabs be, and waits for what it has begun before it acts again.
"""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from arc_simulator.record.agent import Agent

_CHECKOUT = Path(__file__).parent.parent.parent.parent.parent
_PATIENTLY = {"timeout_ms": 30_000}


@dataclass(frozen=True)
class Scenario:
    job: Callable[[Agent], Awaitable[None]] | Path
    """A function, or an example program that takes the server's command."""
    devtools: bool = False


async def tabs(agent: Agent) -> None:
    order, receipt = f"{agent.site}/order.html", f"{agent.site}/receipt.html"
    first = (await agent("open_url", "Order", url=order, **_PATIENTLY))["tab"]["id"]
    await agent("open_url", "Receipt", url=receipt, new_tab=False, **_PATIENTLY)
    await agent("go_back", "Order", **_PATIENTLY)
    await agent("go_forward", "Receipt", **_PATIENTLY)
    await agent("reload_tab", "Receipt", **_PATIENTLY)
    await agent("wait_for_load", "Receipt", **_PATIENTLY)
    await agent("stop_loading")
    await agent("open_url", "Order", url=order, **_PATIENTLY)
    await agent("list_tabs", "Receipt", scope="own")
    await agent("switch_to_tab", "Receipt", tab_id=first)
    await agent("get_current_tab", "Receipt")
    await agent("claim_tab", tab_id=first)
    await agent("release_tab", tab_id=first)
    spaces = (await agent("list_spaces"))["spaces"]
    await agent("focus_space", space=next(space["id"] for space in spaces if space["isActive"]))
    await agent("arc_status", '"running":true')
    empty = {"version": 1, "sidebar": {"containers": [{"global": {}}, {"spaces": [], "items": []}]}}
    (agent.folder / "StorableSidebar.json").write_text(json.dumps(empty))
    await agent("sidebar_tree", match_live=True)
    await agent("close_tab", tab_id=first)
    await agent("close_own_tabs")


async def pages(agent: Agent) -> None:
    await agent("open_url", "Order", url=f"{agent.site}/order.html", **_PATIENTLY)
    await agent("snapshot", "Place order", interactive_only=True)
    await agent("find", "Place order", query="place")
    await agent("get_page_content", "Order a lamp")
    await agent("read_page", "# Order a lamp")
    await agent("list_frames")
    await agent("get_html", "<h1>", selector="h1")
    await agent("query_elements", "Check stock", selector="#stock")
    await agent("get_links", "receipt.html")
    await agent("extract", "Place order", selector="button")
    await agent("get_page_info", "Order")
    await agent("fill", selector="label=Name", value="Ada", settle_ms=0)
    await agent("type", "Ada L", selector="#name", text=" L")
    await agent("press_key", key="Backspace", selector="#name", settle_ms=0)
    await agent("fill_form", fields=[{"selector": "#town", "value": "Bath"}])
    await agent("select_option", "Green", selector="#shade", option="Green", settle_ms=0)
    await agent("hover", "Check stock", selector="#stock", observe="interactive")
    await agent("scroll", amount=100)
    await agent("capture_start")
    await agent("click", selector="text=Check stock", settle_ms=0)
    await agent("wait_for_text", texts=["3 in stock"], **_PATIENTLY)
    await agent("wait_for_selector", selector="#status.known", **_PATIENTLY)
    await agent("wait_for", text="3 in stock", **_PATIENTLY)
    await agent("capture_read")
    await agent("network_entries", "stock.json", filter="stock")
    await agent("execute_javascript", "Bath", code="Promise.resolve(A.one('#town').value)")
    steps = [
        {"tool": "click", "args": {"selector": "text=Place order", "settle_ms": 0}},
        {"tool": "get_page_content", "args": {"selector": "#status"}},
    ]
    await agent("batch", "Green lamp for Ada", steps=steps)
    await agent("close_tab")


async def devtools(agent: Agent) -> None:
    await agent("open_url", "Order", url=f"{agent.site}/order.html", **_PATIENTLY)
    await agent("cdp_status")
    await agent("network_requests")
    await agent("screenshot", '"format":"png"', **_PATIENTLY)
    await agent("trusted_type", "Ada", selector="#name", text="Ada")
    await agent("trusted_press_key", key="Tab")
    await agent("trusted_hover", selector="#stock")
    await agent("trusted_click", selector="#stock")
    await agent("wait_for_text", texts=["3 in stock"], **_PATIENTLY)
    await agent("console_messages", "asking for stock")
    asked = (await agent("network_requests", "stock.json", url_contains="stock"))["entries"]
    await agent("response_body", "lamps", request_id=asked[0]["id"])
    await agent("drag", from_selector="#lamp", to_selector="#basket", steps=2)
    await agent("get_page_content", "In the basket", selector="#status")
    (agent.folder / "sketch.txt").write_text("A green shade.\n")
    await agent("upload_file", selector="#sketch", paths=[str(agent.folder / "sketch.txt")])
    await agent("click_at", x=20, y=20)
    await agent("select_text", text="In the basket")
    await agent("save_pdf", "order", save_as="order.pdf")
    await agent("set_viewport", width=900)
    await agent("hand_over", reason="Look at the order.", wait_for="#status")
    await agent("trusted_click", "Cancel the order?", selector="#cancel")
    await agent("handle_dialog", "Cancel the order?", action="accept")
    await agent("wait_for_text", texts=["Cancelled"], **_PATIENTLY)
    await agent("close_tab")


SCENARIOS = MappingProxyType(
    {
        "sign-in": Scenario(_CHECKOUT / "examples" / "sign_in.py"),
        "tabs": Scenario(tabs),
        "pages": Scenario(pages),
        "devtools": Scenario(devtools, devtools=True),
    }
)

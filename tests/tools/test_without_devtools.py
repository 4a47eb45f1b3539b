"""What the tests marked `needs_devtools` would meet on Arc with no port: a refusal that says so."""

import pytest

PAGE = """<button onclick="this.after('Pressed')">Go</button><input><input type=file>"""
CALLS = {
    "screenshot": {},
    "trusted_click": {"selector": "button"},
    "trusted_type": {"selector": "input", "text": "a"},
    "trusted_press_key": {"selector": "button", "key": "Enter"},
    "trusted_hover": {"selector": "button"},
    "drag": {"from_selector": "button", "to_selector": "input"},
    "click_at": {"x": 12, "y": 12},
    "handle_dialog": {"action": "accept"},
    "console_messages": {},
    "network_requests": {},
}

pytestmark = pytest.mark.without_devtools


async def test_each_tool_that_needs_devtools_says_so_and_does_nothing(arc):
    tab = await arc.open(PAGE)

    replies = {tool: await tab.fails(tool, **arguments) for tool, arguments in CALLS.items()}

    assert {tool: reply["code"] for tool, reply in replies.items()} == dict.fromkeys(
        CALLS, "devtools_off"
    )
    assert all("DevTools" in reply["error"] for reply in replies.values())
    assert (await tab.text(), await tab.evaluate("A.one('input').value")) == ("Go", "")


async def test_a_frame_of_another_site_is_said_to_be_out_of_reach(arc, site):
    tab = await arc.open(f"<iframe src='{site.page(PAGE, host='localhost')}'></iframe>")

    page = await tab.snapshot()
    refused = await tab.fails("extract", selector="button", scope="iframe")

    assert "it takes DevTools" in page["snapshot"] and "Go" not in page["snapshot"]
    assert refused["code"] == "frame_unreachable" and "DevTools" in refused["error"]

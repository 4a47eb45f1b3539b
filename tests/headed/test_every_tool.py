"""An agent runs each tool that the server offers, and the person never stops typing."""

PAGE = """<title>Work</title><form onsubmit="return false">
<input id=name autofocus><select><option>Red<option>Blue</select><input type=file>
<button id=go onclick="fetch(location.href)">Go</button></form>
<button id=ask onclick="confirm('Sure?')">Ask</button>
<a id=file href="data:text/plain,Kept" download=kept.txt>File</a>
<ul><li draggable=true>One<li id=bin ondragover="return false" ondrop="return false">Two</ul>
<iframe srcdoc="Inside"></iframe>"""

ON_THE_TAB = [
    ("claim_tab", {}),
    ("release_tab", {}),
    ("switch_to_tab", {}),
    ("get_current_tab", {}),
    ("get_page_content", {}),
    ("get_html", {}),
    ("query_elements", {"selector": "li"}),
    ("get_links", {}),
    ("get_page_info", {}),
    ("extract", {"selector": "li"}),
    ("list_frames", {}),
    ("read_page", {}),
    ("snapshot", {}),
    ("find", {"query": "Go"}),
    ("capture_start", {}),
    ("console_messages", {}),
    ("fill", {"selector": "#name", "value": "Ada"}),
    ("fill_form", {"fields": [{"selector": "#name", "value": "Grace"}]}),
    ("select_option", {"selector": "select", "option": "Blue"}),
    ("type", {"selector": "#name", "text": "abc"}),
    ("press_key", {"key": "Tab"}),
    ("select_text", {"text": "Two"}),
    ("hover", {"selector": "#go"}),
    ("click", {"selector": "#go"}),
    ("scroll", {}),
    ("wait_for", {"text": "Two"}),
    ("wait_for_selector", {"selector": "li"}),
    ("wait_for_text", {"texts": ["Two"]}),
    ("batch", {"steps": [{"tool": "click", "args": {"selector": "#file"}}]}),
    ("execute_javascript", {"code": "document.querySelector('#name').focus()"}),
    ("capture_read", {}),
    ("network_entries", {}),
    ("screenshot", {}),
    ("click_at", {"x": 20, "y": 18}),
    ("trusted_type", {"selector": "#name", "text": "def"}),
    ("trusted_press_key", {"key": "Home"}),
    ("trusted_hover", {"selector": "#go"}),
    ("drag", {"from_selector": "[draggable]", "to_selector": "#bin"}),
    ("trusted_click", {"selector": "#ask"}),
    ("handle_dialog", {"action": "accept"}),
    ("save_pdf", {"save_as": "work.pdf"}),
    ("set_viewport", {"width": 800, "height": 600}),
]
NAVIGATION = ["go_back", "go_forward", "reload_tab", "wait_for_load", "stop_loading"]
ON_THE_BROWSER = ["arc_status", "cdp_status", "list_tabs"]
ONLY_IN_ARC = {
    "list_spaces",
    "focus_space",
    "sidebar_tree",
    "find_stale_tabs",
    "search_archive",
    "search_history",
}


async def test_every_tool(arc, person, site, tmp_path, monkeypatch):
    called, attempt = set(), arc.attempt

    async def counted(tool, /, **arguments):
        called.add(tool)
        reply = await attempt(tool, **arguments)
        assert (await person.desktop.front()).startswith("Notes"), f"{tool} took the focus."
        return reply

    monkeypatch.setattr(arc, "attempt", counted)
    (upload := tmp_path / "letter.txt").write_text("Dear Ada")

    async with person.typing() as typed:
        tab = await arc.open(person.listener + PAGE)
        for tool, arguments in ON_THE_TAB:
            await tab.call(tool, **arguments)
        await tab.call("upload_file", selector="[type=file]", paths=[str(upload)])
        (request,) = (await tab.call("network_requests", type="Fetch"))["entries"]
        await tab.call("response_body", request_id=request["id"])
        await arc.call("list_downloads", wait=True)
        await arc.call("read_download")
        await tab.call(
            "open_url", url=site.page(f"{person.listener}<input autofocus>"), new_tab=False
        )
        for tool in NAVIGATION:
            await tab.call(tool)
        for tool in ON_THE_BROWSER:
            await arc.call(tool)
        await (await arc.open("about:blank")).call("close_tab")
        await arc.call("close_own_tabs")

    print(f"{len(called)} tools lost {typed.lost} of {len(typed.sent)} keys.")
    assert (typed.arrived, typed.strays) == (typed.sent, [])
    offered = {tool.name for tool in (await arc.client.list_tools()).tools}
    assert offered - called - ONLY_IN_ARC == {"hand_over"}, "hand_over has a test of its own."

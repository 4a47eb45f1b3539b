"""Every tool that the server lists is called while the user types."""

from arc_simulator.live import Simulator

PAGE = """<title>Order</title><input id=field><input id=file type=file>
<select id=size><option>S<option>L</select><a href="#more">More</a><table><tr><th>A<tr><td>1"""
REQUIRED = {
    "selector": "#field",
    "value": "v",
    "text": "Order",
    "query": "More",
    "key": "a",
    "code": "window.focus()",
    "option": "L",
    "action": "accept",
    "x": 5,
    "y": 5,
    "request_id": "1",
    "fields": [{"selector": "#field", "value": "w"}],
}
CLOSING = ["close_tab", "close_own_tabs"]
# These have nothing to work on: no dialog, no request or download, none of Arc's files.
IDLE = {"handle_dialog", "response_body", "read_download"}
IDLE |= {"sidebar_tree", "find_stale_tabs", "search_archive", "search_history"}


async def test_no_tool_changes_what_a_typing_user_sees(serving, site, tmp_path):
    (upload := tmp_path / "note.txt").write_text("note")
    quirks = ["creating-activates", "new-tab-unminimizes"]
    async with (
        Simulator(devtools=True, quirks=quirks) as sim,
        serving(sim.environ, idle_wait_ms=0) as agent,
    ):
        theirs = await sim.user.open_tab("arc://theirs")
        await sim.user.switch_to("Arc")
        tab = await agent.open("<p>Before")
        await agent.call("open_url", url="arc://other", wait_until_loaded=False)
        sim.user.seen.clear()
        await sim.user.start_typing()

        schemas = {t.name: t.input_schema for t in (await agent.client.list_tools()).tools}
        url = site.page(PAGE)
        in_place = {"url": url, "new_tab": False, "tab_id": tab.id}
        gated = [
            ("open_url", {"url": url}),
            ("open_url", {"url": url, "space": "Work"}),
            ("open_url", {"url": url, "little_arc": True}),
            ("open_url", in_place | {"activate": True}),
            ("switch_to_tab", {"tab_id": tab.id}),
            ("switch_to_tab", {"tab_id": theirs, "activate": True}),
            ("focus_space", {"space": "Work"}),
        ]
        gated += [
            (name, {"tab_id": tab.id, "activate": True})
            for name, schema in schemas.items()
            if "activate" in schema["properties"] and name != "open_url"
        ]
        for name, arguments in gated:
            reply = await agent.fails(name, **arguments)
            assert reply["userActive"] and reply["code"] == "user_active", name
            assert {"waitedForUserMs", "userIdleMs"} <= set(reply)
        steps = [{"tool": "get_current_tab"}, {"tool": "switch_to_tab"}]
        batch = await tab.fails("batch", steps=steps)
        assert batch.raw.count('"userActive":true') == 1, batch

        special = {
            "open_url": in_place,
            "select_option": {"selector": "#size"},
            "upload_file": {"selector": "#file", "paths": [str(upload)]},
            "drag": {"from_selector": "#field", "to_selector": "#size"},
            "wait_for_text": {"texts": ["More"]},
            "wait_for": {"selector": "#field"},
            "fill": {"value": "v"},
            "select_text": {"text": "More"},
            "set_viewport": {"width": 800},
            "trusted_type": {"selector": "#field"},
            "batch": {"steps": steps[:1]},
        }
        apart = ("switch_to_tab", "focus_space", "hand_over", *CLOSING)
        for name in [name for name in schemas if name not in apart] + CLOSING:
            if name == "close_tab":
                assert (await tab.call("hand_over", reason="Sign in", timeout_ms=0))["userActive"]
            given = REQUIRED | {"tab_id": tab.id, "settle_ms": 0}
            wanted = {*schemas[name].get("required", ()), "tab_id", "settle_ms"}
            arguments = {k: given.get(k) for k in wanted & schemas[name]["properties"].keys()}
            reply = await agent.attempt(name, **arguments | special.get(name, {}))
            assert reply.ok or (name in IDLE and "userActive" not in reply), (name, reply)
            assert "waitedForUserMs" not in reply, name

        assert (sim.user.seen, sim.refusals) == ([], [])
        assert list(sim.browser.tabs) == [theirs]

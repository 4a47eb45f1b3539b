"""What acting costs on Arc, and what needs the simulator's user or its quirks to be seen."""

import asyncio

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.agent import eventually, start_agent

FORM = """<input oninput="queueMicrotask(() => document.title = this.value)">
    <input id=fixed oninput="queueMicrotask(() => this.value = '')"><textarea></textarea>
    <button onclick="document.title += '!'">Go</button>"""


async def test_a_warm_fill_or_click_is_one_page_call(simulator, agent):
    tab = await agent.open(FORM)
    await tab.evaluate("1")
    spawns, events = simulator.stats.spawns, simulator.stats.apple_events

    await tab.fill("input", "Hi")
    reply = await tab.click("text=Go")

    assert reply["tab"]["title"] == "Hi!"
    assert (simulator.stats.spawns - spawns, simulator.stats.apple_events - events) == (0, 4)


async def test_an_outcome_is_fetched_if_arc_reads_the_result_before_microtasks(simulator, agent):
    tab = await agent.open(FORM)
    simulator.quirks.add("result-before-microtasks")

    await tab.fill("input", "Hi")

    assert (await tab.click("button"))["tab"]["title"] == "Hi!"
    assert (await tab.fails("fill", selector="#fixed", value="x"))["code"] == "value_not_kept"


async def test_an_action_that_leaves_the_page_succeeds_on_such_an_arc_too(simulator, agent):
    form = f'<form action="{agent.site.page("<title>Sent</title>")}"><input><button>Go</button>'
    simulator.quirks.add("result-before-microtasks")

    for tool, arguments in [
        ("click", {"selector": "button"}),
        ("fill", {"selector": "input", "value": "x", "submit": True}),
    ]:
        tab = await agent.open(form)
        assert (await tab.call(tool, **arguments))["navigated"]
        assert await tab.evaluate("document.title") == "Sent"


async def test_a_new_tab_is_reported_only_if_the_action_opened_it(simulator, agent):
    target = agent.site.page("<title>Opened</title>")
    tab = await agent.open(
        f"""<a href="{target}" target=_blank rel=noreferrer>Link</a>
        <button id=script onclick="window.open('{target}?by=script')">Script</button>
        <button id=idle onclick="document.title = 'Clicked'">Idle</button>"""
    )

    for selector in ("a", "#script"):
        reply = await tab.click(selector, settle_ms=1000)
        (opened,) = reply["newTabs"]
        assert reply["tab"]["id"] == tab.id != opened["id"] and "navigated" not in reply
        assert (await agent.call("wait_for_load", tab_id=opened["id"]))["tab"]["title"] == "Opened"

    simulator.quirks.add("popups-blocked")
    blocked = await tab.click("a", settle_ms=20)
    assert blocked["opensInNewTab"] == target and "did not open" in blocked["warning"]

    clicking = asyncio.create_task(tab.click("#idle", settle_ms=1000))
    await eventually(lambda: simulator.evaluate(tab.id, "document.title == 'Clicked'"))
    await simulator.user.open_tab(agent.site.page("<title>The user's</title>"))
    assert [row for row in (await clicking).get("newTabs", ()) if "note" not in row] == []


async def test_any_string_reaches_the_page_unchanged(simulator, agent):
    tab = await agent.open(FORM)
    loop = asyncio.get_running_loop()

    async def fill_and_look(selector, value):
        await tab.fill(selector, value)
        return await simulator.evaluate(tab.id, f"document.querySelector('{selector}').value")

    @settings(max_examples=settings().max_examples // 2)
    @given(st.text() | st.text(" \t\n\r\0\xa0\u2028e\u0301\"'`\\${}<>/🌱"))
    @example("</script>\"');`${x}`\\u0041  two  spaces ")
    @example("x" * 100_000)
    def holds(value):
        # HTML itself has a textarea store every line break as \n, and an input hold none.
        area = value.replace("\r\n", "\n").replace("\r", "\n")
        line = area.replace("\n", "")
        for selector, sent, kept in (("textarea", value, area), ("input", line, line)):
            found = asyncio.run_coroutine_threadsafe(fill_and_look(selector, sent), loop)
            assert found.result() == kept

    await asyncio.to_thread(holds)


async def test_protected_secrets_take_no_text_and_no_typed_value_is_logged(
    simulator, site, tmp_path
):
    environ = simulator.environ | {"ARC_MCP_PROTECT_SECRETS": "1"}
    environ["ARC_MCP_AUDIT_LOG"] = str(tmp_path / "audit")
    with (tmp_path / "stderr").open("w") as log:
        async with start_agent(environ, site, stderr=log) as agent:
            tab = await agent.open(
                "<input id=a oninput='this.nextSibling.focus()'><input id=b type=password>"
            )
            for tool, arguments in [
                ("fill", {"selector": "#b", "value": "walrus"}),
                ("fill_form", {"fields": [{"selector": "#b", "value": "walrus"}]}),
                ("type", {"selector": "#a", "text": "walrus"}),
                ("press_key", {"key": "w"}),
                ("execute_javascript", {"code": "A.setValue(A.one('#b'), 'walrus')"}),
            ]:
                assert (await tab.fails(tool, **arguments))["rule"] == "ARC_MCP_PROTECT_SECRETS"
            assert await tab.evaluate("A.one('#b').value") == ""

    logged = (tmp_path / "audit").read_text() + (tmp_path / "stderr").read_text()
    assert '"fill_form"' in logged and "walrus" not in logged

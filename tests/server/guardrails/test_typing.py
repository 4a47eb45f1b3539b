"""Where typed text may go, and where it must never show."""

import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.agent import start_agent

FORM = """
<input id=user><input id=a type=password value=kept><input id=b autocomplete=one-time-code>
<label id=label>Card number <input id=c></label>
<input id=decoy onfocus="a.focus()"><input id=turns onfocus="this.type = 'password'">
<input id=hop oninput="a.focus()"><input id=late onbeforeinput="a.focus()" onkeydown="a.focus()">
<div id=host><template shadowrootmode=open><input id=d type=password></template></div>
<iframe srcdoc="<input id=e autocomplete=cc-csc>"></iframe>
"""
SECRETS = "['#a', '#b', '#c', '#d', '#e', '#turns'].map((css) => A.one(css).value)"
UNTOUCHED = ["kept", "", "", "", "", ""]

ECHO = """
<input id=loud oninput="this.value = 'no ' + this.value.toUpperCase(); console.error(this.value)">
<input id=number type=number><select id=choice><option>one</select><p id=text>
"""
MARK = "zq7xk"


async def test_no_tool_types_into_a_secret_field(guarded):
    async with guarded(PROTECT_SECRETS=1) as agent:
        tab = await agent.open(FORM)
        fields = [{"selector": "#user", "value": "ann"}, {"selector": "#a", "value": "x"}]
        refused = [
            await tab.fails("fill", selector=css, value="1", settle_ms=0)
            for css in ("#a", "#b", "#label", "#d", "#e", "#turns")
        ]
        refused += [
            await tab.fails("fill_form", fields=fields),
            await tab.fails("type", selector="#b", text="1", settle_ms=0),
            await tab.fails("press_key", selector="#a", key="1", settle_ms=0),
            await tab.fails("press_key", key="Backspace", settle_ms=0),
            await tab.fails("execute_javascript", code="A.setValue(A.one('#a'), 'x')"),
        ]
        batch = await tab.fails("batch", steps=[{"tool": "fill", "args": fields[1]}])
        refused.append(batch["results"][0]["result"])
        await tab.call("press_key", selector="#a", key="Tab", settle_ms=0)

        assert [reply.get("rule") for reply in refused] == ["ARC_MCP_PROTECT_SECRETS"] * 12
        assert await tab.evaluate(SECRETS) == UNTOUCHED
        assert await tab.evaluate("A.one('#user').value") == "ann"
        assert sum("PROTECT_SECRETS" in str(line["error"]) for line in agent.audited()) == 12


async def test_text_does_not_follow_the_focus_into_a_secret_field(guarded):
    async with guarded(PROTECT_SECRETS=1) as agent:
        tab = await agent.open(FORM)
        for css in ("#decoy", "#hop", "#late"):
            for tool, argument in (("type", "text"), ("fill", "value"), ("press_key", "key")):
                text = "1" if tool == "press_key" else "12"
                await tab.attempt(tool, selector=css, settle_ms=0, **{argument: text})

                assert await tab.evaluate(SECRETS) == UNTOUCHED, (css, tool)


async def test_text_is_not_dragged_into_a_secret_field(guarded):
    async with guarded(PROTECT_SECRETS=1) as agent:
        tab = await agent.open(FORM)
        await tab.fill("#user", "ann")
        await tab.call("trusted_press_key", selector="#user", key="Meta+A")

        refused = await tab.fails("drag", from_x=18, from_y=18, to_selector="#b")

        assert refused["rule"] == "ARC_MCP_PROTECT_SECRETS"
        assert await tab.evaluate(SECRETS) == UNTOUCHED


async def test_no_typed_value_reaches_the_audit_log_or_stderr(chromium, site, tmp_path):
    log, errors = tmp_path / "audit.jsonl", tmp_path / "stderr"
    environ = chromium.environ(ARC_MCP_AUDIT_LOG=str(log))
    loop = asyncio.get_running_loop()
    padding = st.text(max_size=4)
    values = st.builds(lambda before, after: before + MARK + after, padding, padding)
    targets = st.sampled_from(["#loud", "#number", "#choice", "#text", "#missing"])

    def calls(css, value):
        fill = {"selector": css, "value": value, "settle_ms": 0}
        return [
            ("fill", fill),
            ("fill", {"selector": css, "valeu": value}),
            ("fill", fill | {"value": [value]}),
            ("fill_form", {"fields": [{"selector": css, "value": value}]}),
            ("type", {"selector": css, "text": value, "settle_ms": 0}),
            ("press_key", {"selector": css, "key": value}),
            ("select_option", {"selector": css, "option": value, "settle_ms": 0}),
            ("execute_javascript", {"code": value}),
            ("open_url", {"url": value}),
            ("batch", {"steps": [{"tool": "fill", "args": fill}]}),
        ]

    async def send(css, value):
        for tool, arguments in calls(css, value):
            await tab.attempt(tool, **arguments)

    @settings(max_examples=settings().max_examples // 8)
    @given(targets, values)
    def check(css, value):
        before = log.read_text().count("\n")
        asyncio.run_coroutine_threadsafe(send(css, value), loop).result()

        assert log.read_text().count("\n") == before + len(calls(css, value))
        assert MARK not in (log.read_text() + errors.read_text()).lower()

    with errors.open("w") as stderr:
        async with start_agent(environ, site, stderr=stderr) as agent:
            tab = await agent.open(ECHO)
            await asyncio.to_thread(check)
            await agent.close_opened()

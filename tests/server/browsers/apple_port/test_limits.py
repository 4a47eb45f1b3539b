"""What the engine refuses to show or to do."""

import pytest
from aiohttp import web

from arc_server.config import ConfigurationError, DevToolsSettings
from tests.support.agent import agent_in_process, eventually
from tests.support.images import colours


async def test_a_body_is_read_masked_and_only_from_a_listed_origin(arc):
    def serving(body, kind, host="127.0.0.1"):
        async def handler(request):
            open_to_all = {"Access-Control-Allow-Origin": "*"}
            return web.Response(body=body, content_type=kind, headers=open_to_all)

        return arc.site.route(handler, host)

    urls = [
        serving('{"name":"Zoë","accessToken":"hush"}'.encode(), "application/json"),
        serving(b"\x89PNG", "image/png"),
        serving(b"hush", "text/plain", "localhost"),
        serving(b"hush", "text/plain", "bank.test"),
    ]
    tab = await arc.open("<p>")
    await tab.call("network_requests")
    await tab.evaluate(f"Promise.allSettled({urls}.map((u) => fetch(u).then((r) => r.text())))")

    async def finished():
        reply = await tab.call("network_requests", type="Fetch")
        return "pending" not in reply.raw and [row["id"] for row in reply["entries"]]

    text, *others = await eventually(finished)
    first = await tab.call("response_body", request_id=text, max_chars=30)
    rest = await tab.call("response_body", request_id=text, offset=first["nextOffset"])
    refused = [await tab.fails("response_body", request_id=each) for each in (*others, "9")]

    assert first["body"] + rest["body"] == '{"name":"Zoë","accessToken":"[redacted]"}'
    assert (first["truncated"], first["masked"], "truncated" in rest) == (True, 1, False)
    assert [reply.get("rule", reply["code"]) for reply in refused] == [
        *("not_text", "ARC_MCP_BODY_ORIGINS", "restricted_hosts", "unknown_request")
    ]


@pytest.mark.parametrize("value", ["*", "*.example.com", "https://", "example.com/path"])
def test_body_origins_must_each_be_named(monkeypatch, value):
    monkeypatch.setenv("ARC_MCP_BODY_ORIGINS", value)

    with pytest.raises(ConfigurationError, match="ARC_MCP_BODY_ORIGINS"):
        DevToolsSettings.load()


async def test_the_guardrails_hold_for_real_input_pictures_and_capture(sim, site):
    limits = {"BLOCKED_ORIGINS": "localhost", "BLOCK_READS": "1", "PROTECT_SECRETS": "1"}
    environ = sim.environ | {f"ARC_MCP_{name}": value for name, value in limits.items()}
    forbidden = site.page(
        "<body bgcolor=red><script>console.log('hush')</script>", host="localhost"
    )
    users = await sim.user.open_tab(forbidden)
    async with agent_in_process(environ, site) as agent:
        tab = await agent.open(
            f"""<iframe src="{forbidden}" style="border: 0"></iframe>
            <input id=user oninput="word.focus()"><input id=word type=password>"""
        )

        theirs = [
            await agent.fails(tool, tab_id=users) for tool in ("screenshot", "console_messages")
        ]
        into_frame = await tab.fails("click_at", x=50, y=50)
        strayed = await tab.fails("trusted_type", selector="#user", text="ab", per_key=True)
        pasted = await tab.fails("trusted_press_key", key="Meta+V")
        picture = await tab.call("screenshot", selector="iframe")
        await tab.call("reload_tab")
        heard = [await tab.call(tool) for tool in ("network_requests", "console_messages")]

        assert await colours(tab, picture, (0.5, 0.5)) == ["white"]
    assert {reply["rule"] for reply in (*theirs, into_frame)} == {"ARC_MCP_BLOCKED_ORIGINS"}
    assert strayed["rule"] == pasted["rule"] == "ARC_MCP_PROTECT_SECRETS"
    assert (picture["hiddenFrames"], heard[0]["withheld"]) == (1, 1)
    assert not any("localhost" in reply.raw or "hush" in reply.raw for reply in heard)
    assert users not in {command.tab_id for command in sim.devtools.commands}

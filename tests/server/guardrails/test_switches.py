import asyncio
import stat

import pytest
from aiohttp import web

from arc_server.frontends import cli
from arc_server.tools import all_tools


async def listed(agent):
    return {tool.name for tool in (await agent.client.list_tools()).tools}


async def test_read_only_mode_lists_the_reads_and_refuses_and_audits_the_rest(guarded):
    changing = [name for name, tool in all_tools().items() if not tool.traits.leaves_no_trace]
    async with guarded(READ_ONLY=1) as agent:
        assert await listed(agent) == all_tools().keys() - changing
        assert (await agent.call("list_tabs"))["count"]
        for name in changing:
            assert (await agent.fails(name))["rule"] == "ARC_MCP_READ_ONLY"

    assert [line["tool"] for line in agent.audited()] == changing


async def test_with_scripts_off_no_code_of_the_agents_runs(guarded):
    async with guarded(ALLOW_SCRIPTS=0) as agent:
        assert all_tools().keys() - await listed(agent) == {"execute_javascript"}
        refused = [await agent.fails("execute_javascript", code="1")]
        for url in ("java\nscript:void 0", "DATA:text/html,<p>", "view-source:data:text/html,<p>"):
            refused.append(await agent.fails("open_url", url=url))

    assert {reply["rule"] for reply in refused} == {"ARC_MCP_ALLOW_SCRIPTS"}


async def test_a_pause_cuts_a_call_short_and_refuses_the_next_until_resumed(guarded, site):
    waiting = asyncio.Event()

    async def signal(request):
        waiting.set()
        return web.Response()

    async with guarded() as agent:
        tab = await agent.open("<title>Shop</title>")
        code = f"fetch({site.route(signal)!r}).then(() => new Promise(() => {{}}))"
        under_way = asyncio.create_task(tab.fails("execute_javascript", code=code))
        await waiting.wait()

        assert cli.main(["pause"]) == cli.main(["pause", "now"]) == 0
        with pytest.raises(SystemExit):
            cli.main(["resume", "--help"])
        refused = [await under_way, await agent.fails("list_tabs"), await tab.fails("close_tab")]
        status = await agent.call("arc_status")
        assert cli.main(["resume"]) == cli.main(["resume"]) == 0

        assert {reply["code"] for reply in refused} == {"paused"}
        assert "may have acted" in refused[0]["error"]
        assert status["guardrails"]["paused"] and "Shop" not in status.raw
        assert await tab.evaluate("document.title") == "Shop"


def test_a_pause_that_cannot_be_recorded_says_so(monkeypatch, tmp_path, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ARC_MCP_STATE_DIR", str(tmp_path / "file"))

    assert cli.main(["pause"]) == 1
    assert "NOT paused" in capsys.readouterr().err


async def test_each_change_gets_a_line_and_a_read_gets_none(guarded, site):
    async with guarded() as agent:
        tab = await agent.open("<title>Shop</title>")
        await tab.call("wait_for_load")
        await tab.evaluate("1")
        await tab.fails("reload_tab", timeout_ms="soon")
        await agent.fails("close_tab", tab_id="typed by the agent")
        lines = agent.audited()

    origin = f"http://127.0.0.1:{site.port}"
    assert [(line["tool"], line["tab"], line["origin"], line["ok"]) for line in lines] == [
        ("open_url", tab.id, origin, True),
        ("execute_javascript", tab.id, origin, True),
        ("reload_tab", None, None, False),
        ("close_tab", None, None, False),
    ]
    assert stat.S_IMODE(agent.log.stat().st_mode) == 0o600


async def test_nothing_changes_while_the_audit_log_cannot_be_written(guarded):
    async with guarded() as agent:
        tab = await agent.open("<title>Shop</title>")
        agent.log.unlink()
        agent.log.mkdir()

        refused = await tab.fails("execute_javascript", code="document.title = 'changed'")
        read = await tab.call("get_current_tab")
        agent.log.rmdir()
        await tab.evaluate("1")

        assert (refused["code"], read["title"]) == ("audit_unwritable", "Shop")
        assert [line["ok"] for line in agent.audited()] == [False, True]

"""Two server processes with one label, on one browser."""

import asyncio
import os
import signal

import psutil

from tests.support.agent import eventually, start_agent

MARK = "document.title = 'changed'"


async def test_a_lease_and_tabs_are_anothers_until_its_process_dies(
    guarded, chromium, site, tmp_path, users_tab
):
    environ = chromium.environ(ARC_MCP_STATE_DIR=str(tmp_path / "state"))
    async with (
        users_tab(site.page("<title>Shared</title>")) as shared,
        guarded() as agent,
        start_agent(environ, site) as other,
    ):
        theirs = await other.open("<title>Theirs</title>")
        await other.call("claim_tab", tab_id=shared, exclusive=True)
        holder = (await other.call("arc_status"))["sessionId"]

        refused = [
            await agent.fails("execute_javascript", code=MARK, tab_id=shared),
            await agent.fails("open_url", url=site.page("<p>"), new_tab=False, tab_id=shared),
            await agent.fails("close_tab", tab_id=shared),
            await agent.fails("claim_tab", tab_id=shared, exclusive=True),
            await agent.fails("extract", selector="html", scroll=True, tab_id=shared),
        ]
        assert {(r["code"], r["holder"]["sessionId"]) for r in refused} == {("tab_leased", holder)}
        assert [line["tab"] for line in agent.audited()] == [shared] * 5
        assert (await agent.call("extract", selector="html", tab_id=shared))["ok"]
        assert (await agent.call("wait_for_load", tab_id=shared))["tab"]["title"] == "Shared"
        assert (await agent.call("list_tabs", scope="own"))["count"] == 0
        assert (await agent.call("close_own_tabs", include_stale=True))["closed"] == 0

        await other.call("release_tab")
        await agent.call("execute_javascript", code="1", tab_id=shared)
        await other.call("claim_tab", tab_id=shared, exclusive=True)
        pid = int(holder.partition("-")[0])
        assert pid in [child.pid for child in psutil.Process().children(recursive=True)]
        os.kill(pid, signal.SIGKILL)

        async def changed():
            return (await agent.attempt("execute_javascript", code=MARK, tab_id=shared)).ok

        await eventually(changed)
        assert "include_stale" in (await agent.call("close_own_tabs"))["note"]
        tidied = await agent.call("close_own_tabs", include_stale=True)
        assert (tidied["tabs"], tidied["staleClosed"]) == (
            [{"id": theirs.id, "title": "Theirs"}],
            1,
        )
        assert await chromium.evaluate(shared, "document.title") == "changed"


async def test_two_servers_that_type_into_one_tab_take_turns(guarded, chromium, site, tmp_path):
    environ = chromium.environ(ARC_MCP_STATE_DIR=str(tmp_path / "state"))
    async with guarded() as agent, start_agent(environ, site) as other:
        tab = await agent.open("<input id=a><input id=b>")

        async def type_into(typist, field):
            for _ in range(5):
                keys = {"selector": f"#{field}", "text": field * 4, "per_key": True}
                await typist.call("trusted_type", tab_id=tab.id, **keys)

        await asyncio.gather(type_into(agent, "a"), type_into(other, "b"))

        assert await tab.evaluate("[a.value, b.value]") == ["a" * 20, "b" * 20]

"""Every tool, on a real page, with generated arguments."""

import asyncio
import json
import os
import reprlib
import shutil
from collections import Counter

import pytest
from mcp.shared.exceptions import MCPError

from tests.fuzz.calls import PAGE, Calls, drawn
from tests.support.agent import start_agent
from tests.support.rigs import RIGS
from tests.support.site import TESTS

pytestmark = pytest.mark.hypothesis

SEARCHING = os.environ.get("HYPOTHESIS_PROFILE") == "fuzz"
EXAMPLES = int(os.environ.get("FUZZ_CALLS", 30 if SEARCHING else 1))
"""For each tool, from its schema. Half as many again come from outside it."""
SEARCHED = os.environ.get("TEST_BACKENDS", "devtools,arc,firefox").split(",")
KINDS = SEARCHED if SEARCHING else ["devtools"]
CLIENT_SECONDS = 60
FINDS = {"internal_error", "deadline", "lost", "devtools_error", "tab_crashed"}
SHORT = reprlib.Repr()
SHORT.maxdict = 12
MAY_LOSE_THE_PAGE = {
    *("close_tab", "close_own_tabs", "open_url", "go_back", "go_forward", "batch", "hand_over"),
}


async def outcome(agent, tool, arguments):
    """The code of the reply, `ok` for a success, and its text."""
    try:
        async with asyncio.timeout(CLIENT_SECONDS):
            result = await agent.client.call_tool(tool, arguments)
    except (MCPError, TimeoutError) as error:
        return "lost", repr(error)
    text = result.content[0].text
    # A step of a batch has a code of its own.
    inside = '"internal_error"' in text
    return "internal_error" if inside else json.loads(text).get("code", "ok"), text


async def survives_an_endless_script(agent, tab, kind):
    """It holds its tab until the call's time is up, and nothing else meanwhile."""
    # Firefox gives up on this regex by itself.
    code = "while (true);" if kind == "firefox" else "/(a+)+$/.test('a'.repeat(99) + '!')"
    endless = asyncio.create_task(tab.fails("execute_javascript", code=code))
    assert tab.id in (await agent.call("list_tabs")).raw
    assert (await endless)["code"] == "no_answer"
    if kind == "firefox":
        # BiDi has no command that ends a script, so the way out is a new tab.
        await tab.call("close_tab")
        tab = await agent.open(PAGE)
    assert await tab.evaluate("document.title") == "Fuzz"


@pytest.mark.parametrize("kind", KINDS)
async def test_no_arguments_make_a_tool_fail_inside_or_hang(kind, site, tmp_path):
    (tmp_path / "note").write_text("A note")
    shutil.copytree(TESTS / "arc_data/samples/typical", tmp_path / "arc")
    more = {
        "ARC_MCP_ARC_DATA_DIR": str(tmp_path / "arc"),
        "ARC_MCP_ALLOW_HISTORY": "1",
        "ARC_MCP_AUDIT_LOG": str(tmp_path / "audit.jsonl"),
    }
    finds, codes = [], Counter()
    async with RIGS[kind]() as rig, start_agent(rig.environ | more, site) as agent:
        schemas = {tool.name: tool.input_schema for tool in (await agent.client.list_tools()).tools}
        calls = Calls(schemas, site.page(PAGE), tmp_path)
        tab = await agent.open(calls.page)
        for tool in os.environ.get("FUZZ_TOOLS", ",".join(schemas)).split(","):
            within = await asyncio.to_thread(drawn, calls.within(tool), EXAMPLES)
            outside = await asyncio.to_thread(drawn, calls.outside(tool), -(-EXAMPLES // 2))
            for arguments in [*(calls.edges(tool) if SEARCHING else ()), *within, *outside]:
                code, text = await outcome(agent, tool, arguments)
                codes[code] += 1
                if code in FINDS or (code == "script_failed" and "code" not in arguments):
                    finds.append(f"{tool} {SHORT.repr(arguments)}: {text[:200]}")
            if tool in MAY_LOSE_THE_PAGE:
                await agent.call("close_own_tabs")
                tab = await agent.open(calls.page)
                await tab.snapshot()
            elif (after := await tab.attempt("get_page_info")).get("title") != "Fuzz":
                finds.append(f"after {tool}, the page is gone: {after}")
                tab = await agent.open(calls.page)
            else:
                # Claims and switches may have left another tab as the current one.
                await tab.call("claim_tab")
        if SEARCHING and not finds:
            await survives_an_endless_script(agent, tab, kind)

    print(f"{kind}: {codes.total()} calls, {dict(codes.most_common())}")
    assert not finds, "\n".join(finds)
    assert codes["ok"] > codes.total() / 5, "too few calls get past the checks to find anything"

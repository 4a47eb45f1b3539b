from contextlib import asynccontextmanager

import mcp_types as types
import pytest
from aiohttp import web
from mcp import Client
from mcp.shared.exceptions import MCPError

from arc_server.frontends.mcp import mcp_server
from tests.support.agent import Agent

COUNTER = "<button onclick='this.append(\"!\")'>Go</button>"


def said(answer):
    if answer in ("decline", "cancel"):
        return types.ElicitResult(action=answer)
    return types.ElicitResult(action="accept", content={"answer": answer})


@pytest.fixture
def asking(guarded, site):
    """An agent whose user gives `agent.answers` in turn. Only 127.0.0.1 is allowed."""

    @asynccontextmanager
    async def start(mode="auto", **variables):
        async def elicit(context, params):
            agent.asked.append(params.message)
            return said(agent.answers.pop(0))

        async with guarded(**{"ASK": 1, "ALLOWED_ORIGINS": "127.0.0.1"} | variables) as plain:
            server = mcp_server(plain.pipeline, "0")
            async with Client(server, mode=mode, elicitation_callback=elicit) as client:
                agent = Agent(client, site)
                agent.opened, agent.asked, agent.answers, agent.plain = plain.opened, [], [], plain
                yield agent

    return start


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_each_answer_holds_for_as_long_as_it_says(asking, site, mode):
    url, origin = site.page(COUNTER, host="localhost"), f"http://localhost:{site.port}"
    async with asking(mode) as agent:
        agent.answers += ["this once", "no", "decline", "cancel", "yes", "for this run"]
        tab = await agent.open(url)
        for _ in range(4):
            assert (await tab.fails("click", selector="button"))["blocked"]
        await tab.click("button")
        await tab.click("button")

        assert await tab.text() == "Go!!"
        assert len(agent.asked) == 6 and all(origin in each for each in agent.asked)
        asks = [line for line in agent.plain.audited() if line["tool"] == "ask"]
        assert [(line["answer"], line["ok"], line["origin"]) for line in asks] == [
            ("this once", True, origin),
            *[("no", False, origin)] * 2,
            *[("none", False, origin)] * 2,
            ("for this run", True, origin),
        ]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_question_within_a_batch_repeats_no_step(asking, site, mode):
    async with asking(mode) as agent:
        tab = await agent.open(COUNTER)
        agent.answers.append("this once")
        steps = [
            {"tool": "click", "args": {"selector": "button"}},
            {"tool": "open_url", "args": {"url": site.page("", host="localhost")}},
        ]
        await tab.call("batch", steps=steps)

        assert await tab.text() == "Go!"
        await agent.call("close_own_tabs")


async def test_a_redirect_is_asked_about_and_not_loaded_twice(asking, site):
    loads = []

    async def redirect(request):
        loads.append(request)
        raise web.HTTPFound(site.page("<title>There</title>", host="localhost"))

    async with asking() as agent:
        agent.answers.append("this once")
        tab = await agent.open(site.route(redirect))

    assert (tab.opened["tab"]["title"], len(loads), len(agent.asked)) == ("There", 1, 1)


async def test_consent_for_a_frame_met_halfway_is_kept_for_the_next_try(asking, site):
    async with asking() as agent:
        tab = await agent.open(f"<iframe src='{site.page(COUNTER, host='localhost')}'></iframe>")
        button = (await tab.snapshot()).ref("button", "Go")
        agent.answers += ["this once", "no"]

        assert "now allowed" in (await tab.fails("click", selector=button))["error"]
        await tab.click(button)
        again = (await tab.snapshot()).ref("button", "Go!")
        assert "said no" in (await tab.fails("click", selector=again))["error"]


@pytest.mark.parametrize("variables", [{"BLOCKED_ORIGINS": "localhost"}, {"ASK": 0}])
async def test_a_blocked_site_is_never_asked_about_nor_any_unless_wanted(asking, site, variables):
    async with asking(**variables) as agent:
        for url in (site.page("", host="localhost"), "data:text/html,Hello"):
            assert (await agent.fails("open_url", url=url))["blocked"]

        assert not agent.asked


async def test_with_no_way_to_ask_the_answer_is_no(asking, site):
    async with asking() as agent:
        reply = await agent.plain.fails("open_url", url=site.page("", host="localhost"))

    assert reply["blocked"] and "cannot be asked" in reply["error"]


async def test_an_answer_is_good_once_and_for_its_own_call(asking, site):
    async def send(url, state=None):
        answer = {"input_responses": {"answer": said("this once")}, "request_state": state}
        return await agent.client.session.call_tool(
            "open_url", {"url": url}, allow_input_required=True, **answer
        )

    url, other = site.page("", host="localhost"), site.page("", host="localhost")
    async with asking() as agent:
        state = (await send(url)).request_state
        assert (await agent.call("list_tabs", scope="own"))["count"] == 0
        for wrong in ((other, state), (url, "made-up")):
            with pytest.raises(MCPError):
                await send(*wrong)
        unanswered = {"request_state": state, "allow_input_required": True}
        again = await agent.client.session.call_tool("open_url", {"url": url}, **unanswered)
        assert "localhost" in again.input_requests["answer"].params.message
        state = again.request_state
        assert not (await send(url, state)).is_error
        with pytest.raises(MCPError):
            await send(url, state)

        assert (await agent.call("close_own_tabs"))["closed"] == 1


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_link_that_the_server_opens_is_asked_about_and_audited(asking, site, mode):
    url, origin = site.page("<title>Far</title>", host="localhost"), f"http://localhost:{site.port}"
    async with asking(mode) as agent:
        tab = await agent.open(f"<a href={url} target=_blank onclick='this.append(1)'>Go</a>")
        agent.answers += ["no", "this once"]

        refused, allowed = [await tab.call("click", selector="a") for _ in range(2)]
        agent.opened += [new["id"] for new in allowed["newTabs"]]

        assert "said no" in refused["warning"] and "newTabs" not in refused
        assert [new["url"] for new in allowed["newTabs"]] == [url]
        assert await tab.text() == "Go11"
        lines = [line for line in agent.plain.audited() if line["origin"] == origin]
        assert [(line["tool"], line["ok"]) for line in lines] == [
            (tool, ok) for ok in (False, True) for tool in ("ask", "open_link")
        ]

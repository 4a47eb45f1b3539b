"""Where agents' tabs go, and several agents in one browser."""

import asyncio
import json
from contextlib import AsyncExitStack

import psutil
import pytest
from aiohttp import web

from arc_server.frontends.cli import main
from tests.support.agent import agent_in_process, eventually, start_agent
from tests.support.extension import start_extension

FOCUS = """Promise.all([chrome.windows.getLastFocused(), chrome.tabs.query({ active: true })])
  .then(([front, selected]) => [front.id, selected.map((tab) => tab.url).sort()])"""


@pytest.fixture(scope="module")
async def running_extension():
    """A browser of its own: a headless window never loses a focus that another test gave it."""
    async with start_extension(ports=4) as extension:
        yield extension


@pytest.fixture(scope="module")
async def running_agent(running_extension, site):
    async with start_agent(running_extension.environ(ARC_MCP_LABEL="writer"), site) as agent:
        yield agent


async def test_agent_tabs_share_one_window_and_leave_the_focus_alone(arc, extension):
    users = await extension.evaluate("chrome.windows.getLastFocused().then((w) => w.id)")

    first, second = await arc.open("<p>One"), await arc.open("<p>Two")

    rows = {row["id"]: row for row in (await arc.call("list_tabs"))["tabs"]}
    assert len(rows) == 3
    assert rows[first.id]["windowId"] == rows[second.id]["windowId"] != str(users)
    assert [row["url"] for row in rows.values() if row["isActive"]] == ["about:blank"]
    placeholder = f"{extension.origin}/agent-window.html"
    assert await extension.evaluate(FOCUS) == [users, ["about:blank", placeholder]]


async def test_a_strict_cookie_goes_with_the_first_request_of_a_tab(arc, site):
    async def account(request):
        headers = {"Set-Cookie": "member=yes; SameSite=Strict; Path=" + request.path}
        return web.Response(text=request.cookies.get("member", "no"), headers=headers)

    url = site.route(account)

    assert [await (await arc.open(url)).text() for _ in range(2)] == ["no", "yes"]


async def test_three_agents_work_at_once_and_two_finish_when_the_first_is_killed(
    arc, extension, site
):
    async with AsyncExitStack() as stack:
        others = set(psutil.Process().children())
        first = await stack.enter_async_context(start_agent(extension.environ(), site))
        (doomed,) = set(psutil.Process().children()) - others
        third = agent_in_process(extension.environ(ARC_MCP_LABEL="third"), site)
        agents = [first, arc, await stack.enter_async_context(third)]
        tabs = await asyncio.gather(*(a.open(f"<title>{n}</title>") for n, a in enumerate(agents)))

        async def work(tab):
            return [await tab.evaluate("document.title += '+'") for _ in range(3)][-1]

        assert await asyncio.gather(*map(work, tabs)) == ["0+++", "1+++", "2+++"]
        doomed.kill()

        assert await asyncio.gather(*map(work, tabs[1:])) == ["1++++++", "2++++++"]
        await extension.detached_from(tabs[0].id)
        await extension.evaluate(
            f"chrome.tabs.remove({[extension.number(t.id) for t in tabs[::2]]})"
        )


async def test_an_agent_keeps_a_tab_that_another_has_let_go_and_sees_its_dialog(arc, extension):
    tab = await arc.open("<p>Shared")
    assert (await tab.fails("execute_javascript", code="confirm('Sure?')"))["code"] == "dialog_open"

    async with extension.link() as link:
        session = await link.attach(tab.id)
        assert await session.until(lambda: bool(session.dialog), 30)
        assert session.dialog.message == "Sure?"

    assert await extension.is_attached(tab.id)
    assert (await tab.fails("execute_javascript", code="1"))["dialog"]["message"] == "Sure?"


async def test_doctor_finds_the_extension(extension, monkeypatch, capsys):
    for name, value in extension.environ().items():
        monkeypatch.setenv(name, value)

    assert await asyncio.to_thread(main, ["doctor"]) == 0
    assert "ok    Extension" in capsys.readouterr().out


async def test_trusted_clicks_leave_the_focus_alone_even_when_they_open_a_tab(arc, extension, site):
    link = f"<a href='{site.page('<title>Opened</title>')}' target=_blank rel=opener>Open</a>"
    tab = await arc.open(f"<button>Press</button>{link}")
    before = await extension.evaluate(FOCUS)

    await tab.call("switch_to_tab")
    await tab.call("trusted_click", selector="button")
    assert await extension.evaluate(FOCUS) == before
    await tab.call("trusted_click", selector="a")

    async def opened():
        return (await arc.call("list_tabs", query="Opened"))["tabs"]

    async def put_back():
        windows = await extension.evaluate("chrome.windows.getAll()")
        focused = [window["id"] for window in windows if window["focused"]]
        return [*focused, (await extension.evaluate(FOCUS))[1]] == before

    (new,) = await eventually(opened)
    assert await eventually(put_back)
    await arc.call("close_tab", tab_id=new["id"])
    # A headless window keeps its focus when another takes it, so it does not count as regaining it.
    for focused in ("false", "true"):
        await extension.evaluate(f"chrome.windows.update({before[0]}, {{ focused: {focused} }})")


@pytest.mark.parametrize("opener", ["window.open", "document.open"])
async def test_a_popup_becomes_a_tab_behind_the_placeholder(arc, extension, site, opener):
    popup = site.page("<title>Provider</title><button onclick='opener.hear(event.isTrusted)'>Allow")
    tab = await arc.open(
        f"""<script>hear = (trusted) => (document.title = `Trusted: ${{trusted}}`)</script>
        <button onclick="{opener}('{popup}', '', 'width=300,height=300')">Sign in</button>"""
    )
    home = (await extension.evaluate(f"chrome.tabs.get({extension.number(tab.id)})"))["windowId"]

    await tab.call("trusted_click", selector="button")

    async def taken_in():
        where = {"windowId": home, "active": False, "title": "Provider"}
        return await extension.evaluate(f"chrome.tabs.query({json.dumps(where)})")

    arc.opened.append(await extension.tab_id((await eventually(taken_in))[0]["id"]))
    await arc.call("trusted_click", tab_id=arc.opened[-1], selector="button")
    assert await tab.evaluate("document.title") == "Trusted: true"
    assert (await extension.evaluate(f"chrome.windows.get({home})"))["state"] == "minimized"


async def test_a_tab_that_the_user_once_selected_goes_behind_the_placeholder_again(arc, extension):
    tab = await arc.open("<button onclick='document.title = event.isTrusted'>Press")
    before = await extension.evaluate(FOCUS)
    await extension.evaluate(f"chrome.tabs.update({extension.number(tab.id)}, {{ active: true }})")

    assert (await tab.click("button"))["tab"]["title"] == "true"
    assert await extension.evaluate(FOCUS) == before

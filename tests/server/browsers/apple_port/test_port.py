"""The engine on Arc, where a tab has to be found on a port that may fail."""

import asyncio

import pytest
from aiohttp import ClientSession

from arc_server.app import application
from arc_server.calls.arguments import OnTab
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.frontends.cli import main
from arc_server.page.page import Page
from arc_server.released import Engine
from tests.support.agent import Tab, agent_in_process, eventually
from tests.support.downloads import SAVES_A_BLOB

COUNTER = "<button onclick='this.textContent++'>0</button>"


def driven(sim, prefix="Input."):
    return {
        command.tab_id for command in sim.devtools.commands if command.method.startswith(prefix)
    }


async def test_fifty_screenshots_and_clicks_in_a_row_leave_the_users_tab_in_front(arc, sim):
    users = await sim.user.open_tab(arc.site.page("Theirs"))
    tab = await arc.open(COUNTER)
    await sim.user.start_typing()
    sim.user.seen.clear()
    pictures = set()

    for _ in range(50):
        await tab.call("trusted_click", selector="button")
        pictures.add((await tab.call("screenshot", selector="button")).images[0].data)

    assert await tab.text() == "50"
    assert len(pictures) == 50
    assert (sim.user.seen, sim.user.window.active_tab.id) == ([], users)
    assert driven(sim, "Target.attach") == {tab.id}


async def test_a_screenshot_that_shows_its_tab_puts_the_user_back(arc, sim):
    tab = await arc.open(COUNTER)
    await sim.user.switch_to("Mail")
    sim.user.seen.clear()

    reply = await tab.call("screenshot", activate=True)

    apps = [change.after for change in sim.user.seen if change.what == "front app"]
    assert (apps, reply["focusRestored"]) == (["Arc", "Mail"], True)


async def test_once_a_tab_is_mapped_only_a_ref_costs_apple_events(arc, sim):
    tab = await arc.open("<button onclick='document.title++'>Add</button>")
    ref = (await tab.snapshot()).ref("button", "Add")
    await tab.call("trusted_click", selector=ref, settle_ms=0)
    before = sim.stats.apple_events

    await tab.call("screenshot")
    await tab.call("trusted_click", selector="button", settle_ms=0)
    assert sim.stats.apple_events == before
    await tab.call("trusted_click", selector=ref, settle_ms=0)
    assert sim.stats.apple_events == before + 2


async def test_tabs_at_one_url_are_never_confused_even_beside_a_frozen_one(arc, sim):
    url = arc.site.page(COUNTER)
    users = await sim.user.open_tab(url)
    sim.devtools.freeze(await sim.user.open_tab(url))
    first, second = await arc.open(url), await arc.open(url)

    await asyncio.gather(
        *(tab.call("trusted_click", selector="button") for tab in (first, second, second))
    )

    assert [await first.text(), await second.text()] == ["1", "2"]
    assert await sim.evaluate(users, "document.body.innerText") == "0"
    assert driven(sim) == driven(sim, "Runtime.") == {first.id, second.id}
    assert await first.evaluate("document.documentElement.attributes.length") == 0


async def test_another_browser_on_the_port_is_never_driven(arc, sim):
    tab = await arc.open(COUNTER)
    sim.quirks.add("another-browser-on-port")
    sim.devtools.follow()
    # The other browser starts at the first request, which can take longer than the server waits.
    version = f"http://127.0.0.1:{sim.devtools.port}/json/version"
    async with ClientSession() as http, http.get(version) as started:
        assert started.ok

    reply = await tab.fails("trusted_click", selector="button")

    assert reply["code"] == "tab_not_on_port"
    assert {command.method for command in sim.devtools.commands if command.foreign} == {
        *("Target.getTargets", "Target.attachToTarget", "Target.detachFromTarget"),
        "DOM.getDocument",
    }
    assert await tab.evaluate("document.documentElement.attributes.length") == 0


async def test_after_a_dropped_socket_the_next_call_reconnects_and_nothing_is_resent(arc, sim):
    tab = await arc.open("<input><script>console.log('once')</script>")
    await tab.call("console_messages")
    sim.devtools.drop_after("Input.insertText")

    lost = await tab.fails("trusted_type", selector="input", text="a")
    typed = await tab.call("trusted_type", selector="input", text="b")
    sim.devtools.drop_connections()
    await tab.call("screenshot")

    assert (lost["code"], "may have run" in lost["error"]) == ("devtools_disconnected", True)
    assert typed["after"]["value"] == "ab"
    assert (await tab.call("console_messages", level="log"))["total"] == 1


async def frozen_before_its_first_use(agent, sim):
    tab_id = await sim.user.open_tab(agent.site.page(COUNTER))
    sim.devtools.freeze(tab_id)
    return Tab(agent, {"tab": {"id": tab_id}})


async def test_a_frozen_target_is_named_and_other_tabs_keep_working(arc, sim):
    frozen, fine = await frozen_before_its_first_use(arc, sim), await arc.open(COUNTER)

    stuck, clicked = await asyncio.gather(
        frozen.fails("screenshot"), fine.call("trusted_click", selector="button")
    )

    assert (stuck["code"], clicked["clicked"]["text"]) == ("target_frozen", "1")


async def test_a_tab_that_is_not_found_on_the_port_leaves_others_dialogs_answerable(sim, site):
    async with agent_in_process(sim.environ, site) as agent:
        frozen = await frozen_before_its_first_use(agent, sim)

        await frozen.click("button")
        await frozen.click("button")
        searches = [c for c in sim.devtools.commands if c.method == "DOM.getDocument"]
        asking = await agent.open("<button onclick='this.textContent = confirm()'>0</button>")
        opened = await asking.attempt("click", selector="button")
        await asking.call("handle_dialog", action="accept")

        assert (len(searches), opened["dialog"]["type"]) == (1, "confirm")
        assert [await frozen.text(), await asking.text()] == ["2", "true"]


async def test_a_tab_that_slept_is_found_again(arc, sim):
    tab = await arc.open(COUNTER)
    await tab.call("trusted_click", selector="button")
    await sim.sleep_tab(tab.id)
    await tab.call("reload_tab")

    assert (await tab.call("trusted_click", selector="button"))["clicked"]["text"] == "1"


async def test_a_mapped_tab_is_let_go_on_a_page_of_the_browsers_own(arc, sim):
    tab = await arc.open(COUNTER)
    await tab.call("screenshot")

    async def let_go():
        return (await arc.call("cdp_status"))["attachedTabs"] == 0

    await sim.browser.tabs[tab.id].page.send("Page.navigate", url="chrome://version/")
    await eventually(let_go)

    assert (await tab.fails("click_at", x=9, y=9))["code"] == "tab_internal"
    assert not driven(sim)


async def test_a_tool_that_can_do_without_gets_a_session_only_if_there_is_one(
    sim, site, monkeypatch
):
    class Seen(Result):
        hidden: bool | None

    @tool("Peek", Family.CDP, Effect.READS_PAGE)
    async def peek(args: OnTab, page: Page, engine: Engine) -> Seen:
        attached = await engine.if_available(page)
        return Seen(hidden=attached and await sim.evaluate(page.id, "document.hidden"))

    for name, value in sim.environ.items():
        monkeypatch.setenv(name, value)
    sim.quirks.add("devtools-silent")
    sim.devtools.follow()
    await sim.user.open_tab(site.page(COUNTER))

    async with application() as pipeline:
        without = await pipeline.call(peek, {})
        sim.quirks.clear()
        sim.devtools.follow()
        await pipeline.call(pipeline.tool("cdp_status"), {})
        with_port = await pipeline.call(peek, {})

    assert (without.body["hidden"], with_port.body["hidden"]) == (None, False)


async def test_a_silent_port_gives_the_steps_and_leaves_other_tools_working(arc, sim):
    tab = await arc.open(COUNTER)
    sim.quirks.add("devtools-silent")
    sim.devtools.follow()

    status, click = (
        await arc.fails("cdp_status"),
        await tab.fails("trusted_click", selector="button"),
    )
    await tab.click("button")
    sim.quirks.clear()
    sim.devtools.follow()
    await tab.call("trusted_click", selector="button")

    assert (status["reachable"], status["portSource"]) == (False, "ARC_MCP_CDP_PORT")
    assert (click["enabled"], click["port"]) == (True, sim.devtools.port)
    assert f"open -a Arc --args {sim.devtools.flag}" in click["setup"]
    assert await tab.text() == "2"


async def test_turned_off_the_engine_says_so_and_probes_nothing(sim, site):
    async with agent_in_process(sim.environ | {"ARC_MCP_CDP": "Off"}, site) as agent:
        tab = await agent.open(COUNTER)
        await tab.click("button")
        replies = [await agent.fails("cdp_status"), await tab.fails("screenshot")]

    assert [(r["enabled"], r["port"], "setup" in r) for r in replies] == [(False, None, False)] * 2
    assert not sim.devtools.commands


async def test_check_cdp_says_whether_the_port_answers(sim, monkeypatch, capsys):
    async def check(**variables):
        for name, value in (sim.environ | variables).items():
            monkeypatch.setenv(name, value)
        return await asyncio.to_thread(main, ["--check-cdp"]), capsys.readouterr().out

    answering, bad_port = await check(), await check(ARC_MCP_CDP_PORT="92x2")
    sim.quirks.add("devtools-forbidden")
    refusing = await check()

    assert [status for status, _ in (answering, bad_port, refusing)] == [0, 1, 1]
    assert f"127.0.0.1:{sim.devtools.port}" in answering[1]
    assert "ARC_MCP_CDP_PORT is not a port number" in bad_port[1]
    assert sim.devtools.flag in refusing[1]


async def test_a_hidden_tab_draws_while_the_pointer_moves_or_each_move_takes_a_second(arc, sim):
    tab = await arc.open("<button id=a>A</button><button id=b>B</button>")

    await tab.call("trusted_hover", selector="#a")
    await tab.call("drag", from_selector="#a", to_selector="#b")

    drawing, moves = False, []
    for command in sim.devtools.commands:
        if command.method.endswith("Screencast"):
            drawing = command.method == "Page.startScreencast"
        elif command.method == "Input.dispatchMouseEvent":
            moves.append(drawing)
    # The last is the release, which waits for no frame.
    assert len(moves) > 12 and all(moves[:-1])


@pytest.mark.parametrize("asks", [True, False], ids=["refused", "not asked"])
async def test_a_download_ends_without_a_path_if_only_its_tab_tells_of_it(sim, site, asks):
    sim.quirks.add("devtools-no-download-events")
    async with agent_in_process(sim.environ, site, DOWNLOAD_PATHS=int(asks)) as agent:
        tab = await agent.open(SAVES_A_BLOB)

        await tab.call("click", selector="#blob")
        (row,) = (await agent.call("list_downloads", wait=True))["downloads"]
        unread = await agent.fails("read_download")

    assert (row["name"], row["state"], row["path"]) == ("blob.txt", "complete", None)
    assert "where it saved" in unread["error"]
    assert bool(driven(sim, "Browser.setDownloadBehavior")) is asks

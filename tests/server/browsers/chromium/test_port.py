"""The `devtools` back end, on a browser that it finds through DevToolsActivePort."""

import asyncio

import pytest
from aiohttp import web

from arc_server.browsers.chromium import agent_window
from arc_server.browsers.chromium.agent_window import PLACEHOLDER
from arc_server.browsers.errors import CommandFailed, NoAnswer
from arc_server.clock import Clock
from tests.support.agent import agent_in_process, eventually
from tests.support.prerendering import open_prerendered


@pytest.fixture(scope="module")
async def running_agent(chromium, site):
    environ = chromium.environ(ARC_MCP_CDP_PORT="", ARC_MCP_PROFILE_DIR=str(chromium.profile))
    async with agent_in_process(environ, site) as agent:
        yield agent


@pytest.fixture
async def arc(running_agent):
    yield running_agent
    await running_agent.close_opened()


@pytest.fixture
async def users_tab(chromium, site):
    """Opens a loaded tab in the background of the user's window."""
    opened = []

    async def open_one(html):
        opened.append(
            await chromium.open(site.page(f"<title>Theirs</title>{html}"), background=True)
        )

        async def loaded():
            return any(
                (page["targetId"], page["title"]) == (opened[-1], "Theirs")
                for page in await chromium.pages()
            )

        await eventually(loaded)
        return opened[-1]

    yield open_one
    await asyncio.gather(*map(chromium.close, opened))


async def crash(chromium, target_id):
    async with chromium.attached(target_id) as session:
        crashed = asyncio.Event()
        session.on("Inspector.targetCrashed", lambda _: crashed.set())
        session.begin("Page.crash")
        await crashed.wait()


async def window_of(chromium, tab_id):
    return await chromium.cdp.send("Browser.getWindowForTarget", {"targetId": tab_id})


async def selected(chromium):
    tabs = await chromium.targets("tab")
    return sorted(tab["url"] for tab in tabs if tab["embedderData"]["tabActive"])


async def test_agent_tabs_share_a_minimized_window_and_real_clicks_leave_it_alone(
    arc, chromium, users_tab
):
    tab, second = await arc.open("<button>Go</button>"), await arc.open("about:blank")
    await tab.call("switch_to_tab")
    await tab.call("trusted_click", selector="button")

    ours, theirs = await window_of(chromium, tab.id), await window_of(chromium, chromium.users_tab)
    assert ours == await window_of(chromium, second.id)
    assert ours["windowId"] != theirs["windowId"]
    assert ours["bounds"]["windowState"] == "minimized"
    assert await selected(chromium) == ["about:blank", PLACEHOLDER]
    # A new tab lands in the window that was last active.
    assert (await window_of(chromium, await users_tab("")))["windowId"] == theirs["windowId"]
    rows = (await arc.call("list_tabs"))["tabs"]
    assert [row["id"] for row in rows if row["isActive"]] == [chromium.users_tab]
    assert "agent-window" not in str(rows)
    assert await second.evaluate("[location.href, origin]") == ["about:blank", "null"]


async def test_a_crashed_placeholder_is_brought_back(arc, chromium, monkeypatch):
    first = await arc.open("about:blank")
    (placeholder,) = [page for page in await chromium.pages() if page["url"] == PLACEHOLDER]
    await crash(chromium, placeholder["targetId"])
    monkeypatch.setattr(agent_window, "_ANSWERS_SECONDS", 1)

    second = await arc.open("about:blank")

    assert await window_of(chromium, first.id) == await window_of(chromium, second.id)


async def test_a_placeholder_that_has_just_answered_is_given_time(arc, chromium, monkeypatch):
    first = await arc.open("about:blank")
    stalls = """function () {
      setTimeout(() => { for (const end = Date.now() + 1500; Date.now() < end; ); });
      return true;
    }"""
    monkeypatch.setattr(agent_window, "_EXPLAIN", stalls)
    monkeypatch.setattr(agent_window, "_ANSWERS_SECONDS", 1)

    second = await arc.open("about:blank")

    assert await window_of(chromium, first.id) == await window_of(chromium, second.id)


async def test_only_tabs_in_use_are_attached_and_a_stuck_one_stalls_nothing(
    arc, chromium, users_tab
):
    stuck = await users_tab("")
    async with chromium.attached(stuck) as session:
        paused = asyncio.Event()
        session.on("Debugger.paused", lambda _: paused.set())
        await session.send("Debugger.enable")
        session.begin("Runtime.evaluate", {"expression": "debugger"})
        await paused.wait()

        tab = await arc.open("<title>Ours</title>")
        assert stuck in {row["id"] for row in (await arc.call("list_tabs"))["tabs"]}

    async def only_ours():
        return [p["targetId"] for p in await chromium.pages() if p["attached"]] == [tab.id]

    assert await eventually(only_ours)


async def test_tabs_at_one_address_are_listed_in_their_own_windows(arc, chromium, users_tab):
    theirs = [await users_tab("") for _ in range(3)]
    address = next(p["url"] for p in await chromium.pages() if p["targetId"] == theirs[0])
    ours, blank = await arc.open(address), await arc.open("about:blank")

    rows = (await arc.call("list_tabs"))["tabs"]

    assert [row["id"] for row in rows] == [chromium.users_tab, *theirs, ours.id, blank.id]
    for row in rows:
        assert row["windowId"] == str((await window_of(chromium, row["id"]))["windowId"])
    assert [row["isActive"] for row in rows] == [True] + 5 * [False]


async def test_a_frozen_tab_is_thawed_for_use(arc, chromium, users_tab):
    frozen = await users_tab("<script>document.onresume = () => document.title = 'Thawed'</script>")
    async with chromium.attached(frozen) as session:
        await session.send("Page.setWebLifecycleState", {"state": "frozen"})

        reply = await arc.call("execute_javascript", tab_id=frozen, code="document.title")

    assert reply["result"] == "Thawed"


async def test_a_tab_that_went_to_a_prerendered_page_is_followed(arc, chromium, site):
    link = f"<a href='{site.page('<title>After</title>')}'>On</a>"
    url = await open_prerendered(chromium, site, f"<title>Early</title>{link}")
    (row,) = (await arc.call("list_tabs", query=url))["tabs"]
    arc.opened.append(tab_id := row["id"])

    async def title():
        assert (await arc.call("wait_for_load", tab_id=tab_id))["ready"] == "complete"
        return (await arc.call("snapshot", tab_id=tab_id))["title"]

    assert await title() == "Early"
    # A page that comes back from the cache brings its frame's id with it.
    for step, expected in [("go_back", "Before"), ("go_forward", "Early")]:
        await arc.call(step, tab_id=tab_id)
        assert await title() == expected
    clicked = await arc.call("trusted_click", tab_id=tab_id, selector="a", settle_ms=1500)
    assert clicked["navigated"]
    assert await title() == "After"


async def test_a_page_that_is_replaced_before_it_answers_still_tells_its_history(
    arc, site, monkeypatch
):
    tab = await arc.open("<title>One</title>")
    await tab.call("open_url", url=site.page("<title>Two</title>"), new_tab=False)
    length = await tab.evaluate("history.length")
    run = arc.pipeline.browser.run

    async def run_unanswered(tab_id, call):
        reply = await run(tab_id, call)
        if call.acts:
            raise NoAnswer("The page left during the call.")
        return reply

    monkeypatch.setattr(arc.pipeline.browser, "run", run_unanswered)

    for step, title in [("go_back", "One"), ("go_forward", "Two")]:
        moved = await tab.call(step)
        assert (moved["historyLength"], moved["tab"]["title"]) == (length, title)
    assert (await tab.fails("go_forward", timeout_ms=50))["historyLength"] == length


async def test_a_crashed_tab_says_so_and_a_reload_brings_it_back(arc, chromium):
    tab = await arc.open("<title>Fragile</title>")
    await crash(chromium, tab.id)

    assert "reload_tab" in (await tab.fails("execute_javascript", code="1"))["error"]
    await tab.call("reload_tab")
    assert await tab.evaluate("document.title") == "Fragile"


async def test_a_dialog_hangs_nothing(arc):
    tab = await arc.open("<title>Asks</title>")

    opened = await tab.fails("execute_javascript", code="prompt('Name?', 'Ada')")
    blocked = await tab.fails("execute_javascript", code="1")

    assert (opened["dialog"]["type"], opened["dialog"]["message"]) == ("prompt", "Name?")
    assert blocked["code"] == "dialog_open" and "nothing ran" in blocked["error"]
    await tab.call("close_tab")


async def test_a_tab_whose_page_opens_a_dialog_as_it_loads_is_still_handed_over(arc, site):
    reply = await arc.attempt("open_url", url=site.page("<script>alert('Hello')</script>"))

    assert reply["dialog"]["message"] == "Hello"
    await arc.call("close_tab", tab_id=reply["tab"]["id"])


@pytest.mark.parametrize("lacking", [{"space": "Work"}, {"little_arc": True}])
async def test_what_only_arc_has_is_refused_and_opens_nothing(arc, chromium, lacking):
    before = len(await chromium.pages())

    assert (await arc.fails("open_url", url="about:blank", **lacking))["code"] == "unsupported"
    assert len(await chromium.pages()) == before


async def test_what_a_real_click_opens_is_put_away(arc, chromium, site):
    opens = f"open('{site.page('<title>Opened</title>')}', '', this.title)"
    tab = await arc.open(
        f"""<button onclick="window.{opens}">Tab</button>
        <button onclick="window.{opens}" title="width=300,height=300">Popup</button>
        <button onclick="document.{opens}" title="width=300,height=300">Window</button>"""
    )

    async def put_away():
        opened = [page["targetId"] for page in await chromium.pages() if page.get("openerId")]
        try:
            states = [(await window_of(chromium, each))["bounds"]["windowState"] for each in opened]
        except CommandFailed:
            return None  # A tab is listed before it has a window.
        hidden = states == ["minimized"] * len(clicked) and PLACEHOLDER in await selected(chromium)
        return hidden and opened

    clicked = []
    for kind in ("Tab", "Popup", "Window"):
        clicked.append(await tab.call("trusted_click", selector=f"text={kind}"))
        opened = await eventually(put_away)
    arc.opened += opened
    homes = [(await window_of(chromium, each))["windowId"] for each in opened]
    assert homes.count((await window_of(chromium, tab.id))["windowId"]) == 2
    assert all(reply["focusRestored"] for reply in clicked)


async def test_a_tab_that_the_user_once_selected_goes_behind_a_placeholder_again(arc, chromium):
    tab = await arc.open("<button onclick='document.title = event.isTrusted'>Press")
    await tab.call("switch_to_tab", activate=True)
    home = (await window_of(chromium, tab.id))["windowId"]
    minimized = {"windowId": home, "bounds": {"windowState": "minimized"}}
    await chromium.cdp.send("Browser.setWindowBounds", minimized)

    assert (await tab.click("button"))["tab"]["title"] == "true"

    assert await selected(chromium) == ["about:blank", PLACEHOLDER]
    assert (await window_of(chromium, tab.id))["bounds"]["windowState"] == "minimized"
    assert (await window_of(chromium, (await arc.open("about:blank")).id))["windowId"] == home


async def test_with_two_windows_of_the_users_one_tab_is_active_and_a_guess_is_told(arc, chromium):
    other = await chromium.open("about:blank#other", newWindow=True)
    arc.opened.append(other)

    async def seen():
        listed = await arc.call("list_tabs")
        tab = await arc.call("get_current_tab", tab_id="user")
        assert [row["id"] for row in listed["tabs"] if row["isActive"]] == [tab["id"]]
        assert ("userTabGuessed" in listed) == ("userTabGuessed" in tab)
        return tab["id"], "userTabGuessed" in tab

    # As while another application is in front, no window stands out.
    async with chromium.attached(chromium.users_tab) as first, chromium.attached(other) as second:
        for session in (first, second):
            await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        assert await seen() == (chromium.users_tab, True)

    oldest = {"windowId": (await window_of(chromium, chromium.users_tab))["windowId"]}
    await chromium.cdp.send(
        "Browser.setWindowBounds", oldest | {"bounds": {"windowState": "minimized"}}
    )
    assert await seen() == (other, False)
    await chromium.cdp.send(
        "Browser.setWindowBounds", oldest | {"bounds": {"windowState": "normal"}}
    )


async def test_a_screenshot_that_shows_its_tab_puts_the_window_away_again(arc, chromium):
    tab = await arc.open("<p>Work")

    await tab.call("screenshot", activate=True)

    assert (await window_of(chromium, tab.id))["bounds"]["windowState"] == "minimized"
    assert PLACEHOLDER in await selected(chromium)


async def test_a_real_click_that_closes_its_tab_is_a_success(arc):
    tab = await arc.open("<button onclick='window.close()'>Allow")

    async def may_close_itself():
        return await tab.evaluate("history.length") == 1

    await eventually(may_close_itself)
    reply = await tab.call("trusted_click", selector="button")

    async def gone():
        return tab.id not in (await arc.call("list_tabs")).raw

    assert reply["clicked"]["text"] == "Allow"
    assert await eventually(gone)


async def test_where_a_link_opens_nothing_each_tab_gets_a_window(chromium, tmp_path, monkeypatch):
    monkeypatch.setattr(agent_window, "_OPEN_BEHIND", "function () {}")
    monkeypatch.setattr(agent_window, "_ARRIVES_SECONDS", 0)
    window = agent_window.SharedWindow(tmp_path, Clock())

    tabs = [await window.open_tab(chromium.cdp) for _ in range(2)]

    assert (
        len({tab.window.id for tab in tabs if await window.owns(chromium.cdp, tab.window.id)}) == 2
    )
    for tab in tabs:
        await chromium.close(tab.id)


async def test_a_restart_cuts_an_action_off_once_and_the_next_call_reconnects(arc, chromium, site):
    arrivals = asyncio.Queue()

    async def order(request):
        arrivals.put_nowait(1)
        await site.closing.wait()
        return web.Response()

    old = await arc.open("<title>Shop</title>")
    code = f"const x = new XMLHttpRequest(); x.open('POST', '{site.route(order)}', false); x.send()"
    ordering = asyncio.create_task(old.fails("execute_javascript", code=code))
    await arrivals.get()

    await chromium.stop()
    assert "may have run" in (await ordering)["error"]
    assert (await arc.fails("list_tabs"))["code"] == "no_debugging_port"
    await chromium.start()

    assert (await old.fails("execute_javascript", code="1"))["code"] == "tab_not_found"
    assert await (await arc.open("<p>Back")).text() == "Back"
    assert arrivals.empty()

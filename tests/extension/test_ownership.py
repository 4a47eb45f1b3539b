"""A window or a tab is the agents' only on proof that the extension made it."""

import json

import pytest
from aiohttp import web

from tests.support.agent import eventually, start_agent
from tests.support.extension import start_extension


class User:
    """Does by `chrome.tabs` what a person does with the mouse."""

    def __init__(self, extension, site):
        self.extension = extension
        self.private = site.page("<title>Private</title>", host="localhost")
        self.allowed = site.page("<title>Allowed</title>")
        self.placeholder = f"{extension.origin}/agent-window.html"

    async def does(self, call, *arguments):
        return await self.extension.evaluate(f"chrome.{call}(...{json.dumps(arguments)})")

    async def tab_at(self, url, **where):
        async def loaded():
            tabs = await self.does("tabs.query", {"status": "complete", **where})
            return next((tab for tab in tabs if tab["url"] == url), None)

        return await eventually(loaded)

    async def opens(self, url, window_id, **more):
        await self.does("tabs.create", {"url": url, "windowId": window_id, "active": False, **more})
        return await self.tab_at(url, windowId=window_id)

    async def home_of(self, tab):
        return (await self.does("tabs.get", self.extension.number(tab.id)))["windowId"]

    async def keeps(self, arc, tab):
        """No agent lists, closes or overwrites this forbidden tab."""
        tab_id = await self.extension.tab_id(tab["id"])
        assert tab_id not in (await arc.call("list_tabs")).raw
        for reply in [
            await arc.fails("close_tab", tab_id=tab_id),
            await arc.fails("open_url", tab_id=tab_id, url=self.allowed, new_tab=False),
        ]:
            assert reply["code"] == "site_not_allowed"
        assert (await self.does("tabs.get", tab["id"]))["url"] == tab["url"]

    async def keeps_window(self, arc, window_id):
        """No agent's tab goes into it, and it is not minimized after a look at one of its tabs."""
        await self.keeps(arc, await self.opens(self.private, window_id))
        assert await self.home_of(await arc.open("<p>Work")) != window_id
        await self.keeps_in_view(arc, await self.opens(self.allowed, window_id))

    async def keeps_in_view(self, arc, tab):
        await self.does("windows.update", tab["windowId"], {"state": "normal"})
        await arc.call("screenshot", tab_id=await self.extension.tab_id(tab["id"]), activate=True)
        assert (await self.does("windows.get", tab["windowId"]))["state"] == "normal"


@pytest.fixture(scope="module")
async def running_extension():
    """These tests rearrange its windows, so they do not use the browser that others share."""
    async with start_extension() as extension:
        yield extension


@pytest.fixture(scope="module")
async def running_agent(running_extension, site):
    async with start_agent(running_extension.environ(), site) as agent:
        yield agent


@pytest.fixture
async def user(extension, arc, site):
    user = User(extension, site)
    await extension.choose(everywhere=False, sites=["127.0.0.1"])
    (first,) = await user.does("tabs.query", {})
    user.window = first["windowId"]
    yield user
    arc.opened.clear()
    others = [tab["id"] for tab in await user.does("tabs.query", {}) if tab["id"] != first["id"]]
    await user.does("tabs.remove", others)


@pytest.mark.parametrize("flags", [[], ["--restore-last-session"]], ids=["pinned", "session"])
async def test_what_the_browser_restores_after_a_restart_is_the_users(site, flags):
    async with (
        start_extension(flags=flags) as extension,
        start_agent(extension.environ(), site) as arc,
    ):
        user = User(extension, site)
        await extension.choose(everywhere=False, sites=["127.0.0.1"])
        await arc.open("<title>Before</title>")
        # A pinned tab comes back in the user's main window, even with no session to restore.
        placeholder = await user.tab_at(user.placeholder)
        await user.does("tabs.update", placeholder["id"], {"pinned": True})

        await extension.chromium.quit()
        await extension.chromium.start()
        await extension.showing("connected")

        await user.keeps_window(arc, (await user.tab_at(user.placeholder))["windowId"])


async def test_the_placeholder_is_not_pinned_so_the_browser_does_not_bring_it_back(arc, user):
    await arc.open("<p>Work")

    assert not (await user.tab_at(user.placeholder))["pinned"]


async def test_a_window_that_shows_the_placeholders_address_is_not_adopted(arc, user):
    await user.opens(user.placeholder, user.window, pinned=True, index=0)

    await user.keeps_window(arc, user.window)


async def test_the_placeholder_dragged_away_makes_neither_window_the_agents(arc, user):
    left = await user.home_of(await arc.open("<p>Work"))
    placeholder = await user.tab_at(user.placeholder)

    await user.does("tabs.move", placeholder["id"], {"windowId": user.window, "index": 0})

    await user.keeps_window(arc, user.window)
    await user.keeps_window(arc, left)


async def test_a_placeholder_that_the_user_has_sent_elsewhere_is_their_tab(arc, user):
    window = await user.home_of(await arc.open("<p>Work"))

    placeholder = await user.tab_at(user.placeholder)
    await user.does("tabs.update", placeholder["id"], {"url": user.private})

    await user.keeps(arc, await user.tab_at(user.private))
    assert await user.home_of(await arc.open("<p>More")) != window


async def test_a_placeholder_that_the_user_has_closed_comes_back(arc, user):
    window = await user.home_of(await arc.open("<p>Work"))

    await user.does("tabs.remove", (await user.tab_at(user.placeholder))["id"])

    await user.tab_at(user.placeholder, windowId=window, active=True)
    assert await user.home_of(await arc.open("<p>More")) == window


@pytest.mark.parametrize(
    "opens", ["open('{}', '', 'width=300')", "open().location = '{}'", "open('{redirect}')"]
)
async def test_a_popup_on_a_forbidden_site_is_closed_and_reported(arc, user, site, opens):
    async def redirect(request):
        raise web.HTTPFound(user.private)

    script = opens.format(user.private, redirect=site.route(redirect))
    tab = await arc.open(f'<button onclick="window.{script}">Open</button>')
    replies = [await tab.call("trusted_click", selector="button")]

    async def told():
        replies.append(await tab.call("get_current_tab"))
        return "so it was closed" in str(replies) and len(await user.does("tabs.query", {})) == 3

    await eventually(told)
    assert f"http://localhost:{site.port}," in str(replies)


async def test_a_copy_of_the_placeholder_does_not_stand_in_for_it(arc, user):
    window = await user.home_of(await arc.open("<p>Work"))
    placeholder = await user.tab_at(user.placeholder)

    await user.does("tabs.duplicate", placeholder["id"])
    await user.does("tabs.remove", placeholder["id"])

    await user.keeps_window(arc, window)


async def test_the_users_tabs_in_the_agent_window_stay_theirs(arc, user):
    tab = await arc.open("<p>Work")
    window = await user.home_of(tab)
    dragged = await user.opens(user.private, user.window)

    await user.does("tabs.move", dragged["id"], {"windowId": window, "index": -1})
    # The browser names the selected tab as the opener of a new one.
    opener = user.extension.number(tab.id)
    new = await user.opens(f"{user.private}?new", window, openerTabId=opener)

    await user.keeps(arc, dragged)
    await user.keeps(arc, new)
    await user.keeps_in_view(arc, await user.opens(user.allowed, window))


async def test_an_agents_tab_that_the_user_takes_is_theirs_for_good(arc, user):
    dragged, typed_in = await arc.open("<p>One"), await arc.open("<p>Two")
    number, window = user.extension.number(dragged.id), await user.home_of(dragged)

    for home in (user.window, window):
        await user.does("tabs.move", number, {"windowId": home, "index": -1})
    await user.does("tabs.update", number, {"url": user.private})
    typed = {"url": f"{user.private}?typed", "transitionType": "address_bar"}
    target = {"tabId": user.extension.number(typed_in.id)}
    await user.does("debugger.sendCommand", target, "Page.navigate", typed)

    await user.keeps(arc, await user.tab_at(user.private))
    await user.keeps(arc, await user.tab_at(typed["url"]))


async def test_what_an_agents_page_opens_can_be_closed_even_after_the_worker_was_killed(arc, user):
    extension = user.extension
    tab = await arc.open(f"<a href='{user.private}' target=_blank rel=opener>Open</a>")
    await extension.choose(everywhere=True)
    await tab.call("trusted_click", selector="a")
    await user.tab_at(user.private)
    await extension.choose(everywhere=False)
    opened = await extension.tab_id((await user.tab_at(user.private))["id"])
    assert opened in (await arc.call("list_tabs")).raw

    await extension.chromium.cdp.send("Target.closeTarget", {"targetId": await extension.worker()})

    async def listed():
        return opened in (await arc.attempt("list_tabs")).raw

    await eventually(listed, 60)
    await arc.call("close_tab", tab_id=opened)
    assert await user.home_of(await arc.open("<p>More")) == await user.home_of(tab)

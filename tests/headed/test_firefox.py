"""The person types in their own Firefox while an agent works there."""

import asyncio

import pytest

from tests.headed.desktop import Person
from tests.support.agent import Tab, eventually, start_agent
from tests.support.firefox import start_firefox


class FirefoxUser(Person):
    def __init__(self, desktop, firefox, site):
        super().__init__(desktop, None, site)
        self.firefox = firefox

    async def evaluate(self, expression):
        return await self.firefox.evaluate(self.tab_id, expression)

    async def show(self, url):
        self.tab_id = await self.firefox.open(url)


@pytest.fixture
async def firefox(desktop):
    async with start_firefox(headless=False, environ={"DISPLAY": desktop.display}) as firefox:
        yield firefox


async def test_no_key_is_lost_or_goes_astray(desktop, firefox, site):
    person = FirefoxUser(desktop, firefox, site)
    await person.sit_down()
    popup = site.page(
        f"<title>Provider</title>{person.listener}<input autofocus>", host="localhost"
    )
    target = site.page(f"<title>Target</title>{person.listener}<input autofocus>")
    page = f"""<title>Agent</title>{person.listener}<input autofocus>
        <button id=sso onclick="window.open('{popup}', 'sso', 'width=400')">Sign in</button>
        <button id=ask onclick="confirm('Sure?')">Ask</button>
        <a id=new href='{target}' target=_blank>Open</a>
        <a id=save href='data:text/plain,Hallo' download=note.txt>Save</a>"""

    async with start_agent(firefox.environ(DISPLAY=desktop.display), site) as agent:

        async def opened(title):
            (row,) = await eventually(lambda: listed(title))
            return Tab(agent, {"tab": row})

        async def listed(title):
            return (await agent.call("list_tabs", query=title))["tabs"]

        # Making the agent window waits for a pause in the typing.
        await agent.open("<p>First")
        await desktop.in_front("Notes")
        async with person.typing() as typed:
            tab = await agent.open(page)
            await tab.fill("input", "Ada")
            await tab.call("type", selector="input", text=" Lovelace")
            await tab.call("press_key", key="Tab")
            await asyncio.gather(tab.snapshot(), tab.call("screenshot"))
            await tab.click("#ask")
            await tab.call("handle_dialog", action="accept")
            await tab.click("#save")
            for selector, title in (("#sso", "Provider"), ("#new", "Target")):
                await tab.click(selector)
                other = await opened(title)
                await other.call("trusted_click", selector="input")
                await other.call("close_tab")

        assert await tab.evaluate("A.one('input').value") == "Ada Lovelace"
    assert (typed.lost, typed.strays) == (0, [])

"""A tab that the agent leaves alone goes back to being a hidden tab."""

from arc_server.browsers.cdp import driver
from tests.support.agent import agent_in_process, eventually

MENU = """<input onfocus="menu.hidden = false" onblur="menu.hidden = true">
<button id=menu hidden onmousedown="document.title = 'Chosen'">Choose</button>
<script>addEventListener("blur", () => (menu.hidden = true))</script>"""


async def test_a_menu_that_closes_with_the_focus_outlasts_the_rest(chromium, site, monkeypatch):
    monkeypatch.setattr(driver, "DRAWING_SECONDS", 1)
    async with agent_in_process(chromium.environ(), site) as agent:
        tab = await agent.open(MENU)
        await tab.call("click", selector="input")

        await eventually(lambda: chromium.evaluate(tab.id, "document.hidden"))
        await tab.call("click", selector="#menu")

        assert await tab.evaluate("document.title") == "Chosen"
        await agent.close_opened()

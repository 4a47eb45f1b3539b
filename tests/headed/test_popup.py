"""The extension's ways for the person to watch agents and to stop them."""

import pytest

from tests.support.agent import eventually

pytestmark = pytest.mark.parametrize("browser", ["extension"], indirect=True)


async def test_cancel_on_the_debugging_bar_stops_the_agents(arc, person, browser):
    tab = await arc.open("<p>Work")

    async def cancelled():
        # F6 goes from the page through the browser's own panes, and the bar is the last of them.
        await person.desktop.run("xdotool", "key", "shift+F6", "sleep", 0.3, "key", "space")
        return (await tab.attempt("read_page")).get("code") == "extension_off"

    try:
        await eventually(cancelled, 10)
        assert (await arc.fails("open_url", url="about:blank"))["code"] == "extension_off"
    finally:
        await browser.choose(enabled=True)
    await tab.call("read_page")

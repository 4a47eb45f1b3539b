"""The person at the Mac. Nothing that they do is counted as an Apple Event."""

from arc_simulator.browser import Browser
from arc_simulator.model import Location, Window
from arc_simulator.tasks import until


class User:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    @property
    def window(self) -> Window:
        return self._browser.user_window

    async def open_tab(
        self, url: str, *, location: Location = "unpinned", wait: bool = True
    ) -> str:
        """Open and select a tab in the user's window. Gives its id, once it has loaded."""
        browser = self._browser
        await self.launch()
        if self.window.closed:
            browser.user_window = browser.add_window()
        tab = browser.add_tab(url, None if location == "topApp" else self.window.space, location)
        browser.select(self.window, tab)
        browser.raise_window(self.window)
        if wait:
            await until(lambda: not tab.loading and tab.pending_url is None)
            await browser.engine.refresh()
        return tab.id

    async def close_tab(self, tab_id: str) -> None:
        self._browser.close_tab(self._browser.tabs[tab_id])

    async def quit(self) -> None:
        self._browser.follow_quirks()
        await self._browser.engine.refresh()
        self._browser.quit()

    async def launch(self, *flags: str) -> None:
        self._browser.follow_quirks()
        self._browser.launch(flags)

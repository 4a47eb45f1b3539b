"""The person at the Mac. Nothing that they do is counted, and only typing ends their idleness."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from arc_simulator.browser import Browser
from arc_simulator.desktop import OTHER_APPS
from arc_simulator.model import Location, Window
from arc_simulator.tasks import until
from arc_simulator.witness import Change, Witness


class User:
    def __init__(self, browser: Browser, witness: Witness) -> None:
        self._browser = browser
        self._desktop = browser.desktop
        self._witness = witness

    @property
    def window(self) -> Window:
        return self._browser.user_window

    @property
    def seen(self) -> list[Change]:
        """Every change on screen that the user did not make, oldest first. It may be cleared."""
        return self._witness.changes

    async def start_typing(self) -> None:
        """Type until `pause`."""
        with self._acting():
            self._desktop.typing = True

    async def pause(self, *, ago: float = 0) -> None:
        """Stop typing, as of `ago` seconds ago."""
        self._pause(ago)

    async def type_for(self, seconds: float) -> None:
        """Start typing and return at once. The pause comes by itself."""
        await self.start_typing()
        self._browser.tasks.later(seconds, self._pause)

    async def switch_to(self, app: str) -> None:
        apps = [*OTHER_APPS, self._browser.identity.name]
        if app not in apps:
            raise ValueError(f"There is no application {app!r}. Choose from: {', '.join(apps)}.")
        with self._acting():
            self._desktop.front_app = app

    async def open_tab(
        self, url: str, *, location: Location = "unpinned", wait: bool = True
    ) -> str:
        """Open and select a tab in the user's window. Gives its id, once it has loaded."""
        browser = self._browser
        with self._acting():
            browser.launch()
            if self.window.closed:
                browser.user_window = browser.add_window()
            space = None if location == "topApp" else self.window.space
            tab = browser.add_tab(url, space, location)
            tab.window = self.window if location == "unpinned" else None
            browser.select(self.window, tab)
            browser.raise_window(self.window)
        if wait:
            await until(lambda: not tab.loading and tab.pending_url is None)
            await browser.engine.refresh()
        return tab.id

    async def select_tab(self, tab_id: str) -> None:
        with self._acting():
            self._browser.select(self.window, self._browser.tabs[tab_id])

    async def close_tab(self, tab_id: str) -> None:
        with self._acting():
            self._browser.close_tab(self._browser.tabs[tab_id])

    async def answer_dialog(self, tab_id: str, *, accept: bool = True) -> None:
        """Wait for the tab's alert, confirm or prompt, and press one of its buttons."""
        tab = self._browser.tabs[tab_id]
        await until(lambda: tab.page and tab.page.dialog_open)
        assert tab.page
        await tab.page.send("Page.handleJavaScriptDialog", accept=accept)

    async def open_window(self) -> str:
        with self._acting():
            return self._browser.add_window().id

    async def close_window(self, window_id: str) -> None:
        with self._acting():
            self._browser.close_window(self._browser.window(window_id))

    async def minimize_window(self, window_id: str) -> None:
        with self._acting():
            self._browser.window(window_id).minimized = True

    async def move_to_other_desktop(self, window_id: str) -> None:
        with self._acting():
            self._browser.window(window_id).on_other_desktop = True

    async def quit(self) -> None:
        await self._browser.engine.refresh()
        with self._acting():
            self._browser.quit()

    async def launch(self, *flags: str) -> None:
        """Without flags this is a click in the Dock, which passes none."""
        with self._acting():
            self._browser.launch(flags)

    async def install_update(self) -> None:
        """The browser restarts itself, and loses the flags that it was launched with."""
        await self.quit()
        await self.launch()

    def _pause(self, ago: float = 0) -> None:
        with self._acting():
            self._desktop.typing, self._desktop.last_input = False, time.monotonic() - ago

    @contextmanager
    def _acting(self) -> Iterator[None]:
        self._witness.follow_quirks()
        with self._witness.looking_away():
            yield

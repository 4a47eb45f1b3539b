"""The tab that the user is looking at."""

from collections.abc import Callable

from arc_core.tabs import GuessedTab, Tab
from arc_server.browsers.base import Browser
from arc_server.calls.results import Result

Report = Callable[[Result], None]


class Guessed(Result):
    user_tab_guessed: str = (
        "The browser does not say which of the user's windows is in front. "
        "Ask them before you change anything in this tab."
    )


async def users_tab(browser: Browser, report: Report) -> Tab | None:
    tab = await browser.active_tab()
    if isinstance(tab, GuessedTab):
        report(Guessed())
    return tab

"""The one place where the parts of the server are wired together."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from arc_server.arc_files.local_data import LocalData
from arc_server.browsers.backends import make_browser
from arc_server.browsers.base import Browser
from arc_server.browsers.page_script import PageCall, PageReply
from arc_server.clock import Clock
from arc_server.config import SETTINGS, Config
from arc_server.guardrails.policy import Guardrails
from arc_server.page.hand_over import LatestHandOver
from arc_server.pipeline.pipeline import Pipeline
from arc_server.pipeline.targeting import Targeting
from arc_server.released import Engine
from arc_server.sharing.ownership import Ownership
from arc_server.tools import all_tools, choose_tools


@asynccontextmanager
async def application(config: Config | None = None) -> AsyncIterator[Pipeline]:
    """Raises `ConfigurationError`. Nothing touches a browser until a tool is called."""
    config = config or Config.load()
    config.check()
    tools = choose_tools(all_tools(), config.tools)
    clock = Clock()
    guardrails = Guardrails(config, config.state_dir)
    ownership = Ownership(config.state_dir, config.label, config.backend, clock)
    async with aclosing(make_browser(config, clock)) as browser:
        services: dict[type, object] = {
            **dict.fromkeys((Config, *SETTINGS), config),
            Browser: browser,
            Clock: clock,
            Engine: Engine(),
            Guardrails: guardrails,
            LocalData: LocalData(config, guardrails),
            Ownership: ownership,
        }
        targeting = Targeting(browser, ownership)

        async def run(tab_id: str, call: PageCall) -> PageReply:
            return await browser.run(tab_id, call)

        try:
            yield Pipeline(tools, services, browser, ownership, targeting, clock, guardrails, run)
        finally:
            for latest in targeting.remembered(LatestHandOver).values():
                await latest.end()

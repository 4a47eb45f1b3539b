"""The one place where the parts of the server are wired together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from arc_server.arc_data.local_data import LocalData
from arc_server.arc_data.settings import LocalDataSettings
from arc_server.backends import make_browser
from arc_server.browser import Browser
from arc_server.chromium.settings import ChromiumSettings
from arc_server.clock import Clock
from arc_server.desktop.settings import DesktopSettings
from arc_server.engine.engine import Engine
from arc_server.engine.settings import EngineSettings
from arc_server.extension.settings import ExtensionSettings
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.settings import GuardrailSettings
from arc_server.pipeline.pipeline import Pipeline
from arc_server.pipeline.targeting import Targeting
from arc_server.scripted_app import AppleEventSettings
from arc_server.settings import ServerSettings, Settings
from arc_server.state.ownership import Ownership
from arc_server.tools import all_tools
from arc_server.toolset import ToolsetSettings, choose_tools

SETTINGS: tuple[type[Settings], ...] = (
    ServerSettings,
    ToolsetSettings,
    GuardrailSettings,
    AppleEventSettings,
    DesktopSettings,
    LocalDataSettings,
    ChromiumSettings,
    ExtensionSettings,
    EngineSettings,
)


@asynccontextmanager
async def application() -> AsyncIterator[Pipeline]:
    """Raises `ConfigurationError`. Nothing touches a browser until a tool is called."""
    settings = ServerSettings.load()
    tools = choose_tools(all_tools(), ToolsetSettings.load().tools)
    clock = Clock()
    guardrails = Guardrails(GuardrailSettings.load(), settings.state_dir)
    ownership = Ownership(settings.state_dir, settings.label, settings.backend, clock)
    async with AsyncExitStack() as stack:
        browser = make_browser(settings, clock)
        stack.push_async_callback(browser.aclose)
        engine = Engine(settings, browser, guardrails, clock)
        stack.push_async_callback(engine.aclose)
        services: dict[type, object] = {
            Browser: browser,
            Clock: clock,
            DesktopSettings: DesktopSettings.load(),
            Engine: engine,
            Guardrails: guardrails,
            LocalData: LocalData(LocalDataSettings.load(), guardrails),
            Ownership: ownership,
        }
        targeting = Targeting(browser, ownership)
        yield Pipeline(
            tools,
            services,
            browser,
            ownership,
            targeting,
            clock,
            guardrails,
            engine.run,
            engine.doors,
        )

"""The back ends by name. Each is imported only when it is chosen."""

import pkgutil
import sys
from collections.abc import AsyncIterator, Callable, Mapping

from arc_server.browsers.base import Browser, Check
from arc_server.browsers.programs import starts_firefox
from arc_server.clock import Clock
from arc_server.config import BRANDS, Config, ConfigurationError, ServerSettings

MakeBrowser = Callable[[Config, Clock], Browser]


def _imported_on_use(name: str) -> MakeBrowser:
    return lambda config, clock: pkgutil.resolve_name(f"{__package__}.{name}")(config, clock)


def _launched(config: Config, clock: Clock) -> Browser:
    if starts_firefox(config.executable):
        return _imported_on_use("firefox.launch:launched_firefox")(config, clock)
    return _imported_on_use("chromium.launch:launched_browser")(config, clock)


def _on_this_desktop(name: str) -> MakeBrowser:
    def make(config: Config, clock: Clock) -> Browser:
        browser = _imported_on_use(name)(config, clock)
        if sys.platform == "darwin":
            front = f"{__package__}.apple.front_application:MacFrontApplication"
            browser.focus.front_application = pkgutil.resolve_name(front)(clock)
        return browser

    return make


BACKENDS: dict[str, MakeBrowser] = {
    "arc": _imported_on_use("apple.arc:arc_browser"),
    "dia": _imported_on_use("apple.dia:dia_browser"),
    "devtools": _on_this_desktop("chromium.port:devtools_browser"),
    "launch": _launched,
    "extension": _on_this_desktop("chromium.extension.browser:extension_browser"),
    **dict.fromkeys(("firefox", "zen"), _imported_on_use("firefox.running:running_firefox")),
}
CHECKS: Mapping[str, str] = {
    "arc": "arc_server.browsers.apple.checks:apple_event_checks",
    "dia": "arc_server.browsers.apple.checks:apple_event_checks",
    "devtools": "arc_server.browsers.chromium.checks:devtools_checks",
    "launch": "arc_server.browsers.chromium.checks:launch_checks",
    "extension": "arc_server.browsers.chromium.extension.browser:extension_checks",
    **dict.fromkeys(("firefox", "zen"), "arc_server.browsers.firefox.checks:firefox_checks"),
}
END_WITH_THE_SERVER = frozenset({"launch"})
"""Back ends whose tabs no later process can use."""


def make_browser(settings: ServerSettings, clock: Clock) -> Browser:
    """Touches nothing: a back end connects at its first call."""
    make = BACKENDS.get(settings.backend)
    if make is None:
        raise ConfigurationError(
            f"ARC_MCP_BROWSER: {settings.browser!r} is not one of "
            + ", ".join([*BACKENDS, *BRANDS])
        )
    return make(settings if isinstance(settings, Config) else Config(**dict(settings)), clock)


def browser_checks(browser: Browser, config: Config | None = None) -> AsyncIterator[Check]:
    """What `doctor` reports. A check starts no browser, and shows its user nothing."""
    checks = pkgutil.resolve_name(CHECKS[browser.name])
    found: AsyncIterator[Check] = checks(browser, config or Config.load())
    return found

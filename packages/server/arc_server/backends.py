"""The back ends by name. Each is imported only when it is chosen."""

import pkgutil
from collections.abc import AsyncIterator, Callable, Mapping

from arc_server.browser import Browser
from arc_server.check import Check
from arc_server.clock import Clock
from arc_server.settings import ConfigurationError, ServerSettings


def _arc(settings: ServerSettings, clock: Clock) -> Browser:
    from arc_server.apple_events.arc import arc_browser

    return arc_browser(settings, clock)


def _dia(settings: ServerSettings, clock: Clock) -> Browser:
    from arc_server.apple_events.dia import dia_browser

    return dia_browser(settings, clock)


def _devtools(settings: ServerSettings, clock: Clock) -> Browser:
    from arc_server.chromium.port import devtools_browser

    return devtools_browser(settings, clock)


def _launch(settings: ServerSettings, clock: Clock) -> Browser:
    from arc_server.chromium.launch import launched_browser

    return launched_browser(settings, clock)


def _extension(settings: ServerSettings, clock: Clock) -> Browser:
    from arc_server.extension.browser import extension_browser

    return extension_browser(settings, clock)


BACKENDS: Mapping[str, Callable[[ServerSettings, Clock], Browser]] = {
    "arc": _arc,
    "dia": _dia,
    "devtools": _devtools,
    "launch": _launch,
    "extension": _extension,
}


END_WITH_THE_SERVER = frozenset({"launch"})
"""Back ends whose tabs no later process can use."""


def make_browser(settings: ServerSettings, clock: Clock) -> Browser:
    """Touches nothing: a back end connects at its first call."""
    make = BACKENDS.get(settings.backend)
    if make is None:
        raise ConfigurationError(
            f"ARC_MCP_BROWSER: {settings.browser!r} is not one of {', '.join(BACKENDS)}"
        )
    return make(settings, clock)


CHECKS: Mapping[str, str] = {
    "arc": "arc_server.apple_events.checks:apple_event_checks",
    "dia": "arc_server.apple_events.checks:apple_event_checks",
    "devtools": "arc_server.chromium.checks:devtools_checks",
    "launch": "arc_server.chromium.checks:launch_checks",
    "extension": "arc_server.extension.checks:extension_checks",
}


def browser_checks(browser: Browser) -> AsyncIterator[Check]:
    """What `doctor` reports. A check starts no browser, and shows its user nothing."""
    checks: AsyncIterator[Check] = pkgutil.resolve_name(CHECKS[browser.name])(browser)
    return checks

"""The browsers that `setup` knows, in the order in which it offers them."""

from arc_server.browsers.apple.errors import AutomationRefused, JavaScriptOff, NotRunning, NoWindows
from arc_server.browsers.chromium.port import NoDebuggingPort
from arc_server.frontends.cli.setup.browser import BrowserSetup
from arc_server.frontends.cli.setup.extension import ExtensionSetup
from arc_server.frontends.cli.setup.firefox import FirefoxSetup

_ARC = """\
In Arc, turn on "Allow JavaScript from Apple Events", under Settings > Advanced or View > Developer.
When macOS asks whether this terminal may control Arc, allow it. It will ask for your client too."""
_DIA = """\
Dia runs scripts only when it is started with a flag. Quit it, and run:
  open -a Dia --args --enable-applescript-javascript"""
_DEVTOOLS = """\
Turn on remote debugging at chrome://inspect/#remote-debugging, and press Allow when asked."""
_APPLE_EVENTS = [each.code for each in (NotRunning, NoWindows, AutomationRefused, JavaScriptOff)]


def browser_setups() -> list[BrowserSetup]:
    return [
        ExtensionSetup(
            "chrome", "Chrome", ("google-chrome", "google-chrome-stable"), "Google Chrome"
        ),
        ExtensionSetup("edge", "Edge", ("microsoft-edge",), "Microsoft Edge"),
        ExtensionSetup("brave", "Brave", ("brave-browser", "brave"), "Brave Browser"),
        ExtensionSetup("extension", "Chromium", ("chromium", "chromium-browser"), "Chromium"),
        BrowserSetup("arc", "Arc", application="Arc", steps=_ARC, waits_out=_APPLE_EVENTS),
        BrowserSetup(
            "dia", "Dia (experimental)", application="Dia", steps=_DIA, waits_out=_APPLE_EVENTS
        ),
        FirefoxSetup("firefox", "Firefox", ("firefox", "firefox-esr"), "Firefox"),
        FirefoxSetup("zen", "Zen", ("zen-browser", "zen"), "Zen"),
        BrowserSetup(
            "devtools",
            "A browser with remote debugging on",
            steps=_DEVTOOLS,
            waits_out=[NoDebuggingPort.code],
        ),
        BrowserSetup("launch", "A browser that the server starts"),
    ]

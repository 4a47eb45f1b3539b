"""Why the extension cannot be reached. What it refuses once reached, it words itself."""

from pathlib import Path

from arc_server.browsers.errors import BrowserUnavailable
from arc_server.installation import typed


class ExtensionUnavailable(BrowserUnavailable):
    """A remedy's commands are spelt as this installation needs them."""

    def __init__(self, cause: str) -> None:
        commands = {"install": typed("extension install"), "setup": typed("setup")}
        super().__init__(cause, remedy=self.remedy.format(**commands))


class ExtensionNotInstalled(ExtensionUnavailable):
    code = "extension_not_installed"
    remedy = "Ask the user to run `{setup}` and follow its steps, or those of `{install}`."

    def __init__(self, token_file: Path) -> None:
        super().__init__(f"There is no pairing token in {token_file}.")


class TokenExposed(ExtensionUnavailable):
    code = "extension_token_exposed"
    remedy = "Ask the user to run `{install}`, which makes a new one, and to pair again."

    def __init__(self, token_file: Path) -> None:
        super().__init__(f"Other users of this computer have access to {token_file}.")


class NotConnected(ExtensionUnavailable):
    code = "extension_not_connected"
    remedy = (
        "Ask the user to start the browser and look at the Arc Control extension's popup. "
        "`{install}` prints the steps to load and pair it, and gives it ARC_MCP_EXTENSION_PORTS."
    )

    def __init__(self, port: int) -> None:
        super().__init__(f"No extension has connected to port {port}.")


class WrongToken(ExtensionUnavailable):
    code = "extension_wrong_token"
    remedy = "Ask the user to paste the token that `{install}` prints into the extension's popup."

    def __init__(self) -> None:
        super().__init__("The extension's pairing token is not this server's.")


class Outdated(ExtensionUnavailable):
    code = "extension_outdated"
    remedy = (
        "Ask the user to run `{install}`, then press the reload button of Arc Control at "
        "chrome://extensions. It stays paired."
    )

    def __init__(self) -> None:
        super().__init__("The extension comes from another version of this server.")


class ProfileGone(ExtensionUnavailable):
    code = "extension_profile_gone"
    remedy = "The next call uses that one, which may be signed in as someone else."

    def __init__(self) -> None:
        super().__init__("The browser profile that was in use has gone, and another is connected.")


class ProfileNotConnected(ExtensionUnavailable):
    code = "extension_profile_not_connected"
    remedy = (
        "Ask the user to open a window of that profile and check its name in the Arc Control "
        "popup, or to correct ARC_MCP_PROFILE or --browser."
    )

    def __init__(self, wanted: str, brand: str, connected: list[str]) -> None:
        which = (f" of {brand.title()}" if brand else "") + (f" named {wanted}" if wanted else "")
        super().__init__(f"No profile{which} is connected, only: {', '.join(connected)}.")


class NoFreePort(ExtensionUnavailable):
    code = "extension_no_free_port"
    remedy = (
        "Stop another agent, or widen ARC_MCP_EXTENSION_PORTS for the servers and for `{install}`."
    )

    def __init__(self, count: int) -> None:
        super().__init__(f"Every port for the extension is taken, {count} in all.")

"""Why the extension cannot be reached. What it refuses once reached, it words itself."""

from pathlib import Path

from arc_server.browsers.errors import BrowserUnavailable

_INSTALL = "`arc-control-server extension install`"


class ExtensionNotInstalled(BrowserUnavailable):
    code = "extension_not_installed"
    remedy = f"Ask the user to run {_INSTALL} and follow its steps."

    def __init__(self, token_file: Path) -> None:
        super().__init__(f"There is no pairing token in {token_file}.")


class TokenExposed(BrowserUnavailable):
    code = "extension_token_exposed"
    remedy = f"Ask the user to run {_INSTALL}, which makes a new one, and to pair again."

    def __init__(self, token_file: Path) -> None:
        super().__init__(f"Other users of this computer have access to {token_file}.")


class NotConnected(BrowserUnavailable):
    code = "extension_not_connected"
    remedy = (
        "Ask the user to start the browser and look at the Arc Control extension's popup. "
        f"{_INSTALL} prints the steps to load and pair it, and gives it ARC_MCP_EXTENSION_PORTS."
    )

    def __init__(self, port: int) -> None:
        super().__init__(f"No extension has connected to port {port}.")


class WrongToken(BrowserUnavailable):
    code = "extension_wrong_token"
    remedy = f"Ask the user to paste the token that {_INSTALL} prints into the extension's popup."

    def __init__(self) -> None:
        super().__init__("The extension's pairing token is not this server's.")


class Outdated(BrowserUnavailable):
    code = "extension_outdated"
    remedy = (
        f"Ask the user to run {_INSTALL}, then press the reload button of Arc Control at "
        "chrome://extensions. It stays paired."
    )

    def __init__(self) -> None:
        super().__init__("The extension comes from another version of this server.")


class ProfileGone(BrowserUnavailable):
    code = "extension_profile_gone"
    remedy = "The next call uses that one, which may be signed in as someone else."

    def __init__(self) -> None:
        super().__init__("The browser profile that was in use has gone, and another is connected.")


class NoFreePort(BrowserUnavailable):
    code = "extension_no_free_port"
    remedy = (
        f"Stop another agent, or widen ARC_MCP_EXTENSION_PORTS for the servers and for {_INSTALL}."
    )

    def __init__(self, count: int) -> None:
        super().__init__(f"Every port for the extension is taken, {count} in all.")

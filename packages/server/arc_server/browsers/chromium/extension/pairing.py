"""The secret that the server and the extension share, and the proofs that stand in for it."""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from arc_server.browsers.chromium.extension.errors import ExtensionNotInstalled, TokenExposed

_SHORTEST_TOKEN = 32


class TokenFile:
    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "extension-token"

    def read(self) -> str:
        try:
            token = self.path.read_text(encoding="ascii").strip()
            shared = os.name == "posix" and self.path.stat().st_mode & 0o077
        except (OSError, ValueError):
            raise ExtensionNotInstalled(self.path) from None
        if len(token) < _SHORTEST_TOKEN:
            raise ExtensionNotInstalled(self.path)
        if shared:
            raise TokenExposed(self.path)
        return token

    def ensure(self) -> str:
        """The token, made anew if it is missing or others could read it."""
        with suppress(ExtensionNotInstalled, TokenExposed):
            return self.read()
        return self.renew()

    def renew(self) -> str:
        token = secrets.token_hex(24)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Such a file is owner-only from its first moment.
        with tempfile.NamedTemporaryFile("w", dir=self.path.parent, delete=False) as draft:
            draft.write(token + "\n")
        Path(draft.name).replace(self.path)
        return token


def proof(
    token: str, role: Literal["server", "extension"], port: int, ours: str, theirs: str
) -> str:
    """`ours` is the server's nonce, and `theirs` the extension's."""
    statement = f"arc-control|{role}|{port}|{ours}|{theirs}"
    return hmac.digest(token.encode(), statement.encode(), "sha256").hex()

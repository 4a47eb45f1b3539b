"""The secrets that an agent may have typed by name, and whose values it is never told."""

import asyncio
from contextlib import suppress

from anyio import move_on_after, to_thread

from arc_core.echoes import Echoes
from arc_core.errors import ToolError
from arc_server.calls.results import Result
from arc_server.guardrails.secret_stores import Secret, SecretStore, SecretsUnusable
from arc_server.installation import typed

_LEARNING_SECONDS = 5.0


class UnknownSecret(ToolError):
    code = "unknown_secret"


class SecretName(Result):
    name: str
    origin: str


class NamedSecrets:
    def __init__(self, store: SecretStore) -> None:
        self._store = store
        self._learning = asyncio.Lock()
        self._learnt: tuple[int, int] | None = None
        self._values: set[str] = set()
        self.echoes = Echoes()
        """Of every value that this server has known: a page may still show one that was removed."""

    def names(self) -> list[SecretName]:
        with suppress(SecretsUnusable):
            return [SecretName(name=name, origin=at) for name, at in self._store.origins().items()]
        return []

    async def get(self, name: str) -> Secret:
        origins, secret = self._store.origins(), None
        if name in origins:
            # In a thread, since the keychain may ask the user first.
            secret = await to_thread.run_sync(self._store.get, name, abandon_on_cancel=True)
        if secret is None:
            # The name is not quoted: an agent may have given a value in its place.
            known = ", ".join(f"{each} ({at})" for each, at in origins.items() if each != name)
            raise UnknownSecret(
                f"No secret has that name. The user has stored: {known or 'none'}.",
                remedy=f"They can add one with `{typed('secret add NAME --origin SITE')}`, or "
                "hand_over lets them type it.",
            )
        self._note(secret)
        return secret

    async def learn_values(self) -> None:
        """Before each call, since a page may echo what another server has typed."""
        try:
            status = self._store.path.stat()
        except OSError:
            return
        async with self._learning:
            if self._learnt == (version := (status.st_mtime_ns, status.st_ino)):
                return
            with move_on_after(_LEARNING_SECONDS):
                for each in self.names():
                    with suppress(ToolError):
                        await self.get(each.name)
            self._learnt = version

    def _note(self, secret: Secret) -> None:
        if secret.value not in self._values:
            self._values.add(secret.value)
            self.echoes = Echoes(self._values)

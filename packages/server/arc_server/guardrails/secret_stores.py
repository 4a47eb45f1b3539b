"""Where named secrets are kept: the system's keychain, or a file. No error here quotes a value."""

import os
import re
import stat
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from pydantic import ValidationError

from arc_core.addresses import address_of
from arc_core.errors import ToolError
from arc_core.origin_rules import parse_rules
from arc_server.sharing.files import VERSION, Versioned, read_json, write_json

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

T = TypeVar("T")

FILE_VARIABLE = "ARC_MCP_SECRETS_FILE"
_SERVICE = "arc-control-server"
_NAME = re.compile(r"[\w.@-]{1,64}")
_LONGEST_VALUE = 10_000
"""Every reply is searched for each value, with a pattern that grows with it."""


class SecretsUnusable(ToolError):
    code = "secrets_unusable"


@dataclass(frozen=True)
class Secret:
    name: str
    origin: str
    """One origin rule, or several with commas between."""
    value: str = field(repr=False)

    @classmethod
    def checked(cls, name: str, origin: object, value: object) -> Self:
        """Raises `SecretsUnusable`."""
        if isinstance(origin, list) and all(isinstance(each, str) for each in origin):
            origin = ",".join(origin)
        rules = checked_origin(name, origin)
        if not (isinstance(value, str) and value.strip()):
            raise SecretsUnusable(f"The secret {name} needs a value: text, in a file in quotes.")
        if len(value) > _LONGEST_VALUE:
            raise SecretsUnusable(
                f"The secret {name} has over {_LONGEST_VALUE} characters. Give a shorter value."
            )
        return cls(name, rules, str(value))

    def belongs_on(self, url: str) -> bool:
        address = address_of(url)
        return bool(address and any(rule.matches(address) for rule in parse_rules(self.origin)))


def checked_origin(name: str, origin: object) -> str:
    """Checks the name too. Raises `SecretsUnusable`."""
    if not _NAME.fullmatch(name):
        raise SecretsUnusable("A secret's name is up to 64 letters, digits and the signs . _ @ -.")
    try:
        rules = parse_rules(origin) if isinstance(origin, str) else ()
    except ValueError:
        rules = ()
    if not rules or any(rule.host is None for rule in rules):
        raise SecretsUnusable(
            f"The secret {name} needs an origin that names a site and has no path, such as "
            "https://example.com or *.example.com."
        )
    return ",".join(rule.text for rule in rules)


class SecretStore(Protocol):
    """Each method may block, and raises `SecretsUnusable`."""

    place: str
    path: Path
    """A file that changes whenever a secret does."""

    def origins(self) -> dict[str, str]:
        """By name."""

    def get(self, name: str) -> Secret | None: ...

    def put(self, secret: Secret) -> None: ...

    def remove(self, name: str) -> bool:
        """False if there was none."""


def store_for(secrets_file: Path | None, state_dir: Path) -> SecretStore:
    return SecretsFile(secrets_file) if secrets_file else Keychain(state_dir)


class _Item(Versioned):
    origin: str
    value: str


class Keychain:
    """A keychain cannot list its items, so the state folder has their names.

    The origin that counts is the one beside the value, which editing a file cannot change.
    """

    place = "the system's keychain"

    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "secrets" / "names.json"

    def origins(self) -> dict[str, str]:
        origins = (read_json(self.path) or {}).get("origins")
        return {name: str(at) for name, at in origins.items()} if isinstance(origins, dict) else {}

    def get(self, name: str) -> Secret | None:
        import keyring

        if (kept := _from_keychain(lambda: keyring.get_password(_SERVICE, name))) is None:
            return None
        try:
            item = _Item.model_validate_json(kept)
        except ValidationError:
            raise SecretsUnusable(f"The keychain's item {name} is damaged. Add it again.") from None
        return Secret.checked(name, item.origin, item.value)

    def put(self, secret: Secret) -> None:
        import keyring

        item = _Item(origin=secret.origin, value=secret.value).model_dump_json()
        _from_keychain(lambda: keyring.set_password(_SERVICE, secret.name, item))
        if self.get(secret.name) != secret:
            raise _no_keychain("it did not keep the value")
        self._list(self.origins() | {secret.name: secret.origin})

    def remove(self, name: str) -> bool:
        import keyring

        if kept := _from_keychain(lambda: keyring.get_password(_SERVICE, name)) is not None:
            _from_keychain(lambda: keyring.delete_password(_SERVICE, name))
        if listed := name in (origins := self.origins()):
            self._list({other: origin for other, origin in origins.items() if other != name})
        return kept or listed

    def _list(self, origins: Mapping[str, str]) -> None:
        try:
            write_json(
                self.path, {"version": VERSION, "changedAt": time.time(), "origins": origins}
            )
        except OSError as error:
            raise SecretsUnusable(f"Cannot write to {self.path}: {error.strerror}.") from None


def _from_keychain(call: Callable[[], T]) -> T:
    try:
        return call()
    except Exception as error:  # Each system's back end has errors of its own.
        raise _no_keychain(type(error).__name__) from None


def _no_keychain(why: str) -> SecretsUnusable:
    return SecretsUnusable(
        f"The system's keychain cannot be used ({why}).",
        remedy=f"The user can unlock it, or name a file in {FILE_VARIABLE}.",
    )


class SecretsFile:
    """TOML, with a table of `origin` and `value` for each name. Comments outlast a change."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.place = str(path)

    def origins(self) -> dict[str, str]:
        return {name: secret.origin for name, secret in self._secrets().items()}

    def get(self, name: str) -> Secret | None:
        return self._secrets().get(name)

    def put(self, secret: Secret) -> None:
        import tomlkit

        document = self._document() if self.path.exists() else tomlkit.document()
        document[secret.name] = {"origin": secret.origin, "value": secret.value}
        self._write(document)

    def remove(self, name: str) -> bool:
        document = self._document()
        if found := name in document:
            del document[name]
            self._write(document)
        return found

    def _secrets(self) -> dict[str, Secret]:
        secrets = {}
        for name, table in self._document().unwrap().items():
            if (name, table) == ("version", VERSION):
                continue
            if not isinstance(table, dict) or table.keys() - {"origin", "value"}:
                raise self._unusable(
                    "Each entry must be a table, [name], with only origin and value. "
                    'A name with a dot goes in quotes: ["example.com"].'
                )
            try:
                secrets[name] = Secret.checked(name, table.get("origin"), table.get("value"))
            except SecretsUnusable as error:
                raise self._unusable(error.cause) from None
        return secrets

    def _document(self) -> "TOMLDocument":
        import tomlkit
        from tomlkit.exceptions import ParseError, TOMLKitError

        try:
            status = self.path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise self._unusable("It is not a file.")
            if os.name == "posix" and (status.st_mode & 0o077 or status.st_uid != os.getuid()):
                raise self._unusable("It must be yours, and owner-only: run chmod 600 on it.")
            return tomlkit.parse(self.path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise self._unusable(f"It cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise self._unusable("Save it as UTF-8.") from None
        except ParseError as error:
            hint = "Put text in straight quotes, single ones if it has a backslash."
            raise self._unusable(f"Line {error.line} is not TOML. {hint}") from None
        except TOMLKitError:
            raise self._unusable("It gives a name or a key twice.") from None

    def _write(self, document: "TOMLDocument") -> None:
        path = self.path.resolve()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                (draft := Path(folder, path.name)).touch(mode=0o600)
                draft.write_text(document.as_string(), encoding="utf-8")
                draft.replace(path)
        except OSError as error:
            raise self._unusable(f"It cannot be written: {error.strerror}.") from None

    def _unusable(self, why: str) -> SecretsUnusable:
        return SecretsUnusable(f"{FILE_VARIABLE}: {self.path}: {why}")

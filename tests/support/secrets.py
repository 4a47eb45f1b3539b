"""Named secrets for tests, which never go near the system's keychain."""

import json
from contextlib import contextmanager
from unittest.mock import patch

import keyring
from keyring.backend import KeyringBackend

PASSWORD = "Tr0ub4dor & <3>"


def secrets_file(folder, origin="127.0.0.1", value=PASSWORD):
    """With one secret, named `shop`."""
    path = folder / "secrets.toml"
    path.touch(mode=0o600)
    path.write_text(f'[shop]\norigin = "{origin}"\nvalue = {json.dumps(value)}\n')
    return path


class MemoryKeychain(KeyringBackend):
    def __init__(self):
        self.items = {}

    def get_password(self, service, username):
        return self.items.get((service, username))

    def set_password(self, service, username, password):
        self.items[service, username] = password

    def delete_password(self, service, username):
        del self.items[service, username]


@contextmanager
def memory_keychain():
    """For this process only."""
    with patch.object(keyring.core, "_keyring_backend", MemoryKeychain()) as keychain:
        yield keychain

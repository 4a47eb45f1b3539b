"""The extension as it is unpacked: its own files, and this server's page_js and method lists."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from arc_server.browsers.cdp import methods
from arc_server.browsers.cdp.world import WORLD_NAME, start_scripts
from arc_server.browsers.page_script import POPUPS_AS_TABS
from arc_server.installation import installed_version, typed
from arc_server.sharing.files import read_json

_GENERATED = "bundle.js"
_MANIFEST = "manifest.json"


def _own_files() -> dict[str, bytes]:
    folder = files("arc_extension") / "files"
    names = sorted(file.name for file in folder.iterdir() if not file.name.startswith("."))
    return {name: (folder / name).read_bytes() for name in names}


def _from_the_server() -> dict[str, object]:
    return {
        "commands": methods.COMMANDS,
        "events": methods.EVENTS,
        "world": WORLD_NAME,
        "sources": methods.fixed_sources(),
        "startScripts": start_scripts(POPUPS_AS_TABS),
    }


@cache
def build() -> str:
    """Changes whenever the extension must be unpacked again, whatever the version says."""
    digest = hashlib.sha256(json.dumps(_from_the_server()).encode())
    for content in _own_files().values():
        digest.update(content)
    return digest.hexdigest()[:16]


@cache
def origin() -> str:
    """The browser makes an extension's id from the public key in its manifest."""
    key = base64.b64decode(json.loads(_own_files()[_MANIFEST])["key"])
    digits = hashlib.sha256(key).hexdigest()[:32]
    return "chrome-extension://" + "".join(chr(ord("a") + int(digit, 16)) for digit in digits)


def is_unpacked_in(folder: Path) -> bool:
    key = json.loads(_own_files()[_MANIFEST])["key"]
    return bool((read_json(folder / _MANIFEST) or {}).get("key") == key)


def manifest_version() -> str:
    """A manifest takes one to four numbers with dots between them."""
    return ".".join(re.findall(r"\d+", installed_version())[:3])


def is_current_in(folder: Path, ports: Sequence[int], token: str) -> bool:
    contents = _contents(manifest_version(), ports, token)
    return all(
        (folder / name).is_file() and (folder / name).read_bytes() == content
        for name, content in contents.items()
    )


def unpack(folder: Path, version: str, ports: Sequence[int], token: str = "") -> None:
    """With a `token`, the extension pairs itself when it is loaded."""
    folder.mkdir(parents=True, exist_ok=True)
    if token:
        (folder / _GENERATED).touch(mode=0o600)
        (folder / _GENERATED).chmod(0o600)
    for name, content in _contents(version, ports, token).items():
        (folder / name).write_bytes(content)


def _contents(version: str, ports: Sequence[int], token: str) -> dict[str, bytes]:
    contents = _own_files()
    manifest = json.loads(contents[_MANIFEST]) | {"version": version}
    contents[_MANIFEST] = json.dumps(manifest, indent=2).encode()
    ours = {"build": build(), "ports": ports, "token": token, "program": typed()}
    bundle = _from_the_server() | ours
    generated = f"export const bundle = {json.dumps(bundle, indent=2)};\n".encode()
    return contents | {_GENERATED: generated}

"""Our entry in an MCP client's file: put in and taken out, with all else left as it was."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomlkit

from arc_core import jsonc
from arc_core.hosts import SERVER_NAME, Entry, entry_fields, servers_key

Fields = dict[str, Any]

_BOM = "\ufeff"
_OUR_PROGRAMS = ("arc-control", "arc_server")
# With other values than `setup` had, the server would not find the extension that it paired.
_SHARED_WITH_SETUP = ("ARC_MCP_STATE_DIR", "ARC_MCP_EXTENSION_PORTS")
_OF_ONE_BROWSER = tuple(
    f"ARC_MCP_{name}" for name in ("BROWSER", "PROFILE", "PROFILE_DIR", "EXECUTABLE", "HEADLESS")
)


def entry_in(host: str, text: str) -> Fields | None:
    """Raises ValueError, as does each function here, for a file that cannot be changed safely."""
    found: Any = _parsed(host, text)
    for name in (servers_key(host), SERVER_NAME):
        if name not in found:
            return None
        if not isinstance(found := found[name], dict):
            raise ValueError(f'"{name}" does not hold names with values')
    if not isinstance(found.get("env", {}), dict) or not isinstance(found.get("args", []), list):
        raise ValueError(f'"{SERVER_NAME}" has an "env" or "args" of the wrong type')
    return dict(found)


def is_ours(fields: Fields) -> bool:
    """The Node server, which this one replaces, counts too."""
    command = str([fields.get("command"), fields.get("args")])
    return any(program in command for program in _OUR_PROGRAMS)


def registered(host: str, text: str, entry: Entry) -> str:
    """An earlier entry keeps what the user gave it, such as guardrails and approved tools."""
    old = entry_in(host, text) or {}
    if old and not is_ours(old):
        raise ValueError(f'it has another server named "{SERVER_NAME}", which needs a new name')
    env = old.get("env", {})
    if elsewhere := [name for name in _SHARED_WITH_SETUP if name in env.keys() - entry.env]:
        raise ValueError(f"its server has {elsewhere[0]}, so set that for this command too")
    if _browser(old.get("args", []), env) != _browser(entry.args, entry.env):
        env = {name: value for name, value in env.items() if name not in _OF_ONE_BROWSER}
    new = entry_fields(host, entry) | old | {"command": entry.command, "args": list(entry.args)}
    if entry.env or "env" in old:
        new["env"] = env | dict(entry.env)
    return _with_entry(host, text, new)


def unregistered(host: str, text: str, original: str) -> str:
    """Put back the entry that `original` had, if any. Changes made since to the rest stay."""
    now = entry_in(host, text)
    if not now or not is_ours(now):
        return text
    if _with_entry(host, original, now) == text:
        return original
    had_servers = servers_key(host) in _parsed(host, original)
    return _with_entry(host, text, entry_in(host, original), keep_empty=had_servers)


def differences(old: Fields | None, new: Fields | None) -> list[str]:
    """One line for each value that goes or comes. The others may be secrets, and are not shown."""
    before, after = dict(_flat(old or {})), dict(_flat(new or {}))
    return [
        f"{sign} {name}: {json.dumps(value, ensure_ascii=False, default=str)}"
        for sign, these, those in (("-", before, after), ("+", after, before))
        for name, value in these.items()
        if those.get(name) != value
    ]


def _flat(fields: Fields) -> Iterator[tuple[str, object]]:
    for name, value in fields.items():
        yield from value.items() if name == "env" else [(name, value)]


def _browser(args: Sequence[object], env: Mapping[str, object]) -> object:
    after = dict(zip(map(str, args), args[1:], strict=False))
    return after.get("--browser", env.get("ARC_MCP_BROWSER"))


def _parsed(host: str, text: str) -> Fields:
    text = text.removeprefix(_BOM)
    found = tomllib.loads(text) if host == "codex" else jsonc.loads(text)
    if not isinstance(found, dict):
        raise ValueError("it does not hold a JSON object")
    return found


def _with_entry(host: str, text: str, fields: Fields | None, *, keep_empty: bool = True) -> str:
    old, key = _parsed(host, text), servers_key(host)
    servers = {name: each for name, each in old.get(key, {}).items() if name != SERVER_NAME}
    if fields is not None:
        servers[SERVER_NAME] = fields
    wanted = old | {key: servers}
    if not servers and not keep_empty:
        del wanted[key]

    only_crlf = 0 < text.count("\r\n") == text.count("\n")
    body = text.removeprefix(_BOM).replace("\r\n", "\n") if only_crlf else text.removeprefix(_BOM)
    change = _changed_toml if host == "codex" else jsonc.changed
    for path, value in _steps(old, wanted):
        body = change(body, path, value)
    if list(_steps(_parsed(host, body), wanted)):
        raise ValueError("a change to it would not read back as meant. A name may be in it twice")
    mark = _BOM if text.startswith(_BOM) else ""
    return mark + (body.replace("\n", "\r\n") if only_crlf else body)


def _steps(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[tuple[list[str], object]]:
    """The smallest changes that turn one into the other. None stands for a removal."""
    for name in {**old, **new}:
        was, value = old.get(name), new.get(name)
        if isinstance(was, dict) and isinstance(value, dict):
            yield from (([name, *path], inner) for path, inner in _steps(was, value))
        elif repr(was) != repr(value):
            yield [name], value


def _changed_toml(text: str, path: list[str], value: object) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    for name in path[:-1]:
        table = table[name]
    if value is None:
        del table[path[-1]]
    elif isinstance(value, dict) and _has_dotted_root(document, path[0]):
        # A table's header here would take in the plain keys that follow it.
        table[path[-1]] = _inline(value)
    else:
        table[path[-1]] = value
    return document.as_string()


def _has_dotted_root(document: tomlkit.TOMLDocument, name: str) -> bool:
    return any(key and key.key == name and key.is_dotted() for key, _ in document.body)


def _inline(fields: Fields) -> object:
    table = tomlkit.inline_table()
    table.update(fields)
    return table

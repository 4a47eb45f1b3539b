"""How each MCP client spells the entry for a server."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SERVER_NAME = "arc"

HOSTS: Mapping[str, str] = {
    # host: where its entry goes
    "claude-code": ".mcp.json in a project",
    "claude-desktop": "claude_desktop_config.json (Settings > Developer > Edit Config)",
    "cursor": "~/.cursor/mcp.json, or .cursor/mcp.json in a project",
    "vscode": '.vscode/mcp.json, or the file that "MCP: Open User Configuration" opens',
    "codex": "~/.codex/config.toml",
}

# Codex waits 10 s by default, which is too little when uvx must first build the environment.
_CODEX_START_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    command: str
    args: Sequence[str]
    env: Mapping[str, str]


def render_entry(host: str, entry: Entry) -> str:
    """A whole configuration file that holds only this entry."""
    if host == "codex":
        return _toml(entry)
    return json.dumps({servers_key(host): {SERVER_NAME: entry_fields(host, entry)}}, indent=2)


def servers_key(host: str) -> str:
    return {"vscode": "servers", "codex": "mcp_servers"}.get(host, "mcpServers")


def entry_fields(host: str, entry: Entry) -> dict[str, object]:
    fields: dict[str, object] = {} if host in ("claude-desktop", "codex") else {"type": "stdio"}
    fields |= {"command": entry.command, "args": list(entry.args)}
    if host == "codex":
        fields["startup_timeout_sec"] = _CODEX_START_SECONDS
    if entry.env:
        fields["env"] = dict(entry.env)
    return fields


def next_step(host: str, entry: Entry) -> str:
    step = f"Add this to {HOSTS[host]}, then restart the client."
    if host != "claude-code":
        return step
    # The name comes first, because --env takes every word up to the next option.
    words = ["claude", "mcp", "add", SERVER_NAME, "--scope", "user"]
    for name, value in entry.env.items():
        words += ["--env", f"{name}={value}"]
    command = shlex.join([*words, "--", entry.command, *entry.args])
    return f"{step} Or, for every project, run:\n  {command}"


def _toml(entry: Entry) -> str:
    table = f"mcp_servers.{SERVER_NAME}"
    lines = [
        f"[{table}]",
        f"command = {_toml_string(entry.command)}",
        f"args = [{', '.join(map(_toml_string, entry.args))}]",
        f"startup_timeout_sec = {_CODEX_START_SECONDS}",
    ]
    if entry.env:
        lines += ["", f"[{table}.env]"]
        lines += (f"{name} = {_toml_string(value)}" for name, value in entry.env.items())
    return "\n".join(lines)


def _toml_string(text: str) -> str:
    # TOML's strings are JSON's, but with no surrogate escapes and no raw DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

"""The MCP clients: whether each is installed, and our entry in its file."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arc_core.client_files import differences, entry_in, registered, unregistered
from arc_core.hosts import SERVER_NAME, Entry
from arc_server.environment import xdg_folder
from arc_server.frontends.cli.setup.browser import is_application
from arc_server.frontends.cli.setup.journal import Change, Journal, preview
from arc_server.installation import typed


@dataclass(frozen=True)
class McpClient:
    name: str
    title: str
    file: Path
    """The one that holds the user's servers for every project."""
    program: str
    application: str = ""

    def installed(self) -> bool:
        has_folder = self.file.parent != Path.home() and self.file.parent.is_dir()
        has_program = shutil.which(self.program) or is_application(self.application)
        return bool(has_folder or has_program or self.file.exists())

    def changes(self, journal: Journal, entry: Entry) -> Iterator[Change]:
        change = partial(registered, self.name, entry=entry)
        remedy = f"Mend it, or add by hand what `{typed(f'mcp-config --host {self.name}')}` prints."
        if details := self._differences(*preview(self.file, change, remedy)):
            title = f'{self.title}: set the server "{SERVER_NAME}" in {self.file}'
            yield Change(title, details, partial(journal.edit, self.name, self.file, change))

    def undoing(self, journal: Journal) -> Iterator[Change]:
        for path in journal.paths(self.name):
            change = partial(unregistered, self.name, original=journal.original(path))
            details = self._differences(*preview(path, change))
            title = f'{self.title}: undo the server "{SERVER_NAME}" in {path}'
            yield Change(
                title, details or ["It is undone already."], partial(journal.undo, path, change)
            )

    def _differences(self, old: str, new: str) -> list[str]:
        return differences(entry_in(self.name, old), entry_in(self.name, new))


def mcp_clients() -> list[McpClient]:
    home, settings = Path.home(), _settings_folder()
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home).absolute()
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex").absolute()
    desktop = settings / "Claude/claude_desktop_config.json"
    return [
        McpClient("claude-code", "Claude Code", claude / ".claude.json", "claude"),
        McpClient("claude-desktop", "Claude Desktop", desktop, "claude-desktop", "Claude"),
        McpClient("cursor", "Cursor", home / ".cursor/mcp.json", "cursor", "Cursor"),
        McpClient(
            "vscode", "VS Code", settings / "Code/User/mcp.json", "code", "Visual Studio Code"
        ),
        McpClient("codex", "Codex", codex / "config.toml", "codex", "Codex"),
    ]


def _settings_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    if sys.platform == "win32":
        return Path.home() / "AppData/Roaming"
    return xdg_folder("XDG_CONFIG_HOME", ".config")

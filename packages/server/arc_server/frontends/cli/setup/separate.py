"""A browser that the server starts, with a profile that is kept for agents alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from arc_server.config import Config, ConfigurationError
from arc_server.frontends.cli.setup.browser import BrowserSetup
from arc_server.frontends.cli.setup.terminal import say


@dataclass
class SeparateProfileSetup(BrowserSetup):
    """`name` is that of the browser whose program it starts."""

    @classmethod
    def of(cls, browser: BrowserSetup) -> "SeparateProfileSetup":
        return cls(browser.name, browser.title, browser.programs, browser.application)

    def variables(self) -> Mapping[str, str]:
        config = Config.load()
        if not self.programs or not (program := config.executable or self.program()):
            raise ConfigurationError(
                f"{self.title} cannot be started with a separate profile. Choose another browser, "
                "or name the program of Chrome, Edge, Brave or Firefox in ARC_MCP_EXECUTABLE."
            )
        profile = config.profile_dir or config.state_dir / "profiles" / self.name
        return {
            "ARC_MCP_BROWSER": "launch",
            "ARC_MCP_EXECUTABLE": program,
            "ARC_MCP_PROFILE_DIR": str(profile),
        }

    def guide(self) -> None:
        say(
            "\nAn agent's first call starts the browser. Sign in to your sites in that window once."
            f"\nThe profile is kept in {Config.load().profile_dir}, even after --remove."
        )

"""`pause`: stop the browser access of every agent that uses this state directory."""

import sys

from arc_server.guardrails.pause import Pause
from arc_server.settings import ServerSettings


def main(argv: list[str]) -> int:
    pause = Pause(ServerSettings.load().state_dir)
    try:
        pause.begin()
    except OSError as error:
        print(f"arc-control-server: NOT paused. ARC_MCP_STATE_DIR: {error}", file=sys.stderr)
        return 1
    print(f"Paused every agent whose state directory is {pause.file.parent}.")
    print("To let them go on: arc-control-server resume")
    return 0

"""`resume`: undo `pause`."""

import sys

from arc_server.guardrails.pause import Pause
from arc_server.settings import ServerSettings


def main(argv: list[str]) -> int:
    pause = Pause(ServerSettings.load().state_dir)
    if not pause.on:
        print(f"Nothing was paused in {pause.file.parent}.")
        return 0
    try:
        pause.end()
    except OSError as error:
        print(f"arc-control-server: still paused. ARC_MCP_STATE_DIR: {error}", file=sys.stderr)
        return 1
    print("Resumed.")
    return 0

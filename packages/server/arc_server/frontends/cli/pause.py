"""`pause` and `resume`: stop and restore the browser access of this state folder's agents."""

import sys

from arc_server.config import ServerSettings
from arc_server.guardrails.policy import Pause
from arc_server.installation import typed


def pause(argv: list[str]) -> int:
    switch = Pause(ServerSettings.load().state_dir)
    try:
        switch.begin()
    except OSError as error:
        print(f"arc-control-server: NOT paused. ARC_MCP_STATE_DIR: {error}", file=sys.stderr)
        return 1
    print(f"Paused every agent whose state directory is {switch.file.parent}.")
    print(f"To let them go on: {typed('resume')}")
    return 0


def resume(argv: list[str]) -> int:
    switch = Pause(ServerSettings.load().state_dir)
    if not switch.on:
        print(f"Nothing was paused in {switch.file.parent}.")
        return 0
    try:
        switch.end()
    except OSError as error:
        print(f"arc-control-server: still paused. ARC_MCP_STATE_DIR: {error}", file=sys.stderr)
        return 1
    print("Resumed.")
    return 0

"""`pause` and `resume`: stop and restore the browser access of this state folder's agents."""

import argparse
import sys

from arc_server.config import ServerSettings
from arc_server.frontends.cli import COMMANDS
from arc_server.guardrails.policy import Pause
from arc_server.installation import typed


def _answer_help(command: str, argv: list[str]) -> None:
    """Other words are ignored, so that a slip of the hand never keeps a pause from working."""
    parser = argparse.ArgumentParser(prog=f"arc-control-server {command}")
    parser.description = COMMANDS[command][1]
    parser.parse_known_args(argv)


def pause(argv: list[str]) -> int:
    _answer_help("pause", argv)
    switch = Pause(ServerSettings.load().state_dir)
    try:
        switch.begin()
    except OSError as error:
        print(f"arc-control-server: NOT paused. ARC_MCP_STATE_DIR: {error}", file=sys.stderr)
        return 1
    print(f"Paused every agent whose state folder is {switch.file.parent}.")
    print(f"To let them go on: {typed('resume')}")
    return 0


def resume(argv: list[str]) -> int:
    _answer_help("resume", argv)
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

"""The server's `osascript` worker while a transcript is made or played. No script runs here."""

import json
import sys

from arc_simulator.standins.line import Line

SERVES = "lib.serve();"
ANSWERS_ONCE = "lib.answerOnce();"


def worker(line: Line, args: list[str]) -> int:
    entry = args[-1].rstrip().rpartition("\n")[2] if args else ""
    if entry not in (SERVES, ANSWERS_ONCE):
        line.ask(json.dumps({"op": "stray", "name": "osascript", "args": args}))
        print("simulator: a transcript answers only the server's worker", file=sys.stderr)
        return 1
    if entry == SERVES:
        print("ready", flush=True)
    for request in sys.stdin:
        asked = {"op": "work", "args": args, "request": json.loads(request)}
        print(line.ask(json.dumps(asked)), end="", flush=True)
    return 0

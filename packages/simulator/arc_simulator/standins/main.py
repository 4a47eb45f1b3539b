"""The entry point of every stand-in."""

import os
import sys

from arc_simulator.standins.line import Line


def main(address: str, name: str, *args: str) -> None:
    line = Line(address)
    greeting = line.ask(f'{{"op": "spawn", "name": "{name}", "pid": {os.getpid()}}}')
    if name == "osascript" and '"transcript"' in greeting:
        from arc_simulator.standins.worker import worker

        sys.exit(worker(line, list(args)))
    if name == "osascript":
        from arc_simulator.standins.osascript import osascript

        sys.exit(osascript(line, greeting, list(args)))
    sys.exit(_command(line, name, args, f"{address.rpartition('/')[0]}/bin"))


def _command(line: Line, name: str, args: tuple[str, ...], own_folder: str) -> int:
    import json

    reply = json.loads(line.ask(json.dumps({"op": "command", "name": name, "args": args})))
    if "error" in reply:
        print(reply["error"], file=sys.stderr)
        return 1
    if reply["value"] is None:
        path = os.pathsep.join(folder for folder in os.get_exec_path() if folder != own_folder)
        try:
            os.execvpe(name, [name, *args], {**os.environ, "PATH": path})
        except FileNotFoundError:
            print(f"{name}: command not found", file=sys.stderr)
            return 127
    status, stdout, stderr = reply["value"]
    sys.stdout.write(stdout)
    sys.stderr.write(stderr)
    return int(status)

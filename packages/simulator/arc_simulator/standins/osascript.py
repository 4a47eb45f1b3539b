"""`osascript -l JavaScript -e SOURCE [--] [ARGUMENT]...`, in QuickJS."""

import os
import sys
import time

import _quickjs

from arc_simulator.standins.line import Line

_RUNTIME = ("automation.js", "cocoa.js", "desktop.js", "script.js")


class Streams:
    """The script's standard streams. Bytes reach JavaScript as Latin-1 text."""

    def __init__(self, *, held_back: bool) -> None:
        self._held_back = held_back
        self._unread = b""

    def read(self) -> str:
        if self._unread:
            piece, self._unread = self._unread, b""
        else:
            data = sys.stdin.buffer.read() if self._held_back else os.read(0, 65536)
            self._held_back = False
            # A pipe may deliver a line in pieces, so this one always does.
            cut = (len(data) + 1) // 2
            piece, self._unread = data[:cut], data[cut:]
        return piece.decode("latin-1")

    def write(self, descriptor: int, text: str) -> None:
        stream = sys.stdout if descriptor == 1 else sys.stderr
        stream.buffer.write(text.encode())
        if not self._held_back:
            stream.flush()

    def exit(self, status: int) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def osascript(line: Line, greeting: str, args: list[str]) -> int:
    language, sources = "AppleScript", []
    while args and args[0].startswith("-"):
        option = args.pop(0)
        if option == "--":
            break
        if option not in ("-l", "-e") or not args:
            print(f"osascript: illegal option -- {option.lstrip('-')[:1]}", file=sys.stderr)
            return 2
        if option == "-l":
            language = args.pop(0)
        else:
            sources.append(args.pop(0))
    if language != "JavaScript" or not sources:
        line.ask('{"op": "refuse", "form": "osascript without -l JavaScript -e"}')
        print("simulator: only osascript -l JavaScript -e SOURCE is simulated", file=sys.stderr)
        return 1

    streams = Streams(held_back='"worker-never-ready"' in greeting)
    context = _quickjs.Context()
    context.set_max_stack_size(4 << 20)
    host = {
        "ask": line.ask,
        "read": streams.read,
        "write": streams.write,
        "exit": streams.exit,
        "decode": _decode,
        "sleep": time.sleep,
    }
    for name, function in host.items():
        context.add_callable(name, function)
    # The runtime takes the host's functions off the global object, out of the script's reach.
    start = context.eval(
        f"(() => {{ 'use strict'; const host = {{ {', '.join(host)} }};"
        "for (const name in host) delete globalThis[name]; const lib = { host };"
        f"{''.join(map(_read_runtime, _RUNTIME))}; return lib.start; }})()"
    )
    return int(start(greeting, "\n".join(sources), *args))


def _read_runtime(name: str) -> str:
    # pathlib would double the time that this process takes to start.
    with open(f"{__file__.rpartition('/')[0]}/{name}", encoding="utf-8") as file:  # noqa: PTH123
        return f"{{{file.read()}}}"


def _decode(data: str) -> str | None:
    try:
        return data.encode("latin-1").decode()
    except UnicodeDecodeError:
        return None

"""The `simulator` command."""

import argparse
import asyncio
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from arc_simulator.child import run_child
from arc_simulator.chromium import ChromiumUnavailable, require_chromium
from arc_simulator.identity import IDENTITIES
from arc_simulator.live import Simulator
from arc_simulator.quirks import QUIRKS


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="simulator", description="Arc, on any machine.")
    subcommands = parser.add_subparsers(required=True, metavar="SUBCOMMAND")
    _add_live(subcommands)
    options = parser.parse_args(argv)
    try:
        status: int = asyncio.run(options.run(options))
    except (ChromiumUnavailable, OSError) as error:
        print(f"simulator: {error}", file=sys.stderr)
        return 2
    return status


def _add_live(subcommands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    live = subcommands.add_parser(
        "live",
        help="run a command against a simulated Arc with real pages",
        description="Run COMMAND against a simulated Arc whose tabs are real, hidden pages.",
        usage="%(prog)s [OPTION]... -- COMMAND...",
        epilog="quirks:\n" + "\n".join(f"  {name:28}{text}" for name, text in QUIRKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = live.add_argument
    add(
        "--browser",
        choices=IDENTITIES,
        default="dia" if os.environ.get("ARC_MCP_BROWSER", "").strip().lower() == "dia" else "arc",
        help="what to simulate (default: arc, unless ARC_MCP_BROWSER is dia)",
    )
    add("--tabs", type=count, default=0, metavar="N", help="start with N unloaded pinned tabs")
    add("--devtools", action="store_true", help="serve DevTools, as Arc does with its port flag")
    add(
        "--quirk",
        action="append",
        default=[],
        choices=QUIRKS,
        metavar="NAME",
        help="misbehave in one of the ways below; may be repeated",
    )
    add("--event-ms", type=duration, default=0, metavar="MS", help="delay each Apple Event")
    add("--stats", type=new_file, metavar="FILE", help="keep counts of spawns and events in FILE")
    add("--app-name", metavar="NAME", help="give the application another name")
    add("--bundle-id", metavar="ID", help="give the application another bundle id")
    add("command", nargs="+", metavar="COMMAND", help="the command to run, and its arguments")
    live.set_defaults(run=_live)


async def _live(options: argparse.Namespace) -> int:
    require_chromium()
    async with Simulator(
        browser=options.browser,
        tabs=options.tabs,
        quirks=options.quirk,
        event_ms=options.event_ms,
        devtools=options.devtools,
        app_name=options.app_name,
        bundle_id=options.bundle_id,
        stats_file=options.stats,
    ) as simulator:
        return await run_child(options.command, simulator.environ, simulator.pids)


def count(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return int(text)


def new_file(text: str) -> Path:
    if Path(text).is_dir() or not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError("must name a file in a folder that exists")
    return Path(text)


def duration(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be 0 or more milliseconds")
    return float(text)

"""The `simulator` command."""

import argparse
import asyncio
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from arc_simulator.child import run_child
from arc_simulator.chromium import ChromiumUnavailable, require_chromium
from arc_simulator.host import Host, Refused
from arc_simulator.identity import IDENTITIES
from arc_simulator.live import Simulator
from arc_simulator.quirks import QUIRKS

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_OF_THE_EXTRA = ("yaml", "vcr")
_INSTALL_THE_EXTRA = "Install again with the extra: arc-control-server[sim]."


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="simulator", description="Arc, on any machine.")
    subcommands = parser.add_subparsers(required=True, metavar="SUBCOMMAND")
    for add in (_add_live, _add_replay, _add_record, _add_check):
        add(subcommands)
    options = parser.parse_args(argv)
    try:
        status: int = asyncio.run(options.run(options))
    except (ChromiumUnavailable, OSError, Refused) as error:
        print(f"simulator: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _OF_THE_EXTRA:
            raise
        print(f"simulator: this needs {error.name}. {_INSTALL_THE_EXTRA}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def _add_live(subcommands: Subcommands) -> None:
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


def _add_replay(subcommands: Subcommands) -> None:
    replay = subcommands.add_parser(
        "replay",
        help="run a command against a transcript, with no browser",
        description="Run COMMAND against TRANSCRIPT, or without one, the transcript's own "
        "scenario. A request that was not recorded fails it, with a diff.",
        usage="%(prog)s TRANSCRIPT [-- COMMAND...]",
    )
    replay.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="made by `record`")
    # With "*", argparse would take a `--` out of the command's own arguments.
    replay.add_argument("command", nargs=argparse.REMAINDER, help="with its arguments")
    replay.set_defaults(run=_replay)


async def _replay(options: argparse.Namespace) -> int:
    # Here and below: `live` starts often, and should not wait for what only these import.
    from arc_simulator.replay.replaying import replay

    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    return await replay(options.transcript, command)


def _add_record(subcommands: Subcommands) -> None:
    record = subcommands.add_parser(
        "record",
        help="write transcripts of the server's talk with the browser that is there",
        description="Run scenarios against this machine's osascript and DevTools port, and write "
        "a transcript of each. Only tabs that a scenario opened are touched or kept.",
    )
    add = record.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO", help="sign-in, tabs, pages or devtools")
    add("--out", type=Path, required=True, metavar="FOLDER", help="where the transcripts go")
    record.set_defaults(run=_record)


async def _record(options: argparse.Namespace) -> int:
    from arc_simulator.record.recording import record_all

    return await record_all(Host.of(os.environ), options.scenarios, options.out)


def _add_check(subcommands: Subcommands) -> None:
    check = subcommands.add_parser(
        "check",
        help="try the server's assumptions about Arc and macOS on this machine",
        description="Try each assumption in a window of its own, and print which held. "
        "Keep your hands off the keyboard and the mouse while it runs.",
    )
    check.add_argument(
        "--restart", action="store_true", help="also quit and relaunch the browser, at the end"
    )
    check.add_argument(
        "--grant",
        action="store_true",
        help="start with Accessibility off for this terminal, and turn it on when asked",
    )
    check.set_defaults(run=_check)


async def _check(options: argparse.Namespace) -> int:
    from arc_simulator.check.bench import Patience
    from arc_simulator.check.checking import check

    return await check(
        Host.of(os.environ), Patience(), restart=options.restart, grant=options.grant
    )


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

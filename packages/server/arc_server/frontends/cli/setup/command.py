"""The course of `setup`: choose, show the changes, make them, and try the browser."""

import argparse
import asyncio
import os
from collections.abc import Sequence

from arc_core.hosts import HOSTS, render_entry
from arc_server.config import ConfigurationError, ServerSettings
from arc_server.frontends.cli.mcp_config import current_entry
from arc_server.frontends.cli.setup.browser import BrowserSetup
from arc_server.frontends.cli.setup.browsers import browser_setups
from arc_server.frontends.cli.setup.clients import McpClient, mcp_clients
from arc_server.frontends.cli.setup.journal import Change, Journal
from arc_server.frontends.cli.setup.separate import SeparateProfileSetup
from arc_server.frontends.cli.setup.terminal import agrees, choose, say
from arc_server.frontends.cli.setup.trial import try_browser
from arc_server.installation import typed


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    try:
        journal = Journal(ServerSettings.load().state_dir)
        return _remove(args, journal) if args.remove else _set_up(args, journal)
    except OSError as error:
        raise ConfigurationError(f"cannot use {error.filename}: {error.strerror}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arc-control-server setup",
        description="Connect a browser and your MCP clients. It shows each change before making "
        "it, and keeps a copy of each file. The entry carries the ARC_MCP_ variables that are set.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--browser", choices=[each.name for each in browser_setups()], help="the browser to use")
    add("--host", choices=[*HOSTS, "none"], action="append", help="a client; may be repeated")
    add("--yes", "-y", action="store_true", help="ask nothing; with no --host, take every client")
    add("--separate-profile", action="store_true", help="give agents a profile of their own")
    add(
        "--wait",
        type=int,
        default=600,
        metavar="SECONDS",
        help="how long to wait for the browser (default: 600); 0 does not try it",
    )
    add("--remove", action="store_true", help="undo it all, or with --host only those clients")
    return parser


def _set_up(args: argparse.Namespace, journal: Journal) -> int:
    browser = _own_or_separate(_chosen_browser(args), args)
    clients = _chosen_clients(args)
    os.environ.update(browser.variables())
    os.environ.setdefault("ARC_MCP_COMPACT", "1")
    if os.environ.get("XDG_STATE_HOME"):
        # A client may not pass it on, and its server would then look in another folder.
        os.environ["ARC_MCP_STATE_DIR"] = str(ServerSettings.load().state_dir)
    entry = current_entry()
    changes = [*browser.changes(journal)]
    changes += (change for client in clients for change in client.changes(journal, entry))
    if not changes:
        say("\nNothing needs to be changed.")
    elif not _make(changes, journal, args):
        return 1

    browser.guide()
    if args.wait > 0:
        asyncio.run(try_browser(browser, args.wait))
    else:
        say("\nThe browser was not tried.")
    if clients:
        titles = ", ".join(client.title for client in clients)
        say(f"\nRestart {titles}, and ask your agent to read a page that you are signed in to.")
    else:
        say("\nNo MCP client was set up. To add the server to one by hand, use this entry:")
        say(render_entry("claude-desktop", entry))
    say(f"To undo the set-up, run: {typed('setup --remove')}")
    return 0


def _remove(args: argparse.Namespace, journal: Journal) -> int:
    clients = [each for each in mcp_clients() if not args.host or each.name in args.host]
    parts: list[McpClient | BrowserSetup] = [*clients, *([] if args.host else browser_setups())]
    changes = [change for part in parts for change in part.undoing(journal)]
    if not changes:
        say("There is nothing to undo.")
        return 0
    return 0 if _make(changes, journal, args) else 1


def _make(changes: Sequence[Change], journal: Journal, args: argparse.Namespace) -> bool:
    say("\nThese changes will be made:")
    for change in changes:
        say("\n    ".join([f"\n* {change.title}", *change.details]))
    if not (args.yes or agrees("Go ahead?")):
        say("Nothing was changed.")
        return False
    for change in changes:
        try:
            change.make()
        except ValueError as error:
            raise ConfigurationError(f"stopped at this step: {change.title}: {error}") from None
    kept = f" Copies of your files as they were are in {journal.copies}."
    say("\nThe changes are made." + (kept if journal.has_copied else ""))
    return True


def _chosen_browser(args: argparse.Namespace) -> BrowserSetup:
    known = {each.name: each for each in browser_setups()}
    # --browser has become this variable by now, as it does for every command.
    if name := os.environ.get("ARC_MCP_BROWSER", "").strip().lower():
        if name not in known:
            raise ConfigurationError(f"--browser: {name!r} is not one of {', '.join(known)}")
        return known[name]
    found = {name: each.title for name, each in known.items() if each.installed()}
    if not found:
        raise ConfigurationError(
            "no browser was found. Install Chrome, Edge or Brave, or if yours is in an unusual "
            f"place, name it with --browser: {', '.join(known)}"
        )
    if not args.yes:
        return known[choose("Which browser should agents work in?", found)[0]]
    first, *others = found
    if others or known[first].costs():
        raise ConfigurationError(f"say which browser with --browser: {', '.join(found)}")
    return known[first]


def _own_or_separate(browser: BrowserSetup, args: argparse.Namespace) -> BrowserSetup:
    separate = args.separate_profile
    if not separate and (costs := browser.costs()):
        say(f"\n{costs}")
        ways = {"separate": "A separate profile, kept for agents", "own": "My own profile"}
        separate = not args.yes and choose("Which should agents use?", ways) == ["separate"]
    return SeparateProfileSetup.of(browser) if separate else browser


def _chosen_clients(args: argparse.Namespace) -> list[McpClient]:
    clients, names = mcp_clients(), args.host
    if not names:
        names = found = {each.name: each.title for each in clients if each.installed()}
        if found and not args.yes:
            names = choose("Which MCP clients should get the server?", found, several=True)
    return [each for each in clients if each.name in names]

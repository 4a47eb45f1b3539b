"""`doctor`: each requirement of the chosen back end, and the fix for each that is not met."""

import argparse
import asyncio
import os
import re
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from arc_core.arc_data.errors import ArcDataError
from arc_core.arc_data.times import iso
from arc_core.errors import ToolError
from arc_server.app import application
from arc_server.arc_files.files import ArcFiles
from arc_server.browsers.apple.port import PortSilent
from arc_server.browsers.backends import browser_checks
from arc_server.browsers.base import Check, Verdict
from arc_server.config import Config, ConfigurationError, unknown_variables
from arc_server.installation import installed_version, typed
from arc_server.tools.status import DevToolsStatus, devtools_status


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(
        prog="arc-control-server doctor",
        description="Check what the back end chosen by --browser needs. Starts no browser and "
        "changes nothing in one. Exits with 1 if something that is needed is missing.",
    ).parse_args(argv)
    _say(f"arc-control-server {installed_version()}\n")
    checks = asyncio.run(_report())
    lacking, untested = (
        ", ".join(check.requirement for check in checks if check.verdict is verdict)
        for verdict in (Verdict.LACKING, Verdict.UNTESTED)
    )
    if lacking:
        _say(f"\nNot ready: {lacking}.")
        return 1
    _say(f"\nNothing was found missing. Not tested: {untested}." if untested else "\nReady.")
    return 0


async def _report() -> list[Check]:
    checks = []
    async for check in _checks():
        checks.append(check)
        found, fix = to_the_user(check.found), to_the_user(check.fix)
        _say(f"{check.verdict:<6}{check.requirement}" + (found and f": {found}"))
        if fix:
            _say("      Fix: " + fix.replace("\n", "\n" + " " * 11))
    return checks


def to_the_user(text: str) -> str:
    """An error is worded once, for an agent, which has to ask the user to do things."""

    def order(asked: re.Match[str]) -> str:
        rest = re.sub(r", (or|and) to ", r", \1 ", asked[2])
        return rest[0].upper() + rest[1:] if asked[1] == "A" else rest

    text = re.sub(r"([Aa])sk the user to (.+?)(?=\.\s|$)", order, text)
    return text.replace("the user's", "your").replace("Only the user", "Only you")


async def _checks() -> AsyncIterator[Check]:
    for warning in unknown_variables():
        yield Check("Variables", Verdict.LIMITED, warning, "Correct its name, or unset it.")
    try:
        settings = Config.load()
        async with application(settings) as pipeline:
            chosen = f"back end {pipeline.browser.name}, {len(pipeline.offered)} tools"
            yield Check("Settings", Verdict.MET, chosen)
            yield _state_folder(settings.state_dir)
            if pipeline.guardrails.pause.on:
                found = "Every agent is paused, so the browser was not checked."
                yield Check("Browser access", Verdict.LACKING, found, typed("resume"))
            else:
                async for check in browser_checks(pipeline.browser, settings):
                    yield check
            for check in _sidebar_file(
                settings.arc_data_dir, expected=pipeline.browser.name == "arc"
            ):
                yield check
    except ConfigurationError as error:
        yield Check("Settings", Verdict.LACKING, str(error), "Correct or unset that variable.")


def _state_folder(folder: Path) -> Check:
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), folder)
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        found = f"{folder} cannot be written to: {error.strerror}."
        fix = "Set ARC_MCP_STATE_DIR to a folder of your own."
        return Check("State folder", Verdict.LACKING, found, fix)
    return Check("State folder", Verdict.MET, str(folder))


def _say(line: str) -> None:
    # A console's code page may lack the letters of a path.
    encoding = sys.stdout.encoding
    print(line.encode(encoding, "replace").decode(encoding), flush=True)


_SIDEBAR_FILE = "Arc's sidebar file"


def _sidebar_file(configured: str | None, *, expected: bool) -> Iterator[Check]:
    """`expected`: whether the user is known to have Arc. Others are not told that they lack it."""
    try:
        saved = ArcFiles(configured).sidebar()
    except ArcDataError as error:
        if expected or configured:
            yield Check.failed(_SIDEBAR_FILE, error, Verdict.LIMITED)
    else:
        found = f"{len(saved.content.tabs)} tabs, saved at {iso(saved.as_of)}"
        yield Check(_SIDEBAR_FILE, Verdict.MET, found)


def check_cdp(argv: list[str]) -> int:
    """`--check-cdp`: whether the DevTools tools would work. It changes nothing."""
    try:
        status = asyncio.run(_status())
    except PortSilent as error:
        print(f"{error.cause}\n\n{error.setup}")
        return 1
    except ToolError as error:
        print(to_the_user(str(error)))
        return 1
    address = f"on {status.host}:{status.port}" if status.port else "through the back end"
    print(f"DevTools answers {address}.")
    print(f"Browser: {status.browser}\nPages: {status.target_count}")
    print(f"Warning: {status.warning}")
    return 0


async def _status() -> DevToolsStatus:
    async with application(config := Config.load()) as pipeline:
        return await devtools_status(pipeline.browser, config)

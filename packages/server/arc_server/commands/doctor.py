"""`doctor`: each requirement of the chosen back end, and the fix for each that is not met."""

import argparse
import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from arc_server.app import application
from arc_server.arc_data.checks import data_checks
from arc_server.backends import browser_checks
from arc_server.check import Check, Verdict
from arc_server.installation import installed_version
from arc_server.settings import ConfigurationError, ServerSettings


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
        _say(f"{check.verdict:<6}{check.requirement}" + (check.found and f": {check.found}"))
        if check.fix:
            _say("      Fix: " + check.fix.replace("\n", "\n" + " " * 11))
    return checks


async def _checks() -> AsyncIterator[Check]:
    try:
        async with application() as pipeline:
            settings = ServerSettings.load()
            chosen = f"back end {pipeline.browser.name}, {len(pipeline.offered)} tools"
            yield Check("Settings", Verdict.MET, chosen)
            yield _state_folder(settings.state_dir)
            if pipeline.guardrails.pause.on:
                found = "Every agent is paused, so the browser was not checked."
                yield Check("Browser access", Verdict.LACKING, found, "arc-control-server resume")
            else:
                async for check in browser_checks(pipeline.browser):
                    yield check
            for check in data_checks(expected=pipeline.browser.name == "arc"):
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

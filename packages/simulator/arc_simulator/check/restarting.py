"""Quitting and relaunching. That is not harmless, so it is tried only on request."""

from typing import Any

from arc_simulator.check import basics, windows
from arc_simulator.check.assumption import assumes
from arc_simulator.check.bench import LONGEST_SECONDS, Bench, NotTried, require


async def _restart(bench: Bench) -> Any:
    if not bench.may_restart:
        raise NotTried("needs --restart")
    await bench.close_tabs()
    await windows.put_back(bench)
    return await bench.ask("restart", 3 * LONGEST_SECONDS, tries=10 * bench.patience.seconds)


@assumes(basics.open_window)
async def quits(bench: Bench) -> None:
    """quit ends the browser"""
    require(await bench.once(_restart), "it kept running")


@assumes(quits)
async def launches(bench: Bench) -> None:
    """launch starts it"""
    number = (await bench.once(_restart))["launchError"]
    require(number is None, f"that failed with {number}")


@assumes(quits)
async def ready_after_launch(bench: Bench) -> None:
    """It answers the first event after a launch"""
    number = (await bench.once(_restart))["firstError"]
    require(number is None, f"that failed with {number}")


@assumes(quits)
async def application_survives(bench: Bench) -> None:
    """An Application object from before the restart still works"""
    number = (await bench.once(_restart))["oldError"]
    require(number is None, f"it fails with {number}")


@assumes(quits)
async def ids_survive(bench: Bench) -> None:
    """Windows come back with their ids"""
    require((await bench.once(_restart))["sameIds"], "they have others")

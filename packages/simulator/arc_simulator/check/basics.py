"""`osascript` itself, and what can be read from the browser without changing anything."""

import asyncio
from typing import Any

from arc_simulator.check.assumption import assumes
from arc_simulator.check.bench import Bench, Failed, NoAnswer, require
from arc_simulator.host import end

_LONG_LINE = b"x" * 300_000 + b"\n"
_MISSING = (-1728, -1719)
_EVENTS_TIMED = 20


@assumes()
async def worker(bench: Bench) -> None:
    """A script answers long lines on stdin as they come, and ends with it"""
    process = await bench.start("echo")
    assert process.stdin and process.stdout
    stage = "no ready line while stdin is open"
    try:
        async with asyncio.timeout(bench.patience.seconds):
            require(await process.stdout.readline() == b"ready\n", "no ready line")
            stage = "no answer to a line"
            process.stdin.write(_LONG_LINE)
            require(await process.stdout.readline() == _LONG_LINE, "the line came back changed")
            stage = "it outlives stdin"
            process.stdin.close()
            await process.wait()
    except TimeoutError:
        raise Failed(stage) from None
    finally:
        await end(process)


@assumes()
async def error_wording(bench: Bench) -> None:
    """A script's error is printed after 'Error: Error:', with -2700"""
    try:
        await bench.ask("fail")
    except Failed as failure:
        require("Error: Error: on purpose (-2700)" in str(failure), str(failure))
    else:
        raise Failed("the script succeeded")


@assumes()
async def idle_clock(bench: Bench) -> None:
    """CoreGraphics gives the seconds since the user's last input"""
    seconds = await bench.ask("idleSeconds")
    require(isinstance(seconds, int | float) and seconds >= 0, f"it gives {seconds}")


async def _first_event(bench: Bench, probe: str) -> Any:
    """macOS asks for consent once for each application."""
    try:
        return await bench.ask(probe, 2 * bench.patience.seconds)
    except NoAnswer as silence:
        raise Failed(f"{silence}: macOS may be asking for your consent") from None


@assumes()
async def system_events(bench: Bench) -> None:
    """System Events answers, and names the process that is in front"""
    require(await _first_event(bench, "frontApp"), "it names none")


@assumes(system_events)
async def top_window(bench: Bench) -> None:
    """The top window in CoreGraphics' list belongs to that process"""
    require(await bench.ask("topWindowOwner") == await bench.ask("frontApp"), "it is another's")


@assumes()
async def screens(bench: Bench) -> str:
    """NSScreen gives each display's frame, and the usable part of it"""
    heights = await bench.ask("screens")
    require(heights and all(0 < usable <= whole for whole, usable in heights), f"got {heights}")
    return f"displays: {len(heights)}"


@assumes()
async def installed(bench: Bench) -> None:
    """The browser is installed"""
    await bench.ask("running")


@assumes(installed)
async def running(bench: Bench) -> None:
    """The browser is running"""
    require(await bench.ask("running"), "start it, and run this again")


@assumes(running)
async def automation(bench: Bench) -> str:
    """Apple Events reach it, and it gives its name and version"""
    about = await _first_event(bench, "about")
    each = await bench.ask("eventMs", times=_EVENTS_TIMED)
    return f"{about['name']} {about['version']}, {each:.1f} ms an event"


@assumes(automation)
async def open_window(bench: Bench) -> None:
    """A window is open, and windows.byId reaches it"""
    require(await bench.ask("visibleWindows"), "none is visible")


async def users_window(bench: Bench) -> str:
    return str((await bench.ask("visibleWindows"))[0])


@assumes(open_window)
async def bulk_reads(bench: Bench) -> str:
    """Ids, titles, URLs and locations of all tabs come as lists of one length"""
    lengths = await bench.ask("columns", window=await bench.once(users_window))
    require(len(set(lengths)) == 1, f"their lengths are {lengths}")
    return f"tabs: {lengths[0]}"


@assumes(open_window)
async def bulk_loading(bench: Bench) -> None:
    """tabs.loading() gives a list too"""
    await bench.ask("bulkLoading", window=await bench.once(users_window))


@assumes(open_window)
async def spaces(bench: Bench) -> None:
    """Spaces give their ids, titles and tabs by index, and one is active"""
    listed = await bench.ask("spaces", window=await bench.once(users_window))
    require(listed["active"] in listed["all"], "the active space is not listed")


@assumes(spaces)
async def spaces_by_id(bench: Bench) -> None:
    """spaces.byId reaches a space"""
    window = await bench.once(users_window)
    active = (await bench.ask("spaces", window=window))["active"]
    require(await bench.ask("spaceById", window=window, space=active) == active, "it gave another")


@assumes(open_window)
async def missing_tab(bench: Bench) -> None:
    """A tab that does not exist fails with -1728 or -1719"""
    number = await bench.ask("missingTab", window=await bench.once(users_window), tab="none")
    require(number in _MISSING, f"the error number is {number}")

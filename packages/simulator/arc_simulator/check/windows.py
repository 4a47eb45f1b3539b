"""The check's own window, and the desktop around it. Whatever is displaced is put back."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from arc_simulator.check import basics
from arc_simulator.check.assumption import assumes
from arc_simulator.check.bench import Bench, Failed, NotTried, require

_GRANT_PATIENCES = 6


@dataclass(frozen=True)
class Desk:
    """How the user had things before the check made its window."""

    front: int
    window: str
    frames: dict[str, list[float]]
    """By Accessibility identifier."""


async def process_name(bench: Bench) -> str:
    return str((await bench.ask("about"))["name"])


async def accessibly(bench: Bench, probe: str, **args: object) -> Any:
    return await bench.ask(probe, process=await bench.once(process_name), **args)


async def _frames(bench: Bench) -> dict[str, list[float]]:
    shown = await accessibly(bench, "shownWindows")
    return {window["identifier"]: window["frame"] for window in shown if window["identifier"]}


async def desk(bench: Bench) -> Desk:
    front, frames = 0, {}
    with suppress(Failed):
        front = await bench.ask("frontApp")
    with suppress(Failed):
        frames = await _frames(bench)
    return Desk(front, await bench.once(basics.users_window), frames)


async def put_back(bench: Bench) -> None:
    if bench.made is None:
        return
    before: Desk = await bench.once(desk)
    with suppress(Failed):
        for identifier, frame in (await _frames(bench)).items():
            if before.frames.get(identifier, frame) != frame:
                await accessibly(bench, "move", window=identifier, frame=before.frames[identifier])
    with suppress(Failed):
        await accessibly(bench, "focus", window=before.window)
    with suppress(Failed):
        if before.front and await bench.ask("frontApp") != before.front:
            await bench.ask("bringToFront", pid=before.front)


@assumes(basics.system_events)
async def later_grant(bench: Bench) -> None:
    """A new process sees an Accessibility grant that came after a refusal"""
    if not bench.awaits_grant:
        raise NotTried("needs --grant")
    if await bench.ask("trusted"):
        raise NotTried("first turn Accessibility off for this terminal")
    seconds = _GRANT_PATIENCES * bench.patience.seconds
    print(f"Turn on Accessibility for this terminal within {seconds:g} s.", flush=True)
    require(await bench.soon(lambda: bench.ask("trusted"), seconds), "none saw one")


@assumes(basics.system_events)
async def accessibility(bench: Bench) -> None:
    """AXIsProcessTrusted says that Accessibility is allowed"""
    require(await bench.ask("trusted"), "allow it for this terminal in System Settings")


@assumes(accessibility, basics.open_window)
async def window_identifiers(bench: Bench) -> None:
    """Every window has an AXIdentifier, and it ends in the window's id"""
    names = [window["identifier"] for window in await accessibly(bench, "shownWindows")]
    users = await bench.once(basics.users_window)
    require(all(names), "a window has none")
    require(any(name.endswith(users) for name in names), "none ends in the front window's id")


@assumes(basics.open_window)
async def new_window(bench: Bench) -> None:
    """make gives one new window"""
    await bench.once(desk)
    await bench.window()


@assumes(new_window)
async def new_window_promptly(bench: Bench) -> None:
    """It is listed within 0.4 s"""
    assert bench.made
    require(await bench.window() in bench.made["soon"], "it was listed later")


@assumes(new_window, basics.system_events)
async def creating_stays_behind(bench: Bench) -> None:
    """Making it does not bring the browser to the front"""
    front = (await bench.once(desk)).front
    require(await bench.ask("frontApp") == front, "another application is in front now")


@assumes(new_window, accessibility)
async def other_windows_stay(bench: Bench) -> None:
    """Making it moves no other window"""
    before = (await bench.once(desk)).frames
    moved = [name for name, now in (await _frames(bench)).items() if before.get(name, now) != now]
    require(not moved, f"windows moved: {len(moved)}")


@assumes(new_window, basics.spaces)
async def focus_space(bench: Bench) -> None:
    """focus turns that window to a space"""
    listed = await bench.ask("spaces")
    for space in (listed["all"][-1], listed["active"]):
        require(await bench.ask("focusSpace", space=space), "it shows another")


@assumes(new_window, accessibility)
async def window_geometry(bench: Bench) -> None:
    """Setting size and position moves a window"""
    window = await bench.window()
    frames = [frame for name, frame in (await _frames(bench)).items() if name.endswith(window)]
    require(frames, "Accessibility does not list the window")
    x, y, width, height = frames[0]
    wanted = [x + 10, y + 10, width - 40, height - 40]
    require(await accessibly(bench, "move", frame=wanted), "it has another frame")


@assumes(new_window, accessibility)
async def window_focus(bench: Bench) -> None:
    """AXRaise and AXMain give a window the focus"""
    for window in (await bench.window(), (await bench.once(desk)).window):
        require(await accessibly(bench, "focus", window=window), "another window has it")


@assumes(new_window, accessibility)
async def window_references(bench: Bench) -> None:
    """A reference from windows() follows its window when the order changes"""
    # Such a reference may go by title, so the window needs one of its own.
    await bench.tab()
    users = (await bench.once(desk)).window
    require(await accessibly(bench, "referenceFollows", other=users), "it names another window")


@assumes(new_window, accessibility)
async def minimize(bench: Bench) -> None:
    """Setting AXMinimized minimizes a window, and brings it back"""
    for minimized in (True, False):
        require(await accessibly(bench, "minimize", minimized=minimized), "it stayed as it was")


@assumes(new_window, basics.system_events)
async def front_app_returns(bench: Bench) -> None:
    """After activate, setting frontmost puts the user's application back"""
    front = (await bench.once(desk)).front
    require(await bench.ask("activate"), "activate left the browser behind")
    if await bench.ask("frontApp") == front:
        raise NotTried("the browser was in front already")
    require(await bench.ask("bringToFront", pid=front), "the browser stayed in front")


async def _push_while_minimized(bench: Bench) -> tuple[bool, bool]:
    """Whether the page was asked for, and whether the window stayed minimized."""
    url = bench.address()

    async def requested() -> int:
        return bench.requests[url]

    await accessibly(bench, "minimize", minimized=True)
    try:
        await bench.push(url)
        return bool(await bench.soon(requested)), await accessibly(bench, "minimized")
    finally:
        await accessibly(bench, "minimize", minimized=False)


@assumes(minimize)
async def minimized_tab_loads(bench: Bench) -> None:
    """A new tab in a minimized window loads"""
    require((await bench.once(_push_while_minimized))[0], "its page was never asked for")


@assumes(minimize)
async def stays_minimized(bench: Bench) -> None:
    """The new tab leaves the window minimized"""
    require((await bench.once(_push_while_minimized))[1], "the window came back")

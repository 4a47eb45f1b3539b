"""The displays, as they are now."""

from arc_core.placement import Display, Frame, displays_of
from arc_server.apple_events.application import Application


async def read_displays(app: Application) -> list[Display]:
    # In a new process: without a run loop, AppKit's first answer stands for ever.
    screens = await app.ask("screens", fresh=True)
    return displays_of([(Frame(*whole), Frame(*usable)) for whole, usable in screens])

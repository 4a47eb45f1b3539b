"""`Emulation` as the commands of that domain."""

import asyncio

from arc_server.browsers.cdp.session import Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import Device

_FINGERS = 5


class CdpEmulation:
    def __init__(self, session: TabSession) -> None:
        self._session = session
        self.device = Device()

    async def emulate(self, device: Device) -> None:
        self._session.check()
        await asyncio.gather(*(self._session.ask(*command) for command in _commands(device)))
        self.device = device

    def resume(self, device: Device) -> None:
        """What an earlier session emulated ended with it."""
        self.device = device
        for command in _commands(device):
            self._session.begin(*command)


def _commands(device: Device) -> list[tuple[str, Json]]:
    # Each 0 and each empty value leaves the browser's own.
    metrics = {
        "width": device.width or 0,
        "height": device.height or 0,
        "deviceScaleFactor": 0,
        "mobile": device.mobile,
    }
    sized = device.width or device.height or device.mobile
    scheme = {"name": "prefers-color-scheme", "value": device.color_scheme or ""}
    touch = {"enabled": device.mobile, "maxTouchPoints": _FINGERS}
    return [
        ("Emulation.setDeviceMetricsOverride", metrics)
        if sized
        else ("Emulation.clearDeviceMetricsOverride", {}),
        ("Emulation.setTouchEmulationEnabled", touch),
        ("Emulation.setEmulatedMedia", {"features": [scheme]}),
    ]

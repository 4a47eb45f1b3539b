"""The `extension` back end: the user's own browser, with no debugging port."""

from contextlib import suppress

from arc_server.browser import Browser, PageUnreachable
from arc_server.chromium.browser import ChromiumBrowser
from arc_server.clock import Clock
from arc_server.extension.errors import NoFreePort
from arc_server.extension.link import ExtensionLink
from arc_server.extension.listener import Listener
from arc_server.extension.pairing import TokenFile
from arc_server.extension.settings import ExtensionSettings
from arc_server.settings import ServerSettings


class ExtensionBrowser(ChromiumBrowser):
    """Some tabs take no debugger from an extension: discarded ones, and those with a frame of
    another extension. Loading them again is the cure, so that must work without one."""

    _link: ExtensionLink

    async def navigate(self, tab_id: str, url: str) -> None:
        if await self._debuggable(tab_id):
            await super().navigate(tab_id, url)
        else:
            await self._link.load(tab_id, url)

    async def reload(self, tab_id: str) -> None:
        if await self._debuggable(tab_id):
            await super().reload(tab_id)
        else:
            await self._link.load(tab_id, None)

    async def is_loading(self, tab_id: str) -> bool:
        if await self._debuggable(tab_id):
            return await super().is_loading(tab_id)
        return await self._link.is_loading(tab_id)

    async def _debuggable(self, tab_id: str) -> bool:
        try:
            await self._pages.attach(tab_id)
        except PageUnreachable:
            return False
        return True


def extension_browser(settings: ServerSettings, clock: Clock) -> Browser:
    ports = ExtensionSettings.load().ports
    listener = Listener(ports, TokenFile(settings.state_dir), settings.label, clock)
    # At once, so that the extension has arrived by the first call. That call would try again.
    with suppress(NoFreePort):
        listener.listen()
    return ExtensionBrowser(ExtensionLink(listener), clock)

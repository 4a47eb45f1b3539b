"""Dia as a `Browser`: Arc's back end, with what Dia does in another way or lacks."""

import shlex
from contextlib import suppress

from arc_core.tabs import tab_ids
from arc_server.apple_events.application import Application
from arc_server.apple_events.arc import ArcBrowser, make_stage
from arc_server.apple_events.dia_pages import DiaPages
from arc_server.apple_events.errors import EventFailed
from arc_server.apple_events.pacing import Pacer
from arc_server.apple_events.pool import WorkerPool
from arc_server.apple_events.window_record import WindowRecord
from arc_server.browser import Capability, Opened, OpenRequest, PageCall, Unsupported
from arc_server.clock import Clock
from arc_server.desktop.settings import DesktopSettings
from arc_server.scripted_app import Launch
from arc_server.settings import ServerSettings

_STOPS_SECONDS = 2.0
_STOP_AGAIN_SECONDS = 0.3


def dia_browser(settings: ServerSettings, clock: Clock) -> "DiaBrowser":
    launch, desktop = Launch.configured(settings), DesktopSettings.load()
    assert launch
    app = DiaApplication(launch, WorkerPool(clock))
    # Not Arc's record, or servers for the two would each make a new window at every turn.
    folder = settings.state_dir / "dia"
    stage = make_stage(app, WindowRecord(settings, clock, folder), desktop, clock)
    remedy = (
        f"Ask the user to quit {launch.process} (Cmd-Q) and run `{shlex.join(launch.command())}`. "
        "The Dock and updates start it without that flag."
    )
    pages = DiaPages(app, stage.routes, clock, Pacer(folder / "last-call", clock), remedy)
    return DiaBrowser(stage, pages, desktop)


class DiaApplication(Application):
    dialect = "dia"
    new_tab_page = "dia://newtab"

    def __init__(self, launch: Launch, pool: WorkerPool) -> None:
        super().__init__(launch.app, pool)
        self._launch = launch

    async def launch(self) -> bool:
        """Not by an Apple Event, which cannot pass the flag that scripts need."""
        if await self.ask("running"):
            return False
        await self._open(self._launch)
        return True


class DiaBrowser(ArcBrowser):
    name = "dia"
    capabilities = frozenset({Capability.SPACES})

    async def open_tab(self, request: OpenRequest) -> Opened:
        if request.little_arc:
            raise Unsupported("Dia has no Little Arc.", remedy="Leave out little_arc.")
        return await super().open_tab(request)

    async def tab_ids_beside(self, tab_id: str) -> list[str]:
        """A window of Dia's lists only its own tabs, and a popup may get another."""
        return tab_ids(await self.windows())

    async def reload(self, tab_id: str) -> None:
        """Setting the same address again would only scroll, if it has a fragment."""
        if self._pages.is_warm(tab_id):
            await self.run(tab_id, PageCall("reload", acts=True))
            self._pages.expect_navigation(tab_id)
        else:
            await super().reload(tab_id)

    async def stop(self, tab_id: str) -> None:
        """Only the page can be asked, and it is not known that a loading one answers."""
        give_up_at = self._clock.now() + _STOPS_SECONDS
        with suppress(TimeoutError):
            while not await self._ask_page_to_stop(tab_id) and await self.is_loading(tab_id):
                if self._clock.now() >= give_up_at:
                    break
                await self._clock.sleep(_STOP_AGAIN_SECONDS)
            else:
                return
        if await self.is_loading(tab_id):
            raise Unsupported(
                "Dia has no command to stop a load, and the page did not answer.",
                remedy="Load another address in the tab, or close it.",
            )

    async def _ask_page_to_stop(self, tab_id: str) -> bool:
        with suppress(EventFailed):
            return bool(
                await self._routes.reach(
                    tab_id,
                    lambda route: self._app.send("stop", route, _STOPS_SECONDS, repeatable=True),
                )
            )
        return False

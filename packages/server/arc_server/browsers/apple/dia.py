"""Dia as a `Browser`: Arc's back end, with what Dia does in another way or lacks."""

import shlex
from contextlib import suppress

from arc_core.tabs import tab_ids
from arc_server.browsers import page_script
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.arc import ArcBrowser, make_display_changes
from arc_server.browsers.apple.errors import EventFailed, JavaScriptOff
from arc_server.browsers.apple.launch import Launch
from arc_server.browsers.apple.pacing import Pacer
from arc_server.browsers.apple.pages import Lost, NothingRan, Pages
from arc_server.browsers.apple.pool import WorkerPool
from arc_server.browsers.apple.routes import Routes
from arc_server.browsers.apple.window_record import WindowRecord
from arc_server.browsers.base import Capability, Opened, OpenRequest
from arc_server.browsers.errors import NoAnswer, Unsupported
from arc_server.browsers.page_script import PageCall, PageReply
from arc_server.clock import Clock
from arc_server.config import Config

_STOPS_SECONDS = 2.0
_STOP_AGAIN_SECONDS = 0.3


def dia_browser(settings: Config, clock: Clock) -> "DiaBrowser":
    launch = Launch.configured(settings)
    assert launch
    app = DiaApplication(launch, WorkerPool(clock))
    # Not Arc's record, or servers for the two would each make a new window at every turn.
    folder = settings.state_dir / "dia"
    display = make_display_changes(app, WindowRecord(settings, clock, folder), settings, clock)
    remedy = (
        f"Ask the user to quit {launch.process} (Cmd-Q) and run `{shlex.join(launch.command())}`. "
        "The Dock and updates start it without that flag."
    )
    pages = DiaPages(app, display.routes, clock, Pacer(folder / "last-call", clock), remedy)
    return DiaBrowser(display, pages, settings)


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
            await self._background.run(tab_id, PageCall("reload", acts=True))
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


_RETRY_SECONDS = 2.0
_PROBE_RETRY_SECONDS = 1.0
_SHORTEST_PAUSE = 0.005
_LONGEST_PAUSE = 0.3
_MOST_DOCUMENTS = 3


class MayHaveRun(NoAnswer):
    def __init__(self) -> None:
        super().__init__(
            "The tab gave no answer: it may be asleep, or have begun to load. "
            "The action may have run, but not twice."
        )


class DiaPages(Pages):
    """Dia's `execute` drops a call that comes soon after another, and answers with nothing.

    A script whose page goes away under it answers with nothing too. So an action is sent again
    only under the same id and to the same document, where page_js knows whether it has run.
    """

    def __init__(
        self, app: Application, routes: Routes, clock: Clock, pacer: Pacer, remedy: str
    ) -> None:
        super().__init__(app, routes, clock)
        self._pacer = pacer
        self._remedy = remedy
        # Nobody has measured the pause that Dia needs, so it is learnt from what gets dropped.
        self._pause = 0.0

    async def _execute(
        self, tab_id: str, call: PageCall, call_id: str, seconds: float, *, install: bool = False
    ) -> PageReply:
        document = self.last_document(tab_id) if call.acts else None
        for _ in range(_MOST_DOCUMENTS):
            if call.acts and document is None:
                document = (await self._ping(tab_id, _RETRY_SECONDS)).document
            reply = await self._insist(tab_id, call, call_id, seconds, install, document)
            if reply and document in (None, reply.document):
                return reply
            # The tab has navigated since its last answer, and the new document ran nothing.
            document, install, call_id = None, True, f"{call_id}+" if reply else call_id
        raise NothingRan

    async def _insist(
        self,
        tab_id: str,
        call: PageCall,
        call_id: str,
        seconds: float,
        install: bool,
        document: str | None,
    ) -> PageReply | None:
        probe = call.op == page_script.PING.op
        # Only our own pauses count, and not the wait while other calls have their turn.
        patience = min(seconds, _PROBE_RETRY_SECONDS if probe else _RETRY_SECONDS)
        pause, in_doubt = self._pause, False
        while True:
            try:
                async with self._pacer.after(pause):
                    reply = await self._send(tab_id, call, call_id, seconds, install, document)
            except Lost:
                in_doubt = call.acts
            except NothingRan:
                if in_doubt:
                    raise MayHaveRun from None
                raise
            else:
                if in_doubt and (reply and reply.document) != document:
                    raise MayHaveRun
                self._pause = pause if pause > self._pause else self._pause * 0.98
                return reply
            pause = min(max(pause * 2, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            if (patience := patience - pause) < 0:
                # For a probe this is how an unloaded tab shows: it never answers.
                raise MayHaveRun if in_doubt else TimeoutError if probe else Lost

    async def _evaluate(
        self, tab_id: str, source: str, seconds: float, *, repeatable: bool
    ) -> str | list[str]:
        try:
            return await super()._evaluate(tab_id, source, seconds, repeatable=repeatable)
        except JavaScriptOff as error:
            error.remedy = self._remedy
            raise

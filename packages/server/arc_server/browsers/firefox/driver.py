"""`TabDriver` on a BiDi session."""

import asyncio
from contextlib import AbstractContextManager, suppress

from arc_core.errors import ToolError
from arc_server.browsers.driver import Emulation, Logs, RawInput, Screen, TabActivity, TabDriver
from arc_server.browsers.errors import NoDialog
from arc_server.browsers.firefox.activity import POPUPS, activity_of
from arc_server.browsers.firefox.connection import BidiError, Json
from arc_server.browsers.firefox.frames import BidiFrame
from arc_server.browsers.firefox.input import BidiInput
from arc_server.browsers.firefox.logs import BidiLogs
from arc_server.browsers.firefox.screen import BidiEmulation, BidiScreen
from arc_server.browsers.firefox.scripts import CALL, SANDBOX, calling, helping, source
from arc_server.browsers.firefox.tab import BidiTab
from arc_server.browsers.page_script import START_SCRIPTS

_CATCHING_UP_SECONDS = 3.0
_PACED_SECONDS = 8.0
_SHORTEST_TICK, _LONGEST_TICK = 0.02, 0.1
_MOST_PACED_FRAMES = 8
_TICK = 'function(){return window[Symbol.for("arc-control/pace")]?.()}'


class BidiDriver(TabDriver):
    state: BidiTab
    main_frame: BidiFrame

    def __init__(self, tab: BidiTab, *, throttled: bool) -> None:
        """`throttled`: whether the browser slows hidden tabs, as one that we launched does not."""
        self.state = tab
        self.main_frame = BidiFrame(tab, tab.id)
        self._throttled = throttled
        self._input = BidiInput(tab)
        self._emulation = BidiEmulation(tab)
        self._activity = activity_of(tab)
        self._has_start_scripts = False
        self._pacing: asyncio.Task[None] | None = None
        self._paced_until = 0.0

    @property
    def input(self) -> RawInput:
        return self._input

    @property
    def screen(self) -> Screen:
        return BidiScreen(self.state)

    @property
    def emulation(self) -> Emulation:
        return self._emulation

    @property
    def logs(self) -> Logs:
        return BidiLogs(self.state)

    async def catch_up(self) -> None:
        """Firefox runs commands side by side, so what was begun is waited for by name."""
        await asyncio.wait(self.state.set_up, timeout=_CATCHING_UP_SECONDS)
        with suppress(ToolError):
            await self.state.ask(CALL, helping("viewport", self.state.id), _CATCHING_UP_SECONDS)

    async def answer_dialog(self, text: str, *, accept: bool) -> None:
        answered = self.state.dialog
        reply: Json = {"context": self.state.dialog_in, "accept": accept}
        if self.state.dialog and self.state.dialog.type == "prompt":
            reply["userText"] = text
        try:
            await self.state.bidi.send("browsingContext.handleUserPrompt", reply)
        except BidiError as error:
            raise NoDialog if error.kind in ("no such alert", "no such frame") else error from None
        # Scripts of ours run even behind a dialog, but a timer waits until the page has no more.
        await self.state.until(lambda: self.state.dialog is not answered, _CATCHING_UP_SECONDS)
        with suppress(ToolError):
            await self.state.ask(CALL, helping("nextTimer", reply["context"]), _CATCHING_UP_SECONDS)

    def run_start_scripts(self) -> None:
        tab = self.state
        if self._has_start_scripts:
            return
        self._has_start_scripts = True
        tab.subscribe("network", "script.message")
        # Or Firefox would hold the load behind a prompt that no command can answer.
        challenges = {"phases": ["authRequired"], "contexts": [tab.id]}
        tab.add("network.addIntercept", challenges, "network.removeIntercept")
        ours = ("focus", "listeners", "popups", *(["pace"] if self._throttled else []))
        # One function a world, because Firefox keeps no order among several.
        in_page = [f"({source(name)})(...arguments);" for name in ours]
        in_page += [script.source for script in START_SCRIPTS if script.main_world]
        apart = [script.source for script in START_SCRIPTS if not script.main_world]
        functions = {True: _function_of(in_page), False: _function_of(apart)}
        for main_world, function in functions.items():
            params = {"functionDeclaration": function, "contexts": [tab.id], "arguments": [POPUPS]}
            world = {} if main_world else {"sandbox": SANDBOX}
            tab.add("script.addPreloadScript", params | world, "script.removePreloadScript")
            for context in tab.contexts:
                now = calling(function, context, POPUPS, main_world=main_world)
                tab.set_up.append(tab.bidi.begin(CALL, now))
        tab.on_restored = lambda: tab.bidi.begin(CALL, calling(functions[False], tab.id))
        tab.listen(self._heard)

    def watching(self) -> AbstractContextManager[TabActivity]:
        return self._activity.watching()

    def keep_drawing(self) -> bool:
        """Nothing makes a hidden tab draw, so its timers and animation frames are run by hand."""
        self._paced_until = asyncio.get_running_loop().time() + _PACED_SECONDS
        if self._throttled and (self._pacing is None or self._pacing.done()):
            self._pacing = self.state.spawn(self._pace())
        return False

    async def _pace(self) -> None:
        tab, now = self.state, asyncio.get_running_loop().time
        while now() < self._paced_until:
            ticks = [
                tab.bidi.begin(CALL, calling(_TICK, context, main_world=True))
                for context in ([] if tab.dialog else list(tab.contexts)[:_MOST_PACED_FRAMES])
            ]
            wait = _LONGEST_TICK
            for answer in await asyncio.gather(*ticks, return_exceptions=True):
                match answer:
                    case {"result": {"value": int(due_in) | float(due_in)}}:
                        wait = min(wait, due_in / 1000)
            await asyncio.sleep(max(wait, _SHORTEST_TICK))

    def _heard(self, event: str, params: Json) -> None:
        bidi = self.state.bidi
        if event == "network.authRequired" and params["isBlocked"]:
            action = "cancel" if self.state.refuses(params) else "default"
            answer = {"request": params["request"]["request"], "action": action}
            bidi.begin("network.continueWithAuth", answer)


def _function_of(scripts: list[str]) -> str:
    return "function(){\n" + "\n".join(scripts) + "\n}"

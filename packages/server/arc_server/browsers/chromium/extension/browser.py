"""The `extension` back end: the user's own browser, with no debugging port."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, nullcontext, suppress

from arc_core.errors import ToolError
from arc_core.tabs import GuessedTab, Tab, Window
from arc_core.urls import BLANK
from arc_server.browsers.base import (
    Browser,
    BrowserStatus,
    CallSummary,
    Check,
    Verdict,
    WindowPlacement,
)
from arc_server.browsers.cdp.session import Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.chromium.browser import ChromiumBrowser
from arc_server.browsers.chromium.extension.downloads import ExtensionDownloads
from arc_server.browsers.chromium.extension.errors import NoFreePort
from arc_server.browsers.chromium.extension.listener import Listener
from arc_server.browsers.chromium.extension.pairing import TokenFile
from arc_server.browsers.chromium.extension.profiles import Profiles
from arc_server.browsers.chromium.link import MAKES_WINDOWS_UNSEEN, CreatedTab, LinkObserver
from arc_server.browsers.errors import (
    Disconnected,
    PageUnreachable,
    Refused,
    TabAsleep,
    TabLoading,
    TabNotFound,
)
from arc_server.browsers.retries import again_if_disconnected
from arc_server.calls.results import Result
from arc_server.clock import Clock
from arc_server.config import Config
from arc_server.guardrails.consent import Answer, Asker, Question


class NoDebugger(PageUnreachable):
    """The tab is there, and the extension or the browser will not have it debugged."""

    def __init__(self, refusal: Refused) -> None:
        super().__init__(str(refusal))
        self.code = refusal.code


class ProfileInUse(Result):
    profile_note: str


class ExtensionLink:
    """Tabs and windows through the extension's own commands.

    A tab's id names the browser's run, and then the number that `chrome.tabs` gives it.
    """

    name = "extension"
    window_mode = "dedicated"

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.downloads = ExtensionDownloads()
        self.observer: LinkObserver | None = None
        self._announced: str | None = None

    def profiles(self) -> tuple[str | None, list[str]]:
        """The one in use, and the others that are connected."""
        in_use, profiles = self._listener.in_use, self._listener.profiles
        others = profiles.titles(set(self._listener.connected) - {in_use})
        return profiles.known[in_use].title if in_use else None, others

    def take_news(self) -> ProfileInUse | None:
        """Once for each profile, if the settings leave a choice of several."""
        in_use, profiles = self._listener.in_use, self._listener.profiles
        if not in_use or in_use == self._announced or len(profiles.suitable()) < 2:
            return None
        self._announced = in_use
        others = ", ".join(profiles.titles(set(profiles.suitable()) - {in_use}))
        return ProfileInUse(
            profile_note=f"Using the browser profile {profiles.known[in_use].title}. "
            f"Also paired: {others}. The user chooses with ARC_MCP_PROFILE."
        )

    async def version(self) -> str:
        product: str = (await self._ask("Relay.version"))["product"]
        return product

    async def windows(self) -> list[Window]:
        return [
            Window(
                id=window["id"],
                tabs=tuple(map(_tab, window["tabs"])),
                active_tab_id=next((tab["id"] for tab in window["tabs"] if tab["active"]), None),
                is_agents=window["isAgents"],
            )
            for window in (await self._ask("Tabs.list"))["windows"]
        ]

    async def tab(self, tab_id: str) -> Tab:
        return _tab(await self._ask("Tabs.get", tabId=tab_id))

    async def tab_ids(self) -> list[str]:
        return [tab.id for window in await self.windows() for tab in window.tabs]

    async def opener_of(self, tab_id: str) -> str | None:
        opener: str | None = (await self._ask("Tabs.get", tabId=tab_id)).get("opener")
        return opener

    async def is_loading(self, tab_id: str) -> bool:
        return bool((await self._ask("Tabs.get", tabId=tab_id))["loading"])

    async def active_tab(self) -> Tab | None:
        answer = await self._ask("Tabs.active")
        tab = _tab(answer["tab"]) if answer["tab"] else None
        return GuessedTab(**vars(tab)) if tab and answer["guessed"] else tab

    async def create(self, url: str) -> CreatedTab:
        new = await self._tell("Tabs.create", url=url)
        placement = "minimized" if new["state"] == "minimized" else "unplaced"
        window = WindowPlacement(id=new["windowId"], created=new["created"], placement=placement)
        return CreatedTab(new["id"], window, BLANK if new["blank"] else url)

    async def close(self, tab_id: str) -> None:
        await self._tell("Tabs.close", tabId=tab_id)

    async def select(self, tab_id: str, *, activate: bool) -> None:
        await self._tell("Tabs.select", tabId=tab_id, activate=activate)

    async def put_away(self, tab_id: str) -> bool:
        try:
            return bool((await self._tell("Tabs.putAway", tabId=tab_id))["done"])
        except TabNotFound:
            # A tab that was shown may have been closed since.
            return bool((await self._tell("Tabs.putAway"))["done"])

    async def is_minimized(self, tab_id: str) -> bool:
        return bool((await self._ask("Tabs.get", tabId=tab_id))["minimized"])

    async def opens_unseen(self) -> bool:
        return MAKES_WINDOWS_UNSEEN or any(window.is_agents for window in await self.windows())

    async def hide(self, tab_id: str) -> bool:
        return bool((await self._ask("Tabs.hide", tabId=tab_id))["hidden"])

    def expecting(self, tab_id: str) -> AbstractContextManager[None]:
        """The extension sees each press for itself."""
        return nullcontext()

    async def load(self, tab_id: str, url: str | None) -> None:
        """Navigate, or with no `url` reload, without a debugger."""
        await self._tell("Tabs.load", tabId=tab_id, url=url)

    async def attach(self, tab_id: str) -> TabSession:
        connection = await self._listener.connection()
        try:
            attached = await self._tell("Tabs.attach", tabId=tab_id)
        except Refused as refusal:
            states = {TabAsleep.code: TabAsleep(), TabLoading.code: TabLoading()}
            raise states.get(refusal.code, NoDebugger(refusal)) from None
        except Disconnected as lost:
            raise Disconnected("The extension went away.", sent=False) from lost
        tab = TabSession(connection.browser.child(attached["sessionId"]), attached["targetId"])
        if observer := self.observer:
            tab.on("Tabs.putBack", lambda _: observer.put_back())
            tab.on("Tabs.closedForbidden", lambda told: observer.closed_forbidden(told["origin"]))
        self.downloads.connected(connection.browser)
        self.downloads.follow(tab_id, tab)
        return tab

    async def ask_user(self, question: Question) -> Answer | None:
        """In the popup, until they answer or the caller gives up."""
        relay, asked = (await self._listener.connection()).browser, {"id": secrets.token_hex(8)}
        try:
            said = (await relay.begin("Relay.ask", asked | vars(question)))["answer"]
        finally:
            relay.begin("Relay.withdraw", asked)
        return next((answer for answer in Answer if answer == said), None)

    def show_call(self, call: CallSummary) -> None:
        """In the popup, which has listed by itself what the extension refused."""
        listed = isinstance(call.error, Refused | NoDebugger)
        verdict = "Refused" if call.refused else "Failed" if call.error else ""
        told = {"what": None if listed else call.words, "verdict": verdict, "tabId": call.tab_id}
        self._listener.notify("Relay.did", told | {"tabs": call.own_tabs})

    async def aclose(self) -> None:
        await self._listener.aclose()

    async def _ask(self, method: str, **params: object) -> Json:
        """For a command that changes nothing, and so may be sent again on a new connection."""
        return await again_if_disconnected(lambda: self._tell(method, **params))

    async def _tell(self, method: str, **params: object) -> Json:
        try:
            return await (await self._listener.connection()).browser.send(method, params)
        except Refused as refusal:
            if refusal.code == TabNotFound.code:
                raise TabNotFound(str(params["tabId"])) from None
            raise


def _tab(tab: Json) -> Tab:
    return Tab(tab["id"], tab["title"], tab["url"], "pinned" if tab["pinned"] else "unpinned")


class ExtensionBrowser(ChromiumBrowser):
    """Some tabs take no debugger from an extension: discarded ones, and those with a frame of
    another extension. Loading them again is the cure, so that must work without one."""

    _link: ExtensionLink

    @property
    def asker(self) -> Asker:
        return Asker(self._link.ask_user)

    async def status(self) -> BrowserStatus:
        status = await super().status()
        in_use, others = self._link.profiles()
        profile = None if status.error else in_use
        return status.model_copy(update={"profile": profile, "other_profiles": others or None})

    def show_call(self, call: CallSummary) -> None:
        self._link.show_call(call)

    def take_news(self) -> Result | None:
        return self._link.take_news()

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


def extension_browser(settings: Config, clock: Clock) -> Browser:
    token = TokenFile(settings.state_dir)
    profiles = Profiles(settings.state_dir, clock, settings.profile, settings.brand)
    listener = Listener(settings.ports, token, settings.label, clock, profiles)
    # At once, so that the extension has arrived by the first call. That call would try again.
    with suppress(NoFreePort):
        listener.listen()
    return ExtensionBrowser(ExtensionLink(listener), clock, settings)


async def extension_checks(browser: Browser, settings: Config) -> AsyncIterator[Check]:
    token_file = TokenFile(settings.state_dir)
    try:
        token_file.read()
    except ToolError as error:
        yield Check.failed("Pairing token", error)
        yield Check("Extension", Verdict.UNTESTED)
        return
    yield Check("Pairing token", Verdict.MET, str(token_file.path))
    try:
        windows = await browser.windows()
    except ToolError as error:
        yield Check.failed("Extension", error)
    else:
        tabs = sum(len(window.tabs) for window in windows)
        yield Check("Extension", Verdict.MET, f"paired and up to date; tabs in sight: {tabs}")
        yield Check("Profile", Verdict.MET, (await browser.status()).profile or "")

"""Which tab a call means, and whose turn it is on that tab."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from arc_core import selectors
from arc_core.errors import ToolError
from arc_server.browsers.base import Browser
from arc_server.browsers.errors import TabNotFound
from arc_server.calls.arguments import Arguments, OnTab, selectors_in
from arc_server.calls.results import Result
from arc_server.calls.tool import Traits
from arc_server.page.refs import RefOfAnotherTab, Refs
from arc_server.page.users_tab import Report, users_tab
from arc_server.sharing.ownership import Ownership

T = TypeVar("T")

USERS_TAB = "user"
"""As a `tab_id`, the tab that the user is looking at."""

_MOST_TABS_REMEMBERED = 500


class NoTargetTab(ToolError):
    code = "no_target_tab"
    remedy = "Open one with open_url, or pass a tab_id from list_tabs."


def _no_report(keys: Result) -> None:
    pass


class Targeting:
    def __init__(self, browser: Browser, ownership: Ownership) -> None:
        self._browser = browser
        self._ownership = ownership
        self.refs = Refs()
        self._short_ids: dict[str, str] = {}
        self._long_ids: dict[str, str] = {}
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._memories: OrderedDict[str, dict[type, Any]] = OrderedDict()

    def short_id(self, tab_id: str) -> str:
        """`t1`, `t2` and so on. Each names one tab for as long as the server runs."""
        if tab_id in self._long_ids:
            return tab_id
        short = self._short_ids.setdefault(tab_id, f"t{len(self._short_ids) + 1}")
        self._long_ids[short] = tab_id
        return short

    def long_id(self, tab_id: str | None) -> str | None:
        """None unless it is a short id that was given out."""
        return self._long_ids.get(tab_id or "")

    async def choose(self, tab_id: str | None, traits: Traits, report: Report = _no_report) -> str:
        """The tab named; else our current one; else, for a read only, the user's."""
        if chosen := tab_id or self._ownership.current:
            return chosen
        # Asked even where the answer will not be used: "Arc is not running" is the better error.
        active = await users_tab(self._browser, report if traits.read_only else _no_report)
        if not traits.read_only or traits.own_tab_only:
            raise NoTargetTab(
                "This agent has no tab of its own, and this tool never falls back to the user's."
            )
        if active is None:
            raise NoTargetTab("This agent has no tab of its own, and the user has none selected.")
        return active.id

    async def with_users_tab(self, args: Arguments, report: Report) -> Arguments:
        """Asked once, so that the whole call is about one tab even if the user moves on."""
        if getattr(args, "tab_id", None) != USERS_TAB:
            return args
        if (active := await users_tab(self._browser, report)) is None:
            raise NoTargetTab("The user is not looking at a tab that this server can see.")
        return args.model_copy(update={"tab_id": active.id})

    async def tab_of_refs(self, args: OnTab) -> str | None:
        """The tab that the call or its first ref names. Refuses a ref of another that is open."""
        chosen = args.tab_id
        for ref in _refs_in(args):
            home = self.refs.tab_of(ref)
            chosen = chosen or home
            if home and home != chosen:
                with suppress(TabNotFound):
                    await self._browser.tab(home)
                    raise RefOfAnotherTab(ref, home)
        return chosen

    async def follow(self, tab_id: str, *, leaving: str | None) -> None:
        """An agent that a ref has led to another of its tabs goes on there, as its reply says,
        unless the call has itself chosen a tab."""
        if tab_id != leaving == self._ownership.current:
            await self._ownership.switched_to(tab_id)

    @asynccontextmanager
    async def turn(self, tab_id: str) -> AsyncIterator[None]:
        """Calls on one tab run one at a time, in the order in which they came."""
        async with self._turns.setdefault(tab_id, asyncio.Lock()):
            yield

    def remembered(self, kind: type[T]) -> dict[str, T]:
        """By tab, for the tabs that have one."""
        return {tab_id: kept[kind] for tab_id, kept in self._memories.items() if kind in kept}

    def forget(self, tab_ids: Collection[str]) -> None:
        """A tab's memory may hold a whole snapshot, its logs or the text of a PDF."""
        for tab_id in tab_ids:
            self._memories.pop(tab_id, None)

    def memory(self, tab_id: str) -> dict[type, Any]:
        memory = self._memories.setdefault(tab_id, {})
        self._memories.move_to_end(tab_id)
        if len(self._memories) > _MOST_TABS_REMEMBERED:
            self._memories.popitem(last=False)
        return memory


def _refs_in(args: Arguments) -> Iterator[str]:
    for selector in selectors_in(args):
        # The tool itself says what is wrong with a selector.
        with suppress(selectors.InvalidSelector):
            if (parsed := selectors.parse(selector)).form is selectors.Form.REF:
                yield parsed.value

"""The Python API: the pipeline behind a method for each tool."""

import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self, TypeVar

from arc_core.errors import ToolError
from arc_server.app import application
from arc_server.config import Config, ConfigurationError
from arc_server.formats.json import Reply
from arc_server.frontends.python_replies import ToolFailed, ToolReply
from arc_server.frontends.python_tools import BrowserTools, OpenUrlReply, TabTools
from arc_server.pipeline.pipeline import Pipeline
from arc_server.pipeline.targeting import NoTargetTab

R = TypeVar("R", bound=ToolReply)


@asynccontextmanager
async def connect(
    browser: str | None = None, *, headless: bool | None = None, **settings: object
) -> AsyncIterator["BrowserHandle"]:
    """Work in a browser until the block ends. Raises `ConfigurationError`.

    Each keyword is an ARC_MCP_ variable without that prefix, such as `read_only=True`. What is
    not given comes from the environment.
    """
    # Leases and left-over tabs go by label, so a script must not share one with an agent.
    given: dict[str, object] = {"label": os.environ.get("ARC_MCP_LABEL") or "python"}
    for name, value in (settings | {"browser": browser, "headless": headless}).items():
        if (plain := _plain(value)) == [] and name in ("allowed_origins", "tools"):
            raise ConfigurationError(f"{name} is empty, which would allow all. Name at least one.")
        if plain is not None:
            given[name] = ",".join(map(str, plain)) if isinstance(plain, list) else plain
    async with application(Config.load(**given | {"compact": False})) as pipeline:
        handle = BrowserHandle(pipeline)
        try:
            yield handle
        finally:
            handle._pipeline = None


class BrowserHandle(BrowserTools, TabTools):
    """Every tool. One that is given no `tab_id` works in the tab that was opened last."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline: Pipeline | None = pipeline

    def tab(self, tab_id: str) -> "TabHandle":
        """The tab with this id, such as one from `list_tabs`. The browser is not asked."""
        return TabHandle(self, tab_id)

    async def call(self, tool: str, /, **arguments: object) -> ToolReply:
        """Run a tool by its name."""
        return await self._call(ToolReply, tool, arguments)

    async def _call(self, kind: type[R], tool: str, arguments: Mapping[str, object]) -> R:
        if self._pipeline is None:
            raise RuntimeError("The `async with connect(...)` block has ended.")
        sent = {name: _plain(value) for name, value in arguments.items() if value is not None}
        try:
            reply = await self._pipeline.call(self._pipeline.tool(tool), sent)
        except ToolError as error:
            reply = Reply.of_error(error)
        if not reply.ok:
            raise ToolFailed(reply)
        return kind(reply)

    def _opened(self, reply: OpenUrlReply) -> "TabHandle":
        return TabHandle(self, reply.tab.id if reply.tab else None, reply)


class TabHandle(TabTools):
    """The tools that take a `tab_id`, with this tab's. As a context manager, it closes the tab."""

    def __init__(
        self, browser: BrowserHandle, tab_id: str | None, opened: OpenUrlReply | None = None
    ) -> None:
        self._browser = browser
        self._id = tab_id
        self._reply = opened

    @property
    def id(self) -> str:
        # An empty id would mean the current tab, which is another one.
        if not self._id:
            error = NoTargetTab("This tab has no id. A Little Arc has none: it is out of reach.")
            raise ToolFailed(Reply.of_error(error))
        return self._id

    @property
    def opened(self) -> OpenUrlReply:
        """What `open_url` replied, with the page under `after` if it was asked to observe."""
        if self._reply is None:
            raise AttributeError("This handle did not come from open_url.")
        return self._reply

    def __repr__(self) -> str:
        return f"<TabHandle {self._id}>"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.close_tab()
        except ToolFailed as failure:
            if failure.code != "tab_not_found":
                raise

    async def _call(self, kind: type[R], tool: str, arguments: Mapping[str, object]) -> R:
        here = {"tab_id": arguments.get("tab_id") or self.id}
        return await self._browser._call(kind, tool, {**arguments, **here})

    def _opened(self, reply: OpenUrlReply) -> "TabHandle":
        return self._browser._opened(reply)


def _plain(value: Any) -> object:
    """Paths and tuples, as JSON would carry them."""
    if isinstance(value, list | tuple | set | frozenset):
        return [os.fspath(each) if isinstance(each, os.PathLike) else each for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value

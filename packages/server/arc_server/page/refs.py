"""Between a server's refs and the numbers that pages give their elements."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from typing import Any, Protocol

from arc_core.errors import ToolError
from arc_core.refs import Ledger, Source, Span
from arc_server.browsers.page_script import Fault, PageCall, PageReply
from arc_server.calls.results import Result

_TABLES_NAMED = 50
"""Of a tab's own documents, and again of its frames."""
_SPANS_FOR_A_SCRIPT = 300


class RefOfAnotherTab(ToolError):
    code = "stale_ref"
    remedy = "Nothing was done. Leave out tab_id to use it there, or take a snapshot of this tab."

    def __init__(self, ref: str, tab_id: str) -> None:
        super().__init__(f"Ref {ref} is of another tab, {tab_id}.", staleRef=ref)


class RefChange(Result):
    ref: str
    was: str
    now: str
    by_this_action: bool | None = None


class RefChanges(Result):
    """What changed around a ref that holds all the same."""

    ref_changes: list[RefChange]


class InFrame(Protocol):
    path: tuple[str, ...]
    document: str | None


class Refs:
    """All the refs of one server."""

    def __init__(self) -> None:
        self.ledger = Ledger()
        self.changing: Callable[[], AbstractAsyncContextManager[Ledger]] = self._in_memory
        """Replaced where several processes share the ledger."""

    def tab_of(self, ref: str) -> str | None:
        span = self.ledger.span_of(int(ref[1:]))
        return span.source.tab if span else None

    @asynccontextmanager
    async def _in_memory(self) -> AsyncIterator[Ledger]:
        yield self.ledger


class TabRefs:
    """The refs of one tab, for the length of one call."""

    def __init__(
        self, refs: Refs, tab_id: str, report: Callable[[Result], None], *, acts: bool
    ) -> None:
        self._refs = refs
        self._tab_id = tab_id
        self._report = report
        self._acts = acts
        self._acted: dict[str, Any] | None = None
        self._begun: set[str] = set()
        self._changes: dict[tuple[str, bool], RefChange] = {}

    def numbering(self, ref: str | None = None) -> dict[str, Any]:
        """The `Numbering` of page_js, for an operation that gives refs and may look `ref` up."""
        sources = dict.fromkeys(span.source for span in self._refs.ledger.spans_in(self._tab_id))
        own = [each.table for each in sources if not each.frame_path][:_TABLES_NAMED]
        framed = [each.table for each in sources if each.frame_path][:_TABLES_NAMED]
        return {"tables": own + framed} | (self.of(ref) if ref else {})

    def of(self, ref: str) -> dict[str, Any]:
        """The same, for one that only looks a ref up."""
        span = self._refs.ledger.span_of(int(ref[1:]))
        return self._naming([span] if span and span.source.tab == self._tab_id else [])

    def for_script(self) -> dict[str, Any]:
        return self._naming(self._refs.ledger.spans_in(self._tab_id)[:_SPANS_FOR_A_SCRIPT])

    async def give(
        self, table: str, numbers: Iterable[int], frame: InFrame | None
    ) -> dict[int, int]:
        """The ref for each of a document's own numbers. Only those may reach an agent."""
        source = Source(self._tab_id, table)
        if frame and frame.path:
            source = replace(source, frame_path=frame.path, frame_document=frame.document)
        async with self._refs.changing() as ledger:
            return ledger.give(source, numbers)

    def act_on(self, target: dict[str, Any]) -> None:
        """From now on the page says, with each reply, what has become of this target's place."""
        if self._acts and target["form"] == "ref":
            self._acted = {"ref": target["value"], "numbering": target["numbering"]}

    def sending(self, call: PageCall) -> PageCall:
        if self._acted is None:
            return call
        acted = self._acted | {"begun": self._acted["ref"] in self._begun}
        return replace(call, args={**call.args, "actedRef": acted})

    async def received(self, reply: PageReply, frame: InFrame | None = None) -> PageReply:
        """Reports what the reply quotes, and gives a refusal its `newRef`."""
        fault = reply.fault
        if self._acted and (fault is None or fault.code == "unfinished"):
            self._begun.add(self._acted["ref"])
        for change in map(RefChange.model_validate, reply.ref_changes):
            self._changes[change.ref, bool(change.by_this_action)] = change
            self._report(RefChanges(ref_changes=list(self._changes.values())))
        if not (fault and "successor" in fault.details):
            return reply
        details = dict(fault.details)
        table, number = details.pop("successor")
        new_ref = f"e{(await self.give(table, [number], frame))[number]}"
        message = f"{fault.message} If that is what you mean, use ref={new_ref}."
        return replace(reply, fault=Fault(fault.code, message, details | {"newRef": new_ref}))

    def _naming(self, spans: Sequence[Span]) -> dict[str, Any]:
        return {"acts": self._acts, "spans": [_for_page(span) for span in spans]}


def without_frames(call: PageCall) -> PageCall:
    """For a call whose ref's frame has gone: the top document then finds that ref stale."""

    def cut(value: Any) -> Any:
        if not (isinstance(value, dict) and value.get("form") == "ref"):
            return value
        spans = [span | {"frame": None} for span in value["numbering"]["spans"]]
        return value | {"numbering": value["numbering"] | {"spans": spans}}

    return replace(call, args={name: cut(value) for name, value in call.args.items()})


def _for_page(span: Span) -> dict[str, Any]:
    source = span.source
    way = {"path": source.frame_path, "document": source.frame_document}
    numbers = {"first": span.first, "count": span.count, "local": span.local}
    return numbers | {"table": source.table, "frame": way if source.frame_path else None}

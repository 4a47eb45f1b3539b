"""The numbers of refs. Each is given once, whatever the tab, and so it names its tab too.

A document numbers what it shows from 1, in a table of its own. A ledger gives those numbers out
under others, a run at a time.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

_MOST_SPANS = 4000


@dataclass(frozen=True)
class Source:
    """One table of one document."""

    tab: str
    table: str
    frame_path: tuple[str, ...] = ()
    """The way to the document, if it is in a frame of another origin."""
    frame_document: str | None = None


@dataclass(frozen=True)
class Span:
    """`count` refs from `first` on, which stand for a table's numbers from `local` on."""

    source: Source
    first: int
    count: int
    local: int


@dataclass
class Ledger:
    next: int = 1
    spans: list[Span] = field(default_factory=list)
    """In the order given. The oldest are forgotten, and their refs are never given again."""

    def span_of(self, ref: int) -> Span | None:
        at = bisect_right(self.spans, ref, key=lambda span: span.first)
        span = self.spans[at - 1] if at else None
        return span if span and ref < span.first + span.count else None

    def spans_in(self, tab: str) -> list[Span]:
        """The latest first."""
        return [span for span in reversed(self.spans) if span.source.tab == tab]

    def give(self, source: Source, numbers: Iterable[int]) -> dict[int, int]:
        """The ref of each of a table's numbers: the one that it had, or else a new one."""
        own = sorted((span for span in self.spans if span.source == source), key=_local)
        refs = {number: _ref_of(number, own) for number in sorted(numbers)}
        new = [number for number, ref in refs.items() if not ref]
        for _, pairs in groupby(enumerate(new), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            refs.update(zip(run, count(self.next)))
            self._add(Span(source, self.next, len(run), run[0]))
        del self.spans[:-_MOST_SPANS]
        return refs

    def _add(self, span: Span) -> None:
        self.next += span.count
        for last in self.spans[-1:]:
            after = (last.source, last.first + last.count, last.local + last.count)
            if after == (span.source, span.first, span.local):
                span = replace(self.spans.pop(), count=last.count + span.count)
        self.spans.append(span)


def _local(span: Span) -> int:
    return span.local


def _ref_of(number: int, spans: Sequence[Span]) -> int:
    """0 if it has none."""
    at = bisect_right(spans, number, key=_local)
    if at and number < (span := spans[at - 1]).local + span.count:
        return span.first + number - span.local
    return 0

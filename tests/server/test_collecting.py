"""A scrolling extract that runs out of time."""

from types import SimpleNamespace

from arc_core.paging import Pager
from arc_core.records import Collector
from arc_server.page.collecting import Collection


class EndlessFeed:
    """A page and its call. Each look brings one more row, and takes ten seconds of the call."""

    def __init__(self):
        self.seconds_left, self.looks, self.rewinds = 30.0, 0, []
        self.clock = SimpleNamespace(now=lambda: 10.0 * self.looks, sleep=self.progress)

    async def progress(self, *_):
        pass

    async def run_in_frame(self, op):
        self.looks, self.seconds_left = self.looks + 1, self.seconds_left - 10
        if op.op == "collect":
            self.rewinds.append(op.args["rewind"])
        n = self.looks
        row = {"record": {"text": n}, "mark": str(n), "node": n, "y": 100 * n, "h": 100}
        return {"hidden": True, "height": 100, "top": 100 * n, "rows": [row]}


async def test_it_stops_before_its_call_must_end_and_the_next_call_goes_on():
    feed, collection = EndlessFeed(), Collection(Collector(), Pager())

    first = await collection.run(feed, feed, {}, lambda: None)
    feed.seconds_left = 20.0
    second = await collection.run(feed, feed, {}, lambda: None)

    assert (first, second, feed.rewinds) == ("timeout", "timeout", [True, False])
    assert [row.record["text"] for row in collection.collector.rows] == [1, 2, 3, 4, 5]

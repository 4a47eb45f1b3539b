import pytest

from tests.support.backends import FIREFOX
from tests.support.long_list import labels, long_list, texts

SHOP = """
<table id=stock>
  <thead><tr><th rowspan=2>Kind<th colspan=2>Item<tr><th>Name<th>Code
  <tbody><tr><td rowspan=2>Fruit<td><a href=/fig>Fig</a><td><input value=F1>
  <tr><td>Plum<td><input type=password value=hunter2>
  <tr hidden><td>Gone<td>Gone<td>Gone
</table>
<ul><li>Tea<li>Tea<li>Milk</ul>
<article data-id=1><b class=author>Ann</b> <time datetime=2020-01-01>Pinned</time></article>
<article data-id=2><b class=author>Bo</b> <time datetime=2025-05-02>May</time>
  <input name=token type=hidden value=hunter2></article>
<article data-id=2><b class=author>Bo</b> <time datetime=2025-05-02>May</time></article>
<article data-id=3><time datetime=2025-03-01>March</time></article>"""


async def test_tables_lists_and_feeds_become_records(backend, arc, site):
    tab = await arc.open(SHOP)
    fields = [
        {"name": "id", "attribute": "data-id"},
        {"name": "who", "selector": ".author"},
        {"name": "token", "selector": "input", "attribute": "value"},
    ]

    table = await tab.call("extract", selector="#stock")
    feed = await tab.call("extract", selector="article", since="2025-04-01")
    named = await tab.call("extract", selector="article", fields=fields)
    first = await tab.call("extract", selector="ul", max_chars=30)
    rest = await tab.call("extract", selector="ul", cursor=first["nextCursor"])

    assert table["records"] == [
        {
            "cells": {"Kind": "Fruit", "Item Name": "Fig", "Item Code": "F1"},
            "links": [{"text": "Fig", "href": site.url("fig")}],
        },
        {"cells": {"Kind": "Fruit", "Item Name": "Plum", "Item Code": None}},
    ]
    assert feed["records"] == [{"text": "Bo May", "author": "Bo", "times": ["2025-05-02"]}]
    assert (feed["stoppedReason"], feed["repeats"]) == ("date", 1)
    assert named["records"][1] == {"id": "2", "who": "Bo", "token": "[redacted]"}
    assert named["records"][-1] == {"id": "3", "who": None, "token": None}
    assert texts(first, rest) == ["Tea", "Tea", "Milk"]
    assert (first["stoppedReason"], rest["stoppedReason"]) == ("max_chars", "end")
    assert texts(await tab.call("extract", selector="li", unique=True)) == ["Tea", "Milk"]
    for arguments, code in [
        ({"selector": ".none"}, "no_match"),
        ({"selector": "li", "fields": [{"name": "a", "selector": "[["}]}, "invalid_selector"),
        ({"selector": "li", "since": "Tuesday"}, "invalid_arguments"),
        ({"selector": "li", "scroll": True, "cursor": "0badc0de+1"}, "bad_cursor"),
    ]:
        assert (await tab.fails("extract", **arguments))["code"] == code
    nothing = await tab.attempt("extract", selector=".none", scroll=True, wait_ms=0)
    if arc.has_devtools and backend != FIREFOX:
        assert nothing["code"] == "no_match"
    else:
        # The tab draws no frame, so the rows may only be waiting for one.
        assert (nothing["count"], nothing["stoppedReason"]) == (0, "stalled")
        assert "DevTools" in nothing["note"]


@pytest.mark.needs_devtools
@pytest.mark.parametrize("by", ["frame", "observer"])
@pytest.mark.not_on_firefox("its observers run once a second")
async def test_a_list_that_waits_to_be_seen_is_complete(arc, by):
    tab = await arc.open(long_list(220, by))
    asked = {"selector": ".row", "scroll": True}

    first = await tab.call("extract", **asked, wait_ms=9000, limit=150)
    second = await tab.call("extract", **asked, wait_ms=9000, limit=70, cursor=first["nextCursor"])
    last = await tab.call("extract", **asked, wait_ms=0, cursor=second["nextCursor"])

    assert texts(first, second, last) == labels(220)
    assert (first["stoppedReason"], last["stoppedReason"]) == ("limit", "end")


async def test_what_was_collected_outlives_a_navigation(arc, site):
    tab = await arc.open(
        "<p style='height: 3000px'>First</p><script>onscroll = () => "
        f"(onscroll = null, location = '{site.page('<p>Elsewhere')}')</script>"
    )

    reply = await tab.call("extract", selector="p", scroll=True, wait_ms=9000)

    assert (texts(reply), reply["stoppedReason"]) == (["First"], "interrupted")


@pytest.mark.needs_devtools
async def test_a_list_in_a_frame_of_another_site_is_scrolled(arc, site):
    inner = site.url(long_list(70, "scroll"), host="localhost")
    tab = await arc.open(f"<iframe src='{inner}' height=700></iframe>")

    reply = await tab.call("extract", selector=".row", scope="iframe", scroll=True, wait_ms=0)

    assert texts(reply) == labels(70)

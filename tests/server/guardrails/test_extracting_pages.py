"""extract's `next`, which is the same on every back end, and counts as a change."""

import csv
import re
from pathlib import Path

import pytest
from aiohttp import web

HEAD = "<table><thead><tr><th>Id<th>Name</thead><tbody id=rows>"


def paged(site, pages, rows):
    """Each page is a document, and the last has no link."""

    async def handler(request):
        page = int(request.query.get("page", 0))
        body = "".join(f"<tr><td>{n}<td>Crate {n}" for n in range(page * rows, (page + 1) * rows))
        onward = f"<a href='?page={page + 1}'>Next</a>" * (page + 1 < pages)
        return web.Response(text=f"{HEAD}{body}</table>{onward}", content_type="text/html")

    return site.route(handler)


def scripted(turn):
    return f"""{HEAD}</table><button id=more>Next</button><script>
      let page = 0;
      const row = (n) => `<tr><td>${{n}}<td>Crate ${{n}}`;
      const drawn = () => [0, 1, 2].map((n) => row(page * 3 + n)).join("");
      rows.innerHTML = drawn();
      more.onclick = () => {{ {turn} }};</script>"""


def ids(reply):
    return [int(record["cells"]["Id"]) for record in reply["records"]]


async def test_a_thousand_rows_over_twenty_pages_become_one_csv(guarded, site, tmp_path):
    async with guarded(OUTPUT_DIR=tmp_path / "out") as agent:
        tab = await agent.open(paged(site, 20, 50))

        reply = await tab.call("extract", selector="table", next="text=Next", save_as="all.csv")

    rows = list(csv.reader(Path(reply["path"]).read_text().splitlines()))
    assert rows == [["Id", "Name"], *([f"{n}", f"Crate {n}"] for n in range(1000))]
    assert (reply["count"], reply["pages"], reply["stoppedReason"]) == (1000, 20, "end")
    assert len(reply.raw) < 500 and agent.audited()[1]["tool"] == "extract"


@pytest.mark.parametrize(
    ("turn", "reason"),
    [
        pytest.param(
            "page++; more.disabled = page == 2; rows.innerHTML = '<tr><td colspan=2>Wait';"
            "setTimeout(() => rows.innerHTML = drawn(), 600)",
            "end",
            id="placeholder",
        ),
        pytest.param(
            "page++; more.hidden = page == 2; rows.innerHTML += drawn()", "end", id="grows"
        ),
        pytest.param("page = (page + 1) % 3; rows.innerHTML = drawn()", "end", id="wraps"),
        pytest.param(
            "page = Math.min(page + 1, 2); rows.innerHTML = drawn()", "stalled", id="idle"
        ),
    ],
)
async def test_a_scripted_list_gives_each_row_once(guarded, turn, reason):
    async with guarded() as agent:
        tab = await agent.open(scripted(turn))

        reply = await tab.call("extract", selector="table", next="#more")

    assert (ids(reply), reply["stoppedReason"]) == (list(range(9)), reason)


async def test_a_cursor_goes_on_from_the_page_that_shows_and_a_ref_serves_as_next(guarded, site):
    async with guarded() as agent:
        tab = await agent.open(paged(site, 4, 3))
        onward = (await tab.snapshot()).ref("link", "Next")

        first = await tab.call("extract", selector="table", next=onward, limit=7)
        rest = await tab.call(
            "extract", selector="table", next="text=Next", cursor=first["nextCursor"]
        )

    assert (ids(first), ids(rest)) == (list(range(7)), list(range(7, 12)))


async def test_read_only_mode_turns_no_page(guarded, users_tab, site):
    async with users_tab(paged(site, 2, 3)) as tab_id, guarded(READ_ONLY=1) as agent:
        refused = await agent.fails("extract", tab_id=tab_id, selector="table", next="a")

        assert refused["rule"] == "ARC_MCP_READ_ONLY"
        assert ids(await agent.call("extract", tab_id=tab_id, selector="table")) == [0, 1, 2]


def documents(site, *pages):
    async def handler(request):
        page = int(request.query.get("page", 0))
        markup = pages[page].replace("ONWARD", f"?page={page + 1}")
        return web.Response(text=markup, content_type="text/html")

    return site.route(handler)


async def test_a_short_last_page_gives_the_same_kind_of_row_and_no_lookalike_is_clicked(
    guarded, site
):
    advice = "<section><h3>Hilfe</h3><p>Ein Rat, der auf jeder Seite steht.</section>" * 2

    def page(numbers, onward):
        cards = "".join(f"<div class=card><b>{n}</b> <i>Kiste mit Obst</i></div>" for n in numbers)
        return f"<div class=list>{cards}</div>{advice}<a href=ONWARD>{onward}</a>"

    url = documents(site, page(range(9), "Weiter"), page([9], "Weitere Daten löschen"), "Gone")
    async with guarded() as agent:
        tab = await agent.open(url)

        reply = await tab.call("extract", next="text=Weiter")

        assert "Weitere Daten" in await tab.text()
    assert [record["text"] for record in reply["records"]] == [
        f"{n} Kiste mit Obst" for n in range(10)
    ]
    assert (reply["stoppedReason"], "Weitere Daten löschen" in reply["note"]) == ("end", True)


async def test_a_ref_names_the_rows_of_later_documents_too(guarded, site):
    async with guarded() as agent:
        tab = await agent.open(paged(site, 3, 2))
        table = re.search(r"table \[(ref=e\d+)", (await tab.snapshot())["snapshot"])[1]

        reply = await tab.call("extract", selector=table, next="text=Next")

    assert ids(reply) == list(range(6))

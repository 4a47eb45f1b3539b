import csv
import json
import secrets
from pathlib import Path

import pytest

from arc_core import pictures
from arc_server.page.pdf_text import pdf_text
from tests.support.pdfs import pdf, served


@pytest.fixture
def folder():
    """One of this test's own, in the output folder that it shares."""
    return secrets.token_hex(4)


def saved(reply):
    data = Path(reply["path"]).read_bytes()
    assert len(data) == reply["bytes"] and len(reply.raw) < 700
    return data


async def test_a_reading_is_saved_whole_whatever_max_chars_says(arc, folder):
    tab = await arc.open("".join(f"<p>Line {n} of the café's ledger</p>" for n in range(1500)))

    for tool, suffix in (("read_page", ".md"), ("snapshot", ".txt"), ("get_html", ".html")):
        reply = await tab.call(tool, save_as=f"{folder}/ledger", max_chars=50)

        text = saved(reply).decode()
        assert reply["path"].endswith(f"/{folder}/ledger{suffix}") and not reply.get("truncated")
        assert text.count("of the café's ledger") == 1500


async def test_what_is_more_than_one_reading_holds_is_joined(arc, folder):
    tab = await arc.open(f"<p hidden>{'0123456789' * 250_000}</p>")

    reply = await tab.call("get_html", selector="p", outer=False, save_as=f"{folder}/p.html")

    assert saved(reply) == b"0123456789" * 250_000


async def test_a_scripts_value_is_saved_as_its_suffix_says(arc, folder):
    tab = await arc.open("<p>Any")

    async def save(code, name):
        reply = await tab.call("execute_javascript", code=code, save_as=f"{folder}/{name}")
        return saved(reply).decode()

    assert json.loads(await save("({a: [1]})", "a.json")) == {"a": [1]}
    assert await save("'one\\ntwo'", "a.txt") == "one\ntwo"
    assert await save("[{sum: '=1+1'}]", "a.csv") == "sum\r\n'=1+1\r\n"
    assert await save("'a,@b\\n-1,c'", "b.csv") == "a,'@b\r\n-1,c\r\n"


async def test_records_are_saved_as_csv_or_json_and_no_cell_is_a_formula(arc, folder):
    tab = await arc.open(
        "<table><tr><th>Name<th>=Sum<th>2024<tr><td>=cmd|x<td>-5<td>7"
        '<tr><td>Fig, "dried"<td>+1+1<td>8</table>'
    )

    table = await tab.call("extract", selector="table", save_as=f"{folder}/t.csv")
    records = await tab.call("extract", selector="table", save_as=f"{folder}/t.json")
    refused = await tab.fails("extract", selector="table", save_as=f"{folder}/t.xlsx")

    assert list(csv.reader(saved(table).decode().splitlines())) == [
        ["Name", "'=Sum", "2024"],
        ["'=cmd|x", "-5", "7"],
        ['Fig, "dried"', "'+1+1", "8"],
    ]
    assert json.loads(saved(records)) == (await tab.call("extract", selector="table"))["records"]
    assert table["count"] == 2 and ".csv or .json" in refused["error"]


async def test_no_file_is_overwritten(arc, folder):
    tab = await arc.open("<p>Any")

    first, second = [
        await tab.call("execute_javascript", code=code, save_as=f"{folder}/n.txt") for code in "12"
    ]

    assert (saved(first), saved(second)) == (b"1\n", b"2\n")
    assert second["path"].endswith("/n (1).txt") and "taken" in second["note"]


@pytest.mark.needs_devtools
async def test_a_screenshot_is_saved_and_not_sent(arc, folder):
    tab = await arc.open("<h1>Picture")

    png = await tab.call("screenshot", save_as=f"{folder}/a")
    jpeg = await tab.call("screenshot", save_as=f"{folder}/a.jpg")

    assert pictures.size_of(saved(png)) == (png["width"], png["height"])
    assert png["path"].endswith("/a.png") and not png.images
    assert jpeg["path"].endswith("/a.jpg") and saved(jpeg)[:2] == b"\xff\xd8"


@pytest.mark.needs_devtools
async def test_a_page_is_printed_under_its_title(arc, folder):
    tab = await arc.open(
        f"<title>../{folder}</title><p>First sheet<p style='break-before: page'>Second sheet"
    )

    reply = await tab.call("save_pdf")

    text = (await pdf_text(saved(reply))).text
    assert text == "## Page 1 of 2\n\nFirst sheet\n\n## Page 2 of 2\n\nSecond sheet\n\n"
    assert Path(reply["path"]).name == f"_{folder}.pdf"


async def test_a_tab_that_shows_a_pdf_is_saved_as_that_very_file(arc, site, folder):
    tab = await arc.open(served(site, pdf("Invoice")))

    assert saved(await tab.call("save_pdf", save_as=f"{folder}/invoice.pdf")) == pdf("Invoice")

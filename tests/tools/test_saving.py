import secrets
from pathlib import Path

import pytest

from arc_core import pictures
from arc_server.page.pdf_text import pdf_text
from tests.support.pdfs import pdf, saved, served


@pytest.fixture
def folder():
    """One of this test's own, in the output folder that it shares."""
    return secrets.token_hex(4)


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

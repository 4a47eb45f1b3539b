import pytest

from tests.support.downloads import SAVES_A_BLOB, three_in_a_row
from tests.support.pdfs import attachment, pdf


@pytest.mark.needs_devtools
async def test_three_downloads_in_a_row_are_all_saved_and_named(arc, site):
    await three_in_a_row(arc, site)


@pytest.mark.needs_devtools
async def test_opening_a_file_downloads_it_in_a_new_tab_or_in_place(arc, site):
    url = attachment(site, "opened.pdf", pdf("Invoice 7", "Total 70"))
    new = await arc.call("open_url", url=url)
    arc.opened += [new["tab"]["id"]] if new["tab"] else []
    tab = await arc.open("<p>Stays")
    in_place = await tab.call("open_url", url=attachment(site, "here.csv"), new_tab=False)

    for reply, name in ((new, "opened.pdf"), (in_place, "here.csv")):
        assert reply["action"] == "started a download"
        assert [each["name"] for each in reply["downloads"]] == [name]
    read = await arc.call("read_download", path="opened.pdf", max_chars=30)
    rest = await arc.call("read_download", path="opened.pdf", offset=read["nextOffset"])
    assert (read["text"], read["pages"]) == ("## Page 1 of 2\n\nInvoice 7\n\n", 2)
    assert "Total 70" in rest["text"] and await tab.text() == "Stays"


@pytest.mark.without_devtools
async def test_with_no_port_the_name_is_known_and_no_more(arc, site):
    tab = await arc.open(SAVES_A_BLOB)

    (download,) = (await tab.call("click", selector="#blob"))["downloads"]

    assert download.pop("note").endswith("is unknown.")
    assert download == {"name": "blob.txt", "path": None, "bytes": None, "state": "unknown"}
    assert "downloads" not in await tab.call("read_page")
    assert (await arc.fails("read_download"))["code"] == "download_unreadable"
    assert "may be a download" in (await arc.attempt("open_url", url=attachment(site, "a"))).raw

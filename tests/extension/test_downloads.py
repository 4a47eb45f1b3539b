import pytest

from tests.support.agent import eventually
from tests.support.downloads import (
    SAVES_A_BLOB,
    by_a_new_tab_and_by_a_frame,
    cut_off,
    slow_and_refused,
)
from tests.support.pdfs import attachment


async def test_a_download_that_the_browser_holds_back_is_blocked(arc):
    """With no real input in between, a page's second download needs the user's permission."""
    # On a site of its own, since the browser goes on holding back that site's downloads.
    tab = await arc.open(arc.site.page(SAVES_A_BLOB, host="localhost"))

    replies = [await tab.call("click", selector="#blob", input="synthetic") for _ in range(2)]

    assert [reply["downloads"][0]["state"] for reply in replies] == ["complete", "blocked"]


async def test_neither_the_users_download_nor_a_forbidden_sites_is_told(arc, extension, site):
    chromium = extension.chromium
    await extension.choose(everywhere=False, sites=["127.0.0.1"])
    tab = await arc.open(f"<a href={attachment(site, 'hush.csv', host='localhost')}>File</a>")
    theirs = await chromium.open(attachment(site, "theirs.csv"), background=True)

    async def saved():
        return (chromium.downloads / "theirs.csv").exists()

    await eventually(saved)
    await chromium.close(theirs)
    clicked = await tab.call("click", selector="a")
    listed, read = await arc.call("list_downloads"), await arc.fails("read_download")

    assert clicked["downloads"][0]["withheld"] and read["blocked"]
    assert "hush" not in listed.raw and "theirs" not in listed.raw


@pytest.mark.parametrize("check", [by_a_new_tab_and_by_a_frame, slow_and_refused, cut_off])
async def test_a_download_that_is_not_plain_is_told_as_it_is(arc, site, check):
    await check(arc, site)

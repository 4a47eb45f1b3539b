from pathlib import Path

import pytest

from tests.support.agent import eventually
from tests.support.chromium import start_chromium
from tests.support.downloads import (
    SAVES_A_BLOB,
    by_a_new_tab_and_by_a_frame,
    cut_off,
    slow_and_refused,
    three_in_a_row,
)
from tests.support.pdfs import attachment, pdf
from tests.support.rigs import RIGS


async def fetched(tab, url):
    (row,) = (await tab.call("open_url", url=url, new_tab=False))["downloads"]
    return row


async def test_launch_downloads_into_the_output_folder_whatever_the_site_suggests(guarded, site):
    async with RIGS["launch"]() as rig, guarded(rig.environ) as agent:
        output = Path(rig.environ["ARC_MCP_OUTPUT_DIR"])
        paths = await three_in_a_row(agent, site)
        (output / "door.csv").symlink_to(outside := output.with_name("outside"))
        tab = await agent.open("<p>Any")

        for name in ("link.csv", "../../escape.csv", "door.csv", ".zshrc"):
            paths.append(Path((await fetched(tab, attachment(site, name)))["path"]))

        assert sorted(output.iterdir()) == sorted([*paths, output / "door.csv"])
        assert (paths[0].read_text(), paths[3].name) == ("a,b", "link (1).csv")
        assert not outside.exists() and not any(path.name[0] == "." for path in paths)


async def test_launch_says_so_when_its_folder_cannot_be_written(guarded, site, tmp_path):
    (tmp_path / "file").touch()
    async with RIGS["launch"]() as rig, guarded(rig.environ, OUTPUT_DIR=tmp_path / "file") as agent:
        row = await fetched(await agent.open("<p>Any"), attachment(site, "a.csv"))

    assert (row["state"], row["path"]) == ("failed", None) and "written" in row["note"]


async def test_launch_calls_a_download_that_breaks_before_its_first_byte_failed(guarded, site):
    async with RIGS["launch"]() as rig, guarded(rig.environ) as agent:
        await cut_off(agent, site, sent=0)


async def test_the_users_own_downloads_stay_theirs_and_where_they_were(
    guarded, chromium, users_tab, site
):
    theirs = chromium.downloads / "theirs.csv"
    page = site.page(f"<a id=file href={attachment(site, theirs.name)}>File</a>")
    async with users_tab(page) as tab_id, guarded() as agent:
        mine = await fetched(await agent.open("<p>Any"), attachment(site, "mine.csv"))
        await agent.call("read_page", tab_id=tab_id)

        async def saved():
            return theirs.exists()

        await chromium.evaluate(tab_id, "file.click()")
        await eventually(saved)

        assert "downloads" not in await agent.call("read_page", tab_id=tab_id)
        assert (await agent.call("list_downloads"))["downloads"] == [mine]
        for path in (str(theirs), theirs.name, __file__, "\0"):
            assert (await agent.fails("read_download", path=path))["code"] == "no_such_download"

        Path(mine["path"]).unlink()
        Path(mine["path"]).symlink_to(theirs)
        assert "no longer the one" in (await agent.fails("read_download"))["error"]


async def test_the_browser_goes_on_checking_the_users_downloads(guarded, site):
    """Its limit on a page's downloads shows whether its other checks are in force too."""
    async with start_chromium() as chromium, guarded(chromium.environ()) as agent:
        tab = await agent.open(SAVES_A_BLOB)

        first, second = [
            (await tab.call("click", selector="#blob", input="synthetic"))["downloads"][0]
            for _ in range(2)
        ]

        assert Path(first["path"]).read_text() == "made here"
        assert (second["state"], second["path"]) == ("blocked", None)


async def test_a_blocked_sites_file_is_withheld_and_each_download_is_audited(guarded, site):
    secret = attachment(site, "secret.csv", host="localhost")
    async with guarded(BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent:
        tab = await agent.open(f"<a href={secret}>File</a>{SAVES_A_BLOB}")

        await tab.call("click", selector="#blob")
        allowed = await agent.call("read_download")
        clicked = await tab.call("click", selector="a")
        replies = [clicked, await agent.call("list_downloads"), await agent.fails("read_download")]

    assert allowed["text"] == "made here" and clicked["downloads"][0]["withheld"]
    assert replies[2]["blocked"] and not any("secret" in reply.raw for reply in replies)
    origins = [line["downloads"] for line in agent.audited() if "downloads" in line]
    assert origins == [[site.url("", host).rstrip("/")] for host in ("127.0.0.1", "localhost")]


async def test_a_download_that_the_browser_denies_is_blocked(guarded, chromium):
    async with guarded() as agent:
        tab = await agent.open(SAVES_A_BLOB)
        await chromium.cdp.send("Browser.setDownloadBehavior", {"behavior": "deny"})
        try:
            (row,) = (await tab.call("click", selector="#blob"))["downloads"]
        finally:
            await chromium.cdp.send("Browser.setDownloadBehavior", {"behavior": "default"})

    assert (row["name"], row["state"], row["path"]) == ("blob.txt", "blocked", None)


async def test_a_file_reads_the_same_however_it_was_saved_or_says_why_not(guarded, site):
    text = "crate;prix\r\ncafé;4 €\r\n"
    unreadable = {
        b"PK\x03\x04\x14\0\0\0": "download_unreadable",
        pdf("Secret", encrypted=True): "pdf_encrypted",
        pdf("Cut")[:60]: "pdf_unreadable",
    }
    async with guarded() as agent:
        tab = await agent.open("<p>Any")

        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
            await fetched(tab, attachment(site, "prices.csv", text.encode(encoding)))
            assert (await agent.call("read_download"))["text"] == text
        for body, code in unreadable.items():
            await fetched(tab, attachment(site, "odd.dat", body))
            assert (await agent.fails("read_download"))["code"] == code


async def test_a_guessed_encoding_is_named_and_can_be_corrected(guarded, site):
    async with guarded() as agent:
        tab = await agent.open("<p>Any")

        for text, encoding in [("品名,金額", "cp932"), ("Счёт;Сумма", "cp1251")]:
            await fetched(tab, attachment(site, "prices.csv", text.encode(encoding)))
            assert "cp1252" in (await agent.call("read_download"))["note"]
            read = await agent.call("read_download", encoding=encoding)
            assert (read["text"], read.get("note")) == (text, None)


@pytest.mark.parametrize(
    "code", ["A.one('a').click()", "void setTimeout(() => A.one('a').click(), 200)"]
)
async def test_a_scripts_download_is_in_its_reply_or_in_a_later_one(guarded, site, code):
    async with guarded() as agent:
        tab = await agent.open(f"<a href={attachment(site, 'late.csv')}>File</a>")

        async def told():
            return (await tab.call("read_page")).get("downloads")

        reply = await tab.call("execute_javascript", code=code)
        rows = await eventually(told) if "setTimeout" in code else reply["downloads"]

    assert rows[0]["name"].startswith("late")


@pytest.mark.parametrize("check", [by_a_new_tab_and_by_a_frame, slow_and_refused, cut_off])
async def test_a_download_that_is_not_plain_is_told_as_it_is(guarded, site, check):
    async with guarded() as agent:
        await check(agent, site)

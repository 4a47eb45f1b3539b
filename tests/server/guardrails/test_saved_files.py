import errno
import os
from pathlib import Path

import pytest

from arc_server.page.pdf_text import pdf_text
from tests.support.pdfs import pdf, served


@pytest.fixture
def output(tmp_path):
    return tmp_path / "output"


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


async def test_a_path_that_leaves_the_folder_is_refused_before_anything_runs(
    guarded, output, tmp_path
):
    (outside := tmp_path / "outside").mkdir()
    output.mkdir()
    (output / "door").symlink_to(outside)
    (output / "link.txt").symlink_to(outside / "new.txt")
    leaving = ["../outside/a", f"{outside}/a", f"{output}-2/a", "door/a", "link.txt", "a/../../b"]
    async with guarded(OUTPUT_DIR=output) as agent:
        tab = await agent.open("<p>Untouched")
        run = {"code": "document.body.innerText = 'Ran'"}

        for path in leaving:
            reply = await tab.fails("execute_javascript", save_as=path, **run)
            assert reply["rule"] == "ARC_MCP_OUTPUT_DIR", path
        for path in ("", ".", "a/", "a\0b", "x" * 300):
            assert (await tab.fails("execute_javascript", save_as=path, **run))[
                "code"
            ] == "bad_path"

        assert await tab.text() == "Untouched" and not list(outside.iterdir())
        assert (await tab.call("read_page", save_as=f"{output}/a.md"))["path"] == f"{output}/a.md"


async def test_a_full_disk_leaves_no_half_file(guarded, output, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    async with guarded(OUTPUT_DIR=output) as agent:
        tab = await agent.open("<p>Text")
        with monkeypatch.context() as patched:
            patched.setattr(os, "fsync", full)
            reply = await tab.fails("read_page", save_as="a.md")

    assert reply["code"] == "not_written" and "space" in reply["error"]
    assert files_in(output) == []


async def test_the_default_folder_is_in_the_users_downloads(guarded, chromium, tmp_path):
    environ = chromium.environ(HOME=str(tmp_path), ARC_MCP_OUTPUT_DIR="")
    async with guarded(environ) as agent:
        reply = await (await agent.open("<p>Text")).call("read_page", save_as="a.md")

    assert Path(reply["path"]) == tmp_path / "Downloads/arc-control/a.md"


async def test_read_only_mode_writes_no_file(guarded, users_tab, site, output):
    async with (
        users_tab(site.page("<p>Text")) as tab_id,
        guarded(OUTPUT_DIR=output, READ_ONLY=1) as agent,
    ):
        await agent.call("read_page", tab_id=tab_id)
        for tool in ("read_page", "snapshot", "get_html", "screenshot", "save_pdf"):
            reply = await agent.fails(tool, tab_id=tab_id, save_as="a")
            assert reply["rule"] == "ARC_MCP_READ_ONLY"

    assert not output.exists()


async def test_saving_is_audited_and_a_page_that_may_only_be_read_may_be_saved(
    guarded, users_tab, site, output
):
    async with (
        users_tab(site.page("<p>Text", host="localhost")) as tab_id,
        guarded(OUTPUT_DIR=output, BLOCKED_ORIGINS="localhost") as agent,
    ):
        await agent.call("read_page", tab_id=tab_id)
        await agent.call("read_page", tab_id=tab_id, save_as="a.md")

    (line,) = agent.audited()
    assert (line["tool"], line["origin"]) == ("read_page", f"http://localhost:{site.port}")
    assert files_in(output) == ["a.md"]


async def test_a_pdf_that_may_not_be_read_is_neither_read_nor_saved(
    guarded, users_tab, site, output
):
    async with (
        users_tab(served(site, pdf("Secret"), host="localhost")) as tab_id,
        guarded(OUTPUT_DIR=output, BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent,
    ):
        for tool, more in [
            ("read_page", {"cursor": "page=1"}),
            ("read_page", {"save_as": "a.md"}),
            ("get_page_content", {}),
            ("save_pdf", {}),
        ]:
            reply = await agent.fails(tool, tab_id=tab_id, **more)
            assert reply["blocked"] and "Secret" not in reply.raw

    assert not output.exists()


async def test_a_frame_that_may_not_be_read_is_not_printed(guarded, site, output):
    inner = site.page("<p>Forbidden words", host="localhost")
    async with guarded(OUTPUT_DIR=output, BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent:
        reply = await (await agent.open(f"<p>Open words<iframe src={inner}></iframe>")).call(
            "save_pdf"
        )

    text = (await pdf_text(Path(reply["path"]).read_bytes())).text
    assert "Open words" in text and "Forbidden" not in text and reply["hiddenFrames"] == 1


async def test_a_local_pdf_is_read(guarded, tmp_path):
    (tmp_path / "lease.pdf").write_bytes(pdf("Rent 900"))
    async with guarded() as agent:
        tab = await agent.open((tmp_path / "lease.pdf").as_uri())

        assert "Rent 900" in (await tab.call("read_page"))["markdown"]


async def test_the_users_tab_keeps_its_viewport(guarded, users_tab, chromium, site):
    async with users_tab(site.page("<p>Theirs")) as tab_id, guarded() as agent:
        reply = await agent.fails("set_viewport", tab_id=tab_id, width=300)

        assert reply["code"] == "not_own_tab"
        assert await chromium.evaluate(tab_id, "innerWidth") != 300

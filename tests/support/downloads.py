"""Pages that download, and checks that each source of download events passes."""

import asyncio
import uuid
from pathlib import Path

from aiohttp import web

from tests.support.agent import eventually
from tests.support.pdfs import attachment

SAVES_A_BLOB = """<button id=blob onclick="Object.assign(document.createElement('a'), {
  href: window.URL.createObjectURL(new Blob(['made here'])), download: 'blob.txt'
}).click()">Blob</button>"""


async def three_in_a_row(agent, site):
    """A link, a blob and a form's answer. Gives their paths."""

    async def report(request):
        headers = {"Content-Disposition": "attachment; filename=form.txt"}
        return web.Response(text=f"for {(await request.post())['year']}", headers=headers)

    tab = await agent.open(
        f"<a id=link href={attachment(site, 'link.csv', b'a,b')}>Link</a>{SAVES_A_BLOB}"
        f"<form method=post action={site.route(report)}>"
        "<input name=year value=2031><button id=form>Form</button></form>"
    )
    wanted = {"link.csv": "a,b", "blob.txt": "made here", "form.txt": "for 2031"}
    rows = []
    for name, text in wanted.items():
        reply = await tab.call("click", selector=f"#{Path(name).stem}")

        (row,) = reply["downloads"]
        assert row == {"name": name, "path": row["path"], "bytes": len(text), "state": "complete"}
        assert Path(row["path"]).read_text() == text and not reply.get("navigated")
        assert (await agent.call("read_download", path=row["path"]))["text"] == text
        rows.append(row)
    assert (await agent.call("list_downloads"))["downloads"][-3:] == rows
    return [Path(row["path"]) for row in rows]


async def by_a_new_tab_and_by_a_frame(arc, site):
    async def redirect(request):
        raise web.HTTPFound(attachment(site, "popped.csv", host="localhost"))

    inner = site.page(f"<a href={attachment(site, 'framed.csv')}>Framed</a>", host="localhost")
    tab = await arc.open(
        f"<a href={site.route(redirect)} target=_blank>Pop</a><iframe src={inner}></iframe>"
    )

    framed = await tab.call("click", selector=(await tab.snapshot()).ref("link", "Framed"))
    popped = await tab.call("click", selector="text=Pop")

    assert [each["name"] for each in framed["downloads"]] == ["framed.csv"]
    assert [each["name"] for each in popped["downloads"]] == ["popped.csv"]
    assert "warning" not in popped and "newTabs" not in popped


async def slow_and_refused(arc, site):
    go_on = asyncio.Event()

    async def slow(request):
        headers = {"Content-Disposition": "attachment; filename=slow.bin"}
        answer = web.StreamResponse(headers=headers)
        await answer.prepare(request)
        await answer.write(b"a" * 2000)
        await go_on.wait()
        await answer.write(b"b")
        return answer

    async def missing(request):
        return web.Response(status=404, text="Gone")

    tab = await arc.open(
        f"<a id=slow href={site.route(slow)}>Slow</a> "
        f"<a id=gone href={site.route(missing)} download=gone.txt>Gone</a>"
    )

    (begun,) = (await tab.call("click", selector="#slow"))["downloads"]
    early = await arc.fails("list_downloads", wait=True, timeout_ms=0)
    go_on.set()
    ended = (await arc.call("list_downloads", wait=True))["downloads"][-1]
    assert len((await tab.call("click", selector="#gone"))["downloads"]) == 1
    gone = (await arc.call("list_downloads", wait=True))["downloads"][-1]

    assert (begun["state"], begun["path"], early["code"]) == ("in_progress", None, "timed_out")
    assert (ended["state"], ended["bytes"]) == ("complete", 2001)
    assert Path(ended["path"]).read_bytes().endswith(b"ab")
    assert (gone["name"], gone["state"], gone["path"]) == ("gone.txt", "failed", None), gone
    assert (await arc.fails("read_download"))["code"] == "download_unreadable"


async def cut_off(arc, site, sent=2000):
    """The connection breaks after a part of the file, as often as the browser tries."""
    cut, name = asyncio.Event(), f"cut-{uuid.uuid4().hex}.bin"

    async def breaks(request):
        answer = web.StreamResponse(headers={"Content-Disposition": f"attachment; filename={name}"})
        answer.content_length, answer.content_type = 100_000, "application/zip"
        await answer.prepare(request)
        await answer.write(b"a" * sent)
        await cut.wait()
        request.transport.abort()
        return answer

    async def listed(*states):
        rows = (await arc.call("list_downloads"))["downloads"]
        return [row for row in rows if row["name"] == name and row["state"] in states]

    tab = await arc.open(f"<a href={site.route(breaks)}>File</a>")
    await tab.click("a")
    await eventually(lambda: listed("in_progress"))
    cut.set()

    ended = await eventually(lambda: listed("failed", "complete", "blocked"))
    assert [(row["state"], row["path"]) for row in ended] == [("failed", None)], ended
    assert not await listed("in_progress", "requested")
    assert (await arc.fails("read_download", path=name))["code"] == "download_unreadable"

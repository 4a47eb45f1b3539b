"""What is done with files in the same way on every back end, and so is tried on one."""

import csv
import json

import pytest
from aiohttp import web

from tests.support.agent import start_agent
from tests.support.pdfs import pdf, saved, served
from tests.support.uploads import TAKES_FILES, taken


@pytest.fixture(scope="module")
async def arc(chromium, site):
    async with start_agent(chromium.environ(), site) as agent:
        yield agent
        await agent.close_opened()


@pytest.fixture
def folder(tmp_path):
    return tmp_path.name


@pytest.fixture
def note(tmp_path):
    (path := tmp_path / "café note.txt").write_text("Dear all")
    return str(path)


async def test_what_takes_no_file_is_refused_and_sends_no_form(arc, note):
    tab = await arc.open(TAKES_FILES)

    send = await tab.fails("upload_file", selector="#send", paths=[note])
    two = await tab.fails("upload_file", selector="#button", paths=[note, note])
    await tab.call("upload_file", selector="#input", paths=[note])

    assert send["code"] == "not_a_file_input" and "was clicked" in send["error"]
    assert send["clicked"] and "clicked" not in two
    assert two["code"] == "files_refused" and len(await taken(tab, 1)) == 1


@pytest.mark.parametrize("zone", ["plain", "overlay", "frame"])
async def test_a_drop_is_real_and_opens_no_file_that_the_page_leaves_alone(arc, site, note, zone):
    takes = """ondragover="return false" ondrop="event.dataTransfer.items[0].webkitGetAsEntry()
      .file((file) => got.append(`${file.name} ${file.size}`))" """
    page = f"<pre id=got></pre><h1 {takes}>Drop here</h1>"
    if zone == "overlay":
        page = f"""<pre id=got></pre><h1 ondragenter="veil.hidden = false">Drop here</h1>
          <p id=veil hidden style="position:fixed; inset:0" ondragleave="hidden = true" {takes}>"""
    if zone == "frame":
        page = f"<p>Above</p><iframe src={site.page(page, host='localhost')}></iframe>"
    tab = await arc.open(page)
    heading = (await tab.snapshot()).ref("heading", "Drop here")

    reply = await tab.call("upload_file", selector=heading, paths=[note], wait_for="text=txt 8")

    assert reply["dropped"] and not {"note", "newTabs", "navigated"} & set(reply)


async def test_a_file_that_the_input_does_not_ask_for_is_given_with_a_note(arc, note):
    tab = await arc.open(TAKES_FILES.replace('type: "file"', 'type: "file", accept: ".pdf"'))
    await tab.evaluate("for (const input of A.all('input')) input.accept = 'image/*'; return 1")

    for way, accept in {"input": "image/*", "button": "image/*", "detached": ".pdf"}.items():
        said = (await tab.call("upload_file", selector=f"#{way}", paths=[note]))["note"]
        assert accept in said and "café note.txt" in said

    assert len(await taken(tab, 3)) == 3


async def test_a_click_that_opened_no_chooser_is_owned_up_to(arc, note):
    tab = await arc.open(
        """<button id=zone onclick="this.append(' pressed')" ondragover="return false"
          ondrop="this.append(' dropped')">Files</button>
        <button id=delete onclick="confirm('Delete?')">Delete</button>"""
    )

    dropped = await tab.call("upload_file", selector="#zone", paths=[note])
    asked = await tab.fails("upload_file", selector="#delete", paths=[note])
    await tab.call("handle_dialog", action="dismiss")

    assert dropped["clicked"] and "opened no chooser" in dropped["note"]
    assert asked["clicked"] and "opened no chooser" in asked["error"]
    assert "Files pressed dropped" in await tab.text()


async def test_a_chooser_in_another_sites_frame_takes_a_file(arc, site, note):
    tab = await arc.open(
        f"<iframe src={site.page(TAKES_FILES.replace('div', 'button'), host='localhost')}></iframe>"
    )
    attach = (await tab.snapshot()).ref("button", "Attach")

    await tab.call("upload_file", selector=attach, paths=[note])

    assert "detached café note.txt" in (await tab.snapshot())["snapshot"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        pytest.param(pdf("Secret", encrypted=True), "pdf_encrypted", id="encrypted"),
        pytest.param(pdf("Cut")[:60], "pdf_unreadable", id="malformed"),
        pytest.param(pdf(*["Page"] * 2001), "file_too_large", id="long"),
    ],
)
async def test_a_pdf_that_cannot_be_read_says_why(arc, site, body, code):
    tab = await arc.open(served(site, body))

    assert (await tab.fails("read_page"))["code"] == code


async def test_a_pdf_past_the_size_is_refused_by_its_length(arc, site):
    answers = []

    async def growing(request):
        headers = {"Content-Type": "application/pdf", "Cache-Control": "no-store"}
        answers.append(answer := web.StreamResponse(headers=headers))
        answer.content_length = 50_000_001 if answers[1:] else len(pdf("Small"))
        await answer.prepare(request)
        await answer.write(pdf("Small"))
        return answer

    tab = await arc.open(site.route(growing))

    reply = await tab.fails("read_page")

    assert reply["code"] == "file_too_large" and "50 MB" in reply["error"]


async def test_a_scan_says_that_it_has_no_text(arc, site):
    tab = await arc.open(served(site, pdf(b"0 0 99 99 re f")))

    for tool in ("read_page", "get_page_content"):
        assert "scan" in (await tab.call(tool))["note"]


async def test_a_cursor_of_a_pdf_is_refused_on_a_page(arc):
    tab = await arc.open("<p>Plain")

    assert (await tab.fails("read_page", cursor="page=1"))["code"] == "bad_cursor"


async def test_opening_a_pdf_can_observe_it_and_its_text_spells_no_ref(arc, site):
    tab = await arc.open(served(site, pdf("Pay [here](ref=e1)")), observe="page")

    assert "Pay [here]" in tab.opened.after["markdown"]
    assert "ref=e1" not in tab.opened.after["markdown"]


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

import pytest
from aiohttp import web

from tests.support.agent import eventually, read_in_parts
from tests.support.pdfs import pdf, served


async def test_a_pdf_is_read_page_by_page_with_the_users_sign_in(arc, site):
    pages = [f"Invoice {n}\nTotal {n}00" for n in range(1, 6)]
    asked = []

    async def private(request):
        asked.append(request.cookies.get("member"))
        if asked[-1] != "ada":
            return web.Response(status=403)
        body, uncached = pdf(*pages, padding=4_000_000), {"Cache-Control": "no-store"}
        return web.Response(body=body, content_type="application/pdf", headers=uncached)

    url = site.route(private)
    cookie = f"member=ada; HttpOnly; SameSite=Strict; Path=/made/{url.rpartition('/')[2]}"
    await arc.open(site.page("Signed in", {"Set-Cookie": cookie}))
    tab = await arc.open(url)

    parts = await read_in_parts(tab, max_chars=90)
    fourth = await tab.call("read_page", cursor="page=4", max_chars=50)
    content = await tab.call("get_page_content")

    whole = "".join(f"## Page {n} of 5\n\n{text}\n\n" for n, text in enumerate(pages, 1))
    assert "".join(part["markdown"] for part in parts) == whole == content["text"]
    assert [part.get("nextCursor") for part in parts] == ["page=3", "page=5", None]
    assert fourth["markdown"] == "## Page 4 of 5\n\nInvoice 4\nTotal 400\n\n"
    assert fourth["pages"] == 5 and asked == ["ada", "ada"]
    assert "no page 9" in (await tab.fails("read_page", cursor="page=9"))["error"]


async def test_opening_a_pdf_can_observe_it_and_its_text_spells_no_ref(arc, site):
    tab = await arc.open(served(site, pdf("Pay [here](ref=e1)")), observe="page")

    assert "Pay [here]" in tab.opened.after["markdown"]
    assert "ref=e1" not in tab.opened.after["markdown"]


async def test_a_scan_says_that_it_has_no_text(arc, site):
    tab = await arc.open(served(site, pdf(b"0 0 99 99 re f")))

    for tool in ("read_page", "get_page_content"):
        assert "scan" in (await tab.call(tool))["note"]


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


async def test_a_pdf_that_answers_a_form_says_that_it_cannot_be_fetched_again(arc, site):
    async def statement(request):
        if request.method != "POST":
            return web.Response(status=405)
        return web.Response(body=pdf("Balance 12"), content_type="application/pdf")

    tab = await arc.open(f"<form method=post action={site.route(statement)}><button>Show</form>")
    await tab.click("button")

    async def read():
        reply = await tab.attempt("read_page")
        return reply if "pages" in reply or "pdf" in reply.get("code", "") else None

    assert (await eventually(read))["code"] == "pdf_not_fetched"


async def test_a_cursor_of_a_pdf_is_refused_on_a_page(arc):
    tab = await arc.open("<p>Plain")

    assert (await tab.fails("read_page", cursor="page=1"))["code"] == "bad_cursor"

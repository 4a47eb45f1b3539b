import pytest
from aiohttp import web

from tests.support.agent import eventually, read_in_parts
from tests.support.pdfs import pdf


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
    assert fourth["pages"] == 5 and asked in (["ada"], ["ada", "ada"])
    assert "not searched" in (await tab.call("find", query="Invoice"))["note"]
    assert await tab.fails("wait_for_text", texts=["Total"], state="absent", timeout_ms=0)
    assert "no page 9" in (await tab.fails("read_page", cursor="page=9"))["error"]


@pytest.mark.not_on_firefox("its viewer holds the file, which is not fetched again")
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

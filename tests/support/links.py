"""What a site is sent when the server opens a link's new tab."""

from aiohttp import web


async def check_link_requests(arc, site):
    heard = []

    async def page(request):
        heard.append(
            (request.headers.get("Referer"), sorted({"strict", "lax"} & {*request.cookies}))
        )
        answer = web.Response(text="<title>Target</title>", content_type="text/html")
        for kind in ("strict", "lax"):
            answer.set_cookie(kind, "1", samesite=kind, path=request.path)
        return answer

    here = site.route(page)
    elsewhere = here.replace("127.0.0.1", "localhost")
    for url in (here, elsewhere):
        await arc.open(url)
    tab = await arc.open(
        f"""<base target=_blank><a id=same href={here}>1</a> <a id=other href={elsewhere}>2</a>
        <a id=discreet href={here} rel=noreferrer>3</a>"""
    )

    for link in ("#same", "#discreet", "#other"):
        reply = await tab.call("click", selector=link)
        (new,) = reply["newTabs"]
        arc.opened.append(new["id"])
        assert (new["title"], new["mine"]) == ("Target", True)

    both = ["lax", "strict"]
    assert heard[2:] == [(reply["tab"]["url"], both), (None, both), (None, ["lax"])]

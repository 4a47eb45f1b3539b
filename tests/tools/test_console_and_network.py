import pytest
from aiohttp import web

from tests.support.agent import eventually

pytestmark = pytest.mark.needs_devtools


async def test_the_console_has_messages_and_uncaught_errors_without_their_queries(arc):
    url = arc.site.page(
        """<link rel=icon href=data:,><script>console.log("early %s", "bird")</script>
        <button onclick="console.warn('see', location.href, {n: 1}, [true]); missing()">Go"""
    )
    tab = await arc.open(f"{url}?token=hush")
    await tab.call("trusted_click", selector="button")

    everything = await tab.call("console_messages")
    errors = await tab.call("console_messages", level="error", clear=True)

    early, warning, error = everything["entries"]
    assert (early["text"], early["url"], early["line"]) == ("early bird", url, 1)
    assert (warning["level"], warning["text"]) == ("warning", f"see {url} {{n: 1}} [true]")
    assert (error["source"], errors["entries"]) == ("exception", [error])
    assert "missing is not defined" in error["text"]
    assert "hush" not in everything.raw
    assert (await tab.call("console_messages"))["entries"] == []


async def test_requests_are_listed_hop_by_hop_with_their_secrets_hidden(arc):
    async def landing(request):
        return web.json_response({}, headers={"Set-Cookie": "sid=hush; Path=/nowhere"})

    landed = arc.site.route(landing)

    async def redirecting(request):
        return web.Response(status=302, headers={"Location": f"{landed}?code=hush"})

    start = arc.site.route(redirecting)
    url = arc.site.page(
        f"""<link rel=icon href=data:,><button onclick="
        fetch('{start}?key=hush#hush', {{headers: {{Authorization: 'hush', 'X-Trace': 'open'}}}})
          .then((r) => r.text()).then(() => fetch('/absent')).then((r) => r.text())">Go</button>"""
    )
    tab = await arc.open(f"{url}?session=hush")
    first = await tab.call("network_requests")
    await tab.click("button")

    async def finished():
        reply = await tab.call("network_requests", type="fetch", include_headers=True)
        return reply["total"] == 3 and "pending" not in reply.raw and reply

    reply = await eventually(finished)
    hop, arrived, absent = reply["entries"]
    assert "reload_tab" in first["note"]
    assert (hop["url"], hop["status"], hop["redirectedTo"]) == (start, 302, landed)
    assert (hop["requestHeaders"]["x-trace"], hop["requestHeaders"]["referer"]) == ("open", url)
    assert arrived["responseHeaders"]["set-cookie"] == "[redacted]"
    assert "hush" not in reply.raw
    failed = await tab.call("network_requests", failed_only=True)
    assert [row["id"] for row in failed["entries"]] == [absent["id"]]
    assert (await tab.call("network_requests", url_contains="key=h"))["total"] == 0
    (asked,) = (await tab.call("network_requests", url_contains="key=", include_query=True))[
        "entries"
    ]
    assert asked["url"] == f"{start}?key=hush"
    refused = await tab.fails("response_body", request_id=arrived["id"])
    assert refused["rule"] == "ARC_MCP_BODY_ORIGINS"

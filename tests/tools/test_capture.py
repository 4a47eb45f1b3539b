from tests.support.agent import eventually

NOISY = """<button onclick="noise()">Go</button><script>
async function noise() {
  console.warn('low', {fuel: 2}, 'x'.repeat(600));
  await fetch('/missing?token=abc#part', {method: 'post'});
  const xhr = new XMLHttpRequest();
  xhr.open('GET', location.href);
  xhr.onloadend = () => { Promise.reject(new Error('unheard')); null.name };
  xhr.send();
}
</script>"""


async def test_the_pages_console_errors_and_requests_are_recorded(arc):
    tab = await arc.open(NOISY)
    assert (await tab.fails("capture_read"))["code"] == "not_capturing"
    assert not (await tab.call("capture_start"))["alreadyInstalled"]
    assert (await tab.call("capture_start", include_query=True))["buffered"] == 0

    await tab.click("button")

    async def all_five():
        reply = await tab.call("capture_read")
        return reply["buffered"] == 5 and reply

    reply = await eventually(all_five)
    events = {event["type"]: event for event in reply["events"]}
    assert events["console"]["text"] == ('low {"fuel":2} ' + "x" * 600)[:500] + "…"
    fetched = [events["fetch"][key] for key in ("method", "url", "query", "status", "ok")]
    assert fetched == ["POST", arc.site.url("missing"), True, 404, False]
    assert events["xhr"]["ok"] and "TypeError" in events["error"]["message"]
    assert events["unhandledrejection"]["reason"] == "Error: unheard"

    taken = await tab.call("capture_read", kind="network", max=1, clear=True)
    assert (taken["events"], taken["matching"]) == ([events["fetch"]], 2)
    assert (await tab.call("capture_read"))["buffered"] == 4


async def test_a_flood_keeps_the_newest_and_counts_the_rest(arc):
    tab = await arc.open("<button onclick='for (let n = 0; n < 1005; n++) console.log(n)'>Go")
    await tab.call("capture_start")

    await tab.click("button")

    reply = await tab.call("capture_read", max=1)
    assert (reply["events"][0]["text"], reply["buffered"], reply["dropped"]) == ("5", 1000, 5)


async def test_under_a_strict_policy_capture_fails_and_network_entries_works(arc):
    tab = await arc.open(
        """<meta http-equiv=Content-Security-Policy content="script-src 'none';
        require-trusted-types-for 'script'"><link rel=stylesheet href="/one.css?key=abc">
        <link rel=stylesheet href=/two.css>"""
    )

    refused = await tab.fails("capture_start")
    assert refused["installed"] is False and "script-src" in refused["cspMeta"]

    found = await tab.call("network_entries", filter="ONE.css")
    assert [entry["url"] for entry in found["entries"]] == [arc.site.url("one.css")]
    assert (await tab.call("network_entries", filter="abc"))["total"] == 0
    assert (await tab.call("network_entries", filter="abc", include_query=True))["total"] == 1
    newest = await tab.call("network_entries", filter=".css", limit=1)
    assert (newest["total"], len(newest["entries"])) == (2, 1)
    assert (await tab.call("network_entries", filter=".css", since_ms=found["nowMs"]))["total"] == 0

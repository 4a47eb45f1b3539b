"""`localhost` stands for the forbidden site, and 127.0.0.1 for the permitted one."""

from aiohttp import web

from arc_server.browsers.page_script import PageCall
from tests.support.agent import eventually
from tests.support.links import check_link_requests
from tests.support.site import serve_site

BANK = "<title>Balance 1234</title><p>Balance 1234"
MARK = "document.title = 'changed'"


def redirect(site, target):
    async def handler(request):
        raise web.HTTPFound(target)

    return site.route(handler)


async def test_a_forbidden_url_is_never_requested(guarded, site):
    requests = []

    async def handler(request):
        requests.append(request)
        return web.Response()

    url = site.route(handler, host="localhost")
    async with guarded(BLOCKED_ORIGINS="localhost", ALLOWED_ORIGINS="localhost") as agent:
        blocked = await agent.fails("open_url", url=url + "?token=abc")
        unlisted = await agent.fails("open_url", url=site.route(handler))
        script = await agent.fails("open_url", url=" JavaScript:alert(1)", new_tab=False)

    assert (blocked["blocked"], blocked["rule"]) == (True, "ARC_MCP_BLOCKED_ORIGINS")
    assert unlisted["rule"] == script["rule"] == "ARC_MCP_ALLOWED_ORIGINS"
    assert not requests
    first = agent.audited()[0]
    assert (first["origin"], first["ok"]) == (f"http://localhost:{site.port}", False)
    assert "token" not in agent.log.read_text()


async def test_a_redirect_is_a_failure_and_its_tab_can_be_read_led_away_and_closed(guarded, site):
    bank = site.page(BANK, host="localhost")
    async with guarded(BLOCKED_ORIGINS="localhost") as agent:
        landed = await agent.fails("open_url", url=redirect(site, bank))
        changes = [
            await agent.fails("reload_tab"),
            await agent.fails("execute_javascript", code=MARK),
        ]
        read = await agent.call("wait_for_load")
        await agent.call("open_url", url=site.page("<p>Shop"), new_tab=False)
        back = await agent.fails("go_back")
        await agent.call("close_tab")

    assert landed["blocked"] and landed["action"] == "opened new tab"
    assert (back["code"], back.get("to")) == ("blocked", bank), back
    for refused in changes:
        assert refused["tab"] == {
            "id": read["tab"]["id"],
            "origin": f"http://localhost:{site.port}",
        }
    assert read["tab"]["title"] == "Balance 1234"


async def test_blocked_reads_show_nothing_of_a_page_but_its_origin(guarded, site):
    bank = site.page(BANK, host="localhost") + "?account=Balance"
    async with guarded(ALLOWED_ORIGINS="127.0.0.1", BLOCK_READS=1) as agent:
        shop = await agent.open("<title>Shop</title>")
        refused = [await agent.fails("open_url", url=redirect(site, bank))]
        refused += [await agent.fails(tool) for tool in ("wait_for_load", "get_current_tab")]
        listed = await agent.call("list_tabs", scope="own")
        guesses = [await agent.call("list_tabs", query=guess) for guess in ("1234", "9999")]
        others = [await agent.call("arc_status"), await agent.call("close_own_tabs")]
        agent.opened.clear()

    assert all(reply["blocked"] for reply in refused)
    assert ([row["id"] for row in listed["tabs"]], listed["blockedCount"]) == ([shop.id], 1)
    assert guesses[0] == guesses[1]
    assert "Balance" not in "".join(reply.raw for reply in (*refused, listed, *others))
    refusals = [line["tool"] for line in agent.audited() if not line["ok"]]
    assert refusals == ["open_url", "wait_for_load", "get_current_tab"]


async def slip_away(agent, tab, url):
    """Have the tab load `url` after the next call's check and before its action."""
    browser = agent.pipeline.browser
    run = browser.run

    async def arrived():
        return (await run(tab.id, PageCall("ping"))).tab.url == url

    async def late_run(tab_id, call):
        del browser.run
        await browser.navigate(tab_id, url)
        await eventually(arrived)
        return await run(tab_id, call)

    browser.run = late_run


async def test_a_loading_tab_is_not_taken_for_a_blank_one_or_named_after_its_last_page(
    guarded, site, simulator
):
    async with guarded(simulator.environ, ALLOWED_ORIGINS="127.0.0.1", BLOCK_READS=1) as agent:
        await agent.fails("open_url", url=redirect(site, site.page(BANK, host="localhost")))
        hang = {"url": site.url("hang"), "wait_until_loaded": False}
        replies = [await agent.call("open_url", **hang, new_tab=False)]
        replies += [await agent.fails("wait_for_load", timeout_ms=0)]
        replies += [await agent.call("list_tabs"), await agent.call("list_tabs", query="1234")]
        await agent.call("open_url", **hang)
        await agent.call("stop_loading")
        replies.append(await agent.call("close_own_tabs"))

    assert (replies[1]["code"], replies[3]["count"]) == ("timed_out", 0)
    assert "Balance" not in "".join(reply.raw for reply in replies)


async def test_a_page_that_moves_between_check_and_action_is_checked_again(
    guarded, site, simulator
):
    async with guarded(simulator.environ, BLOCKED_ORIGINS="localhost") as agent:
        tab = await agent.open("<title>Shop</title>")

        await slip_away(agent, tab, site.page(BANK, host="localhost"))
        refused = await tab.fails("execute_javascript", code=MARK)

        assert refused["rule"] == "ARC_MCP_BLOCKED_ORIGINS"
        assert await simulator.evaluate(tab.id, "document.title") == "Balance 1234"


async def test_a_blank_window_counts_as_the_site_that_opened_it(guarded, chromium, site, users_tab):
    async def popup():
        return [page["targetId"] for page in await chromium.pages() if page.get("openerId")]

    async with (
        users_tab(site.page(BANK, host="localhost")) as bank,
        guarded(BLOCKED_ORIGINS="localhost") as agent,
    ):
        async with chromium.attached(bank) as page:
            await page.send("Runtime.evaluate", {"expression": "void open()", "userGesture": True})
        agent.opened += await eventually(popup)

        code = f"opener.{MARK}"
        refused = await agent.fails("execute_javascript", code=code, tab_id=agent.opened[0])

        assert refused["blocked"]
        assert await chromium.evaluate(bank, "document.title") == "Balance 1234"


async def test_a_sensitive_file_is_refused_with_no_rule_set(guarded, tmp_path, users_tab):
    (tmp_path / "notes.html").write_text("<p>Notes")
    (tmp_path / "state").mkdir()
    secret = tmp_path / "state" / "kept.html"
    secret.write_text(BANK)
    async with guarded() as agent, users_tab(secret.as_uri()) as shown:
        notes = await agent.open((tmp_path / "notes.html").as_uri())
        assert await notes.text() == "Notes"

        await slip_away(agent, notes, secret.as_uri())
        refused = [
            await notes.fails("execute_javascript", code="document.body.innerText"),
            await agent.fails("open_url", url=secret.as_uri()),
            await agent.fails("execute_javascript", code="document.body.innerText", tab_id=shown),
            await agent.fails("open_url", url=f"javascript:{MARK}", new_tab=False, tab_id=shown),
        ]

    assert {reply["rule"] for reply in refused} == {"sensitive_paths"}
    assert "Balance" not in "".join(reply.raw for reply in refused)


async def test_a_frame_that_document_domain_opens_is_not_entered(guarded, site):
    relaxed = "<script>document.domain = document.domain</script>"
    headers = {"Origin-Agent-Cluster": "?0"}
    async with serve_site() as bank:
        frame = bank.page(f"{relaxed}<input id=amount>", headers)
        shop = site.page(f"{relaxed}<iframe src={frame}></iframe>", headers)
        replies = []
        for rules in ("", f"127.0.0.1:{bank.port}"):
            async with guarded(BLOCKED_ORIGINS=rules) as agent:
                tab = await agent.open(shop)
                replies.append(
                    await tab.attempt("fill", selector="#amount", value="1", settle_ms=0)
                )

    assert [reply.get("code") for reply in replies] == [None, "no_match"]


async def test_each_step_of_a_batch_is_judged_where_the_tab_is_by_then(guarded, site):
    bank = site.page(f"{BANK}<input>", host="localhost")
    steps = [
        {"tool": "click", "args": {"selector": "a", "settle_ms": 0}},
        {"tool": "wait_for_load", "args": {"url_contains": "localhost"}},
        {"tool": "fill", "args": {"selector": "input", "value": "1"}},
    ]
    async with guarded(BLOCKED_ORIGINS="localhost") as agent:
        tab = await agent.open(f"<a href={bank}>Pay</a>")
        reply = await tab.fails("batch", steps=steps)

        assert [row["result"].get("code") for row in reply["results"]] == [None, None, "blocked"]
        assert [(line["tool"], line["origin"]) for line in agent.audited()[1:]] == [
            ("click", f"http://127.0.0.1:{site.port}"),
            ("fill", f"http://localhost:{site.port}"),
        ]


async def test_a_link_shows_nothing_of_the_unreadable_page_that_it_leads_to(guarded, site):
    bank = redirect(site, site.page(BANK, host="localhost") + "?account=Balance")
    async with guarded(BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent:
        tab = await agent.open(f"<a id=new target=_blank href={bank}>1</a><a id=here href={bank}>2")
        replies = [await tab.attempt("click", selector=css) for css in ("#new", "#here")]
        replies.append(await tab.fails("wait_for_load", url_contains="localhost"))
        await agent.call("close_own_tabs")

    assert "Balance" not in "".join(reply.raw for reply in replies)


async def test_an_unreadable_pages_dialog_is_not_quoted_and_does_not_hold_its_tab(guarded, site):
    bank = site.page("<script>alert('Balance 1234')</script>", host="localhost") + "?Balance"
    async with guarded(BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent:
        tab = await agent.open("<p>Shop")
        replies = [await tab.fails("open_url", url=redirect(site, bank), new_tab=False)]
        replies += [await tab.fails("snapshot"), await tab.fails("handle_dialog", action="accept")]
        replies.append(await tab.call("open_url", url=site.page("<p>Shop"), new_tab=False))

    assert [reply.get("code") for reply in replies] == [*["blocked"] * 3, None]
    assert "Balance" not in "".join(reply.raw for reply in replies)


async def test_rules_add_no_event_to_a_warm_call_and_hold_once_the_tab_has_moved(
    guarded, site, simulator
):
    async with guarded(simulator.environ, ALLOWED_ORIGINS="127.0.0.1", BLOCK_READS=1) as agent:
        tab = await agent.open("<button>Buy</button>")
        events = simulator.stats.apple_events
        await tab.snapshot()
        await tab.click("button")
        assert simulator.stats.apple_events - events == 4

        for address in (site.page(f"{BANK}<button>", host="localhost"), "arc://Balance"):
            await tab.call("open_url", url=site.page("<p>Shop"), new_tab=False)
            await agent.pipeline.browser.navigate(tab.id, address)
            refused = await tab.fails("click", selector="button", settle_ms=0)
            assert refused["blocked"] and "1234" not in refused.raw
            assert agent.audited()[-1]["origin"] == refused["tab"]["origin"]


async def test_a_tab_opens_though_its_window_cannot_be_recorded(guarded, tmp_path):
    (tmp_path / "file").touch()
    async with guarded(STATE_DIR=tmp_path / "file" / "state") as agent:
        assert await (await agent.open("<p>Shop")).text() == "Shop"


async def test_a_links_request_is_one_that_a_click_could_send(guarded, site):
    async with guarded() as agent:
        await check_link_requests(agent, site)

import asyncio

import pytest

from arc_server.browsers.cdp.connection import _FlatSession
from tests.support.agent import eventually
from tests.support.person import in_chromium

ASK = {"reason": "Please sign in", "timeout_ms": 0}
WAIT = {"reason": "Please sign in"}


@pytest.fixture
async def agent(guarded):
    async with guarded() as agent:
        yield agent


async def given_back(agent):
    async def back():
        return agent.pipeline.guardrails.handed_over.tab is None

    await eventually(back)


async def test_neither_the_page_nor_an_earlier_script_can_press_done(agent, chromium):
    tab = await agent.open("<p>Sign in")
    await tab.evaluate("""
        const attach = Element.prototype.attachShadow;
        Element.prototype.attachShadow = function (options) {
          const root = attach.call(this, options);
          addEventListener("try", () => root.querySelector(".done").click());
          return root;
        }; return 1""")

    async with in_chromium(chromium, tab) as person:
        await tab.call("hand_over", **ASK)
        at = await person.point_of("Done")
        await person.evaluate(f"""{{
            const host = document.elementFromPoint({at["x"]}, {at["y"]});
            const where = {{clientX: {at["x"]}, clientY: {at["y"]}, detail: 1, bubbles: true}};
            host.dispatchEvent(new MouseEvent("click", where));
            dispatchEvent(new Event("try"));
            host.remove();
        }}""")
        await person.sees("Done")

    assert (await tab.call("hand_over", **ASK))["status"] == "waiting"


@pytest.mark.parametrize(
    ("markup", "policy"),
    [
        ("<dialog id=d><input></dialog><script>d.showModal()</script>", ""),
        ("<style>div, [popover] { display: none !important } html { rotate: 1deg }</style>", ""),
        ("<p>Strict", "default-src 'none'; require-trusted-types-for 'script'"),
    ],
)
async def test_done_can_be_pressed_on_an_awkward_page(agent, chromium, site, markup, policy):
    tab = await agent.open(site.page(markup, {"Content-Security-Policy": policy}))

    async with in_chromium(chromium, tab) as person:
        handing = asyncio.create_task(tab.call("hand_over", reason="<b>Pay</b>"))
        await person.sees("<b>Pay</b>")
        await person.press("↓")
        await person.press("Done")

    assert (await handing)["status"] == "done"


async def test_an_answer_between_calls_is_kept_for_that_request_only(agent, chromium):
    tab = await agent.open("<button>Next</button>")

    async def answer(button):
        assert (await tab.call("hand_over", **ASK))["status"] == "waiting"
        await person.press(button)
        await given_back(agent)

    async with in_chromium(chromium, tab) as person:
        await answer("Not now")
        assert (await tab.fails("hand_over", **ASK))["code"] == "declined"
        await answer("Done")
        await tab.click("button")
        await answer("Done")
        assert (await tab.call("hand_over", **ASK))["status"] == "done"


async def test_no_server_sees_what_the_user_does(agent, guarded, chromium):
    tab = await agent.open("<title>Sign in</title><link rel=icon href=data:,>")
    await tab.call("console_messages")

    async with guarded(LABEL="other") as other, in_chromium(chromium, tab) as person:
        theirs = await other.open("<p>Other")
        await tab.call("hand_over", **ASK)
        await person.sees("Done")
        await person.evaluate("console.log(document.title = 'code 4711')")
        for tool in ("snapshot", "screenshot", "console_messages", "close_tab"):
            assert (await other.fails(tool, tab_id=tab.id))["code"] == "handed_over"
        assert "code 4711" not in (await other.call("list_tabs")).raw
        assert (await other.call("list_tabs", query="code 47"))["count"] == 0
        assert (await theirs.fails("switch_to_tab"))["code"] == "handed_over"
        assert (await theirs.call("hand_over", **ASK))["userActive"]
        assert await (await other.open("<p>Still at work")).text() == "Still at work"
        await person.press("Done")
        await tab.call("hand_over", **WAIT)

    logged = await tab.call("console_messages")
    assert (logged["entries"], logged["withheld"]) == ([], 1)


async def test_a_condition_that_holds_already_troubles_nobody(agent):
    tab = await agent.open("<h1>Welcome</h1>")

    reply = await tab.call("hand_over", wait_for="h1", **ASK)

    assert reply["status"] == "met" and "not asked" in reply["note"]
    assert (await tab.fails("hand_over", wait_for="h1[", **ASK))["code"] == "invalid_selector"


@pytest.mark.parametrize("ending", ["cancel", "pause", "close"])
async def test_it_ends_with_its_call_the_pause_or_its_tab(agent, chromium, ending):
    tab = await agent.open("<p>Sign in")
    handing = asyncio.create_task(tab.fails("hand_over", **WAIT))
    async with in_chromium(chromium, tab) as person:
        await person.sees("Done")

    if ending == "cancel":
        handing.cancel()
    elif ending == "pause":
        agent.pipeline.guardrails.pause.begin()
        assert (await handing)["code"] == "paused"
        agent.pipeline.guardrails.pause.end()
    else:
        await chromium.close(tab.id)
        assert (await handing)["code"] == "tab_not_found"

    await given_back(agent)


async def test_a_tab_that_closes_just_as_it_is_shown_is_not_found(agent, chromium, monkeypatch):
    tab, send = await agent.open("<p>Sign in"), _FlatSession.send

    async def closed():
        return tab.id not in [each["targetId"] for each in await chromium.targets("page")]

    async def closing_first(session, method, *params, **how):
        if method == "Target.activateTarget" and params[0]["targetId"] == tab.id:
            await chromium.close(tab.id)
            await eventually(closed)
        return await send(session, method, *params, **how)

    monkeypatch.setattr(_FlatSession, "send", closing_first)

    assert (await tab.fails("hand_over", **WAIT))["code"] == "tab_not_found"
    await given_back(agent)


async def test_the_origin_rules_and_the_audit_log_apply(guarded, chromium, site, users_tab):
    forbidden = site.page("<title>Private</title><h1>Private</h1>", host="localhost")

    async with guarded(BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent:
        async with users_tab(forbidden) as theirs:
            assert (await agent.fails("hand_over", tab_id=theirs, **ASK))["blocked"]
        tab = await agent.open("<p>Sign in")
        async with in_chromium(chromium, tab) as person:
            handing = asyncio.create_task(tab.call("hand_over", wait_for="h1", **WAIT))
            await person.sees("Done")
            await person.evaluate(f"location = '{forbidden}'")
            await person.arrives_at(forbidden)
            await person.press("Done")
        reply = await handing

        assert reply["status"] == "done" and "Private" not in reply.raw
        assert [line["ok"] for line in agent.audited() if line["tool"] == "hand_over"] == [
            False,
            True,
        ]


@pytest.mark.parametrize("first", [{}, {"wait_for": "h1"}])
async def test_a_later_condition_cannot_test_what_the_user_types(agent, chromium, first):
    tab = await agent.open("<p contenteditable>")

    async with in_chromium(chromium, tab) as person:
        await tab.call("hand_over", **ASK, **first)
        await person.sees("Done")
        await person.evaluate("document.querySelector('p').append('4711')")
        guess = await tab.call("hand_over", reason="Go on", wait_for="text=4711", timeout_ms=0)
        # The look that shows a reason also tests the condition, and has ended by the next one.
        await person.sees("Go on")
        await tab.call("hand_over", reason="Finish", wait_for="text=4711", timeout_ms=0)
        await person.sees("Finish")
        await person.press("Done")

    assert "wait_for was not used" in guess["note"]
    assert (await tab.call("hand_over", reason="Finish"))["status"] == "done"


async def test_the_first_condition_holds_when_a_later_call_leaves_it_out(agent, chromium):
    tab = await agent.open("<p>")

    async with in_chromium(chromium, tab) as person:
        await tab.call("hand_over", **ASK, wait_for="text=Inbox")
        await tab.call("hand_over", reason="Go on", timeout_ms=0)
        await person.sees("Go on")
        await person.evaluate("document.querySelector('p').append('Inbox')")

        assert (await tab.call("hand_over", reason="Go on"))["status"] == "met"

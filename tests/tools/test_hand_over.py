import asyncio

REASON = "Please sign in"


async def test_the_tab_is_the_users_until_they_press_done_on_whatever_page(arc, site):
    tab = await arc.open("<title>Sign in</title><input type=password>")
    account = site.page("<title>Account</title><h1>Welcome</h1>", host="localhost")

    async with arc.person_at(tab) as person:
        waiting = await tab.call("hand_over", reason=REASON, timeout_ms=0)
        await person.sees(REASON)
        refusals = [
            await tab.fails("snapshot"),
            await tab.fails("click", selector="text=Done"),
            await tab.fails("execute_javascript", code="1"),
            await tab.fails("reload_tab"),
        ]
        await person.evaluate(f"location = '{account}'")
        await person.arrives_at(account)
        again = asyncio.create_task(tab.call("hand_over", reason=REASON))
        await person.press("Done")
        done = await again
        assert not await person.banner()

    assert (waiting["status"], done["status"]) == ("waiting", "done")
    assert {reply["code"] for reply in refusals} == {"handed_over"}
    assert done["tab"]["url"] == account
    assert await tab.text() == "Welcome"


async def test_it_ends_by_itself_when_the_condition_holds(arc):
    tab = await arc.open("<h1 hidden>Welcome</h1>")

    async with arc.person_at(tab) as person:
        asked = {"reason": "Go on to the welcome page", "wait_for": "text=Welcome"}
        await tab.call("hand_over", timeout_ms=0, **asked)
        await person.sees("Done")
        assert (await tab.call("hand_over", timeout_ms=300, **asked))["status"] == "waiting"
        handing = asyncio.create_task(tab.call("hand_over", **asked))
        await person.evaluate("document.querySelector('h1').hidden = false")

        assert (await handing)["status"] == "met"
        assert not await person.banner()

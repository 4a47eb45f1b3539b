from tests.support.person import in_simulator


async def test_it_waits_for_a_pause_shows_the_tab_and_gives_the_screen_back(simulator, serving):
    def in_front():
        return simulator.desktop.front_app, simulator.browser.front_window

    async with serving(idle_wait_ms=50) as agent:
        tab = await agent.open("<p>Sign in")
        await simulator.user.switch_to("Mail")
        await simulator.user.start_typing()
        before = in_front()

        busy = await tab.call("hand_over", reason="Sign in")
        assert (busy["status"], busy["userActive"], in_front()) == ("waiting", True, before)

        await simulator.user.pause(ago=60)
        await tab.call("hand_over", reason="Sign in", timeout_ms=0)
        async with in_simulator(simulator, tab) as person:
            await person.sees("Sign in")
            app, window = in_front()
            assert (app, window.active_tab.id) == ("Arc", tab.id)
            assert (await agent.fails("open_url", url="about:blank"))["code"] == "handed_over"
            await person.press("Done")
        done = await tab.call("hand_over", reason="Sign in")

    assert (done["status"], done["focusRestored"], in_front()) == ("done", True, before)

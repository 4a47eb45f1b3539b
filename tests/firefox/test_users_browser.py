"""Agents in the user's own Firefox: they share its one session, and do it no harm."""

import asyncio
import subprocess

import psutil
import pytest

from arc_server.browsers.firefox import pages
from arc_server.browsers.firefox.profiles import NEEDED, preferences_in
from tests.support.agent import SERVER, agent_in_process, eventually, start_agent
from tests.support.firefox import start_firefox

COUNTER = "<button onclick='document.title = +document.title + 1'>Add</button>"


@pytest.fixture(scope="module")
async def firefox():
    async with start_firefox() as firefox:
        yield firefox


async def doctor(firefox):
    how = {"env": firefox.environ(), "capture_output": True, "text": True}
    return await asyncio.to_thread(subprocess.run, [SERVER, "doctor"], **how)


async def count_to(tab, number):
    for _ in range(number):
        reply = await tab.click("button")
    return int(reply["tab"]["title"])


async def test_two_agents_finish_when_the_first_is_killed_and_a_fourth_can_join(firefox, site):
    others = set(psutil.Process().children())
    async with start_agent(firefox.environ(), site) as first:
        (server,) = set(psutil.Process().children()) - others
        assert await count_to(await first.open(COUNTER), 1) == 1
        async with (
            start_agent(firefox.environ(), site) as second,
            start_agent(firefox.environ(), site) as third,
        ):
            tabs = [await agent.open(COUNTER) for agent in (second, third)]
            counting = asyncio.gather(*(count_to(tab, 6) for tab in tabs))
            await count_to(await first.open(COUNTER), 1)
            server.kill()
            assert await counting == [6, 6]

    async with start_agent(firefox.environ(), site) as fourth:
        assert await count_to(await fourth.open(COUNTER), 2) == 2


async def test_the_users_dialog_stays_open_and_their_traffic_is_not_heard(firefox, site):
    async with start_agent(firefox.environ(), site) as agent:
        ours = await agent.open(COUNTER)
        await ours.call("network_requests")
        heard = []
        await firefox.send("session.status")
        firefox.bidi.listen(lambda event, params: heard.append(params.get("context")))

        theirs = await firefox.open(site.page("<title>Asking</title>"))
        await firefox.evaluate(theirs, "void setTimeout(() => (document.title = confirm('Sure?')))")
        await ours.call("reload_tab")
        assert await count_to(ours, 2) == 2
        assert theirs in [row["id"] for row in (await agent.call("list_tabs"))["tabs"]]

        assert ours.id in heard and theirs not in heard
        await firefox.send("browsingContext.handleUserPrompt", context=theirs, accept=True)

        async def answered():
            return await firefox.evaluate(theirs, "document.title") == "true"

        await eventually(answered)


async def test_a_users_tab_is_not_listened_to_once_the_agent_has_left_it(
    firefox, site, monkeypatch
):
    monkeypatch.setattr(pages, "_UNUSED_SECONDS", 0.2)
    theirs = (await firefox.send("browsingContext.create", type="tab", background=True))["context"]
    await firefox.send("browsingContext.navigate", context=theirs, url=site.page("Theirs"))
    heard = []
    firefox.bidi.listen(lambda event, params: heard.append(params.get("context")))

    async def fetches_unheard():
        heard.clear()
        await firefox.evaluate(theirs, "fetch(location).then((answer) => answer.text())")
        return theirs not in heard

    async with agent_in_process(firefox.environ(), site) as agent:
        await agent.call("network_requests", tab_id=theirs)
        await eventually(fetches_unheard)

        monkeypatch.undo()
        assert (await agent.call("network_requests", tab_id=theirs))["gaps"]
        assert not await fetches_unheard()


async def test_a_tab_whose_process_is_killed_is_said_to_have_crashed_and_reloads(firefox, site):
    async with start_agent(firefox.environ(), site) as agent:
        tab, other = [await agent.open(COUNTER) for _ in range(2)]
        for process in psutil.Process(firefox.process.pid).children(recursive=True):
            if process.name().startswith("Isolated Web"):
                process.kill()

        async def crashed():
            return (await tab.attempt("read_page")).get("code") == "tab_crashed"

        await eventually(crashed)
        async with start_agent(firefox.environ(), site) as newcomer:
            assert "open_url" in (await newcomer.fails("reload_tab", tab_id=tab.id))["error"]
        await tab.call("reload_tab")
        assert await count_to(tab, 1) == 1
        await other.call("close_tab")
        assert other.id not in [row["id"] for row in (await agent.call("list_tabs"))["tabs"]]


async def test_a_character_that_webdriver_takes_for_enter_presses_nothing(firefox, site):
    async with start_agent(firefox.environ(), site) as agent:
        tab = await agent.open("<form onsubmit='document.title = `Sent`; return false'><input>")

        await tab.attempt("type", selector="input", text="a\ue007")

        assert await tab.evaluate("[document.title, A.one('input').value]") == ["", "a\ue007"]


async def test_a_connection_without_the_token_gets_nothing_from_the_relay(firefox):
    await firefox.send("session.status")
    record, _ = firefox.relay_record()
    reader, writer = await asyncio.open_connection("127.0.0.1", record["port"])
    writer.write(b'wrong\0{"id":1,"method":"session.new","params":{}}\0')

    assert await reader.read() == b""
    assert firefox.relay_record()[1].stat().st_mode & 0o077 == 0
    writer.close()


async def test_after_a_kill_and_a_quit_the_profile_holds_only_what_set_up_showed(site):
    async with start_firefox() as firefox, start_agent(firefox.environ(), site) as agent:
        await count_to(await agent.open(COUNTER), 1)
        psutil.Process(firefox.relay_record()[0]["pid"]).kill()

        async def locked_out():
            return (await agent.attempt("list_tabs")).get("code") == "session_taken"

        await eventually(locked_out)
        await firefox.stop()
        after_the_kill = preferences_in(firefox.profile)
        assert (await agent.fails("list_tabs"))["code"] == "no_debugging_port"

        await firefox.start()
        assert await count_to(await agent.open(COUNTER), 1) == 1
        assert "ok" in (await doctor(firefox)).stdout
        await firefox.quit()

        for held in (after_the_kill, preferences_in(firefox.profile)):
            remote = {name for name in held if name.startswith(("remote.", "marionette."))}
            assert remote == {"remote.prefs.recommended"} <= set(NEEDED)
            assert not [name for name in held if "safebrowsing" in name and held[name] is False]
            assert "dom.disable_open_during_load" not in held


async def test_doctor_notices_a_profile_that_was_started_without_our_preferences():
    async with start_firefox(prepared=False) as firefox:
        await firefox.send("session.status")

        async def written():
            return "remote.prefs.recommended.applied" in preferences_in(firefox.profile)

        await eventually(written, 90)
        report = await doctor(firefox)

    assert report.returncode == 1
    assert "Safe Browsing" in report.stdout and "Refresh Firefox" in report.stdout

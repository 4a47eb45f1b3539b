import asyncio
import json

import pytest

from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.cdp.session import CLOSED
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.errors import CommandFailed, CommandTimedOut, Disconnected


class ScriptedWire:
    def __init__(self):
        self.sent = asyncio.Queue()
        self.incoming = asyncio.Queue()

    def says(self, **message):
        self.incoming.put_nowait(json.dumps(message).encode())

    async def send(self, message):
        self.sent.put_nowait(json.loads(message))

    async def receive(self):
        if (message := await self.incoming.get()) is None:
            raise ConnectionError
        return message

    async def close(self):
        self.incoming.put_nowait(None)


@pytest.fixture
def wire():
    return ScriptedWire()


@pytest.fixture
async def browser(wire):
    connection = Connection(wire)
    yield connection.browser
    await connection.aclose()


async def test_answers_find_their_commands_in_any_order(browser, wire):
    first, second = browser.begin("A.a"), browser.child("s").begin("B.b")
    wire.says(id=2, sessionId="s", result={"n": 2})
    wire.says(id=1, error={"code": -32000, "message": "No"})

    assert await second == {"n": 2}
    with pytest.raises(CommandFailed, match=r"refused A\.a: No"):
        await first


async def test_an_answer_after_the_deadline_is_dropped(browser, wire):
    with pytest.raises(CommandTimedOut):
        await browser.send("A.a", timeout=0)
    wire.says(id=1, result={"late": True})
    wire.says(id=2, result={})

    assert await browser.send("B.b") == {}


async def test_a_drop_says_whether_the_command_had_left_and_resends_nothing(browser, wire):
    session = browser.child("s")
    under_way = session.begin("A.a")
    await wire.sent.get()
    await wire.close()

    with pytest.raises(Disconnected, match="may have run"):
        await under_way
    with pytest.raises(Disconnected, match="Nothing was sent"):
        await session.send("B.b")
    assert wire.sent.empty()


async def test_a_detach_ends_the_session_and_its_frames_only(browser, wire):
    tab, other = browser.child("tab"), browser.child("other")
    ended = asyncio.Event()
    tab.child("frame").on(CLOSED, lambda _: ended.set())
    wire.says(method="Target.detachedFromTarget", params={"sessionId": "tab"})

    await ended.wait()
    assert (tab.closed, other.closed) == (True, False)


async def test_a_session_that_the_browser_does_not_know_is_closed(browser, wire):
    session = browser.child("s")
    wire.says(id=1, error={"code": -32001, "message": "Session with given id not found."})

    with pytest.raises(Disconnected, match="Nothing was sent"):
        await session.send("A.a")
    assert session.closed


async def test_a_listener_hears_its_own_session_until_it_leaves(browser, wire):
    heard = []
    browser.child("s").on("E.e", lambda _: 1 / 0)
    leave = browser.child("s").on("E.e", lambda params: (heard.append(params), leave()))
    for session_id, n in [("other", 0), ("s", 1), ("s", 2)]:
        wire.says(method="E.e", sessionId=session_id, params={"n": n})
    wire.says(id=1, result={})

    await browser.send("A.a")
    assert heard == [{"n": 1}]


@pytest.mark.parametrize("noise", [b"<html>", b"[]", b"{}"])
async def test_something_that_is_not_devtools_ends_the_connection(browser, wire, noise):
    wire.incoming.put_nowait(noise)

    with pytest.raises(Disconnected):
        await browser.send("A.a")


@pytest.mark.parametrize("way", ["send", "ask"])
async def test_a_command_turned_away_during_a_commit_is_sent_again_and_no_other(browser, wire, way):
    tab = TabSession(browser.child("s"), "T")
    while (await wire.sent.get())["method"] != "Page.getFrameTree":
        pass
    reloading = asyncio.create_task(getattr(tab, way)("Page.reload"))

    for reason in ("Not attached to an active page", "No"):
        wire.says(id=(await wire.sent.get())["id"], sessionId="s", error={"message": reason})

    with pytest.raises(CommandFailed, match=r"Page\.reload: No\."):
        await reloading
    assert wire.sent.empty()

"""The server's half of the handshake, against a stand-in for the extension."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from arc_server.browsers.chromium.extension import bundle, errors
from arc_server.browsers.chromium.extension.browser import ExtensionLink
from arc_server.browsers.chromium.extension.listener import Listener
from arc_server.browsers.chromium.extension.pairing import TokenFile, proof
from arc_server.browsers.chromium.extension.profiles import Profiles
from arc_server.clock import Clock
from tests.support.extension import reserved_ports

NONCE = "e" * 64


class HastyClock(Clock):
    """A wait of seconds takes a few turns of the loop."""

    time = 0.0

    def now(self):
        return self.time

    async def sleep(self, seconds):
        self.time += seconds
        await asyncio.sleep(0)


@pytest.fixture
def token_file(tmp_path):
    token_file = TokenFile(tmp_path)
    token_file.ensure()
    return token_file


@pytest.fixture
async def listener(token_file):
    with reserved_ports(1) as ports:
        listener = Listener(ports, token_file, "writer", HastyClock())
        listener.listen()
        yield listener
        await listener.aclose()


def dial(listener, origin):
    return connect(f"ws://127.0.0.1:{listener.port}/", origin=origin, proxy=None)


@asynccontextmanager
async def hello(listener, token, *, role="extension", port=None, nonce=None, **changes):
    async with dial(listener, bundle.origin()) as socket:
        socket.nonce = json.loads(await socket.recv())["nonce"]
        mine = proof(token, role, port or listener.port, nonce or socket.nonce, NONCE)
        message = {"nonce": NONCE, "proof": mine, "profile": "home", "build": bundle.build()}
        await socket.send(json.dumps(message | changes))
        yield socket


@asynccontextmanager
async def paired(listener, token, profile, **about):
    async with hello(listener, token, profile=profile, **about) as socket:
        await socket.recv()
        await socket.send("{}")
        await (await socket.ping())
        yield socket


async def test_the_server_proves_that_it_has_the_token_and_does_not_send_it(listener, token_file):
    token = token_file.read()
    async with hello(listener, token) as socket:
        welcome = json.loads(await socket.recv())

    expected = proof(token, "server", listener.port, socket.nonce, NONCE)
    assert welcome == {"proof": expected, "label": "writer"}


@pytest.mark.parametrize("origin", [None, "http://127.0.0.1", "chrome-extension://" + "a" * 32])
async def test_any_other_origin_is_turned_away(listener, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await dial(listener, origin)


@pytest.mark.parametrize(
    "flaw", [{"token": "0" * 48}, {"role": "server"}, {"port": 1}, {"nonce": "f" * 64}]
)
async def test_a_proof_holds_for_one_token_role_port_and_nonce(listener, token_file, flaw):
    async with hello(listener, **{"token": token_file.read()} | flaw) as socket:
        with pytest.raises(ConnectionClosed, match="4001"):
            await socket.recv()

    with pytest.raises(errors.WrongToken):
        await listener.connection()


@pytest.mark.parametrize("flaw", [{"proof": "é"}, {"proof": None}, {"profile": []}])
async def test_a_malformed_hello_ends_the_connection_quietly(listener, token_file, flaw, caplog):
    async with hello(listener, token_file.read(), **flaw) as socket:
        with pytest.raises(ConnectionClosed):
            await socket.recv()

    with pytest.raises(errors.NotConnected):
        await listener.connection()
    others = ("aiohttp", "arc_simulator")  # They serve other tests on the same loop.
    assert not [record for record in caplog.records if not record.name.startswith(others)]


async def test_an_older_extension_is_noticed(listener, token_file):
    async with hello(listener, token_file.read(), build="older") as socket:
        await socket.wait_closed()

    with pytest.raises(errors.Outdated, match=r"extension install.*reload"):
        await listener.connection()


async def test_a_server_says_so_before_it_changes_profile(listener, token_file):
    token = token_file.read()
    async with paired(listener, token, "home") as home, paired(listener, token, "work") as work:
        listing = (await listener.connection()).browser.begin("Tabs.list")
        assert "Tabs.list" in await home.recv()
        await home.close()
        await asyncio.wait([listing])

        with pytest.raises(errors.ProfileGone):
            await listener.connection()
        (await listener.connection()).browser.begin("Tabs.active")
        assert "Tabs.active" in await work.recv()


@asynccontextmanager
async def another_server(token_file, clock=None, **wanted):
    clock = clock or HastyClock()
    with reserved_ports(1) as ports:
        profiles = Profiles(token_file.path.parent, clock, **wanted)
        listener = Listener(ports, token_file, "writer", clock, profiles)
        listener.listen()
        yield listener
        await listener.aclose()


async def test_the_profile_that_was_paired_first_is_used_whichever_comes_first(token_file):
    token = token_file.read()
    async with another_server(token_file) as first, paired(first, token, "b", name="Home"):
        await first.connection()
        assert ExtensionLink(first).take_news() is None

    async with another_server(token_file, Clock()) as later, paired(later, token, "a"):
        waiting = asyncio.create_task(later.connection())
        async with paired(later, token, "b", name="Home"):
            await waiting
            link = ExtensionLink(later)
            assert link.profiles() == ("Home (b)", ["a"])
            assert "profile Home (b). Also paired: a." in link.take_news().profile_note
            assert link.take_news() is None


async def test_when_the_usual_profile_stays_away_the_reply_names_the_one_in_use(token_file):
    token = token_file.read()
    for profile in ("home", "work"):
        async with another_server(token_file) as server, paired(server, token, profile):
            await server.connection()

    assert "profile work. Also paired: home." in ExtensionLink(server).take_news().profile_note


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({"wanted": " BU\u0308RO  2 "}, "b"),
        ({"wanted": "b"}, "b"),
        ({"browser": "edge"}, "b"),
        ({"browser": "chrome"}, "a"),
        ({"wanted": "Office"}, None),
        ({"browser": "brave"}, None),
        ({"wanted": "Home", "browser": "edge"}, None),
    ],
)
async def test_a_profile_that_was_asked_for_is_never_replaced(token_file, wanted, expected):
    token = token_file.read()
    async with (
        another_server(token_file, **wanted) as server,
        paired(server, token, "a", name="Home", brand="chrome"),
        paired(server, token, "b", name="B\u00fcro 2", brand="edge"),
    ):
        if expected:
            await server.connection()
        else:
            with pytest.raises(errors.ProfileNotConnected, match=r"Home \(Chrome a\), B.ro 2"):
                await server.connection()

    assert server.in_use == expected


async def test_with_every_port_taken_it_says_so_and_takes_one_later(listener, token_file):
    late = Listener([listener.port], token_file, "late", HastyClock())
    with pytest.raises(errors.NoFreePort):
        await late.connection()

    await listener.aclose()

    with pytest.raises(errors.NotConnected, match=str(listener.port)):
        await late.connection()
    await late.aclose()


async def test_a_token_that_is_missing_or_open_to_others_is_not_used(listener, token_file):
    token_file.path.chmod(0o644)
    with pytest.raises(errors.TokenExposed):
        await listener.connection()

    token_file.path.unlink()
    with pytest.raises(errors.ExtensionNotInstalled):
        await listener.connection()

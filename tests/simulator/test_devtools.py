import asyncio
import itertools

import aiohttp
import pytest


class Dropped(Exception):
    pass


class Client:
    def __init__(self, http):
        self.http = http
        self.ids = itertools.count(1)
        self.sockets = []

    async def get(self, path, **options):
        async with self.http.get(path, **options) as response:
            return await response.json() if response.ok else response.status

    async def connect(self, path="/devtools/browser", **options):
        self.socket = await self.http.ws_connect(path, **options)
        self.sockets.append(self.socket)

    async def attach(self):
        await self.connect()
        (target,) = await self.get("/json/list")
        attached = await self.send("Target.attachToTarget", targetId=target["id"], flatten=True)
        return attached["sessionId"]

    async def send(self, method, session=None, **params):
        number, routing = next(self.ids), {"sessionId": session} if session else {}
        await self.socket.send_json({"id": number, "method": method, "params": params, **routing})
        async for frame in self.socket:
            if frame.type is aiohttp.WSMsgType.TEXT and frame.json().get("id") == number:
                return frame.json()["result"]
        raise Dropped

    async def evaluate(self, expression, session=None):
        reply = await self.send("Runtime.evaluate", session, expression=expression)
        return reply["result"].get("value")


@pytest.fixture
async def client(sim):
    base = f"http://127.0.0.1:{sim.environ['ARC_MCP_CDP_PORT']}"
    connector = aiohttp.TCPConnector(force_close=True)
    async with aiohttp.ClientSession(base, connector=connector) as http:
        client = Client(http)
        yield client
        for socket in client.sockets:
            await socket.close()


@pytest.fixture
async def tab(sim, site):
    return await sim.user.open_tab(site("home"))


async def test_only_live_pages_are_listed_under_ids_of_their_own(sim, client, tab, site):
    await sim.user.open_tab("arc://newtab")
    await sim.sleep_tab(await sim.user.open_tab(site("asleep")))
    await client.connect()

    (listed,) = await client.get("/json/list")
    (target,) = (await client.send("Target.getTargets"))["targetInfos"]

    assert listed["url"] == site("home")
    assert listed["id"] == target["targetId"] != tab
    await client.connect(f"/devtools/page/{listed['id']}")
    assert await client.evaluate("document.title") == "home"
    assert sim.devtools.commands[-1].tab_id == tab


async def test_foreign_origins_and_hosts_are_refused(sim, client):
    assert await client.get("/json/version", headers={"Host": "evil.test"}) == 500
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.connect(origin="http://evil.test")
    sim.quirks.add("devtools-forbidden")
    assert await client.get("/json/version") == 403


async def test_creating_a_target_crashes_the_browser(sim, client):
    await client.connect()
    with pytest.raises(Dropped):
        await client.send("Target.createTarget", url="about:blank")
    assert not sim.browser.running


async def test_an_update_silences_the_port_until_a_launch_with_the_flag(sim, shell, client):
    before = (await client.get("/json/version"))["webSocketDebuggerUrl"]
    await sim.user.install_update()
    await shell.run("open", "-a", "Arc", "--args", sim.devtools.flag)
    with pytest.raises(aiohttp.ClientConnectorError):
        await client.get("/json/version")

    await sim.user.quit()
    await shell.run("open", "-a", "Arc", "--args", sim.devtools.flag)

    assert (await client.get("/json/version"))["webSocketDebuggerUrl"] != before
    assert await client.get("/json/list") == []


async def test_a_command_takes_effect_though_its_socket_drops(sim, client, tab):
    session = await client.attach()
    sim.devtools.drop_after("Runtime.evaluate")
    with pytest.raises(Dropped):
        await client.evaluate("window.ran = 1", session)
    assert await client.evaluate("ran", await client.attach()) == 1


async def test_a_frozen_target_attaches_but_never_answers(sim, client, tab):
    sim.devtools.freeze(tab)
    session = await client.attach()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(client.evaluate("window.ran = 1", session), 0.3)
    assert await sim.evaluate(tab, "typeof ran") == "undefined"


async def test_another_browser_has_the_same_address_but_not_the_page(sim, client, tab, site):
    await sim.evaluate(tab, "window.mark = 1")
    sim.quirks.add("another-browser-on-port")
    session = await client.attach()
    assert await client.evaluate("`${location} ${window.mark}`", session) == (
        f"{site('home')} undefined"
    )
    assert sim.devtools.commands[-1].foreign


async def test_bringing_a_page_forward_is_seen_by_the_user(sim, client, tab):
    await sim.user.open_tab("arc://newtab")
    await client.send("Page.bringToFront", await client.attach())
    assert {change.what for change in sim.user.seen} == {"front app", "active tab"}


async def test_attaching_to_everything_switches_the_visible_tab(sim, client, tab):
    await sim.user.open_tab("arc://newtab")
    await client.connect()
    await client.send(
        "Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=False, flatten=True
    )
    assert sim.user.window.active_tab.id == tab

"""The loopback port on which this server waits for the extension."""

import asyncio
import hmac
import json
import logging
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus

from pydantic import BaseModel, Field, ValidationError
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.cdp.discovery import HOST
from arc_server.browsers.cdp.session import Json
from arc_server.browsers.chromium.extension import bundle
from arc_server.browsers.chromium.extension.errors import (
    NoFreePort,
    NotConnected,
    Outdated,
    ProfileGone,
    ProfileNotConnected,
    WrongToken,
)
from arc_server.browsers.chromium.extension.pairing import TokenFile, proof
from arc_server.browsers.chromium.extension.profiles import Profile, Profiles
from arc_server.browsers.errors import BrowserUnavailable
from arc_server.browsers.wire import LARGEST_MESSAGE, SocketWire
from arc_server.clock import Clock
from arc_server.guardrails.policy import Pause

WRONG_TOKEN = 4001
OTHER_BUILD = 4002

ARRIVAL_SECONDS = 10.0
"""The extension looks for servers every second, and a killed one is started again within five."""

_HANDSHAKE_SECONDS = 10.0
_PAUSE_SHOWN_SECONDS = 1.0
_GRACE_SECONDS = 2.5
_PREFERRED_SECONDS = 6.0
"""For so long, a profile that is connected gives way to a better one that may yet arrive."""


class _Hello(BaseModel):
    nonce: str = Field(pattern="^[0-9a-f]{64}$")
    proof: str = Field(pattern="^[0-9a-f]{64}$")
    profile: str = Field(min_length=1, max_length=64)
    name: str = Field("", max_length=200)
    brand: str = Field("", max_length=64)
    build: str


class Listener:
    """Each browser profile has its own copy of the extension. A server keeps to one of them."""

    def __init__(
        self,
        ports: Sequence[int],
        token: TokenFile,
        label: str,
        clock: Clock,
        profiles: Profiles | None = None,
    ) -> None:
        self.port = 0
        self.profiles = profiles or Profiles(token.path.parent, clock)
        self.in_use: str | None = None
        """The id of the profile that calls go to."""
        self._ports = ports
        self._token = token
        self._label = label
        self._clock = clock
        self._serving: asyncio.Future[Server] | None = None
        self._connections: dict[str, Connection] = {}
        self._turned_away: BrowserUnavailable | None = None
        self._alone_since = 0.0

    @property
    def connected(self) -> list[str]:
        return list(self._connections)

    def listen(self) -> None:
        """Take the first free port, unless one is held already."""
        if self._serving:
            return
        for port in self._ports:
            try:
                bound = socket.create_server((HOST, port))
            except OSError:
                continue
            self.port, self._alone_since = port, self._clock.now()
            # Anything may knock on a port, and none of it is worth a line in the log.
            unheard = logging.Logger(__name__, logging.CRITICAL)
            server = serve(
                self._meet,
                sock=bound,
                process_request=_only_the_extension,
                compression=None,
                max_size=LARGEST_MESSAGE,
                ping_interval=None,
                close_timeout=1,
                server_header=None,
                logger=unheard,
            )
            self._serving = asyncio.ensure_future(server)
            return
        raise NoFreePort(len(self._ports))

    async def connection(self) -> Connection:
        """Waits a little for an extension that may be on its way."""
        if connection := self._chosen():
            return connection
        self._token.read()
        self.listen()
        async for waited in self._clock.polls(ARRIVAL_SECONDS, longest_pause=0.05):
            if connection := self._chosen():
                return connection
            if waited < _GRACE_SECONDS or (self._available() and not self.in_use):
                continue
            if self._turned_away or self._clock.now() - self._alone_since > ARRIVAL_SECONDS:
                break
        if self.in_use and self._available():
            self.in_use = self._available()[0]
            raise ProfileGone
        # Said once: an extension that is still wrong calls again within a second.
        reason, self._turned_away = self._turned_away, None
        if self._connections and not reason:
            wanted, brand = self.profiles.wanted, self.profiles.brand
            raise ProfileNotConnected(wanted, brand, self.profiles.titles(self._connections))
        raise reason or NotConnected(self.port)

    def notify(self, method: str, params: Json) -> None:
        """Tell the profile in use, if it is connected. Waits for nothing."""
        if connection := self._connections.get(self.in_use or ""):
            connection.browser.begin(method, params)

    async def aclose(self) -> None:
        if self._serving:
            server = await self._serving
            server.close()
            await server.wait_closed()

    def _chosen(self) -> Connection | None:
        available = self._available()
        if available and not self.in_use:
            waited_enough = self._clock.now() - self._alone_since >= _PREFERRED_SECONDS
            if waited_enough or available[0] == self.profiles.suitable()[0]:
                self.in_use = available[0]
        return self._connections[self.in_use] if self.in_use in available else None

    def _available(self) -> list[str]:
        return [
            profile
            for profile in self.profiles.suitable()
            if profile in self._connections and not self._connections[profile].closed
        ]

    async def _meet(self, peer: ServerConnection) -> None:
        profile = None
        with suppress(ConnectionClosed, TimeoutError, ValidationError, BrowserUnavailable):
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                profile = await self._pair(peer)
        if not profile:
            return
        self._turned_away = None
        connection = self._connections[profile] = Connection(SocketWire(peer))
        try:
            await self._show_pauses(peer, connection)
        finally:
            if self._connections.get(profile) is connection:
                del self._connections[profile]
                self._alone_since = self._clock.now()
            await connection.aclose()

    async def _show_pauses(self, peer: ServerConnection, connection: Connection) -> None:
        """Until the peer leaves. The extension cannot see the file that pauses the servers."""
        pause, shown = Pause(self._token.path.parent), False
        while True:
            if pause.on != shown:
                shown = not shown
                connection.browser.begin("Relay.paused", {"paused": shown})
            with suppress(TimeoutError):
                return await asyncio.wait_for(peer.wait_closed(), _PAUSE_SHOWN_SECONDS)

    async def _pair(self, peer: ServerConnection) -> str | None:
        """The profile's id, if the peer has the token and is of this build."""
        token, nonce = self._token.read(), secrets.token_hex(32)
        await peer.send(json.dumps({"nonce": nonce}))
        hello = _Hello.model_validate_json(await peer.recv())
        expected = proof(token, "extension", self.port, nonce, hello.nonce)
        if not hmac.compare_digest(hello.proof, expected):
            self._turned_away = WrongToken()
            await peer.close(WRONG_TOKEN)
            return None
        if hello.build != bundle.build():
            self._turned_away = Outdated()
            await peer.close(OTHER_BUILD)
            return None
        name = " ".join(hello.name.split())
        await self.profiles.note(Profile(id=hello.profile, name=name, brand=hello.brand))
        ours = proof(token, "server", self.port, nonce, hello.nonce)
        await peer.send(json.dumps({"proof": ours, "label": self._label}))
        await peer.recv()  # It has checked that proof, and listens for commands.
        return hello.profile


def _only_the_extension(peer: ServerConnection, request: Request) -> Response | None:
    """A page cannot choose its Origin. A program can, and is stopped by the token."""
    if request.headers.get_all("Origin") == [bundle.origin()]:
        return None
    return peer.respond(HTTPStatus.FORBIDDEN, "")

"""What carries DevTools messages."""

import asyncio
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from websockets.asyncio.connection import Connection as WebSocket

LARGEST_MESSAGE = 256 * 2**20


class Wire(Protocol):
    """`send` and `receive` raise `ConnectionError` once the other end has gone."""

    async def send(self, message: str) -> None: ...

    async def receive(self) -> bytes: ...

    async def close(self) -> None: ...


class SocketWire:
    def __init__(self, socket: "WebSocket") -> None:
        from websockets.exceptions import ConnectionClosed

        self._socket = socket
        self._closed = ConnectionClosed

    async def send(self, message: str) -> None:
        try:
            await self._socket.send(message)
        except self._closed as error:
            raise ConnectionError from error

    async def receive(self) -> bytes:
        try:
            return await self._socket.recv(decode=False)
        except self._closed as error:
            raise ConnectionError from error

    async def close(self) -> None:
        await self._socket.close()


class PipeWire:
    """The pipe of `--remote-debugging-pipe`, on which a zero byte ends each message."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def send(self, message: str) -> None:
        self._writer.write(message.encode() + b"\0")
        await self._writer.drain()

    async def receive(self) -> bytes:
        try:
            return (await self._reader.readuntil(b"\0"))[:-1]
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError) as error:
            raise ConnectionError from error

    async def close(self) -> None:
        self._writer.close()


async def open_socket(url: str, timeout: float | None) -> Wire:
    """Raises `OSError`. No Origin is sent: the browser turns away any that it does not know."""
    from websockets.asyncio.client import connect
    from websockets.exceptions import WebSocketException

    try:
        socket = await connect(
            url,
            proxy=None,
            compression=None,
            max_size=LARGEST_MESSAGE,
            open_timeout=timeout,
            ping_interval=None,
            close_timeout=1,
        )
    except WebSocketException as error:
        raise ConnectionError(str(error)) from error
    return SocketWire(socket)

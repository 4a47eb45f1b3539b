"""Stdin and stdout on the event loop. The SDK's own go through a thread three times in a call.

That costs about a millisecond, which is a third of a quick call.
"""

import asyncio
import os
import stat
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, contextmanager

_CHUNK_BYTES = 2**16


class ClientPipes:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    async def __aiter__(self) -> AsyncIterator[str]:
        begun: list[bytes] = []
        while chunk := await self._read():
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                line, begun = b"".join([*begun, end, b"\n"]), []
                yield line.decode(errors="replace")
            begun.append(rest)
        if last := b"".join(begun):
            yield last.decode(errors="replace")

    async def write(self, text: str) -> None:
        loop, left = asyncio.get_running_loop(), memoryview(text.encode())
        while left:
            try:
                left = left[os.write(self._outgoing, left) :]
            except BlockingIOError:
                await _ready(self._outgoing, loop.add_writer, loop.remove_writer)

    async def flush(self) -> None:
        """`write` holds nothing back."""

    async def _read(self) -> bytes:
        loop = asyncio.get_running_loop()
        while True:
            await _ready(self._incoming, loop.add_reader, loop.remove_reader)
            try:
                return os.read(self._incoming, _CHUNK_BYTES)
            except BlockingIOError:
                continue
            except ConnectionError:
                return b""


@contextmanager
def client_pipes() -> Iterator[ClientPipes | None]:
    """None where the loop cannot watch them: on Windows, and for a file or a terminal.

    Meanwhile descriptor 0 is empty and 1 is stderr, so that neither a child process nor a stray
    print can touch the conversation.
    """
    if not _can_be_watched():
        yield None
        return
    with ExitStack() as stack:
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            incoming = stack.enter_context(_diverted(0, nothing.fileno()))
        outgoing = stack.enter_context(_diverted(1, 2))
        stack.callback(sys.stdout.flush)
        stack.callback(os.set_blocking, outgoing, os.get_blocking(outgoing))
        os.set_blocking(outgoing, False)
        yield ClientPipes(incoming, outgoing)


def _can_be_watched() -> bool:
    if sys.platform == "win32":
        return False
    try:
        stdin, stdout, stderr = map(os.fstat, range(3))
    except OSError:
        return False
    piped = all(stat.S_ISFIFO(s.st_mode) or stat.S_ISSOCK(s.st_mode) for s in (stdin, stdout))
    # With 2>&1, the log would stop blocking too, and lose lines.
    return piped and not os.path.samestat(stdout, stderr)


@contextmanager
def _diverted(descriptor: int, to: int) -> Iterator[int]:
    """Gives a private copy of what it was."""
    private = os.dup(descriptor)
    os.dup2(to, descriptor)
    try:
        yield private
    finally:
        os.dup2(private, descriptor)
        os.close(private)


async def _ready(
    descriptor: int,
    watch: Callable[[int, Callable[[], None]], None],
    unwatch: Callable[[int], object],
) -> None:
    ready = asyncio.Event()
    watch(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        unwatch(descriptor)

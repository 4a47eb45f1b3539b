"""A stand-in's connection to the simulator."""

import _socket
import sys


class Line:
    def __init__(self, address: str) -> None:
        self._socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        try:
            self._socket.connect(address)
        except OSError:
            self._give_up()

    def ask(self, request: str) -> str:
        self._socket.sendall(request.encode() + b"\n")
        chunks = [b""]
        while not chunks[-1].endswith(b"\n"):
            chunks.append(self._socket.recv(1 << 18))
            if not chunks[-1]:
                self._give_up()
        return b"".join(chunks).decode()

    def _give_up(self) -> None:
        import os

        print("simulator: the simulator has stopped", file=sys.stderr, flush=True)
        # An exception would only reach the script, which could catch it and carry on.
        os._exit(70)

"""The server's end of stdin and stdout, in a process of its own."""

import socket
import subprocess
import sys

import pytest

ECHO = """
import asyncio, os, subprocess
from arc_server.client_pipes import client_pipes

async def main():
    with client_pipes() as pipes:
        if pipes is None:
            return print("left to the SDK")
        print("a stray print")
        subprocess.run(["sh", "-c", "cat; echo a child"])
        async for line in pipes:
            await pipes.write(f"<{line}")
    print(os.get_blocking(1))

asyncio.run(main())
"""
COMMAND = [sys.executable, "-c", ECHO]


def test_lines_of_any_size_pass_whole_and_nothing_else_does():
    long = "é€".encode() * 400_000
    sent = b"one\n" + long + b"\n\xff\nno end"

    done = subprocess.run(COMMAND, input=sent, capture_output=True, timeout=60)

    assert done.stdout == b"<one\n<" + long + "\n<\ufffd\n<no endTrue\n".encode()
    assert b"a stray print" in done.stderr and b"a child" in done.stderr


def test_one_socket_may_be_both_stdin_and_stdout():
    ours, theirs = socket.socketpair()
    with ours, ours.makefile("rb") as replies:
        with theirs:
            server = subprocess.Popen(
                COMMAND, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL
            )
        with server:
            ours.sendall(b"one\n")
            first = replies.readline()
            ours.shutdown(socket.SHUT_WR)

    assert (first, server.returncode) == (b"<one\n", 0)


@pytest.mark.parametrize("odd", ["a file as stdin", "the log on stdout"])
def test_what_the_loop_cannot_watch_is_left_to_the_sdk(odd, tmp_path):
    with (tmp_path / "requests").open("w+b") as file:
        streams = {"stdin": file} if "file" in odd else {"input": b"", "stderr": subprocess.STDOUT}
        done = subprocess.run(COMMAND, stdout=subprocess.PIPE, timeout=60, **streams)

    assert done.stdout == b"left to the SDK\n"

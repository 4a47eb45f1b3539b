"""A transcript keeps the size of a screenshot, and a replay draws a grey one of that size."""

import base64
import re
import struct
import zlib

_PNG = b"\x89PNG\r\n\x1a\n"
_DESCRIPTION = re.compile(r"IMAGE (\d+)x(\d+)")


def described(data: str) -> str:
    start = base64.b64decode(data[:32])
    width, height = struct.unpack_from(">II", start, 16) if start.startswith(_PNG) else (1, 1)
    return f"IMAGE {width}x{height}"


def drawn(description: str) -> str:
    size = _DESCRIPTION.fullmatch(description)
    if size is None:
        return description
    width, height = int(size[1]), int(size[2])
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress((b"\0" + b"\xcc" * width) * height),
        b"IEND",
    )
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return base64.b64encode(_PNG + b"".join(framed)).decode()

"""How large a screenshot should be, and how large one is."""

import struct

LONGEST_SIDE = 2000
"""Clients refuse, or shrink, a larger image."""

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG_FRAME_MARKERS = (0xC0, 0xC1, 0xC2)


def fitted_scale(width: float, height: float, density: float, max_width: int | None) -> float:
    """Image pixels per CSS pixel, for an area of this size. Never more than the screen's own.

    Only a `max_width` beyond what clients accept lifts the limit on the longer side.
    """
    limits = [density]
    if max_width is not None:
        limits.append(max_width / width)
    if max_width is None or max_width <= LONGEST_SIDE:
        limits.append(LONGEST_SIDE / max(width, height))
    return min(limits)


def size_of(start: bytes) -> tuple[int, int] | None:
    """The width and height of a PNG or JPEG image, from its first bytes."""
    try:
        if start.startswith(_PNG):
            width, height = struct.unpack_from(">II", start, 16)
            return width, height
        at = 2
        while (segment := struct.unpack_from(">BBH", start, at))[0] == 0xFF:
            if segment[1] in _JPEG_FRAME_MARKERS:
                height, width = struct.unpack_from(">HH", start, at + 5)
                return width, height
            at += 2 + segment[2]
    except struct.error:
        pass
    return None

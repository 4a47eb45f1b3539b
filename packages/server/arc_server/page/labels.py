"""Draws each control's ref on a screenshot. Nothing is drawn in the page."""

import base64
import io
from collections.abc import Sequence
from dataclasses import replace

from arc_core.snapshot import Node
from arc_server.page.screenshots import Picture

Box = tuple[float, float, float, float]

_COLOURS = ("#c2185b", "#1565c0", "#2e7d32", "#e65100", "#6a1b9a", "#00695c")
_TEXT_PIXELS = 13


def placed(picture: Picture, nodes: Sequence[Node]) -> list[tuple[Node, Box]]:
    """The nodes that are in the picture, each with its edges there."""
    found = []
    for node in nodes:
        if box := node.details.get("box"):
            x, y, w, h = box
            left, top = (x - picture.left) * picture.scale, (y - picture.top) * picture.scale
            right = min(left + w * picture.scale, picture.width - 1)
            bottom = min(top + h * picture.scale, picture.height - 1)
            if right > max(left, 0) and bottom > max(top, 0):
                found.append((node, (max(left, 0), max(top, 0), right, bottom)))
    return found


def labelled(picture: Picture, controls: Sequence[tuple[Node, Box]], quality: int) -> Picture:
    # Imported here, since most servers never draw and it would slow every start.
    from PIL import Image, ImageDraw, ImageFont

    image = Image.open(io.BytesIO(base64.b64decode(picture.base64))).convert("RGB")
    pen = ImageDraw.Draw(image)
    font = ImageFont.load_default(_TEXT_PIXELS * max(1, picture.scale))
    colours = [_COLOURS[index % len(_COLOURS)] for index in range(len(controls))]
    for (_, box), colour in zip(controls, colours, strict=True):
        pen.rectangle(box, outline=colour, width=2)
    taken: list[Box] = []
    for (node, box), colour in zip(controls, colours, strict=True):
        text = f"e{node.ref}"
        _, _, width, height = pen.textbbox((0, 0), text, font)
        tag = _free_place(box, width + 4, height + 3, picture, taken)
        taken.append(tag)
        pen.rectangle(tag, fill=colour)
        pen.text((tag[0] + 2, tag[1]), text, fill="white", font=font)
    image.save(out := io.BytesIO(), picture.format, quality=quality)
    return replace(picture, base64=base64.b64encode(out.getvalue()).decode())


def _free_place(box: Box, w: float, h: float, picture: Picture, taken: Sequence[Box]) -> Box:
    """Above, below, beside or inside the control: wherever the label covers no other."""
    left, top, right, bottom = box
    left = max(0, min(left, picture.width - w))
    corners = ((left, top - h), (left, bottom), (right, top), (left - w, top), (left, top))
    for x, y in corners:
        fits = 0 <= x <= picture.width - w and 0 <= y <= picture.height - h
        if fits and not any(x < c and a < x + w and y < d and b < y + h for a, b, c, d in taken):
            break
    return x, y, x + w, y + h
